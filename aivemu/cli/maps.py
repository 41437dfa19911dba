"""Memory drawn as strips of letters, one a buffer, with a legend."""

from __future__ import annotations

import itertools
import string
from collections.abc import Callable, Iterable, Sequence

from rich.console import RenderableType
from rich.text import Text

from aivemu.base.regions import ALWAYS, Region
from aivemu.cli.output import table, text
from aivemu.ops.ub import UbLayout

STRIP_WIDTH = 60

_COLOURS = ("cyan", "green", "yellow", "magenta", "blue", "red")


def ub_map(layout: UbLayout, ub_size: int) -> list[RenderableType]:
    buffers = layout.to_dict()["buffers"]
    regions = [Region(each["name"], each["offset"], each["bytes"]) for each in buffers]
    notes = [f"{each['depth']} × " * (each["depth"] > 1) + f"{each['dtype']}[{each['count']}]" for each in buffers]
    if layout.reserved:
        regions.append(Region("SIMT reserve", ub_size - layout.reserved, layout.reserved))
        notes.append("")
    used = f"{layout.nbytes + layout.reserved:,} of {ub_size:,} bytes"
    return [
        text(f"  UB{f' ({layout.name})' * bool(layout.name)}", "bold") + text(f"  {used}"),
        table([(_strip(regions, regions, ub_size),)]),
        _legend(regions, notes, "holds"),
    ]


def workspace_map(regions: Sequence[Region], nbytes: int) -> list[RenderableType]:
    """One strip for each run of phases in which the same regions live."""
    edges = sorted({edge for region in regions for edge in (region.phases.start, region.phases.stop)})
    strips = [
        (_phases(range(start, stop)), _strip(regions, [each for each in regions if start in each.phases], nbytes))
        for start, stop in itertools.pairwise(edges)
    ]
    return [
        text("  Workspace", "bold") + text(f"  {nbytes:,} bytes after the system's; a barrier ends each phase"),
        table(strips),
        _legend(regions, [_phases(region.phases) for region in regions], "lives in"),
    ]


def gauge(fraction: float, width: int = 20) -> Text:
    filled = min(max(round(fraction * width), fraction > 0), width)
    return text("█" * filled, "green") + text("░" * (width - filled), "dim")


def _phases(phases: range) -> str:
    if phases.stop >= ALWAYS.stop:
        return f"phase {phases.start} on" if phases.start else "all phases"
    return f"phase {phases.start}" if len(phases) == 1 else f"phases {phases.start}–{phases[-1]}"


def _letter(index: int, repeat: int = 1) -> Text:
    letters = string.ascii_uppercase + string.ascii_lowercase
    return text(letters[index % len(letters)] * repeat, _COLOURS[index % len(_COLOURS)])


def _columns(edges: Iterable[int]) -> Callable[[int], int]:
    """Offsets to columns: in proportion, except that even the smallest region gets one."""
    ordered = sorted(set(edges))
    spare = max(STRIP_WIDTH - len(ordered) + 1, 0)
    return lambda offset: ordered.index(offset) + offset * spare // max(ordered[-1], 1)


def _strip(regions: Sequence[Region], live: Sequence[Region], nbytes: int) -> Text:
    ends = {region.end for region in regions}
    # Padding for alignment would otherwise take a column as well.
    starts = {region.offset for region in regions}
    padded = {end: min((s for s in starts if end <= s < end + min(512, nbytes / 100)), default=end) for end in ends}
    column = _columns([0, nbytes, *starts, *padded.values()])
    strip = text("")
    for region in sorted(live, key=lambda each: each.offset):
        if region.nbytes:
            strip += text("·" * (column(region.offset) - len(strip)), "dim")
            strip += _letter(regions.index(region), column(padded[region.end]) - len(strip))
    return text("|", "dim") + strip + text("·" * (column(nbytes) - len(strip)) + "|", "dim")


def _legend(regions: Sequence[Region], notes: Sequence[str], last_heading: str) -> RenderableType:
    rows = [
        (_letter(index), region.name, f"{region.offset:,}", f"{region.nbytes:,}", note)
        for index, (region, note) in enumerate(zip(regions, notes, strict=True))
    ]
    return table(rows, ("", "name", "offset", "bytes", last_heading), right=(2, 3))
