"""The scratch for partial sums is a fixed 512 bytes, though the need grows with the length of the row.

After SoftmaxGrad, hicann/ops-nn 7e4321478.
"""

import numpy as np
from show import show

import aivemu.asc as asc

REPEATS, LANES = 160, 64


@asc.jit
def buggy(out: asc.GlobalAddress):
    pipe = asc.TPipe()
    partials = pipe.buffer(asc.float32, 512 // 4)
    row = pipe.buffer(asc.float32, REPEATS * LANES)
    asc.duplicate(row, 1.0, REPEATS * LANES)
    asc.whole_reduce_sum(partials, row, LANES, REPEATS, 1, 1, 8)  # finding: out-of-bounds
    asc.reduce_sum(row, partials, row, REPEATS)  # finding: out-of-bounds
    asc.fence(asc.HardEvent.V_MTE3)
    asc.store(asc.GlobalTensor(out), row, 1)


@asc.jit
def fixed(out: asc.GlobalAddress):
    pipe = asc.TPipe()
    partials = pipe.buffer(asc.float32, REPEATS)
    row = pipe.buffer(asc.float32, REPEATS * LANES)
    asc.duplicate(row, 1.0, REPEATS * LANES)
    asc.whole_reduce_sum(partials, row, LANES, REPEATS, 1, 1, 8)
    asc.reduce_sum(row, partials, row, REPEATS)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.store(asc.GlobalTensor(out), row, 1)


def run(kernel):
    out = np.zeros(1, np.float32)
    kernel[1](out)
    np.testing.assert_array_equal(out, REPEATS * LANES)


if __name__ == "__main__":
    show(run, buggy, fixed)
