"""Virtual time: each instruction advances its pipe's clock, along the edges that the checker uses. An estimate."""

from __future__ import annotations

from typing import Any

from aivemu.base.costs import COSTS
from aivemu.base.findings import Line
from aivemu.base.pipes import S, V
from aivemu.base.soc import REPEAT_BYTES, Soc


class Timeline:
    def __init__(self, soc: Soc, active_cores: int, start: float, trace: bool) -> None:
        self.costs = costs = COSTS[soc.family]
        self._cycle = 1e-3 / soc.clock_ghz
        self._bytes_per_us = min(costs.core_bytes_per_us, costs.gm_bytes_per_us / active_cores)
        self.free = [start] * 4
        """When each pipe will have finished all that has been issued to it."""
        self.busy = [0.0] * 4
        self.barrier_us = 0.0
        self.events: list[tuple[Any, ...]] | None = [] if trace else None

    def run(self, name: str, pipe: int, line: Line, lanes: int, nbytes: int, rows: int, rate: float | None) -> None:
        """`lanes` and `nbytes` are those of the largest operand; `rate` is the instruction's own lanes a cycle."""
        costs, free = self.costs, self.free
        if pipe == S:
            duration = costs.scalar_cycles * self._cycle
        elif pipe == V:
            cycles = lanes / rate if rate else nbytes / REPEAT_BYTES * costs.repeat_cycles
            duration = (costs.vector_start_cycles + cycles) * self._cycle
        else:
            duration = costs.transfer_start_us + rows * costs.row_us + nbytes / self._bytes_per_us
        start = free[pipe] if free[pipe] > free[S] else free[S]
        free[pipe] = start + duration
        self.busy[pipe] += duration
        if self.events is not None:
            self.events.append((name, pipe, start, start + duration, *line))

    def done(self, pipe: int) -> float:
        free = self.free
        return free[pipe] if free[pipe] > free[S] else free[S]

    def hold(self, pipe: int, until: float) -> None:
        if until > self.free[pipe]:
            self.free[pipe] = until

    def drain(self) -> float:
        self.free[S] = max(self.free)
        return self.free[S]

    def wait(self, name: str, line: Line, until: float) -> None:
        """The scalar unit waits for another core."""
        start = self.free[S]
        self.hold(S, until)
        if name == "sync_all":
            self.barrier_us += self.free[S] - start
        if self.events is not None:
            self.events.append((name, S, start, self.free[S], *line))
