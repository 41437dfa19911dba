"""Sort on the AI CPU."""

from __future__ import annotations

import numpy as np

from aivemu.base.dtypes import Array, as_dtype


def comparable(x: Array) -> Array:
    """The same values in a type that NumPy orders correctly and quickly."""
    return x.astype(np.float32) if as_dtype(x.dtype).is_float() and x.itemsize == 2 else x


def sort(rows: Array, descending: bool) -> tuple[Array, Array]:
    keys = comparable(rows)
    if descending:
        order = rows.shape[1] - 1 - keys[:, ::-1].argsort(axis=1, kind="stable")[:, ::-1]
    else:
        order = keys.argsort(axis=1, kind="stable")
    return np.take_along_axis(rows, order, axis=1), order
