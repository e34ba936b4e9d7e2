"""Finds the code spans, links and anchors in Markdown's headings and paragraphs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts.links import Link, Span
from callsite.features.notes.blocks import Block

HIDDEN = "\0"
"""Stands for each character that is not prose, so that positions hold."""

_LITERAL = re.compile(r"\\[\\`\[\]<]|(?<!`)(`++)(.{1,2000}?)(?<!`)\1(?!`)|`+|<!--.{0,2000}?-->", re.DOTALL)
_LABEL = r"\[(?P<label>(?:[^\[\]]|\[[^\[\]]{0,999}+\]){0,999}+)\]"
_DESTINATION = r"(?:<(?P<angled>[^<>\n]{0,999})>|(?P<bare>(?:[^\s()<>\0]|\([^\s()]{0,999}+\)){1,999}+))"
_TITLE = r"""(?:\s+(?:"[^"]{0,999}"|'[^']{0,999}'|\([^()]{0,999}\)))?"""
# A lookahead, so that an image within a link is found as well.
_INLINE_LINK = re.compile(rf"(?=(?P<whole>{_LABEL}\(\s*+{_DESTINATION}{_TITLE}\s*+\)))")
_DEFINITION = re.compile(rf"[ \t>]*+(?P<whole>(?!\[\^){_LABEL}:\s*+{_DESTINATION}{_TITLE})[ \t]*(?:\n|\Z)")
_TAG_LINK = re.compile(
    r"""(?P<whole><(?:a|img)\s[^<>]{0,999}?(?<![\w:-])(?:href|src)=["'](?P<bare>[^"'\n]+)["'])(?P<label>)(?P<angled>)"""
)
_ANCHOR = re.compile(r"""\b(?:id|name)\s*=\s*["']?([^\s"'<>]+)|\{:? ?#([^\s{}]+)""")


class Inlines:
    def __init__(self, text: str, blocks: list[Block]) -> None:
        self.code_spans: list[Link] = []
        self.links: list[Link] = []
        pieces, at = [], 0
        for block in blocks:
            if block.start > at:
                pieces += [HIDDEN * (block.start - at - 1), "\n"]
            pieces.append(self._prose_of(text, block))
            at = block.end
        self.prose = "".join(pieces)
        """The text with all but its prose hidden."""
        for block in blocks:
            self.links += map(_link, self._links_in(block))

    def anchors(self) -> list[str]:
        """Returns the anchors that HTML or an attribute list declares."""
        return [found[1] or found[2] for found in _ANCHOR.finditer(self.prose)]

    def _prose_of(self, text: str, block: Block) -> str:
        def hide(found: re.Match[str]) -> str:
            if found[1]:
                start, end = (block.start + at for at in found.span(2))
                self.code_spans.append(Link((start - len(found[1]), end + len(found[1])), (start, end)))
            return HIDDEN * len(found[0])

        return _LITERAL.sub(hide, text[block.start : block.end])

    def _links_in(self, block: Block) -> Iterator[re.Match[str]]:
        at = block.start
        while not block.level and (definition := _DEFINITION.match(self.prose, at, block.end)):
            yield definition
            at = definition.end()
        if self.prose.find("](", at, block.end) >= 0:
            yield from _INLINE_LINK.finditer(self.prose, at, block.end)
        yield from _TAG_LINK.finditer(self.prose, at, block.end)


def _link(found: re.Match[str]) -> Link:
    target: Span = found.span("bare" if found["bare"] else "angled")
    return Link(found.span("whole"), target, label=found.span("label"))


def plain_title(title: str) -> str:
    """A heading as it is shown: without its markup, and without an explicit anchor."""
    parts = re.split(r"`+([^`]*)`+", title)
    for index in range(0, len(parts), 2):
        part = re.sub(r"\]\([^()]*\)|\]\[[^\[\]]*\]|</?[a-zA-Z][^<>]*>|\{:? ?#[^{}]*\}", "", parts[index])
        parts[index] = re.sub(r"\\(\W|_)|!?\[|\]|\*+|(?<!\w)_+|_+(?!\w)", lambda found: found[1] or "", part)
    return " ".join("".join(parts).split())
