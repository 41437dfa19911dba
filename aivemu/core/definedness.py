"""Reading and writing the marks that say which lanes are undefined, and where they came from."""

from __future__ import annotations

import numpy as np

from aivemu.base.dtypes import Array
from aivemu.core.lanes import Place
from aivemu.gm.bank import NEVER_WRITTEN, Bank

_LANE_TYPES: dict[int, np.dtype[np.generic]] = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}
_LANE_TYPES[16] = np.dtype("V16")


def read_marks(bank: Bank, place: Place, size: int) -> Array | None:
    """One mark a lane, or None if every lane is defined."""
    if (place.index is None or bank.base == 0) and place.hi - place.lo <= 1 << 20 and bank.defined(place.lo, place.hi):
        return None
    wide = np.ascontiguousarray(place.get(bank.marks, bank.base, _LANE_TYPES[size]))
    octets = wide.view(np.uint8).reshape(*wide.shape, size)
    if not octets.any():
        return None
    marks: Array = octets[..., 0] & NEVER_WRITTEN
    for position in range(1, size):
        np.maximum(marks, octets[..., position] & NEVER_WRITTEN, out=marks)
    return marks


def write_marks(bank: Bank, place: Place, size: int, marks: Array | int) -> None:
    if isinstance(marks, int):
        wide = np.frombuffer(bytes((marks,)) * size, _LANE_TYPES[size])[0]
    else:
        wide = marks.astype(np.uint8, copy=False)
        if size > 1:
            wide = np.repeat(wide, size).view(_LANE_TYPES[size]).reshape(marks.shape)
    place.put(bank.marks, bank.base, _LANE_TYPES[size], wide)
