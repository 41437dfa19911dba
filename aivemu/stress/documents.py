"""Reading users' JSON files, so that every complaint names its place, and writing ours."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeVar

from aivemu.base.errors import UsageError
from aivemu.base.files import atomic_write
from aivemu.base.soc import MIB

Value = TypeVar("Value")
PathLike = str | os.PathLike[str]

MAX_BYTES = 64 * MIB
_SHOWN = 60


@dataclass(frozen=True)
class Node:
    """A value in a file, and the way to it."""

    value: Any
    file: str
    place: str = ""

    def error(self, problem: str) -> UsageError:
        return UsageError(f"{self.file}: {self.place or 'the top level'}: {problem}")

    def expected(self, wanted: str) -> UsageError:
        containers: dict[type, str] = {dict: "an object", list: "a list"}
        found = containers.get(type(self.value)) or json.dumps(self.value)
        return self.error(f"expected {wanted}, not {found[:_SHOWN]}{'...' * (len(found) > _SHOWN)}")

    def members(self, known: Collection[str] | None = None) -> dict[str, Node]:
        if not isinstance(self.value, dict):
            raise self.expected("an object")
        if known is not None and (strays := [key for key in self.value if key not in known]):
            raise self.error(f"unknown key {strays[0][:_SHOWN]!r}: it takes {', '.join(known) or 'none'}")
        return {key: self.get(key) for key in self.value}

    def get(self, key: str, default: Any = None) -> Node:
        if not isinstance(self.value, dict):
            raise self.expected("an object")
        return Node(self.value.get(key, default), self.file, f"{self.place}.{key[:_SHOWN]}".removeprefix("."))

    def __getitem__(self, key: str) -> Node:
        member = self.get(key)
        if key not in self.value:
            raise self.error(f'the key "{key}" is missing')
        return member

    def items(self, wanted: str = "a list") -> list[Node]:
        if not isinstance(self.value, list):
            raise self.expected(wanted)
        return [Node(item, self.file, f"{self.place}[{index}]") for index, item in enumerate(self.value)]

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.expected("a string")
        return self.value

    def integer(self, least: int, greatest: int) -> int:
        value = self.value
        if type(value) is float and value.is_integer() and abs(value) < 2**53:
            value = int(value)
        if type(value) is not int or not least <= value <= greatest:
            raise self.expected(f"a whole number from {least} to {greatest}")
        return value

    def checked(self, check: Callable[[Any], Value]) -> Value:
        """`check(value)`, with this place put before its complaint."""
        try:
            return check(self.value)
        except UsageError as error:
            raise self.error(str(error)) from None


def read_json(path: PathLike, what: str) -> Node:
    name = os.fspath(path)
    try:
        with open(path, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror or error}; give the path of {what}") from None
    if len(data) > MAX_BYTES:
        raise UsageError(f"{name} is larger than {MAX_BYTES // MIB} MiB, which is the limit for {what}")
    # Only comments and titles can be in a local 8-bit encoding, so nothing that matters is replaced.
    text = data.decode(json.detect_encoding(data), errors="replace").rstrip("\x1a\0")
    if not text.strip():
        raise UsageError(f"{name} is empty: expected {what}")
    try:
        return Node(json.loads(text), name)
    except json.JSONDecodeError as error:
        cut = "; the file seems to be cut short" * (not text[error.pos :].strip() or "Unterminated" in error.msg)
        place = f"line {error.lineno}, column {error.colno}"
        raise UsageError(f"{name}: {place}: not valid JSON ({error.msg}){cut}; expected {what}") from None
    except (ValueError, RecursionError):
        raise UsageError(f"{name} is nested too deeply, or holds a huge number: expected {what}") from None


def write_json(path: PathLike, document: Any) -> None:
    with atomic_write(path) as stream:
        stream.write(json.dumps(document, indent=2).encode() + b"\n")
