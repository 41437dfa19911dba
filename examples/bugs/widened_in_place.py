"""A 16-bit tile is widened to float32 from the same start address, so results overwrite input that is still unread.

After SwigluGroupQuantGrad, hicann/ops-nn 8636fb4dd.
"""

import numpy as np
from show import show

import aivemu.asc as asc

N = 256


@asc.jit
def buggy(x: asc.GlobalAddress, out: asc.GlobalAddress):
    pipe = asc.TPipe()
    wide = pipe.buffer(asc.float32, N)
    narrow = wide.reinterpret_cast(asc.float16)
    asc.data_copy(narrow, asc.GlobalTensor(x), N)
    asc.fence(asc.HardEvent.MTE2_V)
    asc.cast(wide, narrow, asc.RoundMode.CAST_NONE, N)  # finding: bad-operand
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(out), wide, N)


@asc.jit
def fixed(x: asc.GlobalAddress, out: asc.GlobalAddress):
    pipe = asc.TPipe()
    wide = pipe.buffer(asc.float32, N)
    narrow = pipe.buffer(asc.float16, N)
    asc.data_copy(narrow, asc.GlobalTensor(x), N)
    asc.fence(asc.HardEvent.MTE2_V)
    asc.cast(wide, narrow, asc.RoundMode.CAST_NONE, N)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(out), wide, N)


def run(kernel):
    x, out = np.arange(N, dtype=np.float16), np.zeros(N, np.float32)
    kernel[1](x, out)
    np.testing.assert_array_equal(out, x)


if __name__ == "__main__":
    show(run, buggy, fixed)
