"""A kernel with a barrier is launched with more blocks than cores, so the running ones wait for some that cannot start.

After MaxPoolGrad, hicann/ops-nn d35e5342a.
"""

import numpy as np
from show import show

import aivemu.asc as asc

CORES, ROWS = 4, 6


@asc.jit
def number_rows(out: asc.GlobalAddress):
    numbers = asc.TPipe().buffer(asc.int32, 8 * ROWS)
    for row in range(asc.get_block_idx(), ROWS, asc.get_block_num()):
        numbers.set_value(8 * row, row)
        asc.store(asc.GlobalTensor(out + row), numbers[8 * row :], 1)
    asc.sync_all()  # finding: deadlock


def buggy():
    return ROWS


def fixed():
    return min(ROWS, CORES)


def run(blocks):
    out = np.zeros(ROWS, np.int32)
    number_rows[blocks()](out)
    np.testing.assert_array_equal(out, np.arange(ROWS))


if __name__ == "__main__":
    show(run, buggy, fixed)
