"""A hand-written polling loop. `sync_words` (an extension) tells the checker that the flag carries order."""

import numpy as np

import aivemu.asc as asc

CORES = 4
BLOCK = 8  # 4-byte elements in 32 bytes


@asc.jit
def kernel(flag: asc.GlobalAddress, shared: asc.GlobalAddress, out: asc.GlobalAddress):
    core = asc.get_block_idx()
    flag_gm, shared_gm, out_gm = asc.GlobalTensor(flag), asc.GlobalTensor(shared), asc.GlobalTensor(out)
    asc.sync_words(flag_gm)
    tile, seen = asc.LocalTensorAuto(asc.float32, BLOCK), asc.LocalTensorAuto(asc.int32, BLOCK)
    asc.duplicate(seen, int(core == 0), BLOCK)
    if core == 0:
        asc.duplicate(tile, 7.0, BLOCK)
        asc.data_copy(shared_gm, tile, BLOCK)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy(flag_gm, seen, BLOCK)
    while seen.get_value(0) == 0:
        asc.data_copy(seen, flag_gm, BLOCK)
    asc.data_copy(tile, shared_gm, BLOCK)
    asc.data_copy(out_gm[core * BLOCK :], tile, BLOCK)


def launch():
    out = np.zeros((CORES, BLOCK), np.float32)
    kernel[CORES](np.zeros(BLOCK, np.int32), np.zeros(BLOCK, np.float32), out)
    return out[:, 0]


if __name__ == "__main__":
    np.testing.assert_array_equal(launch(), [7] * CORES)
    print("polling: ok")
