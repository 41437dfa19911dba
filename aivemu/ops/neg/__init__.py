"""Neg: y = -x, element by element. The smallest operator, and the one to read first."""

from aivemu.ops import Call, Operator
from aivemu.ops.neg.plan import DTYPES, infer, plan, thresholds

__all__ = ["OPERATOR"]

OPERATOR = Operator(
    name="neg",
    summary="Each element negated: floats flip their sign bit, and integers wrap",
    dtypes=DTYPES,
    attributes=(),
    outputs={"out": "values"},
    calls=(
        Call("aclnnNeg", "self, out"),
        Call("aclnnInplaceNeg", "selfRef", derive=lambda given: dict.fromkeys(("self", "out"), given["selfRef"])),
    ),
    infer=infer,
    plan=plan,
    routes=("aicore", "aicpu"),
    thresholds=thresholds,
)
