"""A cross-core flag in mode 1: the two vector cores of an AI Core swap tiles, and wait only for each other."""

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
    partner = core + 1 - core % 2 * 2
    mine = asc.LocalTensor(asc.float32, asc.TPosition.VECOUT, 0, BLOCK)
    theirs = asc.LocalTensor(asc.float32, asc.TPosition.VECIN, 32, BLOCK)
    asc.duplicate(mine, core, BLOCK)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(slots_gm[core * BLOCK :], mine, BLOCK)
    # Set on MTE3, so that the flag follows the store.
    asc.cross_core_set_flag(flag_id=3, mode_id=1, pipe=asc.PipeID.PIPE_MTE3)
    asc.cross_core_wait_flag(flag_id=3, mode_id=1, pipe=asc.PipeID.PIPE_S)
    asc.data_copy(theirs, slots_gm[partner * BLOCK :], BLOCK)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(out_gm[core * BLOCK :], theirs, BLOCK)


def launch():
    slots, out = np.zeros((2, CORES, BLOCK), np.float32)
    kernel[CORES](slots, out)
    return out[:, 0]


if __name__ == "__main__":
    np.testing.assert_array_equal(launch(), [1, 0, 3, 2])
    print("cross_core_flag: ok")
