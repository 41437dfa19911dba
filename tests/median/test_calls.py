import json

import numpy as np
import pytest

import aivemu
from aivemu.cli import main
from aivemu.stress.data import generate
from aivemu.stress.oracles import expected
from tests.acl.harness import Memory, call, described, first_phase, refusal
from tests.median.runs import DTYPES, checked


@pytest.mark.parametrize("rank", range(9))
def test_any_dim_of_any_rank(configure, rank):
    dev = configure(cores=2)
    x = generate((3, 2, 1, 4, 2, 1, 2, 3)[:rank], DTYPES[rank % 8], "duplicates", rank)
    checked(dev, x)
    for dim in range(max(rank, 1)):
        checked(dev, x, dim - max(rank, 1) * (dim % 2), keepdim=(rank + dim) % 3 == 0)


def test_the_lower_median_and_its_first_index(dev):
    assert aivemu.median(np.array([4, 1, 3, 2])) == 2
    values, indices = aivemu.median(np.array([[5, 5, 5, 5, 5], [9, 2, 1, 2, 2]], np.float32), 1)
    assert (values.tolist(), indices.tolist(), indices.dtype) == ([5, 2], [0, 1], np.int64)


def test_empty_inputs(dev):
    for dtype in DTYPES:
        assert checked(dev, generate((2, 0), dtype, "normal", 0)).plan.workspace_bytes == 0
    run = checked(dev, np.zeros((0, 3), np.float32), 1)
    assert (run.plan.route, run.plan.workspace_bytes, len(run.launches)) == ("empty", 0, 0)


@pytest.mark.parametrize("name", ["aclnnMedianDim", "aclnnMedian"])
@pytest.mark.parametrize("index_dtype", [np.int32, np.int64])
@pytest.mark.parametrize("route", [None, "SortGather"])
def test_strided_input_and_outputs(dev, name, index_dtype, route):
    x = Memory(generate((6, 10, 4), "int16", "duplicates", 1))
    values, indices = Memory(np.full((4, 1, 6), -7, np.int16)), Memory(np.full((3, 1, 4), -7, index_dtype))
    with dev.force(route=route):
        call(name, x.tensor(lambda a: a[::2, 1:]), 1, True, values.tensor(lambda a: a.T[::2]), indices.tensor())
    right = expected("median", x.array[::2, 1:], dim=1, keepdim=True)
    np.testing.assert_array_equal(values.read().T[::2], right["values"])
    np.testing.assert_array_equal(values.read().T[1::2], -7)
    np.testing.assert_array_equal(indices.read(), right["indices"])


@pytest.mark.parametrize("shape", [(), (1,)])
def test_both_argument_lists_of_the_global_call(dev, shape):
    x = Memory(generate((9, 7), "float32", "normal", 1))
    for arguments in (lambda out: (out,), lambda out: (1, True, out, None)):
        out = Memory(np.zeros(shape, np.float32))
        call("aclnnMedian", x.tensor(lambda a: a.T[1:]), *arguments(out.tensor(lambda a: a[...])))
        assert out.read() == expected("median", x.array.T[1:])["values"]


def test_an_output_may_lie_in_the_input(dev):
    x = Memory(generate((40, 5), "float32", "normal", 1))
    indices = Memory(np.zeros(40, np.int64))
    call("aclnnMedianDim", x.tensor(), -1, False, x.tensor(lambda a: a.ravel()[-40:]), indices.tensor())
    np.testing.assert_array_equal(x.read().ravel()[-40:], np.median(x.array, 1))


def test_status_codes(configure):
    configure()
    x, values, indices = described((3, 5)), described((3,)), described((3,), "int64")
    assert first_phase("aclnnMedianDim", x, 1, False, values, indices)[:2] == (0, 16 * 2**20 + 32 * 15)
    for arguments, status, named in [
        ((None, 1, False, values, indices), 161001, "self"),
        ((x, 1, False, None, indices), 161001, "valuesOut"),
        ((x, 1, False, values, None), 161001, "indicesOut"),
        ((x, 2, False, values, indices), 161002, "dim"),
        ((x, -3, False, values, indices), 161002, "dim"),
        ((x, None, False, values, indices), 161002, "dim"),
        ((x, 1, True, values, indices), 161002, "valuesOut"),
        ((x, 1, False, described((3,), "float16"), indices), 161002, "valuesOut"),
        ((x, 1, False, values, described((3,), "int16")), 161002, "indicesOut"),
        ((described((3, 2**31 + 1)), 1, False, values, described((3,), "int32")), 161002, "indicesOut"),
        ((described((3, 0)), 1, False, values, indices), 161002, "empty"),
        ((described((3, 5), "float64"), 1, False, described((3,), "float64"), indices), 161002, "dtype"),
    ]:
        code, message = refusal("aclnnMedianDim", *arguments)
        assert code == status and named in message, message
    assert refusal("aclnnMedian", x, None)[0] == 161001
    assert refusal("aclnnMedian", x, values)[0] == 161002
    assert refusal("aclnnMedian", described((1,) * 9), described(()))[0] == 161002
    configure(soc="910")
    assert refusal("aclnnMedian", described((3,), "bfloat16"), described((), "bfloat16"))[0] == 161002


def test_the_functions_errors_name_the_argument(dev):
    x = np.ones((2, 3), np.float32)
    for arguments, named in [((x, 2), "dim"), ((x, None, True), "keepdim"), ((x > 0,), "dtype"), ((x[:0], 0), "dim")]:
        with pytest.raises(aivemu.UsageError, match=named):
            aivemu.median(*arguments)
    for ways in (1, 257, 2.5):
        with dev.force(ways=ways), pytest.raises(aivemu.UsageError, match="ways"):
            aivemu.median(x)


def test_the_command_line_takes_k(capsys):
    assert main(["run", "median", "--shape", "20000", "--cores", "2", "--ways", "2", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["plan"]["route"], report["plan"]["tiling"]["ways"]) == ("BigSort", 2)
    assert report["stats"]["barriers"] > 2
