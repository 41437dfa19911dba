"""Top-k on the AI CPU."""

from __future__ import annotations

from aivemu.base.dtypes import Array
from aivemu.ops.sort.aicpu import sort


def topk(rows: Array, k: int, largest: bool) -> tuple[Array, Array]:
    values, indices = sort(rows, descending=largest)
    return values[:, :k], indices[:, :k]
