import math

import numpy as np
import pytest

import aivemu
import aivemu.asc as asc

F16, F32 = np.float16, np.float32
SAME_IN_MATH = "acos acosh asin asinh atan atanh ceil cos cosh erf erfc floor lgamma log sin sinh tan tanh trunc"
MEANINGS = {name: getattr(math, name) for name in SAME_IN_MATH.split()} | {
    "round": round,
    "frac": lambda x: math.modf(x)[0],
    "sign": lambda x: (x > 0) - (x < 0),
    "digamma": lambda x: (math.lgamma(x + 1e-6) - math.lgamma(x - 1e-6)) / 2e-6,
}
DOMAINS = {"acos": (-1, 1), "asin": (-1, 1), "atanh": (-0.99, 0.99), "acosh": (1, 9), "log": (0.1, 9)}


@pytest.mark.parametrize("name", MEANINGS)
def test_maths(in_ub, rng, name):
    x = rng.uniform(*DOMAINS.get(name, (-4, 4)), 64).astype(F32)

    def body(dst, src, tmp):
        getattr(asc.adv, name)(dst, src)
        getattr(asc.adv, name)(dst[64:], src, count=8, temp_buffer=tmp)

    want = [MEANINGS[name](value) for value in x.tolist()]
    got = in_ub(body, np.zeros(80, F32), x, np.zeros(256, np.uint8), results=[0])[0]
    np.testing.assert_allclose(got, want + want[:8] + [0] * 8, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize(
    ("body", "dtype", "meaning"),
    [
        (lambda d, x, y: asc.adv.power(d, x, y), F32, lambda x, y: x**y),
        (lambda d, x, y: asc.adv.power(d, x, y), np.int32, lambda x, y: int(x**y)),
        (lambda d, x, y: asc.adv.xor(d, x, y, 16), np.int16, lambda x, y: x ^ y),
        (lambda d, x, y: asc.adv.axpy(d, x, 0.5), F16, lambda x, y: 1 + x / 2),
        (lambda d, x, y: asc.adv.exp(d, x, 16, 0), F32, lambda x, y: math.exp(x)),
    ],
)
def test_other_maths(in_ub, rng, body, dtype, meaning):
    x, y = rng.choice([-3, -1, 1, 2, 5], (2, 16)).astype(dtype)
    got = in_ub(body, np.ones(16, dtype), x, y)[0]
    np.testing.assert_allclose(got, list(map(meaning, x.tolist(), y.tolist())), rtol=1e-6)


def test_exp_by_a_short_series(in_ub):
    got = in_ub(lambda d, x: asc.adv.exp(d, x, 1, 2), np.zeros(1, F32), np.array([1.5], F32))[0]
    assert got[0] == pytest.approx(math.e * 1.625)


@pytest.mark.parametrize("shaped_by", ["tensor", "tiling", "fractals"])
def test_softmax(in_ub, rng, shaped_by):
    x = rng.normal(size=(4, 32)).astype(F32) * 30

    def layout(rows):
        return rows.reshape(4, 2, 16).swapaxes(0, 1).ravel() if shaped_by == "fractals" else rows.ravel()

    def body(src, total, peak):
        if shaped_by == "tensor":
            src.set_shape_info(asc.ShapeInfo(asc.array(asc.int32, (2, 2, 32))))
        tiling = asc.adv.SoftmaxTiling() if shaped_by == "tensor" else asc.adv.SoftmaxTiling(src_m=4, src_k=32)
        asc.adv.softmax(src, total, peak, src, tiling, data_format_nz=shaped_by == "fractals")

    got, total, peak = in_ub(body, layout(x), *np.zeros((2, 32), F32))
    powers = np.array([[math.exp(value - max(row)) for value in row] for row in x.tolist()])
    np.testing.assert_allclose(got, layout(powers / powers.sum(axis=1)[:, None]), rtol=1e-4, atol=1e-30)
    np.testing.assert_allclose(total, powers.sum(axis=1).repeat(8), rtol=1e-5)
    assert peak.tolist() == [max(row) for row in x.tolist() for _ in range(8)]


def test_rmsnorm_ignores_padding(in_ub, rng):
    x, gamma = rng.normal(size=(6, 16)).astype(F32), rng.normal(size=16).astype(F32)
    tiling = asc.adv.RmsNormTiling(b_length=2, s_length=3, h_length=16, original_h_length=12)
    got = in_ub(lambda d, s, g: asc.adv.rmsnorm(d, s, g, 0.25, tiling), x * 0, x, gamma)[0].reshape(6, 16)
    want = [row[:12] * gamma[:12] / math.sqrt(math.fsum(row[:12] ** 2) / 12 + 0.25) for row in x]
    np.testing.assert_allclose(got[:, :12], want, rtol=1e-5)


@pytest.mark.parametrize("dtype", [F16, F32])
def test_quant(in_ub, dtype):
    x = np.array([-100, -1.25, 0, 0.5, 1, 3.3, 63, 100], dtype)
    got = in_ub(lambda d, s: asc.adv.quant(d, s, 2.0, 0.5), np.zeros(8, np.int8), x)[0]
    assert got.tolist() == [-128, -2, 0, 2, 2, 7, 126, 127]


def test_a_temporary_buffer_is_undefined_afterwards(kinds_of):
    assert kinds_of(lambda d, s, t: asc.adv.sin(d, s, 8, t), *np.ones((3, 8), F32)) == ["uninitialized"]


@pytest.mark.parametrize("use", [lambda: asc.mmad(), lambda: asc.adv.Matmul(), lambda: asc.CubeFormat.ND])
def test_the_cube_unit_is_refused_at_the_users_line(in_ub, use):
    with pytest.raises(aivemu.AivemuError, match=r"not supported: it needs the cube \(matmul\) unit") as raised:
        in_ub(use)
    assert "test_adv.py" in str(raised.value)
