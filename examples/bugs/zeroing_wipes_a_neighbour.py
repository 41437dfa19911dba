"""Each core zeroes its slice, rounded up into its neighbour's, and then adds to it: a late zero wipes a sum.

After RmsNorm, hicann/ops-nn 850838e1c.
"""

import numpy as np
from show import show

import aivemu.asc as asc

CORES, SLICE, ROUNDED = 4, 12, 16


@asc.jit
def buggy(out: asc.GlobalAddress):
    pipe = asc.TPipe()
    mine = asc.GlobalTensor(out + asc.get_block_idx() * SLICE)
    zeros, sums = pipe.buffer(asc.float32, ROUNDED), pipe.buffer(asc.float32, SLICE)
    asc.duplicate(zeros, 0.0, ROUNDED)
    asc.duplicate(sums, 2.0, SLICE)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(mine, zeros, ROUNDED)  # finding: gm-race
    asc.pipe_barrier(asc.PipeID.PIPE_MTE3)
    asc.set_atomic_add(asc.float32)
    asc.store(mine, sums, SLICE)  # finding: gm-race
    asc.set_atomic_none()


@asc.jit
def fixed(out: asc.GlobalAddress):
    pipe = asc.TPipe()
    mine = asc.GlobalTensor(out + asc.get_block_idx() * SLICE)
    zeros, sums = pipe.buffer(asc.float32, ROUNDED), pipe.buffer(asc.float32, SLICE)
    asc.duplicate(zeros, 0.0, ROUNDED)
    asc.duplicate(sums, 2.0, SLICE)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.store(mine, zeros, SLICE)
    asc.sync_all()
    asc.set_atomic_add(asc.float32)
    asc.store(mine, sums, SLICE)
    asc.set_atomic_none()


def run(kernel):
    out = np.ones(CORES * ROUNDED, np.float32)
    kernel[CORES](out)
    np.testing.assert_array_equal(out[: CORES * SLICE], 2)


if __name__ == "__main__":
    show(run, buggy, fixed)
