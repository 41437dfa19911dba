"""A core's offset is core × length in uint32, which wraps at 2^32 elements and lands on the first core's slice.

After DynamicQuant, hicann/ops-nn 425c2e2f5. To stay small, the kernel stores one scale for each 2^31 elements.
"""

import numpy as np
from show import show

import aivemu.asc as asc

CORES, LENGTH = 4, 1 << 31


@asc.jit
def buggy(scales: asc.GlobalAddress, length: asc.uint32):
    core, scale = asc.get_block_idx(), asc.TPipe().buffer(asc.int32, 1)
    offset = core.cast(asc.uint32) * length  # finding: int-overflow
    scale.set_value(0, core)
    asc.store(asc.GlobalTensor(scales + offset // length), scale, 1)  # finding: int-overflow


@asc.jit
def fixed(scales: asc.GlobalAddress, length: asc.uint32):
    core, scale = asc.get_block_idx(), asc.TPipe().buffer(asc.int32, 1)
    offset = core.cast(asc.int64) * length
    scale.set_value(0, core)
    asc.store(asc.GlobalTensor(scales + offset // length), scale, 1)


def run(kernel):
    scales = np.zeros(CORES, np.int32)
    kernel[CORES](scales, LENGTH)
    np.testing.assert_array_equal(scales, np.arange(CORES))


if __name__ == "__main__":
    show(run, buggy, fixed)
