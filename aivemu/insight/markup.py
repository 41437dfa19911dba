"""HTML and SVG in which every string is text, unless this module made it."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

Content = object


class Markup(str):
    """A string that is not escaped again."""


def tag(name: str, /, *children: Content, **attributes: object) -> Markup:
    """An element. Children may be nested iterables, and None is left out. `class_` and `aria_label` get their names."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{_joined(children)}</{name}>")


def _joined(content: Content) -> str:
    if isinstance(content, Markup):
        return content
    if isinstance(content, Iterable) and not isinstance(content, str):
        return "".join(map(_joined, content))
    return "" if content is None else escape(str(content))
