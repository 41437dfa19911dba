"""Unpacking a kernel and its arguments, so that nothing which one block does to them can reach the next."""

from __future__ import annotations

import dis
import os
import pickle
import sys
import time
from contextlib import suppress
from enum import Enum
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from aivemu.base.dtypes import DType
from aivemu.base.regions import Window
from aivemu.core.running import is_users
from aivemu.core.spec import Kernel

_IMMUTABLE = (type(None), int, float, str, bytes, range, Enum, DType, Window, BuiltinFunctionType)
_REBINDING = {"STORE_GLOBAL", "DELETE_GLOBAL", "STORE_DEREF", "DELETE_DEREF", "STORE_ATTR"}
_OURS = ("aivemu", "asc")
_FILE_TIME_SECONDS = 2.0
"""How coarse a file system's times can be."""


class Parcels:
    """Each block gets its own copy. Only a repeated parcel in which nothing can change is used again."""

    def __init__(self) -> None:
        self._last = b""
        self._judged = False
        self._kept: tuple[Kernel, dict[str, Any]] | None = None
        self._own_modules = set(sys.modules)
        self._checked_at = time.time()

    def forget_edited_modules(self) -> None:
        """A user's module that this core had to import, as it could not travel by value, must not go stale."""
        since, self._checked_at = self._checked_at - _FILE_TIME_SECONDS, time.time()
        if len(sys.modules) == len(self._own_modules):
            return
        names = (name for name in sys.modules.keys() - self._own_modules if name.partition(".")[0] not in _OURS)
        files = {name: str(getattr(sys.modules[name], "__dict__", {}).get("__file__")) for name in names}
        users = {name: file for name, file in files.items() if is_users(file)}
        self._own_modules = sys.modules.keys() - users.keys()
        with suppress(OSError):
            if all(os.stat(file).st_mtime < since for file in users.values()):
                return
        for name in users:
            del sys.modules[name]
        self._last, self._kept = b"", None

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
