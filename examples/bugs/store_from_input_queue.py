"""The result is computed in place in a VECIN buffer and stored from it. That queue does not order V before MTE3.

After InplaceApplyMomentum, hicann/ops-nn 260136131.
"""

import numpy as np
from show import show

import aivemu.asc as asc

N = 64


@asc.jit
def buggy(x: asc.GlobalAddress):
    x_gm, pipe, inputs = asc.GlobalTensor(x), asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1)
    pipe.init_buffer(inputs, 1, 4 * N)
    tile = inputs.alloc_tensor(asc.float32)
    asc.data_copy(tile, x_gm, N)
    inputs.enque(tile)
    tile = inputs.deque(asc.float32)
    asc.muls(tile, tile, 0.5, N)  # finding: pipe-race
    asc.data_copy(x_gm, tile, N)  # finding: pipe-race
    inputs.free_tensor(tile)


@asc.jit
def fixed(x: asc.GlobalAddress):
    x_gm, pipe, inputs = asc.GlobalTensor(x), asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1)
    pipe.init_buffer(inputs, 1, 4 * N)
    tile = inputs.alloc_tensor(asc.float32)
    asc.data_copy(tile, x_gm, N)
    inputs.enque(tile)
    tile = inputs.deque(asc.float32)
    asc.muls(tile, tile, 0.5, N)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(x_gm, tile, N)
    inputs.free_tensor(tile)


def run(kernel):
    x = np.arange(N, dtype=np.float32)
    kernel[1](x)
    np.testing.assert_array_equal(x, np.arange(N) / 2)


if __name__ == "__main__":
    show(run, buggy, fixed)
