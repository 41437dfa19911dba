"""Undefined data travels with its lanes, and is reported only where it matters."""

import numpy as np
import pytest

import aivemu.asc as asc
from tests.checker.kit import Event, N, Pipe, clean, filled, findings, one

F32 = asc.float32


def partly(pipe, defined, count=64):
    tile = pipe.buffer(F32, count)
    asc.duplicate(tile, 1.0, defined)
    return tile


def stores(compute, count):
    def body(core, pipe, a, b):
        result = compute(pipe)
        asc.fence(Event.V_MTE3)
        asc.store(a.reinterpret_cast(result.dtype), result, count)

    return body


def elementwise(pipe):
    narrow, tile = pipe.buffer(asc.float16, 64), partly(pipe, 20)
    asc.add(tile, tile, partly(pipe, 13), 64)
    asc.cast(narrow, tile, asc.RoundMode.CAST_NONE, 64)
    return narrow


def masked(pipe):
    tile = pipe.buffer(F32, 64)
    asc.adds(tile, partly(pipe, 64), 1.0, [0b1011, 0], 1, asc.UnaryRepeatParams())
    return tile


def compared(pipe):
    bits, chosen, ones = pipe.buffer(asc.uint8, 32), pipe.buffer(F32, 64), partly(pipe, 64)
    asc.compare_scalar(bits, partly(pipe, 13), 0.0, asc.CMPMODE.GT, 64)
    asc.select(chosen, bits, ones, 0.0, asc.SelMode.VSEL_TENSOR_SCALAR_MODE, 64)
    return chosen


def selected(pipe):
    """Lanes 0 to 15 come from a tensor that is defined up to lane 11, and the rest from a scalar."""
    bits, chosen = filled(pipe, 0, 16, asc.uint16), pipe.buffer(F32, 64)
    bits.set_value(0, 0xFFFF)
    asc.select(chosen, bits, partly(pipe, 12), 0.0, asc.SelMode.VSEL_TENSOR_SCALAR_MODE, 64)
    return chosen


def reduced_by_block(pipe):
    sums = pipe.buffer(F32, 8)
    asc.block_reduce_sum(sums, partly(pipe, 20), 1, 64, 1, 1, 8)
    return sums


def gathered(pipe):
    result, index = pipe.buffer(F32, 16), pipe.buffer(asc.int32, 16)
    asc.lane_index(index, 16, strides=(2,))
    asc.lane_gather(result, partly(pipe, 13), index, 16)
    return result


def sorted_by_group(pipe):
    records = pipe.buffer(F32, 128)
    asc.sort32(records, partly(pipe, 63), filled(pipe, 0, 64, asc.uint32), 2)
    return records


def through_a_scalar(pipe):
    tile = partly(pipe, 3)
    asc.adds(tile[N:], partly(pipe, N), tile.get_value(3) * 2.0, N)
    asc.duplicate(tile, 0.0, N)
    return tile


@pytest.mark.parametrize(
    ("compute", "defined"),
    [
        (elementwise, 13),
        (masked, 2),
        (compared, 13),
        (selected, 12),
        (reduced_by_block, 2),
        (gathered, 7),
        (sorted_by_group, 64),
        (through_a_scalar, 8),
    ],
)
def test_exactly_the_tainted_lanes_are_undefined(compute, defined):
    clean(stores(compute, defined))
    one("uninitialized", f"a[{defined // 2 if compute is elementwise else defined}]", stores(compute, defined + 1))


def test_a_reduction_over_padding():
    def sums(padding):
        def body(core, pipe, a, b):
            tile, total = pipe.buffer(F32, 16), pipe.buffer(F32, N)
            asc.data_copy_pad(tile, a.reinterpret_cast(F32), asc.DataCopyExtParams(1, 4 * 13), padding)
            asc.fence(Event.MTE2_V)
            asc.reduce_sum(total, tile, pipe.buffer(F32, N), 16)
            b.set_value(0, total.get_value(0))

        return body

    clean(sums(asc.DataCopyPadExtParams(F32, True, 0, 3, 0.0)))
    one("uninitialized", "comes from tile", sums(asc.DataCopyPadExtParams(F32, False, 0, 0, 0.0)))


