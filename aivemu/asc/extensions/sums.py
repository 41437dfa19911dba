"""Histograms, prefix sums and reductions of integers, exact at every width."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np

from aivemu.asc.extensions.lanes import choose
from aivemu.base import dtypes
from aivemu.base.dtypes import Array
from aivemu.base.pipes import MTE3, V
from aivemu.core.instruction import issue

if TYPE_CHECKING:
    from aivemu.asc.tensors import GlobalTensor, LocalTensor

_REDUCTIONS = {"sum": np.add, "min": np.minimum, "max": np.maximum}


def histogram(
    dst: LocalTensor, digits: LocalTensor, count: int, bins: int = 256, where: LocalTensor | None = None
) -> None:
    """dst[b] = how many uint8 `digits` equal b, for b < `bins`. `where` (uint8) leaves out the lanes where it is 0."""
    op = issue("histogram", V, rate=128)
    count, bins = op.integer(count, "count"), op.integer(bins, "bins", most=256)
    op.require_dtype(digits.dtype, (dtypes.uint8,))
    op.require_dtype(dst.dtype, dtypes.INTEGERS)
    counted = op.read(digits, count)
    if where is not None:
        op.require_dtype(where.dtype, (dtypes.uint8,))
        counted = counted.compress(op.read(where, count) != 0)
    counts = np.bincount(counted, minlength=bins)[:bins]
    if count > dst.dtype.limits[1] and counts.max(initial=0) > dst.dtype.limits[1]:
        op.report("int-overflow", f"a histogram bin of {counts.max()} does not fit {dst.dtype}", "use a shorter tile")
    op.write(dst, bins, counts, flow=lambda *marks: np.full(bins, max(part.max() for part in marks)), overlap="none")


def atomic_add(dst: GlobalTensor, src: LocalTensor, count: int) -> None:
    """dst[i] += src[i] in GM, atomically and on MTE3, for any integer dtype. The atomic mode stays as it is."""
    op = issue("atomic_add", MTE3)
    count = op.integer(count, "count")
    op.require_dtype(src.dtype, dtypes.INTEGERS)
    op.require_dtype(dst.dtype, (src.dtype,))
    port = op.block.gm
    mode, port.atomic = port.atomic, ("add", dst.dtype, op.line)
    try:
        op.write(dst, count, op.read(src, count))
    finally:
        port.atomic = mode


def prefix_sum(
    dst: LocalTensor, src: LocalTensor, count: int, exclusive: bool = False, initial: int = 0, rows: int = 1
) -> None:
    """`initial` plus the running sum of each of `rows` packed rows of `count` integers, computed in dst's dtype."""
    op = issue("prefix_sum", V, rate=16)
    count, rows = op.integer(count, "count"), op.integer(rows, "rows")
    op.require_dtype(src.dtype, dtypes.INTEGERS)
    op.require_dtype(dst.dtype, dtypes.INTEGERS)
    terms = op.read(src, rows * count, aligned=False).reshape(rows, count).astype(dst.dtype.dtype, copy=False)
    sums = terms.cumsum(axis=1, dtype=terms.dtype)
    if exclusive:
        sums -= terms
    sums += op.scalar(initial, dst.dtype)

    def running(marks: Array) -> Array:
        seen = np.maximum.accumulate(marks.reshape(rows, count), axis=1)
        return (np.pad(seen[:, :-1], ((0, 0), (1, 0))) if exclusive else seen).ravel()

    op.write(dst, rows * count, sums.ravel(), flow=running, aligned=False)


def lane_reduce(
    operation: Literal["sum", "min", "max"],
    dst: LocalTensor,
    src: LocalTensor,
    count: int,
    rows: int = 1,
    columns: bool = False,
) -> None:
    """Reduce each of `rows` packed rows of `count` integers to one, in dst's dtype; or, with `columns`, each column."""
    op = issue("lane_reduce", V)
    count, rows = op.integer(count, "count"), op.integer(rows, "rows")
    op.require_dtype(src.dtype, dtypes.INTEGERS)
    op.require_dtype(dst.dtype, dtypes.INTEGERS)
    axis = 0 if columns else 1
    table = op.read(src, rows * count, aligned=False).reshape(rows, count)
    result = choose(_REDUCTIONS, operation).reduce(table, axis=axis, dtype=dst.dtype.dtype)
    op.write(
        dst, len(result), result, flow=lambda marks: marks.reshape(rows, count).max(axis), aligned=False, overlap="any"
    )
