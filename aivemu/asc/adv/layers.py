"""Softmax, RMS normalisation and quantisation."""

from __future__ import annotations

import math

import numpy as np

from aivemu.asc.adv.maths import RATE, use_temporary
from aivemu.asc.adv.tilings import QuantConfig, RmsNormTiling, SoftmaxTiling
from aivemu.asc.tensors import LocalTensor
from aivemu.asc.vector import limits
from aivemu.asc.vector.forms import plausible
from aivemu.asc.vector.numerics import convert, widen
from aivemu.base.dtypes import Array
from aivemu.base.errors import UsageError
from aivemu.base.pipes import V
from aivemu.base.soc import BLOCK_BYTES
from aivemu.core.instruction import issue

_FRACTAL = 16


def _softmax_shape(src: LocalTensor, tiling: SoftmaxTiling) -> tuple[int, int, int]:
    """Rows, their length, and how much of that is data and not padding."""
    info = src.get_shape_info()
    if info is not None and info.dims:
        return math.prod(info.dims[:-1]), info.dims[-1], info.original_dims[-1]
    if tiling.src_m and tiling.src_k:
        return int(tiling.src_m), int(tiling.src_k), int(tiling.src_k)
    raise UsageError("softmax does not know its shape: call src.set_shape_info, or fill the tiling's src_m and src_k")


def softmax(
    dst: LocalTensor,
    sum: LocalTensor,
    max: LocalTensor,
    src: LocalTensor,
    tiling: SoftmaxTiling,
    temp_buffer: LocalTensor | None = None,
    reuse_source: bool = False,
    basic_block: bool = False,
    data_format_nz: bool = False,
) -> None:
    """Softmax of each row. `max` and `sum` get one block a row, filled with its maximum and its sum of exponentials."""
    op = issue("adv.softmax", V, rate=RATE)
    limits.require(op, limits.FLOATS, dst, src)
    limits.require(op, limits.FLOATS, sum, max)
    rows, length, used = _softmax_shape(src, tiling)
    plausible(op, rows * length)
    row, column = np.ogrid[:rows, :length]
    lanes = (column // _FRACTAL * rows + row) * _FRACTAL + column % _FRACTAL if data_format_nz else rows * length
    values = widen(op.read(src, lanes)).reshape(rows, length)
    peak = values[:, :used].max(axis=1, keepdims=True)
    powers = np.exp(values - peak)
    total = powers[:, :used].sum(axis=1, keepdims=True)
    block = BLOCK_BYTES // sum.dtype.itemsize

    def row_marks(marks: Array, width: int) -> Array:
        return np.repeat(marks.reshape(rows, length)[:, :used].max(axis=1), width)

    def flow(marks: Array) -> Array:
        return np.maximum(marks, row_marks(marks, length).reshape(marks.shape))

    op.write(dst, lanes, (powers / total).reshape(np.shape(lanes) or -1), flow=flow)
    for tensor, result in ((sum, total), (max, peak)):
        op.write(tensor, rows * block, np.repeat(result, block), flow=lambda marks: row_marks(marks, block))
    use_temporary(op, temp_buffer)


def rmsnorm(
    dst: LocalTensor,
    src: LocalTensor,
    gamma: LocalTensor,
    epsilon: float,
    tiling: RmsNormTiling,
    temp_buffer: LocalTensor | None = None,
    basic_block: bool = False,
) -> None:
    """`src * gamma / sqrt(mean(src ** 2) + epsilon)` along the last axis of [b, s, h]."""
    op = issue("adv.rmsnorm", V, rate=RATE)
    limits.require(op, limits.FLOATS, dst, src, gamma)
    rows, length = int(tiling.b_length) * int(tiling.s_length), int(tiling.h_length)
    if rows <= 0 or length <= 0:
        raise UsageError("rmsnorm does not know its shape: fill the tiling's b_length, s_length and h_length")
    used = int(tiling.original_h_length) or length
    values = widen(op.read(src, rows * length)).reshape(rows, length)
    weights = np.resize(widen(op.read(gamma, used)), length)
    mean = np.square(values[:, :used]).sum(axis=1, keepdims=True) * (float(tiling.reciprocal_of_h_length) or 1 / used)
    result = values / np.sqrt(mean + widen(op.scalar(epsilon, src.dtype))) * weights

    def flow(marks: Array, weight_marks: Array) -> Array:
        marks = marks.reshape(rows, length)
        worst = np.maximum(marks[:, :used].max(axis=1, keepdims=True), np.resize(weight_marks, length))
        return np.ravel(np.maximum(marks, worst))

    op.write(dst, rows * length, result.reshape(-1), flow=flow)
    use_temporary(op, temp_buffer)


def quant(
    dst: LocalTensor,
    src: LocalTensor,
    scale: float,
    offset: float,
    count: int | None = None,
    temp_buffer: LocalTensor | None = None,
    reuse_source: bool = False,
    config: QuantConfig | None = None,
) -> None:
    """`src * scale + offset`, in the source's type, rounded to the nearest int8."""
    op = issue("adv.quant", V, rate=32)
    limits.require(op, limits.QUANT, dst, src)
    count = op.integer((config and config.calc_count) or (src.get_size() if count is None else count), "count")
    result = op.read(src, count) * op.scalar(scale, src.dtype) + op.scalar(offset, src.dtype)
    op.write(dst, count, convert(result, dst.dtype))
    use_temporary(op, temp_buffer)
