"""A block's accesses to GM: plain, atomic, and to sync words."""

from __future__ import annotations

import math
import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from aivemu.base.dtypes import Array, DType
from aivemu.base.findings import Line
from aivemu.base.pipes import MTE3, S
from aivemu.base.regions import Window
from aivemu.check import kinds, regions
from aivemu.check.gm_log import ISSUE, Epoch, GmLog
from aivemu.check.kinds import READ, SYNC_READ, SYNC_WRITE, WRITE
from aivemu.core import definedness
from aivemu.core.cache_port import CachePort
from aivemu.core.lanes import Place, fitted
from aivemu.core.link import WAKE
from aivemu.core.operand_rules import Footprint
from aivemu.core.operands import Home, Operand
from aivemu.core.spinning import Spinning
from aivemu.gm.bank import ARENA_SHIFT

if TYPE_CHECKING:
    from aivemu.core.block import Block
    from aivemu.core.instruction import Instruction

_ATOMICS = {"add": np.add, "max": np.maximum, "min": np.minimum}
_POLLED_BYTES = 4096
_REREADS_OF_A_POLL = 4
_REREADS_OF_A_SPIN, _REREADS_A_LOOK = 48, 12


class GmPort:
    def __init__(self, block: Block) -> None:
        self._block = block
        self.log = GmLog(block.index)
        self.homes: list[Home] = []
        self.atomic: tuple[str, DType | None, Line] | None = None
        self.sync_words: set[tuple[int, int]] = set()
        self.loaded_words: dict[tuple[int, int, int, int], int] = {}
        """Sync words that a pipe has loaded and S has not yet waited for: (pipe, version, lo, hi) to the tick."""
        self.undefined_stores: dict[tuple[Line, str], list[int]] = {}
        self.read_bytes = self.written_bytes = self.publications = self.word_waits = self.deepest_lookback = 0
        self._lookback = 0
        self._rereads: dict[int, int] = {}
        self._has_cache = False
        self.watchful = block.pacer is not None
        """Whether even a plain access may have to pause, publish or acquire."""

    @cached_property
    def cache(self) -> CachePort:
        self._has_cache = True
        return CachePort(self._block)

    @cached_property
    def _spinning(self) -> Spinning:
        return Spinning(self._block)

    def home(self, window: Window) -> Home:
        bank = self._block.core.banks[(window.address >> ARENA_SHIFT) - 1]
        if window.name in self._block.spec.sync_words:
            self.declare_sync_words(window.address, window.address + window.nbytes)
        self.homes.append(Home(bank, window.address, window.address + window.nbytes, window))
        return self.homes[-1]

    def declare_sync_words(self, lo: int, hi: int) -> None:
        self.sync_words.add((lo, hi))
        self.watchful = True

    def load_range(self, op: Instruction, tensor: Operand, lo: int, hi: int) -> bool:
        """The usual case of `load`: a plain range within bounds. It says whether all of it is defined."""
        self.read_bytes += hi - lo
        if hi - lo <= _POLLED_BYTES:
            self._give_way_if_polling(op, tensor, lo)
        if not self._block.checked:
            return True
        self.touch(op, READ, tensor, (lo, hi, None))
        return not self._has_marks(tensor.home, lo, hi) or tensor.home.bank.defined(lo, hi)

    def store_range(self, op: Instruction, tensor: Operand, lo: int, hi: int) -> None:
        """The usual case of `store`: defined data to a plain range within bounds. The caller moves the data."""
        self.written_bytes += hi - lo
        if self._rereads:
            self._rereads = {}
        if self._block.checked:
            self.touch(op, WRITE, tensor, (lo, hi, None))
            if self._has_marks(tensor.home, lo, hi):
                bank = tensor.home.bank
                bank.marks[lo - bank.base : hi - bank.base] = 0

    def _has_marks(self, home: Home, lo: int, hi: int) -> bool:
        """Whether these bytes might be undefined."""
        if home.window is None or not home.bank.has_shadow(home.window.allocation[0]):
            return False
        return not self._block.core.control.surely_defined(lo, hi)

    def load(
        self, op: Instruction, tensor: Operand, place: Place, tracked: Footprint | None, dtype: DType
    ) -> tuple[Array, Array | None]:
        block, bank = self._block, tensor.home.bank
        if place.hi - place.lo <= _POLLED_BYTES:
            self._give_way_if_polling(op, tensor, place.lo)
        if block.pacer:
            block.pacer.pause()
        if self.sync_words and self._declared(place):
            with block.core.control:
                values, version = place.get(bank.data, bank.base, dtype.dtype).copy(), block.core.control.version
                marks = self.marks_of(tensor, place, tracked, dtype)
            if tracked:
                self.touch(op, SYNC_READ, tensor, tracked)
                if op.pipe == S:
                    self.cache.check_polled(op, tensor, place.lo, place.hi)
                    self.log.observe(version, place.lo, place.hi)
                else:
                    # Until S has seen the words, no branch can depend on them, and nothing has waited.
                    tick = block.ordering.clocks.tick[op.pipe]
                    self.loaded_words.setdefault((op.pipe, version, place.lo, place.hi), tick)
        else:
            # Marks are read after the data and written before it, so that a racing reader errs towards defined.
            values = place.get(bank.data, bank.base, dtype.dtype)
            marks = self.marks_of(tensor, place, tracked, dtype)
            if tracked:
                self.touch(op, READ, tensor, tracked)
        self.read_bytes += values.nbytes
        return values, marks

    def acquire_loaded_words(self) -> None:
        known = self._block.ordering.clocks.known[S]
        for words, tick in list(self.loaded_words.items()):
            if tick <= known[words[0]]:
                del self.loaded_words[words]
                self.log.observe(*words[1:])

    def store(
        self,
        op: Instruction,
        tensor: Operand,
        place: Place,
        tracked: Footprint | None,
        dtype: DType,
        values: Any,
        marks: Array | int,
    ) -> None:
        block, bank, control = self._block, tensor.home.bank, self._block.core.control
        publishing = op.publishes or (bool(self.sync_words) and self._declared(place))
        atomic = self.atomic if op.pipe == MTE3 and not op.publishes else None
        if block.pacer:
            block.pacer.pause(publishing)
        if self._rereads:
            self._rereads = {}
        self.written_bytes += dtype.itemsize * math.prod(place.lane_shape)
        if tracked and (not isinstance(marks, int) or marks):
            marks = self._admit_undefined(op, tensor, place, marks)
        if place.index is not None:
            bank.map_in(place.lo, place.hi, marks=False)
        if not publishing and not atomic:
            self._set_marks(tensor, place, tracked, dtype, marks)
            place.put(bank.data, bank.base, dtype.dtype, values)
            if tracked:
                self.touch(op, WRITE, tensor, tracked)
            return
        kind, sleepers = SYNC_WRITE, []
        old_marks = self.marks_of(tensor, place, tracked, dtype)
        if atomic and old_marks is not None:
            marks = np.maximum(op.stamped(tensor, old_marks), marks)
        with control:
            self._set_marks(tensor, place, tracked, dtype, marks)
            if atomic:
                kind = self._apply_atomic(atomic[0], atomic[1] or tensor.dtype, place, tensor, dtype, values)
            else:
                place.put(bank.data, bank.base, dtype.dtype, values)
            if publishing:
                op.version = control.next_version()
                control.stamp(place.lo, block.timeline.done(op.pipe) + block.timeline.costs.latency_us)
                sleepers = control.take_sleepers(place.lo, place.hi)
        if sleepers:
            block.core.link.send(WAKE, sleepers)
        if tracked:
            self.touch(op, kind, tensor, tracked)
        if old_marks is not None and not atomic and old_marks.all():
            self.log.uncleared.append(op.version)
        if publishing:
            self._release(op, place, bool(atomic))

    def _apply_atomic(self, name: str, mode: DType, place: Place, tensor: Operand, lane: DType, values: Any) -> int:
        bank = tensor.home.bank
        target = place.view(bank.data, bank.base, lane.dtype)
        source = np.ascontiguousarray(fitted(values, target.shape))
        whole = target.shape[-1] * lane.itemsize // mode.itemsize * mode.itemsize // lane.itemsize
        target, source = target[..., :whole].view(mode.dtype), source[..., :whole].view(mode.dtype)
        _ATOMICS[name](target, source, out=target)
        return kinds.atomic_kind(name, mode)

    def _release(self, op: Instruction, place: Place, adds: bool) -> None:
        block = self._block
        self.publications += 1
        self._lookback = 0
        if block.checked:
            clock = block.ordering.clocks.before_next(op.pipe)
            self.log.release(
                op.version, [0] * 4 if block.drops("publish", op.line) else clock, (place.lo, place.hi), adds
            )

    def count_wait(self) -> None:
        self.word_waits += 1
        self._lookback += 1
        self.deepest_lookback = max(self.deepest_lookback, self._lookback)

    def _declared(self, place: Place) -> bool:
        return any(lo <= place.lo < hi for lo, hi in self.sync_words)

    def _give_way_if_polling(self, op: Instruction, tensor: Operand, address: int) -> None:
        """Reading the same bytes again and again, with no store between, means waiting for another core."""
        if len(self._rereads) > _POLLED_BYTES:
            self._rereads = {}
        count = self._rereads[address] = self._rereads.get(address, 0) + 1
        if count % _REREADS_OF_A_POLL == 0:
            self.log.polling.add(self.site(op, tensor))
            if self._has_cache:
                self.cache.check_before_waiting(op.line, address)
            if count >= _REREADS_OF_A_SPIN and count % _REREADS_A_LOOK == 0:
                self._spinning.look(op, tensor, address)
            os.sched_yield()

    def marks_of(self, tensor: Operand, place: Place, tracked: Footprint | None, dtype: DType) -> Array | None:
        home = tensor.home
        if tracked is None or not self._has_marks(home, tracked[0], tracked[1]):
            return None
        # What an overrun reads has been reported already.
        return definedness.read_marks(home.bank, place, dtype.itemsize) if _whole(place, tracked) else None

    def _set_marks(
        self, tensor: Operand, place: Place, tracked: Footprint | None, dtype: DType, marks: Array | int
    ) -> None:
        home = tensor.home
        if tracked is None or not self._has_marks(home, tracked[0], tracked[1]):
            return
        if _whole(place, tracked) and (place.gaps is not None or not isinstance(marks, int)):
            if place.index is not None:
                home.bank.map_in(place.lo, place.hi, marks=True)
            definedness.write_marks(home.bank, place, dtype.itemsize, marks)
        else:
            home.bank.marks[tracked[0] - home.bank.base : tracked[1] - home.bank.base] = (
                marks if isinstance(marks, int) else 0
            )

    def _admit_undefined(self, op: Instruction, tensor: Operand, place: Place, marks: Array | int) -> Array | int:
        """Undefined data may be stored. Its allocation then needs a shadow, and the host wants to know the line."""
        home = tensor.home
        if home.window is None or not np.any(marks):
            return 0
        self._block.core.control.defined_ranges = []
        if not home.bank.has_shadow(home.window.allocation[0]):
            with self._block.core.control:
                if not home.bank.has_shadow(home.window.allocation[0]):
                    home.bank.open_shadow(*home.window.allocation, 0)
        span = self.undefined_stores.setdefault((op.line, home.window.name), [op.pipe, place.lo, place.hi])
        span[1:] = min(span[1], place.lo), max(span[2], place.hi)
        return marks

    def site(self, op: Instruction, tensor: Operand) -> int:
        return self.log.site(op.line, tensor.home.window.name if tensor.home.window else "", tensor.dtype.itemsize)

    def check_regions(self, op: Instruction, kind: int, tensor: Operand, footprint: Footprint) -> None:
        block, home, window = self._block, tensor.home, tensor.home.window
        if window and window.regions and (wrong := regions.trespass(window, home.region, block.phase, *footprint)):
            block.report(
                "workspace-overlap",
                f"core {block.index} {kinds.verb(kind)} {wrong[1]}",
                block.site(op.line, kinds.action(kind), op.pipe),
                help="make the kernel's offsets and barriers agree with the regions that the host declares.",
                subject=wrong[0],
            )

    def touch(self, op: Instruction, kind: int, tensor: Operand, footprint: Footprint) -> None:
        """Check one access against the regions, this core's other pipes and its cache, and log it for the host."""
        ordering, pipe = self._block.ordering, op.pipe
        lo, hi, gaps = footprint
        self.check_regions(op, kind, tensor, footprint)
        access = kind, pipe, ordering.clocks.tick[pipe], pipe and op.serial, op.line, op.version
        if conflicts := ordering.gm.conflicts(access, lo, hi, gaps):
            ordering.resolve(access, tensor, conflicts)
            access = kind, pipe, ordering.clocks.tick[pipe], *access[3:]
        site = self.site(op, tensor)
        if kind == SYNC_READ and self._has_cache:
            self.cache.check_before_waiting(op.line, lo if pipe == S else -1)
        if pipe == S:
            self.cache.scalar_access(op, kind, tensor, site, lo, hi)
        elif self._has_cache and self.cache.held.lines:
            self.cache.bypass(op, kind, tensor, footprint)
        if pipe == S and kind < WRITE:
            self.log.access(kind, ISSUE, self.log.issue_tick, site, lo, hi, gaps, 0)
        else:
            ordering.gm.record(access, lo, hi, gaps)
            self.log.access(SYNC_WRITE if op.version else kind, pipe, access[2], site, lo, hi, gaps, op.version)

    def before_waiting(self, line: Line) -> None:
        if self._has_cache:
            self.cache.check_before_waiting(line)

    def close_epoch(self, last: bool = False) -> Epoch | None:
        if self._has_cache and last:
            self.cache.flush_all()
        return self.log.close_epoch(self.cache.held.export() if self._has_cache else [])


def _whole(place: Place, tracked: Footprint) -> bool:
    return tracked[0] == place.lo and tracked[1] == place.hi
