"""The choice between the two dedups, and their tiles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import aivemu.asc as asc
from aivemu.base.arith import align_up, ceil_div
from aivemu.base.dtypes import DType
from aivemu.base.soc import BLOCK_BYTES, Target
from aivemu.ops import Builder, Route, Threshold, UbLayout, largest_tile, runs
from aivemu.ops.plan import SHAPE_BUFFER_WORDS
from aivemu.ops.shared.scan import tally_buffers
from aivemu.ops.shared.schedules import greatest_length
from aivemu.ops.unique_consecutive.dedup import DedupPhase, DedupTiling, multi_core_dedup, one_core_dedup

DEDUP_ROUTES = ("one-core-dedup", "multi-core-dedup")
ONE_CORE_LIMIT = 8192
ONE_CORE_KEY, MULTI_CORE_KEY = 10, 20
"""Tiling keys; each is one more with counts."""


@dataclass(frozen=True)
class DedupJob:
    target: Target
    dtype: DType
    elements: int
    counts: bool = False
    simt: bool = False
    """Whether an earlier phase of the launch has set the SIMT reserve aside."""

    def layout(self, tile: int, cores: int = 0) -> UbLayout:
        return UbLayout(
            "dedup",
            simt=self.simt,
            values=(self.dtype, tile + 1),
            kept=(self.dtype, tile),
            differs=(asc.uint8, tile),
            starts=(asc.int64, tile + 1) if self.counts else None,
            counts=(asc.int64, tile) if self.counts else None,
            last_count=(asc.int64, 1) if self.counts else None,
            first=(self.dtype, 1),
            shape=(asc.int64, SHAPE_BUFFER_WORDS),
            **(tally_buffers(cores) if cores else {}),
        )

    @property
    def one_core_bytes(self) -> int:
        """The design's budget, which counts a 64-bit and a 32-bit helper array, or the real need if that is more."""
        n, layout = self.elements, self.layout(self.elements)
        budget = 2 * align_up(n * self.dtype.itemsize) + align_up(8 * n) + align_up(4 * n) + 224
        return max(budget, layout.nbytes) + layout.reserved


@dataclass(frozen=True)
class DedupPlan:
    phase: DedupPhase
    shares: tuple[range, ...]
    exchanges: bool
    """Whether the cores exchange their counts through the workspace."""
    tiling_key: int


def plan_dedup(b: Builder, job: DedupJob, cores: int) -> DedupPlan:
    """Choose a form, record the choice, and tile the job for at most `cores` cores."""
    n, need = job.elements, job.one_core_bytes
    refusal = f"it needs {need} bytes of UB" if need > job.target.ub_size else ""
    route = b.choose(
        Route("one-core-dedup", f"at most {ONE_CORE_LIMIT} elements, which fit the UB", n <= ONE_CORE_LIMIT, refusal),
        Route("multi-core-dedup", f"more than {ONE_CORE_LIMIT} elements" if n > ONE_CORE_LIMIT else "beyond one UB"),
    )
    if route == "one-core-dedup":
        tiling = DedupTiling(elements=n, dedup_cores=1, dedup_share=n, dedup_tile=n)
        return DedupPlan(
            DedupPhase(one_core_dedup, tiling, job.layout(n)), runs(n, n), False, ONE_CORE_KEY + job.counts
        )
    share = ceil_div(n, cores)
    shares = runs(n, share)
    # With the element read ahead, a full tile is a whole number of blocks.
    step = BLOCK_BYTES // job.dtype.itemsize
    tile = largest_tile(job.target, lambda loaded: job.layout(loaded - 1, len(shares)), step, share + step) - 1
    tiling = DedupTiling(elements=n, dedup_cores=len(shares), dedup_share=share, dedup_tile=tile)
    phase = DedupPhase(multi_core_dedup, tiling, job.layout(tile, len(shares)))
    return DedupPlan(phase, shares, True, MULTI_CORE_KEY + job.counts)


def dedup_thresholds(job: DedupJob) -> Iterator[Threshold]:
    fitting = greatest_length(lambda n: replace(job, elements=n).one_core_bytes <= job.target.ub_size)
    if fitting:
        yield Threshold("one-core-dedup", (min(fitting, ONE_CORE_LIMIT),))
