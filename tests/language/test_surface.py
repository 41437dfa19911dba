"""The rest of pyasc's surface: layout copies, pools, lists of tensors, scalar helpers and printing."""

import numpy as np
import pytest

import aivemu
import aivemu.asc as asc

I32 = np.int32


@asc.jit
def through_ub(dst, src, size, load, store):
    tile = asc.LocalTensorAuto(src.dtype, size)
    asc.data_copy(tile, asc.GlobalTensor(src), *load)
    asc.data_copy(asc.GlobalTensor(dst), tile, *store)


def test_slices(dev):
    x, got = np.arange(3 * 87, dtype=I32).reshape(3, 87), np.zeros((2, 48), I32)
    wide = [asc.SliceInfo(16, 70, 7, 3, 87), asc.SliceInfo(0, 2, 1, 1, 3)]
    packed = [asc.SliceInfo(0, 47, 0, 3, 48), asc.SliceInfo(0, 1, 0, 1, 2)]
    through_ub[1](got, x, 96, (packed, wide, 2), (packed, packed, 2))
    assert got.tolist() == [row[16:40] + row[47:71] for row in x.tolist()[::2]]


def test_rows_to_fractals_and_back(dev):
    x = np.arange(1, 121, dtype=np.int16).reshape(2, 3, 20)
    fractals, back = np.zeros((2, 2, 3, 16), np.int16), np.zeros((2, 3, 20), np.int16)
    through_ub[1](fractals, x, 192, (asc.Nd2NzParams(2, 3, 20, 60, 20, 3, 1, 96),), (192,))
    assert fractals.tolist() == [[[(row + [0] * 12)[at : at + 16] for row in m] for at in (0, 16)] for m in x.tolist()]
    to_spaced = asc.Nd2NzParams(2, 3, 20, 60, 20, 3, 1, 256)
    through_ub[1](back, x, 512, (to_spaced,), (asc.Nz2NdParamsFull(2, 3, 20, 1, 3, 20, 60),))
    assert back.tolist() == x.tolist()


def test_enhanced_parameters_change_nothing(dev):
    x, got = np.arange(16, dtype=I32), np.zeros(16, I32)
    params = asc.DataCopyParams(1, 2, 0, 0), asc.DataCopyEnhancedParams()
    through_ub[1](got, x, 16, params, params)
    assert got.tolist() == x.tolist()


@pytest.fixture
def scalars_of(dev):
    def run(body, count):
        @asc.jit
        def kernel(out):
            tile = asc.LocalTensor(asc.float64, asc.TPosition.VECOUT, 4096, count)
            for place, value in enumerate(body()):
                tile.set_value(place, value)
            asc.store(asc.GlobalTensor(out), tile, count)

        out = np.zeros(count)
        kernel[1](out)
        return out.tolist()

    return run


def test_pools_share_space_and_allocators_bump(scalars_of):
    def body():
        pipe, (whole, first, second) = asc.TPipe(), (asc.TBufPool(asc.TPosition.VECIN, 4) for _ in range(3))
        pipe.buffer(asc.int8, 64)
        pipe.init_buf_pool(whole, 1024)
        whole.buffer(asc.int8, 1)
        whole.init_buf_pool(first, 256)
        whole.init_buf_pool(second, 256, share_buf=first)
        queue, buffer = asc.TQue(asc.TPosition.VECIN, 1), asc.TBuf(asc.TPosition.VECCALC)
        first.init_buffer(queue, 2, 128)
        second.init_buffer(buffer, 256)
        for _ in range(2):
            tensor = queue.alloc_tensor(asc.int8)
            yield tensor.get_phy_addr()
            queue.free_tensor(tensor)
            first.reset()
        yield buffer.get(asc.int8).get_phy_addr()
        allocator = asc.LocalMemAllocator()
        yield from (allocator.alloc(asc.TPosition.VECIN, asc.half, 17).get_phy_addr() for _ in range(2))
        yield allocator.get_cur_addr()

    assert scalars_of(body, 6) == [96, 224, 96, 0, 64, 128]


def overfill_a_pool():
    pool = asc.TBufPool(asc.TPosition.VECIN, 4)
    asc.TPipe().init_buf_pool(pool, 64)
    pool.init_buffer(asc.TBuf(), 65)


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (overfill_a_pool, "ub-overflow"),
        (lambda: asc.array(asc.int32, 4)[4], "out-of-bounds"),
        (lambda: 1 if asc.array(asc.int32, 4)[0] else 0, "uninitialized"),
    ],
)
def test_misuse_is_named(kinds_of, body, kind):
    assert kinds_of(body) == [kind]


