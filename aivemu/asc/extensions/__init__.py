"""Library primitives beyond pyasc, on every SoC. Each is one instruction; all but `atomic_add` run on V."""

from aivemu.asc.extensions.keys import radix_digit, radix_key, radix_value
from aivemu.asc.extensions.lanes import lane_cast, lane_compare, lane_fill, lane_index, lane_map, lane_select
from aivemu.asc.extensions.moves import (
    compact,
    lane_gather,
    lane_scatter,
    simt_gather,
    simt_scatter,
    simt_scatter_buckets,
)
from aivemu.asc.extensions.sorting import tile_sort, tile_sort_bytes
from aivemu.asc.extensions.sums import atomic_add, histogram, lane_reduce, prefix_sum

__all__ = [
    "atomic_add",
    "compact",
    "histogram",
    "lane_cast",
    "lane_compare",
    "lane_fill",
    "lane_gather",
    "lane_index",
    "lane_map",
    "lane_reduce",
    "lane_scatter",
    "lane_select",
    "prefix_sum",
    "radix_digit",
    "radix_key",
    "radix_value",
    "simt_gather",
    "simt_scatter",
    "simt_scatter_buckets",
    "tile_sort",
    "tile_sort_bytes",
]
