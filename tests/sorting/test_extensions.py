"""The library primitives, each against plain Python."""

import math
import operator

import numpy as np
import pytest

import aivemu
import aivemu.asc as asc
from aivemu.base.dtypes import CORE_DTYPES, as_dtype
from aivemu.stress.data import generate


def run(body, inputs, outputs, size=64):
    """`body(*tensors)` on UB copies of `inputs`, and on blank buffers that come back as `outputs` (dtype, count)."""
    results = [np.zeros(count, as_dtype(dtype)) for dtype, count in outputs]
    arrays = [*map(np.asarray, inputs), *results]
    counts = [array.size for array in arrays]
    given = len(inputs)

    @asc.jit
    def kernel(a, b, c, d, e):
        pipe = asc.TPipe()
        gm = [asc.GlobalTensor(address) for address in (a, b, c, d, e)[: len(counts)]]
        ub = [pipe.buffer(tensor.dtype, max(size, count)) for tensor, count in zip(gm, counts, strict=True)]
        for index in range(given):
            asc.load(ub[index], gm[index], counts[index])
        asc.fence(asc.HardEvent.MTE2_V)
        body(*ub)
        asc.fence(asc.HardEvent.V_MTE3)
        for index in range(given, len(counts)):
            asc.store(gm[index], ub[index], counts[index])

    kernel[1](*arrays, *[0] * (5 - len(arrays)))
    return results


def rank_of(value):
    return (1, 0) if math.isnan(value) else (0, value)


def numbers(x):
    return x.tolist() if x.dtype.kind in "iu" else x.astype(np.float64).tolist()


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("dtype", CORE_DTYPES, ids=str)
@pytest.mark.parametrize("descending", [False, True])
def test_keys_order_as_values_do_and_come_back(dev, dtype, descending):
    def body(x, keys, back, digits):
        asc.radix_key(keys, x, 60, descending)
        asc.radix_value(back, keys, 60, descending)
        asc.radix_digit(digits, x, 60, dtype.bitwidth - 6, 5, descending)

    x = generate(60, dtype, "special")
    keys, back, digits = run(body, [x], [(dtype.bits, 60), (dtype, 60), ("uint8", 60)])
    pairs = list(zip(map(rank_of, numbers(x)), keys.tolist(), strict=True))
    assert all((a > b if descending else a < b) == (i < j) for a, i in pairs for b, j in pairs)
    assert list(map(rank_of, numbers(back))) == list(map(rank_of, numbers(x)))
    assert digits.tolist() == [key >> dtype.bitwidth - 6 & 31 for key in keys.tolist()]


@pytest.mark.parametrize("dtype", ["int8", "int32", "uint64"])
@pytest.mark.parametrize(("rows", "count"), [(1, 90), (3, 30), (30, 3)])
def test_tile_sort_is_stable_in_each_row(dev, dtype, rows, count):
    x = generate((rows, count), dtype, "extremes")

    def body(values, tmp, ordered, order):
        asc.tile_sort(ordered, order, values, tmp, count, rows, descending=True)

    tmp = np.zeros(asc.tile_sort_bytes(as_dtype(dtype), 90), np.uint8)
    ordered, order = run(body, [x, tmp], [(dtype, 90), ("uint16", 90)])
    assert ordered.tolist() == [value for row in x.tolist() for value in sorted(row, reverse=True)]
    assert order.tolist() == [i for row in x.tolist() for i in sorted(range(count), key=lambda i, row=row: -row[i])]


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "add": operator.add,
        "sub": operator.sub,
        "mul": operator.mul,
        "div": lambda a, b: math.trunc(a / b),
        "mod": lambda a, b: a - b * math.trunc(a / b),
        "min": min,
        "max": max,
        "and": operator.and_,
        "or": operator.or_,
        "xor": operator.xor,
        "shl": operator.lshift,
        "shr": operator.rshift,
    }.items(),
)
def test_lane_map_widens_and_divides_as_c_does(dev, name, expected):
    a, b = [-128, -7, 0, 7, 127], [40, 2, 3, 2, 33]
    (result,) = run(lambda a, b, out: asc.lane_map(name, out, a, b, 5), [np.int8(a), np.uint8(b)], [("int64", 5)])
    assert result.tolist() == list(map(expected, a, b))


def test_sums(dev):
    def body(digits, where, bins, sums, columns):
        asc.histogram(bins, digits, 6, bins=4, where=where)
        asc.prefix_sum(sums, digits, 3, exclusive=True, initial=2**40, rows=2)
        asc.lane_reduce("sum", columns, digits, 3, rows=2, columns=True)

    inputs = [np.uint8([3, 200, 3, 1, 250, 3]), np.uint8([1, 1, 0, 1, 1, 9])]
    bins, sums, columns = run(body, inputs, [("uint16", 4), ("int64", 6), ("uint32", 3)])
    assert (bins.tolist(), columns.tolist()) == ([0, 1, 0, 2], [4, 450, 6])
    assert (sums - 2**40).tolist() == [0, 3, 203, 0, 1, 251]


