"""Scalar GM accesses go through the core's cache, and transfers bypass it: the hazards that one core can see."""

from __future__ import annotations

import linecache
from typing import TYPE_CHECKING

from aivemu.base.findings import Line, Site
from aivemu.base.pipes import S
from aivemu.base.soc import CACHE_LINE_BYTES
from aivemu.check import kinds, scalar_cache
from aivemu.check.poll_loops import unflushed_polls
from aivemu.check.scalar_cache import HeldLine, ScalarCache, byte_mask, first_byte
from aivemu.core.operand_rules import Footprint
from aivemu.core.operands import Operand

if TYPE_CHECKING:
    from aivemu.core.block import Block
    from aivemu.core.instruction import Instruction

_BYPASS = "Scalar accesses go through a private write-back cache, which the other pipes bypass."


class CachePort:
    def __init__(self, block: Block) -> None:
        self._block = block
        self.held = ScalarCache()
        self._unflushed_words: dict[int, tuple[Operand, int]] = {}
        self._unflushed_polls: dict[str, frozenset[int]] = {}

    def scalar_access(self, op: Instruction, kind: int, tensor: Operand, site: int, lo: int, hi: int) -> None:
        log = self._block.gm.log
        for address in range(lo - lo % CACHE_LINE_BYTES, hi, CACHE_LINE_BYTES):
            line = self.held.lines.get(address) or self._fill(op, address)
            self.held.touched.add(address)
            mask = byte_mask(address, lo, hi)
            if kind >= kinds.WRITE:
                written, acquires = line.writes.get(site, (0, log.acquires))
                line.writes[site], line.dirtied_at = (written | mask, acquires), op.line
                line.published = self._block.ordering.clocks.tick[S] if op.version else 0
                line.snapshot = b""
                if op.version:
                    self._unflushed_words[address] = tensor, lo
            elif kind == kinds.READ:
                line.reads[site] = line.reads.get(site, (0, 0))[0] | mask, log.acquires
            for (pipe, where), bypassed in line.bypassed.items():
                other = self._block.site(where, "write", pipe)
                if kind >= kinds.WRITE:
                    self._write_back_covers(tensor, first_byte(address, bypassed), op.line, other)
                elif bypassed & mask:
                    message = f"reads {{}} from its scalar cache, and may miss its own {other.pipe} write"
                    own = self._block.site(op.line, "read")
                    self._report(tensor, lo, message, own, other, scalar_cache.FLUSH_BEFORE_READ)

    def _fill(self, op: Instruction, address: int) -> HeldLine:
        log = self._block.gm.log
        line = self.held.lines[address] = HeldLine(log.acquires, op.line)
        for access, mask in self._block.ordering.gm.unfinished_writes(S, address, address + CACHE_LINE_BYTES):
            if not log.may_have_heard_of(access[1], access[2], access[5]):
                line.bypassed[access[1], access[4]] = mask
        return line

    def bypass(self, op: Instruction, kind: int, tensor: Operand, footprint: Footprint) -> None:
        for address, line, mask in self.held.overlapping(*footprint):
            site = self._block.site(op.line, kinds.action(kind), op.pipe)
            if kind >= kinds.WRITE:
                line.bypassed[op.pipe, op.line] = line.bypassed.get((op.pipe, op.line), 0) | mask
                if line.dirtied_at:
                    self._write_back_covers(tensor, first_byte(address, mask), line.dirtied_at, site)
            elif line.dirtied_at and line.dirty & mask:
                message = f"reads {{}} on {site.pipe}, but the value may still be only in its scalar cache"
                store = self._block.site(line.dirtied_at, "write")
                start = first_byte(address, line.dirty & mask)
                self._report(tensor, start, message, store, site, scalar_cache.FLUSH_AFTER_WRITE)

    def check_polled(self, op: Instruction, tensor: Operand, lo: int, hi: int) -> None:
        """A sync word that is read twice from one filling of its line would never be seen to change."""
        address = lo - lo % CACHE_LINE_BYTES
        line, bank = self.held.lines[address], tensor.home.bank
        now = bank.data[address - bank.base :][:CACHE_LINE_BYTES].tobytes()
        word = slice(lo - address, hi - address)
        if (line.snapshot and line.snapshot[word] != now[word]) or self._never_flushes(op.line):
            sites = self._block.site(op.line, "poll"), self._block.site(line.filled_at, "cached")
            message = "polls {} from its scalar cache, where it never changes"
            self._report(tensor, lo, message, *sites, f"call {scalar_cache.FLUSH} before each read.")
        line.snapshot = line.snapshot or now

    def _never_flushes(self, where: Line) -> bool:
        file, number = where
        if file not in self._unflushed_polls:
            linecache.checkcache(file)
            self._unflushed_polls[file] = unflushed_polls("".join(linecache.getlines(file)))
        return number in self._unflushed_polls[file]

    def check_before_waiting(self, where: Line, polled: int = -1) -> None:
        """Others cannot answer a flag that they never see. Reading one's own flag back is no wait."""
        for address, (tensor, lo) in self._unflushed_words.items():
            if lo == polled:
                continue
            store = self._block.site(self.held.lines[address].dirtied_at or where, "publish")
            message = "waits while its store to {} is still only in its scalar cache"
            self._report(tensor, lo, message, store, self._block.site(where, "waits"), scalar_cache.FLUSH_AFTER_WRITE)

    def flush(self, address: int) -> None:
        address -= address % CACHE_LINE_BYTES
        self._unflushed_words.pop(address, None)
        self.held.flush(address, self._block.ordering.clocks.tick[S], self._block.gm.log.first_acquire)

    def flush_all(self) -> None:
        for address in list(self.held.lines):
            self.flush(address)

    def _write_back_covers(self, tensor: Operand, address: int, store: Line, other: Site) -> None:
        message = f"writes back a whole cache line, which may undo its own {other.pipe} write to {{}}"
        self._report(tensor, address, message, self._block.site(store, "write"), other, scalar_cache.OWN_THE_LINE)

    def _report(self, tensor: Operand, address: int, message: str, first: Site, second: Site, cure: str) -> None:
        block, window = self._block, tensor.home.window
        subject, element = window.label(address, block.phase, tensor.dtype.itemsize) if window else ("", "")
        message = f"core {block.index} {message.replace('{}', element)}"
        block.report("stale-cache", message, first, second, why=_BYPASS, help=cure, subject=subject)
