"""Unpacking a kernel and its arguments, so that nothing which one block does to them can reach the next."""

from __future__ import annotations

import dis
import pickle
import sys
from enum import Enum
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from aivemu.base.dtypes import DType
from aivemu.base.regions import Window
from aivemu.core.spec import Kernel

_IMMUTABLE = (type(None), int, float, str, bytes, range, Enum, DType, Window, BuiltinFunctionType)
_REBINDING = {"STORE_GLOBAL", "DELETE_GLOBAL", "STORE_DEREF", "DELETE_DEREF", "STORE_ATTR"}


class Parcels:
    """Each block gets its own copy. Only a repeated parcel in which nothing can change is used again."""

    def __init__(self) -> None:
        self._last = b""
        self._judged = False
        self._kept: tuple[Kernel, dict[str, Any]] | None = None

    def open(self, payload: bytes) -> tuple[Kernel, dict[str, Any]]:
        repeated = payload == self._last
        if repeated and self._kept is not None:
            return self._kept
        kernel, arguments = pickle.loads(payload)
        if not repeated:
            self._last, self._judged, self._kept = payload, False, None
        elif not self._judged:
            self._judged = True
            if _is_constant((kernel, *arguments.values()), set()):
                self._kept = kernel, arguments
        return kernel, arguments


def _rebinds(code: CodeType) -> bool:
    nested = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return any(dis.opname[opcode] in _REBINDING for opcode in code.co_code[::2]) or any(map(_rebinds, nested))


def _is_constant(value: Any, seen: set[int]) -> bool:
    if isinstance(value, _IMMUTABLE) or id(value) in seen:
        return True
    if isinstance(value, tuple):
        return all(_is_constant(item, seen) for item in value)
    if isinstance(value, ModuleType):
        return sys.modules.get(value.__name__) is value
    if isinstance(value, type):
        return value.__module__.startswith("aivemu.")
    function = value if isinstance(value, FunctionType) else getattr(value, "fn", None)
    if not isinstance(function, FunctionType):
        return False
    seen.add(id(value))
    # An imported function is the same object however often it is unpickled.
    if "__spec__" in function.__globals__:
        return True
    reachable = (
        *(each for name, each in function.__globals__.items() if not name.startswith("__")),
        *(cell.cell_contents for cell in function.__closure__ or ()),
        *(function.__kwdefaults__ or {}).values(),
        *vars(function).values(),
        function.__defaults__,
    )
    return not _rebinds(function.__code__) and _is_constant(reachable, seen)
