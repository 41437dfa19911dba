import pytest

import aivemu

torch = pytest.importorskip("torch")

SHAPES = [
    (),
    (0,),
    (1,),
    (9,),
    (4, 0),
    (5, 1, 3),
    (2, 3, 0, 2),
    (2, 1, 2, 3, 2),
    (1, 2, 1, 2, 2, 3),
    (2,) * 7,
    (2, 1) * 4,
]
DTYPES = [torch.float32, torch.int64, torch.bfloat16, torch.uint8, torch.float64, torch.float16, torch.int16]


def same(ours, theirs):
    assert len(ours) == len(theirs)
    for mine, expected in zip(ours, theirs, strict=True):
        torch.testing.assert_close(mine, expected, rtol=0, atol=0)


@pytest.mark.parametrize(("number", "shape"), list(enumerate(SHAPES)), ids=str)
def test_ranks_0_to_8(dev, number, shape):
    x = torch.randint(0, 3, shape, generator=torch.Generator().manual_seed(number)).to(DTYPES[number % len(DTYPES)])
    everything = {"return_inverse": True, "return_counts": True}
    same([aivemu.unique(x)], [torch.unique(x)])
    same(aivemu.unique(x, **everything), torch.unique(x, **everything))
    same(aivemu.unique_consecutive(x, **everything), torch.unique_consecutive(x, **everything))
    for dim in {0, len(shape) // 2}:
        same(aivemu.sort(x, dim, descending=True, stable=True), torch.sort(x, dim=dim, descending=True, stable=True))
        if not shape or shape[dim]:
            k = (shape[dim] + 1) // 2 if shape else 1
            values, indices = aivemu.kthvalue(x, k, dim, keepdim=True)
            same([values, x.gather(dim, indices)], [torch.kthvalue(x, k, dim, keepdim=True).values] * 2)
        if shape and (x.numel() or not shape[dim]):
            same(aivemu.unique(x, dim=dim, **everything), torch.unique(x, dim=dim, **everything))
            same(aivemu.unique_consecutive(x, True, True, dim), torch.unique_consecutive(x, True, True, dim))


def test_nans_sort_last_and_all_stay(dev):
    x = torch.tensor([float("nan"), 1, float("inf"), -float("nan"), 1, -float("inf")])
    torch.testing.assert_close(aivemu.unique(x), torch.unique(x), equal_nan=True)
    for descending in (False, True):
        assert torch.equal(aivemu.sort(x, descending=descending).indices, x.sort(descending=descending, stable=True)[1])
