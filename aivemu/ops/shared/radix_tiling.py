"""Tiles, UB and scratch of the multi-core radix sorts."""

from __future__ import annotations

from dataclasses import replace

import aivemu.asc as asc
from aivemu.base.arith import align_down, align_up, ceil_div
from aivemu.base.dtypes import DType
from aivemu.base.soc import SIMT_RESERVE
from aivemu.ops import TilingError, UbLayout, largest_tile, strided
from aivemu.ops.shared.radix import BINS, COUNTS_BYTES, RadixTiling, compact_radix, multi_core_radix
from aivemu.ops.shared.rows import SortJob, SortPhase, SortPlan

UINT32_COUNTER_LIMIT = 1 << 30
"""A lookback word gives two bits to its state."""
LEAST_GENERAL_TILE = 1024
INT64_COUNTERS_KEY = 1 << 8
"""The tiling key's bit for 64-bit counters, above the schedule's eight."""
_GREATEST_TILE = align_down(asc.uint16.limits[1], BINS)


def _counter(job: SortJob) -> DType:
    return asc.int64 if job.int64_counters or job.length >= UINT32_COUNTER_LIMIT else asc.uint32


def _layout(job: SortJob, tile: int) -> UbLayout:
    """The design's budget: 256 × (3 counters + 2 uint16), e + 10 bytes an element, and the sort's temporary space."""
    counter = _counter(job)
    # The budget counts five bytes an element for indices and sorted digits, even where there are none.
    unused = 5 - (job.index_dtype.itemsize if job.index_dtype else 0)
    return UbLayout(
        "sort",
        simt=True,
        seen=(counter, BINS),
        total=(counter, BINS),
        values=(job.dtype, tile),
        summary=(asc.uint8, COUNTS_BYTES + tile),
        order=(asc.uint32, tile),
        indices=job.index_buffer(tile),
        unused=(asc.uint8, unused * tile) if unused > 0 else None,
        # The third row of counters, from which aggregates are published, adjoins the sort's space.
        tmp=(asc.uint8, BINS * counter.itemsize + max(asc.tile_sort_bytes(asc.uint8, tile), tile * job.dtype.itemsize)),
    )


def general_radix_bytes(job: SortJob) -> int:
    return _layout(job, LEAST_GENERAL_TILE).nbytes + SIMT_RESERVE


def greatest_radix_tile(job: SortJob) -> int:
    return largest_tile(job.target, lambda tile: _layout(job, tile), BINS, _GREATEST_TILE)


def _balanced_tile(job: SortJob) -> int:
    """The largest tile, lowered until the number of tiles comes near a multiple of the cores."""
    row_tiles = ceil_div(job.length, greatest_radix_tile(job))
    row_tiles = align_up(job.rows * row_tiles, job.target.cores) // job.rows
    return align_up(ceil_div(job.length, row_tiles), BINS)


def _plan(job: SortJob, tile: int, compact: bool) -> SortPlan:
    passes, counter = job.dtype.itemsize, _counter(job)
    row_tiles = ceil_div(job.length, tile)
    tiles = job.rows * row_tiles
    cores = min(job.target.cores, tiles)
    if tiles + cores > asc.uint32.limits[1]:
        raise TilingError(
            f"sort_tiles would be {tiles}: it must fit a uint32 with room for a last step of {cores} cores; "
            "sort fewer elements, or use a larger UB"
        )
    tiling = RadixTiling(
        rows=job.rows,
        length=job.length,
        descending=int(job.descending),
        sort_cores=cores,
        sort_tile=tile,
        sort_tiles=tiles,
        row_tiles=row_tiles,
        tail=job.length - (row_tiles - 1) * tile,
        passes=passes,
        counter_bytes=counter.itemsize,
        clear_per_core=ceil_div(BINS * passes * tiles, cores),
    )
    barriers = 2 * passes if compact else 1 + passes
    row_bytes = BINS * passes * counter.itemsize
    scratch = [
        ("bases", row_bytes * job.rows, range(barriers + 1)),
        ("lookback", row_bytes * tiles, range(barriers + 1)),
    ]
    if compact:
        scratch.append(("keys and tile counts", tiles * (COUNTS_BYTES + tile), range(1, barriers + 1)))
    phase = SortPhase(compact_radix if compact else multi_core_radix, tiling, _layout(job, tile))
    plan = SortPlan(phase, cores, {"sort tiles": strided(tiles, cores)}, barriers, scratch, alternates=passes > 1)
    return replace(plan, tiling_key=INT64_COUNTERS_KEY) if counter is asc.int64 else plan


def plan_multi_core_radix(job: SortJob) -> SortPlan:
    return _plan(job, max(LEAST_GENERAL_TILE, _balanced_tile(job)), compact=False)


def plan_compact_radix(job: SortJob) -> SortPlan:
    return _plan(job, _balanced_tile(job), compact=True)
