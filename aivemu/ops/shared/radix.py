"""The multi-core radix sorts: a byte a pass from the lowest, with a lookback across tiles.

Core i owns tiles i, i + cores, ... A tile learns where its buckets go from the earlier tiles of its row. It publishes
its 256 counts as an *aggregate*, adds up earlier aggregates until it meets a *prefix*, and publishes its own prefix:
where each of its buckets ends in the output. The top two bits of each word hold that state.
"""

from __future__ import annotations

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple

import aivemu.asc as asc
from aivemu.ops.shared.rows import SortMemory
from aivemu.ops.shared.tiles import block_index, tiles, vector_barrier

BINS = 256


class RadixTiling(asc.Struct):
    rows = asc.Field(asc.int64, unit="rows", doc="sorted separately")
    length = asc.Field(asc.int64, unit="elements", doc="of a row")
    descending = asc.Field(asc.uint8, unit="flag", doc="largest first")
    sort_cores = asc.Field(asc.uint32, unit="cores", doc="that sort; any others only meet the barriers")
    sort_tile = asc.Field(asc.uint16, unit="elements", doc="a tile; its histogram has 16 bits")
    sort_tiles = asc.Field(asc.uint32, unit="tiles", doc="of all rows")
    row_tiles = asc.Field(asc.uint32, unit="tiles", doc="of one row")
    tail = asc.Field(asc.uint16, unit="elements", doc="in a row's last tile")
    passes = asc.Field(asc.uint8, unit="bytes", doc="of a key, one a pass")
    counter_bytes = asc.Field(asc.uint8, unit="bytes", doc="of a global counter: uint32, or int64 from 2^30 elements")
    clear_per_core = asc.Field(asc.uint32, unit="counters", doc="of the lookback, that each core zeroes")


class States(NamedTuple):
    """A lookback word's fields, as values of its dtype."""

    aggregate: int
    prefix: int
    state_mask: int
    count_mask: int


STATES = {
    asc.uint32: States(1 << 30, 2 << 30, 3 << 30, (1 << 30) - 1),
    asc.int64: States(1 << 62, -(2 << 62), -(1 << 62), (1 << 62) - 1),
}


class Tile(NamedTuple):
    number: int
    row: int
    first: int
    """Its first element's place in the row."""
    length: int
    row_start: int


class Pass(NamedTuple):
    byte: int
    src: asc.GlobalTensor
    dst: asc.GlobalTensor
    src_indices: Any
    dst_indices: Any
    bases: asc.GlobalTensor
    """For each row, how many of its elements have each digit."""
    lookback: asc.GlobalTensor


def _own_tiles(t: RadixTiling) -> Iterator[Tile]:
    if block_index() < t.sort_cores:
        row_tiles = int(t.row_tiles)
        for number in range(block_index(), t.sort_tiles, t.sort_cores):
            row, place = divmod(number, row_tiles)
            length = t.tail if place == row_tiles - 1 else t.sort_tile
            yield Tile(number, row, place * int(t.sort_tile), length, t.length * row)


def _passes(gm: SortMemory, t: RadixTiling, counter: Any) -> Iterator[Pass]:
    """The arrays alternate so that the last pass writes the result."""
    bases, lookback = gm.workspace.region("bases", counter), gm.workspace.region("lookback", counter)
    src, src_indices = gm.source, None
    for byte in range(t.passes):
        dst, dst_indices = (gm.values, gm.indices) if (t.passes - byte) % 2 else (gm.spare, gm.spare_indices)
        words = lookback[byte * BINS * int(t.sort_tiles) :]
        yield Pass(byte, src, dst, src_indices, dst_indices, bases[byte * BINS * t.rows :], words)
        src, src_indices = dst, dst_indices


def _clear(gm: SortMemory, t: RadixTiling, ub: SimpleNamespace) -> None:
    """Zero the counters, and make every lookback word *unset*."""
    counter = ub.total.dtype
    zeros = ub.tmp.reinterpret_cast(counter)
    asc.lane_fill(zeros, 0, zeros.get_size())
    asc.fence(asc.HardEvent.V_MTE3)
    start = block_index() * t.clear_per_core
    for name, rows in (("bases", t.rows), ("lookback", t.sort_tiles)):
        area, words = gm.workspace.region(name, counter), int(rows) * int(t.passes) * BINS
        for first, count in tiles(start, min(start + t.clear_per_core, words), zeros.get_size()):
            asc.store(area[first:], zeros, count)
    asc.sync_all()


def _count_digits(t: RadixTiling, ub: SimpleNamespace, byte: int, tile: Tile) -> None:
    """ub.digits = the tile's key bytes; ub.counts = their histogram, and then its prefix sum."""
    asc.radix_digit(ub.digits, ub.values, tile.length, 8 * byte, descending=bool(t.descending))
    vector_barrier()
    asc.histogram(ub.counts, ub.digits, tile.length)
    vector_barrier()
    asc.prefix_sum(ub.counts[BINS:], ub.counts, BINS)


def _publish(p: Pass, ub: SimpleNamespace, tile: Tile, counts: asc.LocalTensor, state: int) -> None:
    asc.fence(asc.HardEvent.MTE3_V)
    asc.lane_map("or", ub.word, counts, state, BINS)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.publish(p.lookback[BINS * tile.number :], ub.word, BINS)


