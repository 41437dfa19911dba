"""The HTML report: one page that needs no other file and no network."""

from __future__ import annotations

import base64
import hashlib
import json
import linecache
import os
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import resources
from typing import Any

import aivemu
from aivemu.base.costs import ESTIMATE_NOTE
from aivemu.base.files import atomic_write
from aivemu.base.findings import Finding, Site, short_line
from aivemu.base.pipes import PIPE_NAMES
from aivemu.base.regions import Region
from aivemu.base.units import byte_size, counted
from aivemu.check.waits import name_cores
from aivemu.host.report import Stats
from aivemu.insight.history import History, Runs, Span, category, lay_out, source_of
from aivemu.insight.maps import MemoryMap, memory_maps
from aivemu.insight.markup import Markup, tag
from aivemu.ops import Plan
from aivemu.ops.plan import AICPU_NOTE

PAGE_VERSION = 1
MOST_SLICES = 60_000

_MOST_LAUNCHES, _MOST_MAPS, _MOST_SITES, _MOST_LINES = 40, 12, 4, 10
_CONTEXT_LINES, _LONGEST_LINE = 3, 300
_COLOURS = 10


def report_page(runs: Runs, problem: str = "", notes: Sequence[str] = ()) -> str:
    """The page as text. `problem` tells of a failure that is no finding, such as a crash or a wrong result."""
    history = lay_out(runs, MOST_SLICES)
    style, script = (resources.files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = Markup(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}"><link rel="icon" href="data:,">'
        f'<meta name="generator" content="aivemu {aivemu.__version__}, report version {PAGE_VERSION}">'
    )
    # An escaped "<" cannot end the script element, whatever the source lines hold.
    data = json.dumps(_timeline_data(history), separators=(",", ":")).replace("<", "\\u003c")
    body = tag(
        "body",
        tag("main", _header(history, problem, list(notes)), _findings(history), _timeline(history), _memory(history)),
        tag("script", Markup(data), type="application/json", id="data"),
        tag("script", Markup(script)),
    )
    title = tag("title", f"{_title(history)} · aivemu")
    return "<!doctype html>" + tag("html", tag("head", head, title, tag("style", Markup(style))), body, lang="en")


def write_report(runs: Runs, path: str | os.PathLike[str], problem: str = "", notes: Sequence[str] = ()) -> None:
    """Save a page with the findings, the timeline and the memory maps of a traced call, or of several."""
    page = report_page(runs, problem, notes)
    with atomic_write(path) as stream:
        stream.write(page.encode(errors="backslashreplace"))


def _title(history: History) -> str:
    names: list[str] = []
    for run in history.runs:
        if isinstance(plan := run.plan, Plan):
            names.append(f"{plan.operator}({plan.input.dtype}{list(plan.input.shape)})")
        else:
            names += (launch.kernel for launch in run.launches)
    names = list(dict.fromkeys(names))
    return ", ".join(names[:3]) + ", …" * (len(names) > 3) or "No kernel ran"


def _header(history: History, problem: str, notes: list[str]) -> Markup:
    facts = []
    for run in history.runs:
        route = f" · route {' → '.join(dict.fromkeys(run.plan.routes))}" if isinstance(run.plan, Plan) else ""
        device = f"Ascend {run.target.soc.name} · {counted(run.target.cores, 'core')}"
        facts.append(f"{device}{route} · check {run.check} · {run.schedule} schedule")
        notes += run.warnings
        if isinstance(run.plan, Plan):
            notes += (f"{step.name} ran on the {AICPU_NOTE}" for step in run.plan.steps if step.on_aicpu)
    if history.findings or problem:
        verdict, mood = counted(len(history.findings), "finding") if history.findings else "failed", "bad"
    elif history.spans and all(run.check != "off" for run in history.runs):
        verdict, mood = "no findings", "good"
    else:
        verdict, mood = "not checked", "unknown"
    stats = Stats.total([span.launch.stats for span in history.spans])
    figures = {
        "estimated device time": f"{stats.estimated_us:,.1f} µs",
        "busiest pipe": stats.busiest_pipe or "none",
        "core imbalance": f"{stats.imbalance:.2f} ×",
        f"estimated, at {counted(stats.barriers, 'barrier')}": f"{stats.barrier_us:,.1f} µs",
        "moved to and from GM": byte_size(stats.gm_bytes),
        f"instructions in {counted(len(history.spans), 'launch', 'launches')}": f"{stats.instructions:,}",
    }
    tiles = (tag("div", tag("b", value), tag("span", name)) for name, value in figures.items())
    return tag(
        "header",
        tag("div", tag("h1", _title(history)), tag("span", verdict, class_=f"verdict {mood}"), class_="title"),
        (tag("p", fact, class_="quiet") for fact in list(dict.fromkeys(facts))[:3]),
        (tag("p", note, class_="note") for note in dict.fromkeys(notes)),
        tag("pre", problem, class_="problem") if problem else None,
        tag("div", tiles, class_="figures") if history.spans else None,
    )


