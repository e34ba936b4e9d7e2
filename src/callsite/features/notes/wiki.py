"""The parser of `[[Target]]`, `[[Target|label]]` and `[[Target#heading]]`. Nothing else depends on this module."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts.links import Link

# In a table, the bar before the label is escaped.
_LINK = re.compile(
    r"\[\[(?P<target>[^\[\]|#\\\n\0]{0,999}+)(?:#(?P<heading>[^\[\]|\\\n]{0,999}+))?"
    r"(?:\\?\|(?P<label>[^\[\]\n]{0,999}+))?\]\](?!\()"
)


def parse(text: str) -> Iterator[Link]:
    for found in _LINK.finditer(text):
        yield Link(found.span(), found.span("target"), found.span("heading"), found.span("label"))
