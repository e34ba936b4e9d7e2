"""Finds the headings and the paragraphs of a Markdown text, and leaves out its code.

It follows CommonMark's rules for blocks. It is not a Markdown library because those give no columns, and take ten
times as long; a test holds it to one's results.
"""

from __future__ import annotations

import re
from typing import NamedTuple

MAX_NESTING = 32
_CODE_INDENT = 4
_QUOTE = 0
"""Marks a block quote in the list of open containers. Any other entry is a list item's width."""

_MARKUP = frozenset(" \t>-+*_=#`~<!?0123456789")
_ITEM = re.compile(r"([-+*]|\d{1,9}[.)])( +|$)")
_ENDS_IN_MARKER = re.compile(r"[-+*.)]\s*$")
_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?) +\w|===\+? +"')
_RULE = re.compile(r"([-*_])(?: *+\1){2,}+ *$")
_UNDERLINE = re.compile(r"(=+|-+) *$")
_HEADING = re.compile(r"#{1,6}(?= |$)")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_RAW = re.compile(r"<!--|<(pre|script|style|textarea)(?=[ >]|$)", re.IGNORECASE)


class Block(NamedTuple):
    start: int
    end: int
    level: int = 0
    """A heading's depth, or 0 for a paragraph."""
    title: str = ""


def prose_blocks(text: str, start: int = 0) -> list[Block]:
    scanner = _Scanner()
    for line in text[start:].split("\n"):
        scanner.read(line, start)
        start += len(line) + 1
    scanner.end_paragraph()
    return scanner.blocks


class _Scanner:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._containers: list[int] = []
        self._paragraph: list[str] = []
        self._start = self._end = 0
        self._closing: re.Pattern[str] | None = None
        """What ends the fence or the raw HTML that is open."""
        self._is_in_empty_item = False

    def read(self, line: str, start: int) -> None:
        end = start + len(line)
        if self._is_in_empty_item and not line.strip(" \t>"):
            self._containers.pop()  # an item may start with one blank line, but not with two
        self._is_in_empty_item = False
        if line and line[0] not in _MARKUP and not self._closing and not self._containers:
            self._add_to_paragraph(line, start, end)
            return
        rest, depth = self._continued(line.expandtabs(_CODE_INDENT))
        is_inside = depth == len(self._containers)
        if self._closing and is_inside:
            self._closing = None if self._closing.search(rest) else self._closing
            return
        self._closing = None
        rest, opened = _opened(rest, interrupts=is_inside and bool(self._paragraph))
        if opened:
            self.end_paragraph()
        was_open = bool(self._paragraph)
        self._read_leaf(rest, start, end, may_underline=is_inside)
        # A line that only goes on with a paragraph keeps its containers open, even without their marks.
        if not (was_open and self._paragraph):
            self._containers[depth:] = opened
            self._is_in_empty_item = bool(opened) and not rest.strip() and bool(_ENDS_IN_MARKER.search(line))

    def end_paragraph(self, level: int = 0) -> None:
        if self._paragraph:
            self.blocks.append(Block(self._start, self._end, level, " ".join(self._paragraph) if level else ""))
            self._paragraph = []

    def _continued(self, rest: str) -> tuple[str, int]:
        """The line without the marks of the containers that it stays in, and how many those are."""
        for depth, width in enumerate(self._containers):
            content = rest.lstrip(" ")
            indent = len(rest) - len(content)
            if width == _QUOTE and indent < _CODE_INDENT and content.startswith(">"):
                rest = content[1:].removeprefix(" ")
            elif width != _QUOTE and (indent >= width or not content):
                rest = rest[width:]
            else:
                return rest, depth
        return rest, len(self._containers)

    def _read_leaf(self, rest: str, start: int, end: int, *, may_underline: bool) -> None:
        content = rest.lstrip(" ")
        if not content:
            self.end_paragraph()
        elif len(rest) - len(content) >= _CODE_INDENT:
            if self._paragraph:
                self._add_to_paragraph(content, start, end)
        elif self._paragraph and may_underline and _UNDERLINE.match(content):
            self.end_paragraph(1 if content[0] == "=" else 2)
        elif marks := _HEADING.match(content):
            self.end_paragraph()
            self.blocks.append(Block(start, end, marks.end(), _without_closing_marks(content[marks.end() :])))
        elif fence := _FENCE.match(content):
            self.end_paragraph()
            self._closing = re.compile(rf"^ {{0,3}}{fence[0][0]}{{{fence.end()},}} *$")
        elif raw := _RAW.match(content):
            self.end_paragraph()
            closing = re.compile(f"</{raw[1]}>" if raw[1] else "-->", re.IGNORECASE)
            self._closing = None if closing.search(content) else closing
        elif _RULE.match(content):
            self.end_paragraph()
        else:
            self._add_to_paragraph(content, start, end)

    def _add_to_paragraph(self, content: str, start: int, end: int) -> None:
        if not self._paragraph:
            self._start = start
        self._paragraph.append(content.strip())
        self._end = end


def _opened(rest: str, *, interrupts: bool) -> tuple[str, list[int]]:
    """The line without the marks of the containers that it opens, and those containers."""
    opened: list[int] = []
    while len(opened) < MAX_NESTING:
        content = rest.lstrip(" ")
        indent = len(rest) - len(content)
        if indent >= _CODE_INDENT or _RULE.match(content):
            break
        if content.startswith(">"):
            width, rest = _QUOTE, content[1:].removeprefix(" ")
        elif _ADMONITION.match(content):  # MkDocs indents prose under these, which would otherwise be code
            width, rest = indent + _CODE_INDENT, ""
        elif item := _ITEM.match(content):
            is_empty = item.end() == len(content)
            if interrupts and not opened and (is_empty or item[1][:-1] not in ("", "1")):
                break
            width = indent + (item.end(1) + 1 if is_empty or len(item[2]) > _CODE_INDENT else item.end())
            rest = rest[width:]
        else:
            break
        opened.append(width)
    return rest, opened


def _without_closing_marks(title: str) -> str:
    bare = title.rstrip().rstrip("#")
    return (bare if bare.endswith(" ") else title).strip()
