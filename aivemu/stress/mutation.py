"""Mutation: take away each sync and damage each region in turn, and see whether anything notices."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from aivemu.base.faults import Fault
from aivemu.base.soc import as_soc, whole_number
from aivemu.stress.bench import FAILED, PASSED, Bench, Result
from aivemu.stress.campaigns import run_drawn, subjects_in
from aivemu.stress.cases import Case
from aivemu.stress.faults import fault_text
from aivemu.stress.report import Mutant, Report
from aivemu.stress.session import Options, Session

DEFAULT_CASES_EACH = 80
DEFAULT_TRIES = 24
_MOVED_TO_OTHER_SOCS = 4
_LEAST_TIME_LIMIT = 10.0


class _Trial(NamedTuple):
    """A case that passes, with the fault that it is to be given."""

    case: Case
    seconds: float
    instructions: int


@dataclass
class _Site:
    name: str
    about: str
    trials: list[_Trial] = field(default_factory=list)
    subjects: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Those that reach it, and the SoCs on which each runs."""


def mutate(
    *subjects: Any, cases: int | None = None, minutes: float | None = None, tries: int | None = None, **options: Any
) -> Report:
    """Run drawn cases to find the sites, and then inject each site's fault into the cases that reach it.

    `cases` and `minutes` limit the first part. A mutant survives `tries` of its cases on each SoC family, or all.
    """
    chosen = Options.of(**options)
    found = subjects_in(subjects, chosen.scope)
    tries = whole_number("tries", DEFAULT_TRIES if tries is None else tries, 1, 1 << 30)
    cases = DEFAULT_CASES_EACH * len(found) if cases is None and minutes is None else cases
    sites: dict[str, _Site] = {}
    with Session("mutate", found, chosen, chosen.scope.max_cores) as session:
        for result in run_drawn(session, Bench.survey, cases, minutes):
            # A case that fails anyway would catch every mutant.
            for opening in result.openings if result.status == PASSED else ():
                name = _name(opening.fault, result.case)
                site = sites.setdefault(
                    name, _Site(name, opening.about if opening.fault.file else _DAMAGE[opening.fault.kind])
                )
                case = replace(result.case, faults=(opening.fault,))
                site.trials.append(_Trial(case, result.seconds, result.instructions))
                if case.subject not in site.subjects:
                    site.subjects[case.subject] = found[case.subject].socs(chosen.scope)
        ordered = sorted(sites.values(), key=_place)
        rank = {site.name: index for index, site in enumerate(ordered)}
        mutants = session.report.mutants
        for mutant in session.workers.map(
            _hunt, (replace(site, trials=_varied(site.trials, tries)) for site in ordered)
        ):
            mutants.append(mutant)
            mutants.sort(key=lambda each: rank[each.fault])
            session.announce(f"mutant {len(mutants)} of {len(sites)}", len(mutants) / len(sites))
    return session.report


_DAMAGE = {"shrink": "loses half its bytes", "overlap": "moves onto a region that lives with it"}


def _name(fault: Fault, case: Case) -> str:
    """A line is one site whoever runs it; a region belongs to its subject's tiling."""
    return fault_text(fault) if fault.file else f"{fault.kind}:{fault.region} ({case.subject})"


def _place(site: _Site) -> tuple[Any, ...]:
    fault = site.trials[0].case.faults[0]
    return not fault.file, fault.file, fault.line, [*site.subjects], site.name


def _family(soc: str) -> str:
    return as_soc(soc).family


def _varied(trials: list[_Trial], tries: int) -> list[_Trial]:
    """Up to `tries` on each family. A sync is mostly needed between rounds of a loop, so long runs come early."""
    families: dict[str, list[_Trial]] = defaultdict(list)
    for trial in sorted(trials, key=lambda trial: (trial.instructions, trial.case.seed)):
        families[_family(trial.case.soc)].append(trial)
    picks = [[group[index] for index in itertools.islice(_spread(len(group)), tries)] for group in families.values()]
    return [trial for turn in itertools.zip_longest(*picks) for trial in turn if trial]


def _spread(count: int) -> Iterator[int]:
    """Every index once: the middle, then the quarters, and so on, the later before the earlier."""
    seen = set()
    for level in range(1, count.bit_length() + 2):
        for index in (count * odd >> level for odd in reversed(range(1, 1 << level, 2))):
            if index not in seen:
                seen.add(index)
                yield index


def _hunt(bench: Bench, site: _Site) -> Mutant:
    tried: list[str] = []
    caught_by = ""
    for trial in itertools.chain(site.trials, _on_other_families(bench, site)):
        limit = min(bench.time_limit, max(_LEAST_TIME_LIMIT, 20 * trial.seconds))
        result = bench.survey(trial.case, find_openings=False, time_limit=limit)
        tried.append(_family(trial.case.soc))
        if result.status == FAILED:
            caught_by = result.cause
            break
    return Mutant(site.name, site.about, tuple(site.subjects), tuple(sorted(set(tried))), len(tried), caught_by)


def _on_other_families(bench: Bench, site: _Site) -> Iterator[_Trial]:
    """No drawn case may have reached the site on some family that does run it, and that needs it."""
    reached = {_family(trial.case.soc) for trial in site.trials}
    for trial in site.trials[:_MOVED_TO_OTHER_SOCS]:
        others = {_family(soc): soc for soc in site.subjects[trial.case.subject] if _family(soc) not in reached}
        for soc in others.values():
            clean: Result = bench.survey(replace(trial.case, soc=soc, faults=()))
            for opening in clean.openings if clean.status == PASSED else ():
                if _name(opening.fault, clean.case) == site.name:
                    yield trial._replace(case=replace(clean.case, faults=(opening.fault,)))
                    break
