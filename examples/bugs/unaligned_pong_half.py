"""One buffer is split by hand into ping and pong halves of 100 bytes, so the second starts off a 32-byte boundary.

After Im2col, hicann/ops-math de293916c.
"""

import numpy as np
from show import show

import aivemu.asc as asc

TILES, N = 4, 100


@asc.jit
def buggy(x: asc.GlobalAddress, out: asc.GlobalAddress):
    both = asc.TPipe().buffer(asc.int8, 256)
    half = N
    for number in range(TILES):
        tile = both[number % 2 * half :]
        asc.load(tile, asc.GlobalTensor(x + number * N), N)  # finding: misaligned
        asc.fence(asc.HardEvent.MTE2_MTE3)
        asc.store(asc.GlobalTensor(out + number * N), tile, N)  # finding: misaligned
        asc.fence(asc.HardEvent.MTE3_MTE2)


@asc.jit
def fixed(x: asc.GlobalAddress, out: asc.GlobalAddress):
    both = asc.TPipe().buffer(asc.int8, 256)
    half = (N + 31) // 32 * 32
    for number in range(TILES):
        tile = both[number % 2 * half :]
        asc.load(tile, asc.GlobalTensor(x + number * N), N)
        asc.fence(asc.HardEvent.MTE2_MTE3)
        asc.store(asc.GlobalTensor(out + number * N), tile, N)
        asc.fence(asc.HardEvent.MTE3_MTE2)


def run(kernel):
    x, out = np.arange(TILES * N).astype(np.int8), np.zeros(TILES * N, np.int8)
    kernel[1](x, out)
    np.testing.assert_array_equal(out, x)


if __name__ == "__main__":
    show(run, buggy, fixed)
