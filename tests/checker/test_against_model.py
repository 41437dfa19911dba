"""The checker against the naive model. AIVEMU_PROGRAMS=5000 makes it a long run."""

import os
from collections import Counter

import aivemu
from tests.checker.programs import Program

PROGRAMS = int(os.environ.get("AIVEMU_PROGRAMS", "200"))


def compare(program, findings):
    """After a pipe-race the checker goes on as if it were cured, so it may report fewer pairs, but never others."""
    races = program.model.races
    assert bool(findings) == bool(races), f"the model has {races}"
    for finding in findings:
        assert (finding.kind, frozenset(site.line for site in finding.sites[:2])) in races
        racing_lines = set().union(*(lines for kind, lines in races if kind == finding.kind))
        assert {site.line for site in finding.sites} <= racing_lines
    reported = {site.line for finding in findings for site in finding.sites}
    if races:
        # A barrier between cores also drains the pipes, so the race across cores may stand for the one inside.
        first = min(max(lines) for _, lines in races)
        across = {site.line for finding in findings if finding.kind == "gm-race" for site in finding.sites}
        assert first in reported or any(lines & across for _, lines in races if first in lines)


def test_checker_agrees_with_the_model(configure):
    verdicts = Counter()
    for seed in range(PROGRAMS):
        program = Program(seed)
        dev = configure(soc=program.soc, schedule="serial" if seed % 8 == 0 else "free", seed=seed)
        try:
            program.launch()
        except aivemu.KernelError as error:
            assert error.findings, error
        try:
            compare(program, dev.last_run.findings)
        except AssertionError as error:
            listing = "\n".join(f"{number:4} {line}" for number, line in enumerate(program.lines, 1))
            setting = f"seed {seed}, {program.soc}, auto_sync={program.auto_sync}"
            raise AssertionError("\n".join([setting, listing, *map(str, dev.last_run.findings)])) from error
        verdicts.update({kind for kind, _ in program.model.races} or {"clean"})
    assert min(verdicts[verdict] for verdict in ("clean", "pipe-race", "gm-race")) > PROGRAMS // 20, verdicts
