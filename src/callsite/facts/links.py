"""Link parsers: functions from text to links, which packages register under the entry point group in `GROUP`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

GROUP = "callsite.link_parsers"

Span = tuple[int, int]


class Link(NamedTuple):
    """A link, as offsets into the parser's text. `re.Match.span` gives them, and (-1, -1) for a part that is absent."""

    whole: Span
    target: Span
    heading: Span = (-1, -1)
    label: Span = (-1, -1)


Parser = Callable[[str], Iterable[Link]]
"""Its text has NUL in place of each character of code."""


def find_parser(name: str) -> Parser | None:
    """The parser that an installed package registers under this name, or None if there is none."""
    from importlib.metadata import entry_points

    try:
        found: Parser | None = next((point.load() for point in entry_points(group=GROUP, name=name)), None)
    except ImportError:
        return None
    return found
