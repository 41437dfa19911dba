import aivemu
from aivemu.stress.oracles import verify

DTYPES = ["float16", "bfloat16", "float32", "int8", "uint8", "int16", "int32", "int64"]
FLOATS = DTYPES[:3]


def checked(dev, x, dim=None, keepdim=False, **forced):
    """Run a median, hold it to the oracle and the checker, and return the run's report."""
    with dev.force(**forced):
        result = aivemu.median(x, dim, keepdim)
    assert verify("median", x, result, soc=dev.soc, dim=dim, keepdim=keepdim) is None
    assert dev.last_run.findings == []
    return dev.last_run


def routes_for(dtype, soc="950"):
    """The routes that can be forced on one row of this dtype."""
    if dtype == "int64":
        return ["BigSort", "MedianHeap", "SortGather"]
    return ["BigSort", "MedianBig", "SortGather"] + ["MedianMain"] * (soc != "910") + ["BigSel"] * (dtype in FLOATS)
