"""Scalar GM accesses, and the 64-byte lines that they go through."""

import pytest

import aivemu.asc as asc
from tests.checker.kit import Event, N, Pipe, clean, filled, flush, one

pytestmark = pytest.mark.usefixtures("any_schedule")
LINE = 16


def test_neighbouring_words_share_a_line():
    def stores(step):
        def body(core, pipe, a, b):
            a.set_value(core * step, 1)
            flush(a[core * step :])

        return body

    clean(stores(LINE), 4)
    one("stale-cache", "writes back a whole cache line", stores(1), 4)
    one("gm-race", "a[0]", stores(0), 4)


def test_cores_may_take_turns_on_a_line_if_each_flushes():
    def turns(flushes):
        def body(core, pipe, a, b):
            for turn in range(3):
                if turn == core:
                    a.set_value(core, 1)
                    if flushes:
                        flush(a)
                asc.sync_all()

        return body

    clean(turns(True), 3)
    one("stale-cache", "writes back", turns(False), 3)


def test_a_scalar_store_beside_another_cores_transfer():
    def body(core, pipe, a, b):
        if core:
            asc.data_copy(a[N:], filled(pipe), N)
        else:
            a.set_value(0, 1)

    one("stale-cache", "core 1's write to a[8]", body, 2)


@pytest.mark.parametrize("sync", ["barrier", "signal"])
def test_writer_and_reader_both_flush(sync):
    def passes(writer_flushes, reader_flushes, read_before):
        def body(core, pipe, a, b):
            staging = filled(pipe)
            if core == 1 and read_before:
                a.get_value(1)
            if core == 0:
                a.set_value(0, 7)
                if writer_flushes:
                    flush(a)
            asc.sync_all() if sync == "barrier" else (asc.ib_wait if core else asc.ib_set)(b, staging, 0, 0)
            if core == 1:
                if reader_flushes:
                    flush(a)
                a.get_value(0)

        return body

    clean(passes(True, True, True), 2)
    clean(passes(True, False, False), 2)
    one("stale-cache", "on the writing core", passes(False, True, False), 2)
    one("stale-cache", "on the reading core", passes(True, False, True), 2)


def test_a_line_stays_stale_over_several_barriers():
    def reads(word):
        def body(core, pipe, a, b):
            if core:
                a.get_value(0)
            asc.sync_all()
            if core == 0:
                asc.store(a, filled(pipe), 1)
            asc.sync_all()
            asc.sync_all()
            if core:
                a.get_value(word)

        return body

    clean(reads(1), 2)
    one("stale-cache", "may miss the write of core 0", reads(0), 2)


def test_a_transfer_does_not_see_its_own_cores_cache():
    def stores_then_loads(flushes, waits):
        def body(core, pipe, a, b):
            a.set_value(0, 1)
            if flushes:
                flush(a)
            if waits:
                asc.fence(Event.S_MTE2)
            asc.data_copy(pipe.buffer(asc.int32, N), a, N)

        return body

    clean(stores_then_loads(True, True))
    one("stale-cache", "only in its scalar cache", stores_then_loads(False, True))
    one("pipe-race", "auto_sync does not cover", stores_then_loads(True, False))
    one("pipe-race", "data_cache_clean_and_invalid", stores_then_loads(False, False))


def test_a_cached_line_does_not_see_its_own_cores_transfer():
    def rereads(flushes):
        def body(core, pipe, a, b):
            a.get_value(0)
            asc.data_copy(a, filled(pipe), N)
            asc.fence(Event.MTE3_S)
            if flushes:
                flush(a)
            a.get_value(0)

        return body

    clean(rereads(True))
    one("stale-cache", "its own MTE3 write", rereads(False))


def test_a_cross_core_flag_also_waits_for_the_cores_own_store():
    def body(core, pipe, a, b):
        asc.data_copy(a[core * LINE :], filled(pipe), N)
        asc.cross_core_set_flag(0, 0, Pipe.PIPE_MTE3)
        asc.cross_core_wait_flag(0)
        for other in range(3):
            a.get_value(other * LINE)

    clean(body, 3)


def test_scalar_results_need_no_flush_at_the_end():
    def body(core, pipe, a, b):
        for position in range(core * LINE, (core + 1) * LINE):
            b.set_value(position, a.get_value(position) + b.get_value(position))

    clean(body, 4)


def test_polling_a_cached_word():
    def body(core, pipe, a, b):
        if core == 0:
            asc.sync_all()
            asc.publish(a, filled(pipe), 1)
        else:
            seen = a.get_value(0)
            asc.sync_all()
            while not seen:
                seen = a.get_value(0)

    one("stale-cache", "data_cache_clean_and_invalid", body, 2, sync_words=["a"])


def test_a_flag_that_is_never_flushed():
    def body(core, pipe, a, b):
        mine, theirs = a[core * LINE :], a[(1 - core) * LINE :]
        mine.set_value(0, 1)
        seen = 0
        while not seen:
            flush(theirs)
            seen = theirs.get_value(0)

    one("stale-cache", "on the writing core", body, 2, sync_words=["a"])
