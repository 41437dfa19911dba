import numpy as np
import pytest

import aivemu
from aivemu.base.dtypes import as_dtype
from aivemu.base.soc import MIB, Target
from aivemu.ops import registry
from aivemu.stress.data import generate
from tests.median.runs import DTYPES, checked

EDGES = [
    ("float32", (3, 1), "PassThrough"),
    ("float32", (3, 2), "MedianMain"),
    ("bfloat16", (3, 1), "PassThrough"),
    ("bfloat16", (3, 32), "MedianMain"),
    ("float16", (3, 33), "MedianMain"),
    ("float32", (2, 8192), "MedianMain"),
    ("float32", (2, 8193), "BigSel"),
    ("float16", (1, 8193), "BigSel"),
    ("bfloat16", (1, 24576), "BigSel"),
    ("bfloat16", (1, 24577), "BigSort"),
    ("float32", (2, 24576), "BigSel"),
    ("float32", (2, 24577), "MedianBig"),
    ("int32", (2, 8192), "MedianMain"),
    ("int32", (2, 8193), "MedianBig"),
    ("int8", (1, 8192), "MedianMain"),
    ("int8", (1, 8193), "MedianBig"),
    ("int16", (1, 24577), "MedianBig"),
    ("int64", (3, 1), "PassThrough"),
    ("int64", (3, 2), "MedianHeap"),
    ("int64", (1, 24577), "MedianHeap"),
]
EVERY_ROUTE = [
    ("PassThrough", "uint8", (70, 1)),
    ("MedianMain", "int32", (70, 37)),
    ("BigSel", "bfloat16", (70, 9)),
    ("MedianBig", "int8", (70, 9)),
    ("MedianHeap", "int64", (70, 9)),
    ("SortGather", "float32", (70, 9)),
]


@pytest.mark.parametrize("soc", ["950", "910B"])
def test_both_sides_of_each_threshold(configure, soc):
    dev = configure(soc=soc, cores=3)
    for dtype, shape, route in EDGES:
        run = checked(dev, generate(shape, dtype, "uniform", 1), -1)
        assert (run.plan.route, len(run.launches)) == (route, 1), (dtype, shape)


def test_the_global_median_is_always_big_sort(configure):
    dev = configure(cores=3)
    for dtype in DTYPES:
        assert checked(dev, generate((1,), dtype, "uniform", 2)).plan.route == "BigSort"
    for size, cores in [(8192, 1), (8193, 2), (3 * 8192, 3), (3 * 8192 + 1, 3)]:
        plan = checked(dev, generate((size,), "int64", "uniform", 2)).plan
        assert (plan.route, plan.cores, plan.tiling["share"]) == ("BigSort", cores, max(8192, -(-size // 3)))


def test_the_910_sorts_short_rows_for_want_of_sort32(configure):
    dev = configure(soc="910", cores=2)
    assert checked(dev, generate((2, 8192), "float16", "normal", 1), 1).plan.route == "SortGather"
    assert checked(dev, generate((2, 8193), "float16", "normal", 1), 1).plan.route == "BigSel"
    assert checked(configure(ub_size=4096), generate((2, 9), "int16", "normal", 1), 1).plan.route == "MedianBig"


@pytest.mark.parametrize("cores", [1, 3, 32, 64])
def test_every_route_on_any_number_of_cores(configure, cores):
    dev = configure(cores=cores, soc="910B" if cores in (3, 32) else "950")
    for route, dtype, shape in EVERY_ROUTE:
        plan = checked(dev, generate((cores + cores % 2 * 3, shape[1]), dtype, "duplicates", 3), 1, route=route).plan
        assert (plan.route, plan.cores) == (route, cores)
    plan = checked(dev, generate((1, 8192 * max(cores, 4)), "float16", "normal", 3), 1).plan
    assert (plan.route, plan.cores) == ("BigSort", cores)


@pytest.mark.parametrize("dtype", ["bfloat16", "int32", "int64"])
def test_the_declared_thresholds_run_in_a_small_ub(configure, dtype):
    dev = configure(cores=2, soc="910B", ub_size=32768)
    thresholds = list(registry.get("median").thresholds(as_dtype(dtype), dev.target))
    tiles = [threshold for threshold in thresholds if "tile" in threshold.name]
    assert len(tiles) == 4
    for threshold in tiles:
        shape = list(threshold.shape)
        shape[threshold.vary] += 1
        checked(dev, generate(tuple(shape), dtype, "duplicates", 4), **threshold.attributes)


def test_the_declared_thresholds_part_the_routes():
    def route(threshold, more):
        shape = list(threshold.shape)
        shape[threshold.vary] += more
        return aivemu.plan("median", shape, cores=4, **threshold.attributes).route

    thresholds = registry.get("median").thresholds(as_dtype("float32"), Target.of("950", 4))
    assert {(route(each, -1), route(each, 1)) for each in thresholds} >= {
        ("PassThrough", "MedianMain"),
        ("MedianMain", "BigSel"),
        ("BigSel", "BigSort"),
        ("BigSel", "MedianBig"),
        ("BigSort", "MedianBig"),
    }


def test_a_small_ub_falls_back_to_the_streaming_routes(configure):
    dev = configure(cores=2, ub_size=2048)
    for shape, route in [((3, 32), "MedianMain"), ((3, 200), "BigSel"), ((1, 900), "BigSort"), ((2, 900), "MedianBig")]:
        assert checked(dev, generate(shape, "float32", "normal", 5), 1).plan.route == route


@pytest.mark.parametrize("soc", ["950", "910B"])
def test_main_sorts_8192_lanes_at_once(soc):
    for dtype in DTYPES[:-1]:
        for length, rows in [(2, 256), (32, 256), (33, 128), (1000, 8), (4097, 1)]:
            tiling = aivemu.plan("median", (10**6, length), dtype, soc, dim=1).tiling
            assert (tiling["rows_per_tile"], tiling["tile"]) == (rows, 8192)


def test_the_workspace_is_the_systems_and_32_bytes_an_element():
    for shape, dim in [((2**33,), None), ((100,), None), ((7, 9000), 1), ((300, 5), 0), ((9, 1), 1)]:
        plan = aivemu.plan("median", shape, "float32", dim=dim)
        assert plan.workspace_bytes == 16 * MIB + 32 * np.prod(shape)


@pytest.mark.parametrize(
    ("route", "shape", "dtype", "cause"),
    [
        ("BigSort", (2, 5), "float32", "one row"),
        ("MedianMain", (2, 8193), "float32", "at most 8192"),
        ("MedianMain", (2, 5), "int64", "no int64"),
        ("BigSel", (2, 5), "int32", "floats only"),
        ("BigSel", (2, 10**6), "float32", "bytes of UB"),
        ("MedianHeap", (2, 5), "int32", "int64 only"),
        ("PassThrough", (2, 5), "int32", "at most 1"),
    ],
)
def test_a_forced_route_that_cannot_run_says_why(route, shape, dtype, cause):
    with pytest.raises(aivemu.UsageError, match=cause):
        aivemu.plan("median", shape, dtype, dim=1, route=route)


def test_the_baseline_sorts_and_moves_more_bytes(dev):
    x = generate((2, 20000), "float16", "duplicates", 6)
    fused, baseline = checked(dev, x, 1), checked(dev, x, 1, route="SortGather")
    assert [step.name for step in baseline.plan.steps] == ["sort", "gather_medians"]
    assert fused.stats.gm_read_bytes < 1.01 * x.nbytes < baseline.stats.gm_written_bytes
