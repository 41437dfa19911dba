"""Bounds, alignment, the UB's size, overlap, dtypes, kernel integers and regions."""

import copy

import numpy as np
import pytest

import aivemu
import aivemu.asc as asc
from tests.checker.kit import Event, N, clean, filled, findings, one, queue

CALC = asc.TPosition.VECCALC


def scatter_to(offset):
    return lambda tile, a, pipe: asc.simt_scatter(a, tile, filled(pipe, offset), 1)


@pytest.mark.parametrize(
    ("kind", "words", "use"),
    [
        ("out-of-bounds", "a[249:257]", lambda tile, a, pipe: asc.data_copy(tile, a[249:], N)),
        ("out-of-bounds", "before its start", lambda tile, a, pipe: asc.data_copy(a[-1:], tile, N)),
        ("out-of-bounds", "a[256]", lambda tile, a, pipe: a.get_value(256)),
        ("out-of-bounds", "a[1000000000]", lambda tile, a, pipe: a.set_value(10**9, 1)),
        ("out-of-bounds", "a[256]", scatter_to(256)),
        ("out-of-bounds", "a[-1]", scatter_to(-1)),
        ("out-of-bounds", "a[0:264]", lambda tile, a, pipe: asc.data_copy(a, tile, asc.DataCopyParams(2, 1, 0, 31))),
        ("out-of-bounds", "tile[64]", lambda tile, a, pipe: tile.get_value(64)),
        ("out-of-bounds", "tile[0:65]", lambda tile, a, pipe: asc.adds(tile, tile, 1, 65)),
        ("out-of-bounds", "tile[0:72]", lambda tile, a, pipe: asc.load(tile, a, 65)),
        ("out-of-bounds", "tile[0:128]", lambda tile, a, pipe: asc.duplicate(tile, 0, 64, 2, 1, 8)),
        ("misaligned", "4 past", lambda tile, a, pipe: asc.adds(tile[1:], tile[1:], 1, N)),
        ("misaligned", "4 past", lambda tile, a, pipe: asc.data_copy(a, tile[1:], N)),
        ("misaligned", "16 past", lambda tile, a, pipe: asc.duplicate(asc.LocalTensor(asc.int32, CALC, 528, N), 0, N)),
        ("misaligned", "drops the last 7", lambda tile, a, pipe: asc.data_copy(a, tile, 7)),
        ("bad-operand", "overlaps", lambda tile, a, pipe: asc.adds(tile[N:], tile, 1, 2 * N)),
        ("bad-operand", "does not convert", lambda tile, a, pipe: asc.data_copy(a.reinterpret_cast("int8"), tile, N)),
        ("int-overflow", "at most 255", lambda tile, a, pipe: asc.duplicate(tile, 0, 64, 256, 1, 0)),
        ("int-overflow", "is -8", lambda tile, a, pipe: asc.data_copy(tile, a, -N)),
        ("ub-overflow", "253952", lambda tile, a, pipe: queue(pipe, buffers=2, nbytes=127_000)),
        ("ub-overflow", "253952", lambda tile, a, pipe: asc.LocalTensor(asc.int32, CALC, 253_952, N)),
    ],
)
def test_one_wrong_operand(kind, words, use):
    finding = one(kind, words, lambda core, pipe, a, b: use(filled(pipe, 1, 64), a, pipe))
    assert finding.sites[0].file.endswith(("test_operands.py", "kit.py"))


