"""What one Markdown file says: its headings, its links and, if it is a note, its fields. No other file is read."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from callsite.facts.links import Link, Parser
from callsite.features.notes.blocks import Block, prose_blocks
from callsite.features.notes.front_matter import Entry, Scalar, body_start, read_front_matter
from callsite.features.notes.inlines import Inlines, plain_title
from callsite.features.notes.names import is_markdown, slug
from callsite.features.notes.parsers import parser_named
from callsite.features.notes.questions import Question, Syntax
from callsite.features.notes.settings import (
    ALIASES_KEY,
    FORMAT_KEY,
    PROSE_TYPES,
    REF,
    TYPE_KEY,
    WIKI,
    Field,
    NoteSettings,
    NoteType,
)
from callsite.features.notes.values import Value, scalar_value, target_spans, targets_in, unwrapped
from callsite.graph.words import folded

NOTE_FORMAT = "1"
NEWER_FORMAT = "the note was written for a newer callsite"
MAX_LINKS = 20_000
MAX_TITLE_CHARS = 300

_NAME_IN_CODE = re.compile(r"\s*@?((?:[\w$][\w$./:#-]{0,300})?[\w$])(?:\([^()]*\))?\s*")
_NOT_RELATIVE = re.compile(r"[a-zA-Z][\w+.-]*:|[/~]|www\.|.*(?:[{}$]|%[s(]|@[\w-]+\.)")
_GENERATED_ANCHORS = re.compile(r"^(?::::+ +\w|--8<--|\{[%!{]|import .* from |<[A-Z]+[a-z]\w*[\s/>])", re.MULTILINE)


class Heading(NamedTuple):
    anchor: str
    title: str
    level: int
    line: int
    summary: str | None = None
    is_model_made: bool = False


class Pointer(NamedTuple):
    """A link of any syntax, with the place where it is written."""

    question: Question
    written: str
    """The target as it is spelled, with its heading."""
    start: int
    whole: tuple[int, int]
    ref: str | None = None
    """The field whose edge it makes. Without one it makes `mentions`."""
    label: str | None = None
    within: tuple[Scalar, int] | None = None
    """In the front matter: the scalar that holds it, and where in that scalar's text it starts."""
    is_among_commas: bool = False
    """Whether the link is in a list that commas separate, so that a comma in it would split it."""
    is_model_made: bool = False


class Page:
    def __init__(self, path: str, text: str, is_note: bool) -> None:
        self.path = path
        self.text = text
        self.is_note = is_note
        self.type: str | None = None
        self.aliases: list[str] = []
        self.values: dict[Field, tuple[Value, int]] = {}
        """Each valid scalar, and its offset."""
        self.problems: list[tuple[int, str]] = []
        self.is_unreadable = False
        """Whether its one problem is with the front matter as a whole."""
        self.headings: list[Heading] = []
        self.anchors: list[str] = []
        """The anchors that are not a heading's. `*` stands for any, where a site generator adds its own."""
        self.pointers: list[Pointer] = []
        self.summary: str | None = None
        self.body = 0
        self.line_starts = [0, *accumulate(len(line) + 1 for line in text.removesuffix("\n").split("\n"))][:-1]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1


class PageReader:
    def __init__(self, settings: NoteSettings) -> None:
        self._settings = settings
        names = {WIKI, *(policy.parser for policy in settings.policies)}
        self._parsers: dict[str, Parser | None] = {name: parser_named(name) for name in names}

    def read(self, path: str, text: str) -> Page:
        page = Page(path, text, self._settings.is_note(path))
        if not is_markdown(path):
            return page
        if page.is_note:
            self._read_front_matter(page)
        else:
            page.body = body_start(text)
        blocks = prose_blocks(text, page.body)
        inlines = Inlines(text, blocks)
        page.headings = _headings(page, blocks)
        page.anchors = inlines.anchors()
        if _GENERATED_ANCHORS.search(text):
            page.anchors = [*page.anchors, "*"]
        page.pointers += self._parsed(page, text, inlines.prose, None)
        page.pointers += filter(None, (_relative_link(page, link) for link in inlines.links))
        page.pointers += filter(None, (_code_span(page, link) for link in inlines.code_spans))
        del page.pointers[MAX_LINKS:]
        return page

    def _read_front_matter(self, page: Page) -> None:
        front = read_front_matter(page.text)
        page.body = front.body
        if front.error:
            page.is_unreadable = True
            where, problem = front.error
            page.problems.append((where, f"the front matter cannot be read: {problem}"))
        page.problems += [(at, "this value needs quotes around it to be valid YAML") for at in front.unquoted]
        entries: dict[str, Entry] = {}
        for entry in front.entries:
            if entries.setdefault(folded(entry.key.text), entry) is not entry:
                page.problems.append((entry.key.start, f"{entry.key.text} is given twice"))
        if FORMAT_KEY in entries and _joined(entries[FORMAT_KEY]) != NOTE_FORMAT:
            page.is_unreadable = True
            page.problems = [(entries[FORMAT_KEY].key.start, NEWER_FORMAT)]
            return
        if aliases := entries.get(ALIASES_KEY):
            is_list = aliases.shape == "list"
            page.aliases = [item.text.strip() for item in aliases.items] if is_list else targets_in(_joined(aliases))
        if note_type := self._type_of(page, entries.get(TYPE_KEY)):
            page.type = note_type.name
            for name, entry in entries.items():
                if name in note_type.fields:
                    self._read_field(page, note_type.fields[name], entry)

    def _type_of(self, page: Page, entry: Entry | None) -> NoteType | None:
        """Returns the type that a note names, or else the type that its folder is named for."""
        types = self._settings.types
        if entry is None or not entry.items:
            folder = folded(posixpath.basename(posixpath.dirname(page.path)))
            return types.get(folder) or types.get(folder.removesuffix("s"))
        found = types.get(folded(_joined(entry)))
        if found is None:
            problem = f"type {_joined(entry)!r} is not declared. The types are: {self._settings.type_names()}"
            page.problems.append((entry.key.start, problem))
        return found

    def _read_field(self, page: Page, field: Field, entry: Entry) -> None:
        if entry.shape == "nested" or (field.type != REF and len(entry.items) > 1):
            wanted = "a name or a list of names" if field.type == REF else "one value"
            page.problems.append((entry.key.start, f"{field.name} must be {wanted}"))
            return
        for item in (item for item in entry.items if item.text.strip()):
            if field.type == REF:
                page.pointers += _in_scalar(page, item, _refs(page, field, item.text, is_item=entry.shape == "list"))
                continue
            try:
                page.values[field] = scalar_value(field, item.text), item.start
            except ValueError as error:
                page.problems.append((item.start, str(error)))
            if field.type in PROSE_TYPES:
                prose = Inlines(item.text, [Block(0, len(item.text))]).prose
                page.pointers += _in_scalar(page, item, self._parsed(page, item.text, prose, field.name))

    def _parsed(self, page: Page, text: str, prose: str, field: str | None) -> list[Pointer]:
        """The links that the policies' parsers find in the body, or in a field."""
        pointers = []
        for policy in self._settings.policies_for(page.type, field):
            parser = self._parsers[policy.parser]
            if parser:
                for link in parser(prose):
                    start, end = unwrapped(text, *link.target)
                    written, heading = text[start:end], text[slice(*link.heading)].strip()
                    if written or heading:
                        kinds, ref = (policy.ref.targets, policy.ref.name) if policy.ref else ((), None)
                        question = Question(Syntax.PARSED, _from_root(page.path, written), heading, kinds)
                        label = text[slice(*link.label)].strip() or None
                        spelling = text[start : max(end, link.heading[1])].rstrip()
                        pointers.append(Pointer(question, spelling, start, link.whole, ref, label))
        return pointers


