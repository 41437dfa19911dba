"""The block that this process is running, and the kernel line that it has reached."""

from __future__ import annotations

import linecache
import os
import sys
from functools import cache
from types import FrameType
from typing import TYPE_CHECKING

from aivemu.base.errors import UsageError
from aivemu.base.findings import Line, Site

if TYPE_CHECKING:
    from aivemu.core.block import Block

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_OPERATORS = _PACKAGE + "ops" + os.sep
_UB_LAYOUT = _OPERATORS + "ub.py"
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep

block: Block | None = None


class Stop(BaseException):
    """Ends a kernel that cannot go on. Not an Exception, so that the kernel's own handlers let it pass."""


class Abort(BaseException):
    """Ends a kernel because the host has given up on its launch."""


class _Machinery(dict[str, bool]):
    def __missing__(self, file: str) -> bool:
        ours = file.startswith(_PACKAGE) and (not file.startswith(_OPERATORS) or file == _UB_LAYOUT)
        self[file] = ours
        return ours


MACHINERY = _Machinery()
"""Whether a source file is part of the emulator, as opposed to a kernel. Our own operators count as kernels."""


def is_library(file: str) -> bool:
    return file.startswith(_STANDARD_LIBRARY) or not {"site-packages", "dist-packages"}.isdisjoint(file.split(os.sep))


@cache
def is_users(file: str) -> bool:
    """Whether a module's file is source that the user may edit between launches."""
    return file.endswith(".py") and not is_library(file) and not file.startswith(_PACKAGE)


def current_block() -> Block:
    if block is None:
        raise UsageError("this call only works inside a kernel: decorate it with @asc.jit and launch kernel[n](...)")
    return block


def kernel_frame() -> FrameType:
    frame = sys._getframe(2)
    while MACHINERY[frame.f_code.co_filename] and (caller := frame.f_back) is not None:
        frame = caller
    return frame


def kernel_line() -> Line:
    frame = kernel_frame()
    return frame.f_code.co_filename, frame.f_lineno


def host_site() -> Site:
    """The line of host code that called into aivemu."""
    file, line = kernel_line()
    return Site(None, "", file, line, source=linecache.getline(file, line).strip())
