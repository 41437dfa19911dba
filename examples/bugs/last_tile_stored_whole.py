"""The last, short tile stores a full tile's count of scales, and tramples what follows them.

After DynamicQuant, hicann/ops-nn b3aeb54fe.
"""

import numpy as np
from show import show

import aivemu.asc as asc

ROWS, TILE = 20, 8


@asc.jit
def buggy(scales: asc.GlobalAddress):
    scales_gm, tile = asc.GlobalTensor(scales), asc.TPipe().buffer(asc.float32, TILE)
    asc.duplicate(tile, 0.5, TILE)
    asc.fence(asc.HardEvent.V_MTE3)
    for row in range(0, ROWS, TILE):
        asc.store(scales_gm[row:], tile, TILE)  # finding: out-of-bounds


@asc.jit
def fixed(scales: asc.GlobalAddress):
    scales_gm, tile = asc.GlobalTensor(scales), asc.TPipe().buffer(asc.float32, TILE)
    asc.duplicate(tile, 0.5, TILE)
    asc.fence(asc.HardEvent.V_MTE3)
    for row in range(0, ROWS, TILE):
        asc.store(scales_gm[row:], tile, min(TILE, ROWS - row))


def run(kernel):
    scales = np.zeros(ROWS, np.float32)
    kernel[1](scales)
    np.testing.assert_array_equal(scales, 0.5)


if __name__ == "__main__":
    show(run, buggy, fixed)
