"""GM words that cores share: publications and waits (our extensions), atomics, and the scalar cache."""

from __future__ import annotations

from typing import Any

import numpy as np

from aivemu.asc.enums import CacheLine
from aivemu.asc.tensors import GlobalAddress, GlobalTensor, LocalTensor
from aivemu.base import dtypes
from aivemu.base.dtypes import Array, DType
from aivemu.base.errors import UsageError
from aivemu.base.pipes import MTE2, MTE3, S
from aivemu.core.block import Block
from aivemu.core.instruction import issue
from aivemu.core.operand_rules import offset
from aivemu.core.scalars import number

__all__ = [
    "data_cache_clean_and_invalid", "publish", "set_atomic_add", "set_atomic_max", "set_atomic_min",
    "set_atomic_none", "set_atomic_type", "sync_words", "wait_words",
]  # fmt: skip

_ATOMIC_DTYPES = {
    "950": dtypes.CORE_DTYPES,
    "A2": (*dtypes.CORE_FLOATS, dtypes.int8, dtypes.int16, dtypes.int32),
    "910": (dtypes.float16, dtypes.float32),
}


def publish(dst: GlobalTensor, src: LocalTensor, count: int) -> None:
    """Store sync words, all at once, on MTE3. It releases only what is already ordered before it."""
    op = issue("publish", MTE3)
    if not isinstance(dst, GlobalTensor) or not isinstance(src, LocalTensor):
        raise UsageError("publish(dst, src, count) stores from a LocalTensor to a GlobalTensor")
    count = op.integer(count, "count")
    if op.block.drops("publish", op.line):
        with op.block.ordering.unordered(MTE3):
            words = op.read(src, count, dtype=dst.dtype)
    else:
        words = op.read(src, count, dtype=dst.dtype)
    op.write(dst, count, words)


def wait_words(dst: LocalTensor, src: GlobalTensor, count: int, mask: int = -1, value: int | None = None) -> Any:
    """Sleep until `word & mask` is not 0, or is `value`, for every word; load them, and return the first's.

    It acquires the publications that it observes. The load is on MTE2, and the scalar unit waits for it.
    """
    op = issue("wait_words", MTE2)
    if not isinstance(dst, LocalTensor) or not isinstance(src, GlobalTensor) or not count:
        raise UsageError("wait_words(dst, src, count) loads at least one word from a GlobalTensor to a LocalTensor")
    count, bits = op.integer(count, "count"), src.dtype.bits
    every = (1 << bits.bitwidth) - 1
    chosen = offset(mask, "the mask") & every
    wanted = None if value is None else offset(value, "the value") & every

    def ready(words: Array) -> bool:
        masked = words & chosen
        return bool(np.count_nonzero(masked if wanted is None else masked == wanted) == count)

    words = op.block.peers.wait_words(op, src, count, ready)
    op.write(dst, count, words, dtype=bits)
    op.await_pipe(MTE2)
    first = words.item(0) & chosen
    return number(
        first - every - 1 if src.dtype.is_signed() and first > every >> 1 else first,
        src.dtype if src.dtype.is_int() else bits,
    )


def sync_words(tensor: GlobalTensor | GlobalAddress, count: int | None = None) -> None:
    """Declare GM words as polled flags: from now on this block's stores to them publish, and its loads acquire."""
    op = issue("sync_words", S)
    if not isinstance(tensor, GlobalTensor | GlobalAddress):
        raise UsageError(f"sync_words takes a GlobalTensor, not {type(tensor).__name__}")
    count = tensor.get_size() if count is None else op.integer(count, "count")
    op.block.gm.declare_sync_words(tensor.address, tensor.address + count * tensor.dtype.itemsize)


def _set_atomic(operation: str, dtype: DType | None) -> None:
    op = issue(f"set_atomic_{operation}", S)
    block = op.block
    if dtype is not None:
        dtype = dtypes.as_dtype(dtype)
        op.require_dtype(dtype, _ATOMIC_DTYPES[op.soc.family])
    if "atomic" not in block.registers:
        block.registers["atomic"] = True
        block.exit_checks.append(lambda: _check_mode_is_off(block))
    block.gm.atomic = operation, dtype, op.line


def _check_mode_is_off(block: Block) -> None:
    if block.gm.atomic is not None:
        operation, _, line = block.gm.atomic
        message = f"on core {block.index}, atomic {operation} is still on when the kernel ends"
        why = "Every later store from the UB to GM, in this kernel and the next, is atomic too."
        cure = "call asc.set_atomic_none() after the last atomic store."
        block.report("flag-misuse", message, block.site(line, "set"), why=why, help=cure, subject="atomic mode")


def set_atomic_add(dtype: DType | None = None) -> None:
    """Make every later copy from the UB to GM add to what is there, until `set_atomic_none`."""
    _set_atomic("add", dtype)


def set_atomic_max(dtype: DType | None = None) -> None:
    _set_atomic("max", dtype)


def set_atomic_min(dtype: DType | None = None) -> None:
    _set_atomic("min", dtype)


def set_atomic_type(dtype: DType | None = None) -> None:
    if (mode := issue("set_atomic_type", S).block.gm.atomic) is not None:
        _set_atomic(mode[0], dtype)


def set_atomic_none() -> None:
    issue("set_atomic_none", S).block.gm.atomic = None


def data_cache_clean_and_invalid(
    entire_type: Any = CacheLine.SINGLE_CACHE_LINE, dst: Any = None, dcci_dst: Any = None
) -> None:
    """Write back and forget the scalar cache's line at `dst`, or all its lines."""
    op = issue("data_cache_clean_and_invalid", S)
    # pyasc documents both orders of the last two arguments.
    tensors = [each for each in (dst, dcci_dst, entire_type) if isinstance(each, GlobalTensor | GlobalAddress)]
    if CacheLine.ENTIRE_DATA_CACHE in (each for each in (entire_type, dst) if isinstance(each, CacheLine)):
        op.block.gm.cache.flush_all()
    elif tensors:
        op.block.gm.cache.flush(tensors[0].address)
    elif not isinstance(dst, LocalTensor):
        raise UsageError("call data_cache_clean_and_invalid(asc.CacheLine.SINGLE_CACHE_LINE, global_tensor)")
