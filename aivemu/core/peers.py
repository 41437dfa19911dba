"""A block's side of the syncs between cores."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from aivemu.base.dtypes import Array
from aivemu.base.pipes import MTE2, S
from aivemu.check import kinds, waits
from aivemu.check.gm_log import ISSUE
from aivemu.check.waits import Release
from aivemu.core import link, operand_rules
from aivemu.core.lanes import Place
from aivemu.core.operands import Operand, name_of
from aivemu.core.ordering import Token

if TYPE_CHECKING:
    from aivemu.core.block import Block
    from aivemu.core.instruction import Instruction

_YIELDS_BEFORE_SLEEP = 6


class Peers:
    def __init__(self, block: Block) -> None:
        self._block = block
        self._link = block.core.link
        self._control = block.core.control
        self.signals = 0

    def _release(self, token: Token) -> Release:
        if not self._block.checked:
            return 0, token[1]
        with self._control:
            version = self._control.next_version()
        self._block.gm.log.release(version, token[0])
        return version, token[1]

    def _wait(self, op: Instruction, kind: str, key: Any, what: str, release: Release, *more: Any) -> Any:
        block = self._block
        block.gm.before_waiting(op.line)
        self.signals += 1
        return self._link.ask(link.WAIT, (block.index, op.line, kind, key, what, release), *more)

    def _acquire(self, op: Instruction, answer: Any, ordered: bool = True) -> None:
        versions, time = answer
        block = self._block
        if versions and ordered and block.checked:
            block.gm.log.take(versions)
        block.timeline.wait(op.name, op.line, time + block.timeline.costs.barrier_us)

    def _pause(self) -> None:
        if self._block.pacer and self._block.spec.schedule != "serial":
            self._block.pacer.pause(sync=True)

    def barrier(self, op: Instruction, size: int, area: Operand | None = None, nbytes: int = 0) -> bool:
        """Drain the pipes and wait for the first `size` blocks. A barrier of all blocks ends the phase.

        It returns False if an injected fault has dropped it.
        """
        block = self._block
        everyone = size == block.spec.blocks
        if block.drops("barrier", op.line):
            block.phase += everyone
            return False
        self._pause()
        if area is not None:
            block.ordering.drain()
            self.rely_on_area(op, area, nbytes)
        token = block.ordering.drain()
        key = size, 0 if area is None else area.address
        what = f"a barrier of {size} cores" + (
            "" if area is None else f" on {name_of(area)} at byte {area.address - area.home.lo}"
        )
        if everyone:
            block.phase += 1
            answer = self._wait(op, waits.BARRIER, key, what, (0, token[1]), block.phase, block.gm.close_epoch())
        else:
            answer = self._wait(op, waits.BARRIER, key, what, self._release(token))
        self._acquire(op, answer)
        self._pause()
        return True

    def rely_on_area(self, op: Instruction, area: Operand, nbytes: int) -> None:
        """A sync primitive's GM area must be zero. Whoever else writes it races with that, unless this core did too."""
        block = self._block
        tracked = operand_rules.admit(op, area, Place(nbytes, area.address, 1, True), kinds.AREA_READ, False)
        if tracked is None:
            return
        lo, hi, _ = tracked
        block.gm.log.areas.add((lo, hi))
        if not block.gm.log.wrote_all(lo, hi):
            log = block.gm.log
            log.access(kinds.AREA_READ, ISSUE, log.issue_tick, block.gm.site(op, area), lo, hi, None, 0)
        block.gm.check_regions(op, kinds.AREA_READ, area, tracked)
        bank = area.home.bank
        undefined = area.home.window and bank.has_shadow(area.home.window.allocation[0]) and not bank.defined(lo, hi)
        if undefined or bank.data[lo - bank.base : hi - bank.base].any():
            block.report(
                "uninitialized",
                f"the GM area of {op.name}, in {name_of(area)}, is {'undefined' if undefined else 'not zero'}",
                block.site(op.line, waits.AREA_NOT_ZERO),
                why="The primitive polls that area, so what is left in it lets cores pass early, or never.",
                help="zero it on the host, or have every core zero all of it first.",
                subject=name_of(area),
            )

    def post(self, op: Instruction, key: Any, what: str) -> None:
        """Drain the pipes and fill a one-slot signal, once it is empty."""
        self._pause()
        self._wait(op, waits.POST, key, what, self._release(self._block.ordering.drain()))

    def take(self, op: Instruction, key: Any, what: str) -> None:
        self._pause()
        time = self._block.ordering.drain()[1]
        self._acquire(op, self._wait(op, waits.TAKE, key, what, (0, time)), not self._block.drops("flag", op.line))

    def set_flag(self, op: Instruction, key: Any, token: Token) -> None:
        if self._block.pacer:
            self._block.pacer.pause(sync=True)
        self.signals += 1
        self._link.send(link.SET_FLAG, self._block.index, op.line, key, self._release(token))

    def wait_flag(self, op: Instruction, key: Any, what: str) -> None:
        self._pause()
        self._acquire(op, self._wait(op, waits.FLAG, key, what, (0, 0.0)), not self._block.drops("flag", op.line))

    def wait_words(self, op: Instruction, words: Operand, count: int, ready: Callable[[Array], Any]) -> Array:
        """Sleep until `ready` holds for the words' bits, and acquire the publications that they then show."""
        block, control, bank, dtype = self._block, self._control, words.home.bank, words.dtype
        place = Place(count, words.address, dtype.itemsize, True)
        tracked = operand_rules.admit(op, words, place, kinds.SYNC_READ, False)
        if block.pacer:
            block.pacer.pause(sync=True)
        if tracked:
            block.gm.touch(op, kinds.SYNC_READ, words, tracked)
        view = place.view(bank.data, bank.base, dtype.bits.dtype)
        last_look, yields = False, 0 if block.spec.schedule == "serial" else _YIELDS_BEFORE_SLEEP
        while True:
            with control:
                if ready(view):
                    values, version, time = view.copy(), control.version, control.stamp_of(place.lo)
                    marks = block.gm.marks_of(words, place, tracked, dtype)
                    break
                if not yields:
                    control.sleep_on(block.core.index, place.lo, place.hi)
            if yields:
                # The publisher is usually only waiting for a CPU, and giving way is far cheaper than a sleep.
                yields -= 1
                os.sched_yield()
                continue
            label = words.home.window.label(place.lo, block.phase, dtype.itemsize)[1] if words.home.window else ""
            last_look = self._wait(op, waits.WORDS, last_look, f"a publication to {label}", (0, 0.0))
        if marks is not None:
            block.report_undefined(int(op.stamped(words, marks).max()), "when a wait ends", op.line, MTE2)
        if block.checked:
            block.gm.log.observe(version, place.lo, place.hi)
        block.gm.count_wait()
        block.gm.read_bytes += values.nbytes
        block.timeline.wait(op.name, op.line, max(time, block.timeline.free[S]))
        return values
