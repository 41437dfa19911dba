import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import aivemu
import aivemu.asc as asc
from aivemu.base.dtypes import INTEGERS


@given(st.sampled_from(INTEGERS), st.data())
def test_integers_wrap_as_numpy_does_and_divide_as_c_does(dtype, data):
    a, b = (data.draw(st.integers(*dtype.limits)) for _ in range(2))
    left, right = asc.number(a, dtype), asc.number(b, dtype)
    for apply in (operator.add, operator.sub, operator.mul, operator.and_, operator.or_, operator.xor):
        expected = apply(np.array([a], dtype), np.array([b], dtype))[0]
        assert apply(left, right) == apply(left, b) == apply(a, right) == expected
    if b and (a, b) != (dtype.limits[0], -1):
        assert left % right == np.fmod(np.array([a], dtype), np.array([b], dtype))[0]
        assert int(left / right) * b + int(left % right) == a
        assert divmod(left, b) == divmod(a, right) == (left / right, left % right)


def test_the_left_run_time_operand_gives_the_type():
    narrow, wide = asc.number(1 << 20, asc.int32), asc.number(1 << 20, asc.int64)
    assert (narrow * wide, wide * narrow, (1 << 20) * wide) == (0, 1 << 40, 1 << 40)
    assert asc.number(0.1, asc.float32) * 3 == float(np.float32(0.1) * np.float32(3))


@asc.jit
def report(out, a, b, c, constant: asc.ConstExpr[int]):
    values = [a.dtype.bitwidth, b.dtype.bitwidth, c.dtype.bitwidth, -a // 2, -constant // 2]
    values += [(i - 3) / 2 for i in range(1)]
    for place, value in enumerate(values):
        asc.GlobalTensor(out).set_value(place, value)


def test_arguments_keep_their_widths(dev):
    out = np.zeros(6, np.int32)
    report[1](out, 7, np.int64(7), np.uint8(7), 7)
    assert out.tolist() == [32, 64, 8, -3, -4, -1]
    with pytest.raises(aivemu.KernelError, match="does not fit in int32") as caught:
        report[1](out, 1 << 31, 0, 0, 0)
    assert [finding.kind for finding in dev.last_run.findings] == ["int-overflow"]
    assert caught.value.findings[0].sites[0].file == __file__


def test_structs_are_range_checked_and_packed_as_in_c():
    class Tiling(asc.Struct):
        tiles = asc.Field(asc.uint8)
        length = asc.Field(asc.int32, default=2)

    assert Tiling(tiles=1).pack() == bytes([1, 0, 0, 0, 2, 0, 0, 0])
    with pytest.raises(aivemu.KernelError, match=r"Tiling\.tiles is 256"):
        Tiling(tiles=256)
