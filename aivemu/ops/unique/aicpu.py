"""Unique on the AI CPU."""

from __future__ import annotations

import numpy as np

from aivemu.base.dtypes import Array
from aivemu.ops.unique_consecutive.aicpu import as_slices, find_runs


def unique(x: Array, dim: int | None, ascending: bool, both_zeros: bool) -> tuple[Array, Array, Array]:
    """The values in `ascending` order, or else as they first occur. With `both_zeros`, -0 stays, before +0."""
    slices = as_slices(x, dim)
    if both_zeros and slices.dtype.kind == "f":
        slices = np.hstack([slices, (slices == 0) & ~np.signbit(slices)])
    order = np.lexsort(slices.T[::-1])
    starts, runs, counts = find_runs(slices[order])
    firsts, inverse = order[starts], np.empty_like(runs)
    inverse[order] = runs
    if not ascending:
        arrival = firsts.argsort()
        firsts, inverse, counts = firsts[arrival], arrival.argsort()[inverse], counts[arrival]
    return np.atleast_1d(x).take(firsts, axis=dim), inverse, counts
