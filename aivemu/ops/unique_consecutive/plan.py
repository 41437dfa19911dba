"""UniqueConsecutive's checks and routing, and the steps that Unique shares with it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from aivemu.base.arith import ceil_div
from aivemu.base.dtypes import CORE_DTYPES, DType, int64, uint8
from aivemu.base.soc import Target
from aivemu.ops import SHAPE_RECORD_WORDS, Builder, OperatorError, Output, Route, Tensor, Threshold, UbLayout, layout
from aivemu.ops.shared.scan import add_cumsum, slots_region
from aivemu.ops.shared.tiles import spread
from aivemu.ops.unique_consecutive import aicpu, dedup, slices
from aivemu.ops.unique_consecutive.tiling import DEDUP_ROUTES, DedupJob, dedup_thresholds, plan_dedup

OUTPUTS = {"valueOut": "values", "inverseOut": "inverse", "countsOut": "counts"}
ROUTES = (*DEDUP_ROUTES, "slices", "aicpu")
BYTES_A_CORE = 1024


def infer(
    x: Tensor, return_inverse: bool, return_counts: bool, dim: int | None, **_: bool
) -> tuple[Output, Output | None, Output | None]:
    groups = x.size if dim is None else x.length(dim)
    if dim is not None and not x.size and (groups or x.shape.count(0) > 1):
        raise OperatorError(f"the slices of shape {list(x.shape)} along dim {dim} are empty: only dim may have size 0")
    return (
        Output((groups,) if dim is None else x.shape or (1,), x.dtype, dynamic=True),
        Output(x.shape if dim is None else (groups,), int64) if return_inverse else None,
        Output((groups,), int64, dynamic=True) if return_counts else None,
    )


def why_not_on_cores(b: Builder, dtype: DType) -> str:
    if b.soc.family != "950":
        return f"only the 950 dedups on its vector cores, not the {b.soc.name}"
    return "" if dtype in CORE_DTYPES else f"the vector cores have no {dtype}"


def plan(
    b: Builder, x: Tensor, values: Tensor, inverse: Tensor | None, counts: Tensor | None, dim: int | None, **_: bool
) -> None:
    if not x.size:
        b.take_empty()
        return
    obstacle = why_not_on_cores(b, x.dtype)
    if obstacle or b.forced["route"] == "aicpu":
        b.choose(Route("aicpu", obstacle))
        b.aicpu(aicpu.unique_consecutive, [x], [values, inverse, counts], dim=dim)
        return
    with flat_outputs(b, values, inverse, counts) as (values, inverse, counts):
        if dim is not None:
            b.choose(Route("slices", f"whole slices along dim {dim} are compared"))
            add_slice_dedup(b, slices_of(b, x, dim), x, dim, values, inverse, counts)
            return
        flat = layout.contiguous(b, x).flat()
        add_dedup(b, flat, values, counts)
        if inverse:
            add_run_numbers(b, flat.reshape(x.size, 1), inverse)


@contextmanager
def flat_outputs(
    b: Builder, values: Tensor, inverse: Tensor | None, counts: Tensor | None
) -> Iterator[tuple[Tensor, Tensor | None, Tensor | None]]:
    """The outputs as dense vectors that share no memory with the input."""
    with ExitStack() as stack:

        def flat(out: Tensor) -> Tensor:
            return stack.enter_context(layout.staged(b, out)).flat()

        yield flat(values), inverse and flat(inverse), counts and flat(counts)


def slices_of(b: Builder, x: Tensor, dim: int) -> Tensor:
    """A dense matrix with a row for each slice along `dim`."""
    axis, length = x.axis(dim), x.length(dim)
    moved = x.permute(axis, *(other for other in range(x.rank) if other != axis)) if x.rank else x
    return layout.contiguous(b, moved).reshape(length, x.size // length)


def add_dedup(b: Builder, x: Tensor, values: Tensor, counts: Tensor | None) -> None:
    """Add the UniqueConsecutive kernel, on a dense vector."""
    cores = min(b.target.cores, ceil_div(x.nbytes, BYTES_A_CORE))
    tiled = plan_dedup(b, DedupJob(b.target, x.dtype, x.size, counts is not None), cores)
    blocks = len(tiled.shares)
    workspace = b.scratch([slots_region(blocks)], name="dedup workspace") if tiled.exchanges else None
    arguments = (x, values, counts, b.shape_buffer(), workspace, tiled.phase)
    b.launch(dedup.unique_consecutive, blocks, *arguments, tiling_key=tiled.tiling_key, work={"elements": tiled.shares})


def add_run_numbers(b: Builder, matrix: Tensor, numbers: Tensor) -> Tensor:
    """Add AdjacentDifference and Cumsum, which number the runs of equal rows from 0. Returns the differences."""
    rows, width = matrix.shape
    # A row that would take more than half the UB goes through it alone, piece by piece.
    piece = min(width, b.target.ub_size // (2 * matrix.dtype.itemsize + 1) // 2)

    def ub_for(count: int) -> UbLayout:
        values = (matrix.dtype, count * piece)
        return UbLayout(values=values, before=values, differs=(uint8, count * piece), flags=(uint8, count))

    tiling, ub, shares = spread(b.target, rows, ub_for, weight=width, most=None if piece == width else 1)
    differences = b.temporary("differences", (rows,), uint8)
    geometry = slices.Slices(slices=rows, width=width, piece=piece, inner=1)
    b.launch(
        slices.adjacent_difference, len(shares), matrix, differences, geometry, tiling, ub, work={"slices": shares}
    )
    add_cumsum(b, differences, numbers)
    return differences


def add_slice_dedup(
    b: Builder, matrix: Tensor, x: Tensor, dim: int, values: Tensor, numbers: Tensor | None, counts: Tensor | None
) -> None:
    """Keep the first of each run of equal rows of `matrix`, laid out in `values` as slices of `x` along `dim`."""
    rows, width = matrix.shape
    numbers = numbers or b.temporary("run numbers", (rows,), int64)
    differences = add_run_numbers(b, matrix, numbers)
    if counts:
        add_dedup(b, numbers, b.temporary("distinct run numbers", (rows,), int64), counts)

    def ub_for(count: int) -> UbLayout:
        wide, record = (int64, count), (int64, SHAPE_RECORD_WORDS)
        return UbLayout(simt=True, values=(x.dtype, count), places=wide, runs=wide, keep=(uint8, count), shape=record)

    tiling, ub, shares = spread(b.target, matrix.size, ub_for)
    axis = x.axis(dim)
    sizes = (*x.shape[:axis], None, *x.shape[axis + 1 :])
    geometry = slices.Slices(slices=rows, width=width, piece=width, inner=math.prod(x.shape[axis + 1 :]))
    arguments = (matrix, differences, numbers, values, b.shape_buffer(), sizes, geometry, tiling, ub)
    b.launch(slices.keep_slices, len(shares), *arguments, work={"elements": shares})


def thresholds(dtype: DType, target: Target) -> Iterator[Threshold]:
    if target.soc.family != "950" or dtype not in CORE_DTYPES:
        return
    yield from dedup_thresholds(DedupJob(target, dtype, 1))
    for threshold in dedup_thresholds(DedupJob(target, dtype, 1, counts=True)):
        yield Threshold(f"{threshold.name} with counts", threshold.shape, {"return_counts": True})
