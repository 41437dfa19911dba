"""Dependent vector instructions follow one another. With automatic sync off, only the 950 keeps them in order.

After MaskedSelectV3, hicann/ops-math b848e406b.
"""

import numpy as np
from show import show

import aivemu.asc as asc

DEVICE = {"soc": "910B"}
N = 64


@asc.jit(auto_sync=False)
def buggy(out: asc.GlobalAddress):
    pipe = asc.TPipe()
    floats, integers, halves = (pipe.buffer(dtype, N) for dtype in (asc.float32, asc.int32, asc.int32))
    asc.duplicate(floats, 12.0, N)  # finding: pipe-race
    asc.cast(integers, floats, asc.RoundMode.CAST_RINT, N)  # finding: pipe-race
    asc.shift_right(halves, integers, 1, N)  # finding: pipe-race
    asc.add(integers, integers, halves, N)  # finding: pipe-race
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(out), integers, N)


@asc.jit(auto_sync=False)
def fixed(out: asc.GlobalAddress):
    pipe = asc.TPipe()
    floats, integers, halves = (pipe.buffer(dtype, N) for dtype in (asc.float32, asc.int32, asc.int32))
    asc.duplicate(floats, 12.0, N)
    asc.pipe_barrier(asc.PipeID.PIPE_V)
    asc.cast(integers, floats, asc.RoundMode.CAST_RINT, N)
    asc.pipe_barrier(asc.PipeID.PIPE_V)
    asc.shift_right(halves, integers, 1, N)
    asc.pipe_barrier(asc.PipeID.PIPE_V)
    asc.add(integers, integers, halves, N)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(out), integers, N)


def run(kernel):
    out = np.zeros(N, np.int32)
    kernel[1](out)
    np.testing.assert_array_equal(out, 18)


if __name__ == "__main__":
    show(run, buggy, fixed, **DEVICE)
