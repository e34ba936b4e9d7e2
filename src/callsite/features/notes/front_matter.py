"""Reads the YAML at the top of a Markdown file, as text with positions.

Every scalar stays text, because the field's declaration gives its type: `status: no` is not a boolean, and
`version: 1.10` is not 1.1.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

MAX_FRONT_MATTER_CHARS = 2**16
NULLS = ("", "~", "null", "Null", "NULL")

_OPENING = re.compile(r"\s*?^---[ \t]*\n", re.MULTILINE)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)

# The forms that nearly all notes are in. Reading them here is thirty times as quick as the YAML library.
_ODD = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
_WORD = rf"(?:[^ :{_ODD}]|:(?=[^ {_ODD}]))++"
PLAIN = rf"(?=\w){_WORD}(?: ++(?!#){_WORD})*+"
_SCALAR = rf"""(?P<value>{PLAIN}|"[^"\\{_ODD}]*"|'[^'{_ODD}]*')"""
_ROW = r"(?: +\[(?P<row>\w[\w ./-]*+(?:, *\w[\w ./-]*+)*+)\])"
_LINE = re.compile(
    rf"(?:(?:(?P<key>\w[\w-]{{0,99}}):|(?P<indent> *)-(?= ))(?: +{_SCALAR}|{_ROW})?)? *(?:(?<![^ \n])#[^{_ODD}]*)?\n"
)
_NEEDS_QUOTES = re.compile(
    r"^(?:\w[\w -]{0,99}: +(?=[@`]|\[\[[^\[\]\n]+\]\] *[^\s#\]]|\w[^\n#:]*:(?: |$))| *- +(?=[@`]))(.+?)(?= +#| *$)",
    re.MULTILINE,
)
"""What people type although YAML forbids it: `owner: @ana`, `title: Fix: retries`, `affects: [[A]], [[B]]`."""


class Scalar(NamedTuple):
    text: str
    start: int
    end: int
    """Offsets in the file, quotes included."""


class Entry(NamedTuple):
    key: Scalar
    items: tuple[Scalar, ...]
    """A scalar's one item, or those of a list. An empty value has none."""
    shape: str
    """`scalar`, `list`, or `nested` for what no field can hold."""
    end: int
    """Where its value ends, or else its key."""


class FrontMatter(NamedTuple):
    entries: list[Entry]
    start: int
    end: int
    """The YAML's offsets, without the lines of dashes."""
    body: int
    """Where the body starts: 0 in a file that has no front matter."""
    error: tuple[int, str] | None = None
    """Where and why it cannot be read."""
    unquoted: tuple[int, ...] = ()
    """Where the values start that were read as text, although YAML wants quotes around them."""


