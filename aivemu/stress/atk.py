"""Case lists in the format of the vendor's ATK test tool."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from aivemu.base.dtypes import as_dtype
from aivemu.base.errors import UsageError
from aivemu.base.soc import as_soc
from aivemu.ops import Attribute, Call, Operator, registry
from aivemu.ops.operator import plain
from aivemu.ops.tensor import MAX_RANK
from aivemu.stress import ranges
from aivemu.stress.acl_calls import call_text
from aivemu.stress.cases import Case, Scope, Skip
from aivemu.stress.documents import Node, PathLike, read_json
from aivemu.stress.operators import read_shape

MAX_ELEMENTS = 1 << 24
_WHAT = "an ATK case list, which is a JSON list of cases"


@dataclass(frozen=True)
class Entry:
    """One case of the list: its operator and parameters, or the reason why it cannot run."""

    label: str
    subject: str
    parameters: dict[str, Any]
    obstacle: str = ""


def read_list(path: PathLike) -> list[Entry]:
    """The whole list is checked before any case runs."""
    document = read_json(path, _WHAT)
    if isinstance(document.value, dict) and "version" in document.value and "inputs" not in document.value:
        raise document["version"].error(f"this is a newer format or another kind of file: expected {_WHAT}")
    entries = [_entry(node, position) for position, node in enumerate(document.items(_WHAT))]
    if not entries:
        raise document.error("the list holds no case")
    return entries


def _entry(node: Node, position: int) -> Entry:
    known = isinstance(node.value, dict) and isinstance(node.value.get("id"), int | float | str)
    label = f"id {node.value['id']}" if known else f"position {position}"
    node = replace(node, place=f"case [{position}]" + f" ({label})" * known)
    name = "" if node["aclnn_name"].value is None else node["aclnn_name"].text().strip()
    inputs = node["inputs"].items("a list of arguments")
    calls = [
        (operator, call)
        for operator in registry.operators()
        for call in operator.calls
        if plain(call.name) in (plain(name), f"aclnn{plain(name)}")
    ]
    if not calls:
        return Entry(label, name or "unnamed", {}, f"aivemu has no call aclnn{name.removeprefix('aclnn')}")
    operator = calls[0][0]
    try:
        return Entry(label, operator.name, _parameters(node, operator, [call for _, call in calls], inputs))
    except Skip as skip:
        return Entry(label, operator.name, {}, str(skip))


def _parameters(case: Node, operator: Operator, overloads: list[Call], inputs: list[Node]) -> dict[str, Any]:
    if any(isinstance(node.value, list) for node in inputs):
        raise Skip("an input is a list of arguments, which no call of aivemu takes")
    for node in inputs:
        if (kind := _kind(node)) not in ("tensor", "attr", "scalar"):
            raise Skip(f"an input has the type {kind!r}, which no call of aivemu takes")
    outputs = set(map(plain, operator.outputs))
    tensors = [node for node in inputs if _kind(node) == "tensor" and plain(_name(node)) not in outputs]
    settings = [node for node in inputs if _kind(node) != "tensor"]
    if not tensors:
        raise case["inputs"].error(f"{overloads[0].name} takes a tensor, and there is none")
    wanted = {call: list(filter(None, map(operator.attribute, call.parameters))) for call in overloads}
    call = next((call for call in overloads if len(wanted[call]) == len(settings)), None)
    if call is None or len(tensors) > 1:
        given = f"{len(tensors)} tensors and {len(settings)} attributes"
        raise Skip(f"{given} do not fit {' or '.join(map(call_text, overloads))}")
    # Arguments come in order. Only a complete set of names may say otherwise.
    named = list(filter(None, (operator.attribute(_name(node)) for node in settings)))
    order = named if set(named) == set(wanted[call]) else wanted[call]
    attributes = {each.name: _setting(each, node["range_values"]) for each, node in zip(order, settings, strict=True)}
    return {**_tensor(tensors[0]), "attributes": attributes, "call": call_text(call)}


def _kind(node: Node) -> str:
    return node["type"].text().strip().lower()


def _name(node: Node) -> str:
    return str(node.get("name").value or "")


def _setting(attribute: Attribute, node: Node) -> Any:
    if isinstance(node.value, list) and node.value and all(item == node.value[0] for item in node.value):
        node = node.items()[0]
    value = node.value
    if isinstance(value, str):
        word = value.strip().lower()
        words = {"true": True, "false": False, "null": None, "none": None, "default": None}
        value = int(word) if word.removeprefix("-").isdecimal() and len(word) < 30 else words.get(word, value)
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    return replace(node, value=value).checked(attribute.checked)


def _tensor(node: Node) -> dict[str, Any]:
    if node["shape"].value is None:
        raise Skip("its tensor is null")
    shape, spelling, values = read_shape(node["shape"]), node["dtype"].text(), node["range_values"]
    if isinstance(values.value, dict) and values["name"].text() != "nd":
        raise Skip(f"the distribution {values['name'].value!r} is unknown")
    range_values = ranges.read(values)
    try:
        dtype = as_dtype(spelling)
    except UsageError:
        raise Skip(f"aivemu has no dtype {spelling!r}") from None
    if len(shape) > MAX_RANK:
        raise Skip(f"its rank is above {MAX_RANK}")
    return {"shape": shape, "dtype": dtype.name, "range_values": range_values}


def cases_of(entries: list[Entry], scope: Scope, seed: int) -> Iterator[tuple[Case, str]]:
    """Each entry on each SoC of the scope, or else on the 950, with the reason if it must be skipped."""
    for soc in scope.socs or ("950",):
        cores = scope.cores or min(as_soc(soc).default_cores, scope.max_cores)
        for position, entry in enumerate(entries):
            random = Random(f"{seed}/{position}")
            schedule = random.choice(scope.schedules or ("free",))
            machine = soc, cores, scope.ub_size, schedule, random.getrandbits(31)
            obstacle = entry.obstacle
            if not obstacle and math.prod(filter(None, entry.parameters["shape"])) > scope.max_elements:
                obstacle = f"it has more than {scope.max_elements:,} elements, the limit that --max-elements sets"
            if not obstacle and scope.dtypes and entry.parameters["dtype"] not in scope.dtypes:
                obstacle = "its dtype is not among those asked for"
            yield Case(entry.subject, entry.parameters, *machine, label=entry.label), obstacle
