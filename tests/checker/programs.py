"""Random small kernels, written one instruction a line, and fed to the model as they are written."""

import itertools
import random
from collections import defaultdict, deque

import numpy as np

import aivemu.asc as asc
from tests.checker.model import PIPES, Model, Operation

BLOCK = 32
GM_BYTES, WORDS_AT, WORDS = 512, 512, 64
SCRATCH_BYTES, QUEUE_BYTES = 256, 128
QUEUES = {"inputs": ("MTE2", "V", 2), "outputs": ("V", "MTE3", 1)}
SIGNALS = 6
PROLOGUE = f"""\
def kernel(memory, table, signals):
    core, pipe = asc.get_block_idx(), asc.TPipe()
    gm, area = asc.GlobalTensor(memory), asc.GlobalTensor(signals)
    ub = pipe.buffer(asc.int8, {SCRATCH_BYTES})
    inputs, outputs = asc.TQue(asc.TPosition.VECIN, 2), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(inputs, 2, {QUEUE_BYTES})
    pipe.init_buffer(outputs, 1, {QUEUE_BYTES})
    ones, index, staging = pipe.buffer(asc.int8, 32), pipe.buffer(asc.int32, 8), pipe.buffer(asc.int32, 8)
    asc.duplicate(asc.LocalTensor(asc.int16, asc.TPosition.VECCALC, 0, 336), 257, 336)
    asc.data_copy(index, asc.GlobalTensor(table), 8)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    wide = lambda tensor: tensor.reinterpret_cast(asc.int16)
    Rows, Bytes = asc.DataCopyParams, asc.DataCopyExtParams"""


def rows(start, count, length, gap):
    return {start + row * (length + gap) + byte for row in range(count) for byte in range(length)}


