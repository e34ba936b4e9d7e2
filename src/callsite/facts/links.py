"""Link parsers: functions from text to links, which packages register under the entry point group in `GROUP`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple

GROUP = "callsite.link_parsers"
_BUILT_IN = {"wiki": "callsite.features.notes.wiki"}
"""Found without the installed packages' metadata, which is slow to read and which a source tree does not have."""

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
    """None if it is not installed."""
    found: Parser | None
    try:
        if name in _BUILT_IN:
            found = import_module(_BUILT_IN[name]).parse
        else:
            from importlib.metadata import entry_points

            found = next((point.load() for point in entry_points(group=GROUP, name=name)), None)
    except ImportError:
        return None
    return found
