"""Which route and mode the ordinary routing takes, on both sides of each threshold, with eight cores."""

import numpy as np
import pytest

import aivemu
from aivemu.base.soc import Target
from aivemu.ops import registry
from aivemu.stress.data import generate
from aivemu.stress.oracles import verify
from tests.topk.cases import FORCED, agrees_with_torch

LOOSE, NETWORK, COLUMNS = {"sorted": False}, {"sort_policy": 1}, {"dim": 1}

# SoC, dtype, shape, k, other arguments, and the start of the plan's routes.
RUN = [
    ("950", "float64", (5, 1), 1, {}, "AxisOneCopy"),
    ("950", "float32", (5, 2), 1, {}, "Default small-merge"),
    ("910B", "float32", (5, 1), 1, {}, "TwoLevel"),
    ("950", "uint16", (3, 40), 40, LOOSE, "TopKCopy"),
    ("950", "uint16", (3, 40), 39, LOOSE, "Default batch-select"),
    ("950", "uint16", (3, 40), 40, {}, "Sort"),
    ("910B", "float16", (3, 40), 40, LOOSE, "Default small-merge"),
    ("950", "float32", (1, 2, 3), 2, COLUMNS, "NoTranspose column-merge"),
    ("950", "float32", (1, 2048, 2), 9, COLUMNS, "NoTranspose column-merge"),
    ("950", "float32", (1, 2049, 2), 9, COLUMNS, "Default Transpose one-tile"),
    ("950", "float32", (1023, 3, 7), 2, COLUMNS, "NoTranspose"),
    ("950", "float32", (1024, 3, 7), 2, COLUMNS, "Default Transpose"),
    ("950", "float32", (1024, 3, 8), 2, COLUMNS, "NoTranspose"),
    ("950", "bfloat16", (1, 1024, 2), 9, COLUMNS, "NoTranspose column-merge"),
    ("950", "bfloat16", (1, 1025, 2), 9, COLUMNS, "NoTranspose column-select"),
    ("950", "int64", (1, 2048, 2), 2048, COLUMNS, "NoTranspose column-select"),
    ("950", "int8", (2, 50, 3), 9, COLUMNS | NETWORK, "NoTranspose column-bitonic"),
    ("950", "float64", (2, 50, 3), 9, COLUMNS, "aicpu Transpose"),
    ("910B", "float32", (2, 50, 3), 3, COLUMNS, "Default Transpose"),
    ("910B", "float32", (3, 31), 7, {}, "TwoLevel Default small-merge Default small-merge"),
    ("910_93", "bfloat16", (3, 3000), 7, NETWORK, "TwoLevel Default one-tile Default small-merge"),
    ("910B", "int32", (3, 33), 7, {}, "TwoLevel aicpu aicpu"),
    ("910B", "float32", (3, 33), 8, {}, "Default small-merge"),
    ("910B", "int32", (3, 33), 8, {}, "aicpu"),
    ("910", "float16", (3, 33), 7, {}, "TwoLevel Default batch-select Default batch-select"),
    ("910", "float16", (2, 16384), 7, {"dim": 0, "k": 2}, "Default Transpose"),
    ("910", "float16", (2, 16385), 7, {"dim": 0, "k": 2}, "aicpu Transpose"),
    ("910", "float16", (32769, 1), 8, {"dim": 0}, "Default Transpose"),
    ("910", "float16", (32769, 1), 7, {"dim": 0}, "aicpu Transpose"),
    ("910", "int8", (3, 33), 8, {}, "aicpu"),
    ("950", "float64", (3, 40), 40, {}, "aicpu"),
    ("950", "int64", (9, 4), 4, {}, "Sort"),
    ("950", "int64", (59_999, 3), 3, {}, "SortAndTopK"),
    ("950", "int64", (60_000, 3), 3, {}, "Sort"),
    ("950", "uint64", (2, 1024), 5, {}, "SortAndTopK"),
    ("950", "uint64", (2, 1025), 5, {}, "Default"),
    ("950", "int32", (2, 1024), 5, {}, "SortAndTopK"),
    ("950", "int32", (2, 1025), 5, {}, "Default"),
    ("950", "int32", (2, 1024), 5, LOOSE, "Default"),
    ("950", "int16", (2, 192), 5, {}, "SortAndTopK"),
    ("950", "int16", (2, 193), 5, {}, "Default"),
    ("950", "uint8", (2, 128), 5, {}, "SortAndTopK"),
    ("950", "uint8", (2, 129), 5, {}, "Default"),
    ("950", "float16", (8900,), 3000, {}, "Default"),
    ("950", "float16", (8901,), 3000, {}, "SortAndTopK"),
    ("950", "bfloat16", (10_000,), 2999, {}, "Default"),
    ("950", "bfloat16", (10_000,), 3000, {}, "SortAndTopK"),
    ("950", "bfloat16", (10_001,), 3001, {}, "Default"),
    ("950", "float32", (30_000,), 9999, {}, "Default"),
    ("950", "float32", (30_000,), 10_000, {}, "SortAndTopK"),
    ("950", "float32", (100_000,), 29_999, {}, "Default"),
    ("950", "float32", (100_000,), 30_000, {}, "SortAndTopK"),
    ("950", "float32", (100_001,), 30_001, {}, "Default"),
    ("950", "int16", (3000,), 2000, {}, "Default one-tile"),
    ("950", "int16", (3000,), 2001, {}, "SortAndTopK"),
    ("950", "int16", (4200,), 2099, {}, "Default one-tile one-core-radix"),
    ("950", "int16", (4200,), 2100, {}, "SortAndTopK"),
    ("950", "int32", (3, 100), 1, NETWORK, "SortAndTopK"),
    ("950", "int32", (3, 100), 2, NETWORK, "Bitonic"),
    ("950", "int32", (3, 32), 32, NETWORK, "Bitonic"),
    ("950", "int32", (3, 100), 33, NETWORK, "SortAndTopK"),
    ("950", "int32", (3, 100), 9, NETWORK | LOOSE, "Default"),
    ("950", "int32", (3, 100), 9, {"sort_policy": 2}, "SortAndTopK"),
    ("910B", "float16", (3, 100), 8, NETWORK, "Bitonic"),
    ("950", "float32", (4, 4096), 32, NETWORK, "Bitonic bitonic-batch"),
    ("950", "float32", (4, 4097), 32, NETWORK, "Bitonic bitonic-split"),
    ("950", "float32", (5, 4097), 32, NETWORK, "Bitonic bitonic-rows"),
    ("950", "int64", (3100, 21), 2, LOOSE, "aicpu"),
    ("950", "int64", (3100, 22), 2, LOOSE, "Default"),
    ("950", "int64", (6500, 10), 2, LOOSE, "Default"),
    ("950", "int64", (6501, 10), 2, LOOSE, "aicpu"),
    ("950", "float32", (3, 1024), 9, {}, "Default small-merge"),
    ("950", "float32", (3, 1025), 9, {}, "Default batch-select"),
    ("950", "float32", (3, 2048), 9, {}, "Default batch-select"),
    ("950", "float32", (3, 2049), 9, {}, "Default one-tile"),
    ("950", "float32", (2, 15_360), 2000, {}, "Default one-tile"),
    ("950", "float32", (2, 15_361), 9, {}, "Default two-stage"),
    ("950", "uint64", (2, 10_240), 2000, {}, "Default one-tile"),
    ("950", "uint64", (2, 10_241), 9, {}, "Default two-stage"),
    ("950", "float32", (16_384,), 4095, {}, "Default shared-histogram"),
    ("950", "float32", (16_384,), 4096, {}, "Default split-merge"),
    ("950", "float32", (16_385,), 4097, {}, "Default shared-histogram"),
    ("910B", "float32", (16_000,), 7999, {}, "Default split-merge"),
    ("910B", "float32", (16_000,), 8000, {}, "Default shared-histogram"),
    ("950", "float32", (3, 16_000), 4000, {}, "Default shared-histogram"),
    ("950", "float32", (4, 16_000), 4000, {}, "Default row-merge"),
    ("950", "float32", (7, 16_000), 9, {}, "Default two-stage"),
    ("950", "float32", (8, 16_000), 9, {}, "Default core-a-row"),
    ("950", "float16", (8 * 7680,), 960, {}, "Default two-stage"),
    ("950", "float16", (8 * 7680,), 961, {}, "Default shared-histogram"),
    ("950", "int64", (8 * 5120,), 640, {}, "Default two-stage"),
    ("950", "int64", (8 * 5120 + 1,), 640, {}, "Default shared-histogram"),
]
# Runs of 10^7 elements and more, on planted winners: an oracle's sort would take longer than the run.
LARGE = [
    ("950", "int8", (10**7 - 1,), 100, {}, "Default shared-histogram"),
    ("950", "int8", (10**7,), 100, {}, "Default full-sort compact-radix"),
    ("910B", "float16", (12 * 10**6,), 1001, LOOSE, "RadixTopK"),
    ("910B", "float16", (12 * 10**6 - 1,), 1001, {}, "Default full-sort"),
]
# Checked on the host only, and never run.
PLANNED = [
    ("910B", "float16", (12 * 10**6,), 1000, {}, "Default"),
    ("910_93", "bfloat16", (12 * 10**6,), 119_999, {}, "RadixTopK"),
    ("910_93", "bfloat16", (12 * 10**6,), 120_000, {}, "Default"),
    ("910B", "float16", (10**8 - 1,), 10**6, {}, "Default"),
    ("910B", "float16", (10**8,), 2 * 10**6 - 1, {}, "RadixTopK"),
    ("910B", "float16", (10**8,), 2 * 10**6, {}, "Default"),
    ("910B", "float16", (40, 2**31 - 1), 1001, {}, "RadixTopK"),
    ("910B", "float16", (2**31,), 1001, {}, "Default"),
    ("910B", "float32", (12 * 10**6,), 1001, {}, "Default"),
    ("950", "float16", (12 * 10**6,), 1001, {}, "Default"),
    ("950", "int64", (2_499_999, 10), 2, LOOSE, "aicpu"),
    ("950", "int64", (2_500_000, 10), 2, LOOSE, "Default"),
    ("950", "int8", (512, 2**30), 2**30, LOOSE, "TopKCopy"),
    ("950", "int8", (513, 2**30), 2**30, LOOSE, "Default"),
    ("950", "int8", (512, 2**30), 2**30, {}, "Sort"),
    ("950", "int8", (513, 2**30), 2**30, {}, "SortAndTopK"),
]


