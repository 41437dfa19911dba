"""Running top-k against its oracle, and one small call for each route that can be forced."""

import numpy as np

import aivemu
from aivemu.stress.data import generate
from aivemu.stress.oracles import verify

SMALL_UB = 40 * 1024

# Route: shape, dtype and arguments. With three cores and a small UB, every loop in the route's kernel repeats.
FORCED = {
    "AxisOneCopy": ((70, 1), "float64", {"k": 1}),
    "TopKCopy": ((4, 50, 3), "int16", {"k": 50, "dim": 1, "sorted": False}),
    "NoTranspose": ((2, 9, 40), "float16", {"k": 4, "dim": 1}),
    "Transpose": ((2, 9, 40), "float32", {"k": 4, "dim": 1}),
    "TwoLevel": ((70, 50), "float32", {"k": 5}),
    "Sort": ((70, 50), "float32", {"k": 50}),
    "SortAndTopK": ((70, 50), "int32", {"k": 7}),
    "RadixTopK": ((2, 1500), "float16", {"k": 300}),
    "aicpu": ((70, 50), "float32", {"k": 7}),
    "Bitonic": ((70, 50), "int64", {"k": 5}),
    "Default": ((70, 50), "uint8", {"k": 7}),
    "column-bitonic": ((2, 20, 150), "int32", {"k": 6, "dim": 1}),
    "column-merge": ((2, 40, 40), "float32", {"k": 6, "dim": 1}),
    "column-select": ((2, 20, 50), "int8", {"k": 6, "dim": 1}),
    "bitonic-batch": ((200, 70), "float32", {"k": 32}),
    "bitonic-split": ((4, 1500), "int64", {"k": 9}),
    "bitonic-rows": ((7, 1500), "float16", {"k": 2}),
    "small-merge": ((1200, 5), "float32", {"k": 3}),
    "batch-select": ((130, 70), "int16", {"k": 20}),
    "one-tile": ((13, 900), "int32", {"k": 400}),
    "split-merge": ((1, 2048), "float32", {"k": 700}),
    "row-merge": ((4, 4500), "float32", {"k": 2100}),
    "core-a-row": ((7, 3000), "float32", {"k": 20}),
    "two-stage": ((4, 2000), "int64", {"k": 50}),
    "shared-histogram": ((1, 3000), "float32", {"k": 500}),
    "full-sort": ((2, 3000), "int16", {"k": 50}),
}


def checked(dev, x, **arguments):
    """The plan of a call whose result is bit-exact and which the checker passes."""
    result = aivemu.topk(x, **arguments)
    assert verify("topk", x, result, soc=dev.soc, **arguments) is None, dev.last_run.plan
    assert dev.last_run.findings == []
    return dev.last_run.plan


def forced(dev, route, x=None, dist="duplicates", **changes):
    shape, dtype, arguments = FORCED[route]
    with dev.force(route=route):
        plan = checked(dev, generate(shape, dtype, dist, 1) if x is None else x, **{**arguments, **changes})
    assert route in plan.routes
    return plan


def agrees_with_torch(x, result, k, dim=-1, largest=True, sorted=True, sort_policy=0):
    """Values only: torch has no fixed order among ties. Without torch, and for dtypes that it lacks, it is a no-op."""
    try:
        import torch
    except ImportError:
        return
    if x.dtype.kind == "u" and x.itemsize > 1:
        return
    wide = np.int64 if x.dtype.kind in "iu" else np.float64
    theirs = torch.topk(torch.from_numpy(x.astype(wide)), k, dim, largest).values.numpy()
    ours = result.values.astype(wide)
    np.testing.assert_array_equal(*((ours, theirs) if sorted else (np.sort(ours, dim), np.sort(theirs, dim))))