def round_up(nbytes):
    return -(-nbytes // BLOCK) * BLOCK


class Program:
    """All cores' steps are drawn in one possible order of execution, so a program cannot deadlock.

    Most operations that would race are left out, which gives race-free programs and programs with a single race.
    """

    def __init__(self, seed):
        draw = self.draw = random.Random(seed)
        self.soc, self.auto_sync = draw.choice(("950", "910B")), draw.random() < 0.5
        self.cores = draw.choice((1, 2, 2, 3, 3, 4))
        self.model = Model(self.soc, self.auto_sync)
        self.lines = PROLOGUE.splitlines()
        self.table = draw.sample(range(48), 8)
        self._gm_reach = draw.choice((64, 160, GM_BYTES - 200))
        self._names = (f"t{number}" for number in itertools.count())
        self._pending = defaultdict(list)
        self._flags, self._published, self._signals, self._cross_flags = set(), [], 0, 0
        self._held, self._queued, self._idle = defaultdict(list), defaultdict(deque), {}
        for core in range(self.cores):
            starts = itertools.count(SCRATCH_BYTES, QUEUE_BYTES)
            for queue, (_, _, buffers) in QUEUES.items():
                self._idle[core, queue] = deque((next(starts), None) for _ in range(buffers))
        accesses = [self.load, self.store, self.padded_load, self.padded_store, self.vector, self.masked_vector]
        accesses += [self.scalar, self.scalar, self.scalar, self.scalar_gm_read, self.simt]
        syncs = [self.flag, self.flag, self.fence, self.fence, self.pipe_barrier, self.queue, self.queue, self.queue]
        syncs += [self.publish, self.wait_words, self.wait_words, self.barrier, self.signal, self.cross_core_flag]
        steps = draw.choices(accesses, k=8) + draw.choices(syncs, k=draw.randint(3, 10)) + [self.answer] * 3
        # Long chains of order hardly ever arise by chance, so some programs are made of little else.
        if draw.random() < 0.5:
            steps = [self.pass_between_pipes] * 2 + [self.pass_between_cores] * (self.cores > 1) + steps[6:10]
        length, self._racy_operations = draw.randint(1, 2) * len(steps) * self.cores // 2, 0
        for number in range(length):
            if number == length // 2:
                self._racy_operations = draw.choice((0, 0, 1, 1, 1, 1000))
            draw.choice(steps)(draw.randrange(self.cores))
        for core in range(self.cores):
            self._wind_up(core)

    @property
    def source(self):
        return "\n".join(self.lines)

    def launch(self):
        scope = {"asc": asc, "__name__": "random_program"}
        exec(compile(self.source, "<program>", "exec"), scope)
        memory, signals = np.zeros(WORDS_AT + 4 * WORDS, np.int8), np.zeros(8 * SIGNALS * self.cores, np.int32)
        kernel = asc.jit(auto_sync=self.auto_sync)(scope["kernel"])
        kernel[self.cores](memory, np.array(self.table, np.int32), signals)

    def _write(self, core, text):
        self.lines.append(f"    if core == {core}: {text}")

    def _attempt(self, core, pipe, text, *accesses):
        operation = Operation(core, pipe, len(self.lines) + 1, list(accesses))
        if races := self.model.races_of(operation):
            # An operation with one race is the better test: no second race can stand in for a miss.
            if not self._racy_operations or (len(races) > 1 and self.draw.random() < 0.8):
                return None
            self._racy_operations -= 1
        self._write(core, text)
        self.model.issue(operation)
        return operation

    def _ub(self, core, nbytes, step=BLOCK):
        """A place with room for `nbytes`: its text, and its address."""
        held = [(name, start, QUEUE_BYTES) for queue in QUEUES for name, start in self._held[core, queue]]
        name, start, size = self.draw.choice([("ub", 0, SCRATCH_BYTES), *held * 2 * (nbytes <= QUEUE_BYTES)])
        offset = self.draw.randrange(0, size - nbytes + 1, step)
        return f"{name}[{offset}:]", start + offset

    def _gm(self, reading=False):
        if reading and self._published and self.draw.random() < 0.15:
            return WORDS_AT + self.draw.randrange(4 * len(self._published))
        return self.draw.randrange(0, self._gm_reach, self.draw.choice((1, 8, BLOCK)))

    def _block_rows(self):
        return self.draw.randint(1, 2), self.draw.randint(1, 2), self.draw.randint(0, 2), self.draw.randint(0, 2)

    def _store(self, core, text, source, target):
        kind = "write"
        if self.draw.random() < 0.3:
            operation, dtype = self.draw.choice((("add", "int8"), ("add", "int8"), ("max", "int8"), ("add", "int16")))
            kind = f"atomic {operation} {dtype}"
            text = f"asc.set_atomic_{operation}(asc.{dtype}); {text}; asc.set_atomic_none()"
        self._attempt(core, "MTE3", text, ("UB", "read", source), ("GM", kind, target))

    def load(self, core):
        count, length, gm_gap, ub_gap = self._block_rows()
        (dst, at), start = self._ub(core, BLOCK * (count * (length + ub_gap) - ub_gap)), self._gm()
        self._attempt(
            core,
            "MTE2",
            f"asc.data_copy({dst}, gm[{start}:], Rows({count}, {length}, {gm_gap}, {ub_gap}))",
            ("GM", "read", rows(start, count, BLOCK * length, BLOCK * gm_gap)),
            ("UB", "write", rows(at, count, BLOCK * length, BLOCK * ub_gap)),
        )

    def store(self, core):
        count, length, gm_gap, ub_gap = self._block_rows()
        (src, at), start = self._ub(core, BLOCK * (count * (length + ub_gap) - ub_gap)), self._gm()
        self._store(
            core,
            f"asc.data_copy(gm[{start}:], {src}, Rows({count}, {length}, {ub_gap}, {gm_gap}))",
            rows(at, count, BLOCK * length, BLOCK * ub_gap),
            rows(start, count, BLOCK * length, BLOCK * gm_gap),
        )

    def _byte_rows(self):
        draw = self.draw
        return draw.randint(1, 3), draw.choice((1, 2, 3, 8, 13, 31)), draw.randint(0, 12), draw.randint(0, 1)

    def padded_load(self, core):
        count, length, gm_gap, ub_gap = self._byte_rows()
        left = self.draw.randint(0, 1)
        width = round_up(left + length + 1)
        (dst, at), start = self._ub(core, count * (width + BLOCK * ub_gap) - BLOCK * ub_gap), self._gm(reading=True)
        padding = f"asc.DataCopyPadExtParams(asc.int8, True, {left}, 1, 0)"
        if start + count * (length + gm_gap) <= WORDS_AT + 4 * WORDS:
            self._attempt(
                core,
                "MTE2",
                f"asc.data_copy_pad({dst}, gm[{start}:], Bytes({count}, {length}, {gm_gap}, {ub_gap}, 0), {padding})",
                ("GM", "read", rows(start, count, length, gm_gap)),
                ("UB", "write", rows(at, count, width, BLOCK * ub_gap)),
            )

    def padded_store(self, core):
        count, length, gm_gap, ub_gap = self._byte_rows()
        (src, at), start = self._ub(core, BLOCK * (count * (1 + ub_gap) - ub_gap)), self._gm()
        self._store(
            core,
            f"asc.data_copy_pad(gm[{start}:], {src}, Bytes({count}, {length}, {ub_gap}, {gm_gap}, 0))",
            rows(at, count, length, BLOCK * (1 + ub_gap) - length),
            rows(start, count, length, gm_gap),
        )

    def vector(self, core):
        count = self.draw.choice((1, 5, 16, 17, 32))
        (dst, at), *sources = (self._ub(core, 2 * count) for _ in range(self.draw.randint(1, 3)))
        if any(0 < abs(start - at) < 2 * count for _, start in sources):
            return
        operands = ", ".join([f"wide({text})" for text, _ in sources] + ["3"] * (len(sources) < 2))
        text = f"asc.{('duplicate', 'adds', 'add')[len(sources)]}(wide({dst}), {operands}, {count})"
        reads = [("UB", "read", rows(start, 1, 2 * count, 0)) for _, start in sources]
        self._attempt(core, "V", text, *reads, ("UB", "write", rows(at, 1, 2 * count, 0)))

    def masked_vector(self, core):
        lanes = self.draw.sample(range(32), self.draw.randint(1, 6))
        dst, at = self._ub(core, 2 * BLOCK)
        text = f"asc.duplicate(wide({dst}), 3, [{sum(1 << lane for lane in lanes)}, 0], 1, 1, 8)"
        self._attempt(core, "V", text, ("UB", "write", {at + 2 * lane + byte for lane in lanes for byte in (0, 1)}))

    def scalar(self, core):
        tensor, at = self._ub(core, 1, step=1)
        kind, call = self.draw.choice((("read", "get_value(0)"), ("write", "set_value(0, 3)")))
        self._attempt(core, "S", f"{tensor}.{call}", ("UB", kind, {at}))

    def scalar_gm_read(self, core):
        at = self._gm(reading=True)
        text = f"gm.get_value({at}); asc.data_cache_clean_and_invalid(asc.CacheLine.ENTIRE_DATA_CACHE, gm)"
        self._attempt(core, "S", text, ("GM", "read", {at}))

    def simt(self, core):
        (tensor, at), start = self._ub(core, 8), self._gm()
        lanes, scattered = rows(at, 1, 8, 0), {start + offset for offset in self.table}
        if self.draw.random() < 0.5:
            text = f"asc.simt_scatter(gm[{start}:], {tensor}, index, 8)"
            self._attempt(core, "V", text, ("UB", "read", lanes), ("GM", "write", scattered))
        else:
            text = f"asc.simt_gather({tensor}, gm[{start}:], index, 8)"
            self._attempt(core, "V", text, ("GM", "read", scattered), ("UB", "write", lanes))

    def _use(self, core, pipe, at, start):
        """One block of the UB at `at`, and for a transfer one of GM at `start`."""
        block, other = rows(at, 1, BLOCK, 0), self.draw.randrange(0, 3 * BLOCK, BLOCK)
        gm = rows(start, 1, BLOCK, 0)
        if pipe == "MTE2":
            text, accesses = f"asc.data_copy(ub[{at}:], gm[{start}:], 32)", [("GM", "read", gm), ("UB", "write", block)]
        elif pipe == "MTE3":
            text, accesses = f"asc.data_copy(gm[{start}:], ub[{at}:], 32)", [("UB", "read", block), ("GM", "write", gm)]
        elif pipe == "V":
            text = f"asc.adds(wide(ub[{other}:]), wide(ub[{at}:]), 1, 16)"
            accesses = [("UB", "read", block), ("UB", "write", rows(other, 1, BLOCK, 0))]
        else:
            text, accesses = f"ub.get_value({at})", [("UB", "read", {at})]
        self._attempt(core, pipe, text, *accesses)

    def pass_between_pipes(self, core):
        """A few blocks go from pipe to pipe, mostly with a flag for each hop."""
        draw, last = self.draw, None
        for pipe in draw.choices(PIPES, k=6):
            if last not in (None, pipe) and not (self.auto_sync and "S" in (last, pipe)) and draw.random() < 0.85:
                self.fence(core, last, pipe)
            for _ in range(draw.randint(1, 2)):
                self._use(core, pipe, draw.randrange(0, 3 * BLOCK, BLOCK), GM_BYTES - BLOCK * (core + 1))
            last = pipe

    def pass_between_cores(self, core):
        """One core uses a block of GM, word is passed from core to core, and the last uses that block too."""
        draw = self.draw
        start, (first, second) = draw.randrange(0, 12 * BLOCK, BLOCK), draw.choices(("MTE2", "MTE3"), k=2)
        self._use(core, first, 6 * BLOCK, start)
        if draw.random() < 0.85:
            self.fence(core, first, "S")
        for _ in range(draw.randint(1, 3)):
            self.publish(core)
            core = draw.randrange(self.cores)
            self.wait_words(core, back=1)
        self._use(core, second, 7 * BLOCK, start)

    def fence(self, core, *pipes):
        source, target = pipes or self.draw.sample(PIPES, 2)
        event = f"asc.HardEvent.{source}_{target}"
        self._write(core, f"asc.set_flag({event}, 5); asc.wait_flag({event}, 5)")
        self.model.wait(core, target, self.model.release(core, source))

    def _later(self, core, text, pipe, *nodes, then=lambda: None):
        def wait():
            self._write(core, text)
            self.model.wait(core, pipe, *nodes)
            then()

        self._pending[core].append(wait)

    def answer(self, core):
        """Wait for one of the flags and signals that have been set."""
        if pending := self._pending[core]:
            pending.pop(self.draw.randrange(len(pending)))()

    def flag(self, core):
        source, target = self.draw.sample(PIPES, 2)
        flag = f"asc.HardEvent.{source}_{target}, {self.draw.randrange(2)}"
        if (core, flag) not in self._flags:
            self._flags.add((core, flag))
            self._write(core, f"asc.set_flag({flag})")
            node = self.model.release(core, source)
            self._later(core, f"asc.wait_flag({flag})", target, node, then=lambda: self._flags.remove((core, flag)))

    def pipe_barrier(self, core):
        pipe = self.draw.choice(("V", "MTE2", "MTE3", "MTE3", "ALL"))
        self._write(core, f"asc.pipe_barrier(asc.PipeID.PIPE_{pipe})")
        if pipe == "ALL":
            self.model.drain(core)
        else:
            self.model.wait(core, pipe, self.model.release(core, pipe))

    def queue(self, core):
        queue = self.draw.choice(list(QUEUES))
        verbs = ["alloc"] * bool(self._idle[core, queue]) + ["deque"] * 2 * bool(self._queued[core, queue])
        self._queue_step(core, queue, self.draw.choice(verbs + ["enque", "free"] * bool(self._held[core, queue])))

    def _queue_step(self, core, queue, verb):
        producer, consumer, _ = QUEUES[queue]
        held, queued, idle = self._held[core, queue], self._queued[core, queue], self._idle[core, queue]
        if verb in ("alloc", "deque"):
            (start, node), name = (idle if verb == "alloc" else queued).popleft(), next(self._names)
            self._write(core, f"{name} = {queue}.{'alloc_tensor' if verb == 'alloc' else 'deque'}(asc.int8)")
            self.model.wait(core, producer if verb == "alloc" else consumer, *[node] * bool(node))
            held.append((name, start))
            return
        name, start = held.pop(self.draw.randrange(len(held)))
        self._write(core, f"{queue}.{'enque' if verb == 'enque' else 'free_tensor'}({name})")
        node = self.model.release(core, producer if verb == "enque" else consumer)
        (queued if verb == "enque" else idle).append((start, node))

    def publish(self, core):
        """The last word is published to again and again, and nobody waits for it."""
        word = WORDS - 1 if self.draw.random() < 0.2 else len(self._published)
        at = WORDS_AT + 4 * word
        done = self._attempt(core, "MTE3", f"asc.publish(gm[{at}:], ones, 4)", ("GM", "publish", rows(at, 1, 4, 0)))
        if done and word < WORDS - 1:
            self._published.append(done.node)

    def wait_words(self, core, back=3):
        if not self._published:
            return
        first = self.draw.randrange(max(len(self._published) - back, 0), len(self._published))
        seen = self._published[first : first + self.draw.randint(1, 2)]
        (dst, at), start, nbytes = self._ub(core, BLOCK), WORDS_AT + 4 * first, 4 * len(seen)
        accesses = ("GM", "poll", rows(start, 1, nbytes, 0)), ("UB", "write", rows(at, 1, nbytes, 0))
        # Its store to the UB comes after the publications, so the model is asked only about a harmless one.
        if not self.model.races_of(Operation(core, "MTE2", 0, list(accesses))):
            self._attempt(core, "MTE2", f"asc.wait_words({dst}, gm[{start}:], {nbytes})", *accesses)
            self.model.wait(core, "S", *seen, self.model.release(core, "MTE2"))

    def barrier(self, _):
        if self.draw.random() < 0.4:
            arrivals = [self.model.drain(core) for core in range(self.cores)]
            for core in range(self.cores):
                self._write(core, "asc.sync_all()")
                self.model.wait(core, "S", *arrivals)

    def signal(self, core):
        if self._signals < SIGNALS:
            arguments, taker = f"area, staging, {core}, {self._signals}", self.draw.randrange(self.cores)
            self._signals += 1
            self._write(core, f"asc.ib_set({arguments})")
            node = self.model.drain(core)
            self._later(taker, f"asc.ib_wait({arguments})", "S", node, then=lambda: self.model.drain(taker))

    def cross_core_flag(self, _):
        if self._cross_flags > 10:
            return
        number, sets = self._cross_flags, []
        self._cross_flags += 1
        for core in range(self.cores):
            pipe = self.draw.choice(("V", "MTE2", "MTE3", "MTE3"))
            self._write(core, f"asc.cross_core_set_flag({number}, 0, asc.PipeID.PIPE_{pipe})")
            sets.append(self.model.release(core, pipe))
        for core in range(self.cores):
            self._later(core, f"asc.cross_core_wait_flag({number})", "S", *sets)

    def _wind_up(self, core):
        while self._pending[core]:
            self.answer(core)
        for queue in QUEUES:
            while self._queued[core, queue]:
                self._queue_step(core, queue, "deque")
            while self._held[core, queue]:
                self._queue_step(core, queue, "free")
