"""Telling a polling loop that only another core can end from a loop that gets on by itself.

A block that comes back to a load with the same variables and the same UB, having stored and signalled nothing, will do
so for ever unless GM changes. So it may sleep at the hub, where it counts towards a deadlock. Whatever cannot be
compared, such as a clock or an iterator, counts as progress.
"""

from __future__ import annotations

import dis
import zlib
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from aivemu.base.dtypes import DType
from aivemu.check import waits
from aivemu.core import link
from aivemu.core.operands import Operand
from aivemu.core.running import MACHINERY, kernel_frame

if TYPE_CHECKING:
    from aivemu.core.block import Block
    from aivemu.core.instruction import Instruction

_MOST_OBJECTS = 400
_STEADY_PACKAGES = ("aivemu", "asc", "math", "numpy")
_CHANGING_NAMES = frozenset(("get_system_cycle", "random"))
_VALUES = (int, float, str, bytes, range, Enum, DType, np.generic, type(None))


class _IncomparableError(Exception):
    pass


def _named_globals(code: CodeType, namespace: dict[str, Any]) -> list[Any]:
    if not _CHANGING_NAMES.isdisjoint(code.co_names):
        raise _IncomparableError
    return [namespace[name] for name in code.co_names if name in namespace]


def _parts(value: Any) -> list[Any]:
    """The objects through which `value` can change what a kernel does."""
    if isinstance(value, list | tuple | set | frozenset | dict) and len(value) < _MOST_OBJECTS:
        return [*value, *value.values()] if isinstance(value, dict) else list(value)
    if isinstance(value, FunctionType):
        if MACHINERY[value.__code__.co_filename]:
            return []
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return cells + _named_globals(value.__code__, value.__globals__)
    if isinstance(function := getattr(value, "__dict__", {}).get("fn"), FunctionType):
        return [function]
    owner = value if isinstance(value, type) else type(value)
    module = value.__name__ if isinstance(value, ModuleType) else owner.__module__
    if module.partition(".")[0] in _STEADY_PACKAGES and not isinstance(value, np.ndarray) and "random" not in module:
        return []
    if isinstance(value, type):
        return [member for name, member in vars(value).items() if not name.startswith("__")]
    if isinstance(value, ModuleType) or not hasattr(value, "__dict__") or hasattr(owner, "__slots__"):
        raise _IncomparableError
    return [owner, *vars(value).values()]


def _flattened(pending: list[Any]) -> Iterator[Any]:
    seen: set[int] = set()
    while pending:
        value = pending.pop()
        if isinstance(value, _VALUES):
            yield value
        elif isinstance(value, Operand):
            yield value.address
        elif id(value) not in seen:
            seen.add(id(value))
            if len(seen) > _MOST_OBJECTS:
                raise _IncomparableError
            pending += (parts := _parts(value))
            yield len(parts)


@lru_cache(maxsize=256)
def _hides_a_position(code: CodeType, offset: int) -> bool:
    """Whether `offset` is in a `for` loop whose variable may not show how far it has come, as that of a range does."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for number, loop in enumerate(steps):
        if loop.opname == "FOR_ITER" and loop.offset < offset < loop.argval:
            start = max((each for each in range(number - 1) if steps[each].starts_line), default=0)
            over_range = "range" in (steps[start].argval, steps[start + 1].argval)
            target, *body = (step for step in steps[number + 1 :] if step.offset < loop.argval)
            rebound = any(step.opname.startswith("STORE") and _variable(step) == _variable(target) for step in body)
            if rebound or not over_range or not target.opname.startswith("STORE"):
                return True
    return False


def _variable(store: dis.Instruction) -> Any:
    return store.argval[0] if isinstance(store.argval, tuple) else store.argval


def _variables(frame: FrameType | None) -> list[Any] | None:
    """Where the kernel stands and all that it can see, or None if that cannot be told."""
    roots: list[Any] = []
    try:
        while frame is not None:
            if not MACHINERY[frame.f_code.co_filename]:
                if _hides_a_position(frame.f_code, frame.f_lasti):
                    return None
                roots += [frame.f_lasti, *frame.f_locals.values(), *_named_globals(frame.f_code, frame.f_globals)]
            elif frame.f_code.co_name == "enter":
                break
            frame = frame.f_back
        return list(_flattened(roots))
    except (_IncomparableError, ValueError):
        return None


class Spinning:
    def __init__(self, block: Block) -> None:
        self._block = block
        self._looks: dict[int, tuple[Any, int | None]] = {}
        self._woken: tuple[Any, int | None] = None, None

    def look(self, op: Instruction, tensor: Operand, address: int) -> None:
        """The block is about to load from `address` yet again. It sleeps first if it is going round in a circle."""
        block = self._block
        effects, variables = (block.gm.written_bytes, block.peers.signals), _variables(kernel_frame())
        before, ub_before = self._looks.pop(address, (None, None))
        if variables is None:
            return
        state = effects, variables
        ub = zlib.crc32(block.ub.bank.data[: block.ub_bytes].data) if state == before else None
        if ub is not None and ub == ub_before:
            window = tensor.home.window
            label = window.label(address, block.phase, tensor.dtype.itemsize)[1] if window else "GM"
            in_vain = self._woken[1] if self._woken[0] == effects else None
            wait = block.index, op.line, waits.POLL, in_vain, f"a store to {label}, which it polls", (0, 0.0)
            self._woken = effects, block.core.link.ask(link.WAIT, wait)
            # Every word that the loop polls must be looked at again before the next sleep.
            self._looks.clear()
        self._looks[address] = state, ub
