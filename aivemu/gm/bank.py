"""A stretch of bytes with its definedness shadow: a GM arena, or a core's UB."""

from __future__ import annotations

import mmap
import sys
from contextlib import suppress

import numpy as np

from aivemu.base.arith import ceil_div
from aivemu.base.dtypes import Array
from aivemu.base.soc import KIB, UB_LIMITS

POISON = 0xFF
"""What undefined bytes hold: NaN in every float type, and never zero."""

# A byte's mark is 0 if it is defined. Otherwise it is the id of the line that first read it, or NEVER_WRITTEN.
NEVER_WRITTEN = 127
PARTLY = 128
"""Added to the mark of a byte of a packed bit mask in which some bits are defined."""

GUARD_BEFORE = 4 * KIB
GUARD_AFTER = 64 * KIB
ARENA_SHIFT = 44
"""Arena i holds the GM addresses from (i + 1) << ARENA_SHIFT."""

# Never written, so it takes no memory; comparing with it is the fastest test for all zeros.
_ZEROS = bytes(UB_LIMITS[1])
_STRETCH = 1024 * KIB
HUGE_PAGE = 2048 * KIB
_MADV_POPULATE_READ, _MADV_COLLAPSE = 22, 25


class Bank:
    def __init__(self, base: int, data: mmap.mmap, marks: mmap.mmap) -> None:
        self.base = base
        self.maps = data, marks
        self.data: Array = np.frombuffer(data, np.uint8)
        self.marks: Array = np.frombuffer(marks, np.uint8)
        self.mark_bytes = memoryview(marks)
        self._mapped_in = [0, 0]
        """For the data and for the marks, a bit for each stretch that this process has mapped in."""

    @classmethod
    def private(cls, size: int) -> Bank:
        return cls(0, mmap.mmap(-1, size, mmap.MAP_PRIVATE), mmap.mmap(-1, size, mmap.MAP_PRIVATE))

    @classmethod
    def shared(cls, index: int, data: int, marks: int) -> Bank:
        return cls((index + 1) << ARENA_SHIFT, mmap.mmap(data, 0), mmap.mmap(marks, 0))

    def defined(self, lo: int, hi: int) -> bool:
        lo, hi = lo - self.base, hi - self.base
        if hi - lo <= len(_ZEROS):
            return _ZEROS.startswith(self.mark_bytes[lo:hi])
        pieces = (self.mark_bytes[start : min(start + len(_ZEROS), hi)] for start in range(lo, hi, len(_ZEROS)))
        return all(map(_ZEROS.startswith, pieces))

    def use_huge_pages(self, start: int, end: int, marks: bool) -> None:
        """Back the whole huge pages between two offsets, where Linux can. Scatters then miss the TLB far less."""
        first, last = ceil_div(start, HUGE_PAGE), end // HUGE_PAGE
        if first < last and sys.platform == "linux":
            # A range can be collapsed only if it holds a page. A read makes one, and changes nothing.
            (self.marks if marks else self.data)[first * HUGE_PAGE : last * HUGE_PAGE : HUGE_PAGE].sum()
            with suppress(OSError):
                self.maps[marks].madvise(_MADV_COLLAPSE, first * HUGE_PAGE, (last - first) * HUGE_PAGE)

    def map_in(self, lo: int, hi: int, marks: bool) -> None:
        """Map a range that a scatter is about to touch all over. Page by page, that costs ten times as much."""
        first, last = (lo - self.base) // _STRETCH, (hi - 1 - self.base) // _STRETCH
        wanted = ((2 << last) - (1 << first)) & ~self._mapped_in[marks]
        if wanted and sys.platform == "linux":
            self._mapped_in[marks] |= wanted
            start = (lo - self.base) // mmap.PAGESIZE * mmap.PAGESIZE
            with suppress(OSError):
                self.maps[marks].madvise(_MADV_POPULATE_READ, start, hi - self.base - start)

    # Only a GM allocation that may hold undefined bytes has a shadow. The mark just before it says so.
    def has_shadow(self, allocation: int) -> bool:
        return self.mark_bytes[allocation - self.base - 1] != 0

    def open_shadow(self, allocation: int, nbytes: int, mark: int) -> None:
        start = allocation - self.base
        self.use_huge_pages(start, start + nbytes, marks=True)
        self.marks[start - GUARD_BEFORE : start - 1] = 0
        self.marks[start : start + nbytes] = mark
        self.marks[start + nbytes : start + nbytes + GUARD_AFTER] = 0
        self.marks[start - 1] = NEVER_WRITTEN

    def drop_shadow(self, allocation: int) -> None:
        self.marks[allocation - self.base - 1] = 0
