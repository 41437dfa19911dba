"""A core's unified buffer."""

from __future__ import annotations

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
        self._poisoned = 0

    def reset(self) -> None:
        self._poisoned = 0

    def reach(self, end: int) -> None:
        if end > self._poisoned:
            self.bank.data[self._poisoned : end] = POISON
            self.bank.marks[self._poisoned : end] = NEVER_WRITTEN
            self._poisoned = end