def test_the_last_byte_and_an_empty_access_are_inside():
    def body(core, pipe, a, b):
        tile = filled(pipe, 1, 253_952 // 4)
        asc.store(a[255:], tile[253_952 // 4 - N :], 1)
        asc.store(a[999:], tile, 0)

    clean(body)


def test_simt_takes_32_kib():
    def leaves(nbytes):
        def body(core, pipe, a, b):
            index = filled(pipe, 0)
            asc.simt_gather(pipe.buffer(asc.int32, (253_952 - 32 - nbytes) // 4), a, index, N)

        return body

    clean(leaves(32768))
    one("ub-overflow", "SIMT", leaves(32768 - 32))


def test_a_dtype_that_only_some_socs_have(configure):
    def body(core, pipe, a, b):
        tile = filled(pipe).reinterpret_cast(asc.int64)
        asc.add(tile, tile, tile, 4)

    clean(body)
    configure(soc="910B")
    one("bad-operand", "int64", body, 2)


def copy_through(count, start=0, room=64):
    def body(core, pipe, a, b):
        tile, result = pipe.buffer(asc.int32, room), pipe.buffer(asc.int32, room)
        asc.data_copy(tile, a[start:], count)
        asc.fence(Event.MTE2_V)
        asc.adds(result, tile, 1, count)
        asc.fence(Event.V_MTE3)
        asc.data_copy(b[start:], result, count)

    return body


def test_one_wrong_length_is_one_finding_for_all_its_copies():
    one("misaligned", "drops the last 5", copy_through(13))
    one("out-of-bounds", "a[248:264]", copy_through(16, start=248))
    one("out-of-bounds", "tile[0:16]", copy_through(16, room=N))


def test_two_unrelated_overruns_are_two_findings():
    def body(core, pipe, a, b):
        tile = filled(pipe, 1, 64)
        asc.store(a[250:], tile, 7)
        asc.store(b[200:], tile, 64)

    assert [finding.subject for finding in findings(body)] == ["a", "b"]


def test_kernel_integers_wrap_and_that_matters_only_in_an_address():
    @asc.jit
    def kernel(out, big, as_address: asc.ConstExpr[bool]):
        gm, product = asc.GlobalTensor(out), big * 4 + 1
        gm.set_value(product // big if as_address else 0, product)

    out = np.zeros(8, np.int32)
    kernel[1](out, 1 << 30, False)
    assert out[0] == 1
    kernel[1](out, np.int64(1 << 30), True)
    assert out[4] == 1
    with pytest.raises(aivemu.KernelError, match="is 0 instead of 4") as raised:
        kernel[1](out, 1 << 30, True)
    assert [finding.kind for finding in raised.value.findings] == ["int-overflow"]
    with pytest.raises(aivemu.KernelError, match=r"int-overflow.*argument big"):
        kernel[1](out, 1 << 31, False)


def test_an_unsigned_difference_below_zero():
    def body(core, pipe, a, b):
        left = asc.number(20, asc.uint32) - core * N
        asc.load(pipe.buffer(asc.int32, 20), a, left)

    clean(body, 3)
    one("int-overflow", "instead of -4", body, 4)


REGIONS = {"keys": (0, 64, range(1)), "counts": (64, 64, range(2)), "totals": (0, 64, range(1, 2))}


def in_workspace(dev, regions=REGIONS):
    return dev.workspace(256, regions, "int32")


def test_regions_share_bytes_in_different_phases(dev):
    def body(core, pipe, a, b):
        tile = filled(pipe)
        asc.data_copy(a[core * N :], tile, N)
        asc.data_copy(a[16 + core * N :], tile, N)
        asc.sync_all()
        asc.data_copy(a[(1 - core) * N :], tile, N)
        bool(a.get_value(16))

    clean(body, 2, in_workspace(dev))


def test_a_region_begins_its_life_undefined(dev):
    def body(core, pipe, a, b):
        asc.data_copy(a, filled(pipe), N)
        asc.sync_all()
        bool(a.get_value(0))

    one("uninitialized", "a.totals", body, 1, in_workspace(dev))


@pytest.mark.parametrize(
    ("words", "start", "barriers"),
    [("into a.counts", 12, 0), ("none of its declared regions", 40, 0), ("a.counts in phase 2", 16, 2)],
)
def test_accesses_outside_a_live_region(dev, words, start, barriers):
    def body(core, pipe, a, b):
        for _ in range(barriers):
            asc.sync_all()
        asc.data_copy(a[start:], filled(pipe), N)

    one("workspace-overlap", words, body, 2, in_workspace(dev))


def test_a_race_is_named_by_its_region(dev):
    def body(core, pipe, a, b):
        asc.store(a[18:], filled(pipe), 1)

    one("gm-race", "a.counts[2]", body, 2, in_workspace(dev))


@pytest.mark.parametrize(
    ("kind", "regions"),
    [("workspace-overlap", {**REGIONS, "keys": (0, 64, range(2))}), ("out-of-bounds", {"keys": (224, 33)})],
)
def test_regions_are_proved_before_any_core_runs(dev, kind, regions):
    one(kind, "a.keys", lambda *_: None, 2, in_workspace(dev, regions))
    assert dev.last_run.launches == []


@pytest.mark.parametrize("shift", [asc.shift_left, asc.shift_right])
def test_a_shift_count_out_of_range(configure, shift):
    configure(soc="910B")
    clean(lambda core, pipe, a, b: shift(filled(pipe), filled(pipe), 32, N))
    one("int-overflow", "by 33 places", lambda core, pipe, a, b: shift(filled(pipe), filled(pipe), 33, N))
    one("int-overflow", "by -1 places", lambda core, pipe, a, b: shift(filled(pipe), filled(pipe), -1, N))


def test_a_store_before_a_regions_life_is_one_finding(dev):
    def body(core, pipe, a, b):
        asc.data_copy(a.get_phy_addr().region("totals", asc.int32), filled(pipe), N)
        asc.sync_all()
        bool(a.get_value(0))

    one("workspace-overlap", "a.totals in phase 0", body, 1, in_workspace(dev))


@pytest.mark.parametrize("in_register", [True, False])
def test_a_wrapped_count_in_a_mask_word(in_register):
    def body(core, pipe, a, b):
        tile, count = filled(pipe), (core + 65536) * 65536 + N
        asc.set_mask_count()
        if in_register:
            asc.set_vector_mask(0, count, asc.int32, asc.MaskMode.COUNTER)
        asc.adds(tile, tile, 1, [count, 0], 1, asc.UnaryRepeatParams(1, 1, 8, 8), not in_register)

    one("int-overflow", "the mask is 8 instead of", body)


def test_divmod_remembers_a_wrap():
    def body(core, pipe, a, b):
        row, _ = divmod((core + 65536) * 65536, 1 << 30)
        a.get_value(row)

    one("int-overflow", "0 instead of 4", body)


@pytest.mark.parametrize(
    "compute",
    [
        lambda value: +value,
        lambda value: divmod(value, 3)[0],
        lambda value: divmod(3, value)[1],
        lambda value: value.ceildiv(3),
        lambda value: value.logical_and(1),
        lambda value: value.logical_or(0),
    ],
)
def test_undefined_scalars_can_be_computed_on(compute):
    clean(lambda core, pipe, a, b: compute(pipe.buffer(asc.int32, N).get_value(0)))
    one(
        "uninitialized",
        "a branch",
        lambda core, pipe, a, b: bool(compute(pipe.buffer(asc.int32, N).get_value(0))),
    )


@pytest.mark.parametrize(
    ("words", "use"),
    [
        ("points nowhere", lambda tile, a: asc.add(tile, asc.LocalTensor(), tile, N)),
        ("points nowhere", lambda tile, a: asc.add(tile, tile, asc.LocalTensor(), N)),
        ("points nowhere", lambda tile, a: asc.TPipe().buffer(asc.GlobalTensor().dtype, N)),
        ("compare tensor.get_value", lambda tile, a: a[0] == 0),
        ("compare tensor.get_value", lambda tile, a: tile.get_value(0) != tile[1]),
        ("needs a number here", lambda tile, a: asc.adds(tile, tile, None, N)),
    ],
)
def test_slips_with_tensors_are_explained(words, use):
    with pytest.raises(aivemu.AivemuError, match=words):
        findings(lambda core, pipe, a, b: use(filled(pipe), a))


def test_a_copy_of_a_tensor_points_at_the_same_bytes():
    def body(core, pipe, a, b):
        tile, out = copy.deepcopy((filled(pipe, 7), a))
        assert len({tile, out, a}) == 3
        asc.data_copy(out, tile, N)

    out = np.zeros(N, np.int32)
    clean(body, 1, out)
    assert out.tolist() == [7] * N
