"""A flag is published right after the data that it announces. Two MTE3 transfers may finish in either order."""

import numpy as np
from show import show

import aivemu.asc as asc

N = 64


@asc.jit
def buggy(data: asc.GlobalAddress, ready: asc.GlobalAddress, out: asc.GlobalAddress):
    pipe = asc.TPipe()
    data_gm, ready_gm = asc.GlobalTensor(data), asc.GlobalTensor(ready)
    tile, flag = pipe.buffer(asc.float32, N), pipe.buffer(asc.int32, 1)
    if asc.get_block_idx() == 0:
        asc.duplicate(tile, 7.0, N)
        asc.duplicate(flag, 1, 1)
        asc.fence(asc.HardEvent.V_MTE3)
        asc.data_copy(data_gm, tile, N)  # finding: gm-race
        asc.publish(ready_gm, flag, 1)
    else:
        asc.wait_words(flag, ready_gm, 1)
        asc.data_copy(tile, data_gm, N)  # finding: gm-race
        asc.fence(asc.HardEvent.MTE2_MTE3)
        asc.data_copy(asc.GlobalTensor(out), tile, N)


@asc.jit
def fixed(data: asc.GlobalAddress, ready: asc.GlobalAddress, out: asc.GlobalAddress):
    pipe = asc.TPipe()
    data_gm, ready_gm = asc.GlobalTensor(data), asc.GlobalTensor(ready)
    tile, flag = pipe.buffer(asc.float32, N), pipe.buffer(asc.int32, 1)
    if asc.get_block_idx() == 0:
        asc.duplicate(tile, 7.0, N)
        asc.duplicate(flag, 1, 1)
        asc.fence(asc.HardEvent.V_MTE3)
        asc.data_copy(data_gm, tile, N)
        asc.pipe_barrier(asc.PipeID.PIPE_MTE3)
        asc.publish(ready_gm, flag, 1)
    else:
        asc.wait_words(flag, ready_gm, 1)
        asc.data_copy(tile, data_gm, N)
        asc.fence(asc.HardEvent.MTE2_MTE3)
        asc.data_copy(asc.GlobalTensor(out), tile, N)


def run(kernel):
    out = np.zeros(N, np.float32)
    kernel[2](np.zeros(N, np.float32), np.zeros(1, np.int32), out)
    np.testing.assert_array_equal(out, 7)


if __name__ == "__main__":
    show(run, buggy, fixed)