def test_moves_inside_the_ub(dev):
    def body(x, index, gathered, restored, kept):
        asc.lane_index(index, 6, shape=(2,), strides=(1, 3))
        asc.lane_gather(gathered, x, index, 6)
        asc.lane_scatter(restored, gathered, index, 6)
        asc.lane_compare("gt", index, x[1:], x, 5)
        asc.lane_select(gathered, index, gathered, -1, 5)
        assert asc.compact(kept, x[1:], index, 5) == 3

    x = np.int64([5, 6, 2, 3, 9, 1])
    gathered, restored, kept = run(body, [x, np.zeros(6, np.int32)], [("int64", 6), ("int64", 6), ("int64", 3)])
    assert (gathered.tolist(), restored.tolist(), kept.tolist()) == ([5, -1, 6, 9, -1, 1], x.tolist(), [6, 3, 9])


def test_padding_may_be_gathered_past_or_compacted_away(dev):
    def body(x, index, out):
        asc.lane_fill(x[40:], 7, 1)
        asc.lane_gather(out, x, index, 2)

    assert run(body, [np.int32([4]), np.int32([40, 0])], [("int32", 2)])[0].tolist() == [7, 4]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("out-of-bounds", lambda x, out: asc.lane_gather(out, out[8:], x, 4)),
        ("out-of-bounds", lambda x, out: asc.tile_sort(out, None, x, x[32:], 4)),
        ("uninitialized", lambda x, out: asc.lane_gather(out, x, x[8:], 4)),
        ("uninitialized", lambda x, out: asc.prefix_sum(out, x[2:], 4)),
        ("bad-operand", lambda x, out: asc.radix_key(out, x, 4)),
    ],
)
def test_misuse_is_a_finding(dev, kind, body):
    with pytest.raises(aivemu.KernelError) as error:
        run(body, [np.int32([0, 1, -9, 3])], [("int32", 4)])
    assert error.value.findings[0].kind == kind


@asc.jit(auto_sync=False)
def running_totals(counts, rows, out, held):
    """Only block 0 publishes a prefix. If `held`, it does so after block 1's aggregate."""
    pipe, block, dtype = asc.TPipe(), asc.get_block_idx(), rows.dtype
    states, words = asc.lookback_states(dtype), asc.GlobalTensor(rows)
    own, word, seen = pipe.buffer(counts.dtype, 8), pipe.buffer(dtype, 8), pipe.buffer(dtype, 8)
    asc.load(own, asc.GlobalTensor(counts)[8 * block :], 8)
    asc.fence(asc.HardEvent.MTE2_V)
    asc.lane_map("or", word, own, states.aggregate if block else states.prefix, 8)
    asc.fence(asc.HardEvent.V_MTE3)
    if held and block == 0:
        asc.wait_words(seen, words[8:], 8)
    asc.publish(words[8 * block :], word, 8)
    asc.fence(asc.HardEvent.MTE3_V)
    if block:
        asc.look_back(word, own, words, seen, 8, block)
    asc.lane_map("and", word, word, states.count_mask, 8)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.atomic_add(asc.GlobalTensor(out)[8 * (block // 2) :], word, 8)


@pytest.mark.parametrize("dtype", [np.uint32, np.int64])
@pytest.mark.parametrize("held", [0, 1])
def test_look_back_adds_a_whole_chain_of_aggregates(dev, dtype, held):
    counts, out = np.arange(64, dtype=np.uint16).reshape(8, 8) * 1000, np.zeros((4, 8), dtype)
    running_totals[8](counts, np.zeros(64, dtype), out, held)
    assert (out == counts.cumsum(axis=0, dtype=dtype).reshape(4, 2, 8).sum(axis=1)).all()
    assert dev.last_run.stats.lookback_depth == 7


def test_look_back_at_a_row_that_nobody_publishes_is_a_deadlock(dev):
    @asc.jit
    def kernel(rows):
        pipe = asc.TPipe()
        word, seen = pipe.buffer(asc.uint32, 8), pipe.buffer(asc.uint32, 8)
        asc.lane_fill(word, 0, 8)
        asc.look_back(word, word, asc.GlobalTensor(rows), seen, 8, 2)

    with pytest.raises(aivemu.KernelError) as error:
        kernel[1](np.uint32([0] * 8 + [1 << 30] * 8))
    assert error.value.findings[0].kind == "deadlock"
