"""What one core last did to each byte of its UB, or of GM: enough to find races between its pipes."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from typing import Any

import numpy as np

from aivemu.base.findings import Line
from aivemu.base.pipes import PIPES
from aivemu.check import footprints
from aivemu.check.clocks import Clock
from aivemu.check.footprints import Gaps
from aivemu.check.kinds import CONFLICTS_IN_CORE, WRITE
from aivemu.check.spans import Spans

Access = tuple[int, int, int, int, Line, int]
"""Kind, pipe, tick, the instruction's serial number, its line, and its version if it is a publication."""

Conflict = tuple[Access, int]
"""An earlier access that nothing orders before the new one, and the first address that they share."""

_Footprint = tuple[int, int, Gaps]
_GAPPED_LIMIT = 96


class History:
    """Plain ranges live in an interval map. Accesses with gaps are kept whole, in order, for each pipe."""

    def __init__(self, known: list[Clock], bounded: bool) -> None:
        self._known = known
        self._bounded = bounded
        self._spans: Spans[Access] = Spans()
        self._gapped: dict[int, dict[tuple[int, _Footprint], Access]] = {}

    def clear(self) -> None:
        if len(self._spans.cells) > 1 or self._gapped:
            self._spans, self._gapped = Spans(), {}

    def admit(self, access: Access, lo: int, hi: int) -> bool:
        """The usual case in one step: record a plain range that has been used before, if nothing is in its way."""
        spans = self._spans
        bounds = spans.bounds
        first = bisect_left(bounds, lo)
        if bounds[first] != lo or bounds[first + 1] != hi or self._gapped:
            return False
        kind, pipe, _, serial, _, _ = access
        known, cell = self._known[pipe], spans.cells[first]
        for earlier in cell.values():
            if earlier[2] > known[earlier[1]] and earlier[3] != serial:
                return False
        if kind == WRITE:
            spans.cells[first] = {-1: access}
        else:
            cell[8 * kind + pipe] = access
        return True

    def conflicts(self, access: Access, lo: int, hi: int, gaps: Gaps) -> list[Conflict]:
        kind, pipe, _, serial, _, _ = access
        known, rivals = self._known[pipe], CONFLICTS_IN_CORE[kind]
        spans = self._spans
        found = []
        for position in spans.covering(lo, hi):
            for earlier in spans.cells[position].values():
                if earlier[2] > known[earlier[1]] and earlier[0] in rivals and earlier[3] != serial:
                    found.append((earlier, position))
        if found:
            found = self._narrow(found, lo, hi, gaps)
        for source, accesses in self._gapped.items():
            for (_, footprint), earlier in reversed(accesses.items()):
                if earlier[2] <= known[source]:
                    break
                if earlier[0] in rivals and earlier[3] != serial and footprint[0] < hi and lo < footprint[1]:
                    shared = footprints.first_shared(
                        footprints.intervals(lo, hi, gaps), footprints.intervals(*footprint)
                    )
                    if shared is not None:
                        found.append((earlier, shared))
        return found

    def _narrow(self, found: list[tuple[Access, int]], lo: int, hi: int, gaps: Gaps) -> list[Conflict]:
        """Turn cell positions into addresses, and drop the cells that lie in the access's gaps."""
        bounds = self._spans.bounds
        if gaps is None:
            return [(earlier, max(lo, bounds[position])) for earlier, position in found]
        starts, ends = footprints.union(*gaps.intervals(lo))
        cells = np.array([bounds[position : position + 2] for _, position in found])
        hit = np.flatnonzero(footprints.touches((cells[:, 0], cells[:, 1]), (starts, ends)))
        addresses = np.maximum(cells[hit, 0], starts[np.searchsorted(ends, cells[hit, 0], "right")])
        return [(found[number][0], address) for number, address in zip(hit, addresses.tolist(), strict=True)]

    def record(self, access: Access, lo: int, hi: int, gaps: Gaps) -> None:
        kind, pipe = access[:2]
        if gaps is not None:
            self._record_gapped(access, (lo, hi, gaps))
            return
        spans = self._spans
        first, last = spans.cut(lo, hi)
        if kind == WRITE:
            # Whatever races with an access that this write follows also races with this write.
            spans.replace(first, last, {-1: access})
            if self._gapped and self._bounded:
                self._forget_gapped(lo, hi)
            return
        slot = 8 * kind + pipe
        own_tick = self._known[pipe][pipe]
        for cell in spans.cells[first:last]:
            previous = cell.get(slot)
            # An instruction that works in place hides its own read from its write, so keep the one before too.
            if previous and previous[2] > own_tick and previous[3] != access[3]:
                cell[slot + 4] = previous
            cell[slot] = access

    def unfinished_writes(self, pipe: int, lo: int, hi: int) -> list[tuple[Access, int]]:
        """The writes to a few bytes that `pipe` has not waited for, each with a bit mask of the bytes."""
        probe = (0, pipe, 0, -1, ("", 0), 0)
        masks: dict[Access, int] = defaultdict(int)
        if self.conflicts(probe, lo, hi, None):
            for address in range(lo, hi):
                for earlier, _ in self.conflicts(probe, address, address + 1, None):
                    masks[earlier] |= 1 << address - lo
        return list(masks.items())

    def _record_gapped(self, access: Access, footprint: _Footprint) -> None:
        kind, pipe = access[:2]
        accesses = self._gapped.setdefault(pipe, {})
        accesses.pop((kind, footprint), None)
        accesses[kind, footprint] = access
        if self._bounded and len(accesses) > _GAPPED_LIMIT:
            self._gapped[pipe] = self._merge_old(pipe, accesses)

    def _forget_gapped(self, lo: int, hi: int) -> None:
        for pipe, accesses in list(self._gapped.items()):
            for key in [key for key in accesses if lo <= key[1][0] and key[1][1] <= hi]:
                del accesses[key]
            if not accesses:
                del self._gapped[pipe]

    def _merge_old(self, pipe: int, accesses: dict[Any, Access]) -> dict[Any, Access]:
        """Join the older accesses of each line that every pipe's clock already treats alike."""
        items = list(accesses.items())
        old, recent = items[: -_GAPPED_LIMIT // 3], items[-_GAPPED_LIMIT // 3 :]
        groups: dict[Any, list[Any]] = defaultdict(list)
        for (kind, footprint), access in old:
            seen_by = tuple(access[2] <= self._known[other][pipe] for other in PIPES)
            if not all(seen_by):
                groups[kind, access[4], seen_by].append((footprints.intervals(*footprint), access))
        merged = []
        for (kind, _, _), members in groups.items():
            starts, ends = (np.concatenate([member[0][side] for member in members]) for side in (0, 1))
            merged.append(((kind, footprints.from_intervals(starts, ends)), members[-1][1]))
        return dict(sorted(merged, key=lambda item: item[1][2]) + recent)
