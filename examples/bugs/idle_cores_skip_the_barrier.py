"""The input decides how many cores have work. The idle ones return while the rest wait at the barrier.

After SwigluGroupQuantGrad, hicann/ops-nn 8636fb4dd.
"""

import numpy as np
from show import show

import aivemu.asc as asc

CORES = 4


@asc.jit
def buggy(groups: asc.GlobalAddress, out: asc.GlobalAddress):
    core, one = asc.get_block_idx(), asc.TPipe().buffer(asc.int32, 1)
    if core >= asc.GlobalTensor(groups).get_value(0):  # finding: barrier-mismatch
        return
    one.set_value(0, 1)
    asc.store(asc.GlobalTensor(out + core), one, 1)
    asc.sync_all()  # finding: barrier-mismatch


@asc.jit
def fixed(groups: asc.GlobalAddress, out: asc.GlobalAddress):
    core, one = asc.get_block_idx(), asc.TPipe().buffer(asc.int32, 1)
    if core < asc.GlobalTensor(groups).get_value(0):
        one.set_value(0, 1)
        asc.store(asc.GlobalTensor(out + core), one, 1)
    asc.sync_all()


def run(kernel):
    out = np.zeros(CORES, np.int32)
    kernel[CORES](np.array([3], np.int32), out)
    np.testing.assert_array_equal(out, [1, 1, 1, 0])


if __name__ == "__main__":
    show(run, buggy, fixed)
