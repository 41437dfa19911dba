"""Order between the pipes of one core: flags and pipe barriers."""

from __future__ import annotations

from collections import deque
from typing import Any

from aivemu.asc.enums import HardEvent, MemDsbT, PipeID
from aivemu.base.errors import UnsupportedError, UsageError
from aivemu.base.findings import Line
from aivemu.base.pipes import PIPE_NAMES, PIPES, S, V
from aivemu.core.block import Block
from aivemu.core.instruction import Instruction, issue
from aivemu.core.ordering import Token
from aivemu.core.running import current_block

__all__ = ["data_sync_barrier", "fence", "pipe_barrier", "set_flag", "vector_barrier", "wait_flag"]

_EVENTS = {
    HardEvent[name]: (source, target)
    for source in PIPES
    for target in PIPES
    if (name := f"{PIPE_NAMES[source]}_{PIPE_NAMES[target]}") in HardEvent.__members__
}
_PIPE_IDS = {PipeID[f"PIPE_{name}"]: pipe for pipe, name in enumerate(PIPE_NAMES)}


def _look_up(table: dict[Any, Any], kind: type[HardEvent | PipeID], value: Any) -> Any:
    if type(value) is not kind:
        raise UsageError(f"expected an asc.{kind.__name__}, not {value!r}")
    if value not in table:
        raise UnsupportedError(f"{kind.__name__}.{value.name} involves the cube unit, which is not emulated")
    return table[value]


def pipe_of(pipe: PipeID) -> int:
    return int(_look_up(_PIPE_IDS, PipeID, pipe))


def _flag(op: Instruction, event: HardEvent, event_id: int) -> tuple[deque[tuple[Token, Line]], str]:
    block, number = op.block, op.integer(event_id, "event_id")
    name = f"flag {event.name} {number}"
    usable = op.soc.usable_event_ids
    if number >= usable:
        problem = "is reserved" if number < op.soc.event_ids else f"does not exist on the {op.soc.name}"
        op.report("flag-misuse", f"event id {number} {problem}", f"use ids 0 to {usable - 1}.", subject=f"id {number}")
    flags = block.ordering.flags
    if not flags:
        block.exit_checks.append(lambda: _check_leftovers(block))
    return flags.setdefault((*_EVENTS[event], number), deque()), name


def _check_leftovers(block: Block) -> None:
    for (source, target, number), pending in block.ordering.flags.items():
        if pending and not block.insert_sync:
            name = f"flag {PIPE_NAMES[source]}_{PIPE_NAMES[target]} {number}"
            message = f"on core {block.index}, {name} is still set when the kernel ends, and leaks into the next"
            site = block.site(pending[-1][1], "set", source)
            block.report("flag-misuse", message, site, help="wait for every flag that is set.", subject=name)


def set_flag(event: HardEvent, event_id: int = 0) -> None:
    """Release all earlier work of the event's first pipe."""
    source = _look_up(_EVENTS, HardEvent, event)[0]
    op = issue("set_flag", source)
    block = op.block
    if block.insert_sync:
        return
    pending, name = _flag(op, event, event_id)
    if pending:
        sites = block.site(op.line, "set", source), block.site(pending[-1][1], "earlier set", source)
        message = f"on core {block.index}, {name} is set again before anything has waited for it"
        cure = "a flag is one bit: wait for it first, or use another event id."
        block.report("flag-misuse", message, *sites, help=cure, subject=name)
        if len(pending) > 64:
            pending.popleft()
    pending.append((block.ordering.release(source), op.line))


def wait_flag(event: HardEvent, event_id: int = 0) -> None:
    """Hold the event's second pipe until the flag is set."""
    target = _look_up(_EVENTS, HardEvent, event)[1]
    op = issue("wait_flag", target)
    block = op.block
    if block.insert_sync:
        return
    pending, name = _flag(op, event, event_id)
    if not pending:
        message = f"core {block.index} waits for ever for {name}, which has not been set"
        cure = "call set_flag with the same event and id first; a loop that waits at its top needs a set before it."
        block.report("deadlock", message, block.site(op.line, "waits", target), help=cure, fatal=True)
    token, _ = pending.popleft()
    if not block.drops("flag", op.line):
        block.ordering.acquire(target, token)


def fence(event: HardEvent) -> None:
    """Extension: `set_flag` and `wait_flag` at once, on an id that is free."""
    source, target = _look_up(_EVENTS, HardEvent, event)
    op = issue("fence", target)
    if not op.block.insert_sync and not op.block.drops("flag", op.line):
        op.block.ordering.order(source, target)


def pipe_barrier(pipe: PipeID) -> None:
    """Order a pipe's later work after its earlier work; with PIPE_ALL, that of all pipes."""
    op = issue("pipe_barrier", S)
    block = op.block
    number = None if pipe is PipeID.PIPE_ALL else pipe_of(pipe)
    if block.insert_sync or block.drops("barrier", op.line):
        return
    if number is None:
        block.ordering.drain()
    elif number >= V:
        block.ordering.order(number, number)


def vector_barrier() -> None:
    """Extension: `pipe_barrier(PIPE_V)`, on the SoCs whose hardware does not order vector instructions."""
    if not current_block().soc.orders_vector_pipe:
        pipe_barrier(PipeID.PIPE_V)


def data_sync_barrier(arg0: MemDsbT = MemDsbT.ALL) -> None:
    """Hold later instructions until the scalar unit's memory accesses are done."""
    op = issue("data_sync_barrier", S)
    if not op.block.drops("barrier", op.line):
        op.block.ordering.order(S, S)
