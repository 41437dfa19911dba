"""Correct kernels are silent, and each stops being so when its sync is taken away."""

import numpy as np
import pytest

import aivemu.asc as asc
from tests.checker.kit import Event, N, Pipe, clean, filled, findings, one, queue

pytestmark = pytest.mark.usefixtures("any_schedule")


@pytest.mark.parametrize("auto_sync", [True, False])
def test_double_buffering_with_queues(configure, auto_sync):
    def body(core, pipe, a, b):
        inputs, outputs = queue(pipe, buffers=2, depth=2), queue(pipe, asc.TPosition.VECOUT, 2)

        def prefetch(number):
            tile = inputs.alloc_tensor(asc.int32)
            asc.data_copy(tile, a[(core * 8 + number) * N :], N)
            inputs.enque(tile)

        prefetch(0)
        for number in range(8):
            if number < 7:
                prefetch(number + 1)
            tile, result = inputs.deque(asc.int32), outputs.alloc_tensor(asc.int32)
            asc.adds(result, tile, 1, N)
            inputs.free_tensor(tile)
            outputs.enque(result)
            result = outputs.deque(asc.int32)
            asc.data_copy(b[(core * 8 + number) * N :], result, N)
            outputs.free_tensor(result)

    configure(soc="910B")
    a, b = np.arange(256, dtype=np.int32), np.zeros(256, np.int32)
    clean(body, 4, a, b, auto_sync=auto_sync)
    assert (b == a + 1).all()


def ping_pong(left_out):
    def body(core, pipe, a, b):
        def flag(call, event, half):
            if event != left_out:
                call(event, half)

        both = asc.LocalTensor(asc.int32, asc.TPosition.VECIN, 0, 2 * N)
        for half in range(2):
            flag(asc.set_flag, Event.MTE3_MTE2, half)
        for number in range(6):
            half, start = number % 2, (core * 6 + number) * N
            tile = both[half * N :]
            flag(asc.wait_flag, Event.MTE3_MTE2, half)
            asc.data_copy(tile, a[start:], N)
            flag(asc.set_flag, Event.MTE2_V, half)
            flag(asc.wait_flag, Event.MTE2_V, half)
            asc.adds(tile, tile, 1, N)
            flag(asc.set_flag, Event.V_MTE3, half)
            flag(asc.wait_flag, Event.V_MTE3, half)
            asc.data_copy(b[start:], tile, N)
            flag(asc.set_flag, Event.MTE3_MTE2, half)
        for half in range(2):
            flag(asc.wait_flag, Event.MTE3_MTE2, half)

    return body


def test_double_buffering_with_flags():
    clean(ping_pong(None), 4)
    for event in (Event.MTE2_V, Event.V_MTE3, Event.MTE3_MTE2):
        one("pipe-race", f"HardEvent.{event.name}", ping_pong(event), 4)


def test_neighbours_write_adjacent_bytes():
    def stores(length):
        def body(core, pipe, a, b):
            asc.store(a[3 * core :], filled(pipe, 1, 32, asc.int8), length)

        return body

    a = np.zeros(25, np.int8)
    clean(stores(3), 8, a)
    assert a.tolist() == [1] * 24 + [0]
    assert one("gm-race", "a[3]", stores(4), 8, a).count == 7


def test_interleaved_columns():
    def columns(length):
        def body(core, pipe, a, b):
            asc.data_copy_pad(a[core:], filled(pipe, core, 16 * N), asc.DataCopyExtParams(16, length, 0, 16 - length))

        return body

    a = np.zeros((17, 4), np.int32)
    clean(columns(4), 4, a)
    assert (a[:16] == np.arange(4)).all()
    one("gm-race", "a[1]", columns(5), 4, a)


def test_interleaved_scatters():
    def scatters(step):
        def body(core, pipe, a, b):
            index = pipe.buffer(asc.int32, 32)
            asc.lane_index(index, 32, strides=(step,), offset=core)
            asc.simt_scatter(a, index, index, 32)

        return body

    clean(scatters(4), 4)
    one("gm-race", "a[3]", scatters(3), 4)


def test_many_readers():
    def body(core, pipe, a, b):
        asc.data_copy(pipe.buffer(asc.int32, 256), a, 256)
        asc.data_copy(pipe.buffer(asc.int32, 256), a, 256)
        a.get_value(core)

    clean(body, 8)


def test_atomic_adds_from_all_cores():
    def body(core, pipe, a, b):
        ones = filled(pipe)
        asc.set_atomic_add(asc.int32)
        for _ in range(5):
            asc.data_copy(a[core % 2 :], ones, N)
        asc.set_atomic_none()

    a = np.zeros(N + 1, np.int32)
    clean(body, 20, a)
    assert a.tolist() == [50, *[100] * 7, 50]


def test_barriers_from_different_lines():
    def body(core, pipe, a, b):
        tile = filled(pipe)
        if core == 0:
            asc.data_copy(a, tile, N)
            asc.sync_all()
        else:
            asc.sync_all()
            asc.data_copy(tile, a, N)

    clean(body, 8)


@pytest.mark.parametrize("undefined_area", [False, True])
def test_every_core_zeroes_the_software_barriers_area(dev, undefined_area):
    def body(core, pipe, a, b):
        zeros, seen = filled(pipe, 0, 4 * N), filled(pipe, 1, 4 * N)
        asc.data_copy(a, zeros, 4 * N)
        for _ in range(2):
            asc.data_copy(b[core * N :], seen, N)
            asc.sync_all(a, zeros)
            asc.data_copy(seen, b, 4 * N)
            asc.sync_all(a, zeros)

    clean(body, 4, dev.empty(4 * N, "int32") if undefined_area else np.ones(4 * N, np.int32))


def relay(through_the_middle):
    def body(core, pipe, a, b):
        tile, flag = filled(pipe, 5), filled(pipe)
        if core == 0:
            asc.data_copy(a, tile, N)
            asc.pipe_barrier(Pipe.PIPE_MTE3)
        elif core == 2 or through_the_middle:
            asc.wait_words(tile, b[core - 1 :], 1)
        if core == 2:
            asc.data_copy(tile, a, N)
        asc.publish(b[core:], flag, 1)

    return body


def test_order_through_a_third_core():
    clean(relay(True), 3)
    one("gm-race", "core 2 reads a[0] while core 0", relay(False), 3)


def test_padded_tail_is_computed_on_and_dropped():
    def keeps(count):
        def body(core, pipe, a, b):
            tile = pipe.buffer(asc.int32, 64)
            asc.load(tile, a, 13)
            asc.fence(Event.MTE2_V)
            asc.muls(tile, tile, 2, 64)
            asc.fence(Event.V_MTE3)
            asc.store(b, tile, count)

        return body

    clean(keeps(13))
    one("uninitialized", "b[13] is undefined", keeps(14))


def test_two_phases_reuse_the_ub_after_a_barrier():
    def phases(barrier):
        def body(core, pipe, a, b):
            asc.data_copy(a[core * N :], filled(pipe), N)
            if barrier:
                asc.sync_all()
            pipe.reset()
            asc.duplicate(pipe.buffer(asc.int32, N), 0, N)

        return body

    clean(phases(True), 2)
    assert [finding.kind for finding in findings(phases(False), 2)] == ["pipe-race"]
