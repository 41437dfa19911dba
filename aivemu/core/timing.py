"""Virtual time: each instruction advances its pipe's clock, along the edges that the checker uses. An estimate."""

from __future__ import annotations

from typing import Any

from aivemu.base.costs import COSTS, Costs
from aivemu.base.findings import Line
from aivemu.base.pipes import S, V
from aivemu.base.soc import REPEAT_BYTES, Soc
from aivemu.core.slices import coarsen

MOST_TRACED = 1 << 18
"""How many slices the blocks of a launch keep between them, before they merge short ones."""
_LEAST_ROOM = 32


class Timeline:
    def __init__(self, soc: Soc, cores: int, blocks: int, start: float, trace: bool) -> None:
        self._cycle = 1e-3 / soc.clock_ghz
        self._active_cores = min(cores, blocks)
        self._room = max(MOST_TRACED // blocks, _LEAST_ROOM)
        self.use(COSTS[soc.family])
        self.free = [start] * 4
        """When each pipe can start its next instruction."""
        self._landed = [start] * 4
        """When each pipe's last access to GM takes effect."""
        self._start = self._share_free = self._gap_start = self._gap_end = start
        self.busy = [0.0] * 4
        self.barrier_us = 0.0
        self.events: list[tuple[Any, ...]] | None = [] if trace else None
        """The fields of a `Slice` each."""

    def use(self, costs: Costs) -> None:
        self.costs = costs
        self._scalar_us = costs.scalar_cycles * self._cycle
        self._vector_start_us = costs.vector_start_cycles * self._cycle
        self._vector_byte_us = costs.repeat_cycles * self._cycle / REPEAT_BYTES
        self._shared_byte_us = self._active_cores / costs.gm_bytes_per_us

    def run(self, name: str, pipe: int, line: Line, lanes: int, nbytes: int, rows: int, rate: float | None) -> None:
        """`lanes` and `nbytes` are those of the largest operand; `rate` is the instruction's own lanes a cycle."""
        free = self.free
        start = free[pipe] if free[pipe] > free[S] else free[S]
        if pipe == V:
            if not rate:
                end = start + self._vector_start_us + nbytes * self._vector_byte_us
            else:
                end = start + self._vector_start_us + lanes / rate * self._cycle
                if name[:5] == "simt_":
                    end = self._through_gm(V, start, end, nbytes)
        elif pipe == S:
            end = start + self._scalar_us
        else:
            costs = self.costs
            end = start + costs.transfer_start_us + nbytes / costs.core_bytes_per_us
            end = self._through_gm(pipe, start, end, nbytes + rows * costs.row_bytes)
        free[pipe] = end
        self.busy[pipe] += end - start
        if self.events is not None:
            self._record(self.events, (name, pipe, start, end, *line, False, 1, end - start))

    def _through_gm(self, pipe: int, start: float, end: float, nbytes: float) -> float:
        """Delay `end` until the core's share of the GM bandwidth, which all its pipes draw on, has moved the bytes.

        Instructions come in program order, not in order of time, so a later one may use the last gap in the traffic.
        """
        needed = nbytes * self._shared_byte_us
        if start > self._share_free:
            self._gap_start, self._gap_end = self._share_free, start
            moved = self._share_free = start + needed
        else:
            begin = start if start > self._gap_start else self._gap_start
            gap = self._gap_end - begin
            if gap >= needed:
                moved = self._gap_start = begin + needed
            else:
                if gap > 0:
                    self._gap_end = begin
                    needed -= gap
                moved = self._share_free = self._share_free + needed
        if moved > end:
            end = moved
        self._landed[pipe] = end + self.costs.latency_us
        return end

    def _record(self, events: list[tuple[Any, ...]], event: tuple[Any, ...]) -> None:
        events.append(event)
        if len(events) > self._room:
            # A pipe keeps at most two slices an interval, so half of the room comes free.
            intervals = len(events) // (4 * len(self.free))
            events[:] = coarsen(events, (max(self.free) - self._start) / intervals or 1.0)

    def done(self, pipe: int) -> float:
        return max(self.free[pipe], self._landed[pipe], self.free[S])

    def hold(self, pipe: int, until: float) -> None:
        if until > self.free[pipe]:
            self.free[pipe] = until

    def drain(self) -> float:
        self.free[S] = max(*self.free, *self._landed)
        return self.free[S]

    def wait(self, name: str, line: Line, until: float) -> None:
        """The scalar unit waits for another core."""
        start = self.free[S]
        self.hold(S, until)
        if name == "sync_all":
            self.barrier_us += self.free[S] - start
        if self.events is not None:
            self._record(self.events, (name, S, start, self.free[S], *line, True, 1, 0.0))
