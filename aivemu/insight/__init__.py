"""Timelines, reports and comparisons, made from what a run recorded."""
