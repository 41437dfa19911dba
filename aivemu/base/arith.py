"""Rounding helpers for sizes and offsets."""

from __future__ import annotations


def ceil_div(value: int, step: int) -> int:
    # Written for non-negative values, so that it also holds under a kernel integer's truncating division.
    return (value + step - 1) // step


def align_up(value: int, step: int = 32) -> int:
    return ceil_div(value, step) * step


def align_down(value: int, step: int = 32) -> int:
    return value // step * step
