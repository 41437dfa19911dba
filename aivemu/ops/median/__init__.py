"""Median and MedianDim: the lower median, of all elements or along one axis."""

from collections.abc import Mapping
from typing import Any

from aivemu.ops import Attribute, Call, Operator, OperatorError
from aivemu.ops.median.plan import DTYPES, ROUTES, infer, plan, thresholds
from aivemu.ops.median.tiling import DEFAULT_WAYS
from aivemu.ops.shared.schedules import SCHEDULES

__all__ = ["OPERATOR"]


def _along_dim(given: Mapping[str, Any]) -> Mapping[str, Any]:
    if given["dim"] is None:
        raise OperatorError("dim is required with indicesOut: for the global median, call aclnnMedian(self, valuesOut)")
    return {}


def _global_without_indices(given: Mapping[str, Any]) -> Mapping[str, Any]:
    return {"dim": None, "keepdim": False} if given["indicesOut"] is None else _along_dim(given)


OPERATOR = Operator(
    name="median",
    summary="The lower median of all elements; or of each row along one axis, with the first index that holds it",
    dtypes=DTYPES,
    attributes=(
        Attribute("dim", int, None, "the axis to reduce; without it, the median of all elements"),
        Attribute("keepdim", bool, False, "keep that axis, with size 1"),
    ),
    outputs={"valuesOut": "values", "indicesOut": "indices"},
    calls=(
        Call("aclnnMedian", "self, valuesOut"),
        Call("aclnnMedianDim", "self, dim, keepDim, valuesOut, indicesOut", derive=_along_dim),
        Call("aclnnMedian", "self, dim, keepDim, valuesOut, indicesOut?", derive=_global_without_indices),
    ),
    infer=infer,
    plan=plan,
    routes=ROUTES,
    borrowed_routes=tuple(SCHEDULES),
    variants=("BigSort:ways=2",),
    thresholds=thresholds,
    options=(
        Attribute("ways", int, DEFAULT_WAYS, f"BigSort's K, the buckets of a round ({DEFAULT_WAYS} if not given)"),
    ),
)
