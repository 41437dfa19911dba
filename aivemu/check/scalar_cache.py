"""A core's write-back cache for scalar GM accesses: which lines it holds, and since when.

Data still moves at once; this only records what real hardware could have got wrong. A block starts with an empty
cache, keeps a line until it is flushed (the worst case), and flushes everything when it ends.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from aivemu.base.findings import Line
from aivemu.base.soc import CACHE_LINE_BYTES
from aivemu.check import footprints
from aivemu.check.footprints import Gaps

STILL_HELD = 1 << 60
FLUSH = "asc.data_cache_clean_and_invalid"
FLUSH_AFTER_WRITE = f"call {FLUSH} on the writing core, after the store and before the sync that hands it over."
FLUSH_BEFORE_READ = f"call {FLUSH} on the reading core, after the sync and before the read."
OWN_THE_LINE = (
    f"give the scalar store a {CACHE_LINE_BYTES}-byte line of its own, or store through UB with asc.data_copy_pad, "
    "which is byte-exact."
)


def byte_mask(line: int, lo: int, hi: int) -> int:
    lo, hi = max(lo - line, 0), min(hi - line, CACHE_LINE_BYTES)
    return (1 << hi) - (1 << lo) if lo < hi else 0


def first_byte(line: int, mask: int) -> int:
    return line + (mask & -mask).bit_length() - 1


class HeldLine:
    __slots__ = ("bypassed", "dirtied_at", "filled", "filled_at", "published", "reads", "snapshot", "writes")

    def __init__(self, acquires: int, line: Line) -> None:
        self.filled = acquires
        self.filled_at = line
        self.dirtied_at: Line | None = None
        # Each maps a GM site to (bytes, acquisitions): those before its first write, or before its last read.
        self.writes: dict[int, tuple[int, int]] = {}
        self.reads: dict[int, tuple[int, int]] = {}
        self.bypassed: dict[tuple[int, Line], int] = {}
        """The bytes that this core's other pipes have written behind the cache, by (pipe, line)."""
        self.published = 0
        """The tick of the last store, if that was to a sync word."""
        self.snapshot = b""

    @property
    def dirty(self) -> int:
        mask = 0
        for written, _ in self.writes.values():
            mask |= written
        return mask


class ScalarCache:
    def __init__(self) -> None:
        self.lines: dict[int, HeldLine] = {}
        self.touched: set[int] = set()
        self._flushed: dict[tuple[Any, ...], int] = {}

    def overlapping(self, lo: int, hi: int, gaps: Gaps) -> Iterator[tuple[int, HeldLine, int]]:
        """The held lines that an access touches, each with a mask of the bytes."""
        first = lo - lo % CACHE_LINE_BYTES
        few = hi - lo < CACHE_LINE_BYTES * len(self.lines)
        addresses = [
            address
            for address in (range(first, hi, CACHE_LINE_BYTES) if few else self.lines)
            if first <= address < hi and address in self.lines
        ]
        if not addresses:
            return
        starts, ends = footprints.union(*footprints.intervals(lo, hi, gaps))
        for address in addresses:
            inside = slice(ends.searchsorted(address, "right"), starts.searchsorted(address + CACHE_LINE_BYTES))
            runs = zip(starts[inside].tolist(), ends[inside].tolist(), strict=True)
            if mask := sum(byte_mask(address, *run) for run in runs):
                yield address, self.lines[address], mask

    def flush(self, address: int, tick: int, first_acquire: int) -> None:
        held = self.lines.pop(address, None)
        if held is None:
            return
        self.touched.discard(address)
        # A clean line that was filled and read with no acquisition between cannot have been stale.
        if held.writes or held.filled < first_acquire or any(after > held.filled for _, after in held.reads.values()):
            self._flushed[_export(address, held)] = held.published or tick

    def export(self) -> list[Any]:
        """The lines flushed or used since the last call, as (tick of the flush, address, ...)."""
        lines = [(tick, *fields) for fields, tick in self._flushed.items()]
        for address in self.touched:
            lines.append((STILL_HELD, *_export(address, self.lines[address])))
            self.lines[address].reads = {}
        self._flushed, self.touched = {}, set()
        return lines


def _export(address: int, held: HeldLine) -> tuple[Any, ...]:
    return address, held.filled, held.filled_at, tuple(held.writes.items()), tuple(held.reads.items())
