"""Unique: the distinct values of a tensor, by one fused kernel, by a chain of kernels, or on the AI CPU."""

from aivemu.ops import Attribute, Call, Operator
from aivemu.ops.sort.plan import ALL_DTYPES
from aivemu.ops.unique.plan import ROUTES, plan, thresholds
from aivemu.ops.unique_consecutive.plan import OUTPUTS, infer

OPERATOR = Operator(
    name="unique",
    summary="The distinct values in ascending order, or the distinct slices along one axis",
    dtypes={"950": ALL_DTYPES, "A2": ALL_DTYPES},
    attributes=(
        Attribute("sorted", bool, True, "ascending order; only the AI CPU ever gives another"),
        Attribute("return_inverse", bool, False, "also give each element's place among the values"),
        Attribute("return_counts", bool, False, "also give how often each value occurs"),
        Attribute("dim", int, None, "compare whole slices along this axis; without it, the input is flattened"),
    ),
    outputs=OUTPUTS,
    calls=(
        Call("aclnnUnique", "self, sorted, returnInverse, valueOut, inverseOut"),
        Call("aclnnUnique2", "self, sorted, returnInverse, returnCounts, valueOut, inverseOut, countsOut"),
        Call(
            "aclnnUniqueDim",
            "self, sorted, returnInverse, dim, valueOut, inverseOut, countsOut",
            derive=lambda _: {"return_counts": True},
        ),
    ),
    infer=infer,
    plan=plan,
    routes=ROUTES,
    thresholds=thresholds,
    named_results=False,
)
