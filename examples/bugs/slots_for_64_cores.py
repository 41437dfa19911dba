"""The workspace has one 8-byte slot a core, sized by a constant for 64 cores. This chip has more.

After RepeatInterleaveGrad, hicann/ops-nn 6f2c99daa.
"""

import numpy as np
from show import show

import aivemu.asc as asc

BLOCKS = 72


@asc.jit
def store_partial_sums(workspace: asc.GlobalAddress):
    core, partial = asc.get_block_idx(), asc.TPipe().buffer(asc.int64, 1)
    partial.set_value(0, core)
    asc.store(asc.GlobalTensor(workspace + core), partial, 1)  # finding: out-of-bounds


def buggy():
    return 64


def fixed():
    return BLOCKS


def run(slots):
    workspace = np.zeros(slots(), np.int64)
    store_partial_sums[BLOCKS](workspace)
    np.testing.assert_array_equal(workspace, np.arange(BLOCKS))


if __name__ == "__main__":
    show(run, buggy, fixed)
