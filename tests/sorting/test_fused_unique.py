import itertools

import numpy as np
import pytest

import aivemu
from aivemu.base.dtypes import CORE_DTYPES, CORE_FLOATS
from aivemu.stress.data import generate
from tests.sorting.runs import checked

# By hand from the design's table, for the 950's UB and 8 cores: each schedule with the greatest N that it takes.
RADIX = [("multi-core-radix", 65535)]
SCHEDULES = {
    "int8": [("one-core-radix", 23040), *RADIX],
    "int16": [("one-core-radix", 12064), *RADIX],
    "int32": [("one-core-radix", 9376), *RADIX],
    "int64": [("insertion-sort", 8), ("one-core-radix", 6496), *RADIX],
    "bfloat16": [("small-sort", 32), ("one-core-merge", 1536), ("one-core-radix", 10128), *RADIX],
    "float16": [("small-sort", 32), ("one-core-merge", 2048), ("one-core-radix", 10128), *RADIX],
    "float32": [("small-sort", 32), ("one-core-merge", 4096), ("multi-core-merge", 16384), *RADIX],
}
KEYS = {
    "copy-sort": 7,
    "insertion-sort": 5,
    "small-sort": 8,
    "one-core-merge": 0,
    "multi-core-merge": 12,
    "one-core-radix": 1,
    "multi-core-radix": 2,
    "compact-radix": 2,
}
EACH_SCHEDULE = [
    ("copy-sort", "float32", 1),
    ("insertion-sort", "int64", 7),
    ("small-sort", "float16", 29),
    ("one-core-merge", "bfloat16", 1501),
    ("multi-core-merge", "float32", 9001),
    ("one-core-radix", "uint16", 3001),
    ("multi-core-radix", "int16", 5003),
    ("compact-radix", "float16", 2003),
]


@pytest.mark.parametrize("dtype", CORE_DTYPES, ids=str)
def test_both_sides_of_every_sort_threshold(dev, dtype):
    table = [("copy-sort", 1), *SCHEDULES[dtype.name.removeprefix("u")], ("compact-radix", None)]
    for (below, last), (above, _) in itertools.pairwise(table):
        for schedule, n in ((below, last), (above, last + 1)):
            plan = checked(dev, "unique", generate(n, dtype, "special", seed=n))
            assert plan.routes[:2] == ("fused", schedule), n
            assert plan.tiling_key == KEYS[schedule]
            assert len(dev.last_run.launches) == 1


@pytest.mark.parametrize("dtype", CORE_DTYPES, ids=str)
def test_both_sides_of_the_dedup_threshold(dev, dtype):
    # 64-bit data is sorted by SIMT at this size, whose reserve leaves 221,184 bytes for 28 N + 224.
    last = 7888 if dtype.itemsize == 8 else 8192
    for route, n in (("one-core-dedup", last), ("multi-core-dedup", last + 1)):
        assert checked(dev, "unique", generate(n, dtype, "duplicates", seed=n)).routes[2] == route


def test_the_multi_core_merge_ends_at_32768(configure):
    dev = configure(cores=17)
    assert checked(dev, "unique", generate(32768, "float32", "special")).routes[1] == "multi-core-merge"
    assert checked(dev, "unique", generate(32769, "float32", "special")).routes[1] == "multi-core-radix"


@pytest.mark.parametrize("dtype", CORE_DTYPES, ids=str)
def test_empty_input_needs_no_launch(dev, dtype):
    plan = checked(dev, "unique", np.empty((3, 0), dtype))
    assert (plan.route, plan.workspace_bytes, dev.last_run.launches) == ("empty", 0, [])


@pytest.mark.parametrize(("schedule", "dtype", "n"), EACH_SCHEDULE)
def test_each_schedule_on_each_kind_of_data(dev, schedule, dtype, n):
    with dev.force(route=schedule):
        for dist in ("all-equal", "distinct", "sorted", "reversed", "runs", "zeros", "extremes"):
            assert checked(dev, "unique", generate(n, dtype, dist)).routes[1] == schedule


@pytest.mark.parametrize("cores", [1, 2, 3, 7, 32, 64])
def test_runs_that_straddle_cores_and_tiles(configure, cores):
    dev = configure(cores=cores, ub_size=96 * 1024)
    lengths = np.random.default_rng(cores).integers(1, 5000, 40)
    x = np.random.default_rng(0).permutation(np.repeat(np.arange(-20, 20, dtype=np.int16) * 700, lengths))
    plan = checked(dev, "unique", x)
    assert plan.routes == ("fused", "compact-radix", "multi-core-dedup")
    assert plan.cores == cores


def test_a_forced_merge_of_17_chunks_takes_three_rounds(configure):
    dev = configure(cores=17)
    with dev.force(route="multi-core-merge"):
        checked(dev, "unique", generate(34_000, "float16", "sorted"))
    assert dev.last_run.stats.barriers == 1 + 3 + 2


def test_a_ub_that_holds_only_the_least_tile(configure):
    dev = configure(cores=3, ub_size=43 * 1024)
    plan = checked(dev, "unique", generate(9000, "float32", "special"))
    assert (plan.routes[1], plan.tiling["sort_tile"]) == ("compact-radix", 256)
    assert plan.tiling["dedup_tile"] < plan.tiling["dedup_share"]


