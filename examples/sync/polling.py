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
    pipe = asc.TPipe()
    tile, seen = pipe.buffer(asc.float32, BLOCK), pipe.buffer(asc.int32, BLOCK)
    if core == 0:
        asc.duplicate(tile, 7.0, BLOCK)
        asc.duplicate(seen, 1, BLOCK)
        asc.fence(asc.HardEvent.V_MTE3)
        asc.data_copy(shared_gm, tile, BLOCK)
        # Two stores may land in either order, and the flag must be the later.
        asc.pipe_barrier(asc.PipeID.PIPE_MTE3)
        asc.data_copy(flag_gm, seen, BLOCK)
    else:
        while True:
            asc.data_copy(seen, flag_gm, BLOCK)
            asc.fence(asc.HardEvent.MTE2_S)
            if seen.get_value(0):
                break
        asc.data_copy(tile, shared_gm, BLOCK)
        asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.data_copy(out_gm[core * BLOCK :], tile, BLOCK)


def launch():
    out = np.zeros((CORES, BLOCK), np.float32)
    kernel[CORES](np.zeros(BLOCK, np.int32), np.zeros(BLOCK, np.float32), out)
    return out[:, 0]


if __name__ == "__main__":
    np.testing.assert_array_equal(launch(), [7] * CORES)
    print("polling: ok")
