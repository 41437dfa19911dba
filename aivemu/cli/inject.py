"""`aivemu run --inject`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from aivemu.base.faults import Fault
from aivemu.cli.output import show, table
from aivemu.host.report import RunReport
from aivemu.stress.faults import FORMS, fault_text, locate, openings, parse_fault

LIST = "list"

Inject = Annotated[
    list[str] | None,
    typer.Option(
        "--inject",
        metavar="FAULT",
        help=f"Inject a fault: {FORMS}. A kind alone takes its first place, and `{LIST}` shows all the places.",
    ),
]


def parse_faults(specs: Sequence[str] | None) -> list[Fault]:
    return [parse_fault(spec) for spec in specs or () if spec != LIST]


def place_faults(faults: Sequence[Fault], run_cleanly: Callable[[], RunReport]) -> list[Fault]:
    """A clean run comes first, so that a fault which would do nothing is refused, and not shown as harmless."""
    if not faults:
        return []
    clean = run_cleanly()
    return [locate(fault, clean) for fault in faults]


def show_places(run: RunReport, stderr: bool) -> None:
    rows = [(fault_text(opening.fault), opening.about) for opening in openings(run)]
    if blocks := max((launch.blocks for launch in run.launches), default=0):
        rows += [(f"{kind}:0", f"or any core up to {blocks - 1}") for kind in ("stall", "kill")]
    places = table(rows, ("--inject", "place")) if rows else "No kernel ran, so there is no place for a fault."
    show("", places, stderr=stderr)
