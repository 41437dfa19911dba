"""Addresses and tensors. Indexing gives a view at an offset, never an element."""

from __future__ import annotations

import copy
import math
from typing import Any, TypeVar

import numpy as np

from aivemu.asc.enums import TPosition
from aivemu.base import dtypes
from aivemu.base.arith import align_up
from aivemu.base.dtypes import Array, DType
from aivemu.base.errors import UnsupportedError, UsageError
from aivemu.base.pipes import S
from aivemu.base.regions import Window
from aivemu.core.instruction import issue
from aivemu.core.operand_rules import offset as checked_offset
from aivemu.core.operands import Home, Operand
from aivemu.core.running import current_block, kernel_frame
from aivemu.core.scalars import PLAIN_INTEGERS, Undefined, number

__all__ = ["GlobalAddress", "GlobalTensor", "LocalTensor", "LocalTensorAuto"]

View = TypeVar("View", bound="_Pointer")
UB_POSITIONS = (TPosition.VECIN, TPosition.VECOUT, TPosition.VECCALC)
_new = object.__new__


def require_ub_position(position: Any) -> TPosition:
    if position not in UB_POSITIONS:
        name = getattr(position, "name", position)
        raise UnsupportedError(f"position {name} is not in the UB: the cube unit and its buffers are not emulated")
    return TPosition(position)


class _Nowhere:
    """The home and the dtype of a tensor that has none. A `__getattr__` on tensors would slow every instruction."""

    def _refuse(self, *_: Any) -> Any:
        raise UsageError("this tensor points nowhere yet: call set_global_buffer, or allocate it")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._refuse()

    __setattr__ = __eq__ = __hash__ = __repr__ = _refuse


_NOWHERE: Any = _Nowhere()


class _Pointer(Operand):
    __slots__ = ("_size",)
    _size: int | None

    def __init__(self) -> None:
        self.home, self.address, self.dtype, self._size = _NOWHERE, 0, _NOWHERE, None

    @classmethod
    def at(cls: type[View], home: Home, address: int, dtype: DType) -> View:
        view = _new(cls)
        view.home, view.address, view.dtype, view._size = home, address, dtype, None
        return view

    def _moved(self: View, elements: Any) -> View:
        steps = int(elements) if type(elements) in PLAIN_INTEGERS else checked_offset(elements)
        view, dtype, size = _new(type(self)), self.dtype, self._size
        view.home, view.address, view.dtype = self.home, self.address + steps * dtype.itemsize, dtype
        view._size = None if size is None else size - steps
        return view

    def __deepcopy__(self: View, memo: Any) -> View:
        """A tensor is a pointer: its copy points at the same bytes."""
        return copy.copy(self)

    def reinterpret_cast(self: View, dtype: Any) -> View:
        """The same bytes as another type."""
        view = self.at(self.home, self.address, dtypes.as_dtype(dtype))
        if self._size is not None:
            view._size = self._size * self.dtype.itemsize // view.dtype.itemsize
        return view

    def get_size(self) -> int:
        """The number of elements from here to the end."""
        if self._size is not None:
            return self._size
        region, home = self.home.region, self.home
        return max((home.hi if region is None else home.lo + region.end) - self.address, 0) // self.dtype.itemsize

    def numpy(self) -> Array:
        """Extension, for debugging: a copy of the elements. It is no instruction, and the checker does not see it."""
        bank, size = self.home.bank, self.dtype.itemsize
        count = min(self.get_size(), (self.home.hi - self.address) // size) if self.address >= self.home.lo else 0
        return bank.data[self.address - bank.base :][: max(count, 0) * size].view(self.dtype.dtype).copy()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.numpy(), dtype)

    def __repr__(self) -> str:
        try:
            return f"{type(self).__name__}({np.array2string(self.numpy(), threshold=64)}, dtype={self.dtype})"
        except UsageError:
            return f"{type(self).__name__}()"


class GlobalAddress(_Pointer):
    """A pointer into GM. Adding to it moves it by elements."""

    @classmethod
    def of(cls, window: Window) -> GlobalAddress:
        return cls.at(current_block().gm.home(window), window.address, window.dtype)

    def __add__(self, elements: Any) -> GlobalAddress:
        return self._moved(elements)

    __radd__ = __add__

    def __sub__(self, elements: Any) -> GlobalAddress:
        return self._moved(-checked_offset(elements))

    def region(self, name: str, dtype: Any = None) -> GlobalTensor:
        """Extension: a tensor over one of the regions that the host declared on this buffer."""
        home = self.home
        declared = {region.name: region for region in home.window.regions} if home.window else {}
        if name not in declared:
            raise UsageError(f"this buffer has no region {name!r}: it has {', '.join(declared) or 'none'}")
        within = Home(home.bank, home.lo, home.hi, home.window, declared[name])
        return GlobalTensor.at(within, home.lo + declared[name].offset, dtypes.as_dtype(dtype or self.dtype))


