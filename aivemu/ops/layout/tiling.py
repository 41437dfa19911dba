"""The walk through a strided view."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Walk(NamedTuple):
    """Where the elements of a view lie, as `lane_index` takes it: the sizes less the outermost, and the strides."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]


def walk(axes: Sequence[tuple[int, int]]) -> Walk:
    """The walk over these (size, stride) axes, with those merged that follow on from one another."""
    merged: list[tuple[int, int]] = []
    for size, stride in axes:
        if merged and merged[-1][1] == size * stride:
            merged[-1] = (merged[-1][0] * size, stride)
        elif size > 1:
            merged.append((size, stride))
    return Walk(tuple(size for size, _ in merged[1:]), tuple(stride for _, stride in merged) or (0,))