def name(case):
    return "-".join(str(part).replace(" ", "") for part in case)


def starts_with(plan, routes):
    return list(plan.routes[: len(routes.split())]) == routes.split()


@pytest.mark.parametrize("case", RUN, ids=name)
def test_both_sides_of_each_threshold(configure, case):
    soc, dtype, shape, k, more, routes = case
    dev, arguments = configure(soc=soc), {"k": k, **more}
    x = generate(shape, dtype, "uniform", k)
    result = aivemu.topk(x, **arguments)
    assert starts_with(dev.last_run.plan, routes), dev.last_run.plan.choices
    assert dev.last_run.findings == []
    assert verify("topk", x, result, soc=soc, **arguments) is None
    agrees_with_torch(x, result, **arguments)


@pytest.mark.parametrize("case", LARGE, ids=name)
def test_thresholds_at_ten_million(configure, case):
    soc, dtype, (length,), k, more, routes = case
    dev, x = configure(soc=soc), np.resize(np.arange(-50, 0).astype(dtype), length)
    places = np.linspace(0, length - 1, k + 9).astype(np.int64)
    x[places] = np.arange(k + 9) * 7 % 20
    winners = places[np.argsort(-x[places], kind="stable")[:k]]
    values, indices = aivemu.topk(x, k, **more)
    assert starts_with(dev.last_run.plan, routes), dev.last_run.plan.choices
    assert (indices.tolist(), values.tolist()) == (winners.tolist(), x[winners].tolist())


