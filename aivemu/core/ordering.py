"""Order between one core's pipes: the edges that syncs add, and what happens when two accesses have none."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from aivemu.base.findings import Finding, Line, Site
from aivemu.base.pipes import PIPE_NAMES, S, V
from aivemu.check import kinds
from aivemu.check.clocks import Clock, PipeClocks
from aivemu.check.history import Access, Conflict, History
from aivemu.check.scalar_cache import FLUSH
from aivemu.check.verdict import unawaited
from aivemu.core.operands import Operand, name_of
from aivemu.core.timing import Timeline

if TYPE_CHECKING:
    from aivemu.core.block import Block

Token = tuple[Clock, float]
"""What a flag or a queue carries from one pipe to another."""


class Ordering:
    def __init__(self, block: Block, timeline: Timeline) -> None:
        self._block = block
        self._timeline = timeline
        self.clocks = PipeClocks(block.soc.orders_vector_pipe or block.spec.auto_sync)
        self.ub = History(self.clocks.known, bounded=True)
        self.gm = History(self.clocks.known, bounded=False)
        self.flags: dict[tuple[int, int, int], deque[tuple[Token, Line]]] = {}
        """For each (source pipe, target pipe, event id), the sets that nothing has waited for yet."""

    def release(self, pipe: int) -> Token:
        return self.clocks.release(pipe), self._timeline.done(pipe)

    def acquire(self, pipe: int, token: Token) -> None:
        self.clocks.acquire(pipe, token[0])
        self._timeline.hold(pipe, token[1])
        if pipe == S and self._block.gm.loaded_words:
            self._block.gm.acquire_loaded_words()

    def order(self, source: int, target: int) -> None:
        self.acquire(target, self.release(source))

    @contextmanager
    def unordered(self, pipe: int) -> Iterator[None]:
        """For an injected fault: within the block, `pipe` has waited for nothing."""
        known = self.clocks.known[pipe]
        before, known[:] = known.copy(), [0] * len(known)
        try:
            yield
        finally:
            known[:] = map(max, known, before)

    def drain(self) -> Token:
        """Wait for all pipes. Nothing earlier can race with anything later, so the histories start afresh."""
        token = self.clocks.drain(), self._timeline.drain()
        self.acquire(S, token)
        self.ub.clear()
        self.gm.clear()
        return token

    def resolve(self, access: Access, tensor: Operand, conflicts: list[Conflict]) -> None:
        """Add the edge that the compiler would, or report the race and add the edge that would cure it."""
        block, pipe = self._block, access[1]
        in_ub = tensor.home.window is None
        # The cure for the latest access of another pipe is the one that most often covers the rest.
        for earlier, address in sorted(conflicts, key=lambda conflict: (conflict[0][1] == pipe, -conflict[0][3])):
            _, source, tick, _, _, version = earlier
            if tick <= self.clocks.known[pipe][source]:
                continue
            if (version or access[5]) and kinds.SYNC_READ in (earlier[0], access[0]):
                # An atomic update of sync words is a publication, and those may be polled.
                continue
            if in_ub and (block.insert_sync or (block.spec.auto_sync and S in (pipe, source))):
                self.clocks.acquire_up_to(pipe, source, tick)
                self.acquire(pipe, ([0] * 4, self._timeline.done(source)))
                continue
            key = "pipe-race", frozenset((earlier[4], access[4]))
            log = block.gm.log
            if log.may_have_heard_of(source, tick, version):
                # Only the host can follow order through other cores.
                if key not in log.suspects:
                    log.suspects[key] = self._describe(earlier, access, tensor, address).to_dict(), set()
                log.suspects[key][1].add((source, tick, version, log.acquires))
                continue
            if not block.repeats(key):
                block.add(key, self._describe(earlier, access, tensor, address))
            # Going on as if cured keeps one missing sync from being reported for every buffer behind it.
            if source == pipe and block.compiler_syncs:
                self.clocks.known[pipe][pipe] = self.clocks.tick[pipe] - 1
            else:
                self.clocks.acquire(pipe, self.clocks.release(source))

    def _describe(self, earlier: Access, later: Access, tensor: Operand, address: int) -> Finding:
        block, window = self._block, tensor.home.window
        if window is None:
            element = name_of(tensor)
            subject = f"UB {tensor.home.lo}"
        else:
            subject, element = window.label(address, block.phase, tensor.dtype.itemsize)
        first, second = PIPE_NAMES[earlier[1]], PIPE_NAMES[later[1]]
        rival = f"an earlier {first} instruction" if first == second else first
        message = (
            f"on core {block.index}, {second} {kinds.verb(later[0])} {element} while {rival} may still be "
            f"{kinds.gerund(earlier[0])} it"
        )
        sites = tuple(self._site(side[1], side[4], kinds.action(side[0])) for side in (earlier, later))
        why, cure = self._explain(earlier[1], later[1], window is None)
        for (source, target, number), pending in self.flags.items():
            if (source, target) == (earlier[1], later[1]) and pending and pending[-1][0][0][source] >= earlier[2]:
                wait = f"asc.wait_flag(asc.HardEvent.{first}_{second}, {number})"
                cure = f"{unawaited(pending[-1][1])}: call {wait} before the second of the two."
        return Finding("pipe-race", message, sites, why, cure, subject)

    def _site(self, pipe: int, line: Line, action: str) -> Site:
        return Site(self._block.index, PIPE_NAMES[pipe], *line, action)

    def _explain(self, source: int, target: int, in_ub: bool) -> tuple[str, str]:
        first, second = PIPE_NAMES[source], PIPE_NAMES[target]
        if source == target:
            cure = f"call asc.pipe_barrier(asc.PipeID.PIPE_{first}) between the two."
            why = f"two {first} transfers may finish in either order"
            if source == V:
                why = f"with auto_sync=False, the {self._block.soc.name} does not order V after V"
        else:
            cure = f"put asc.set_flag and asc.wait_flag(asc.HardEvent.{first}_{second}, id) between the two"
            why = f"no flag pair, queue or barrier of all pipes leads from {first} to {second}"
            if S not in (source, target):
                cure += ", or pass the buffer through a queue that orders these pipes" * in_ub
            elif in_ub:
                why += ", and auto_sync is off"
            else:
                why += "; auto_sync does not cover scalar accesses to GM"
                cure += f", after {FLUSH}" * (source == S)
            cure += "."
        if self._block.insert_sync:
            why += "; insert_sync erases the kernel's own pipe syncs, and inserts only those that UB tensors need"
        return f"Nothing orders them: {why}.", cure
