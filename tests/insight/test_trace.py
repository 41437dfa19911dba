import json
import subprocess
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import aivemu
from aivemu import cli, insight
from aivemu.insight.capturing import MOST_RUNS


def tracks(trace):
    """The events by (process, thread), which must have names, and must not overlap in whole nanoseconds."""
    events = json.loads(json.dumps(trace, allow_nan=False))["traceEvents"]
    names = {(each["pid"], each.get("tid")): each["args"]["name"] for each in events if each["name"].endswith("_name")}
    found = defaultdict(list)
    for each in events:
        if each["ph"] != "M":
            found[names[each["pid"], None], names[each["pid"], each["tid"]]].append(each)
    for track in found.values():
        spans = [(round(each["ts"] * 1e3), round(each["dur"] * 1e3)) for each in track if each["ph"] == "X"]
        assert all(length >= 0 and start + length <= later for (start, length), (later, _) in pairwise(spans))
    return found


@pytest.fixture
def unique_run(configure):
    device = configure(trace=True, cores=4)
    with device.force("composed"):
        aivemu.unique(np.random.default_rng(0).standard_normal(70_000, np.float32))
    return device.last_run


def test_an_operator_has_cores_pipes_phases_lines_and_waits(unique_run):
    trace = insight.chrome_trace(unique_run)
    found, device = tracks(trace), "device (estimated time)"
    assert trace["otherData"]["version"] == 1 and "estimate" in trace["otherData"]["note"]
    assert {(f"core {core}", pipe) for core in range(4) for pipe in ("S", "V", "MTE2", "MTE3")} <= set(found)
    launches = found[device, "launches"]
    assert [each["name"] for each in launches] == [launch.kernel for launch in unique_run.launches]
    assert launches[-1]["ts"] + launches[-1]["dur"] == pytest.approx(unique_run.stats.estimated_us, abs=0.002)
    assert sum(each["cat"] == "phase" for each in found[device, "phases"]) == unique_run.stats.barriers + len(launches)
    waits = [each for each in found["core 1", "S"] if each["cat"] != "instruction"]
    assert {each["cat"] for each in waits} == {"barrier wait", "lookback wait"}
    barriers = [each["args"] for each in waits if each["cat"] == "barrier wait"]
    assert len(barriers) == unique_run.stats.barriers
    assert all("sync_all" in args["source"] and ".py:" in args["line"] for args in barriers)


def test_a_long_trace_is_merged_without_losing_instructions(unique_run):
    def on_cores(trace):
        return [each for (process, _), track in tracks(trace).items() if "core" in process for each in track]

    whole, short = on_cores(insight.chrome_trace(unique_run)), on_cores(insight.chrome_trace(unique_run, 200))
    assert len(short) <= 200 < len(whole)
    assert sum(each["args"].get("merged", 1) for each in short) == len(whole)


def test_a_finding_is_marked_on_both_of_its_instructions(racy):
    run = racy(synced=False)
    found = tracks(insight.chrome_trace(run))
    assert [each["name"] for each in found["device (estimated time)", "findings"]] == ["gm-race"]
    for site in run.findings[0].sites:
        instruction, mark = found[f"core {site.core}", site.pipe]
        assert (mark["cat"], mark["ts"]) == ("finding", instruction["ts"])
        assert mark["args"]["line"] == instruction["args"]["line"] == f"<i>racy&.py:{site.line}"


def test_an_untraced_run_is_refused(dev, tmp_path):
    aivemu.neg(np.ones(8, np.float32))
    with pytest.raises(aivemu.UsageError, match="trace=True"):
        insight.write_trace(dev, tmp_path / "t.json")
    with pytest.raises(aivemu.UsageError, match="no run"):
        insight.chrome_trace(None)
    assert not list(tmp_path.iterdir())


def test_capture_keeps_early_findings_and_writes_when_the_block_raises(racy, configure, tmp_path):
    with pytest.raises(ZeroDivisionError), insight.capture(tmp_path / "t.json", tmp_path / "r.html") as captured:
        racy(synced=False)
        device = configure(trace=False)
        for _ in range(MOST_RUNS + 1):
            aivemu.neg(np.ones(8, np.float32))
        raise ZeroDivisionError("oh")
    assert (len(captured.runs), captured.dropped) == (MOST_RUNS, 2)
    found = tracks(json.loads((tmp_path / "t.json").read_text()))
    assert len(found["device (estimated time)", "launches"]) == MOST_RUNS
    page = (tmp_path / "r.html").read_text()
    assert "gm-race" in page and "ZeroDivisionError: oh" in page and "2 earlier calls" in page
    aivemu.neg(np.ones(8, np.float32))
    assert not device.last_run.traced


def test_exec_reports_on_a_users_script(tmp_path):
    script = Path(__file__).parents[2] / "examples/bugs/missing_barrier.py"
    options = ["--cores", "4", "--trace", "t.json", "--report", "r.html"]
    done = subprocess.run([sys.executable, "-m", "aivemu", "exec", *options, script], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    marked = tracks(json.loads((tmp_path / "t.json").read_text()))["device (estimated time)", "findings"]
    assert [each["name"] for each in marked] == ["gm-race"]
    assert (tmp_path / "r.html").read_text().count('class="here"') == 2


def test_run_saves_both_files_in_spite_of_a_finding(tmp_path, capsys):
    trace, page = tmp_path / "t.json", tmp_path / "r.html"
    options = ["--cores", "2", "--shape", "70000", "--inject", "barrier", "--trace", str(trace), "--report", str(page)]
    assert cli.main(["run", "unique", *options, "--json"]) == 1
    document = json.loads(capsys.readouterr().out)
    assert (document["trace"], document["report"]) == (str(trace), str(page))
    marked = tracks(json.loads(trace.read_text()))["device (estimated time)", "findings"]
    assert [each["name"] for each in marked] == [each["kind"] for each in document["findings"]]
    assert "injected: barrier" in page.read_text()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["run", "neg", "--trace", "nowhere/t.json"], "does not exist"),
        (["run", "neg", "--report", "."], "is a directory"),
        (["run", "neg", "--trace", "same", "--report", "./same"], "both name"),
        (["exec", "--trace", "script.py", "script.py"], "both name"),
    ],
)
def test_bad_destinations_are_refused_before_the_run(arguments, complaint, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert cli.main(arguments) == 2
    assert complaint in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
