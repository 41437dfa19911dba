"""A fill's repeat count is kept in 8 bits. A long tile needs more than 255 repeats, and the count wraps.

After AngleV2, hicann/ops-math c96965a1a.
"""

import numpy as np
from show import show

import aivemu.asc as asc

MASK, MOST_REPEATS = 64, 255


@asc.jit
def buggy(out: asc.GlobalAddress, n: int):
    tile = asc.TPipe().buffer(asc.float32, n)
    repeats = (n // MASK).cast(asc.uint8)  # finding: int-overflow
    asc.duplicate(tile, 3.0, MASK, repeats, 1, 8)  # finding: int-overflow
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(out), tile, n)


@asc.jit
def fixed(out: asc.GlobalAddress, n: int):
    tile = asc.TPipe().buffer(asc.float32, n)
    for done in range(0, n // MASK, MOST_REPEATS):
        asc.duplicate(tile[done * MASK :], 3.0, MASK, min(n // MASK - done, MOST_REPEATS), 1, 8)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(out), tile, n)


def run(kernel):
    out = np.zeros(300 * MASK, np.float32)
    kernel[1](out, out.size)
    np.testing.assert_array_equal(out, 3)


if __name__ == "__main__":
    show(run, buggy, fixed)
