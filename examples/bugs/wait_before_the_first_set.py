"""The loop waits at its top for the last round's store. In the first round nothing has set that flag."""

import numpy as np
from show import show

import aivemu.asc as asc

TILES, N = 3, 64


@asc.jit
def buggy(out: asc.GlobalAddress):
    out_gm, tile = asc.GlobalTensor(out), asc.TPipe().buffer(asc.int32, N)
    for number in range(TILES):
        asc.wait_flag(asc.HardEvent.MTE3_V, 0)  # finding: deadlock
        asc.duplicate(tile, number, N)
        asc.fence(asc.HardEvent.V_MTE3)
        asc.data_copy(out_gm[number * N :], tile, N)
        asc.set_flag(asc.HardEvent.MTE3_V, 0)
    asc.wait_flag(asc.HardEvent.MTE3_V, 0)


@asc.jit
def fixed(out: asc.GlobalAddress):
    out_gm, tile = asc.GlobalTensor(out), asc.TPipe().buffer(asc.int32, N)
    asc.set_flag(asc.HardEvent.MTE3_V, 0)
    for number in range(TILES):
        asc.wait_flag(asc.HardEvent.MTE3_V, 0)
        asc.duplicate(tile, number, N)
        asc.fence(asc.HardEvent.V_MTE3)
        asc.data_copy(out_gm[number * N :], tile, N)
        asc.set_flag(asc.HardEvent.MTE3_V, 0)
    asc.wait_flag(asc.HardEvent.MTE3_V, 0)


def run(kernel):
    out = np.zeros((TILES, N), np.int32)
    kernel[1](out)
    np.testing.assert_array_equal(out[:, -1], np.arange(TILES))


if __name__ == "__main__":
    show(run, buggy, fixed)
