"""The path of every instruction: its line and pipe, and each operand's bounds, races and definedness.

An instruction states only its meaning:

    op = issue("add", V)
    op.write(dst, count, op.read(a, count) + op.read(b, count))

It takes effect at once. Clocks only judge whether it could have gone otherwise.
"""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Callable, Container, Iterable
from typing import Any

import numpy as np

from aivemu.base.dtypes import Array, DType
from aivemu.base.errors import UsageError
from aivemu.base.findings import Line
from aivemu.base.pipes import S
from aivemu.base.soc import BLOCK_BYTES, Soc
from aivemu.check.footprints import Gaps
from aivemu.check.kinds import READ, WRITE
from aivemu.core import bit_masks, definedness, operand_rules, running
from aivemu.core.block import Block
from aivemu.core.lanes import Place, fitted
from aivemu.core.operands import Operand, name_of
from aivemu.core.os_hints import LONG_BLOCK, use_long_time_slices
from aivemu.core.running import MACHINERY
from aivemu.core.scalars import PLAIN_INTEGERS, Undefined, number
from aivemu.gm.bank import NEVER_WRITTEN

Flow = Callable[..., Any]
_ndarray = np.ndarray


def issue(name: str, pipe: int, rate: float | None = None, simt: bool = False) -> Instruction:
    """Start an instruction at the kernel's current line. `rate` is its lanes a cycle, for the cost model."""
    block = running.block or running.current_block()
    frame = sys._getframe(2)
    while MACHINERY[file := frame.f_code.co_filename] and (caller := frame.f_back) is not None:
        frame = caller
    op = Instruction()
    op.block, op.name, op.pipe, op.rate = block, name, pipe, rate
    core = block.core
    if file is not core.file:
        core.file, core.control.files[core.index] = file, os.fsencode(file)[-512:]
    core.control.lines[core.index] = line = frame.f_lineno or 0
    op.line = block.line = file, line
    op.serial = block.instructions = block.instructions + 1
    op.sources = []
    op.marks = None
    op.lanes = op.nbytes = op.version = op.scalar_mark = 0
    if block.compiler_syncs and pipe:
        block.ordering.clocks.step(pipe)
    if op.serial == LONG_BLOCK:
        use_long_time_slices(True)
    if simt:
        block.run_simt(op.line)
    return op


