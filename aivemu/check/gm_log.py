"""What one block did in GM since the last barrier of all blocks, and how it synchronised with others."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from aivemu.base.findings import Line
from aivemu.check import footprints
from aivemu.check.clocks import Clock
from aivemu.check.footprints import Gaps
from aivemu.check.kinds import WRITE

ISSUE = 4
"""A fifth clock entry, for scalar reads: they are over when the next instruction is issued."""

RELEASE, OBSERVE, TAKE = range(3)


class GmSite(NamedTuple):
    file: str
    line: int
    window: str
    itemsize: int


class Epoch(NamedTuple):
    """One block's log of one phase, as it travels to the host.

    A row is (lo, hi, kind, pipe, site, acquires, tick, version, gaps). It starts after the block's first `acquires`
    acquisitions, and is over for whoever acquires a release whose clock reaches `tick`, or the release `version`.
    """

    block: int
    first_acquire: int
    rows: list[Any]
    events: list[Any]
    sites: list[Any]
    areas: list[Any]
    polling: list[int]
    lines: list[Any]
    suspects: list[Any]
    uncleared: list[int]
    """The versions of the publications that replaced undefined words."""


class GmLog:
    def __init__(self, block: int) -> None:
        self.block = block
        self.acquires = 0
        self.issue_tick = 1
        self.released = [0, 0, 0, 0]
        self._sites: dict[tuple[Line, str, int], int] = {}
        self.polling: set[int] = set()
        self._start()

    def _start(self) -> None:
        self.first_acquire = self.acquires
        self._rows: dict[tuple[Any, ...], int] = {}
        self._growing: dict[tuple[int, int, int], list[int]] = {}
        self._events: list[tuple[Any, ...]] = []
        self._observed: dict[tuple[int, int], int] = {}
        self.areas: set[tuple[int, int]] = set()
        self.uncleared: list[int] = []
        self.suspects: dict[Any, tuple[dict[str, Any], set[tuple[int, ...]]]] = {}

    def site(self, line: Line, window: str, itemsize: int) -> int:
        return self._sites.setdefault((line, window, itemsize), len(self._sites))

    def access(self, kind: int, pipe: int, tick: int, site: int, lo: int, hi: int, gaps: Gaps, version: int) -> None:
        """A repeat replaces the access that it repeats, and neighbours that no clock can tell apart are joined."""
        if gaps is not None or version:
            self._rows[lo, hi, kind, pipe, site, self.acquires, version, gaps] = tick
            return
        stream = kind, pipe, site
        run = self._growing.get(stream)
        if run is not None:
            if run[1] == lo and run[2] == self.acquires and run[3] == tick:
                run[1] = hi
                return
            self._rows[run[0], run[1], kind, pipe, site, run[2], 0, None] = run[3]
        self._growing[stream] = [lo, hi, self.acquires, tick]

    def wrote_all(self, lo: int, hi: int) -> bool:
        """Whether this block's plain writes of this phase cover all these bytes."""
        runs = [(run[0], run[1], None) for (kind, _, _), run in self._growing.items() if kind == WRITE]
        runs += [(key[0], key[1], key[7]) for key in self._rows if key[2] == WRITE and key[0] < hi and lo < key[1]]
        if not runs:
            return False
        parts = [footprints.intervals(*run) for run in runs]
        starts, ends = footprints.union(*map(np.concatenate, zip(*parts, strict=True)))
        return bool(((starts <= lo) & (ends >= hi)).any())

    def release(self, version: int, clock: Clock, words: tuple[int, int] = (0, 0), adds: bool = False) -> None:
        """A release through the hub, or a publication to `words`, which `adds` to earlier ones if it is atomic."""
        self._events.append((RELEASE, version, (*clock, self.issue_tick), *words, adds))
        self.issue_tick += 1
        self.released = list(map(max, self.released, clock))

    def observe(self, version: int, lo: int, hi: int) -> None:
        """Acquire whatever had last been published to these words when `version` releases had been made."""
        if self._observed.get((lo, hi), 0) != version:
            self._observed[lo, hi] = version
            self._events.append((OBSERVE, version, lo, hi))
            self.acquires += 1

    def take(self, versions: list[int]) -> None:
        self._events.append((TAKE, max(versions), versions))
        self.acquires += 1

    def may_have_heard_of(self, pipe: int, tick: int, version: int) -> bool:
        """Whether other cores were told of an access of this block, and one of them may have answered."""
        return self.acquires > self.first_acquire and bool(version or tick <= self.released[pipe])

    def close_epoch(self, lines: list[Any]) -> Epoch | None:
        for (kind, pipe, site), (lo, hi, acquires, tick) in self._growing.items():
            self._rows[lo, hi, kind, pipe, site, acquires, 0, None] = tick
        epoch = None
        if self._rows or self._events or self.areas or lines or self.suspects:
            epoch = Epoch(
                self.block,
                self.first_acquire,
                [(*key[:6], tick, *key[6:]) for key, tick in self._rows.items()],
                self._events,
                [(*line, window, itemsize) for line, window, itemsize in self._sites],
                list(self.areas),
                list(self.polling),
                lines,
                [(finding, list(conditions)) for finding, conditions in self.suspects.values()],
                self.uncleared,
            )
        # The barrier counts as an acquisition, so that anything older is recognisably from an earlier phase.
        self.acquires += 1
        self._start()
        return epoch
