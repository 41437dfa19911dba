"""Radix selects in which a core needs no other core's counts: the default kernel's modes 3, 1 and 4."""

from __future__ import annotations

from types import SimpleNamespace

import aivemu.asc as asc
from aivemu.ops import UbLayout
from aivemu.ops.shared.tiles import block_index, tiles
from aivemu.ops.topk.kernels import cuts
from aivemu.ops.topk.kernels.common import Memory, Ordering, Problem, Split, order_rows, own_rows, part_bounds


def _select_tile(ub: SimpleNamespace, p: Problem, gm: Memory, count: int, origin: int | asc.LocalTensor) -> None:
    cuts.load_keys(ub, p, gm.source, count)
    _finish(ub, gm, count, cuts.open_cut(ub, count, p.k), origin)


def _finish(ub: SimpleNamespace, gm: Memory, count: int, cut: cuts.Cut, origin: int | asc.LocalTensor) -> None:
    """Store the winners, which are all among the `count` elements in the UB."""
    cut = cuts.settle(ub, count, cut)
    cuts.mark_winners(ub, count, cut, cut.wanted)
    cuts.store_winners(ub, gm.values, gm.indices, count, origin)


def emit_run(
    ub: SimpleNamespace, p: Problem, row: Memory, run: list[tuple[int, int]], cut: cuts.Cut, ties: int, places: range
) -> None:
    """Store the winners of a run of tiles, which fill `places` of the row's output."""
    place = places.start
    for first, count in run:
        if place == places.stop:
            break
        cuts.load_keys(ub, p, row.source[first:], count)
        ties = cuts.mark_winners(ub, count, cut, ties)
        place += cuts.store_winners(ub, row.values[place:], row.indices[place:], count, first)


@asc.jit(auto_sync=False)
def one_tile(
    x: asc.GlobalAddress,
    values: asc.GlobalAddress,
    indices: asc.GlobalAddress,
    p: Problem,
    layout: UbLayout,
    ordering: Ordering | None,
) -> None:
    """A row is read once, and selected inside the UB."""
    pipe, gm = asc.TPipe(), Memory.at(x, values, indices)
    ub, own = layout.allocate(pipe), own_rows(p)
    for row in own:
        _select_tile(ub, p, gm.row(p, row), int(p.length), 0)
        asc.progress(row + 1 - own.start, len(own))
    order_rows(gm, p, pipe, ordering)


@asc.jit(auto_sync=False)
def core_a_row(
    x: asc.GlobalAddress,
    values: asc.GlobalAddress,
    indices: asc.GlobalAddress,
    p: Problem,
    s: Split,
    layout: UbLayout,
    ordering: Ordering | None,
) -> None:
    """A row is streamed once for each byte of its keys, until the elements that can still win fit the UB."""
    pipe, gm = asc.TPipe(), Memory.at(x, values, indices)
    ub, own = layout.allocate(pipe), own_rows(p)
    run = list(tiles(0, int(p.length), int(s.tile)))
    for number in own:
        row, cut = gm.row(p, number), cuts.open_cut(ub, p.length, p.k)
        while not cut.settled and p.k - cut.wanted + cut.matching > ub.kept.get_size():
            cuts.count_run(ub, p, row.source, run, cut, cuts.BYTE)
            cut, _ = cuts.descend(ub, ub.counts, cut, cuts.BYTE)
        if cut.settled:
            emit_run(ub, p, row, run, cut, cut.wanted, range(p.k))
        else:
            _finish(ub, row, cuts.keep_candidates(ub, p, row.source, run, cut), cut, ub.table)
        asc.progress(number + 1 - own.start, len(own))
    order_rows(gm, p, pipe, ordering)


def candidate_count(p: Problem, s: Split) -> int:
    """How many elements of a row reach the second stage."""
    start, stop = part_bounds(p, s, s.parts - 1)
    return int(min(p.k, s.part) * (s.parts - 1) + min(p.k, stop - start))


@asc.jit(auto_sync=False)
def two_stage(
    x: asc.GlobalAddress,
    values: asc.GlobalAddress,
    indices: asc.GlobalAddress,
    workspace: asc.GlobalAddress,
    p: Problem,
    s: Split,
    layout: UbLayout,
    ordering: Ordering | None,
) -> None:
    """The top k of each tile, and after a barrier the top k of those."""
    pipe, gm = asc.TPipe(), Memory.at(x, values, indices)
    ub, candidates = layout.allocate(pipe), candidate_count(p, s)
    pool, pool_indices = workspace.region("candidates", x.dtype), workspace.region("candidate indices", indices.dtype)
    for unit in range(block_index(), p.rows * s.parts, asc.get_block_num()):
        row, part = divmod(unit, int(s.parts))
        start, stop = part_bounds(p, s, part)
        place = min(p.k, s.part) * part + candidates * row
        tile = Memory(gm.source[p.length * row + start :], pool[place:], pool_indices[place:])
        _select_tile(ub, p, tile, stop - start, start)
        asc.progress(unit + 1, p.rows * s.parts)
    asc.sync_all()
    for row in own_rows(p):
        asc.load(ub.table, pool_indices[candidates * row :], candidates)
        _select_tile(ub, p, gm.row(p, row)._replace(source=pool[candidates * row :]), candidates, ub.table)
    order_rows(gm, p, pipe, ordering)
