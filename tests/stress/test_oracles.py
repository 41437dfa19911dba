import itertools

import numpy as np
import pytest

from aivemu.base.arrays import like
from aivemu.stress.data import generate
from aivemu.stress.oracles import expected, verify

NAN, OTHER_NAN = np.array([0x7FC00000, 0xFFC00001], np.uint32).view(np.float32)


def floats(*values):
    return np.array(values, np.float32)


def ints(*values):
    return np.array(values, np.int64)


def has_nan(x):
    with np.errstate(invalid="ignore"):
        return np.isnan(x).any()


def calls(x):
    """Every operator with every kind of argument that suits x."""
    both = (False, True)
    yield "neg", {}
    yield "median", {}
    for name, inverse, counts in itertools.product(("unique", "unique_consecutive"), both, both):
        for dim in (None, *range(x.ndim if x.size and not has_nan(x) else 0)):
            yield name, {"return_inverse": inverse, "return_counts": counts, "dim": dim}
    for dim, flag in itertools.product(range(-1, max(x.ndim - 1, 1)), both):
        length = x.shape[dim] if x.ndim else 1
        yield "sort", {"dim": dim, "descending": flag, "stable": True}
        yield "topk", {"k": (length + 1) // 2, "dim": dim, "largest": flag}
        if length:
            yield "kthvalue", {"k": (length + 1) // 2, "dim": dim, "keepdim": flag}
            yield "median", {"dim": dim, "keepdim": flag}


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "int8", "uint8", "int32", "int64"])
def test_oracles_agree_with_torch(dtype):
    torch = pytest.importorskip("torch")
    for shape, dist in itertools.product([(), (0,), (3, 0), (41,), (9, 2), (3, 1, 6)], ["duplicates", "special"]):
        x = generate(shape, dtype, dist, seed=1)
        tensor = like(x.copy(), torch.empty(0))
        for name, attributes in calls(x):
            if name == "unique" and has_nan(x):
                continue  # torch's hashed and sorted paths disagree with each other on NaN
            theirs = getattr(torch, name)(tensor, **attributes)
            theirs = theirs if isinstance(theirs, tuple) else (theirs,)
            ours = expected(name, x, **attributes)
            assert len(ours) == len(theirs)
            for (output, mine), other in zip(ours.items(), theirs, strict=True):
                if output != "indices" or name == "sort":  # torch breaks ties differently
                    note = f"{name} {shape} {attributes} {output}"
                    torch.testing.assert_close(
                        like(mine.copy(), other), other, rtol=0, atol=0, equal_nan=True, msg=note
                    )
            if name in ("sort", "kthvalue"):
                assert verify(name, tensor, tuple(theirs), **attributes) is None


@pytest.mark.parametrize("dtype", ["bfloat16", "float32", "int64"])
def test_any_changed_element_is_caught(dtype):
    x = generate((4, 5), dtype, "distinct")
    for name, attributes in calls(x):
        right = expected(name, x, **attributes)
        assert verify(name, x, right, **attributes) is None
        for output, array in right.items():
            wrong = array.copy()
            wrong.reshape(-1).view(np.uint8)[-wrong.itemsize] ^= 1
            assert verify(name, x, {**right, output: wrong}, **attributes), (name, attributes, output)


def test_mismatches_are_described():
    x = floats(2, 1, 2)
    assert verify("unique", x, floats(1, 3)) == (
        "values[1] is 3.0 (0x40400000), expected 2.0 (0x40000000) (1 of 2 differ)"
    )
    assert verify("unique", x, floats(1, 2, 2)) == "values has shape [3], expected [2]"
    assert verify("unique", x, ints(1, 2)) == "values has dtype int64, expected float32"
    assert verify("sort", x, floats(1, 2, 2)) == "got 1 outputs, expected 2: values, indices"


def test_unique_zeros_follow_the_soc():
    x = floats(1, -0.0, 0.0)
    assert verify("unique", x, floats(-0.0, 1)) is None
    assert verify("unique", x, floats(0.0, 1))
    assert verify("unique", x, floats(-0.0, 1), soc="910B")
    assert verify("unique", x, floats(-0.0, 0.0, 1), soc="910B") is None
    assert verify("unique", x, (floats(0.0, -0.0, 1), ints(2, 1, 0)), soc="910_93", return_inverse=True) is None
    assert verify("unique", x, (floats(0.0, -0.0, 1), ints(2, 0, 1)), soc="910_93", return_inverse=True)


def test_unique_keeps_every_nan_in_any_order():
    x = floats(OTHER_NAN, np.inf, NAN, NAN)
    assert verify("unique", x, floats(np.inf, NAN, OTHER_NAN, NAN)) is None
    assert verify("unique", x, floats(np.inf, NAN, NAN, NAN))
    assert verify("unique", x, floats(OTHER_NAN, np.inf, NAN, NAN))
    values = floats(np.inf, NAN, NAN, OTHER_NAN)
    assert verify("unique", x, (values, ints(3, 0, 2, 1)), return_inverse=True) is None
    assert verify("unique", x, (values, ints(3, 0, 1, 1)), return_inverse=True)


def test_unsorted_unique_depends_on_the_unit():
    x = ints(5, 1, 5, 3)
    assert verify("unique", x, ints(5, 1, 3), sorted=False) is None
    assert verify("unique", x, ints(1, 3, 5), sorted=False) is None
    assert verify("unique", x, ints(3, 1, 5), sorted=False)
    assert verify("unique", x, ints(1, 3, 5), sorted=False, aicpu=True)
    assert verify("unique", x, ints(5, 1, 3), sorted=False, aicpu=False)


def test_ties():
    x = floats(7, 7, 1)
    swapped = floats(1, 7, 7), ints(2, 1, 0)
    assert verify("sort", x, swapped) is None
    assert verify("sort", x, swapped, stable=True)
    assert verify("sort", x, (floats(1, 7, 7), ints(2, 1, 1)))
    assert verify("topk", x, (floats(7, 7), ints(1, 0)), k=2)
    assert verify("topk", x, (floats(7, 7), ints(1, 0)), k=2, sorted=False) is None
    assert verify("topk", x, (floats(7), ints(1)), k=1, sorted=False)
    assert expected("median", x, dim=0)["indices"] == 0


def test_median_returns_an_element_of_the_input():
    assert verify("median", floats(0.0, -0.0, 1), np.float32(-0.0)) is None
    assert verify("median", floats(0.0, 0.0, 1), np.float32(-0.0))
    assert expected("median", floats(1, OTHER_NAN, NAN), dim=0)["indices"] == 1


def test_the_910_rounds_topk_to_float16():
    x = floats(1.0001, 1.0002)
    assert verify("topk", x, (floats(1), ints(0)), k=1, soc="910") is None
    assert verify("topk", x, (floats(1.0002), ints(1)), k=1) is None
    assert expected("topk", floats(1e30, np.inf), k=2, soc="910")["values"].tolist() == [np.inf, 65504]
    assert expected("topk", x.repeat(20000), k=1, soc="910")["values"] == x[1]


def test_neg_flips_sign_bits_and_wraps():
    assert verify("neg", floats(0, NAN), np.array([1 << 31, 0xFFC00000], np.uint32).view(np.float32)) is None
    assert verify("neg", np.int8([-128, 1]), np.int8([-128, -1])) is None
    assert verify("neg", np.complex128([1 + 2j]), np.complex128([-1 - 2j])) is None
    assert verify("neg", np.complex128([1 + 2j]), np.complex128([-1 + 2j]))
