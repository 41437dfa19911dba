"""Kernel parts and tilings that several operators use: row sorts, merges, radix passes and scans."""
