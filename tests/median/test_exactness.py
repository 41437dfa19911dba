import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aivemu
from aivemu.base.dtypes import as_dtype
from aivemu.stress.data import DISTRIBUTIONS, generate
from tests.median.runs import DTYPES, FLOATS, checked, routes_for


def hard_rows(dtype):
    """Rows of 6 whose medians a probe in float32, a sentinel or an epsilon would get wrong."""
    dtype = as_dtype(dtype)
    if dtype.is_int():
        lo, hi = dtype.limits
        rows = [[hi] * 6, [lo] * 6, [hi, lo, hi, lo, hi, hi], [hi, lo, lo, hi, lo, hi], [3, 1, 2, 2, 0, 2]]
        rows += [[hi - step for step in (3, 0, 5, 1, 4, 2)], [lo + step for step in (3, 0, 5, 1, 4, 2)]]
        rows += [[(hi // 2 if lo else 0) + step for step in (1, 4, 0, 5, 3, 2)]]
        return np.array(rows, dtype.dtype)
    inf, nan = np.inf, np.nan
    rows = [[inf] * 6, [-inf] * 6, [inf, -inf, inf, 1, inf, inf], [inf, -inf, 0, -inf, 1, -inf], [-0.0] * 6]
    rows += [[1, -0.0, 0.0, -1, -0.0, 2], [1, inf, -nan, 2, nan, -inf], [nan] * 6]
    denormals = np.array([[3, 1, 5, 2, 6, 4]], dtype.bits.dtype).view(dtype.dtype)
    return np.concatenate([np.array(rows, dtype.dtype), denormals, -denormals])


@pytest.mark.parametrize("soc", ["950", "910B", "910"])
def test_hard_rows_on_every_route(configure, soc):
    dev = configure(soc=soc, cores=2)
    for dtype in DTYPES:
        if (soc, dtype) == ("910", "bfloat16"):
            continue
        rows = hard_rows(dtype)
        for route in routes_for(dtype, soc)[1:]:
            assert checked(dev, rows, 1, route=route).plan.route == route
        for row in rows if soc == "910B" else rows[2::4]:
            checked(dev, row)
            checked(dev, row, 0, route="BigSort")


@settings(max_examples=80)
@given(data=st.data(), dtype=st.sampled_from(DTYPES), dist=st.sampled_from([*DISTRIBUTIONS]), seed=st.integers(0, 99))
def test_any_data_on_any_route(configure, data, dtype, dist, seed):
    route = data.draw(st.sampled_from(routes_for(dtype)))
    streams = route in ("BigSort", "MedianBig", "MedianHeap")
    dev = configure(soc=data.draw(st.sampled_from(["950", "910B"])), cores=3, ub_size=8192 if streams else None)
    rows = 1 if route == "BigSort" else data.draw(st.integers(1, 5))
    length = data.draw(st.integers(1, 20000 if route == "BigSort" else 700))
    dim = data.draw(st.sampled_from([None, 1])) if rows == 1 else 1
    ways = data.draw(st.sampled_from([2, 3, 8, 16]))
    checked(dev, generate((rows, length), dtype, dist, seed), dim, route=route, ways=ways)


@pytest.mark.parametrize("dtype", FLOATS)
def test_the_first_nan_wins_across_cores_and_tiles(configure, dtype):
    dev = configure(cores=3, ub_size=32768)
    x = generate((2, 25000), dtype, "normal", 1)
    x[:, [24000, 15001]] = np.nan, -np.nan
    for rows, route in [(x, "MedianBig"), (x[:1], "BigSort")]:
        assert checked(dev, rows, 1).plan.route == route
        assert set(aivemu.median(rows, 1).indices) == {15001}
    assert checked(dev, x).stats.barriers == 1


@pytest.mark.parametrize("dtype", DTYPES)
def test_big_sort_keeps_its_bound_on_barriers(configure, dtype):
    dev, dtype = configure(cores=2), as_dtype(dtype)
    # Keys that crowd towards the least one leave each round as little to discard as it can have.
    crowded = np.repeat([(1 << bit) - 1 for bit in range(dtype.bitwidth - 2)], 3).astype(dtype.bits.dtype)
    crowded = np.concatenate([np.zeros(8300, crowded.dtype), crowded]).view(dtype.dtype)
    for x in (crowded, generate((9000,), dtype, "outliers", 1)):
        assert 1 < checked(dev, x, 0, route="BigSort").stats.barriers <= 2 + -(-dtype.bitwidth // 3)
    assert checked(dev, np.full(9000, 5, dtype.dtype), 0, route="BigSort").stats.barriers == 1


def test_eight_ways_take_far_fewer_barriers_than_two(configure):
    dev = configure(cores=4)
    x = generate((2**18,), "int32", "uniform", 1)
    barriers = {ways: checked(dev, x, ways=ways).stats.barriers for ways in (2, 8, 256)}
    assert barriers[256] < barriers[8] <= 8 < 16 <= barriers[2]
    assert checked(dev, x).stats.barriers == barriers[8]


@pytest.mark.parametrize("schedule", ["chaos", "serial"])
def test_big_sort_under_other_interleavings(configure, schedule):
    x = generate((1, 30000), "float32", "duplicates", 1)
    for seed in range(2):
        assert checked(configure(cores=4, schedule=schedule, seed=seed), x, 1).plan.cores == 4


def test_against_torch(dev):
    torch = pytest.importorskip("torch")
    from aivemu.base.arrays import like

    for seed, dtype in enumerate(DTYPES):
        cases = [((), 0), ((4, 1), 1), ((6, 3, 10), -3), ((2, 8200), 1), ((1, 24600), -1), ((2, 24600), 1)]
        for shape, dim in cases:
            x = like(generate(shape, dtype, "special" if shape == (6, 3, 10) else "normal", seed), torch.zeros(()))
            exactly = {"rtol": 0, "atol": 0, "equal_nan": True}
            values, indices = aivemu.median(x, dim, keepdim=True)
            torch.testing.assert_close(values, torch.median(x, dim, keepdim=True).values, **exactly)
            torch.testing.assert_close(x.gather(dim, indices), values, **exactly)
        for whole in (x, x[:0]):
            torch.testing.assert_close(aivemu.median(whole), torch.median(whole), **exactly)