@pytest.mark.parametrize("case", PLANNED, ids=name)
def test_thresholds_too_large_to_run(case):
    soc, dtype, shape, k, more, routes = case
    plan = aivemu.plan("topk", shape, dtype, soc, cores=8, k=k, **more)
    assert starts_with(plan, routes), plan.choices


def test_the_ordinary_routing_reaches_every_route():
    reached = {route for case in RUN + LARGE for route in case[-1].split()}
    assert reached >= set(registry.get("topk").routes) == set(FORCED)


@pytest.mark.parametrize(
    ("soc", "dtype"), [("950", "float32"), ("950", "int64"), ("910B", "float16"), ("910", "float32")]
)
def test_declared_thresholds_lie_where_the_plan_changes(soc, dtype):
    def course(threshold, change):
        shape, arguments = list(threshold.shape), dict(threshold.attributes)
        (arguments if isinstance(threshold.vary, str) else shape)[threshold.vary] += change
        plan = aivemu.plan("topk", shape, dtype, soc, cores=8, **arguments)
        return plan.routes, tuple(step.name for step in plan.steps), plan.tiling.get("packed"), plan.tiling.get("slots")

    thresholds = list(registry.get("topk").thresholds(aivemu.asc.DataType(dtype), Target.of(soc, 8)))
    assert len(thresholds) > 8
    assert [each.name for each in thresholds if course(each, -1) == course(each, 1)] == []


