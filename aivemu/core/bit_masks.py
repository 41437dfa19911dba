"""Packed bit masks in the UB. One byte holds eight lanes, so its definedness is kept bit by bit."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from aivemu.base.arith import ceil_div
from aivemu.base.dtypes import Array, uint8
from aivemu.core.lanes import Rows, fitted
from aivemu.core.operands import Operand
from aivemu.gm.bank import NEVER_WRITTEN, PARTLY

if TYPE_CHECKING:
    from aivemu.core.instruction import Flow, Instruction


def _locate(lanes: Any) -> tuple[Any, Any, tuple[int, ...]]:
    """The bytes that hold the lanes, and where the lanes are among the bits of those bytes."""
    if isinstance(lanes, Rows):
        lanes = np.arange(lanes.count)[:, None] * lanes.stride + np.arange(lanes.length)
    if not isinstance(lanes, np.ndarray):
        return ceil_div(int(lanes), 8), slice(int(lanes)), (int(lanes),)
    octets, position = np.unique(lanes >> 3, return_inverse=True)
    return octets, position.reshape(lanes.shape) * 8 + (lanes & 7), lanes.shape


def _addresses(tensor: Operand, octets: Any) -> Any:
    return slice(tensor.address, tensor.address + octets) if isinstance(octets, int) else tensor.address + octets


def _bit_marks(op: Instruction, where: Any) -> Array:
    ub = op.block.core.ub
    marks = ub.bank.marks[where]
    defined = np.unpackbits(np.where(marks >= PARTLY, ub.defined_bits[where], 0), bitorder="little")
    spread: Array = np.repeat(marks & NEVER_WRITTEN, 8) * (1 - defined)
    return spread


def read(op: Instruction, tensor: Operand, lanes: Any) -> Array:
    octets, chosen, shape = _locate(lanes)
    packed = op.read(tensor, octets, dtype=uint8)
    source = op.sources.pop()
    if op.marks and op.marks.pop(len(op.sources), None) is not None:
        marks = _bit_marks(op, _addresses(tensor, octets))[chosen]
        op.note_marks(tensor, marks if marks.any() else None, address=False)
    op.sources.append((*source[:5], shape))
    bits: Array = np.unpackbits(packed, bitorder="little").view(bool)[chosen]
    return bits


def write(op: Instruction, tensor: Operand, lanes: Any, bits: Array, flow: Flow | None, overlap: str) -> None:
    """Bits that share a byte with the lanes, and are not among them, become defined zeros."""
    octets, chosen, shape = _locate(lanes)
    width = 8 * (octets if isinstance(octets, int) else octets.size)
    unpacked = np.zeros(width, bool)
    unpacked[chosen] = fitted(bits, shape)
    marks = np.zeros(width if op.marks or op.scalar_mark else 0, np.uint8)
    if marks.size:
        marks[chosen] = op.result_marks(shape, flow)
    packed = np.packbits(unpacked, bitorder="little")
    op.write(tensor, octets, packed, lambda *_: marks.reshape(-1, 8).max(axis=1), overlap, dtype=uint8)
    if marks.any():
        ub, where = op.block.core.ub, _addresses(tensor, octets)
        ub.defined_bits[where] = np.packbits(marks == 0, bitorder="little")
        ub.bank.marks[where] |= np.where(ub.bank.marks[where], PARTLY, 0).astype(np.uint8)
