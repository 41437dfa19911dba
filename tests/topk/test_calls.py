"""Top-k's arguments, edge cases and status codes, through the function and the two-phase calls."""

import numpy as np
import pytest

import aivemu
from aivemu.stress.data import generate
from aivemu.stress.oracles import expected
from tests.acl.harness import Memory, call, described, first_phase, refusal
from tests.topk.cases import agrees_with_torch, checked

SHAPES = [(9,), (4, 5), (5, 1, 3), (2, 3, 4, 2), (2, 1, 2, 3, 2), (1, 2, 1, 2, 2, 3), (2,) * 7, (2, 1) * 4]
COMMON = ["float16", "float32", "float64", "int8", "int16", "int32", "int64", "uint8"]
DTYPES = {"910": COMMON, "910B": [*COMMON, "bfloat16"], "950": [*COMMON, "bfloat16", "uint16", "uint32", "uint64"]}


@pytest.mark.parametrize("soc", ["950", "910B"])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_any_dim_of_any_rank(configure, soc, shape):
    dev, x = configure(soc=soc, cores=2), generate(shape, "float32", "duplicates", 0)
    for axis, length in enumerate(shape):
        checked(dev, x, k=(length + 1) // 2, dim=axis - len(shape) * (axis % 2), largest=axis < 2)


@pytest.mark.parametrize("soc", DTYPES)
def test_the_dtypes_of_each_soc(configure, soc):
    dev = configure(soc=soc, cores=2)
    for dtype in [*DTYPES["950"], "bool", "complex64"]:
        if dtype in DTYPES[soc]:
            checked(dev, generate((3, 200), dtype, "extremes", 0), k=9)
        else:
            tensors = described((3, 2), dtype), described((3, 2), "int64")
            status, message = refusal("aclnnTopk", described((3, 5), dtype), 2, -1, True, True, *tensors)
            assert (status, f"dtype {dtype}" in message) == (161002, True)


@pytest.mark.parametrize("soc", DTYPES)
def test_a_0_d_input_counts_as_one_element(configure, soc):
    configure(soc=soc)
    for dim in (0, -1):
        values, indices = aivemu.topk(np.float32(2.5), 1, dim)
        assert (values.shape, values, indices.shape, indices) == ((), 2.5, (), 0)
    values, indices = Memory(np.zeros(1, np.float32)), Memory(np.ones(1, np.int64))
    call("aclnnTopk", Memory(np.float32(2.5)).tensor(), 1, 0, True, True, values.tensor(), indices.tensor())
    assert (values.read().tolist(), indices.read().tolist()) == ([2.5], [0])


@pytest.mark.parametrize(("shape", "k", "result"), [((3, 4), 0, (3, 0)), ((0, 4), 2, (0, 2)), ((3, 0), 0, (3, 0))])
def test_nothing_to_do_needs_no_launch_and_no_workspace(dev, shape, k, result):
    values, indices = aivemu.topk(np.ones(shape, np.int16), k)
    assert (values.shape, values.dtype, indices.shape, indices.dtype) == (result, np.int16, result, np.int64)
    assert (dev.last_run.plan.route, dev.last_run.launches) == ("empty", [])
    outputs = described(result), described(result, "int64")
    assert first_phase("aclnnTopk", described(shape), k, -1, True, True, *outputs)[:2] == (0, 0)


def test_the_910_rounds_float32_and_warns(configure):
    dev = configure(soc="910")
    x = np.array([1.0001, 1e9, 1.0002, np.inf, 65519, -1e9, -np.inf, 1e-9], np.float32)
    values, indices = aivemu.topk(x, 8)
    assert values.tolist() == [np.inf, 65504, 65504, 1, 1, 0, -65504, -np.inf]
    assert indices.tolist() == [3, 1, 4, 0, 2, 7, 5, 6]
    assert "loses precision" in dev.last_run.warnings[0]


@pytest.mark.parametrize(("size", "k", "rounds"), [(32768, 7, True), (32769, 7, False), (32769, 8, True)])
def test_when_the_910_rounds(configure, size, k, rounds):
    dev = configure(soc="910")
    checked(dev, generate((size,), "float32", "normal", 0), k=k)
    assert len(dev.last_run.warnings) == rounds


@pytest.mark.parametrize(
    ("soc", "k", "dim", "ordered", "route"),
    [
        ("950", 3, 1, True, "Default"),
        ("950", 3, 0, True, "NoTranspose"),
        ("950", 10, 1, False, "TopKCopy"),
        ("950", 10, 1, True, "Sort"),
        ("910B", 3, 0, True, "Default"),
        ("910", 3, 1, True, "TwoLevel"),
    ],
)
def test_strided_input_and_outputs(configure, soc, k, dim, ordered, route):
    dev, source = configure(soc=soc), Memory(generate((20, 7), "float32", "normal", 0))
    x = source.array[::2, 1:].T
    answer = expected("topk", x, soc=soc, k=k, dim=dim) if ordered else {"values": x, "indices": np.indices(x.shape)[1]}
    rows, columns = answer["values"].shape
    outputs = [Memory(np.full((rows, 2 * columns), -7, dtype)) for dtype in (np.float32, np.int64)]
    views = [memory.tensor(lambda array: array[:, 1::2]) for memory in outputs]
    call("aclnnTopk", source.tensor(lambda array: array[::2, 1:].T), k, dim, True, ordered, *views)
    assert dev.last_run.plan.route == route
    for memory, right in zip(outputs, answer.values(), strict=True):
        np.testing.assert_array_equal(memory.read()[:, 1::2], right)
        assert (memory.read()[:, ::2] == -7).all()


def test_values_may_overwrite_the_input(dev):
    x = generate((9, 3000), "int32", "uniform", 0)
    memory, indices = Memory(x), Memory(np.zeros((9, 5), np.int64))
    values = memory.tensor(lambda array: array.reshape(-1)[:45].reshape(9, 5))
    call("aclnnTopk", memory.tensor(), 5, 1, True, True, values, indices.tensor())
    np.testing.assert_array_equal(memory.read().reshape(-1)[:45].reshape(9, 5), expected("topk", x, k=5)["values"])


def test_v1_is_v2_with_policy_0(dev):
    x = generate((4, 300), "float16", "duplicates", 0)
    routes = []
    for name, policy in (("aclnnTopk", ()), ("aclnnTopkV2", (0,)), ("aclnnTopkV2", (1,)), ("aclnnTopkV2", (-5,))):
        values, indices = Memory(np.zeros((4, 6), np.float16)), Memory(np.zeros((4, 6), np.int64))
        call(name, Memory(x).tensor(), 6, -1, False, True, *policy, values.tensor(), indices.tensor())
        np.testing.assert_array_equal(indices.read(), expected("topk", x, k=6, largest=False)["indices"])
        routes.append(dev.last_run.plan.route)
    assert routes == ["Default", "Default", "Bitonic", "Default"]


def test_checks_come_in_the_documented_order(dev):
    shape = (1,) * 8 + (4,)

    def refused(dtype, k, dim, null=False):
        outputs = described(shape, dtype), None if null else described(shape, "int64")
        return refusal("aclnnTopkV2", described(shape, dtype), k, dim, True, True, 0, *outputs)

    for (status, message), right_status, words in (
        (refused("bool", 5, 9, null=True), 161001, "indicesOut"),
        (refused("bool", 5, 9), 161002, "dim must be from -9 to 8"),
        (refused("bool", 5, -1), 161002, "k must be from 0 to 4"),
        (refused("bool", 4, -1), 161002, "dtype bool"),
        (refused("int8", 4, -1), 161002, "rank 9"),
    ):
        assert (status, words in message) == (right_status, True), message


@pytest.mark.parametrize(
    ("values", "indices", "words"),
    [
        (((3, 4), "float16"), ((3, 4), "int64"), "valuesOut must have dtype float32"),
        (((3, 4), "float32"), ((3, 4), "int32"), "indicesOut must have dtype int64"),
        (((4, 3), "float32"), ((3, 4), "int64"), "valuesOut must have shape"),
        (((3, 4), "float32"), ((12,), "int64"), "indicesOut must have shape"),
    ],
)
def test_outputs_are_checked_even_on_a_copy_route(dev, values, indices, words):
    status, message = refusal(
        "aclnnTopk", described((3, 4)), 4, 1, True, False, described(*values), described(*indices)
    )
    assert (status, words in message) == (161002, True), message


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"k": -1}, "k must"),
        ({"k": 5}, "k must"),
        ({"k": 1.5}, "k must"),
        ({}, "'k'"),
        ({"k": 1, "dim": -3}, "dim must"),
    ],
)
def test_the_function_names_a_bad_argument(dev, arguments, words):
    with pytest.raises(aivemu.UsageError, match=words):
        aivemu.topk(np.ones((3, 4)), **arguments)


def test_torch_in_torch_out(dev):
    torch = pytest.importorskip("torch")
    x = torch.randperm(240, generator=torch.Generator().manual_seed(0)).reshape(4, 6, 10).to(torch.bfloat16).mT
    for dim in (0, 1, -1):
        ours, theirs = aivemu.topk(x, 3, dim, False), torch.topk(x, 3, dim, False)
        assert torch.equal(ours.values, theirs.values)
        assert torch.equal(ours.indices, theirs.indices)


@pytest.mark.parametrize(("dtype", "arguments"), [("float32", {}), ("int8", {"sorted": False})])
def test_short_rows_are_batched(dev, dtype, arguments):
    x = generate((40_000, 4), dtype, "uniform", 0)
    agrees_with_torch(x, aivemu.topk(x, 2, **arguments), 2, **arguments)
    assert dev.last_run.stats.instructions < len(x) // 4
