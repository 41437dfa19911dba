"""`data_copy` rounds its length down to 32 bytes without a word, so the last elements never arrive."""

import numpy as np
from show import show

import aivemu.asc as asc

N = 21


@asc.jit
def buggy(x: asc.GlobalAddress, out: asc.GlobalAddress):
    tile = asc.TPipe().buffer(asc.float32, N)
    asc.data_copy(tile, asc.GlobalTensor(x), N)  # finding: misaligned
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.store(asc.GlobalTensor(out), tile, N)


@asc.jit
def fixed(x: asc.GlobalAddress, out: asc.GlobalAddress):
    tile = asc.TPipe().buffer(asc.float32, N)
    asc.load(tile, asc.GlobalTensor(x), N)
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.store(asc.GlobalTensor(out), tile, N)


def run(kernel):
    x, out = np.arange(N, dtype=np.float32), np.zeros(N, np.float32)
    kernel[1](x, out)
    np.testing.assert_array_equal(out, x)


if __name__ == "__main__":
    show(run, buggy, fixed)
