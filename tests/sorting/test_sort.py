import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aivemu
from aivemu.base.dtypes import CORE_DTYPES
from aivemu.ops import OperatorError
from aivemu.stress.data import DISTRIBUTIONS, generate
from tests.sorting.runs import checked

ROUTES = [
    ("copy-sort", "int16", (700, 1)),
    ("insertion-sort", "uint64", (3, 8)),
    ("small-sort", "bfloat16", (2, 31)),
    ("one-core-merge", "float16", (3, 2047)),
    ("one-core-merge", "float32", (1, 600)),
    ("multi-core-merge", "float32", (1, 11_111)),
    ("one-core-radix", "int64", (50, 300)),
    ("one-core-radix", "float32", (30_001, 4)),
    ("multi-core-radix", "int16", (3, 12_001)),
    ("compact-radix", "float16", (2, 65_537)),
    ("aicpu", "float64", (4, 9)),
    ("aicpu", "bool", (4, 9)),
]


@pytest.mark.parametrize("soc", ["950", "910B"])
@pytest.mark.parametrize(("route", "dtype", "shape"), ROUTES)
def test_each_route_is_stable_both_ways(configure, soc, route, dtype, shape):
    dev = configure(soc=soc)
    for descending in (False, True):
        plan = checked(dev, "sort", generate(shape, dtype, "special"), descending=descending, stable=True)
        assert plan.route == route


@pytest.mark.parametrize("dtype", CORE_DTYPES, ids=str)
def test_the_radix_tracks_indices_in_every_dtype(configure, dtype):
    dev = configure(cores=3)
    with dev.force(route="compact-radix"):
        checked(dev, "sort", generate((2, 700), dtype, "special"), stable=True, descending=dtype.itemsize % 4 > 0)


@pytest.mark.parametrize("route", ["multi-core-radix", "compact-radix"])
@pytest.mark.parametrize("int64_counters", [False, True])
def test_more_long_rows_than_cores_on_a_soc_that_needs_vector_barriers(configure, route, int64_counters):
    dev = configure(cores=3, soc="910B", ub_size=64 * 1024)
    with dev.force(route=route, int64_counters=int64_counters):
        checked(dev, "sort", generate((4, 5000), "int16", "duplicates"), stable=True)


@pytest.mark.parametrize(("shape", "route"), [((2, 40), "one-core-radix"), ((20_000,), "multi-core-radix")])
def test_the_910_sorts_without_sort32(configure, shape, route):
    dev = configure(soc="910")
    assert checked(dev, "sort", generate(shape, "float16", "special"), stable=True).route == route


@pytest.mark.parametrize(("dtype", "length"), [("int64", 1), ("int32", 5)])
def test_several_tiles_a_core(configure, dtype, length):
    dev = configure(cores=2, ub_size=2048)
    plan = checked(dev, "sort", generate((1000, length), dtype), stable=True)
    assert len(plan.steps[0].work["sort tiles"][0]) > 2


def test_short_rows_are_batched(dev):
    checked(dev, "sort", generate((50_000, 4), "float32", "normal"), stable=True)
    assert dev.last_run.stats.instructions < 500


@settings(max_examples=40)
@given(
    shape=st.lists(st.integers(1, 6), max_size=4).map(tuple),
    dtype=st.sampled_from(CORE_DTYPES),
    dist=st.sampled_from(list(DISTRIBUTIONS)),
    flag=st.booleans(),
    data=st.data(),
)
def test_any_dim_of_any_shape(dev, shape, dtype, dist, flag, data):
    x, rank = generate(shape, dtype, dist), max(len(shape), 1)
    dim = data.draw(st.integers(-rank, rank - 1))
    checked(dev, "sort", x, dim=dim, descending=flag, stable=True)
    checked(dev, "kthvalue", x, k=data.draw(st.integers(1, shape[dim] if shape else 1)), dim=dim, keepdim=flag)


@pytest.mark.parametrize("soc", ["950", "910B", "910"])
def test_kthvalue_of_long_rows(configure, soc):
    dev = configure(soc=soc)
    for k in (1, 9000, 15_000):
        assert checked(dev, "kthvalue", generate((2, 15_000), "float16", "special"), k=k).route == "multi-core-radix"


@pytest.mark.parametrize(
    ("shape", "options", "complaint"),
    [
        ((3,), {"k": 0}, "k must"),
        ((3,), {"k": 4}, "k must"),
        ((3,), {"k": 1, "dim": 1}, "dim must"),
        ((0,), {"k": 1}, "empty"),
    ],
)
def test_kthvalue_names_a_bad_argument(dev, shape, options, complaint):
    with pytest.raises(OperatorError, match=complaint) as refusal:
        aivemu.kthvalue(np.zeros(shape, np.float32), **options)
    assert refusal.value.status == 161002
