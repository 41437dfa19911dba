"""How findings reach the user, and what a failed launch leaves behind."""

import json
import pickle
import tracemalloc

import numpy as np
import pytest

import aivemu
import aivemu.asc as asc
from tests.checker.kit import Event, N, Pipe, clean, filled, findings, one, queue


@asc.jit
def racy(counts):
    counts_gm, total = asc.GlobalTensor(counts), filled(asc.TPipe(), 5)
    asc.sync_all()
    asc.data_copy(counts_gm, total, N)


def test_a_finding_names_both_sides(dev):
    with pytest.raises(aivemu.KernelError) as raised:
        racy[3](np.zeros(N, np.int32))
    line = racy.fn.__code__.co_firstlineno + 4
    assert str(raised.value).splitlines()[:4] == [
        "error[gm-race]: core 1 writes counts[0] while core 0 may still be writing it   (and 2 more pairs)",
        f"  write  core 0  MTE3  test_reports.py:{line}   asc.data_copy(counts_gm, total, N)",
        f"  write  core 1  MTE3  test_reports.py:{line}   asc.data_copy(counts_gm, total, N)",
        f"  Nothing orders them: the last barrier that both passed is test_reports.py:{line - 1}.",
    ]
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), str(copy), copy.findings) == (aivemu.KernelError, str(raised.value), dev.last_run.findings)
    (stored,) = json.loads(json.dumps(dev.last_run.to_dict()))["findings"]
    assert (stored["kind"], stored["sites"][1]["core"], stored["sites"][1]["line"]) == ("gm-race", 1, line)


def test_warn_records_and_returns_the_result(configure):
    dev, counts = configure(check="warn"), np.zeros(N, np.int32)
    with pytest.warns(aivemu.FindingWarning, match="gm-race") as warned:
        racy[3](counts)
    assert (len(warned), warned[0].filename) == (1, __file__)
    assert [finding.kind for finding in dev.last_run.findings] == ["gm-race"]
    assert (counts == 5).all()


def test_off_reports_nothing(configure):
    dev, counts = configure(check="off"), np.zeros(N, np.int32)
    racy[3](counts)
    assert dev.last_run.findings == []
    assert (counts == 5).all()


@pytest.mark.parametrize("check", ["warn", "off"])
def test_what_stops_a_kernel_raises_in_every_mode(configure, check):
    configure(check=check)
    one("deadlock", "V_S", lambda *_: asc.wait_flag(Event.V_S, 0))
    one("deadlock", "a[0]", lambda core, pipe, a, b: asc.wait_words(filled(pipe), a, 1), 2)
    one("barrier-mismatch", "core 0 returned", lambda core, *_: core and asc.sync_all(), 2)
    one("queue-misuse", "empty queue", lambda core, pipe, a, b: queue(pipe).deque(asc.int32))
    one("out-of-bounds", "a[100000000]", lambda core, pipe, a, b: a.set_value(10**8, 1))


def leave_everything_on(core, pipe, a, b):
    tile = filled(pipe)
    asc.sync_words(b)
    asc.set_flag(Event.MTE2_V, 0)
    asc.cross_core_set_flag(0, 0, Pipe.PIPE_V)
    asc.ib_set(a[64:], tile, core, 0)
    asc.set_atomic_add(asc.int32)
    asc.set_mask_count()
    queue(pipe).alloc_tensor(asc.int32)
    a.set_value(core, 1)
    asc.data_copy(b[252:], pipe.buffer(asc.int32, N), N)


@pytest.mark.parametrize(
    "ending",
    [lambda core: None, lambda core: core and asc.sync_all(), lambda core: asc.sync_all() if core else 1 / 0],
    ids=["returns", "hangs", "raises"],
)
def test_a_failed_launch_leaves_no_trace(ending):
    def fails(core, pipe, a, b):
        leave_everything_on(core, pipe, a, b)
        ending(core)

    def correct(core, pipe, a, b):
        tile = filled(pipe)
        asc.set_flag(Event.MTE2_V, 0)
        asc.wait_flag(Event.MTE2_V, 0)
        asc.data_copy(b[core * N :], tile, N)
        asc.sync_all()
        asc.data_copy(tile, a, N)
        bool(tile.get_value(0))

    @asc.jit
    def launch_fails(a, b):
        fails(asc.get_block_idx(), asc.TPipe(), asc.GlobalTensor(a), asc.GlobalTensor(b))

    def fail():
        with pytest.raises(aivemu.KernelError):
            launch_fails[4](np.zeros(256, np.int32), np.zeros(256, np.int32))

    fail()
    b = np.full(256, 7, np.int32)
    clean(correct, 4, np.zeros(256, np.int32), b)
    assert b.tolist() == [1] * 32 + [7] * 224
    for kind, body in (
        ("deadlock", lambda *_: asc.wait_flag(Event.MTE2_V, 0)),
        ("deadlock", lambda *_: asc.cross_core_wait_flag(0)),
        ("deadlock", lambda core, pipe, a, b: asc.ib_wait(a[64:], filled(pipe), core, 0)),
        ("gm-race", lambda core, pipe, a, b: asc.data_copy(b, filled(pipe), N)),
        ("uninitialized", lambda core, pipe, a, b: bool(pipe.buffer(asc.int32, N).get_value(0))),
    ):
        fail()
        assert [finding.kind for finding in findings(body, 4)] == [kind]


REPEATED = {
    "gm-race": lambda tile, a: (asc.data_copy(a, tile, N), asc.pipe_barrier(Pipe.PIPE_MTE3)),
    "pipe-race": lambda tile, a: (asc.data_copy(tile, a, N), asc.adds(tile, tile, 1, N)),
    "out-of-bounds": lambda tile, a: a.get_value(256),
    "flag-misuse": lambda tile, a: asc.set_flag(Event.V_S, 0),
}


@pytest.mark.parametrize("kind", REPEATED)
def test_a_repeated_bug_costs_bounded_memory(kind):
    step = REPEATED[kind]

    def body(core, pipe, a, b):
        tile = filled(pipe)
        for measured in (False, True):
            if measured:
                tracemalloc.start()
            for _ in range(800):
                step(tile, a)
        b.set_value(16 * core, tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()

    grown = aivemu.current_device().array(np.zeros(32, np.int32))
    one(kind, kind, body, 2, np.zeros(256, np.int32), grown, auto_sync=False)
    assert 0 < grown.numpy().max() < 40_000
