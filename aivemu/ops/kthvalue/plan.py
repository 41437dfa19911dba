"""Kthvalue's checks and plan: a stable sort, and a copy of its column k - 1."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from aivemu.base.dtypes import DType, int64
from aivemu.base.soc import Target
from aivemu.ops import Builder, OperatorError, Output, Tensor, Threshold, layout
from aivemu.ops.sort.plan import sort_rows
from aivemu.ops.sort.plan import thresholds as sort_thresholds


def infer(x: Tensor, k: int, dim: int, keepdim: bool) -> tuple[Output, Output]:
    length = x.length(dim)
    if not length:
        raise OperatorError(f"dim {dim} of shape {list(x.shape)} is empty, so it has no k-th value: choose another dim")
    if not 1 <= k <= length:
        raise OperatorError(f"k must be from 1 to {length}, the size of dim {dim}, not {k}")
    shape = x.resized(dim, 1 if keepdim else None)
    return Output(shape, x.dtype), Output(shape, int64)


def plan(b: Builder, x: Tensor, values: Tensor, indices: Tensor, k: int, dim: int, keepdim: bool) -> None:
    if not x.size:
        b.take_empty()
        return
    rows = layout.rows(b, x, dim)
    ordered, order = b.temporary("sorted values", rows.shape, x.dtype), b.temporary("sorted indices", rows.shape, int64)
    sort_rows(b, rows, ordered, order)
    for source, out in ((ordered, values), (order, indices)):
        column = source.reshape(*x.move_last(dim).shape).narrow(-1, k - 1, 1)
        layout.copy(b, column.reshape(*out.shape), out)


def thresholds(dtype: DType, target: Target) -> Iterator[Threshold]:
    return (replace(threshold, attributes={"k": 1}) for threshold in sort_thresholds(dtype, target))
