"""One core loads the old vector and stores the new one to the same GM bytes, with no order from MTE2 to MTE3.

After Sinkhorn, hicann/ops-math 9edcfa333.
"""

import numpy as np
from show import show

import aivemu.asc as asc

N = 64


@asc.jit
def buggy(vector: asc.GlobalAddress, previous: asc.GlobalAddress):
    vector_gm, pipe = asc.GlobalTensor(vector), asc.TPipe()
    old, new = pipe.buffer(asc.float32, N), pipe.buffer(asc.float32, N)
    asc.duplicate(new, 2.0, N)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(old, vector_gm, N)  # finding: pipe-race
    asc.data_copy(vector_gm, new, N)  # finding: pipe-race
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.data_copy(asc.GlobalTensor(previous), old, N)


@asc.jit
def fixed(vector: asc.GlobalAddress, previous: asc.GlobalAddress):
    vector_gm, pipe = asc.GlobalTensor(vector), asc.TPipe()
    old, new = pipe.buffer(asc.float32, N), pipe.buffer(asc.float32, N)
    asc.duplicate(new, 2.0, N)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(old, vector_gm, N)
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.data_copy(vector_gm, new, N)
    asc.data_copy(asc.GlobalTensor(previous), old, N)


def run(kernel):
    vector, previous = np.ones(N, np.float32), np.zeros(N, np.float32)
    kernel[1](vector, previous)
    np.testing.assert_array_equal(vector, 2)
    np.testing.assert_array_equal(previous, 1)


if __name__ == "__main__":
    show(run, buggy, fixed)