@pytest.mark.parametrize(
    ("soc", "shape", "arguments", "cast"),
    [
        ("950", (5000,), {"k": 2000}, False),
        ("950", (5000,), {"k": 2001}, True),
        ("950", (5000,), {"k": 2001, "sorted": False}, False),
        ("950", (5000,), {"k": 4000}, False),
        ("950", (5000,), {"k": 5000}, False),
        ("910B", (5000,), {"k": 9}, True),
        ("910", (5000,), {"k": 3}, True),
    ],
)
def test_indices_are_int32_and_widened_except_on_the_950(configure, soc, shape, arguments, cast):
    dev, x = configure(soc=soc), generate(shape, "float16", "normal", 0)
    assert verify("topk", x, aivemu.topk(x, **arguments), soc=soc, **arguments) is None
    assert any("from int32 to int64" in step.note for step in dev.last_run.plan.steps) == cast


@pytest.mark.parametrize(
    ("route", "shape", "dtype", "k", "why"),
    [
        ("AxisOneCopy", (3, 2), "float32", 1, "size 1"),
        ("TopKCopy", (3, 2), "float32", 2, "does not sort"),
        ("Sort", (3, 5), "float32", 2, "k equal"),
        ("column-merge", (3, 5), "float32", 2, "last axis"),
        ("Transpose", (3, 5), "float32", 2, "takes Default"),
        ("bitonic-rows", (3, 50), "float32", 33, "k from 2 to 32"),
        ("small-merge", (3, 50), "int32", 3, "floats only"),
        ("two-stage", (3, 50), "float64", 3, "no float64"),
        ("two-stage", (10**6,), "float32", 3000, "candidates"),
        ("shared-histogram", (1025, 50), "float16", 3, "at most 16 a core"),
        ("RadixTopK", (33, 50), "float16", 3, "at most 32"),
    ],
)
def test_a_forced_route_that_cannot_run_says_why(route, shape, dtype, k, why):
    with pytest.raises(aivemu.UsageError, match=why):
        aivemu.plan("topk", shape, dtype, route=route, k=k)
