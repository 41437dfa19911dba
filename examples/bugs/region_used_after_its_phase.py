"""A region is declared for phase 0 alone, so its bytes may be reused after the barrier. The kernel reads it there."""

import numpy as np
from show import show

import aivemu
import aivemu.asc as asc

CORES = 4


@asc.jit
def share_counts(workspace: asc.GlobalAddress, out: asc.GlobalAddress):
    core, counts = asc.get_block_idx(), workspace.region("counts", asc.int32)
    tile = asc.TPipe().buffer(asc.int32, CORES)
    tile.set_value(0, core)
    asc.store(counts[core:], tile, 1)
    asc.sync_all()
    asc.load(tile, counts, CORES)  # finding: workspace-overlap
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.store(asc.GlobalTensor(out + core * CORES), tile, CORES)


def buggy():
    return {"counts": (0, 4 * CORES, range(1))}


def fixed():
    return {"counts": (0, 4 * CORES, range(2))}


def run(regions):
    out = np.zeros((CORES, CORES), np.int32)
    share_counts[CORES](aivemu.current_device().workspace(4 * CORES, regions()), out)
    np.testing.assert_array_equal(out, [range(CORES)] * CORES)


if __name__ == "__main__":
    show(run, buggy, fixed)
