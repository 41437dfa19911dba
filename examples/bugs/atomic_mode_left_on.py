"""Atomic add is switched on for one store and never off, so every later store adds too.

After HistogramV2, hicann/ops-math 2cc30d578.
"""

import numpy as np
from show import show

import aivemu.asc as asc

CORES, BINS = 4, 8


@asc.jit
def buggy(histogram: asc.GlobalAddress):
    counts = asc.TPipe().buffer(asc.int32, BINS)
    asc.duplicate(counts, 1, BINS)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.set_atomic_add(asc.int32)  # finding: flag-misuse
    asc.data_copy(asc.GlobalTensor(histogram), counts, BINS)


@asc.jit
def fixed(histogram: asc.GlobalAddress):
    counts = asc.TPipe().buffer(asc.int32, BINS)
    asc.duplicate(counts, 1, BINS)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.set_atomic_add(asc.int32)
    asc.data_copy(asc.GlobalTensor(histogram), counts, BINS)
    asc.set_atomic_none()


def run(kernel):
    histogram = np.zeros(BINS, np.int32)
    kernel[CORES](histogram)
    np.testing.assert_array_equal(histogram, CORES)


if __name__ == "__main__":
    show(run, buggy, fixed)