class _Tensor(_Pointer):
    _shape_info: Any = None

    def __getitem__(self: View, index: Any) -> View:
        if type(index) is not slice:
            return self._moved(index)
        start, stop, step = index.start, index.stop, index.step
        if step is not None and step != 1:
            raise UsageError("a tensor view has no step: use the strides of a copy or of a repeat form")
        view = self._moved(0 if start is None else start)
        if stop is not None:
            view._size = checked_offset(stop) - (0 if start is None else checked_offset(start))
        return view

    def __setitem__(self, index: Any, value: Any) -> None:
        raise UsageError("tensor[i] is a view, not an element: use tensor.set_value(i, value)")

    def __eq__(self, other: object) -> bool:
        # Python would answer False, and so `while flag[0] == 0` would silently not wait.
        if isinstance(other, int | float | np.number | Undefined):
            raise UsageError("tensor[i] is a view, not an element: compare tensor.get_value(i)")
        return self is other

    __hash__ = _Pointer.__hash__

    def __iter__(self) -> Any:
        raise UsageError("a tensor cannot be iterated: use get_value(i), or numpy() when debugging")

    def __call__(self, index: Any) -> Any:
        return self.get_value(index)

    def get_value(self, index: Any = None, offset: Any = None) -> Any:
        op = issue("get_value", S)
        return op.result(op.read(self._moved(offset if index is None else index), 1, aligned=False)[0], self.dtype)

    def set_value(self, index: Any = None, value: Any = None, offset: Any = None) -> None:
        op = issue("set_value", S)
        op.write(self._moved(offset if index is None else index), 1, op.scalar(value, self.dtype), aligned=False)

    def set_shape_info(self, shape_info: Any) -> None:
        self._shape_info = shape_info

    def get_shape_info(self) -> Any:
        return self._shape_info


class GlobalTensor(_Tensor):
    """A tensor in GM. Giving the constructor what `set_global_buffer` takes is an extension."""

    def __init__(self, buffer: GlobalAddress | None = None, buffer_size: int | None = None) -> None:
        super().__init__()
        if buffer is not None:
            self.set_global_buffer(buffer, buffer_size)

    def set_global_buffer(self, buffer: GlobalAddress | None = None, buffer_size: int | None = None) -> None:
        if not isinstance(buffer, GlobalAddress | GlobalTensor):
            raise UsageError(
                f"set_global_buffer takes a GlobalAddress, not {type(buffer).__name__}: only an array that is itself "
                "an argument of the launch gets into GM"
            )
        self.home, self.address, self.dtype = buffer.home, buffer.address, buffer.dtype
        # As on a card, the size informs and does not limit: only the allocation's bounds are checked.
        self._size = None if buffer_size is None else checked_offset(buffer_size, "a buffer size")

    def get_phy_addr(self, offset: int = 0) -> GlobalAddress:
        return GlobalAddress.at(self.home, self.address, self.dtype) + offset

    def set_l2_cache_hint(self, mode: Any = None, rw_mode: Any = None) -> None:
        """A hint for a cache that is coherent, and so not emulated."""


class LocalTensor(_Tensor):
    """A tensor in the UB: from a queue or a `TBuf`, or placed by hand at byte `addr`, with `tile_size` elements."""

    shape: tuple[int, ...] | None = None

    def __init__(self, dtype: Any = None, pos: Any = TPosition.VECIN, addr: int = 0, tile_size: int = 0) -> None:
        super().__init__()
        if dtype is None:
            return
        op = issue("LocalTensor", S)
        self.dtype, self.address = dtypes.as_dtype(dtype), op.integer(addr, "addr")
        nbytes = op.integer(tile_size, "tile_size") * self.dtype.itemsize
        self.home = op.block.claim_ub(self.address, self.address + nbytes, op.line)
        self.home.position = require_ub_position(pos)

    def get_phy_addr(self, offset: int = 0) -> int:
        return self.address + offset * self.dtype.itemsize

    def get_position(self) -> TPosition:
        return TPosition(self.home.position)

    def get_length(self) -> int:
        return self.get_size() * self.dtype.itemsize

    def set_size(self, size: int = 0) -> None:
        self._size = checked_offset(size, "a size")

    def set_buffer_len(self, data_len: int) -> None:
        self._size = checked_offset(data_len, "a length") // self.dtype.itemsize

    def set_addr_with_offset(self, src: LocalTensor, offset: int) -> None:
        view = src[offset]
        self.home, self.address, self.dtype = view.home, view.address, view.dtype

    def set_user_tag(self, tag: int = 0) -> None:
        self.home.tag = tag

    def get_user_tag(self) -> Any:
        return number(self.home.tag, dtypes.int32)

    def print(self, data_len: int | None = None) -> None:
        print(f"[core {current_block().index}] {self.numpy()[:data_len]}")

    def to_file(self, file_name: str) -> None:
        self.numpy().tofile(file_name)


class LocalTensorAuto(LocalTensor):
    """A UB tensor that the compiler places, once for each call site. It turns `insert_sync` on."""

    def __init__(self, dtype: Any, shape: Any) -> None:
        op = issue("LocalTensorAuto", S)
        block, frame = op.block, kernel_frame()
        block.insert_sync = True
        self.dtype = dtypes.as_dtype(dtype)
        self.shape = tuple(
            op.integer(size, "a size") for size in (shape if isinstance(shape, tuple | list) else (shape,))
        )
        self._size = math.prod(self.shape)
        nbytes = align_up(self._size * self.dtype.itemsize)
        # The compiler inlines jit functions, so a call site is the whole chain of calls.
        chain: tuple[Any, ...] = ("auto",)
        while frame.f_back is not None:
            chain, frame = (*chain, id(frame.f_code), frame.f_lasti), frame.f_back
        home = block.registers.get(chain)
        if home is None or home.hi - home.lo < nbytes:
            home = block.registers[chain] = block.allocate_ub(nbytes, op.line)
        self.home, self.address = home, home.lo
