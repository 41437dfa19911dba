"""A map from address ranges to cells."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import Generic, TypeVar

Value = TypeVar("Value")
_END = 1 << 62


class Spans(Generic[Value]):
    """`cells[i]` describes the bytes from `bounds[i]` up to `bounds[i + 1]`."""

    def __init__(self) -> None:
        self.bounds = [-_END, _END]
        self.cells: list[dict[int, Value]] = [{}]

    def covering(self, lo: int, hi: int) -> range:
        """The cells that hold any of these bytes."""
        return range(bisect_right(self.bounds, lo) - 1, bisect_left(self.bounds, hi))

    def cut(self, lo: int, hi: int) -> tuple[int, int]:
        """Split cells so that `cells[first:last]` are exactly these bytes."""
        bounds, cells = self.bounds, self.cells
        first = bisect_left(bounds, lo)
        if bounds[first] != lo:
            bounds.insert(first, lo)
            cells.insert(first, cells[first - 1].copy())
        last = first + 1 if bounds[first + 1] == hi else bisect_left(bounds, hi, first)
        if bounds[last] != hi:
            bounds.insert(last, hi)
            cells.insert(last, cells[last - 1].copy())
        return first, last

    def replace(self, first: int, last: int, cell: dict[int, Value]) -> None:
        """Make one cell of `cells[first:last]`, joined to the one before if they are equal."""
        if self.cells[first - 1] == cell:
            first -= 1
        if last == first + 1:
            self.cells[first] = cell
        else:
            self.cells[first:last] = (cell,)
            del self.bounds[first + 1 : last]
