"""The operators. Each is the package `aivemu.ops.<name>`, which exports `OPERATOR` and loads on first use."""

from __future__ import annotations

import importlib

from aivemu.operator_names import NAMES
from aivemu.ops.errors import OperatorError
from aivemu.ops.operator import Operator, plain

__all__ = ["NAMES", "get", "operators"]


def get(name: str) -> Operator:
    for known in NAMES:
        if plain(known) == plain(str(name)):
            operator: Operator = importlib.import_module(f"aivemu.ops.{known}").OPERATOR
            return operator
    raise OperatorError(f"unknown operator {name!r}: use one of {', '.join(NAMES)}")


def operators() -> tuple[Operator, ...]:
    return tuple(map(get, NAMES))
