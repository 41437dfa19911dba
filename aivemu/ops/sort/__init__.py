"""Sort: a stable sort along one axis, with indices."""

from aivemu.ops import Attribute, Call, Operator
from aivemu.ops.sort.plan import DTYPES, ROUTES, infer, plan, sort_rows, thresholds

__all__ = ["OPERATOR", "sort_rows"]

OPERATOR = Operator(
    name="sort",
    summary="The values in order along one axis, and their indices",
    dtypes=DTYPES,
    attributes=(
        Attribute("dim", int, -1, "the axis to sort along"),
        Attribute("descending", bool, False, "largest first"),
        Attribute("stable", bool, False, "keep equal elements in their order; every route does"),
    ),
    outputs={"valuesOut": "values", "indicesOut": "indices"},
    calls=(Call("aclnnSort", "self, stable, dim, descending, valuesOut, indicesOut"),),
    infer=infer,
    plan=plan,
    routes=ROUTES,
    thresholds=thresholds,
)
