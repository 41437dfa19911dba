"""A tensor is given back to its queue before its last use, so the next load may overwrite it."""

import numpy as np
from show import show

import aivemu.asc as asc

N = 64


@asc.jit
def buggy(x: asc.GlobalAddress):
    x_gm, pipe, inputs = asc.GlobalTensor(x), asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1)
    pipe.init_buffer(inputs, 1, 4 * N)
    result, tile = pipe.buffer(asc.float32, N), inputs.alloc_tensor(asc.float32)
    asc.data_copy(tile, x_gm, N)
    inputs.enque(tile)
    tile = inputs.deque(asc.float32)
    inputs.free_tensor(tile)  # finding: queue-misuse
    asc.adds(result, tile, 1.0, N)  # finding: queue-misuse
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(x_gm, result, N)


@asc.jit
def fixed(x: asc.GlobalAddress):
    x_gm, pipe, inputs = asc.GlobalTensor(x), asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1)
    pipe.init_buffer(inputs, 1, 4 * N)
    result, tile = pipe.buffer(asc.float32, N), inputs.alloc_tensor(asc.float32)
    asc.data_copy(tile, x_gm, N)
    inputs.enque(tile)
    tile = inputs.deque(asc.float32)
    asc.adds(result, tile, 1.0, N)
    inputs.free_tensor(tile)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(x_gm, result, N)


def run(kernel):
    x = np.ones(N, np.float32)
    kernel[1](x)
    np.testing.assert_array_equal(x, 2)


if __name__ == "__main__":
    show(run, buggy, fixed)
