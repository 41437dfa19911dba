"""Finding subjects by name."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from aivemu.base.errors import UsageError
from aivemu.ops import OperatorError, registry
from aivemu.stress.cases import Subject
from aivemu.stress.kernels import load_kernels
from aivemu.stress.operators import OperatorSubject


def find_subjects(specs: Iterable[Any]) -> dict[str, Subject]:
    """Each spec is an operator's name, a `Kernel`, `FILE.py` or `FILE.py:NAME`, or a list of such."""
    subjects: dict[str, Subject] = {}
    for subject in (subject for spec in specs for subject in _find(spec)):
        known = subjects.setdefault(subject.name, subject)
        if known is not subject and not (isinstance(known, OperatorSubject) and isinstance(subject, OperatorSubject)):
            raise UsageError(f"two subjects are named {subject.name!r}: give one stress.Kernel a name=")
    return subjects


def script_of(spec: str) -> tuple[str, str] | None:
    """The file and the name in `FILE.py` or `FILE.py:NAME`."""
    path, _, name = (spec, "", "") if spec.endswith(".py") else spec.rpartition(":")
    return (path, name) if path.endswith(".py") else None


def _find(spec: Any) -> Iterable[Subject]:
    if isinstance(spec, Subject):
        return [spec]
    if isinstance(spec, list | tuple):
        return find_subjects(spec).values()
    text = str(spec)
    if script := script_of(text):
        return load_kernels(*script)
    try:
        return [OperatorSubject(each) for each in (registry.NAMES if text == "all" else text.split(","))]
    except OperatorError as error:
        raise UsageError(f"{error}; or give a stress.Kernel, or FILE.py that defines one") from None
