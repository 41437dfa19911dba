"""Seeded input data, in every dtype, shaped to reach the corners of sorting and selection."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import ml_dtypes
import numpy as np
from numpy.random import Generator

from aivemu.base.dtypes import Array, DType, as_dtype
from aivemu.base.errors import UsageError
from aivemu.base.soc import whole_number
from aivemu.core.spec import MAX_SEED

__all__ = ["DISTRIBUTIONS", "as_distribution", "generate"]

_float_info: Callable[[Any], Any] = ml_dtypes.finfo
_DRAW_CHUNK = 1 << 22
_SPELLINGS = {
    "dups": "duplicates",
    "equal": "all-equal",
    "constant": "all-equal",
    "all-distinct": "distinct",
    "ascending": "sorted",
    "descending": "reversed",
    "gaussian": "normal",
    "randn": "normal",
    "random": "uniform",
    "specials": "special",
}


def generate(shape: int | Sequence[int], dtype: Any = "float32", dist: str = "duplicates", seed: int = 0) -> Array:
    """An array drawn from one of `DISTRIBUTIONS`. The same arguments give the same bytes."""
    sizes = [whole_number("a size", size, 0, 1 << 62) for size in (shape if isinstance(shape, Sequence) else [shape])]
    element, draw = as_dtype(dtype), DISTRIBUTIONS[as_distribution(dist)]
    rng = np.random.default_rng(whole_number("seed", seed, 0, MAX_SEED))
    count = math.prod(sizes)
    if not count:
        return np.empty(sizes, element.dtype)
    with np.errstate(all="ignore"):
        if element.kind != "complex":
            return draw(rng, count, element).reshape(sizes)
        part = as_dtype(f"float{element.bitwidth // 2}")
        return np.stack([draw(rng, count, part), draw(rng, count, part)], -1).view(element.dtype).reshape(sizes)


def as_distribution(spec: str) -> str:
    name = str(spec).strip().lower().replace("_", "-")
    name = _SPELLINGS.get(name, name)
    if name not in DISTRIBUTIONS:
        raise UsageError(f"unknown distribution {spec!r}: use one of {', '.join(DISTRIBUTIONS)}")
    return name


def _in_chunks(count: int, dtype: DType, draw: Callable[[int], Array]) -> Array:
    """Draws are 8 bytes wide, so a large array of narrow elements is filled a piece at a time."""
    out = np.empty(count, dtype.dtype)
    for start in range(0, count, _DRAW_CHUNK):
        out[start : start + _DRAW_CHUNK] = draw(min(_DRAW_CHUNK, count - start))
    return out


def _choose(rng: Generator, count: int, pool: Array) -> Array:
    return _in_chunks(count, as_dtype(pool.dtype), lambda n: pool[rng.integers(len(pool), size=n)])


def _sprinkle(rng: Generator, data: Array, pool: Array, count: int) -> Array:
    data[rng.integers(len(data), size=count)] = _choose(rng, count, pool)
    return data


def _normal(rng: Generator, count: int, dtype: DType) -> Array:
    """a bell curve; integers fill the middle of their range"""
    if dtype.is_float():
        return _in_chunks(count, dtype, rng.standard_normal)
    if dtype.kind == "bool":
        return _uniform(rng, count, dtype)
    low, high = dtype.limits
    span = high - low
    return _in_chunks(count, dtype, lambda n: rng.standard_normal(n).clip(-7, 7) * (span / 16) + (low + span / 2))


def _uniform(rng: Generator, count: int, dtype: DType) -> Array:
    """floats from -1 to 1; integers over their whole range"""
    if dtype.is_float():
        return _in_chunks(count, dtype, lambda n: rng.uniform(-1, 1, n))
    return np.asarray(rng.integers(*dtype.limits, size=count, dtype=dtype.dtype, endpoint=True))


def _duplicates(rng: Generator, count: int, dtype: DType) -> Array:
    """normal values, each about eight times"""
    return _choose(rng, count, _normal(rng, count // 8 + min(count, 2), dtype))


def _all_equal(rng: Generator, count: int, dtype: DType) -> Array:
    """one value"""
    return _normal(rng, 1, dtype).repeat(count)


def _distinct(rng: Generator, count: int, dtype: DType) -> Array:
    """no value twice, as far as the dtype has values"""
    if dtype.is_float():
        # Every finite value once: the bit patterns below infinity's, with both signs but only one zero.
        magnitudes = int(np.array(np.inf, dtype.dtype).view(dtype.bits.dtype))
        values = 2 * magnitudes - 1
    else:
        values = dtype.limits[1] - dtype.limits[0] + 1
    step = max(values // count, 1)
    codes = np.arange(min(count, values), dtype=np.uint64)
    if count > 1:
        codes *= np.uint64(step)
    codes += rng.integers(step, size=len(codes), dtype=np.uint64)
    if dtype.is_float():
        codes[codes >= magnitudes] += np.uint64((1 << dtype.bitwidth - 1) - magnitudes + 1)
    return np.resize(rng.permutation(codes).astype(dtype.bits.dtype), count).view(dtype.dtype)


def _sorted(rng: Generator, count: int, dtype: DType) -> Array:
    """normal values, ascending"""
    return np.sort(_normal(rng, count, dtype))


def _reversed(rng: Generator, count: int, dtype: DType) -> Array:
    """normal values, descending"""
    return _sorted(rng, count, dtype)[::-1].copy()


def _runs(rng: Generator, count: int, dtype: DType) -> Array:
    """runs of equal neighbours, from one element to several tiles long"""
    longest = max(count // 8, 2)
    lengths = (longest ** rng.random(min(count, 4096)) ** 2).astype(np.int64) + rng.integers(2, size=min(count, 4096))
    ends = np.minimum(np.cumsum(lengths), count)
    ends[-1] = count
    return _duplicates(rng, len(ends), dtype).repeat(np.diff(ends, prepend=0))


def _limits(dtype: DType) -> Array:
    """The finite values at which narrowing, negation or a radix key goes wrong."""
    if dtype.is_float():
        info = _float_info(dtype.dtype)
        sizes = np.array([info.max, info.smallest_normal, info.smallest_subnormal, 1, 1 + info.eps, 0], dtype.dtype)
        return np.concatenate([sizes, -sizes])
    low, high = dtype.limits
    centres = [low, high, 0, *(sign << bits for bits in (7, 8, 11, 15, 16, 24, 31, 32, 53, 63) for sign in (1, -1))]
    near = {centre + offset for centre in centres for offset in (-1, 0, 1)}
    return np.array([value for value in sorted(near) if low <= value <= high], dtype.dtype)


def _extremes(rng: Generator, count: int, dtype: DType) -> Array:
    """the ends of the range, and integers that a float cannot tell apart; no NaN"""
    infinities = np.array([np.inf, -np.inf] if dtype.is_float() else [], dtype.dtype)
    return _choose(rng, count, np.concatenate([_limits(dtype), infinities]))


def _special(rng: Generator, count: int, dtype: DType) -> Array:
    """normal values among signed zeros, NaNs with payloads, infinities, denormals and integer extremes"""
    data = _sprinkle(rng, _duplicates(rng, count, dtype), _extremes(rng, 256, dtype), count // 2 + 1)
    if not dtype.is_float():
        return data
    infinities = np.array([np.inf, -np.inf], dtype.dtype).view(dtype.bits.dtype)
    quiet = 1 << _float_info(dtype.dtype).nmant - 1
    payloads = np.array([quiet, quiet + 1, 2 * quiet - 1, 1], dtype.bits.dtype)
    return _sprinkle(rng, data, (infinities[:, None] | payloads).reshape(-1).view(dtype.dtype), (count + 14) // 16)


def _zeros(rng: Generator, count: int, dtype: DType) -> Array:
    """mostly zeros, of both signs"""
    zeros = np.array([0.0, -0.0]).astype(dtype.dtype)
    return _sprinkle(rng, _choose(rng, count, zeros), _normal(rng, 16, dtype), count // 4)


def _outliers(rng: Generator, count: int, dtype: DType) -> Array:
    """a tight cluster, and a few values at the ends of the range"""
    if dtype.is_float():
        largest = _float_info(dtype.dtype).max
        cluster, ends = _normal(rng, count, dtype), np.array([largest, -largest], dtype.dtype)
    else:
        cluster = np.asarray(rng.integers(min(dtype.limits[1], 100), size=count, dtype=dtype.dtype))
        ends = np.array(dtype.limits, dtype.dtype)
    return _sprinkle(rng, cluster, ends, 1 + count.bit_length() // 4)


# Each one's docstring is its description for users.
DISTRIBUTIONS: dict[str, Callable[[Generator, int, DType], Array]] = {
    "duplicates": _duplicates,
    "normal": _normal,
    "uniform": _uniform,
    "all-equal": _all_equal,
    "distinct": _distinct,
    "sorted": _sorted,
    "reversed": _reversed,
    "runs": _runs,
    "special": _special,
    "zeros": _zeros,
    "extremes": _extremes,
    "outliers": _outliers,
}