class Instruction:
    __slots__ = (
        "block", "lanes", "line", "marks", "name", "nbytes", "pipe", "rate", "scalar_mark", "serial", "sources",
        "version",
    )  # fmt: skip
    block: Block
    name: str
    pipe: int
    rate: float | None
    line: Line
    serial: int
    sources: list[tuple[Operand, int, int, Gaps, int, tuple[int, ...]]]
    """Each read so far: the tensor, its bytes (lo, hi, gaps), the width of a lane, and the shape of the lanes."""
    marks: dict[int, Array] | None
    """For each read with undefined lanes, by position, their marks."""
    scalar_mark: int
    lanes: int
    nbytes: int
    version: int

    @property
    def soc(self) -> Soc:
        return self.block.soc

    @property
    def publishes(self) -> bool:
        return self.name == "publish"

    def report(self, kind: str, message: str, help: str = "", fatal: bool = False, subject: str = "") -> None:
        site = self.block.site(self.line, "", self.pipe)
        self.block.report(kind, message, site, help=help, subject=subject, fatal=fatal)

    def integer(self, value: Any, what: str, most: int | None = None) -> int:
        """A count, a stride or the like as a plain int."""
        if type(value) in PLAIN_INTEGERS and value >= 0 and (most is None or value <= most):
            return int(value)
        return operand_rules.checked_count(self, value, what, most)

    def require_dtype(self, dtype: DType, allowed: Container[DType]) -> None:
        if dtype not in allowed:
            names = ", ".join(map(str, allowed)) if isinstance(allowed, Iterable) else ""
            cure = f"cast to {names}." if names else "use another instruction or SoC."
            self.report("bad-operand", f"{self.name} does not take {dtype} here, on the {self.soc.name}", cure)

    def scalar(self, value: Any, dtype: DType) -> Any:
        """A scalar operand as a NumPy scalar of `dtype`, converted as C would."""
        if isinstance(value, Undefined):
            self.scalar_mark, value = value.mark, value.value
        if not isinstance(value, int | float | np.generic):
            raise UsageError(f"{self.name} needs a number here, not {type(value).__name__}")
        if dtype.kind in ("int", "uint"):
            return dtype.dtype.type(int(number(value, dtype)))
        return dtype.dtype.type(value if isinstance(value, np.generic) else float(value))

    def result(self, value: Any, dtype: DType) -> Any:
        """A kernel scalar, undefined if anything that was read is."""
        self.block.timeline.run(self.name, S, self.line, 1, 0, 1, None)
        mark = max(int(marks.max()) for marks in self.marks.values()) if self.marks else 0
        return Undefined(number(value, dtype), mark) if mark else number(value, dtype)

    def await_pipe(self, pipe: int) -> None:
        """The scalar unit waits for all earlier work of `pipe`."""
        self.block.ordering.order(pipe, S)

    def read(
        self, tensor: Operand, lanes: Any, address: bool = False, aligned: bool = True, dtype: DType | None = None
    ) -> Array:
        """The values of some lanes. With `address`, they steer the instruction and must be defined."""
        block, home = self.block, tensor.home
        dtype = dtype or tensor.dtype
        size, bank = dtype.itemsize, home.bank
        lo = tensor.address
        if (
            type(lanes) is not int
            or not home.lo <= lo < (hi := lo + lanes * size) <= home.hi
            or (block.gm.watchful if home.window else home.freed or (aligned and lo % BLOCK_BYTES))
        ):
            return self._read_with_care(tensor, Place(lanes, lo, size, bool(home.window)), address, aligned, dtype)
        values: Array = _ndarray(lanes, dtype.dtype, bank.data, lo - bank.base)
        if home.window:
            defined = block.gm.load_range(self, tensor, lo, hi)
        elif block.checked:
            self.touch_ub(READ, tensor, lo, hi, None)
            defined = block.ub.is_defined(lo, hi)
        if block.checked and not defined:
            self.note_marks(tensor, definedness.read_marks(bank, Place(lanes, lo, size, False), size), address)
        self.sources.append((tensor, lo, hi, None, size, (lanes,)))
        if hi - lo > self.nbytes:
            self.lanes, self.nbytes = lanes, hi - lo
        return values

    def _read_with_care(self, tensor: Operand, place: Place, address: bool, aligned: bool, dtype: DType) -> Array:
        block, bank = self.block, tensor.home.bank
        tracked = operand_rules.admit(self, tensor, place, READ, aligned)
        if tensor.home.window is not None:
            values, marks = block.gm.load(self, tensor, place, tracked, dtype)
        else:
            values, marks = place.get(bank.data, 0, dtype.dtype), None
            if tracked is not None:
                self.touch_ub(READ, tensor, *tracked)
                if tracked[:2] == (place.lo, place.hi):
                    marks = definedness.read_marks(bank, place, dtype.itemsize)
        if marks is not None:
            self.note_marks(tensor, marks, address)
        self.sources.append((tensor, place.lo, place.hi, place.gaps, dtype.itemsize, values.shape))
        if values.nbytes > self.nbytes:
            self.lanes, self.nbytes = values.size, values.nbytes
        return values

    def note_marks(self, tensor: Operand, marks: Array | None, address: bool) -> None:
        if marks is None:
            return
        marks = self.stamped(tensor, marks)
        if address:
            self.block.report_undefined(int(marks.max()), "an address or a count", self.line, self.pipe, fatal=True)
        else:
            self.marks = {**(self.marks or {}), len(self.sources): marks}

    def stamped(self, tensor: Operand, marks: Array) -> Array:
        """Bytes that nobody has read before are from now on known by this line."""
        fresh = marks == NEVER_WRITTEN
        if fresh.any():
            marks[fresh] = self.block.origin(self.line, self.pipe, lambda: name_of(tensor))
        return marks

    def write(
        self,
        tensor: Operand,
        lanes: Any,
        values: Any,
        flow: Flow | None = None,
        overlap: str = "identical",
        aligned: bool = True,
        dtype: DType | None = None,
    ) -> None:
        """Store `values` in some lanes. `flow` maps the marks of all reads to those of the lanes written."""
        block, home = self.block, tensor.home
        dtype = dtype or tensor.dtype
        size, bank, lo = dtype.itemsize, home.bank, tensor.address
        if (
            type(lanes) is int
            and home.lo <= lo < (hi := lo + lanes * size) <= home.hi
            and not (self.marks or self.scalar_mark)
            and not (block.gm.watchful or block.gm.atomic or self.publishes if home.window else home.freed)
            and not (aligned and lo % BLOCK_BYTES and not home.window)
        ):
            if home.window:
                block.gm.store_range(self, tensor, lo, hi)
            elif block.checked:
                for source in self.sources:
                    if source[1] < hi and lo < source[2] and overlap != "any":
                        operand_rules.check_overlap(self, tensor, (lo, hi, None), size, source, overlap)
                self.touch_ub(WRITE, tensor, lo, hi, None)
                block.ub.define(lo, hi)
            if type(values) is _ndarray and values.ndim > 1:
                values = values.reshape(-1)
            _ndarray(lanes, dtype.dtype, bank.data, lo - bank.base)[...] = values
            count, rows = lanes, 1
        else:
            place = Place(lanes, lo, size, home.window is not None)
            self._write_with_care(tensor, place, values, flow, overlap, aligned, dtype)
            count, rows = math.prod(place.lane_shape), place.shape[0] if place.strides else 1
        if count * size > self.nbytes:
            self.lanes, self.nbytes = count, count * size
        elif count > self.lanes:
            self.lanes = count
        block.timeline.run(self.name, self.pipe, self.line, self.lanes, self.nbytes, rows, self.rate)

    def _write_with_care(
        self, tensor: Operand, place: Place, values: Any, flow: Flow | None, overlap: str, aligned: bool, dtype: DType
    ) -> None:
        bank = tensor.home.bank
        tracked = operand_rules.admit(self, tensor, place, WRITE, aligned)
        marks = self.result_marks(place.lane_shape, flow)
        if tensor.home.window is not None:
            self.block.gm.store(self, tensor, place, tracked, dtype, values, marks)
            return
        if tracked is not None:
            for source in self.sources:
                if source[1] < place.hi and place.lo < source[2] and overlap != "any":
                    operand_rules.check_overlap(self, tensor, tracked, dtype.itemsize, source, overlap)
            self.touch_ub(WRITE, tensor, *tracked)
        if self.block.checked and (not isinstance(marks, int) or marks or not bank.defined(place.lo, place.hi)):
            self.block.ub.doubt(place.lo, place.hi)
            definedness.write_marks(bank, place, dtype.itemsize, marks)
        place.put(bank.data, 0, dtype.dtype, values)

    def result_marks(self, shape: tuple[int, ...], flow: Flow | None) -> Array | int:
        if self.scalar_mark or not self.marks:
            return self.scalar_mark
        count = math.prod(shape)
        if flow is not None:
            marks = [self.marks.get(n, np.zeros(source[5], np.uint8)) for n, source in enumerate(self.sources)]
            return np.broadcast_to(fitted(np.asarray(flow(*marks), np.uint8), shape), shape)
        if all(math.prod(source[5]) == count for source in self.sources):
            lanewise: Array = np.maximum.reduce([marks.reshape(shape) for marks in self.marks.values()])
            return lanewise
        return max(int(marks.max()) for marks in self.marks.values())

    def scratch(self, tensor: Operand, nbytes: int, aligned: bool = True) -> None:
        """Use UB as temporary space, which leaves it undefined."""
        place = Place(nbytes, tensor.address, 1, False)
        tracked = operand_rules.admit(self, tensor, place, WRITE, aligned)
        if tracked is not None:
            self.touch_ub(WRITE, tensor, *tracked)
            self.block.ub.doubt(tracked[0], tracked[1])
            tensor.home.bank.marks[tracked[0] : tracked[1]] = NEVER_WRITTEN

    def read_bits(self, tensor: Operand, lanes: Any) -> Array:
        """Lanes of a packed bit mask, least significant bit first, as bools."""
        return bit_masks.read(self, tensor, lanes)

    def write_bits(
        self, tensor: Operand, lanes: Any, bits: Array, flow: Flow | None = None, overlap: str = "identical"
    ) -> None:
        bit_masks.write(self, tensor, lanes, bits, flow, overlap)

    def touch_ub(self, kind: int, tensor: Operand, lo: int, hi: int, gaps: Gaps) -> None:
        ordering, pipe = self.block.ordering, self.pipe
        # Scalar stores are alike, whichever instruction made them, so that neighbours merge in the history.
        access = kind, pipe, ordering.clocks.tick[pipe], pipe and self.serial, self.line, self.version
        if pipe and gaps is None and ordering.ub.admit(access, lo, hi):
            return
        if conflicts := ordering.ub.conflicts(access, lo, hi, gaps):
            ordering.resolve(access, tensor, conflicts)
            access = kind, pipe, ordering.clocks.tick[pipe], *access[3:]
        if pipe != S or kind != READ:
            ordering.ub.record(access, lo, hi, gaps)
