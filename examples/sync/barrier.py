"""The hardware barrier: each core writes its slot, and after `sync_all` reads its neighbour's.

Run it with: aivemu exec examples/sync/barrier.py
"""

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
    tile = asc.LocalTensorAuto(asc.float32, BLOCK)
    asc.duplicate(tile, core, BLOCK)
    asc.data_copy(slots_gm[core * BLOCK :], tile, BLOCK)
    asc.sync_all()
    asc.data_copy(tile, slots_gm[(core + 1) % CORES * BLOCK :], BLOCK)
    asc.data_copy(out_gm[core * BLOCK :], tile, BLOCK)


def launch():
    slots, out = np.zeros((2, CORES, BLOCK), np.float32)
    kernel[CORES](slots, out)
    return out[:, 0]


if __name__ == "__main__":
    np.testing.assert_array_equal(launch(), [1, 2, 3, 0])
    print("barrier: ok")
