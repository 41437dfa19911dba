"""From everything that the checkers saw to one finding a bug."""

from __future__ import annotations

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Iterable

from aivemu.base.findings import KINDS, Finding, Line
from aivemu.check.waits import AREA_NOT_ZERO

_RACES = ("gm-race", "pipe-race")
_PAIRED = (*_RACES, "stale-cache")
_MOST_SITES = 16
NEVER_WRITTEN = "never written"
"""The action of the site at which undefined data was first read."""


def _lines(finding: Finding) -> set[Line]:
    return {site.where for site in finding.sites}


def _same_bug(first: Finding, second: Finding) -> bool:
    if first.kind != second.kind:
        return False
    if first.sites and _lines(first) == _lines(second):
        return True
    if first.kind == "uninitialized" and _origins(first) & _origins(second):
        return True
    if first.kind == "pipe-race" and first.help == second.help and _lines(first) & _lines(second):
        return True
    if first.kind == "gm-race" and _one_barrier_cures(first, second):
        return True
    if not first.subject or first.subject != second.subject:
        return False
    return first.kind not in _PAIRED or bool(_lines(first) & _lines(second))


def _one_barrier_cures(first: Finding, second: Finding) -> bool:
    """Whether two races of one phase each have a store on one side of the same source line, and a load on the other."""
    pairs = first.sites[:2], second.sites[:2]
    if first.why != second.why or any(other.action != "read" for _, other in pairs):
        return False
    if len({site.file for pair in pairs for site in pair}) > 1:
        return False
    tops, bottoms = zip(*(sorted(site.line for site in pair) for pair in pairs), strict=True)
    return bool(max(tops) < min(bottoms))


def _origins(finding: Finding) -> set[Line]:
    return {site.where for site in finding.sites if site.action in (NEVER_WRITTEN, AREA_NOT_ZERO)}


def _follows_from(effect: Finding, cause: Finding) -> bool:
    """Whether curing `cause` is likely to cure `effect` too."""
    if effect.kind == "uninitialized" and cause.kind != "uninitialized":
        # A reader that wins a race finds nothing there yet.
        return bool(_origins(effect) & _lines(cause))
    if effect.kind == "stale-cache" and cause.kind in _RACES:
        return _lines(effect) <= _lines(cause)
    if effect.kind in _RACES and cause.kind == "workspace-overlap":
        return bool(_lines(effect) & _lines(cause))
    return False


def _rank(finding: Finding) -> tuple[int, int, int]:
    """The first of a bug's findings speaks for it. Of races that is the last store's, which may be a polled flag."""
    last_store = -finding.sites[0].line if finding.kind == "gm-race" else 0
    return KINDS.index(finding.kind), last_store, min((site.core or 0 for site in finding.sites), default=0)


def _joined(findings: list[Finding]) -> Finding:
    first, *others = findings
    known = _lines(first)
    more = {site.where: site for other in reversed(others) for site in other.sites if site.where not in known}
    sites = first.sites + tuple(more[line] for line in sorted(more))
    limit = max(_MOST_SITES, len(first.sites))
    return dataclasses.replace(first, sites=sites[:limit], count=sum(finding.count for finding in findings))


def verdict(seen: Iterable[Finding]) -> list[Finding]:
    """Merge repeats and drop consequences. The order does not depend on which core reported first."""
    repeats: dict[tuple[object, ...], list[Finding]] = defaultdict(list)
    for finding in sorted(seen, key=_rank):
        repeats[finding.kind, finding.subject, frozenset(_lines(finding))].append(finding)
    distinct = [_joined(findings) for findings in repeats.values()]
    bugs: list[list[int]] = []
    for number, finding in enumerate(distinct):
        related = [bug for bug in bugs if any(_same_bug(distinct[member], finding) for member in bug)]
        bugs = [bug for bug in bugs if bug not in related] + [sorted(itertools.chain([number], *related))]
    merged = [_joined([distinct[member] for member in bug]) for bug in bugs]
    merged.sort(key=lambda finding: (KINDS.index(finding.kind), sorted(_lines(finding))))
    return [effect for effect in merged if not any(_follows_from(effect, cause) for cause in merged)]
