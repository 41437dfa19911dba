"""One block of a launch, while it runs: its state and its findings."""

from __future__ import annotations

import dataclasses
import zlib
from collections.abc import Callable
from typing import Any

from aivemu.base.arith import align_up
from aivemu.base.findings import Finding, Line, Site
from aivemu.base.pipes import PIPE_NAMES, S
from aivemu.base.soc import SIMT_RESERVE, Soc
from aivemu.check.verdict import NEVER_WRITTEN
from aivemu.core.gm_port import GmPort
from aivemu.core.link import Link
from aivemu.core.operands import Home
from aivemu.core.ordering import Ordering
from aivemu.core.parcels import Parcels
from aivemu.core.peers import Peers
from aivemu.core.running import Stop
from aivemu.core.schedule import Pacer
from aivemu.core.spec import Spec, Tally
from aivemu.core.timing import Timeline
from aivemu.core.ub import UnifiedBuffer
from aivemu.gm.bank import Bank
from aivemu.gm.control import Control

_MOST_FINDINGS = 200
_MOST_TRACED_CLAIMS = 512


@dataclasses.dataclass
class Core:
    """What a core keeps from one block to the next."""

    index: int
    link: Link
    control: Control
    banks: list[Bank]
    ub: UnifiedBuffer
    parcels: Parcels = dataclasses.field(default_factory=Parcels)
    file: str = ""


