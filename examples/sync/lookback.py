"""`publish` and `wait_words` (extensions): a prefix sum in which each core sleeps until the total before it is out."""

import numpy as np

import aivemu.asc as asc

CORES = 4
BLOCK = 8  # 4-byte elements in 32 bytes


@asc.jit
def kernel(totals: asc.GlobalAddress):
    core = asc.get_block_idx()
    totals_gm = asc.GlobalTensor(totals)
    word = asc.LocalTensorAuto(asc.int32, BLOCK)
    before = 0
    if core > 0:
        # A total is never 0, so the word is its own ready flag.
        before = asc.wait_words(word, totals_gm[core - 1 :], 1)
    asc.duplicate(word, before + core + 1, BLOCK)
    asc.publish(totals_gm[core:], word, 1)


def launch():
    totals = np.zeros(CORES, np.int32)
    kernel[CORES](totals)
    return totals


if __name__ == "__main__":
    np.testing.assert_array_equal(launch(), [1, 3, 6, 10])
    print("lookback: ok")
