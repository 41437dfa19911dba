"""Lane-by-lane arithmetic for the dtypes that pyasc's instructions lack: 8-bit, unsigned and 64-bit integers.

Operands may start at any element, so `x[1:]` pairs each element with its successor. A condition is one uint8 a lane.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from aivemu.base import dtypes
from aivemu.base.dtypes import Array, DType
from aivemu.base.errors import UsageError
from aivemu.base.pipes import V
from aivemu.core.instruction import issue

if TYPE_CHECKING:
    from aivemu.asc.tensors import LocalTensor

T = TypeVar("T")

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": lambda a, b: a // b if a.dtype.kind == "u" else (a - np.fmod(a, b)) // b,
    "mod": np.fmod,
    "min": np.minimum,
    "max": np.maximum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "shl": np.left_shift,
    "shr": np.right_shift,
}
_COMPARISONS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}


def choose(table: Mapping[str, T], operation: str) -> T:
    if operation not in table:
        raise UsageError(f"unknown operation {operation!r}: use one of {', '.join(table)}")
    return table[operation]


def _operand(op: Any, operand: Any, count: int, dtype: DType) -> Any:
    """A tensor's lanes or a scalar, as `dtype`."""
    if hasattr(operand, "get_size"):
        return op.read(operand, count, aligned=False).astype(dtype.dtype, copy=False)
    return op.scalar(operand, dtype)


def lane_map(operation: str, dst: LocalTensor, a: LocalTensor | int, b: LocalTensor | int, count: int) -> None:
    """dst = a `operation` b on integers: add, sub, mul, div, mod (C's), min, max, and, or, xor, shl, shr.

    Each operand is a tensor of any integer dtype, or a scalar, and is first converted to dst's dtype.
    """
    op = issue("lane_map", V)
    count = op.integer(count, "count")
    dtype = dst.dtype
    op.require_dtype(dtype, dtypes.INTEGERS)
    result = choose(_ARITHMETIC, operation)(_operand(op, a, count, dtype), _operand(op, b, count, dtype))
    op.write(dst, count, result, aligned=False)


def lane_compare(operation: str, dst: LocalTensor, a: LocalTensor, b: LocalTensor | float, count: int) -> None:
    """The integer dst = 1 where a `operation` b, else 0: eq, ne, lt, le, gt, ge. Floats compare by IEEE."""
    op = issue("lane_compare", V)
    count = op.integer(count, "count")
    dtype = a.dtype
    op.require_dtype(dtype, dtypes.CORE_DTYPES)
    op.require_dtype(dst.dtype, dtypes.INTEGERS)
    if hasattr(b, "get_size"):
        op.require_dtype(b.dtype, (dtype,))  # type: ignore[union-attr]
    result = choose(_COMPARISONS, operation)(_operand(op, a, count, dtype), _operand(op, b, count, dtype))
    op.write(dst, count, result, aligned=False)


def lane_select(
    dst: LocalTensor, where: LocalTensor, a: LocalTensor | float, b: LocalTensor | float, count: int
) -> None:
    """dst = a where the integer `where` is not 0, else b. Only the chosen side need be defined."""
    op = issue("lane_select", V)
    count = op.integer(count, "count")
    op.require_dtype(where.dtype, dtypes.INTEGERS)
    chosen = op.read(where, count, aligned=False) != 0
    result = np.where(chosen, _operand(op, a, count, dst.dtype), _operand(op, b, count, dst.dtype))

    def chosen_side(condition: Array, *sides: Array) -> Array:
        left, right = sides[0] if hasattr(a, "get_size") else 0, sides[-1] if hasattr(b, "get_size") else 0
        return np.asarray(np.maximum(condition, np.where(chosen, left, right)), np.uint8)

    op.write(dst, count, result, flow=chosen_side, aligned=False)


def lane_cast(dst: LocalTensor, src: LocalTensor, count: int) -> None:
    """dst = src, converted as C does: integers wrap. With one dtype it copies the bits."""
    op = issue("lane_cast", V)
    count = op.integer(count, "count")
    op.write(dst, count, op.read(src, count, aligned=False), aligned=False)


def lane_fill(dst: LocalTensor, value: float, count: int) -> None:
    """dst = value."""
    op = issue("lane_fill", V)
    op.write(dst, op.integer(count, "count"), op.scalar(value, dst.dtype), aligned=False)


def lane_index(
    dst: LocalTensor,
    count: int,
    first: int = 0,
    shape: Sequence[int] = (),
    strides: Sequence[int] = (1,),
    offset: int = 0,
) -> None:
    """dst[i] = where element `first` + i of a strided view lies: `offset` + the sum of coordinate × stride.

    `shape` leaves out the outermost size, so it is one shorter than `strides`. The defaults count up from `first`.
    """
    op = issue("lane_index", V, rate=32 / len(strides))
    count, first = op.integer(count, "count"), op.integer(first, "first")
    op.require_dtype(dst.dtype, dtypes.INTEGERS)
    if len(strides) != len(shape) + 1:
        raise UsageError(f"lane_index needs {len(shape) + 1} strides for {len(shape)} inner sizes, not {len(strides)}")
    rest = np.arange(first, first + count)
    places: Any = int(op.scalar(offset, dtypes.int64))
    for size, stride in zip(shape[::-1], strides[:0:-1], strict=True):
        outer = rest // int(size)
        places, rest = places + (rest - outer * int(size)) * int(stride), outer
    op.write(dst, count, rest * int(strides[0]) + places, aligned=False)
