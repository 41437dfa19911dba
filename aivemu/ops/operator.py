"""An operator's declaration. Its aclnn calls, its torch-style function and its commands are derived from it."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from aivemu.base.dtypes import DType
from aivemu.base.soc import Soc, Target
from aivemu.ops.errors import OperatorError
from aivemu.ops.tensor import Shape

REQUIRED: Any = ...
EMPTY = "empty"
"""Every operator's route for a call that has nothing to compute."""


def plain(name: str) -> str:
    """A name without its case and separators, so that `keepDim` matches `keepdim` and `big-sort` `BigSort`."""
    return re.sub(r"[\s_-]", "", name).lower()


@dataclass(frozen=True)
class Attribute:
    """A scalar argument under torch's name. Given as None, it takes its default."""

    name: str
    type: type[bool] | type[int]
    default: Any = REQUIRED
    doc: str = ""

    def checked(self, value: Any) -> Any:
        if value is None:
            if self.default is REQUIRED:
                raise OperatorError(f"{self.name} is required")
            return self.default
        is_bool = isinstance(value, bool | np.bool_)
        try:
            number = int(value) if is_bool else operator.index(value)
        except (TypeError, ValueError, RuntimeError):
            number = None
        if self.type is bool and number in (0, 1):
            return bool(number)
        if self.type is int and number is not None and not is_bool and -(2**63) <= number < 2**63:
            return number
        wanted = "True or False" if self.type is bool else "an integer of at most 64 bits"
        raise OperatorError(f"{self.name} must be {wanted}, not {value!r}")


@dataclass(frozen=True)
class Call:
    """One aclnn entry point, with the C names of its first phase's arguments, less workspaceSize and executor.

    An argument is `self`, an output or an attribute; a tensor marked `?` may be null. Attributes that are not listed
    keep their defaults. `derive` takes the arguments by their declared names and returns some to add or replace.
    Two calls may share a name if they differ in their number of arguments.
    """

    name: str
    signature: str
    derive: Callable[[Mapping[str, Any]], Mapping[str, Any]] | None = None

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(re.findall(r"\w+", self.signature))

    @property
    def nullable(self) -> tuple[str, ...]:
        return tuple(re.findall(r"(\w+)\?", self.signature))


@dataclass(frozen=True)
class Output:
    """What an output must be. For a `dynamic` one, `shape` is the capacity, and the shape buffer tells the rest."""

    shape: Shape
    dtype: DType
    dynamic: bool = False
    other_dtypes: tuple[DType, ...] = ()


@dataclass(frozen=True)
class Threshold:
    """A call at which the tiling changes course: one less and one more along `vary` lie on both sides of it.

    `vary` is an axis of `shape`, or the name of an attribute.
    """

    name: str
    shape: Shape
    attributes: Mapping[str, Any] = field(default_factory=dict)
    vary: int | str = -1


@dataclass(frozen=True, eq=False)
class Operator:
    name: str
    summary: str
    dtypes: Mapping[str, Sequence[DType]]
    """Input types by SoC family: "950", "A2", "910". A family that is left out has no such operator."""
    attributes: Sequence[Attribute]
    """In the order of the torch function's arguments."""
    outputs: Mapping[str, str]
    """C name to plain name, such as `valuesOut` to `values`, in the order of the shape buffer's records."""
    calls: Sequence[Call]
    infer: Callable[..., Sequence[Output | None]]
    """`infer(x, **attributes)` checks the attributes and describes each output; None if it is disabled."""
    plan: Callable[..., None]
    """`plan(builder, x, *outputs, **attributes)` adds the steps. All is checked; disabled outputs are None."""
    routes: Sequence[str]
    """The names that can be forced."""
    thresholds: Callable[[DType, Target], Iterable[Threshold]]
    borrowed_routes: Sequence[str] = ()
    """Those of other operators whose steps it reuses. They can be forced too, where the call has such a step."""
    options: Sequence[Attribute] = ()
    """What can be forced besides `route` and `int64_counters`."""
    variants: Sequence[str] = ()
    """What `aivemu compare` sets beside the routes, as `route:name=value`."""
    named_results: bool = True
    """Whether the function returns several outputs as a named tuple, or a plain one."""

    def dtypes_on(self, soc: Soc) -> tuple[DType, ...]:
        return tuple(self.dtypes.get(soc.family, ()))

    def attribute(self, name: str) -> Attribute | None:
        return next((attribute for attribute in self.attributes if plain(attribute.name) == plain(name)), None)

    def checked_attributes(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every attribute by its declared name, with defaults filled in."""
        values = {}
        for name, value in given.items():
            if (attribute := self.attribute(name)) is None:
                known = ", ".join(attribute.name for attribute in (*self.attributes, *self.options)) or "none"
                raise OperatorError(f"{self.name} has no attribute {name!r}: it takes {known}")
            values[attribute.name] = value
        return {attribute.name: attribute.checked(values.get(attribute.name)) for attribute in self.attributes}

    def route_named(self, name: Any) -> str:
        for route in (*self.routes, *self.borrowed_routes, EMPTY):
            if plain(route) == plain(str(name)):
                return route
        raise OperatorError(f"{self.name} has no route {name!r}: use one of {', '.join(self.routes)}")

    def call_for(self, attributes: Mapping[str, Any], outputs: Iterable[str]) -> Call:
        """The first call that can pass these attributes and fill these outputs, or else the last and most general."""
        changed = (each.name for each in self.attributes if attributes[each.name] != each.default)
        needed = set(map(plain, (*changed, *outputs)))
        return next((call for call in self.calls if needed <= set(map(plain, call.parameters))), self.calls[-1])
