"""What an operand must satisfy, and the findings for when it does not."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from aivemu.base.errors import UsageError
from aivemu.base.findings import Line
from aivemu.base.pipes import S
from aivemu.base.soc import BLOCK_BYTES
from aivemu.check import footprints, kinds
from aivemu.check.footprints import Gaps
from aivemu.core import running
from aivemu.core.lanes import Place
from aivemu.core.operands import Operand, name_of
from aivemu.core.scalars import PLAIN_INTEGERS, Undefined, Wrapped
from aivemu.gm.bank import GUARD_AFTER, GUARD_BEFORE

if TYPE_CHECKING:
    from aivemu.core.instruction import Instruction

Footprint = tuple[int, int, Gaps]


def offset(value: Any, what: str = "an address", line: Line | None = None, pipe: int = S) -> int:
    """A kernel integer that is about to steer an access, as a plain int."""
    if type(value) in PLAIN_INTEGERS:
        return int(value)
    if isinstance(value, Wrapped):
        block = running.current_block()
        block.overflowed = True
        block.report(
            "int-overflow",
            f"on core {block.index}, {what} is {int(value)} instead of {value.exact}, because an integer wrapped",
            block.site(value.line, "wraps"),
            block.site(line or running.kernel_line(), "use", pipe),
            why="An operation takes the type of its left run-time operand, and a Python int argument is an int32.",
            help="keep it in a wider type: .cast(asc.int64) the left operand first, or pass the argument as np.int64.",
            subject=str(value.line),
            fatal=block.spec.check == "error",
        )
        return int(value)
    if isinstance(value, Undefined):
        return offset(value.used_as("an address or a count"), what, line, pipe)
    try:
        return int(value) if isinstance(value, float | np.floating) else operator.index(value)
    except (TypeError, ValueError, OverflowError):
        raise UsageError(f"{what} must be an integer, not {value!r}") from None


def checked_count(op: Instruction, value: Any, what: str, most: int | None) -> int:
    count = offset(value, what, op.line, op.pipe)
    if count < 0:
        if op.block.overflowed:
            raise running.Stop
        message = f"{op.name}: {what} is {count}, which its unsigned parameter turns into a huge number"
        op.report("int-overflow", message, "skip the instruction when there is nothing left to do.", fatal=True)
    if most is not None and count > most:
        message = f"{op.name}: {what} is {count}, but its parameter holds at most {most}"
        op.report("int-overflow", message, "split the work over several instructions.")
    return count


def admit(op: Instruction, tensor: Operand, place: Place, kind: int, aligned: bool) -> Footprint | None:
    """Report what is wrong with an access, and return the part of it that the other checkers should follow."""
    home, block = tensor.home, op.block
    lo, hi = place.lo, place.hi
    if lo >= hi:
        return None
    if aligned and home.window is None and tensor.address % BLOCK_BYTES and block.checked:
        _misaligned(op, tensor)
    inside = home.lo <= lo and hi <= home.hi
    if not inside:
        _outside(op, tensor, place, kind)
    if not block.checked:
        return None
    if home.freed:
        sites = block.site(op.line, kinds.action(kind), op.pipe), block.site(home.freed, "free")
        message = f"on core {block.index}, {op.name} uses {name_of(tensor)} after free_tensor gave it back"
        block.report("queue-misuse", message, *sites, help="free it after its last use.", subject=str(home.freed))
        return None
    if inside:
        return lo, hi, place.gaps
    starts, ends = (np.clip(side, home.lo, home.hi) for side in footprints.intervals(lo, hi, place.gaps))
    kept = starts < ends
    return footprints.from_intervals(starts[kept], ends[kept]) if kept.any() else None


def _misaligned(op: Instruction, tensor: Operand) -> None:
    if not op.block.repeats(("misaligned", frozenset((op.line,)))):
        op.report(
            "misaligned",
            f"{op.name}: its operand in {name_of(tensor)} starts at UB byte {tensor.address}, which is "
            f"{tensor.address % BLOCK_BYTES} past a {BLOCK_BYTES}-byte boundary",
            f"round offsets and buffer sizes up to multiples of {BLOCK_BYTES // tensor.dtype.itemsize} {tensor.dtype}.",
            subject=f"UB {tensor.address}",
        )


def _outside(op: Instruction, tensor: Operand, place: Place, kind: int) -> None:
    """A small overrun lands in a guard zone, or in the next UB buffer, and the run goes on."""
    home, block, size = tensor.home, op.block, tensor.dtype.itemsize
    if home.window is None:
        fatal = place.lo < 0 or place.hi > block.core.ub.capacity
        if not fatal:
            block.core.ub.reach(place.hi)
    else:
        start, nbytes = home.window.allocation
        # The mark just before an allocation says whether it has a shadow, so marks are never written outside it.
        fatal = place.lo < start - GUARD_BEFORE or place.hi > start + nbytes + GUARD_AFTER
    if block.overflowed and block.checked:
        if fatal:
            raise running.Stop
        return
    if not fatal and (not block.checked or block.repeats(("out-of-bounds", frozenset((op.line,))))):
        return
    name = home.window.name if home.window else name_of(tensor)
    first, last = (place.lo - home.lo) // size, (place.hi - 1 - home.lo) // size
    elements = f"{name}[{first}]" if first == last else f"{name}[{first}:{last + 1}]"
    beyond = f"{home.lo - place.lo} bytes before its start" if first < 0 else f"{place.hi - home.hi} bytes past its end"
    # One wrong offset or length overruns every tensor that it is used on.
    mistake = "no such slice" if home.window and place.lo >= home.hi else (first, last)
    subject = block.registers.setdefault(("overrun", mistake), name if home.window else f"UB {home.lo}")
    block.report(
        "out-of-bounds",
        f"core {block.index} {kinds.verb(kind)} {elements}, but {name} has {(home.hi - home.lo) // size} elements",
        block.site(op.line, kinds.action(kind), op.pipe),
        why=f"It reaches {beyond}, in {'GM' if home.window else 'the UB'}.",
        help="check the offset, and the last tile's and last core's length; asc.data_copy_pad moves exact lengths."
        if home.window
        else "make the buffer as large as its largest use.",
        subject=subject,
        fatal=fatal,
    )


def check_overlap(op: Instruction, dst: Operand, written: Footprint, size: int, source: Any, rule: str) -> None:
    """A source and the destination must be the same lanes, or share no byte."""
    tensor, lo, hi, gaps, source_size, _ = source
    if rule == "identical" and tensor.address == dst.address and size <= source_size:
        return
    if lo < tensor.home.lo or hi > tensor.home.hi:
        # A source that overruns into its neighbour is already an out-of-bounds finding.
        return
    if footprints.first_shared(footprints.intervals(*written), footprints.intervals(lo, hi, gaps)) is None:
        return
    widening = tensor.address == dst.address and rule == "identical"
    how = f"widens {tensor.dtype} to {dst.dtype} in place" if widening else "has a source that overlaps its destination"
    message = f"{op.name} {how} in {name_of(dst)}, so results may overwrite input that has not been read"
    op.report("bad-operand", message, "write to a separate buffer.")
