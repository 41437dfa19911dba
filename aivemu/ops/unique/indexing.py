"""The composed route's kernels that move data by index."""

from __future__ import annotations

import aivemu.asc as asc
from aivemu.ops import UbLayout
from aivemu.ops.shared.tiles import Spread, own_tiles


class Matrix(asc.Struct):
    width = asc.Field(asc.int64, unit="elements", doc="of a row of the input")


class Packing(asc.Struct):
    width = asc.Field(asc.int64, unit="elements", doc="of a row of the input")
    words = asc.Field(asc.int64, unit="words", doc="of a row of the output")
    columns = asc.Field(asc.uint8, unit="elements", doc="packed into a word")
    bits = asc.Field(asc.uint8, unit="bits", doc="of each")


@asc.jit(auto_sync=False)
def scatter_elements(
    x: asc.GlobalAddress, index: asc.GlobalAddress, out: asc.GlobalAddress, t: Spread, layout: UbLayout
) -> None:
    """out[index[i]] = x[i]."""
    ub = layout.allocate(asc.TPipe())
    source, places, result = asc.GlobalTensor(x), asc.GlobalTensor(index), asc.GlobalTensor(out)
    for start, count in own_tiles(t):
        asc.load(ub.values, source[start:], count)
        asc.load(ub.places, places[start:], count)
        asc.fence(asc.HardEvent.MTE2_V)
        asc.simt_scatter(result, ub.values, ub.places, count)
        asc.fence(asc.HardEvent.V_MTE2)
        asc.progress(start % int(t.share), t.share)


@asc.jit(auto_sync=False)
def gather_rows(
    x: asc.GlobalAddress, index: asc.GlobalAddress, out: asc.GlobalAddress, m: Matrix, t: Spread, layout: UbLayout
) -> None:
    """out[i, :] = x[index[i], :]."""
    ub = layout.allocate(asc.TPipe())
    source, rows, result = asc.GlobalTensor(x), asc.GlobalTensor(index), asc.GlobalTensor(out)
    for start, count in own_tiles(t):
        asc.lane_index(ub.places, count, start, shape=(m.width,), strides=(1, 0))
        asc.simt_gather(ub.rows, rows, ub.places, count)
        asc.lane_map("mul", ub.rows, ub.rows, m.width, count)
        asc.lane_index(ub.places, count, start, shape=(m.width,), strides=(0, 1))
        asc.lane_map("add", ub.places, ub.places, ub.rows, count)
        asc.simt_gather(ub.values, source, ub.places, count)
        asc.fence(asc.HardEvent.V_MTE3)
        asc.store(result[start:], ub.values, count)
        asc.fence(asc.HardEvent.MTE3_V)


@asc.jit(auto_sync=False)
def pack_keys(x: asc.GlobalAddress, out: asc.GlobalAddress, p: Packing, t: Spread, layout: UbLayout) -> None:
    """Pack the keys of neighbouring columns into 64-bit words, which order as those columns do, left to right.

    A row's last word repeats the last column where it runs out.
    """
    ub = layout.allocate(asc.TPipe())
    source, result = asc.GlobalTensor(x), asc.GlobalTensor(out)
    for start, count in own_tiles(t):
        asc.lane_index(ub.last, count, start, (p.words,), (p.width, 0), offset=p.width - 1)
        asc.lane_fill(ub.words, 0, count)
        for column in range(p.columns):
            asc.lane_index(ub.places, count, start, (p.words,), (p.width, p.columns), offset=column)
            asc.lane_map("min", ub.places, ub.places, ub.last, count)
            asc.simt_gather(ub.values, source, ub.places, count)
            asc.radix_key(ub.keys, ub.values, count)
            asc.lane_map("shl", ub.words, ub.words, p.bits, count)
            asc.lane_map("or", ub.words, ub.words, ub.keys, count)
        asc.fence(asc.HardEvent.V_MTE3)
        asc.store(result[start:], ub.words, count)
        asc.fence(asc.HardEvent.MTE3_V)
