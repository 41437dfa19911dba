"""`ib_set` and `ib_wait`: each core waits for the one before it alone, and passes on a count."""

import asc
import numpy as np

CORES = 4
BLOCK = 8  # 4-byte elements in 32 bytes


@asc.jit
def kernel(area: asc.GlobalAddress, counts: asc.GlobalAddress):
    area_gm = asc.GlobalTensor()
    area_gm.set_global_buffer(area)
    counts_gm = asc.GlobalTensor()
    counts_gm.set_global_buffer(counts)
    core = asc.get_block_idx()
    tile = asc.LocalTensorAuto(asc.float32, BLOCK)
    signal = asc.LocalTensorAuto(asc.int32, BLOCK)
    if core == 0:
        asc.duplicate(tile, 0.0, BLOCK)
    else:
        asc.ib_wait(area_gm, signal, core - 1, 0)
        asc.data_copy(tile, counts_gm[(core - 1) * BLOCK :], BLOCK)
    asc.adds(tile, tile, 1.0, BLOCK)
    asc.data_copy(counts_gm[core * BLOCK :], tile, BLOCK)
    if core < CORES - 1:
        asc.ib_set(area_gm, signal, core, 0)


def launch():
    counts = np.zeros((CORES, BLOCK), np.float32)
    kernel[CORES](np.zeros(CORES * BLOCK, np.int32), counts)
    return counts[:, 0]


if __name__ == "__main__":
    np.testing.assert_array_equal(launch(), [1, 2, 3, 4])
    print("handshake: ok")
