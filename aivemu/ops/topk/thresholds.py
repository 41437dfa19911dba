"""The calls at which top-k changes its route or its mode."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from aivemu.base.arith import ceil_div
from aivemu.base.dtypes import DType, bfloat16, float16, float32, int64
from aivemu.base.soc import Target
from aivemu.ops import Threshold, TilingError
from aivemu.ops.shared.merge import CHUNK, GROUP
from aivemu.ops.topk import modes, routes
from aivemu.ops.topk.tiling import long_rows
from aivemu.ops.topk.tiling.job import SORT_IN_KERNEL_LIMIT, Job


def thresholds(dtype: DType, target: Target) -> Iterator[Threshold]:
    yield Threshold("k is 0", (3, 5), {"k": 1}, "k")
    yield Threshold("Bitonic", (3, 100), {"k": modes.BITONIC_K[-1], "sort_policy": 1}, "k")
    yield from _of_950(dtype) if target.soc.family == "950" else _of_others(dtype, target)
    if target.soc.family == "910" and dtype is float32:
        dtype = float16
    if dtype in routes.KERNEL_DTYPES[target.soc.family]:
        with suppress(TilingError):
            yield from _of_modes(dtype, target)


def _of_950(dtype: DType) -> Iterator[Threshold]:
    columns = {"k": 2, "dim": 1}
    narrow = routes.NARROW_COLUMN_BYTES // dtype.itemsize
    yield Threshold("AxisOneCopy", (5, 2), {"k": 1})
    yield Threshold("TopKCopy", (3, 41), {"k": 40, "sorted": False})
    yield Threshold("Sort", (3, 41), {"k": 40})
    yield Threshold("Bitonic: least k", (3, 100), {"k": modes.BITONIC_K[0], "sort_policy": 1}, "k")
    yield Threshold("NoTranspose", (2, routes.NO_TRANSPOSE_LIMIT, 3), columns, 1)
    yield Threshold("NoTranspose: narrow columns", (routes.MANY_OUTER, 3, narrow), columns)
    yield Threshold("NoTranspose: many narrow columns", (routes.MANY_OUTER, 3, 2), columns, 0)
    yield Threshold("SortAndTopK: large k", (3000,), {"k": SORT_IN_KERNEL_LIMIT}, "k")
    yield Threshold("SortAndTopK: half a row", (4200,), {"k": 2100}, "k")
    if dtype.is_int():
        yield Threshold("SortAndTopK: integers", (3, routes.INTEGER_SORT_LIMITS[dtype.itemsize]), {"k": 5})
    if dtype in (float16, bfloat16):
        yield Threshold("column-merge", (2, modes.SMALL_MERGE_LIMIT, 3), columns, 1)
        for length in (routes.HALF_SORT_LENGTHS[0], routes.HALF_SORT_LENGTHS[-1]):
            yield Threshold("SortAndTopK: halves", (length,), {"k": 3100})
        yield Threshold("SortAndTopK: 0.3 of a row", (9000,), {"k": 2700}, "k")
    if dtype is float32:
        yield Threshold("SortAndTopK: floats", (30_000,), {"k": routes.FLOAT_SORT_K}, "k")
        yield Threshold("SortAndTopK: 0.3 of a row", (40_000,), {"k": 12_000}, "k")
        yield Threshold("SortAndTopK: long floats", (routes.FLOAT_SORT_LIMIT,), {"k": 31_000})
    if dtype is int64:
        unsorted = {"k": 2, "sorted": False}
        yield Threshold("Sort: few int64", (routes.SMALL_INT64_SIZE // 3, 3), {"k": 3}, 0)
        yield Threshold("aicpu: short rows", (4000, routes.AICPU_INT64_LENGTH), unsorted)
        yield Threshold("aicpu: many rows", (routes.AICPU_INT64_SIZES[0] // 10, 10), unsorted, 0)


def _of_others(dtype: DType, target: Target) -> Iterator[Threshold]:
    yield Threshold("TwoLevel", (3, 100), {"k": routes.TWO_LEVEL_K}, "k")
    yield Threshold("TwoLevel: candidates", (3, routes.TWO_LEVEL_CANDIDATES), {"k": 3})
    if target.soc.family == "910":
        yield Threshold("aicpu: size", (routes.AICPU_910_SIZE,), {"k": 3})
        yield Threshold("aicpu: k", (routes.AICPU_910_SIZE + 1,), {"k": routes.AICPU_910_K}, "k")
    elif dtype in (float16, bfloat16):
        length = routes.RADIX_BANDS[0][0].start
        yield Threshold("RadixTopK", (length,), {"k": routes.RADIX_K + 1})
        yield Threshold("RadixTopK: k", (length,), {"k": routes.RADIX_K}, "k")


def _of_modes(dtype: DType, target: Target) -> Iterator[Threshold]:
    k, cores = 9, target.cores
    plain, network = {"k": k, "sorted": False}, {"k": k, "sort_policy": 1}
    job = Job(target, dtype, int64, 1, modes.FULL_SORT_FROM, k)
    if dtype.is_float() and target.soc.family != "910":
        yield Threshold("small-merge: rows share a group", (9, GROUP // 2), plain)
        yield Threshold("small-merge: one group", (9, GROUP), plain)
        yield Threshold("small-merge", (3, modes.SMALL_MERGE_LIMIT), plain)
    yield Threshold("batch-select", (3, modes.BATCH_LIMIT), plain)
    yield Threshold("bitonic-batch", (2, long_rows.BITONIC_SLOTS), network)
    yield Threshold("bitonic-split", (max(2, cores // 2), long_rows.BITONIC_SLOTS + 1), network, 0)
    yield Threshold("further sort", (4500,), {"k": SORT_IN_KERNEL_LIMIT}, "k")
    tile, half = long_rows.greatest_tile(job), long_rows.two_stage_tile(job)
    yield Threshold("one-tile", (2, tile), {"k": k})
    yield Threshold("core-a-row", (max(2, cores), tile + 1), {"k": k}, 0)
    yield Threshold("two-stage", (8 * half,), {"k": max(1, half // 8)}, "k")
    if dtype is float32:
        length = 4 * ceil_div(tile + 1, 4)
        yield Threshold("merge: a quarter of a row", (length,), {"k": length // 4}, "k")
        yield Threshold("split-merge", (max(cores, 2) * CHUNK,), {"k": cores * CHUNK // 4 + 1})
        yield Threshold("row-merge", (max(2, cores // 2), length), {"k": length // 4}, 0)
    yield Threshold("full-sort", (modes.FULL_SORT_FROM,), {"k": 100})
