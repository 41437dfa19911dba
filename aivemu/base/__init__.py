"""What every layer shares: errors, dtypes, SoC profiles, findings, regions and the current device."""
