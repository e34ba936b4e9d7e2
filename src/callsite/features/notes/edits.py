"""Changes a note's text where a field or the body is, and nowhere else."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

from callsite.features.notes.front_matter import PLAIN, Entry, FrontMatter, read_front_matter
from callsite.features.notes.values import Value
from callsite.graph.words import folded
from callsite.schema.refusals import Refusal
from callsite.workspace.rewrites import CannotHold, NoRoundTrip, with_text
from callsite.workspace.text import SourceText

Written = Value | list[str] | None
"""A field's new value. None removes the field."""

_NOT_TEXT = re.compile(r"(?i)true|false|yes|no|on|off|null|y|n|[\d_.:+ -]+|0[xob]\w+|[\d_.]+e[-+]?\d+|\d{4}-\d\d?-\d.*")
"""What another YAML reader would take for a boolean, a number or a date."""


class Verbatim(str):
    """Text that is meant to be read as another type, such as a date."""


def spelled(value: Value, *, quoted: bool = False) -> str:
    """Writes a value as a YAML scalar on one line."""
    if isinstance(value, Verbatim):
        return value
    if not isinstance(value, str):
        return json.dumps(value)
    if not quoted and re.fullmatch(PLAIN, value) and not _NOT_TEXT.fullmatch(value):
        return value
    escaped = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", escaped)


def edited(path: str, source: SourceText, fields: Mapping[str, Written], body: str | None) -> bytes:
    """The note's new bytes, in its own encoding and with its own line ends."""
    front = read_front_matter(source.text)
    head = source.text[: front.body]
    if fields and not head:
        head = "---\n---\n"
    for name, value in fields.items():
        head = _with_field(head, name, value)
    _verify(path, front, head, fields)
    if body is None:
        kept = source.text[front.body :]
    else:
        kept = re.sub(r"\r\n?", "\n", body.rstrip("\r\n") + "\n") if body else ""
    head = head if head.endswith("\n") or not (kept and head) else head + "\n"
    try:
        return with_text(source, head + kept)
    except (CannotHold, NoRoundTrip):
        return with_text(SourceText(source.original), head + kept)  # an old code page cannot hold every script


def _with_field(head: str, name: str, value: Written) -> str:
    front = read_front_matter(head)
    entry = next((entry for entry in front.entries if folded(entry.key.text) == folded(name)), None)
    if entry is None:
        indent = " " * _column(head, front.entries[0].key.start) if front.entries else ""
        return head[: front.end] + "".join(_lines(indent, spelled(name), value, {})) + head[front.end :]
    start, end = entry.key.start - _column(head, entry.key.start), head.find("\n", entry.end - 1) + 1
    key = head[entry.key.start : entry.key.end]
    lines = _lines(head[start : entry.key.start], key, value, _comments(head, entry, end))
    return head[:start] + "".join(lines) + head[end:]


def _column(text: str, offset: int) -> int:
    return offset - text.rfind("\n", 0, offset) - 1


def _comments(text: str, entry: Entry, end: int) -> dict[str | None, list[str]]:
    """The comments among an entry's lines, by the item that they follow. None stands for the key."""
    comments: dict[str | None, list[str]] = {}
    tokens = [entry.key, *entry.items]
    for token, next_start in zip(tokens, [*(item.start for item in entry.items), end], strict=True):
        is_on_key_line = "\n" not in text[entry.key.start : token.end]
        found = re.findall(r"(?<!\S)#.*", text[token.end : next_start])
        if text[token.start] in "|>":
            found += re.findall(r"(?<!\S)#.*", text[token.start : token.end].partition("\n")[0])
        comments.setdefault(None if is_on_key_line else token.text, []).extend(found)
    return comments


def _lines(indent: str, key: str, value: Written, comments: dict[str | None, list[str]]) -> list[str]:
    def line(content: str, item: str | None) -> str:
        return indent + content + f"\n{indent}  ".join([" " + said for said in comments.pop(item, ())]) + "\n"

    lines = []
    if isinstance(value, list):
        lines = [line(f"{key}:", None), *(line(f"  - {spelled(item)}", item) for item in value)]
    elif isinstance(value, str) and "\n" in value and re.fullmatch(r"\S(?s:.*)\S", value) and _is_printable(value):
        indented = [f"{indent}  {text}\n" if text else "\n" for text in value.split("\n")]
        lines = [f"{indent}{key}: |-\n", *indented]
    elif value is not None:
        lines = [line(f"{key}: {spelled(value)}", None)]
    return [f"{indent}{said}\n" for left in comments.values() for said in left] + lines


def _is_printable(text: str) -> bool:
    return text.replace("\n", "").isprintable()


def _verify(path: str, before: FrontMatter, head: str, fields: Mapping[str, Written]) -> None:
    """Refuses an edit that did not give the intended fields.

    YAML has forms in which lines cannot be replaced, such as `{a: b}` and anchors. They are left to the user.
    """

    def content(front: FrontMatter) -> dict[str, list[str]]:
        return {folded(entry.key.text): [item.text for item in entry.items] for entry in front.entries}

    wanted = content(before)
    for name, value in fields.items():
        wanted.pop(folded(name), None)
        if value is not None:
            items = value if isinstance(value, list) else [value if isinstance(value, str) else spelled(value)]
            wanted[folded(name)] = items
    after = read_front_matter(head)
    if after.error or content(after) != wanted:
        problem = "is in a form that cannot be changed safely. Write it as one `field: value` for each field"
        raise Refusal("invalid_file", f"the front matter of {path} {problem}")
