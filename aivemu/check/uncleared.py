"""Waits on sync words that nobody cleared. Even if the publication came first on this run, it need not have."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aivemu.base.findings import Finding
from aivemu.base.regions import Window
from aivemu.check import footprints, kinds
from aivemu.check.phase import Phase


def early_waits(phase: Phase, number: int, windows: dict[str, Window]) -> Iterator[tuple[Finding, None]]:
    versions = [version for epoch in phase.epochs for version in epoch.uncleared]
    if not versions:
        return
    publications, polls = (
        np.flatnonzero(np.isin(phase.version, versions)),
        np.flatnonzero(phase.kind == kinds.SYNC_READ),
    )
    first_words = phase.lo[polls], phase.lo[polls] + 1
    shown = set()
    for i, j in footprints.overlapping_pairs((phase.lo[publications], phase.hi[publications]), first_words):
        publication, poll = publications[i], polls[j]
        early = phase.owner[publication] != phase.owner[poll]
        early &= ~phase.over_before(publication, phase.owner[poll], phase.acquires[poll])
        early &= ~phase.over_before(poll, phase.owner[publication], phase.acquires[publication])
        for row in np.unique(poll[early]).tolist():
            site, place = phase.describe(row), phase.gm_site(row)
            if place not in shown:
                shown.add(place)
                subject, element = windows[place.window].label(int(phase.lo[row]), number, place.itemsize)
                message = f"core {site.core} waits on {element}, which nothing has cleared"
                why = "Until the publication arrives, what was left in those words decides when a wait ends."
                cure = "zero the words on the host, or in the kernel before a barrier."
                yield Finding("uninitialized", message, (site,), why, cure, subject), None
