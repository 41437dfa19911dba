"""The steps before and after `asc.sort`."""

from __future__ import annotations

from aivemu.asc.tensors import LocalTensor
from aivemu.asc.vector import limits
from aivemu.asc.vector.forms import MAX_REPEATS
from aivemu.asc.vector.sorting import GROUP, record_scores
from aivemu.base.dtypes import uint32
from aivemu.base.pipes import V
from aivemu.core.instruction import issue


def concat(dst: LocalTensor, src: LocalTensor, tmp: LocalTensor, repeat_time: int) -> None:
    """Make 16 scores a repeat ready to sort. They need no change, so a `dst` with no memory becomes `src`."""
    op = issue("adv.concat", V)
    limits.require(op, limits.FLOATS, dst, src)
    count = 16 * op.integer(repeat_time, "repeat_time", most=MAX_REPEATS)
    if dst.get_size():
        op.write(dst, count, op.read(src, count))
    else:
        dst.set_addr_with_offset(src, 0)


def extract(dst_value: LocalTensor, dst_index: LocalTensor, src: LocalTensor, repeat_time: int) -> None:
    """Split 32 records a repeat into their scores and their indices."""
    op = issue("adv.extract", V)
    limits.require(op, limits.FLOATS, dst_value, src)
    limits.require_words(op, dst_index, "indices")
    count = GROUP * op.integer(repeat_time, "repeat_time", most=MAX_REPEATS)
    words = op.read(src, 2 * count, dtype=uint32)
    scores, indices = record_scores(words, src.dtype), words[1::2].copy()
    op.write(dst_value, count, scores, flow=lambda marks: marks[::2])
    op.write(dst_index, count, indices, flow=lambda marks: marks[1::2])
