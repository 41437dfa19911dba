"""A core's process: wait for a launch, run its blocks, report."""

from __future__ import annotations

import gc
import os
import signal
import sys
import traceback
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from aivemu.base.faults import Fault
from aivemu.base.findings import Line
from aivemu.base.soc import SOCS
from aivemu.core import link, os_hints, running
from aivemu.core.block import Block, Core, IdleBlock
from aivemu.core.running import MACHINERY, Abort, Stop
from aivemu.core.spec import Spec
from aivemu.core.ub import UnifiedBuffer
from aivemu.gm.bank import Bank
from aivemu.gm.control import Control

RETURNED, STOPPED, CRASHED, ABORTED = range(4)
ABORT_SIGNAL = signal.SIGUSR1
_SOCS = {soc.name: soc for soc in SOCS}


def serve(index: int, endpoint: str, control: Control, banks: list[Bank]) -> None:
    core = Core(index, link.Link(endpoint, index), control, banks, UnifiedBuffer(SOCS[0].ub_size))
    sys.stdout, sys.stderr = link.HostOutput(core.link, "stdout"), link.HostOutput(core.link, "stderr")
    sys.breakpointhook = _breakpoint
    signal.signal(ABORT_SIGNAL, _interrupt)
    # Instructions make many tuples and few cycles.
    gc.set_threshold(10_000)
    np.seterr(all="ignore")
    core.link.send(link.READY)
    path = None
    while True:
        spec = Spec._make(core.link.next_launch())
        if spec.faults:
            spec = spec._replace(faults=tuple(Fault(*fields) for fields in spec.faults))  # type: ignore[misc]
        if spec.path is not None and spec.path != path:
            folder, *sys.path[:] = (path := spec.path).split("\0")
            with suppress(OSError):
                os.chdir(folder)
        if spec.path is not None:
            core.parcels.forget_edited_modules()
        if core.ub.size != spec.ub_size:
            # Finished blocks are cycles, and each would hold on to the UB that it ran in.
            gc.collect()
            core.ub = UnifiedBuffer(spec.ub_size)
        time = 0.0
        for number in range(index, spec.blocks, spec.cores):
            block = IdleBlock(core, spec, _SOCS[spec.soc], number, time)
            if _run(block) != RETURNED:
                break
            if block.instructions:
                time = block.timeline.drain()


def _breakpoint(*_: Any, **__: Any) -> None:
    from aivemu.core import debugger

    debugger.set_trace(sys._getframe(1))


def _interrupt(_signal: int, _frame: FrameType | None) -> None:
    block = running.block
    if block is not None and not block.core.link.busy and block.core.control.is_aborted(block.spec.launch):
        running.block = None
        raise Abort


def _run(block: Block) -> int:
    outcome, crash = RETURNED, None
    try:
        try:
            running.block = block
            if block.core.control.is_aborted(block.spec.launch):
                raise Abort
            kernel, arguments = block.core.parcels.open(block.spec.payload)
            kernel.enter(arguments)
            block.finish()
        finally:
            running.block = None
    except Stop:
        outcome = STOPPED
    except Abort as abort:
        outcome, block.line = ABORTED, _last_line(abort) or block.line
    except BaseException as error:
        outcome, crash, block.line = CRASHED, _describe(error), _last_line(error) or block.line
    if sys.gettrace() is not None and "pdb" in sys.modules:
        sys.settrace(None)
    if block.instructions >= os_hints.LONG_BLOCK:
        os_hints.use_long_time_slices(False)
    sys.stdout.flush()
    sys.stderr.flush()
    details = {}
    if block.instructions or block.overflowed or outcome != RETURNED:
        details = {
            "findings": block.findings(),
            "crash": crash,
            "epoch": block.gm.close_epoch(last=outcome == RETURNED),
            "tally": block.tally(),
            "sync_sites": list(block.sync_sites),
            "origins": list(block.origins.items()),
            "undefined_stores": list(block.gm.undefined_stores.items()),
            "trace": block.timeline.events,
            "ub_claims": list(block.ub_claims),
            "phase": block.phase,
        }
    block.core.link.send(link.DONE, block.index, outcome, block.line, details)
    return outcome


def _kernel_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.StackSummary.extract(traceback.walk_tb(error.__traceback__), lookup_lines=False)
    # Libraries that our own code called are not the user's concern either.
    while frames and MACHINERY[frames[0].filename]:
        del frames[0]
    kept, inside = [], False
    for frame in frames:
        inside = MACHINERY[frame.filename] or (inside and running.is_library(frame.filename))
        if not inside:
            kept.append(frame)
    return kept


def _last_line(error: BaseException) -> Line | None:
    frames = _kernel_frames(error)
    return (frames[-1].filename, frames[-1].lineno or 0) if frames else None


def _describe(error: BaseException) -> tuple[Any, ...]:
    frames = [(frame.filename, frame.lineno, frame.name) for frame in _kernel_frames(error)]
    if os.environ.get("AIVEMU_FULL_TRACEBACK"):
        frames = [(frame.filename, frame.lineno, frame.name) for frame in traceback.extract_tb(error.__traceback__)]
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    return text.encode(errors="backslashreplace").decode(), frames
