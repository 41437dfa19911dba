"""A loop polls a word that another core stores. The checker takes it for plain data until it is declared."""

import numpy as np
from show import show

import aivemu.asc as asc


@asc.jit
def buggy(ready: asc.GlobalAddress):
    ready_gm, flag = asc.GlobalTensor(ready), asc.TPipe().buffer(asc.int32, 1)
    flag.set_value(0, asc.get_block_idx())
    if asc.get_block_idx() == 1:
        asc.store(ready_gm, flag, 1)  # finding: gm-race
    while flag.get_value(0) == 0:
        asc.load(flag, ready_gm, 1)  # finding: gm-race


@asc.jit
def fixed(ready: asc.GlobalAddress):
    ready_gm, flag = asc.GlobalTensor(ready), asc.TPipe().buffer(asc.int32, 1)
    asc.sync_words(ready_gm)
    flag.set_value(0, asc.get_block_idx())
    if asc.get_block_idx() == 1:
        asc.store(ready_gm, flag, 1)
    while flag.get_value(0) == 0:
        asc.load(flag, ready_gm, 1)


def run(kernel):
    ready = np.zeros(1, np.int32)
    kernel[2](ready)
    np.testing.assert_array_equal(ready, 1)


if __name__ == "__main__":
    show(run, buggy, fixed)
