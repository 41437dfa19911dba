"""Happens-before between the pipes of one core.

The rules:
- A pipe's tick advances whenever it releases; an operation carries the tick at which it was issued.
- `known[p][q] >= t` means that all work of pipe q up to tick t ends before anything issued to p from now on starts.
- A pipe does not know its own earlier work, unless it runs in order.
- S issues every instruction, so what S has waited for, all pipes know.
- A flag that the compiler adds is set right behind the operation that needs it, so there each one has its own tick.
"""

from __future__ import annotations

from collections import deque

from aivemu.base.pipes import PIPES, S, V

Clock = list[int]
ALWAYS_KNOWN = 1 << 60
_REMEMBERED_OPERATIONS = 4096


class PipeClocks:
    def __init__(self, vector_in_order: bool) -> None:
        self.tick = [1, 1, 1, 1]
        self.known = [[ALWAYS_KNOWN, 0, 0, 0], [0, ALWAYS_KNOWN * vector_in_order, 0, 0], [0] * 4, [0] * 4]
        self._past: list[deque[Clock]] = [deque(maxlen=_REMEMBERED_OPERATIONS) for _ in PIPES]

    def in_order(self, pipe: int) -> bool:
        return pipe <= V and self.known[pipe][pipe] == ALWAYS_KNOWN

    def release(self, pipe: int) -> Clock:
        """All earlier work of `pipe`, and all that it knows."""
        clock = self.known[pipe].copy()
        clock[pipe] = self.tick[pipe]
        self.tick[pipe] += 1
        return clock

    def before_next(self, pipe: int) -> Clock:
        """Only what happens before the next operation of `pipe`."""
        return self.release(pipe) if self.in_order(pipe) else self.known[pipe].copy()

    def acquire(self, pipe: int, clock: Clock) -> None:
        # Written out, since this runs for every flag and queue operation.
        s, v, mte2, mte3 = clock
        for known in self.known if pipe == S else (self.known[pipe],):
            if s > known[0]:
                known[0] = s
            if v > known[1]:
                known[1] = v
            if mte2 > known[2]:
                known[2] = mte2
            if mte3 > known[3]:
                known[3] = mte3

    def step(self, pipe: int) -> None:
        """Give the next operation of `pipe` a tick of its own."""
        self.tick[pipe] += 1
        self.remember(pipe)

    def remember(self, pipe: int) -> None:
        """Keep what a flag behind the current operation of `pipe` would release."""
        clock = self.known[pipe].copy()
        clock[pipe] = self.tick[pipe]
        self._past[pipe].append(clock)

    def acquire_up_to(self, pipe: int, source: int, tick: int) -> None:
        """The weakest flag pair that puts `pipe` after the work that `source` did at `tick`."""
        behind = None
        for clock in reversed(self._past[source]):
            if clock[source] < tick or (behind and behind[source] == tick):
                break
            behind = clock
        if behind is None or tick == self.tick[source]:
            behind = self.release(source)
        self.acquire(pipe, behind)
        if pipe != S:
            self.remember(pipe)

    def drain(self) -> Clock:
        clock = self.tick
        self.tick = [tick + 1 for tick in clock]
        self.acquire(S, clock)
        return clock
