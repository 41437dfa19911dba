"""A padded load is given the aligned UB length as its GM length, and reads past the end of the weights.

After RmsNormQuantV2, hicann/ops-nn 88776dc04.
"""

import numpy as np
from show import show

import aivemu.asc as asc

N, ALIGNED = 13, 16


@asc.jit
def buggy(gamma: asc.GlobalAddress, out: asc.GlobalAddress):
    weights, padding = asc.TPipe().buffer(asc.float32, ALIGNED), asc.DataCopyPadExtParams(asc.float32)
    row = asc.DataCopyExtParams(1, 4 * ALIGNED, 0, 0, 0)
    asc.data_copy_pad(weights, asc.GlobalTensor(gamma), row, padding)  # finding: out-of-bounds
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.store(asc.GlobalTensor(out), weights, N)


@asc.jit
def fixed(gamma: asc.GlobalAddress, out: asc.GlobalAddress):
    weights, padding = asc.TPipe().buffer(asc.float32, ALIGNED), asc.DataCopyPadExtParams(asc.float32)
    row = asc.DataCopyExtParams(1, 4 * N, 0, 0, 0)
    asc.data_copy_pad(weights, asc.GlobalTensor(gamma), row, padding)
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.store(asc.GlobalTensor(out), weights, N)


def run(kernel):
    gamma, out = np.arange(N, dtype=np.float32), np.zeros(N, np.float32)
    kernel[1](gamma, out)
    np.testing.assert_array_equal(out, gamma)


if __name__ == "__main__":
    show(run, buggy, fixed)