def _joined(entry: Entry) -> str:
    return ", ".join(item.text.strip() for item in entry.items)


def _headings(page: Page, blocks: list[Block]) -> list[Heading]:
    headings: list[Heading] = []
    taken: dict[str, int] = {}
    for block in blocks:
        if block.level and (title := plain_title(block.title[:MAX_TITLE_CHARS])):
            anchor = base = slug(title)
            while anchor in taken:
                taken[base] += 1
                anchor = f"{base}-{taken[base]}"
            taken[anchor] = 0
            headings.append(Heading(anchor, title, block.level, page.position(block.start)[0]))
    return headings


def _from_root(path: str, written: str) -> str:
    """Turns a target that is relative to its own file into a selector that means the same anywhere."""
    if written and not written.startswith(("./", "../")):
        return written
    return "file:" + (posixpath.normpath(posixpath.join(posixpath.dirname(path), written)) if written else path)


def ref_question(path: str, field: Field, target: str) -> Question:
    name, _, inner = target.partition("#")
    return Question(Syntax.REF, _from_root(path, name.strip()), inner.strip(), field.targets)


def _refs(page: Page, field: Field, text: str, *, is_item: bool) -> list[Pointer]:
    pointers = []
    for start, end in [unwrapped(text, 0, len(text))] if is_item else target_spans(text):
        question = ref_question(page.path, field, text[start:end].replace("\\,", ","))
        is_bare = not is_item and not text[:start].rstrip().endswith("[[")
        pointers.append(Pointer(question, text[start:end], start, (start, end), field.name, is_among_commas=is_bare))
    return pointers


def _in_scalar(page: Page, scalar: Scalar, pointers: list[Pointer]) -> list[Pointer]:
    """Moves offsets in a scalar's text to offsets in the file, where it may be quoted, indented or folded."""
    raw, moved = page.text[scalar.start : scalar.end], []
    shift = raw.find(scalar.text)
    for pointer in pointers:
        start = shift + pointer.start
        if shift < 0:
            start = -1
            for _ in range(scalar.text.count(pointer.written, 0, pointer.start) + 1):
                start = raw.find(pointer.written, start + 1)
        by = scalar.start + max(start, 0) - pointer.start
        whole = max(pointer.whole[0] + by, scalar.start), min(pointer.whole[1] + by, scalar.end)
        moved.append(pointer._replace(start=pointer.start + by, whole=whole, within=(scalar, pointer.start)))
    return moved


def _relative_link(page: Page, link: Link) -> Pointer | None:
    written = page.text[slice(*link.target)]
    if written in ("", "#") or _NOT_RELATIVE.match(written):
        return None
    address, _, anchor = written.partition("#")
    address = re.sub(r"\\([^\w.]|_)", r"\1", unquote(address.partition("?")[0])).replace("\\", "/")
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page.path), address)) if address else page.path
    if path.partition("/")[0] == ".." or "\0" in path:  # `../../issues` is a page of the repository's host
        return None
    label = " ".join(page.text[slice(*link.label)].split())[:MAX_TITLE_CHARS] or None
    return Pointer(Question(Syntax.PATH, path, unquote(anchor)), written, link.target[0], link.whole, label=label)


def _code_span(page: Page, link: Link) -> Pointer | None:
    found = _NAME_IN_CODE.fullmatch(page.text, *link.target)
    if found is None or found[1][0].isdigit():
        return None
    return Pointer(Question(Syntax.CODE, found[1]), found[1], found.start(1), link.whole)
