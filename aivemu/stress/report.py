"""What a campaign has seen, and its JSON and JUnit forms."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple
from xml.etree import ElementTree

from aivemu.base.errors import KernelError
from aivemu.base.files import atomic_write
from aivemu.stress.bench import FAILED, PASSED, SKIPPED, STATUSES, Result
from aivemu.stress.cases import Aim, Case, Goals, Subject
from aivemu.stress.documents import PathLike, write_json
from aivemu.stress.faults import fault_text
from aivemu.stress.replays import case_dict

FORMAT = "aivemu-stress-report"
VERSION = 1
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class CampaignError(KernelError):
    """Some case failed. `findings` holds those of the shrunk cases."""

    def __str__(self) -> str:
        return self.headline


@dataclass
class Failure:
    """One bug: the first case that showed it, the smallest that does, and how many did."""

    first: Result
    smallest: Result
    count: int = 1
    replay: str | None = None


class Row(NamedTuple):
    """The little that is kept of every case."""

    subject: str
    label: str
    title: str
    status: str
    seconds: float
    message: str
    failure: int | None
    """An index into `Report.failures`."""


@dataclass
class Coverage:
    """How many cases ran on each route, and on each side of each boundary."""

    routes: Counter[str]
    aims: Counter[Aim]
    obstacles: Mapping[Aim, str]
    counts: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, goals: Goals) -> Coverage:
        return cls(Counter(dict.fromkeys(goals.routes, 0)), Counter(dict.fromkeys(goals.aims, 0)), goals.aims)

    @property
    def boundaries(self) -> dict[str, dict[str, int]]:
        sides: dict[str, dict[str, int]] = {}
        for (name, side), count in self.aims.items():
            sides.setdefault(name, {})[side] = count
        return sides


@dataclass(frozen=True)
class Mutant:
    """One fault, and what became of it over the cases that reach its place."""

    fault: str
    about: str
    subjects: tuple[str, ...]
    families: tuple[str, ...]
    """The SoC families on which it was tried."""
    tries: int
    caught_by: str
    """A finding's kind, "wrong result" or an error's name; empty if it survived."""

    @property
    def verdict(self) -> str:
        return "caught" if self.caught_by else "survived"


@dataclass
class Report:
    mode: str
    seed: int
    subjects: Mapping[str, Subject] = field(repr=False)
    coverage: dict[str, Coverage] = field(default_factory=dict, repr=False)
    rows: list[Row] = field(default_factory=list, repr=False)
    failures: list[Failure] = field(default_factory=list, repr=False)
    mutants: list[Mutant] = field(default_factory=list, repr=False)
    counts: Counter[str] = field(default_factory=Counter)
    seconds: float = 0.0
    stopped: str = ""
    """Why it ended early, if it did."""

    @property
    def passed(self) -> int:
        return self.counts[PASSED]

    @property
    def failed(self) -> int:
        return self.counts[FAILED]

    @property
    def skipped(self) -> int:
        return self.counts[SKIPPED]

    @property
    def ok(self) -> bool:
        return not self.failed and not self.stopped

    @property
    def survivors(self) -> list[Mutant]:
        return [mutant for mutant in self.mutants if not mutant.caught_by]

    def title(self, case: Case) -> str:
        call = self.subjects[case.subject].describe(case.parameters) if case.parameters else ""
        cores = f"{case.cores} core{'s' * (case.cores > 1)}"
        ub = f", UB {case.ub_size}" if case.ub_size else ""
        faults = "".join(f", with {fault_text(fault)}" for fault in case.faults)
        return f"{call} on {case.soc}, {cores}{ub}, {case.schedule}, seed {case.seed}{faults}".lstrip()

    def add(self, result: Result) -> Failure | None:
        """Count a result, and return its failure if that is of a new kind."""
        case, number, new = result.case, None, None
        if result.status == FAILED:
            for index, failure in enumerate(self.failures):
                known = failure.first.symptoms + failure.smallest.symptoms
                if failure.first.case.subject == case.subject and any(each in known for each in result.symptoms):
                    number = index
                    failure.count += 1
                    break
            else:
                number, new = len(self.failures), Failure(result, result)
                self.failures.append(new)
        message = sys.intern(result.explanation.partition("\n")[0])
        seconds = round(result.seconds, 4)
        self.rows.append(Row(case.subject, case.label, self.title(case), result.status, seconds, message, number))
        self.counts[result.status] += 1
        coverage = self.coverage.setdefault(case.subject, Coverage.of(Goals()))
        coverage.counts[result.status] += 1
        if result.status != SKIPPED:
            coverage.routes.update(result.routes)
            coverage.aims.update(case.aims)
        return new

    def explain(self, failure: Failure) -> str:
        first, smallest = failure.first.case, failure.smallest.case
        more = f" and {failure.count - 1} more like it" * (failure.count > 1)
        lines = [f"{first.subject}, {first.label}{more}: {failure.first.cause}", f"  case    {self.title(first)}"]
        if smallest != first:
            lines.append(f"  shrunk  {self.title(smallest)}")
        if failure.replay:
            lines.append(f"  replay  aivemu stress --replay {failure.replay}")
        return "\n".join([*lines, "", failure.smallest.explanation])

    def __str__(self) -> str:
        counts = ", ".join(f"{self.counts[status]:,} {status}" for status in STATUSES)
        if self.mode == "mutate":
            counts += f"; {len(self.mutants) - len(self.survivors)} mutants caught, {len(self.survivors)} survived"
        summary = f"{counts}, with seed {self.seed}" + f"; stopped early: {self.stopped}" * bool(self.stopped)
        return "\n\n".join([summary, *map(self.explain, self.failures)])

    def check(self) -> Report:
        """Raise `CampaignError` unless some case passed and none failed."""
        if not self.ok or not self.passed:
            reasons = "".join(dict.fromkeys(f"\nskipped: {row.message}" for row in self.rows if row.status == SKIPPED))
            findings = [finding for failure in self.failures for finding in failure.smallest.findings]
            raise CampaignError(findings, str(self) + reasons * self.ok)
        return self

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "mode": self.mode,
            "seed": self.seed,
            "verdict": "failed" if self.failed else "stopped" if self.stopped else "ok",
            "stopped": self.stopped or None,
            "seconds": round(self.seconds, 3),
            "total": len(self.rows),
            **{status: self.counts[status] for status in STATUSES},
            "coverage": {
                name: {"routes": dict(coverage.routes), "boundaries": coverage.boundaries}
                for name, coverage in self.coverage.items()
            },
            "failures": [
                {
                    "cause": failure.smallest.cause,
                    "message": failure.smallest.message,
                    "findings": [finding.to_dict() for finding in failure.smallest.findings],
                    "count": failure.count,
                    "case": case_dict(failure.first.case),
                    "shrunk": case_dict(failure.smallest.case),
                    "replay": failure.replay,
                }
                for failure in self.failures
            ],
            "mutants": [{**asdict(mutant), "verdict": mutant.verdict} for mutant in self.mutants],
            "cases": [row._asdict() for row in self.rows],
        }

    def write_json(self, path: PathLike) -> None:
        write_json(path, self.to_dict())

    def write_junit(self, path: PathLike) -> None:
        """A test for each case, and one for each mutant, where a survivor counts as skipped."""
        root = ElementTree.Element("testsuites")
        suite = _element(root, "testsuite", name=f"aivemu {self.mode}", time=f"{self.seconds:.3f}")
        properties = _element(suite, "properties")
        for name, value in ("format", FORMAT), ("version", VERSION), ("seed", self.seed):
            _element(properties, "property", name=name, value=value)
        for row in self.rows:
            test = _element(
                suite, "testcase", classname=row.subject, name=f"{row.label}: {row.title}", time=row.seconds
            )
            if row.failure is not None:
                failure = self.failures[row.failure]
                _element(test, "failure", self.explain(failure), message=row.message, type=failure.first.cause)
            elif row.status == SKIPPED:
                _element(test, "skipped", message=row.message)
        for mutant in self.mutants:
            test = _element(suite, "testcase", classname="mutants", name=f"{mutant.fault} {mutant.about}")
            if not mutant.caught_by:
                _element(test, "skipped", message=f"survived {mutant.tries} cases on {', '.join(mutant.families)}")
        if self.stopped:
            _element(_element(suite, "testcase", classname="campaign", name="ends"), "error", message=self.stopped)
        for total, tag in ("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped"):
            for element in (root, suite):
                element.set(total, str(sum(1 for _ in suite.iter(tag))))
        ElementTree.indent(root)
        with atomic_write(path) as stream:
            stream.write(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


def _element(parent: ElementTree.Element, tag: str, text: str = "", **attributes: object) -> ElementTree.Element:
    def clean(value: object) -> str:
        return _NOT_IN_XML.sub(lambda match: ascii(match[0])[1:-1], str(value))

    element = ElementTree.SubElement(parent, tag, {name: clean(value) for name, value in attributes.items()})
    element.text = clean(text) or None
    return element
