"""The `range_values` of a tensor in an ATK case list, and data drawn from them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import ml_dtypes
import numpy as np

from aivemu.base.dtypes import Array, DType, as_dtype
from aivemu.stress.documents import Node

_float_info: Callable[[Any], Any] = ml_dtypes.finfo
_USUAL = [-5, 5]
_BESIDE_INFINITY = 100


def _number(node: Node) -> Any:
    """JSON has no NaN or infinity, so those stay strings."""
    value = node.value
    try:
        if isinstance(value, str):
            value = int(value) if value.strip().lstrip("+-").isdecimal() else float(value)
        if math.isfinite(value):
            return value
    except (TypeError, ValueError, OverflowError):
        raise node.expected('a number, "nan", "inf" or "-inf"') from None
    return str(value)


def _span(node: Node) -> list[Any]:
    while isinstance(node.value, list) and len(node.value) == 1:
        (node,) = node.items()
    ends = node.items() if isinstance(node.value, list) else [node, node]
    if len(ends) != 2:
        raise node.error(f"expected one value or [low, high], not {len(ends)} values")
    return sorted(map(_number, ends), key=float)


def read(node: Node) -> Any:
    """Either `[low, high]`, whose ends are equal for a fill, or a normal distribution's ranges."""
    if node.value in (None, [], "null", "default", ["null"], ["default"]):
        return _USUAL
    if not isinstance(node.value, dict):
        return _span(node)
    if node["name"].value != "nd":
        raise node["name"].expected('"nd"')
    normal = {key: _span(node[key]) for key in ("mean", "std")}
    for key, ends in normal.items():
        if any(isinstance(end, str) for end in ends):
            raise node[key].error("the range must be finite")
    return {"name": "nd", **normal}


def generate(shape: Sequence[int], dtype: DType, range_values: Any, seed: int) -> Array:
    spec, rng, count = read(Node(range_values, "")), np.random.default_rng(seed), math.prod(shape)
    with np.errstate(all="ignore"):
        if dtype.kind != "complex":
            return _draw(rng, count, dtype, spec).reshape(shape)
        return _draw(rng, 2 * count, as_dtype(f"float{dtype.bitwidth // 2}"), spec).view(dtype.dtype).reshape(shape)


def _between(low: float, high: float, share: Any) -> Any:
    # high - low may overflow.
    return np.clip(low * (1 - share) + high * share, low, high)


def _draw(rng: np.random.Generator, count: int, dtype: DType, spec: Any) -> Array:
    largest = float(_float_info(dtype.dtype).max) if dtype.is_float() else 0.0
    least, greatest = (-largest, largest) if dtype.is_float() else dtype.limits
    if isinstance(spec, dict):
        mean, deviation = (_between(float(spec[key][0]), float(spec[key][1]), rng.random()) for key in ("mean", "std"))
        values = rng.standard_normal(count) * deviation + mean
        # The float nearest to the greatest int64 is beyond it.
        top = greatest if float(greatest) <= greatest else np.nextafter(float(greatest), 0)
        return np.asarray((values if dtype.is_float() else values.round()).clip(least, top), dtype.dtype)

    ends = [float(end) if isinstance(end, str) else end for end in spec]
    specials = [end for end in ends if not math.isfinite(end)]
    if not dtype.is_float():
        specials = [0 if math.isnan(end) else greatest if end > 0 else least for end in specials]
    if specials and spec[0] == spec[1]:
        return np.full(count, specials[0], dtype.dtype)
    middle = next((end for end in ends if math.isfinite(end)), 0)
    low, high = (
        min(max(end if math.isfinite(end) else middle + sign * _BESIDE_INFINITY, least), greatest)
        for end, sign in zip(ends, (-1, 1), strict=True)
    )
    if dtype.is_float():
        values = np.asarray(_between(float(low), float(high), rng.random(count)), dtype.dtype)
    else:
        values = rng.integers(min(math.ceil(low), int(high)), int(high), count, dtype.dtype, endpoint=True)
    if specials and count:
        places = rng.permutation(count)[: max(count // 4, 2)]
        values[places] = np.resize(np.array(specials, dtype.dtype), len(places))
    return np.asarray(values)
