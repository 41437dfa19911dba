"""Neg on the AI CPU, for float64 and complex numbers."""

from __future__ import annotations

import numpy as np

from aivemu.base.dtypes import Array


def neg(x: Array) -> tuple[Array]:
    return (np.negative(x),)
