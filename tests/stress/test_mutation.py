import runpy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aivemu import Fault, UsageError, stress
from aivemu.stress.cases import Case
from aivemu.stress.faults import fault_text, parse_fault
from aivemu.stress.operators import OperatorSubject


def verdicts(report):
    return {mutant.about.partition("# ")[2] or mutant.fault: mutant for mutant in report.mutants}


def test_needed_syncs_are_caught_and_redundant_ones_survive(dev, user):
    report = stress.mutate(user.sound, cases=8, seed=1, max_cores=3, device=dev)
    survivors = {name for name, mutant in verdicts(report).items() if mutant.verdict == "survived"}
    assert survivors == {"redundant after the barrier", "shrink:unused (rotate)"}
    assert {mutant.caught_by for mutant in report.mutants} >= {"gm-race", "pipe-race", "workspace-overlap"}
    assert len(report.mutants) == 10 and report.ok


def test_a_site_survives_only_if_no_soc_family_needs_it(dev, user):
    seed = next(
        seed
        for seed in range(20)
        if " on 950" in stress.campaign(user.sound, cases=1, seed=seed, device=dev).rows[0].title
    )
    moved = verdicts(stress.mutate(user.sound, cases=1, seed=seed, device=dev))["needed off the 950"]
    assert (moved.caught_by, moved.families) == ("pipe-race", ("950", "A2"))
    pinned = verdicts(stress.mutate(user.sound, cases=1, seed=seed, soc="950", device=dev))["needed off the 950"]
    assert (pinned.verdict, pinned.families) == ("survived", ("950",))


def test_cases_that_fail_anyway_catch_no_mutant(dev, user):
    report = stress.mutate(user.racy, cases=2, seed=1, cores=2, shrink=False, device=dev)
    assert (report.failed, report.mutants) == (2, [])


@pytest.mark.parametrize(
    "fault",
    [
        Fault("publish", "a/b c.py", 12),
        Fault("flag", "a@b=c:d.py", 1),
        Fault("overlap", region="core counts", onto="ws.bases"),
        Fault("shrink", region="a=b", nbytes=8),
        Fault("stall", core=3, seconds=0.5),
        Fault("kill", core=2),
    ],
)
def test_faults_survive_being_written_down(fault):
    assert parse_fault(fault_text(fault)) == fault


@given(st.lists(st.sampled_from(["barrier", "shrink", "stall", "kill", "k.py", "-1", "3", "nan", ""]), max_size=4))
def test_a_fault_is_read_or_refused(words):
    try:
        fault = parse_fault(":".join(words))
    except UsageError as error:
        assert "shrink:REGION[:BYTES]" in str(error)
    else:
        assert fault.kind == words[0] and min(fault.core, fault.line, fault.nbytes) >= 0 and fault.seconds >= 0


def test_a_survivor_meets_harder_cases(dev):
    """The fence at the end of copy-sort matters only when a core has a second tile."""

    class OneTile(OperatorSubject):
        def draw(self, *_):
            return Case("sort", {"shape": [3, 1], "dtype": "int32", "dist": "normal"}, "950", 1, None, "free", 1)

    report = stress.mutate(OneTile("sort"), cases=1, seed=1, device=dev)
    (fence,) = (mutant for mutant in report.mutants if "MTE3_MTE2" in mutant.about)
    assert fence.caught_by == "pipe-race" and fence.tries > 1


def test_the_table_of_kept_syncs_names_real_ones_and_gives_reasons():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "mutate_operators.py"))
    reasons = script["kept"]()
    assert reasons.keys() <= set(script["syncs_in_source"]().values())
    assert all(len(reason.split()) > 3 for reason in reasons.values())
