"""The tiling multiplies dimensions together into an int32 field, which a large shape does not fit.

After OneHot, hicann/ops-math b4097cd9c.
"""

import numpy as np
from show import show

import aivemu.asc as asc

INDICES, DEPTH = 1 << 20, 1 << 12


@asc.jit
def report_size(tiling, out: asc.GlobalAddress):
    asc.GlobalTensor(out).set_value(0, tiling.elements)


def buggy():
    class Tiling(asc.Struct):
        elements = asc.Field(asc.int32)

    return Tiling(elements=INDICES * DEPTH)  # finding: int-overflow


def fixed():
    class Tiling(asc.Struct):
        elements = asc.Field(asc.int64)

    return Tiling(elements=INDICES * DEPTH)


def run(tiling):
    out = np.zeros(1, np.int64)
    report_size[1](tiling(), out)
    np.testing.assert_array_equal(out, INDICES * DEPTH)


if __name__ == "__main__":
    show(run, buggy, fixed)
