"""Kernels as a user would plug them in: each core stores a number, and then reads its neighbour's."""

import numpy as np

import aivemu
import aivemu.asc as asc
from aivemu import stress


@asc.jit(auto_sync=False)
def rotate_kernel(x, y, ws, n, barrier: asc.ConstExpr[bool]):
    core, cores = asc.get_block_idx(), asc.get_block_num()
    pipe, slots = asc.TPipe(), ws.region("slots", asc.int32)
    mine, theirs = pipe.buffer(asc.int32, n), pipe.buffer(asc.int32, n)
    asc.load(mine, asc.GlobalTensor(x)[core * n :], n)
    asc.fence(asc.HardEvent.MTE2_V)
    asc.adds(mine, mine, 1, n)
    asc.pipe_barrier(asc.PipeID.PIPE_V)  # needed off the 950
    asc.adds(mine, mine, 1, n)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.store(slots[core * n :], mine, n)
    if barrier:
        asc.sync_all()
    asc.fence(asc.HardEvent.MTE3_MTE2)  # redundant after the barrier
    asc.load(theirs, slots[(core + 1) % cores * n :], n)
    asc.fence(asc.HardEvent.MTE2_MTE3)
    asc.store(asc.GlobalTensor(y)[core * n :], theirs, n)


def rotate(x, barrier=True):
    y = np.zeros_like(x)
    regions = {"slots": (0, x.nbytes), "unused": (x.nbytes, 64)}
    workspace = aivemu.current_device().workspace(x.nbytes + 64, regions)
    rotate_kernel[len(x)](x, y, workspace, x.shape[1], barrier)
    return y


def generate(draw):
    return draw.array((draw.cores, draw.integer("n", 1, 200, near={"a block": 8})), "int32")


def reference(x):
    return np.roll(x + 2, -1, 0)


def wrong_from_37(x):
    return rotate(x) + (x.shape[1] >= 37)


sound = stress.Kernel(rotate, generate, reference)
racy = stress.Kernel(lambda x: rotate(x, barrier=False), generate, reference, name="racy")
wrong = stress.Kernel(wrong_from_37, generate, reference)
