"""Passing a scalar through GM: each core owns a whole cache line, and both writer and reader flush it."""

import asc
import numpy as np

CORES = 4
BLOCK = 8  # 4-byte elements in 32 bytes


@asc.jit
def kernel(slots: asc.GlobalAddress, out: asc.GlobalAddress):
    slots_gm = asc.GlobalTensor()
    slots_gm.set_global_buffer(slots)
    out_gm = asc.GlobalTensor()
    out_gm.set_global_buffer(out)
    core = asc.get_block_idx()
    line = 2 * BLOCK
    mine = slots_gm[core * line :]
    theirs = slots_gm[(core + 1) % CORES * line :]
    mine.set_value(0, core * 10)
    asc.data_cache_clean_and_invalid(entire_type=asc.CacheLine.SINGLE_CACHE_LINE, dst=mine)
    asc.sync_all()
    asc.data_cache_clean_and_invalid(entire_type=asc.CacheLine.SINGLE_CACHE_LINE, dst=theirs)
    out_gm.set_value(core * line, theirs.get_value(0))
    asc.data_cache_clean_and_invalid(entire_type=asc.CacheLine.ENTIRE_DATA_CACHE, dst=out_gm)


def launch():
    slots, out = np.zeros((CORES, 2 * BLOCK), np.int32), np.zeros((CORES, 2 * BLOCK), np.int32)
    kernel[CORES](slots, out)
    return out[:, 0]


if __name__ == "__main__":
    np.testing.assert_array_equal(launch(), [10, 20, 30, 0])
    print("scalar_cache: ok")
