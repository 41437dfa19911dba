"""Campaigns: case generation, oracles, faults and shrinking."""
