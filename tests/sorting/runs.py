"""Running an operator and judging it by its oracle."""

import aivemu
from aivemu.stress.oracles import verify


def checked(dev, operator, x, **attributes):
    """The plan of a call whose result is bit-exact and which the checker passes."""
    result = getattr(aivemu, operator)(x, **attributes)
    assert verify(operator, x, result, soc=dev.soc, **attributes) is None, dev.last_run.plan
    assert dev.last_run.findings == []
    return dev.last_run.plan