class Block:
    __slots__ = (
        "_findings", "_simt", "_start_us", "_ub_top", "checked", "compiler_syncs", "core", "exit_checks", "gm", "index",
        "insert_sync", "instructions", "line", "ordering", "origins", "overflowed", "pacer", "peers", "phase",
        "registers", "soc", "spec", "sync_sites", "timeline", "ub", "ub_bytes", "ub_claims", "ub_next", "ub_size",
    )  # fmt: skip

    def __init__(self, core: Core, spec: Spec, soc: Soc, index: int, start_us: float) -> None:
        self.core, self.spec, self.soc, self.index = core, spec, soc, index
        self.checked = spec.check != "off"
        self.insert_sync = spec.insert_sync
        self.compiler_syncs = self.checked and (spec.auto_sync or spec.insert_sync)
        self.instructions = 0
        self.line: Line | None = None
        self.exit_checks: list[Callable[[], None]] = []
        self.overflowed = False
        self._start_us = start_us

    def _equip(self) -> None:
        spec = self.spec
        self.phase = 0
        self.registers: dict[Any, Any] = {}
        self.sync_sites: set[tuple[str, str, int]] = set()
        self.origins: dict[Line, tuple[int, str, str]] = {}
        self._findings: dict[Any, list[Any]] = {}
        self.ub, self.ub_size = self.core.ub, spec.ub_size
        self.ub.reset()
        self.ub_bytes = self.ub_next = 0
        self.ub_claims: dict[tuple[int, int, int, Line], None] = {}
        self._ub_top: Line | None = None
        self._simt: Line | None = None
        self.pacer = Pacer(spec, self.index, self.core.link) if spec.schedule != "free" or spec.faults else None
        self.timeline = Timeline(self.soc, spec.cores, spec.blocks, self._start_us, spec.trace)
        self.ordering = Ordering(self, self.timeline)
        self.gm = GmPort(self)
        self.peers = Peers(self)

    def drops(self, kind: str, line: Line) -> bool:
        """Note a sync site, and say whether an injected fault takes its order away."""
        self.sync_sites.add((kind, *line))
        return bool(self.spec.faults) and any(fault.hits(kind, line) for fault in self.spec.faults)

    def site(self, line: Line, action: str = "", pipe: int = S) -> Site:
        return Site(self.index, PIPE_NAMES[pipe], *line, action)

    def repeats(self, key: Any) -> bool:
        """Count a finding that is already known, so that the caller need not describe it again."""
        known = self._findings.get(key)
        if known is not None:
            known[1] += 1
        return known is not None

    def add(self, key: Any, finding: Finding) -> None:
        if len(self._findings) < _MOST_FINDINGS:
            self._findings[key] = [finding, 1]

    def report(
        self,
        kind: str,
        message: str,
        *sites: Site,
        why: str = "",
        help: str = "",
        subject: str = "",
        fatal: bool = False,
    ) -> None:
        """Record a finding. A fatal one stops the block, and is reported even with checks off."""
        key = kind, frozenset(site.where for site in sites)
        if (self.checked or fatal) and not self.repeats(key):
            finding = Finding(kind, message, sites, why, help, subject)
            if fatal:
                self._findings[key] = [finding, 1]
            else:
                self.add(key, finding)
        if fatal:
            raise Stop

    def origin(self, line: Line, pipe: int, name: Callable[[], str]) -> int:
        """The mark for undefined data that this line is the first to read."""
        if line not in self.origins:
            with self.core.control:
                mark = self.core.control.origin_id(1 + zlib.crc32(repr(line).encode()))
            self.origins[line] = mark, PIPE_NAMES[pipe], name()
        return self.origins[line][0]

    def report_undefined(self, mark: int, use: str, line: Line, pipe: int = S, fatal: bool = False) -> None:
        # Only the host knows every core's origins, so it fills in the site that stands for the mark.
        origin = Site(self.index, "", "", mark, NEVER_WRITTEN)
        message = f"on core {self.index}, undefined data decides {use}"
        self.report(
            "uninitialized", message, self.site(line, "use", pipe), origin, fatal=fatal and self.spec.check == "error"
        )

    def allocate_ub(self, nbytes: int, line: Line) -> Home:
        self.ub_next += nbytes
        return self.claim_ub(self.ub_next - nbytes, self.ub_next, line)

    def claim_ub(self, lo: int, hi: int, line: Line) -> Home:
        if self.spec.trace and len(self.ub_claims) < _MOST_TRACED_CLAIMS:
            self.ub_claims[self.phase, int(lo), int(hi), line] = None
        if hi > self.ub_bytes:
            self.ub_bytes, self._ub_top = hi, line
            self._check_ub_fits()
            self.core.ub.reach(align_up(hi))
        return Home(self.core.ub.bank, lo, hi)

    def run_simt(self, line: Line) -> None:
        if self._simt is None:
            self._simt = line
            self._check_ub_fits()

    def _check_ub_fits(self) -> None:
        limit = self.ub_size - (SIMT_RESERVE if self._simt else 0)
        if self.ub_bytes <= limit or self._ub_top is None:
            return
        sites = [self.site(self._ub_top, "allocate")]
        why = ""
        if self._simt:
            sites.append(self.site(self._simt, "SIMT"))
            why = f"SIMT instructions take {SIMT_RESERVE} of the UB's {self.ub_size} bytes for themselves."
        self.report(
            "ub-overflow",
            f"buffers need {self.ub_bytes} bytes of UB, but this launch may use {max(limit, 0)}",
            *sites,
            why=why,
            help="use smaller tiles or fewer buffers, or call pipe.reset() between phases.",
            subject="UB",
            fatal=self.spec.check != "warn" or self.ub_bytes > self.core.ub.capacity,
        )

    def finish(self) -> None:
        """The kernel has returned: report what it left behind."""
        for check in self.exit_checks:
            check()

    def findings(self) -> list[dict[str, Any]]:
        return [{**finding.to_dict(), "count": count} for finding, count in self._findings.values()]

    def tally(self) -> Tally:
        gm, timeline = self.gm, self.timeline
        return Tally(
            self.instructions,
            gm.read_bytes,
            gm.written_bytes,
            self.ub_bytes,
            gm.publications,
            gm.word_waits,
            gm.deepest_lookback,
            timeline.drain(),
            timeline.barrier_us,
            timeline.busy,
        )


class IdleBlock(Block):
    """A launch has many idle blocks, so the parts are made on first use. It then turns into a plain, faster Block."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        self._equip()
        self.__class__ = Block  # type: ignore[assignment]
        return getattr(self, name)
