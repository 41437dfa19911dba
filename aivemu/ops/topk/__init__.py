"""Topk and TopkV2: the k largest or smallest elements along one axis."""

from aivemu.base.dtypes import CORE_DTYPES, bfloat16, float16, float32, float64, int8, int16, int32, int64, uint8
from aivemu.ops import Attribute, Call, Operator
from aivemu.ops.shared.schedules import SCHEDULES
from aivemu.ops.topk.plan import ROUTES, infer, plan
from aivemu.ops.topk.thresholds import thresholds

_ON_EVERY_SOC = (float16, float32, float64, int8, int16, int32, int64, uint8)

OPERATOR = Operator(
    name="topk",
    summary="The k largest or smallest values along one axis, and their indices",
    dtypes={"950": (*CORE_DTYPES, float64), "A2": (*_ON_EVERY_SOC, bfloat16), "910": _ON_EVERY_SOC},
    attributes=(
        Attribute("k", int, doc="how many to keep"),
        Attribute("dim", int, -1, "the axis to search along"),
        Attribute("largest", bool, True, "keep the largest, not the smallest"),
        Attribute("sorted", bool, True, "return them best first"),
        Attribute("sort_policy", int, 0, "1 asks for the bitonic network, if sorted and k is from 2 to 32"),
    ),
    outputs={"valuesOut": "values", "indicesOut": "indices"},
    calls=(
        Call("aclnnTopk", "self, k, dim, largest, sorted, valuesOut, indicesOut"),
        Call("aclnnTopkV2", "self, k, dim, largest, sorted, sortPolicy, valuesOut, indicesOut"),
    ),
    infer=infer,
    plan=plan,
    routes=ROUTES,
    borrowed_routes=tuple(SCHEDULES),
    thresholds=thresholds,
)
