"""Atomic stores: every core adds to the same tile, and needs no order."""

import asc
import numpy as np

CORES = 4
BLOCK = 8  # 4-byte elements in 32 bytes


@asc.jit
def kernel(total: asc.GlobalAddress):
    total_gm = asc.GlobalTensor()
    total_gm.set_global_buffer(total)
    tile = asc.LocalTensorAuto(asc.float32, BLOCK)
    asc.duplicate(tile, asc.get_block_idx() + 1, BLOCK)
    asc.set_atomic_add(asc.float32)
    asc.data_copy(total_gm, tile, BLOCK)
    asc.set_atomic_none()


def launch():
    total = np.zeros(BLOCK, np.float32)
    kernel[CORES](total)
    return total


if __name__ == "__main__":
    np.testing.assert_array_equal(launch(), [10] * BLOCK)
    print("atomic_add: ok")
