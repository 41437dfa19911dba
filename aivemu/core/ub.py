"""A core's unified buffer."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

import numpy as np

from aivemu.base.dtypes import Array
from aivemu.gm.bank import GUARD_AFTER, NEVER_WRITTEN, POISON, Bank


class UnifiedBuffer:
    """Private memory, with a guard zone behind it. Each block finds it poisoned, as far as that block reaches."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.capacity = size + GUARD_AFTER
        self.bank = Bank.private(self.capacity)
        self.defined_bits: Array = np.zeros(self.capacity, np.uint8)
        """For each byte marked PARTLY, which of its bits are defined."""
        self.reset()

    def reset(self) -> None:
        self._poisoned = 0
        self._sure: list[int] = []
        """Starts and ends, in turn, of ranges that are known to be defined. It spares most looks at the marks."""

    def is_defined(self, lo: int, hi: int) -> bool:
        sure = self._sure
        position = bisect_right(sure, lo)
        if position & 1 and hi <= sure[position]:
            return True
        if not self.bank.defined(lo, hi):
            return False
        self._set(lo, hi, True)
        return True

    def define(self, lo: int, hi: int) -> None:
        sure = self._sure
        position = bisect_right(sure, lo)
        if not (position & 1 and hi <= sure[position]):
            self.bank.marks[lo:hi] = 0
            self._set(lo, hi, True)

    def doubt(self, lo: int, hi: int) -> None:
        """Must be called whenever these bytes get marks other than 0."""
        self._set(lo, hi, False)

    def _set(self, lo: int, hi: int, defined: bool) -> None:
        first, last = bisect_left(self._sure, lo), bisect_right(self._sure, hi)
        self._sure[first:last] = [lo] * (first & 1 != defined) + [hi] * (last & 1 != defined)

    def reach(self, end: int) -> None:
        if end > self._poisoned:
            self.bank.data[self._poisoned : end] = POISON
            self.bank.marks[self._poisoned : end] = NEVER_WRITTEN
            self._poisoned = end
