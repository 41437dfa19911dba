"""Each core stores a count and then reads all of them, with no barrier between.

On most runs the result is right, because the stores are quick.
"""

import numpy as np
from show import show

import aivemu.asc as asc

CORES = 4


@asc.jit
def buggy(counts: asc.GlobalAddress, out: asc.GlobalAddress):
    core, pipe = asc.get_block_idx(), asc.TPipe()
    counts_gm, out_gm = asc.GlobalTensor(counts), asc.GlobalTensor(out)
    mine, seen = pipe.buffer(asc.int32, 1), pipe.buffer(asc.int32, CORES)
    mine.set_value(0, core + 1)
    asc.store(counts_gm[core:], mine, 1)  # finding: gm-race
    asc.load(seen, counts_gm, CORES)  # finding: gm-race
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.store(out_gm[core * CORES :], seen, CORES)


@asc.jit
def fixed(counts: asc.GlobalAddress, out: asc.GlobalAddress):
    core, pipe = asc.get_block_idx(), asc.TPipe()
    counts_gm, out_gm = asc.GlobalTensor(counts), asc.GlobalTensor(out)
    mine, seen = pipe.buffer(asc.int32, 1), pipe.buffer(asc.int32, CORES)
    mine.set_value(0, core + 1)
    asc.store(counts_gm[core:], mine, 1)
    asc.sync_all()
    asc.load(seen, counts_gm, CORES)
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.store(out_gm[core * CORES :], seen, CORES)


def run(kernel):
    out = np.zeros((CORES, CORES), np.int32)
    kernel[CORES](np.zeros(CORES, np.int32), out)
    np.testing.assert_array_equal(out, [[1, 2, 3, 4]] * CORES)


if __name__ == "__main__":
    show(run, buggy, fixed)
