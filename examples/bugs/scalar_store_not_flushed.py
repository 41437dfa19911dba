"""A scalar store is handed to another core by a barrier. A barrier does not flush the scalar cache."""

import numpy as np
from show import show

import aivemu.asc as asc


@asc.jit
def buggy(total: asc.GlobalAddress, out: asc.GlobalAddress):
    total_gm, seen = asc.GlobalTensor(total), asc.TPipe().buffer(asc.int32, 1)
    if asc.get_block_idx() == 0:
        total_gm.set_value(0, 42)  # finding: stale-cache
    asc.sync_all()
    if asc.get_block_idx() == 1:
        asc.load(seen, total_gm, 1)  # finding: stale-cache
        asc.fence(asc.HardEvent.MTE2_MTE3)
        asc.store(asc.GlobalTensor(out), seen, 1)


@asc.jit
def fixed(total: asc.GlobalAddress, out: asc.GlobalAddress):
    total_gm, seen = asc.GlobalTensor(total), asc.TPipe().buffer(asc.int32, 1)
    if asc.get_block_idx() == 0:
        total_gm.set_value(0, 42)
        asc.data_cache_clean_and_invalid(asc.CacheLine.SINGLE_CACHE_LINE, total_gm)
    asc.sync_all()
    if asc.get_block_idx() == 1:
        asc.load(seen, total_gm, 1)
        asc.fence(asc.HardEvent.MTE2_MTE3)
        asc.store(asc.GlobalTensor(out), seen, 1)


def run(kernel):
    out = np.zeros(1, np.int32)
    kernel[2](np.zeros(1, np.int32), out)
    np.testing.assert_array_equal(out, 42)


if __name__ == "__main__":
    show(run, buggy, fixed)
