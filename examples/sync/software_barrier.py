"""The software barrier: `sync_all` over a zeroed GM area of 32 bytes a core. Core 0 broadcasts a tile through it."""

import asc
import numpy as np

CORES = 4
BLOCK = 8  # 4-byte elements in 32 bytes


@asc.jit
def kernel(area: asc.GlobalAddress, shared: asc.GlobalAddress, out: asc.GlobalAddress):
    area_gm = asc.GlobalTensor()
    area_gm.set_global_buffer(area)
    shared_gm = asc.GlobalTensor()
    shared_gm.set_global_buffer(shared)
    out_gm = asc.GlobalTensor()
    out_gm.set_global_buffer(out)
    core = asc.get_block_idx()
    tile = asc.LocalTensorAuto(asc.float32, BLOCK)
    arrivals = asc.LocalTensorAuto(asc.int32, CORES * BLOCK)
    asc.duplicate(tile, core + 7, BLOCK)
    if core == 0:
        asc.data_copy(shared_gm, tile, BLOCK)
    asc.sync_all(area_gm, arrivals, CORES)
    asc.data_copy(tile, shared_gm, BLOCK)
    asc.data_copy(out_gm[core * BLOCK :], tile, BLOCK)


def launch():
    out = np.zeros((CORES, BLOCK), np.float32)
    kernel[CORES](np.zeros(CORES * BLOCK, np.int32), np.zeros(BLOCK, np.float32), out)
    return out[:, 0]


if __name__ == "__main__":
    np.testing.assert_array_equal(launch(), [7] * CORES)
    print("software_barrier: ok")
