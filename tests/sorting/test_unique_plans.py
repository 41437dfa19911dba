"""Host-only checks: nothing here runs on a core."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aivemu
from aivemu.base.dtypes import CORE_DTYPES
from aivemu.ops import OperatorError, TilingError


def regions(plan):
    return {region.name: region for region in plan.regions_in(0)}


def test_the_worked_example():
    plan = aivemu.plan("unique", 65536, "float32", cores=64)
    assert (plan.tiling["sort_tile"], plan.tiling["sort_tiles"], plan.cores, plan.tiling_key) == (1024, 64, 64, 2)
    assert plan.workspace_bytes - plan.system_workspace_bytes == 659_456
    assert plan.system_workspace_bytes == 16 << 20
    assert {name: (region.offset, region.nbytes) for name, region in regions(plan).items()} == {
        "sorted values": (0, 262_144),
        "bases": (262_144, 4096),
        "lookback": (266_240, 262_144),
        "keys and tile counts": (528_384, 65_536 + 65_536),
        "core counts": (262_144, 8192),
    }
    assert regions(plan)["bases"].phases.stop == regions(plan)["core counts"].phases.start


@pytest.mark.parametrize("dtype", CORE_DTYPES, ids=str)
@pytest.mark.parametrize(("n", "counter"), [(2**30 - 1, 4), (2**30, 8), (2**33, 8)])
def test_the_counter_switch_and_the_designs_budgets(dtype, n, counter):
    plan, e = aivemu.plan("unique", n, dtype), dtype.itemsize
    tile = max(
        t
        for t in range(256, 65536, 256)
        if 256 * (3 * counter + 4) + t * (e + 10) + max(5 * t + 512, t * e) <= 253_952 - 32_768
    )
    tiles = -(-n // tile)
    assert (plan.tiling["sort_tile"], plan.tiling["sort_tiles"], plan.tiling["counter_bytes"]) == (tile, tiles, counter)
    assert plan.tiling_key == (2 if counter == 4 else 258)
    scratch = 256 * e * counter * (1 + tiles) + 1024 * tiles + tiles * tile
    assert plan.workspace_bytes == (16 << 20) + -(-n * e // 512) * 512 + scratch


def test_the_workspace_of_the_general_schedules():
    def beyond_system(n, dtype):
        plan = aivemu.plan("unique", n, dtype, cores=32)
        return plan.workspace_bytes - plan.system_workspace_bytes

    assert beyond_system(20_000, "float32") == 80_384 + 20 * 20_000
    assert beyond_system(10_000, "int8") == 10_240 + 128 * 32
    assert beyond_system(100, "int8") == 512 + 128 * 32


@pytest.mark.parametrize(
    ("field", "options"),
    [
        ("sort_tiles", {"shape": 2**46, "dtype": "uint8"}),
        ("clear_per_core", {"shape": 2**35, "dtype": "int64", "cores": 1}),
        ("int64 offset", {"shape": 2**61, "dtype": "float32"}),
        ("ub_size", {"shape": 2**20, "ub_size": 40_000}),
    ],
)
def test_what_the_fields_cannot_hold_is_refused_by_name(field, options):
    with pytest.raises(TilingError, match=field) as refusal:
        aivemu.plan("unique", **options)
    assert refusal.value.status == 561002


def test_the_last_sizes_that_the_fields_hold():
    options = {"dtype": "uint8", "cores": 128}
    tile = aivemu.plan("unique", 2**40, **options).tiling["sort_tile"]
    # 256 words a tile are cleared by 128 cores, so the cleared length overflows first.
    assert aivemu.plan("unique", (2**31 - 1) * tile, **options).tiling["clear_per_core"] == 2**32 - 2
    with pytest.raises(TilingError, match="clear_per_core"):
        aivemu.plan("unique", (2**31 - 1) * tile + 1, **options)


def test_a_forced_route_that_cannot_run_says_why():
    with pytest.raises(OperatorError, match="floats only"):
        aivemu.plan("unique", 100, "int32", route="one-core-merge")
    with pytest.raises(OperatorError, match="the inverse is wanted"):
        aivemu.plan("unique", 100, route="fused", return_inverse=True)


def covers_once(shares, total):
    """Shares are runs in order, or are strided by their number."""
    if all(share.step == 1 for share in shares):
        edges = [0, *(share.stop for share in shares)]
        return [share.start for share in shares] == edges[:-1] and edges[-1] == total and all(shares)
    return list(shares) == [range(i, total, len(shares)) for i in range(len(shares))] and all(shares)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    n=st.integers(0, 40).flatmap(lambda bits: st.integers(max(1, 2**bits // 2), 2**bits)),
    dtype=st.sampled_from(CORE_DTYPES),
    cores=st.integers(1, 128),
    ub_size=st.one_of(st.just(253_952), st.integers(48 * 1024, 2**21)),
    int64_counters=st.booleans(),
)
def test_every_plan_covers_each_element_once_and_fits(n, dtype, cores, ub_size, int64_counters):
    try:
        plan = aivemu.plan("unique", n, dtype, cores=cores, ub_size=ub_size, int64_counters=int64_counters)
    except TilingError as refusal:
        assert n > 2**28
        assert "clear_per_core" in str(refusal) or "sort_tiles" in str(refusal)
        return
    (step,), tiling = plan.steps, plan.tiling
    tiles = -(-n // tiling["sort_tile"])
    assert covers_once(step.work["sort tiles"], tiles)
    assert covers_once(step.work["dedup elements"], n)
    assert len(step.work["sort tiles"]) == tiling["sort_cores"]
    assert step.work["dedup elements"][0] == range(tiling["dedup_share"])
    assert step.blocks == max(tiling["sort_cores"], tiling["dedup_cores"]) <= cores
    if "tail" in tiling:
        assert (tiling["sort_tiles"] - 1) * tiling["sort_tile"] + tiling["tail"] == n
        assert tiling["clear_per_core"] * tiling["sort_cores"] >= 256 * dtype.itemsize * tiles
    assert step.ub_bytes + max(layout.reserved for layout in step.ub) <= ub_size
    live = plan.regions_in(0)
    assert max(region.end for region in live) <= plan.workspace_bytes - plan.system_workspace_bytes
    for a, b in itertools.combinations(live, 2):
        together = max(a.phases.start, b.phases.start) < min(a.phases.stop, b.phases.stop)
        assert not together or a.end <= b.offset or b.end <= a.offset
