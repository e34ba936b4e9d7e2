"""Adds and removes one member of a JSON file's objects, keeping its comments, trailing commas and layout."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

_TOKEN = re.compile(r'(\s+|//[^\n]*|/\*.*?\*/)|"(?:[^"\\]|\\.)*"|[-+.\w]+|.', re.DOTALL)


class _Member(NamedTuple):
    start: int
    value: int
    end: int
    comma: int | None
    """The offset of the comma after the member or, for a last member that has none, of the one before it."""


def with_member(text: str, keys: Sequence[str], value: object) -> str:
    """Adds a member, unless it is already there. Raises `ValueError` if the text is not a JSON object."""
    if not _tokens(text):
        text += "\n{}\n" if text.strip() else "{}\n"
    opening = _checked(text)
    for depth, key in enumerate(keys):
        members = _members(text, opening)
        if key not in members:
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value}
            return _inserted(text, opening, depth, key, value, is_only=not members)
        opening = members[key].value
    return text


def without_member(text: str, keys: Sequence[str]) -> str:
    """Removes a member, and the objects that this leaves empty. Nothing is left of a file that held nothing else."""
    if not _tokens(text):
        return text
    opening = _checked(text)
    for key in keys:
        if (member := _members(text, opening).get(key)) is None:
            return text
        parent, opening = opening, member.value
    assert member
    cuts = [(len(text[: member.start].rstrip()), member.end)]
    if text[: cuts[0][0]].rpartition("\n")[2].count("//") and text[member.end :].partition("\n")[0].strip(", "):
        cuts = [(member.start, member.end)]  # what follows on its line must not end up in a comment
    cuts += [] if member.comma is None else [(member.comma, member.comma + 1)]
    for start, end in sorted(cuts, reverse=True):
        text = text[:start] + text[end:]
    if not text[parent + 1 :].lstrip().startswith("}"):
        return text
    if len(keys) > 1:
        return without_member(text, keys[:-1])
    return text if text[:parent].strip() or text[parent:].partition("}")[2].strip() else ""


def _tokens(text: str, start: int = 0) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text, start) if token[1] is None]


def _checked(text: str) -> int:
    """Checks that the text is a JSON object, and returns the offset where it starts."""
    tokens = _tokens(text)
    plain = list(re.sub(r"[^\n]", " ", text))
    for token, following in zip(tokens, [*(token[0] for token in tokens[1:]), ""], strict=True):
        if not (token[0] == "," and following in ("}", "]")):
            plain[token.start() : token.end()] = token[0]
    json.loads("".join(plain))
    return tokens[0].start()


def _members(text: str, opening: int) -> dict[str, _Member]:
    if text[opening] != "{":
        raise ValueError(f"expected an object: line {text.count(chr(10), 0, opening) + 1}")
    members: dict[str, _Member] = {}
    held: list[re.Match[str]] = []
    depth, comma = 0, None
    for token in _tokens(text, opening + 1):
        if depth == 0 and token[0] in (",", "}"):
            comma = token.start() if token[0] == "," else comma
            if held:
                members[json.loads(held[0][0])] = _Member(held[0].start(), held[2].start(), held[-1].end(), comma)
            if token[0] == "}":
                break
            held = []
        else:
            depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
            held.append(token)
    return members


def _inserted(text: str, opening: int, depth: int, key: str, value: object, *, is_only: bool) -> str:
    """Inserts a member as the first of its object, so that no comma has to be added to the user's lines."""
    indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    step = indented[1] if indented else "  "
    written = re.sub(r"\[[^][]*\]", _on_one_line, json.dumps(value, indent=step, ensure_ascii=False))
    member = f"\n{json.dumps(key)}: {written}".replace("\n", "\n" + step * (depth + 1))
    rest = text[opening + 1 :]
    if is_only and rest.lstrip().startswith("}"):
        rest = "\n" + step * depth + rest.lstrip()
    comma = "" if is_only else ","
    return text[: opening + 1] + member + comma + rest


def _on_one_line(array: re.Match[str]) -> str:
    return re.sub(r"\n\s*", "", re.sub(r",\n\s*", ", ", array[0]))