def _findings(history: History) -> Markup | None:
    cards = [_finding(number, finding) for number, finding in enumerate(history.findings, 1)]
    return tag("section", tag("h2", "Findings"), cards) if cards else None


def _finding(number: int, finding: Finding) -> Markup:
    more = tag("span", f" and {finding.count - 1:,} more", class_="quiet") if finding.count > 1 else None
    alike: dict[Site, list[Site]] = defaultdict(list)
    for site in finding.sites:
        # A race keeps its two sides apart, even on one line. A deadlock has a site for every core.
        alike[site if len(finding.sites) <= 2 else replace(site, core=None)].append(site)
    hidden = len(alike) - _MOST_SITES
    return tag(
        "article",
        tag("h3", tag("span", f"{number} · {finding.kind}", class_="kind"), tag("span", finding.message, more)),
        tag("div", map(_excerpt, list(alike.values())[:_MOST_SITES]), class_="excerpts"),
        tag("p", f"and {counted(hidden, 'more site')}", class_="quiet") if hidden > 0 else None,
        tag("p", finding.why, class_="why") if finding.why else None,
        tag("p", tag("b", "help: "), finding.help, class_="help") if finding.help else None,
        class_="card finding",
        id=f"finding-{number}",
    )


def _excerpt(sites: Sequence[Site]) -> Markup:
    site, cores = sites[0], {each.core for each in sites if each.core is not None}
    linecache.checkcache(site.file)
    first = max(site.line - _CONTEXT_LINES, 1)
    lines = linecache.getlines(site.file)[first - 1 : site.line + _CONTEXT_LINES]
    if not lines or linecache.getline(*site.where).strip() != site.source:
        # The file has gone, or has changed since the run.
        first, lines = site.line, [site.source or "(the source is not available)"]
    rows = (
        tag("div", tag("i", f"{number}  "), line[:_LONGEST_LINE], class_="here" if number == site.line else None)
        for number, line in enumerate(textwrap.dedent("".join(lines)).removesuffix("\n").split("\n"), first)
    )
    actor = " · ".join(filter(None, (name_cores(cores) if cores else "host", site.pipe)))
    place = tag("code", short_line(site.where), title=site.file)
    return tag("figure", tag("figcaption", tag("b", site.action), tag("span", actor), place), tag("pre", rows))


def _timeline(history: History) -> Markup | None:
    if not history.spans:
        return None
    keys = [*PIPE_NAMES, "barrier wait", "lookback wait", "flag wait", "finding"]
    legend = (tag("span", tag("i", style=f"background:var(--{key.split()[0]})"), key) for key in keys)
    actions = {"in": "Zoom in", "out": "Zoom out", "all": "Show all", "rows": "Row height"}
    buttons = (tag("button", label, id=name, type="button") for name, label in actions.items())
    merged = " Short neighbours are merged, under the name of the longest." * history.merged
    card = tag(
        "div",
        tag("div", tag("div", legend, class_="legend"), tag("div", buttons), class_="bar"),
        tag("canvas", id="timeline", role="img", aria_label="What each pipe of each core does over time"),
        tag("div", id="tip", hidden=""),
        tag(
            "p", f"Point at a slice for its source line, drag to zoom, and shift-drag to move.{merged}", class_="quiet"
        ),
        tag("details", tag("summary", "Where the time goes, by source line"), _costly_lines(history)),
        class_="card",
    )
    return tag("section", tag("h2", "Timeline", tag("small", ESTIMATE_NOTE)), card)


