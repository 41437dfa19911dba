"""The loop loads again into a buffer that it still holds. Only free and alloc order V before the next load.

After TopKV2, hicann/ops-math 1a303c365.
"""

import numpy as np
from show import show

import aivemu.asc as asc

TILES, N = 4, 64


@asc.jit
def buggy(x: asc.GlobalAddress, out: asc.GlobalAddress):
    x_gm, pipe, inputs = asc.GlobalTensor(x), asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1)
    pipe.init_buffer(inputs, 1, 4 * N)
    best = pipe.buffer(asc.float32, N)
    asc.duplicate(best, 0.0, N)
    tile = inputs.alloc_tensor(asc.float32)
    for number in range(TILES):
        asc.data_copy(tile, x_gm[number * N :], N)  # finding: pipe-race
        inputs.enque(tile)
        tile = inputs.deque(asc.float32)
        asc.max(best, best, tile, N)  # finding: pipe-race
    inputs.free_tensor(tile)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(out), best, N)


@asc.jit
def fixed(x: asc.GlobalAddress, out: asc.GlobalAddress):
    x_gm, pipe, inputs = asc.GlobalTensor(x), asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1)
    pipe.init_buffer(inputs, 1, 4 * N)
    best = pipe.buffer(asc.float32, N)
    asc.duplicate(best, 0.0, N)
    for number in range(TILES):
        tile = inputs.alloc_tensor(asc.float32)
        asc.data_copy(tile, x_gm[number * N :], N)
        inputs.enque(tile)
        tile = inputs.deque(asc.float32)
        asc.max(best, best, tile, N)
        inputs.free_tensor(tile)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(out), best, N)


def run(kernel):
    x, out = np.random.default_rng(0).random((TILES, N), np.float32), np.zeros(N, np.float32)
    kernel[1](x, out)
    np.testing.assert_array_equal(out, x.max(axis=0))


if __name__ == "__main__":
    show(run, buggy, fixed)
