"""Replay files: one case each, as a few lines of JSON."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from aivemu.base.errors import UsageError
from aivemu.base.soc import MAX_CORES, UB_LIMITS, as_soc
from aivemu.core.spec import MAX_SEED
from aivemu.stress.bench import Result
from aivemu.stress.cases import Case, Subject, as_schedule
from aivemu.stress.documents import Node, PathLike, read_json, write_json
from aivemu.stress.faults import fault_text, parse_fault
from aivemu.stress.kernels import load_kernels
from aivemu.stress.operators import OperatorSubject

FORMAT = "aivemu-replay"
VERSION = 1
_CASE_KEYS = ("subject", "parameters", "soc", "cores", "ub_size", "schedule", "seed", "faults")
_WHAT = "a replay file that `aivemu stress` saved"


def case_dict(case: Case) -> dict[str, Any]:
    faults = list(map(fault_text, case.faults))
    return {"subject": case.subject, "parameters": dict(case.parameters), **case.machine, "faults": faults}


def save(path: PathLike, subject: Subject, failure: Result) -> None:
    folder = os.path.dirname(os.path.realpath(path))
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {folder}: {error.strerror}; choose another place") from None
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    if not isinstance(subject, OperatorSubject):
        document["kernel_file"] = subject.file and os.path.relpath(os.path.realpath(subject.file), folder)
    seen = {"cause": failure.cause, "summary": failure.explanation.partition("\n")[0][:300]}
    write_json(path, {**document, "case": case_dict(failure.case), "failure": seen})


def load(path: PathLike, given: Mapping[str, Subject]) -> tuple[Subject, Case]:
    """A user's kernel is taken from `given`, or else imported from the file that the replay names."""
    document = read_json(path, _WHAT)
    if not isinstance(document.value, dict):
        raise document.expected(f"{_WHAT} (a case list goes with --atk)")
    if document.get("format").value != FORMAT:
        raise document.get("format").expected(f'"{FORMAT}", as in {_WHAT}')
    if (version := document["version"].integer(1, MAX_SEED)) > VERSION:
        raise document["version"].error(f"{version} is newer than this aivemu reads ({VERSION}): upgrade aivemu")
    node = document["case"]
    node.members(_CASE_KEYS)
    subject = _subject(document, given)
    case = Case(
        subject.name,
        subject.read_parameters(node["parameters"]),
        node["soc"].checked(as_soc).name,
        node["cores"].integer(1, MAX_CORES),
        None if node.get("ub_size").value is None else node["ub_size"].integer(*UB_LIMITS),
        node["schedule"].checked(as_schedule),
        node["seed"].integer(0, MAX_SEED),
        tuple(fault.checked(parse_fault) for fault in node.get("faults", []).items()),
        label="replay",
    )
    return subject, case


def _subject(document: Node, given: Mapping[str, Subject]) -> Subject:
    node = document["case"]["subject"]
    name = node.text()
    if name in given:
        return given[name]
    if given:
        raise node.error(f"this is a case of {name}, not of {', '.join(given)}")
    if "kernel_file" not in document.value:
        return node.checked(OperatorSubject)
    file, cure = document["kernel_file"], "pass the kernel or its file too, as in: aivemu stress FILE.py --replay ..."
    if file.value is None:
        raise file.error(f"{name} was not defined in a file: {cure}")
    try:
        return load_kernels(os.path.join(os.path.dirname(os.path.realpath(document.file)), file.text()), name)[0]
    except UsageError as error:
        raise file.error(f"{error}; {cure}") from None