def _costly_lines(history: History) -> Markup:
    times: dict[tuple[str, int, str], float] = defaultdict(float)
    for slices in history.cores.values():
        for each in slices:
            what, time = (category(each), each.end - each.start) if each.waiting else (PIPE_NAMES[each.pipe], each.busy)
            times[each.file, each.line, what] += time / len(history.cores)
    rows = (
        (f"{time:,.2f}", what, short_line((file, line)), tag("code", source_of(file, line)))
        for (file, line, what), time in sorted(times.items(), key=lambda item: -item[1])[:_MOST_LINES]
    )
    return _table(("µs a core, estimated", "on", "line", "source"), rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    body = (tag("tr", (tag("td", cell) for cell in row)) for row in rows)
    return tag("table", tag("tr", (tag("th", name) for name in header)), body)


def _timeline_data(history: History) -> dict[str, Any]:
    labels: dict[tuple[str, str, str, int], int] = {}
    cores = {
        core: [
            [each.pipe, round(each.start, 4), round(each.end, 4), each.merged, round(each.busy, 4), label]
            for each in slices
            for label in [labels.setdefault((each.name, category(each), each.file, each.line), len(labels))]
        ]
        for core, slices in history.cores.items()
    }
    return {
        "end": history.end,
        "pipes": PIPE_NAMES,
        "cores": {mark.core: [] for mark in history.marks if mark.core is not None} | cores,
        "labels": [[name, kind, short_line((file, line)), source_of(file, line)] for name, kind, file, line in labels],
        "launches": [[span.launch.kernel, span.start, span.phases] for span in history.spans],
        "marks": [
            [mark.number, history.findings[mark.number - 1].kind, mark.time, mark.core, mark.pipe]
            for mark in history.marks
        ],
    }


def _memory(history: History) -> Markup | None:
    cards = [_launch(number, span) for number, span in enumerate(history.spans[:_MOST_LAUNCHES], 1)]
    hidden = len(history.spans) - len(cards)
    more = tag("p", f"and {counted(hidden, 'more launch', 'more launches')}", class_="quiet") if hidden else None
    return (
        tag("section", tag("h2", "Memory", tag("small", "A barrier ends each phase.")), cards, more) if cards else None
    )


def _launch(number: int, span: Span) -> Markup:
    launch, maps = span.launch, list(memory_maps(span))
    facts = f"launch {number} · {counted(launch.blocks, 'block')} · {counted(len(span.phases), 'phase')}"
    return tag(
        "article",
        tag("h3", launch.kernel, tag("span", facts, class_="quiet")),
        [_map(each) for each in maps[:_MOST_MAPS]] or tag("p", "It used no UB and no named regions.", class_="quiet"),
        tag("p", f"and {len(maps) - _MOST_MAPS} more maps", class_="quiet") if len(maps) > _MOST_MAPS else None,
        class_="card",
    )


def _map(memory: MemoryMap) -> Markup:
    def colour(region: Region) -> str:
        return f"background:var(--c{memory.regions.index(region) % _COLOURS})"

    edges = sorted({0, memory.nbytes, *(edge for region in memory.regions for edge in (region.offset, region.end))})
    spare = min(0.4, 30 / len(edges))

    def percent(offset: int) -> float:
        """In proportion, except that even the smallest region gets some room."""
        return spare * edges.index(offset) + (100 - spare * (len(edges) - 1)) * offset / max(memory.nbytes, 1)

    def boxes(live: list[Region]) -> Iterator[Markup]:
        for region in live:
            left, right = percent(region.offset), percent(region.end)
            place = f"left:{left:.3f}%;width:{right - left:.3f}%;{colour(region)}"
            about = f"{region.name}: {region.nbytes:,} bytes at {region.offset:,}"
            yield tag("div", region.name if right - left > 3 else None, style=place, title=about)

    strips = [
        (tag("span", _phases(run)), tag("div", boxes(live), class_="strip")) for run, live in memory.strips() if live
    ]
    rows = (
        ([tag("i", style=colour(each)), each.name], f"{each.offset:,}", f"{each.nbytes:,}", each.lifetime)
        for each in memory.regions
    )
    summary = tag(
        "summary", tag("b", memory.title), f" {byte_size(memory.nbytes)}, {counted(len(memory.regions), 'part')}"
    )
    details = tag("details", summary, _table(("name", "offset", "bytes", "lives in"), rows))
    return tag("div", details, tag("div", strips, class_="strips"), class_="map")


def _phases(phases: range) -> str:
    return f"phase {phases.start}" if len(phases) == 1 else f"phases {phases.start}–{phases[-1]}"