def test_cores_that_only_sort_or_only_dedup_meet_the_barriers(dev):
    plan = checked(dev, "unique", generate(9000, "int8", "duplicates"))
    assert (plan.tiling["sort_cores"], plan.tiling["dedup_cores"], plan.cores) == (1, 8, 8)
    plan = checked(dev, "unique", generate(7000, "int64", "duplicates"))
    assert (plan.tiling["sort_cores"], plan.tiling["dedup_cores"], plan.cores) == (7, 1, 7)
    with dev.force(route="multi-core-dedup"):
        assert checked(dev, "unique", generate(9, "int32", "duplicates")).tiling["dedup_cores"] == 5


@pytest.mark.parametrize(
    "route", ["small-sort", "one-core-merge", "multi-core-merge", "one-core-radix", "compact-radix"]
)
@pytest.mark.parametrize("first_zero", [0.0, -0.0])
def test_the_first_zero_and_every_nan_stay(dev, route, first_zero):
    nans = np.array([0xFFC00001, 0x7F800001, 0x7FFFFFFF], np.uint32).view(np.float32)
    denormal = np.float32(1e-45)
    x = np.array([nans[0], np.inf, first_zero, -first_zero, 0, 0, denormal, -np.inf, -denormal, np.inf], np.float32)
    x[4:6] = nans[1:]
    with dev.force(route=route):
        values = aivemu.unique(x)
    ordered = np.array([-np.inf, -denormal, first_zero, denormal, np.inf], np.float32)
    assert values.tobytes() == ordered.tobytes() + nans.tobytes()


@pytest.mark.parametrize("dtype", CORE_FLOATS, ids=str)
def test_the_first_zero_wins_across_tiles(dev, dtype):
    x = np.zeros(70000, dtype)
    x[:300], x[300] = 1, -0.0
    assert aivemu.unique(x).tobytes() == np.array([-0.0, 1], dtype).tobytes()


def test_64_bit_neighbours_stay_apart(dev):
    x = np.array([2**64 - 1, 2**63, 2**53 + 1, 2**53, 2**64 - 2, 2**63 - 1, 2**53] * 3, np.uint64)
    assert aivemu.unique(x).tolist() == sorted(set(x.tolist()))


@pytest.mark.parametrize(("n", "schedule"), [(3000, "multi-core-radix"), (66000, "compact-radix")])
def test_int64_counters_at_a_small_size(dev, n, schedule):
    with dev.force(int64_counters=True):
        plan = checked(dev, "unique", generate(n, "float16", "special"))
    assert (plan.routes[1], plan.tiling_key, plan.tiling["counter_bytes"]) == (schedule, 258, 8)


def test_the_compact_radix_publishes_and_meets_as_designed(dev):
    plan = checked(dev, "unique", generate(65536, "float32", "normal"))
    stats, tiles = dev.last_run.stats, plan.tiling["sort_tiles"]
    # Clear; count and scatter for each of four bytes; the dedup's counts.
    assert stats.barriers == 1 + 2 * 4 + 1
    # In each pass an aggregate and a prefix a tile, but only a prefix from the first.
    assert stats.publications == 4 * (2 * tiles - 1)
    assert 1 <= stats.lookback_depth <= plan.cores


@pytest.mark.parametrize("schedule", ["chaos", "serial"])
def test_the_lookback_under_other_interleavings(configure, schedule):
    depths = []
    for seed in range(3):
        dev = configure(cores=7, ub_size=48 * 1024, schedule=schedule, seed=seed)
        checked(dev, "unique", generate(9000, "uint16", "duplicates", seed))
        depths.append(dev.last_run.stats.lookback_depth)
    assert max(depths) > 1


@pytest.mark.parametrize("ascending", [True, False])
def test_any_shape_is_flattened_and_comes_out_ascending(dev, ascending):
    x = generate((2, 3, 1, 2, 2, 1, 5, 4), "int32", "duplicates")
    assert aivemu.unique(x, sorted=ascending).tolist() == sorted(set(x.ravel().tolist()))
    assert dev.last_run.plan.route == "fused"


def test_arrays_as_users_have_them(dev):
    base = generate((6, 10), "int32", "duplicates")
    frozen = base.copy()
    frozen.flags.writeable = False
    for x in (base[::-2, 1::3], np.asfortranarray(base), base.astype(">i4"), frozen, base[2, 3], base.tolist()):
        assert aivemu.unique(x).tolist() == sorted(set(np.ravel(x).tolist()))
    assert (base == frozen).all()


def test_progress_reaches_the_host(configure):
    dev, fractions = configure(cores=2, ub_size=44 * 1024), []
    with dev.progress(lambda _, fraction: fractions.append(fraction)):
        # The host looks ten times a second, so a fast machine needs a longer run.
        for bits in range(15, 22):
            fractions.clear()
            checked(dev, "unique", generate(1 << bits, "int32", "uniform"))
            if any(fractions):
                break
    assert fractions == sorted(fractions)
    assert 0 < fractions[-1] <= 1
