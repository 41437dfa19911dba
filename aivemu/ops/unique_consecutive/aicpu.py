"""UniqueConsecutive on the AI CPU."""

from __future__ import annotations

import numpy as np

from aivemu.base.dtypes import Array
from aivemu.ops.sort.aicpu import comparable


def as_slices(x: Array, dim: int | None) -> Array:
    """A row for each element, or for each slice along `dim`."""
    moved = x.ravel() if dim is None else np.moveaxis(np.atleast_1d(x), dim, 0)
    return comparable(moved.reshape(len(moved), -1))


def find_runs(slices: Array) -> tuple[Array, Array, Array]:
    """Each run's first slice, each slice's run, and each run's length."""
    starts = np.concatenate([[True], (slices[1:] != slices[:-1]).any(axis=1)])
    firsts = np.flatnonzero(starts)
    return firsts, starts.cumsum() - 1, np.diff(firsts, append=len(slices))


def unique_consecutive(x: Array, dim: int | None) -> tuple[Array, Array, Array]:
    firsts, inverse, counts = find_runs(as_slices(x, dim))
    return np.atleast_1d(x).take(firsts, axis=dim), inverse, counts
