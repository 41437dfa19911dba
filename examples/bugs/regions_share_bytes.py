"""The first region is rounded up to 32 bytes and the second's offset is not. The host sees it before any core runs."""

import numpy as np
from show import show

import aivemu
import aivemu.asc as asc

N, ROUNDED = 12, 16


@asc.jit
def fill_regions(workspace: asc.GlobalAddress):
    tile = asc.TPipe().buffer(asc.int32, ROUNDED)
    asc.duplicate(tile, 5, ROUNDED)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(workspace.region("values", asc.int32), tile, ROUNDED)
    asc.data_copy(workspace.region("indices", asc.int32), tile, ROUNDED)


def buggy():
    return {"values": (0, 4 * ROUNDED), "indices": (4 * N, 4 * ROUNDED)}


def fixed():
    return {"values": (0, 4 * ROUNDED), "indices": (4 * ROUNDED, 4 * ROUNDED)}


def run(regions):
    workspace = aivemu.current_device().workspace(8 * ROUNDED, regions(), "int32")
    fill_regions[1](workspace)  # finding: workspace-overlap
    np.testing.assert_array_equal(workspace.numpy(), 5)


if __name__ == "__main__":
    show(run, buggy, fixed)
