"""A symbol's source, with what matters least folded away until it fits."""

from __future__ import annotations

import re

from callsite.graph.nodes import FUNCTION_KINDS
from callsite.graph.outline import shortened, signature_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.graph.reads import Node, Reads
    from callsite.queries.outlines.results import SourceLine

MAX_UNFOLDED_LINES = 80
"""A longer class or file is shown as an outline."""
MAX_DOCSTRING_LINES = 8
MAX_LINE_CHARS = 400
NUMBER_CHARS = 6
"""What a line costs besides its text."""
_BODIES = (*FUNCTION_KINDS, "property")


def source_of(reads: Reads, subject: Sequence[Node], *, chars: int, full: bool) -> list[SourceLine]:
    main = subject[0]
    lines = reads.lines(main.path) if main.path and main.kind != "dir" else None
    if not lines:
        return []
    parts = [node for node in subject if node.path == main.path]
    numbers = sorted({number for node in parts for number in _span(node, lines)})
    texts = {number: lines[number - 1].rstrip() for number in numbers}
    if full:
        return [{"line": number, "text": text, "folded": 0} for number, text in texts.items()]
    for number in {number for node in parts for number in _docstring_tail(node, lines)}:
        del texts[number]
    if len(texts) > MAX_UNFOLDED_LINES and main.symbol_kind not in _BODIES:
        texts = _outline(reads, parts, lines) or texts
    return _folded(numbers, texts, chars)


def _folded(numbers: list[int], texts: dict[int, str], chars: int) -> list[SourceLine]:
    """Makes a row of each line in `texts` while they fit. Any other line counts as folded into the row before it."""
    rows: list[SourceLine] = []
    for number in numbers:
        if number in texts and (chars > 0 or not rows):
            rows.append({"line": number, "text": shortened(texts[number], MAX_LINE_CHARS), "folded": 0})
            chars -= len(rows[-1]["text"]) + NUMBER_CHARS
        elif rows:
            rows[-1]["folded"] += 1
    return rows


def _span(node: Node, lines: Sequence[str]) -> range:
    if node.is_place:
        return range(1, len(lines) + 1)
    return range(max(node.start_line, 1), min(node.end_line, len(lines)) + 1)


def _docstring_tail(node: Node, lines: Sequence[str]) -> range:
    """The lines of a long docstring after its first sentence, where it is written inside the symbol."""
    start = (node.docstring or "").strip().partition("\n")[0]
    inside = [number for number in _span(node, lines) if number >= node.line]
    first = next((number for number in inside if start and start in lines[number - 1]), 0)
    if not first:
        return range(0)
    quotes = re.search(r"""\"{3}|'{3}""", "".join(lines[max(first - 2, 0) : first]))
    if quotes is None or lines[first - 1].rstrip().endswith(quotes[0]):
        return range(0)
    last = next((number for number in inside if number > first and quotes[0] in lines[number - 1]), 0)
    if last - first < MAX_DOCSTRING_LINES:
        return range(0)
    ends = (number for number in range(first, first + 3) if re.search(r"\.(\s|$)", lines[number - 1]))
    return range(next(ends, first) + 1, last)


def _outline(reads: Reads, owners: Sequence[Node], lines: Sequence[str]) -> dict[int, str]:
    """Returns one line for each member outside functions, or nothing if there are no members."""
    members, level = [], list(owners)
    while level := [node for node in reads.children([owner.id for owner in level]) if not node.is_anonymous]:
        members += level
        level = [node for node in level if node.symbol_kind not in _BODIES]
    bodies = [node for node in members if node.symbol_kind in _BODIES and not node.is_constructor]
    members = [node for node in members if not any(body.line < node.line <= body.end_line for body in bodies)]
    if not members:
        return {}
    texts: dict[int, str] = {}
    for node in [*members, *owners]:
        if 0 < node.line <= len(lines) and not node.is_place:
            text = lines[node.line - 1].rstrip()
            indent = text[: len(text) - len(text.lstrip())]
            texts.update((number, lines[number - 1].rstrip()) for number in range(node.start_line, node.line)[-1:])
            texts[node.line] = indent + signature_of(node) if node.signature and node.symbol_kind in _BODIES else text
    return texts
