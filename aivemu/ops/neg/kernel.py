"""Neg's kernel. Each core streams its own elements through the UB, a tile at a time.

Three pipes work at once: MTE2 copies a tile in, V negates the one before, and MTE3 copies out the one before that.
The two queues are all that orders them. Each has two buffers, so a pipe fills one while the next drains the other.
"""

from __future__ import annotations

import aivemu.asc as asc
from aivemu.ops import UbLayout
from aivemu.ops.neg.arithmetic import method_for
from aivemu.ops.neg.tiling import NegTiling
from aivemu.ops.shared.tiles import tiles


@asc.jit(auto_sync=False)
def neg(x: asc.GlobalAddress, y: asc.GlobalAddress, tiling: NegTiling, layout: UbLayout) -> None:
    x_gm, y_gm, dtype = asc.GlobalTensor(x), asc.GlobalTensor(y), x.dtype
    ub = layout.allocate(asc.TPipe())
    negate = method_for(dtype, asc.get_soc()).negate
    mine = tiling.range_of(asc.get_block_idx())

    for start, count in tiles(mine.start, mine.stop, tiling.tile):
        # Copy in. alloc_tensor waits until V has finished with the buffer's last tile.
        x_tile = ub.inputs.alloc_tensor(dtype)
        asc.load(x_tile, x_gm[start:], count)
        ub.inputs.enque(x_tile)

        # Compute. deque waits for the copy in, and alloc_tensor for the buffer's last copy out.
        x_tile, y_tile = ub.inputs.deque(dtype), ub.outputs.alloc_tensor(dtype)
        negate(y_tile, x_tile, count, ub)
        ub.outputs.enque(y_tile)
        ub.inputs.free_tensor(x_tile)

        # Copy out, exact to the byte: a ragged tail must not spill onto what follows it.
        y_tile = ub.outputs.deque(dtype)
        asc.store(y_gm[start:], y_tile, count)
        ub.outputs.free_tensor(y_tile)
