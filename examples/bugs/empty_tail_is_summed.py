"""When a row divides evenly the tail step writes nothing, yet its scratch is still added to the row's total.

After AddRmsNormQuant, hicann/ops-nn b7d516b70.
"""

import numpy as np
from show import show

import aivemu.asc as asc

STEP = 64


@asc.jit
def buggy(x: asc.GlobalAddress, out: asc.GlobalAddress, n: int):
    pipe = asc.TPipe()
    row, work = pipe.buffer(asc.float32, n), pipe.buffer(asc.float32, STEP)
    total, tail_sum = pipe.buffer(asc.float32, 1), pipe.buffer(asc.float32, 1)
    asc.load(row, asc.GlobalTensor(x), n)
    asc.fence(asc.HardEvent.MTE2_V)
    tail = n % STEP
    asc.reduce_sum(total, row, work, n - tail)
    if tail:
        asc.reduce_sum(tail_sum, row[n - tail :], work, tail)
    asc.add(total, total, tail_sum, 1)  # finding: uninitialized
    asc.fence(asc.HardEvent.V_MTE3)
    asc.store(asc.GlobalTensor(out), total, 1)  # finding: uninitialized


@asc.jit
def fixed(x: asc.GlobalAddress, out: asc.GlobalAddress, n: int):
    pipe = asc.TPipe()
    row, work = pipe.buffer(asc.float32, n), pipe.buffer(asc.float32, STEP)
    total, tail_sum = pipe.buffer(asc.float32, 1), pipe.buffer(asc.float32, 1)
    asc.load(row, asc.GlobalTensor(x), n)
    asc.fence(asc.HardEvent.MTE2_V)
    tail = n % STEP
    asc.reduce_sum(total, row, work, n - tail)
    if tail:
        asc.reduce_sum(tail_sum, row[n - tail :], work, tail)
        asc.add(total, total, tail_sum, 1)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.store(asc.GlobalTensor(out), total, 1)


def run(kernel):
    for n in (2 * STEP + 5, 2 * STEP):
        out = np.zeros(1, np.float32)
        kernel[1](np.ones(n, np.float32), out, n)
        np.testing.assert_array_equal(out, n)


if __name__ == "__main__":
    show(run, buggy, fixed)
