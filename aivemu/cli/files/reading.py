"""Telling what kind of file this is, and reading the binary kinds."""

from __future__ import annotations

import io
import math
import sys
import tokenize
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import IO

import numpy as np

from aivemu.base import dtypes
from aivemu.base.dtypes import Array
from aivemu.base.errors import UsageError
from aivemu.base.soc import MIB
from aivemu.cli.files.convert import convert
from aivemu.cli.files.source import RAW_SUFFIXES, TEXT_SEPARATORS, Source
from aivemu.cli.files.text import decode, read_text
from aivemu.cli.sizes import require_memory

TEXT_LIMIT = 256 * MIB
"""Also the limit for a pipe, whose size cannot be known beforehand."""

_NPY_MAGIC = b"\x93NUMPY"
_OUR_OUTPUTS = {"values", "indices", "inverse", "counts"}
_FOREIGN = {
    (".pt", ".pth", ".pkl", ".pickle"): "is a pickle, which can run code and is never loaded: save it with numpy.save",
    (".xlsx", ".xls", ".ods"): "is a spreadsheet: save it as CSV",
    (".gz", ".bz2", ".xz", ".zst"): "is compressed: unpack it first",
    (".h5", ".hdf5", ".mat", ".parquet", ".safetensors"): "is in a format that aivemu does not read: use numpy.save",
}


def read_array(source: Source) -> Array:
    """The file's array, in the dtype and shape that `source` asks for."""
    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) if source.path == "-" else open(source.path, "rb") as stream:
            piped = source.path == "-" or not Path(source.path).is_file()
            array = _read(source, io.BytesIO(_limited(source, stream)) if piped else stream)
    except OSError as error:
        raise source.error(f"cannot be read: {error.strerror or error}") from None
    if source.shape is None:
        return array
    if math.prod(source.shape) != array.size:
        raise source.error(
            f"holds {array.size:,} {array.dtype} values, but --shape asks for {math.prod(source.shape):,}: "
            "correct --shape or --dtype, or check whether the file was cut short"
        )
    return array.reshape(source.shape)


def _limited(source: Source, stream: IO[bytes]) -> bytes:
    data = stream.read(TEXT_LIMIT + 1)
    if len(data) > TEXT_LIMIT:
        raise source.error(f"text and pipes are read up to {TEXT_LIMIT // MIB} MiB: save it as a .npy or .bin file")
    return data


def _read(source: Source, stream: IO[bytes]) -> Array:
    suffix = Path(source.path).suffix.lower()
    head, size = stream.read(4096), stream.seek(0, io.SEEK_END)
    stream.seek(0)
    is_npy = head.startswith(_NPY_MAGIC)
    is_npz = not is_npy and suffix not in RAW_SUFFIXES and head.startswith((b"PK\x03\x04", b"PK\x05\x06"))
    for suffixes, complaint in _FOREIGN.items():
        if suffix in suffixes and not is_npy:
            raise source.error(complaint)
    if suffix in (".npy", ".npz") and not (is_npy or is_npz):
        raise source.error(
            f"is {'not a NumPy file' if size else 'empty'}: write it with numpy.save, or name it .bin or .txt if it is "
            "raw or text"
        )
    if source.key is not None and not is_npz:
        raise source.error("--key picks an array of a .npz file; for a column of a table, use --column")
    if not (is_npy or is_npz or suffix in RAW_SUFFIXES) and decode(head, partial=True) is not None:
        if (text := decode(_limited(source, stream))) is None:
            raise source.error("starts as text but holds binary data: save it again, or name it .bin if it is raw")
        return read_text(source, text)
    if source.has_text_options:
        raise source.error("is not text, so --column, --separator, --decimal and --skip-lines do not apply")
    if is_npz:
        return _read_npz(source, stream)
    if is_npy:
        return _read_npy(source, stream, size)
    if suffix in TEXT_SEPARATORS:
        raise source.error("holds binary data, not text: if it is raw values, name it .bin and pass --dtype")
    return _read_raw(source, stream, size)


def _read_raw(source: Source, stream: IO[bytes], size: int) -> Array:
    dtype = source.dtype
    if dtype is None:
        raise source.error("raw binary data does not say its type: pass --dtype, such as --dtype float16")
    if size % dtype.itemsize:
        raise source.error(
            f"its {size:,} bytes are not a whole number of {dtype.itemsize}-byte {dtype} values: "
            "correct --dtype, or check whether the file was cut short"
        )
    require_memory(size, source.path)
    data = np.frombuffer(stream.read(), np.uint8)
    if dtype is dtypes.bool_ and data.max(initial=0) > 1:
        raise source.error("holds bytes other than 0 and 1, so it is not bool: correct --dtype")
    return data.view(dtype.dtype)


def _read_npy(source: Source, stream: IO[bytes], size: int) -> Array:
    npy = np.lib.format
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            read_header = npy.read_array_header_1_0 if npy.read_magic(stream)[0] == 1 else npy.read_array_header_2_0
            shape, fortran, stored = read_header(stream)
    except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError):
        raise source.error("its .npy header is damaged or cut short: save the array again") from None
    if stored.hasobject:
        raise source.error("holds pickled Python objects, which are never loaded: save an array of numbers")
    if stored.kind == "V" and stored.itemsize == 2 and stored.names is None:
        # The format has no name for bfloat16, so numpy.save writes it as two opaque bytes.
        stored = dtypes.bfloat16.dtype
    try:
        dtype = dtypes.as_dtype(stored)
    except UsageError:
        raise source.error(f"holds {stored}, not numbers that a device can hold: convert it with astype") from None
    nbytes, present = math.prod(shape) * dtype.itemsize, size - stream.tell()
    if nbytes != present or min(shape, default=0) < 0:
        trouble = "it was cut short" if present < nbytes else "it is damaged, or holds several arrays"
        raise source.error(f"its header promises {nbytes:,} bytes and {present:,} follow: {trouble}; save it again")
    if source.dtype is dtypes.bfloat16 and dtype in (dtypes.int16, dtypes.uint16):
        raise source.error(
            f"holds {dtype}, which could be numbers or bfloat16 bit patterns: "
            "write bit patterns to a .bin file with tofile, and numbers as float32"
        )
    require_memory(nbytes, source.path)
    array = np.frombuffer(stream.read(), stored).reshape(shape, order="F" if fortran else "C")
    array = array.astype(dtype.dtype, order="C", copy=False)
    return convert(source, array, source.dtype or dtype)


def _read_npz(source: Source, stream: IO[bytes]) -> Array:
    try:
        with zipfile.ZipFile(stream) as archive:
            members = {item.filename[:-4]: item for item in archive.infolist() if item.filename.endswith(".npy")}
            member = members[_choose_key(source, list(members))]
            with archive.open(member) as inner:
                return _read_npy(source, inner, member.file_size)
    except UsageError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise source.error(f"is damaged or cut short ({error}): save it again with numpy.savez") from None


def _choose_key(source: Source, keys: list[str]) -> str:
    if not keys:
        raise source.error("is a zip archive with no NumPy array in it: write it with numpy.savez")
    listed = ", ".join(keys[:20])
    if source.key is not None:
        if source.key not in keys:
            raise source.error(f"has no array {source.key!r}: pass --key with one of {listed}")
        return source.key
    if len(keys) == 1:
        return keys[0]
    if "values" in keys and _OUR_OUTPUTS.issuperset(keys):
        source.notes.append(f"read 'values' of {listed}; --key picks another")
        return "values"
    raise source.error(f"holds {len(keys)} arrays: pass --key with one of {listed}")