def _look_back(p: Pass, ub: SimpleNamespace, tile: Tile, states: States) -> None:
    """ub.total = where each of the tile's buckets ends in its row."""
    earlier, total = tile.number, ub.counts
    while True:
        earlier -= 1
        state = asc.wait_words(ub.seen, p.lookback[BINS * earlier :], BINS, mask=states.state_mask)
        asc.lane_map("add", ub.total, total, ub.seen, BINS)
        if state != states.aggregate:
            break
        total = ub.total
        asc.fence(asc.HardEvent.V_MTE2)
    vector_barrier()
    asc.lane_map("and", ub.total, ub.total, states.count_mask, BINS)


def _start_row(p: Pass, ub: SimpleNamespace, tile: Tile) -> None:
    """The same for a row's first tile, whose buckets start where the row's do."""
    asc.load(ub.seen, p.bases[BINS * tile.row :], BINS)
    asc.fence(asc.HardEvent.MTE2_V)
    asc.prefix_sum(ub.total, ub.seen, BINS, exclusive=True)
    vector_barrier()
    asc.lane_map("add", ub.total, ub.total, ub.counts, BINS)


def _load_tile(p: Pass, ub: SimpleNamespace, tile: Tile) -> None:
    start = tile.row_start + tile.first
    asc.load(ub.values, p.src[start:], tile.length)
    if p.src_indices is not None:
        asc.load(ub.indices, p.src_indices[start:], tile.length)
    asc.fence(asc.HardEvent.MTE2_V)
    if p.src_indices is None and p.dst_indices is not None:
        asc.lane_index(ub.indices, tile.length, tile.first)


def _scatter(p: Pass, ub: SimpleNamespace, tile: Tile) -> None:
    """Move a loaded and counted tile to its place in the pass's output."""
    states = STATES[ub.total.dtype]
    if tile.first:
        _publish(p, ub, tile, ub.counts, states.aggregate)
    asc.tile_sort(None, ub.order, ub.digits, ub.tmp, tile.length)
    if tile.first:
        _look_back(p, ub, tile, states)
    else:
        _start_row(p, ub, tile)
    vector_barrier()
    _publish(p, ub, tile, ub.total, states.prefix)
    edges = ub.counts[BINS:]
    asc.simt_scatter_buckets(p.dst[tile.row_start :], ub.values, ub.order, edges, ub.total)
    if p.dst_indices is not None:
        asc.simt_scatter_buckets(p.dst_indices[tile.row_start :], ub.indices, ub.order, edges, ub.total)
    asc.fence(asc.HardEvent.V_MTE2)


def multi_core_radix(gm: SortMemory, t: RadixTiling, ub: SimpleNamespace) -> None:
    """The general form: one read counts all bytes, and each scatter works its tile's digits out again."""
    passes = list(_passes(gm, t, ub.total.dtype))
    _clear(gm, t, ub)
    for tile in _own_tiles(t):
        asc.load(ub.values, gm.source[tile.row_start + tile.first :], tile.length)
        asc.fence(asc.HardEvent.MTE2_V)
        for p in passes:
            asc.radix_digit(ub.digits, ub.values, tile.length, 8 * p.byte, descending=bool(t.descending))
            vector_barrier()
            asc.fence(asc.HardEvent.MTE3_V)
            asc.histogram(ub.total, ub.digits, tile.length)
            asc.fence(asc.HardEvent.V_MTE3)
            asc.atomic_add(p.bases[BINS * tile.row :], ub.total, BINS)
            vector_barrier()
        asc.fence(asc.HardEvent.V_MTE2)
    for p in passes:
        asc.sync_all()
        for tile in _own_tiles(t):
            _load_tile(p, ub, tile)
            _count_digits(t, ub, p.byte, tile)
            _scatter(p, ub, tile)
            _report_progress(t, p.byte, tile, 1)


def compact_radix(gm: SortMemory, t: RadixTiling, ub: SimpleNamespace) -> None:
    """Each pass counts and then scatters, and keeps every tile's digits and counts in GM in between."""
    _clear(gm, t, ub)
    keys, counts = gm.workspace.region("keys", asc.uint8), gm.workspace.region("tile counts", asc.uint16)
    for p in _passes(gm, t, ub.total.dtype):
        if p.byte:
            asc.sync_all()
        running: Any = 0
        for tile in _own_tiles(t):
            asc.load(ub.values, p.src[tile.row_start + tile.first :], tile.length)
            asc.fence(asc.HardEvent.MTE2_V)
            _count_digits(t, ub, p.byte, tile)
            asc.lane_map("add", ub.total, running, ub.counts, BINS)
            running = ub.total
            asc.fence(asc.HardEvent.V_MTE3)
            asc.store(keys[tile.number * int(t.sort_tile) :], ub.digits, tile.length)
            asc.store(counts[tile.number * 2 * BINS :], ub.counts, 2 * BINS)
            if tile.number + int(t.sort_cores) >= (tile.row + 1) * int(t.row_tiles):
                asc.atomic_add(p.bases[BINS * tile.row :], ub.total, BINS)
                running = 0
            asc.fence(asc.HardEvent.MTE3_MTE2)
            _report_progress(t, 2 * p.byte, tile, 2)
        asc.sync_all()
        for tile in _own_tiles(t):
            asc.load(ub.digits, keys[tile.number * int(t.sort_tile) :], tile.length)
            asc.load(ub.counts, counts[tile.number * 2 * BINS :], 2 * BINS)
            _load_tile(p, ub, tile)
            _scatter(p, ub, tile)
            _report_progress(t, 2 * p.byte + 1, tile, 2)


def _report_progress(t: RadixTiling, sweep: int, tile: Tile, sweeps_a_pass: int) -> None:
    tiles = int(t.sort_tiles)
    asc.progress(sweep * tiles + tile.number + 1, sweeps_a_pass * int(t.passes) * tiles)