def test_scalar_helpers(scalars_of):
    cases = [
        (lambda: asc.scalar_cast(2.5, asc.int32, asc.RoundMode.CAST_ROUND), 3),
        (lambda: asc.scalar_cast(1 + 2**-12, asc.half, asc.RoundMode.CAST_ODD), 1 + 2**-10),
        (lambda: asc.scalar_get_count_of_value(0b1011, 0), 61),
        (lambda: asc.scalar_get_sff_value(0b1000, 1), 3),
        (lambda: asc.scalar_get_sff_value(2**64 - 1, 0), -1),
        (lambda: asc.scalar_count_leading_zero(0xFFF), 52),
        (lambda: asc.count_bits_cnt_same_as_sign_bit(0x0F00 << 48), 3),
        (lambda: asc.count_bits_cnt_same_as_sign_bit(-2), 62),
        (lambda: asc.count_bits_cnt_same_as_sign_bit(-1), -1),
        (lambda: asc.array(asc.uint8, [1, 258])[1], 2),
        (lambda: sum(asc.array(asc.int32, 3, fill_value=7)), 21),
        (lambda: asc.get_shape_size(asc.ShapeInfo(asc.array(asc.int32, (3, 5)))), 15),
        (lambda: sum(i / 2 for i in asc.range(4)), 2),
        (lambda: sum(i / 2 for i in asc.static_range(4)), 3),
        (lambda: asc.ceildiv(33, asc.property(asc.ONE_BLK_SIZE)), 2),
        (lambda: asc.get_data_block_size_in_bytes() * asc.get_task_ratio() + asc.get_sub_block_idx(), 32),
    ]
    assert scalars_of(lambda: [call() for call, _ in cases], len(cases)) == [want for _, want in cases]


def test_a_list_of_tensors(dev):
    parts = [dev.array(np.arange(16, dtype=I32).reshape(shape) + at) for at, shape in ((0, (2, 8)), (100, (4, 4)))]
    words = np.array([56, 2, 2, 8, 2 + (1 << 32), 4, 4, *(part.address for part in parts)], np.uint64)

    @asc.jit
    def kernel(description, out, *listed):
        tensors, desc = asc.ListTensorDesc(description), asc.TensorDesc(asc.int32)
        tensors.get_desc(desc, 1)
        tile = asc.LocalTensorAuto(asc.int32, 16)
        asc.data_copy(tile, desc.get_data_obj(), 16)
        for place, value in enumerate((tensors.get_size(), desc.get_index(), desc.get_dim(), desc.get_shape(0))):
            tile.set_value(place, value)
        asc.data_copy(asc.GlobalTensor(out), tile, 8)

    out = np.zeros(8, I32)
    kernel[1](words, out, *parts)
    assert out.tolist() == [2, 1, 2, 4, 104, 105, 106, 107]
    with pytest.raises(aivemu.AivemuError, match="pass its buffer"):
        kernel[1](words, out)


def test_printing_is_tagged_by_core(dev, capsys):
    @asc.jit
    def kernel(x):
        if asc.get_block_idx() == 1:
            asc.printf("%5.2f|%lld%%|%x|%s\\nnext\n", 1.5, -3, asc.number(-1, asc.int16), "text")
            asc.dump_tensor(asc.GlobalTensor(x), 7, 4, asc.ShapeInfo([2, 2]))
            asc.dump_acc_chk_point(asc.GlobalTensor(x), 8, 6, 2)

    kernel[2](np.arange(8, dtype=I32))
    lines = [" 1.50|-3%|ffff|text", "next", "dump_tensor 7: x, 4 int32 in GM", "[[0, 1],", " [2, 3]]"]
    lines += ["dump_tensor 8: x, 2 int32 in GM", "[6, 7]"]
    assert capsys.readouterr().out.splitlines() == [f"[core 1] {line}" for line in lines]


def test_the_cores_settings(scalars_of):
    def body():
        asc.set_store_atomic_config(asc.AtomicDtype.ATOMIC_F16, asc.AtomicOp.ATOMIC_SUM)
        yield from asc.get_store_atomic_config()
        yield from (asc.ascend_is_aiv(), asc.ascend_is_aic(), asc.get_sub_block_num(), asc.get_arch_version(0))
        start = asc.get_system_cycle()
        for _ in range(200):
            line = asc.get_program_counter()
        yield asc.get_system_cycle() > start
        yield asc.get_program_counter() - line
        # Left on, the atomic mode would be a finding.
        asc.set_atomic_add(asc.float32)
        asc.init_soc_state()

    assert scalars_of(body, 8) == [2, 0, 1, 0, 1, 310, 1, 2]


def test_the_system_workspace_is_the_one_that_was_set(dev):
    @asc.jit
    def kernel(space, declared: asc.ConstExpr[bool]):
        if declared:
            asc.set_sys_workspace(space)
        tile = asc.LocalTensorAuto(asc.int32, 8)
        asc.duplicate(tile, 3, 8)
        asc.data_copy(asc.GlobalTensor(asc.get_sys_workspace()), tile, 8)

    space = np.zeros(8, I32)
    kernel[1](space, True)
    assert space.tolist() == [3] * 8
    with pytest.raises(aivemu.AivemuError, match="no system workspace"):
        kernel[1](space, False)


@pytest.mark.parametrize(
    ("body", "words"), [(lambda: asc.trap(), "called asc.trap"), (lambda: asc.static_assert(False, "odd"), "odd")]
)
def test_a_kernel_can_stop_itself(in_ub, body, words):
    with pytest.raises(aivemu.KernelError, match=words):
        in_ub(body)
