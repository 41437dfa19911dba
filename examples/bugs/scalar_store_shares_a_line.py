"""A scalar store sets the last word while SIMT threads write its neighbours. The cache writes back the whole line.

After EmbeddingBag, hicann/ops-nn 414ae0995.
"""

import numpy as np
from show import show

import aivemu.asc as asc

BAGS = 8


@asc.jit
def buggy(offsets: asc.GlobalAddress):
    offsets_gm, pipe = asc.GlobalTensor(offsets), asc.TPipe()
    index = pipe.buffer(asc.int32, BAGS)
    asc.lane_index(index, BAGS)
    asc.simt_scatter(offsets_gm, index, index, BAGS)  # finding: stale-cache
    offsets_gm.set_value(BAGS, 99)  # finding: stale-cache


@asc.jit
def fixed(offsets: asc.GlobalAddress):
    offsets_gm, pipe = asc.GlobalTensor(offsets), asc.TPipe()
    index, last = pipe.buffer(asc.int32, BAGS), pipe.buffer(asc.int32, 1)
    asc.lane_index(index, BAGS)
    asc.simt_scatter(offsets_gm, index, index, BAGS)
    last.set_value(0, 99)
    asc.store(offsets_gm[BAGS:], last, 1)


def run(kernel):
    offsets = np.zeros(BAGS + 1, np.int32)
    kernel[1](offsets)
    np.testing.assert_array_equal(offsets, [*range(BAGS), 99])


if __name__ == "__main__":
    show(run, buggy, fixed)
