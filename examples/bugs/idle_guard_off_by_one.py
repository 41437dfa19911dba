"""The guard for idle cores tests `>` instead of `>=`, so one spare core works on a slice that does not exist.

After SwigluMxQuant, hicann/ops-nn a08a05a42.
"""

import numpy as np
from show import show

import aivemu.asc as asc

CORES, USED, N = 4, 3, 64


@asc.jit
def buggy(x: asc.GlobalAddress, out: asc.GlobalAddress):
    core, tile = asc.get_block_idx(), asc.TPipe().buffer(asc.float32, N)
    if core > USED:
        return
    asc.data_copy(tile, asc.GlobalTensor(x + core * N), N)  # finding: out-of-bounds
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.data_copy(asc.GlobalTensor(out + core * N), tile, N)  # finding: out-of-bounds


@asc.jit
def fixed(x: asc.GlobalAddress, out: asc.GlobalAddress):
    core, tile = asc.get_block_idx(), asc.TPipe().buffer(asc.float32, N)
    if core >= USED:
        return
    asc.data_copy(tile, asc.GlobalTensor(x + core * N), N)
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.data_copy(asc.GlobalTensor(out + core * N), tile, N)


def run(kernel):
    x, out = np.arange(USED * N, dtype=np.float32), np.zeros(USED * N, np.float32)
    kernel[CORES](x, out)
    np.testing.assert_array_equal(out, x)


if __name__ == "__main__":
    show(run, buggy, fixed)
