"""Two loads are announced on one event id. A flag is one bit, so the second set may be lost."""

import numpy as np
from show import show

import aivemu.asc as asc

N = 64


@asc.jit
def buggy(x: asc.GlobalAddress, y: asc.GlobalAddress):
    pipe = asc.TPipe()
    first, second = pipe.buffer(asc.float32, N), pipe.buffer(asc.float32, N)
    asc.data_copy(first, asc.GlobalTensor(x), N)
    asc.set_flag(asc.HardEvent.MTE2_V, 0)  # finding: flag-misuse
    asc.data_copy(second, asc.GlobalTensor(y), N)
    asc.set_flag(asc.HardEvent.MTE2_V, 0)  # finding: flag-misuse
    asc.wait_flag(asc.HardEvent.MTE2_V, 0)
    asc.muls(first, first, 2.0, N)
    asc.wait_flag(asc.HardEvent.MTE2_V, 0)
    asc.add(second, first, second, N)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(y), second, N)


@asc.jit
def fixed(x: asc.GlobalAddress, y: asc.GlobalAddress):
    pipe = asc.TPipe()
    first, second = pipe.buffer(asc.float32, N), pipe.buffer(asc.float32, N)
    asc.data_copy(first, asc.GlobalTensor(x), N)
    asc.set_flag(asc.HardEvent.MTE2_V, 0)
    asc.data_copy(second, asc.GlobalTensor(y), N)
    asc.set_flag(asc.HardEvent.MTE2_V, 1)
    asc.wait_flag(asc.HardEvent.MTE2_V, 0)
    asc.muls(first, first, 2.0, N)
    asc.wait_flag(asc.HardEvent.MTE2_V, 1)
    asc.add(second, first, second, N)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(y), second, N)


def run(kernel):
    x, y = np.ones((2, N), np.float32)
    kernel[1](x, y)
    np.testing.assert_array_equal(y, 3)


if __name__ == "__main__":
    show(run, buggy, fixed)
