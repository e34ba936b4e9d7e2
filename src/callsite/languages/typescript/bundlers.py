"""Reads the aliases out of the settings of a bundler or a test runner.

Most such files are programs, so only their literals count: `path.resolve(__dirname, "src", "ui")` is `src/ui`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`"""
    r"""|/\^(?:\\.|[^/\\\n])*/|[\w$]+|[][(){},:=]"""
)
_TABLES = ("alias", "aliases", "_moduleAliases", "moduleNameMapper")
_SIMPLE_REGEX = re.compile(r"\^?(?P<head>[\w@~#/.$-]*?)(?P<group>\(\.[*+]\))?\$?")
_OWN_FOLDER = re.compile(r"^(<rootDir>|\$\{[^{}]*\})?/?")
_DEPTHS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}

COMPUTED = "<computed>"
"""The path of an alias that has no literal."""

Patterns = dict[str, str]
"""Specifiers and the paths that they stand for. A `*` in both stands for the same text."""


class _Entry(NamedTuple):
    key: str
    value: list[str]


@lru_cache(maxsize=256)
def aliases_in(text: str) -> Patterns:
    """The aliases of a settings file, with paths from its own folder."""
    if "lias" not in text and "moduleNameMapper" not in text:
        return {}
    tokens = [token for token in _TOKEN.findall(text) if not token.startswith(("//", "/*"))]
    patterns: Patterns = {}
    at = 0
    while at < len(tokens) - 2:
        name = _unquoted(tokens[at])
        if name in _TABLES and tokens[at + 1] in ":=" and tokens[at + 2] in "[{":
            items, at = _items(tokens, at + 2)
            for entry in filter(None, map(_entry, items)):
                patterns.update(_patterns(entry, is_regex=name == "moduleNameMapper"))
        else:
            at += 1
    return patterns


def _items(tokens: list[str], start: int) -> tuple[list[list[str]], int]:
    """The tokens between the commas of the bracket that opens at `start`, and where it closes."""
    items: list[list[str]] = [[]]
    depth = 1
    for at in range(start + 1, len(tokens)):
        depth += _DEPTHS.get(tokens[at], 0)
        if not depth:
            return items, at
        if depth == 1 and tokens[at] == ",":
            items.append([])
        else:
            items[-1].append(tokens[at])
    return items, len(tokens)


def _entry(item: list[str]) -> _Entry | None:
    """Reads `key: value`, or `{ find: key, replacement: value }`."""
    if item[:1] == ["{"]:
        fields = {_unquoted(each[0]): each[2:] for each in _items(item, 0)[0] if each[2:]}
        return _Entry(fields["find"][0], fields["replacement"]) if {"find", "replacement"} <= fields.keys() else None
    return _Entry(item[0], item[2:]) if item[1:2] == [":"] else None


def _patterns(entry: _Entry, *, is_regex: bool) -> Iterator[tuple[str, str]]:
    literals = [_unquoted(token) for token in entry.value if token[0] in "\"'`"]
    literals = literals or [COMPUTED]
    path = _OWN_FOLDER.sub("", "/".join(literals[:1] if entry.value[0] == "[" else literals), count=1)
    key = _unquoted(entry.key)
    if is_regex or entry.key.startswith("/") or key.startswith("^"):
        yield from _of_regex(key.removeprefix("/").removesuffix("/") if entry.key[0] == "/" else key, path)
    elif key.endswith("$") and key != "$":
        yield key.removesuffix("$"), path
    else:
        key, path = key.removesuffix("*").rstrip("/"), path.removesuffix("*").rstrip("/") or "."
        yield from ((key, path), (f"{key}/*", f"{path}/*"))


def _of_regex(regex: str, path: str) -> Iterator[tuple[str, str]]:
    """A repository's regular expression is never run, so only a fixed start with one group after it is understood."""
    match = _SIMPLE_REGEX.fullmatch(regex.replace("\\", "")) if not re.search(r"\\\w", regex) else None
    if match is None or not match["head"]:
        return
    if match["group"]:
        yield match["head"] + "*", re.sub(r"\$1|\\+1", "*", path)
    elif match["head"].endswith("/"):
        yield match["head"] + "*", path + "/*"
    else:
        yield match["head"], path


def _unquoted(token: str) -> str:
    return token[1:-1] if token[0] in "\"'`" else token
