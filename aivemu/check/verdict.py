"""From everything that the checkers saw to one finding a bug."""

from __future__ import annotations

import dataclasses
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
    if not first.subject or first.subject != second.subject:
        return False
    return first.kind not in _PAIRED or bool(_lines(first) & _lines(second))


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


def _rank(finding: Finding) -> tuple[int, int]:
    return KINDS.index(finding.kind), min((site.core or 0 for site in finding.sites), default=0)


def verdict(seen: Iterable[Finding]) -> list[Finding]:
    """Merge repeats and drop consequences. The order does not depend on which core reported first."""
    merged: list[Finding] = []
    for finding in sorted(seen, key=_rank):
        for position, first in enumerate(merged):
            if _same_bug(first, finding):
                known = _lines(first)
                sites = first.sites + tuple(site for site in finding.sites if site.where not in known)
                limit = max(_MOST_SITES, len(first.sites))
                merged[position] = dataclasses.replace(first, sites=sites[:limit], count=first.count + finding.count)
                break
        else:
            merged.append(finding)
    return [effect for effect in merged if not any(_follows_from(effect, cause) for cause in merged)]