def body_start(text: str) -> int:
    """Where a document's prose starts, whatever its front matter holds."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    return closing.end() if closing else 0


def read_front_matter(text: str) -> FrontMatter:
    opening = _OPENING.match(text)
    if opening is None:
        return FrontMatter([], 0, 0, 0)
    start, closing = opening.end(), _CLOSING.search(text, opening.end())
    if closing is None:
        is_meant = re.match(r"\w[^\n:]*:\s", text[start:]) is not None
        return FrontMatter([], 0, 0, 0, (0, "it has no closing line of ---") if is_meant else None)
    found = FrontMatter([], start, closing.start(), closing.end())
    if found.end - start > MAX_FRONT_MATTER_CHARS:
        return found._replace(error=(start, f"it is longer than {MAX_FRONT_MATTER_CHARS} characters"))
    entries = simple_entries(text, start, found.end)
    found = yaml_entries(text, found) if entries is None else found._replace(entries=entries)
    return _read_leniently(text, found) if found.error else found


def _read_leniently(text: str, failed: FrontMatter) -> FrontMatter:
    """Reads YAML in which values lack their quotes, so that one such value does not cost a note all its fields."""
    spans = dict(found.span(1) for found in _NEEDS_QUOTES.finditer(text, failed.start, failed.end))
    masked = list(text[: failed.end])
    for start, end in spans.items():
        masked[start:end] = "x" * (end - start)
    found = yaml_entries("".join(masked), failed._replace(error=None))
    items = {item.start: item.end for entry in found.entries for item in entry.items}
    if found.error or not spans.items() <= items.items():
        return failed

    def unmasked(item: Scalar) -> Scalar:
        return item._replace(text=text[item.start : item.end]) if item.start in spans else item

    entries = [entry._replace(items=tuple(map(unmasked, entry.items))) for entry in found.entries]
    return found._replace(entries=entries, unquoted=tuple(spans))


def simple_entries(text: str, start: int, end: int) -> list[Entry] | None:
    """Reads the entries without a YAML parser.

    Returns None unless every line is a comment, a one-line entry, or an item of a list.
    """
    entries: list[Entry] = []
    list_indent: str | None = None
    while start < end:
        line = _LINE.match(text, start, end)
        if line is None:
            return None
        start, items = line.end(), tuple(_simple_items(line))
        value_end = line.end("row") + 1 if line["row"] else line.end("value")
        if line["key"]:
            key, list_indent = Scalar(line["key"], *line.span("key")), None
            entries.append(Entry(key, items, "list" if line["row"] else "scalar", max(value_end, key.end)))
        elif line["indent"] is not None:
            is_first = bool(entries) and entries[-1].end == entries[-1].key.end
            if not line["value"] or not (is_first or list_indent == line["indent"]):
                return None
            list_indent = line["indent"]
            entries[-1] = Entry(entries[-1].key, entries[-1].items + items, "list", value_end)
    return entries


def _simple_items(line: re.Match[str]) -> Iterator[Scalar]:
    if line["row"]:
        at = line.start("row")
        for item in re.finditer(r"[^, ](?:[^,]*[^, ])?", line["row"]):
            if item[0] not in NULLS:
                yield Scalar(item[0], at + item.start(), at + item.end())
    elif (written := line["value"]) and written not in NULLS:
        yield Scalar(written[1:-1] if written[0] in "\"'" else written, *line.span("value"))


def yaml_entries(text: str, found: FrontMatter) -> FrontMatter:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        # Composing builds no objects, and does not expand aliases.
        root = YAML(typ="base", pure=True).compose(_with_spaces(text[found.start : found.end]))
    except (YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        return found._replace(error=(found.start + (mark.index if mark else 0), f"it is not valid YAML: {problem}"))
    if root is None:
        return found
    if root.id != "mapping":
        return found._replace(error=(found.start, "it must be lines of `field: value`"))
    pairs = [(key, value) for key, value in root.value if key.id == "scalar"]
    return found._replace(entries=[_entry(text, found.start, key, value) for key, value in pairs])


def _with_spaces(yaml: str) -> str:
    """Replaces the tabs and no-break spaces that editors put where YAML wants a space. No position moves."""
    return re.sub(r"(?m)^\t+(?=-[ \t])|(?<=[:-])[\t\xa0]+|\t+$", lambda found: " " * len(found[0]), yaml)


def _entry(text: str, base: int, key: Any, value: Any) -> Entry:
    def scalar(node: Any) -> Scalar:
        start = base + node.start_mark.index
        # An escape can spell half of a surrogate pair, which nothing can store.
        storable = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Scalar(storable, start, start + len(text[start : base + node.end_mark.index].rstrip()))

    def item(node: Any) -> Scalar | None:
        if node.id == "scalar":
            return scalar(node)
        # To YAML, `[[Name]]` without quotes is a list in a list.
        start, end = base + node.start_mark.index, base + node.end_mark.index
        return Scalar(text[start:end], start, end) if re.fullmatch(r"\[\[[^\[\]\n]+\]\]", text[start:end]) else None

    name = scalar(key)
    is_list = value.id == "sequence" and item(value) is None
    nodes = value.value if is_list else [value]
    items = [item(node) for node in nodes if node.id != "scalar" or node.style or node.value not in NULLS]
    if None in items:
        return Entry(name, (), "nested", base + value.end_mark.index)
    last = value.value[-1] if is_list and not value.flow_style else value
    end = base + last.end_mark.index if last.id != "scalar" else scalar(last).end if last.style or last.value else 0
    kept = tuple(filter(None, items))
    return Entry(name, kept, "list" if is_list else "scalar", max(end, name.end, *(one.end for one in kept)))
