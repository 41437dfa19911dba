"""Happens-before between blocks, within one phase.

Cores only log their releases and acquisitions. Vector clocks are built here, and only when two accesses overlap.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from aivemu.base.dtypes import Array
from aivemu.check.gm_log import ISSUE, OBSERVE, RELEASE, TAKE, Epoch
from aivemu.check.spans import Spans

_CLOCK_SIZE = ISSUE + 1
_TABLE_CELLS = 1 << 22


class Order:
    def __init__(self, epochs: list[Epoch]) -> None:
        self._epochs = epochs
        # Each block has a row of knowledge for its start, then one for each of its acquisitions.
        counts = [1 + sum(event[0] != RELEASE for event in epoch.events) for epoch in epochs]
        self._first_row = np.cumsum([0, *counts])
        self._first_acquire = np.array([epoch.first_acquire for epoch in epochs])

    def before(self, source: Array, pipe: Array, tick: Array, version: Array, target: Array, acquires: Array) -> Array:
        """For each pair: is the access of epoch `source` over before `target`, after `acquires`, starts another?"""
        steps = acquires - self._first_acquire[target]
        ordered = np.zeros(source.size, bool)
        asked = np.flatnonzero(steps > 0)
        rows = self._first_row[target] + steps
        ordered[asked] = self._knowledge(source[asked] * _CLOCK_SIZE + pipe[asked], rows[asked]) >= tick[asked]
        # A publication is also over for whoever observed it, though no clock says so.
        asked = asked[~ordered[asked] & (version[asked] > 0)]
        ordered[asked] = self._knowledge(-version[asked], rows[asked]) > 0
        return ordered

    def _knowledge(self, subjects: Array, rows: Array) -> Array:
        """What each row knows of its subject: a pipe's tick (block * 5 + pipe), or one release (minus its version)."""
        answers = np.zeros(subjects.size, np.int64)
        width = max(_CLOCK_SIZE, _TABLE_CELLS // int(self._first_row[-1]))
        if subjects.size and subjects[0] >= 0 and _CLOCK_SIZE * len(self._epochs) <= width:
            answers[:] = self._all_ticks[rows, subjects]
            return answers
        distinct, columns = np.unique(subjects, return_inverse=True)
        for start in range(0, distinct.size, width):
            table = self._propagate({subject: n for n, subject in enumerate(distinct[start : start + width].tolist())})
            chosen = (columns >= start) & (columns < start + width)
            answers[chosen] = table[rows[chosen], columns[chosen] - start]
        return answers

    @cached_property
    def _all_ticks(self) -> Array:
        return self._propagate({subject: subject for subject in range(_CLOCK_SIZE * len(self._epochs))})

    def _propagate(self, columns: dict[int, int]) -> Array:
        table = np.zeros((self._first_row[-1], len(columns)), np.int64)
        row = self._first_row.tolist()
        releases: dict[int, Array] = {}
        for number, version, clock, sources in self._steps:
            if sources is None:
                carried = releases[version] = table[row[number]].copy()
                for subject, tick in ((-version, 1), *enumerate(clock, number * _CLOCK_SIZE)):
                    if (column := columns.get(subject)) is not None:
                        carried[column] = max(carried[column], tick)
            else:
                heard = [releases[source] for source in sources if source in releases]
                table[row[number] + 1] = np.maximum.reduce([table[row[number]], *heard])
                row[number] += 1
        return table

    @cached_property
    def _steps(self) -> list[tuple[int, int, Any, list[int] | None]]:
        """All events as (epoch, version, clock, releases acquired), each after those that it depends on."""
        observed = self._observed_publications()
        steps: list[tuple[tuple[int, int], Any]] = []
        for number, epoch in enumerate(self._epochs):
            latest = 0
            for event in epoch.events:
                latest = max(latest, event[1])
                if event[0] == RELEASE:
                    steps.append(((latest, 0), (number, event[1], event[2], None)))
                else:
                    sources = event[2] if event[0] == TAKE else observed[event[1], event[2], event[3]]
                    steps.append(((latest, 1), (number, event[1], None, sources)))
        return [step for _, step in sorted(steps, key=lambda keyed: keyed[0])]

    def _observed_publications(self) -> dict[tuple[int, int, int], list[int]]:
        events = [event for epoch in self._epochs for event in epoch.events if event[0] != TAKE]
        words: Spans[None] = Spans()
        observed = {}
        for event in sorted(events, key=lambda event: (event[1], event[0])):
            if event[0] == OBSERVE:
                _, version, lo, hi = event
                observed[version, lo, hi] = list({seen for n in words.covering(lo, hi) for seen in words.cells[n]})
                continue
            _, version, _, lo, hi, adds = event
            if lo < hi:
                first, last = words.cut(lo, hi)
                if adds:
                    for cell in words.cells[first:last]:
                        cell[version] = None
                else:
                    words.replace(first, last, {version: None})
        return observed
