"""How Neg shares its elements among the cores, and its UB among its buffers."""

from __future__ import annotations

import aivemu.asc as asc
from aivemu.base.arith import align_down, ceil_div
from aivemu.base.dtypes import DType, bfloat16, float16, float32, int8, int16, int32, int64, uint8
from aivemu.base.soc import BLOCK_BYTES, Soc, Target
from aivemu.ops import Queue, UbLayout
from aivemu.ops.neg.arithmetic import INT64_A_REPEAT, method_for

UB_PARTS = {float16: 4, bfloat16: 6, float32: 4, int8: 8, uint8: 10, int16: 4, int32: 4, int64: 7}
"""A tile is this fraction of the UB: two parts for each queue, and the rest for temporaries."""

_MAX_REPEATS = 255


class NegTiling(asc.Struct):
    total = asc.Field(asc.int64, unit="elements", doc="the whole tensor")
    share = asc.Field(asc.int64, unit="elements", doc="what every core takes")
    big_cores = asc.Field(asc.int32, unit="cores", doc="the first cores, which take one granule more")
    granule = asc.Field(asc.int32, unit="elements", doc="a 32-byte block; for int64, one element")
    tile = asc.Field(asc.int32, unit="elements", doc="one buffer of a queue")

    def range_of(self, core: int) -> range:
        """The elements of one core, for the kernel and the plan alike."""
        start, stop = (self.share * each + self.granule * min(each, self.big_cores) for each in (core, core + 1))
        return range(start, min(stop, self.total))


def granule(dtype: DType) -> int:
    return 1 if dtype is int64 else BLOCK_BYTES // dtype.itemsize


def tile_elements(dtype: DType, target: Target) -> int:
    tile = align_down(target.ub_size // UB_PARTS[dtype]) // dtype.itemsize
    if dtype is int64:
        return INT64_A_REPEAT * min(max(tile // INT64_A_REPEAT, 1), _MAX_REPEATS)
    return tile


def neg_tiling(total: int, dtype: DType, target: Target) -> tuple[NegTiling, list[range]]:
    """The tiling, and each core's elements: one core if they fit a tile, or else an even split of the granules."""
    tile, granules = tile_elements(dtype, target), ceil_div(total, granule(dtype))
    cores = 1 if total <= tile else min(target.cores, granules)
    each, extra = divmod(granules, cores)
    tiling = NegTiling(total=total, share=each * granule(dtype), big_cores=extra, granule=granule(dtype), tile=tile)
    return tiling, [tiling.range_of(core) for core in range(cores)]


def ub_layout(dtype: DType, tile: int, soc: Soc) -> UbLayout:
    return UbLayout(
        simt=False,
        inputs=Queue(asc.TPosition.VECIN, dtype, tile, depth=2),
        outputs=Queue(asc.TPosition.VECOUT, dtype, tile, depth=2),
        **{name: (wide, tile) for name, wide in method_for(dtype, soc).temporaries.items()},
    )
