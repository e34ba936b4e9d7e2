"""The objects and relations that a page makes."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator

from callsite.features.notes.names import loose_anchor, stem
from callsite.features.notes.pages import Heading, Page
from callsite.features.notes.questions import Answer, Question
from callsite.graph.words import folded
from callsite.schema.keys import file_key, object_id
from callsite.schema.records import CodeObject, CodeRelation
from callsite.schema.vocabulary import Confidence, ObjectKind, RelationKind, Resolution

_DEEPEST_LEVEL = 6


def section_key(path: str, anchor: str) -> str:
    return f"section:{path}#{anchor}"


def objects_of(page: Page, key: str) -> Iterator[CodeObject]:
    """Makes the objects of a page: the note, if it is one, and its sections. `key` is the page's own key."""
    last_line = len(page.line_starts)
    if page.is_note:
        status = next((str(value) for field, (value, _) in page.values.items() if field.name == "status"), None)
        yield CodeObject(
            key, ObjectKind.NOTE, stem(page.path), stem(page.path), page.path, object_id(file_key(page.path)),
            name_line=1, start_line=1, end_line=last_line, note_type=page.type, note_status=status,
        )  # fmt: skip
    around: list[Heading] = []
    for heading, end_line in zip(page.headings, _end_lines(page.headings, last_line), strict=True):
        around = [outer for outer in around if outer.level < heading.level]
        parent = section_key(page.path, around[-1].anchor) if around else key
        around.append(heading)
        yield CodeObject(
            section_key(page.path, heading.anchor), ObjectKind.SECTION, heading.title, heading.title, page.path,
            object_id(parent), name_line=heading.line, start_line=heading.line, end_line=end_line, level=heading.level,
            summary=heading.summary, is_model_made=heading.is_model_made or None,
        )  # fmt: skip


def _end_lines(headings: list[Heading], last_line: int) -> list[int]:
    ends, next_starts = [], [last_line + 1] * (_DEEPEST_LEVEL + 1)
    for heading in reversed(headings):
        ends.append(min(next_starts[: heading.level + 1]) - 1)
        next_starts[heading.level] = heading.line
    return ends[::-1]


def anchors_of(page: Page) -> dict[str, str]:
    """Each way to spell an anchor, and its section's key. An exact spelling wins over a loose one."""
    spellings: list[Callable[[Heading], str]] = [
        lambda heading: heading.anchor,
        lambda heading: folded(heading.title),
        lambda heading: loose_anchor(heading.anchor),
    ]
    anchors: dict[str, str] = {}
    for spell in spellings:
        for heading in page.headings:
            anchors.setdefault(spell(heading), section_key(page.path, heading.anchor))
    return {anchor if anchor == "*" else loose_anchor(anchor): "" for anchor in page.anchors} | anchors


def relations_of(page: Page, key: str, answer: Callable[[Question], Answer]) -> Iterator[CodeRelation]:
    """Makes the relations of a page's links. They start at the note or, in a document, at the enclosing section."""
    heading_lines = [] if page.is_note else [heading.line for heading in page.headings]
    orders: Counter[str | None] = Counter()
    for pointer in page.pointers:
        _, target, confidence = answer(pointer.question)
        orders[pointer.ref] += 1
        if target is None or confidence is None:
            continue
        line, column = page.position(pointer.start)
        above = bisect_right(heading_lines, line)
        source = section_key(page.path, page.headings[above - 1].anchor) if above else key
        is_guess = pointer.is_model_made or confidence == Confidence.FUZZY_NAME
        yield CodeRelation(
            RelationKind.REF if pointer.ref else RelationKind.MENTIONS, object_id(source), object_id(target),
            Resolution.HEURISTIC if is_guess else Resolution.EXACT,
            Confidence.FUZZY_NAME if is_guess else Confidence(confidence),
            page.path, pointer.written, line, column,
            *page.position(pointer.whole[0]), *page.position(pointer.whole[1]),
            order=orders[pointer.ref] - 1 if pointer.ref else None, field=pointer.ref, label=pointer.label,
            is_model_made=pointer.is_model_made or None,
        )  # fmt: skip
