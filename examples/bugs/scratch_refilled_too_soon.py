"""Two GM areas are filled through one UB scratch. V writes the second value while MTE3 still reads the first.

After InplaceIndexAdd, hicann/ops-nn 13a343de6.
"""

import numpy as np
from show import show

import aivemu.asc as asc

N = 64


@asc.jit
def buggy(sums: asc.GlobalAddress, owners: asc.GlobalAddress):
    scratch = asc.TPipe().buffer(asc.int32, N)
    asc.duplicate(scratch, 0, N)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(sums), scratch, N)  # finding: pipe-race
    asc.duplicate(scratch, -1, N)  # finding: pipe-race
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(owners), scratch, N)


@asc.jit
def fixed(sums: asc.GlobalAddress, owners: asc.GlobalAddress):
    scratch = asc.TPipe().buffer(asc.int32, N)
    asc.duplicate(scratch, 0, N)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(sums), scratch, N)
    asc.fence(asc.HardEvent.MTE3_V)
    asc.duplicate(scratch, -1, N)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(owners), scratch, N)


def run(kernel):
    sums, owners = np.ones((2, N), np.int32)
    kernel[1](sums, owners)
    np.testing.assert_array_equal(sums, 0)
    np.testing.assert_array_equal(owners, -1)


if __name__ == "__main__":
    show(run, buggy, fixed)
