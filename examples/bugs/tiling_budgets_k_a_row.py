"""The tiling budgets k elements a row for the input buffer. The kernel needs a whole tile's length a row.

After TopKV2, hicann/ops-math fdee8dede.
"""

import numpy as np
from show import show

import aivemu.asc as asc

UB_BYTES, ROWS, LENGTH, KEPT = 192 * 1024, 64, 2048, 8


@asc.jit
def keep_row_heads(x: asc.GlobalAddress, out: asc.GlobalAddress, rows_a_tile: int):
    tile = asc.TPipe().buffer(asc.float32, rows_a_tile * LENGTH)  # finding: ub-overflow
    for row in range(0, ROWS, rows_a_tile):
        rows = min(rows_a_tile, ROWS - row)
        asc.data_copy(tile, asc.GlobalTensor(x + row * LENGTH), rows * LENGTH)
        asc.fence(asc.HardEvent.MTE2_MTE3)
        asc.data_copy(asc.GlobalTensor(out + row * KEPT), tile, asc.DataCopyParams(rows, 1, LENGTH // 8 - 1, 0))
        asc.fence(asc.HardEvent.MTE3_MTE2)


def buggy():
    return min(ROWS, UB_BYTES // (4 * KEPT))


def fixed():
    return min(ROWS, UB_BYTES // (4 * LENGTH))


def run(rows_a_tile):
    x, out = np.random.default_rng(0).random((ROWS, LENGTH), np.float32), np.zeros((ROWS, KEPT), np.float32)
    keep_row_heads[1](x, out, rows_a_tile())
    np.testing.assert_array_equal(out, x[:, :KEPT])


if __name__ == "__main__":
    show(run, buggy, fixed)
