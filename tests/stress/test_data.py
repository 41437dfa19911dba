import numpy as np
import pytest

from aivemu import UsageError
from aivemu.base.dtypes import CORE_DTYPES, CORE_FLOATS, DTYPES
from aivemu.stress.data import DISTRIBUTIONS, generate


@pytest.mark.parametrize("dist", DISTRIBUTIONS)
def test_every_dtype_and_shape_is_reproducible(dist):
    for dtype in DTYPES:
        for shape in [(), (0,), (1,), (2,), (3, 0), (7, 50)]:
            x = generate(shape, dtype, dist, seed=3)
            assert (x.shape, x.dtype) == (shape, dtype.dtype)
            assert x.tobytes() == generate(shape, dtype, dist, seed=3).tobytes()
    assert generate(99, "fp32", dist, 1).tobytes() != generate(99, "fp32", dist, 2).tobytes()


@pytest.mark.parametrize("dtype", CORE_DTYPES, ids=str)
def test_distributions_are_what_they_say(dtype):
    def values(dist, count=256):
        return generate(count, dtype, dist).astype(float if dtype.is_float() else dtype.dtype).tolist()

    assert len(set(values("distinct"))) == 256
    assert len(set(values("all-equal"))) == 1
    assert 10 < len(set(values("duplicates"))) < 40
    assert values("sorted") == sorted(values("sorted")) == values("reversed")[::-1]
    assert dtype.is_float() or set(dtype.limits) <= set(values("extremes", 2000))


@pytest.mark.parametrize("dtype", CORE_FLOATS, ids=str)
def test_special_floats(dtype):
    bits = generate(2000, dtype, "special").view(dtype.bits.dtype)
    sign, infinity = 1 << dtype.bitwidth - 1, int(np.array(np.inf, dtype.dtype).view(bits.dtype))
    assert {0, sign, 1, infinity, infinity | sign, infinity + 1, 2 * sign - 1} <= set(bits.tolist())


def test_distinct_uses_every_finite_value_before_it_repeats():
    x = generate(70000, "float16", "distinct")
    assert np.isfinite(x).all() and len(np.unique(x)) == 2 * 0x7C00 - 1


def test_bad_arguments():
    with pytest.raises(UsageError, match="use one of duplicates"):
        generate(4, dist="zipf")
    with pytest.raises(UsageError, match="seed"):
        generate(4, seed=-1)
