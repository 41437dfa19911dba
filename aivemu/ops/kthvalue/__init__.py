"""Kthvalue: the k-th smallest element along one axis."""

from aivemu.ops import Attribute, Call, Operator
from aivemu.ops.kthvalue.plan import infer, plan, thresholds
from aivemu.ops.sort.plan import DTYPES, ROUTES

OPERATOR = Operator(
    name="kthvalue",
    summary="The k-th smallest value along one axis, and its index",
    dtypes=DTYPES,
    attributes=(
        Attribute("k", int, doc="which value, counted from 1"),
        Attribute("dim", int, -1, "the axis to search along"),
        Attribute("keepdim", bool, False, "keep that axis, with size 1"),
    ),
    outputs={"valuesOut": "values", "indicesOut": "indices"},
    calls=(Call("aclnnKthvalue", "self, k, dim, keepdim, valuesOut, indicesOut"),),
    infer=infer,
    plan=plan,
    routes=ROUTES,
    thresholds=thresholds,
)
