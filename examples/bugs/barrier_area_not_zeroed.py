"""The software barrier polls a GM area that must start as zeros. A workspace holds whatever was left in it."""

import numpy as np
from show import show

import aivemu.asc as asc

CORES = 4


@asc.jit
def buggy(area: asc.GlobalAddress, out: asc.GlobalAddress):
    area_gm, staging = asc.GlobalTensor(area), asc.TPipe().buffer(asc.int32, 8 * CORES)
    asc.sync_all(area_gm, staging, CORES)  # finding: uninitialized
    staging.set_value(0, 1)
    asc.store(asc.GlobalTensor(out + asc.get_block_idx()), staging, 1)


@asc.jit
def fixed(area: asc.GlobalAddress, out: asc.GlobalAddress):
    area_gm, staging = asc.GlobalTensor(area), asc.TPipe().buffer(asc.int32, 8 * CORES)
    asc.duplicate(staging, 0, 8 * CORES)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(area_gm, staging, 8 * CORES)
    asc.sync_all(area_gm, staging, CORES)
    staging.set_value(0, 1)
    asc.store(asc.GlobalTensor(out + asc.get_block_idx()), staging, 1)


def run(kernel):
    out = np.zeros(CORES, np.int32)
    kernel[CORES](np.full(8 * CORES, 3, np.int32), out)
    np.testing.assert_array_equal(out, 1)


if __name__ == "__main__":
    show(run, buggy, fixed)