@pytest.mark.parametrize(
    ("words", "use"),
    [
        ("a branch", lambda junk, a, pipe: bool(junk.get_value(0) > 0)),
        ("an address", lambda junk, a, pipe: a[junk.get_value(0) :].get_value(0)),
        ("an address or a count", lambda junk, a, pipe: asc.load(pipe.buffer(asc.int32, N), a, junk.get_value(0))),
        ("an address or a count", lambda junk, a, pipe: list(range(junk.get_value(0)))),
        ("an address", lambda junk, a, pipe: asc.simt_gather(pipe.buffer(asc.int32, N), a, junk, N)),
    ],
)
def test_undefined_data_decides(words, use):
    one("uninitialized", words, lambda core, pipe, a, b: use(pipe.buffer(asc.int32, N), a, pipe), 3)


def test_undefined_data_crosses_gm_and_cores(dev):
    def keeps(count):
        def body(core, pipe, a, b):
            tile = pipe.buffer(asc.int32, N)
            if core == 0:
                asc.duplicate(tile, 1, 5)
                asc.fence(Event.V_MTE3)
                asc.data_copy(a, tile, N)
            asc.sync_all()
            if core == 1:
                asc.data_copy(tile, a, N)
                asc.fence(Event.MTE2_MTE3)
                asc.store(b, tile, count)

        return body

    clean(keeps(5), 2, dev.empty(N, "int32"))
    finding = one("uninitialized", "b[5]", keeps(6), 2, dev.empty(N, "int32"))
    assert [(site.core, site.action) for site in finding.sites] == [(1, "store"), (0, "never written")]


def test_gm_remembers_across_launches(dev):
    def write(core, pipe, a, b):
        asc.store(a, filled(pipe), 3)

    def branch_on(position):
        return lambda core, pipe, a, b: bool(a.get_value(position))

    scratch = dev.empty(N, "int32")
    clean(write, 1, scratch)
    clean(branch_on(2), 1, scratch)
    one("uninitialized", "comes from a", branch_on(3), 1, scratch)


def test_junk_that_is_overwritten_in_time_is_fine():
    def body(core, pipe, a, b):
        asc.data_copy(a, pipe.buffer(asc.int32, N), N)
        asc.pipe_barrier(Pipe.PIPE_MTE3)
        asc.data_copy(a, filled(pipe), N)

    clean(body)


def test_atomic_add_to_an_output_that_nobody_zeroed(dev):
    def body(core, pipe, a, b):
        tile = filled(pipe)
        asc.set_atomic_add(asc.int32)
        asc.data_copy(a, tile, N)
        asc.set_atomic_none()
        asc.sync_all()
        asc.data_copy(tile, a, N)
        asc.fence(Event.MTE2_MTE3)
        asc.data_copy(b[core * N :], tile, N)

    clean(body, 4, dev.array(np.zeros(N, np.int32)))
    one("uninitialized", "comes from a", body, 4, dev.empty(N, "int32"))


def test_one_undefined_buffer_in_two_results_is_one_finding():
    def body(core, pipe, a, b):
        junk = pipe.buffer(asc.int32, N)
        asc.data_copy(a, junk, N)
        asc.data_copy(b, junk, N)

    one("uninitialized", "comes from junk", body)


def test_two_undefined_buffers_are_two_findings():
    def body(core, pipe, a, b):
        first, second = pipe.buffer(asc.int32, N), pipe.buffer(asc.int32, N)
        asc.data_copy(a, first, N)
        asc.data_copy(b, second, N)

    assert [finding.subject for finding in findings(body)] == ["first", "second"]
