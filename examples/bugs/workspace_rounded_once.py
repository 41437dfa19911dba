"""The host reserves align32(2n) bytes for two halves. The kernel lays them out as 2 × align32(n), which can be more.

After TopKV2, hicann/ops-math b480d6735.
"""

import numpy as np
from show import show

import aivemu.asc as asc

N = 12


def align32(nbytes):
    return (nbytes + 31) // 32 * 32


@asc.jit
def fill_halves(workspace: asc.GlobalAddress):
    half = align32(4 * N) // 4
    tile = asc.TPipe().buffer(asc.int32, half)
    asc.duplicate(tile, 5, half)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(workspace), tile, half)
    asc.data_copy(asc.GlobalTensor(workspace + half), tile, half)  # finding: out-of-bounds


def buggy():
    return align32(2 * 4 * N)


def fixed():
    return 2 * align32(4 * N)


def run(workspace_bytes):
    workspace = np.zeros(workspace_bytes() // 4, np.int32)
    fill_halves[1](workspace)
    np.testing.assert_array_equal(workspace, 5)


if __name__ == "__main__":
    show(run, buggy, fixed)
