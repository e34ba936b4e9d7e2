"""Which files of an installed package may declare a name.

A package can have a hundred files, of which a project needs a few. So their text is searched for what looks like a
declaration, and only a file that may have the wanted one is parsed. A false match costs time, and changes no answer.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from callsite.facts.files import OWN_FOLDER, PROTOCOL_METHODS, extension_namespace, shared_key
from callsite.facts.locating import LibraryReader
from callsite.languages.go.constraints import PLATFORMS, Platform

_NAMES = r"(\w+(?:\s*,\s*\w+)*)"
_FUNCTION = re.compile(r"func(?:[ \t]+|[ \t]*\(([^()]*(?:\([^()]*\)[^()]*)?)\)[ \t]*)(\w+)[ \t]*[(\[]")
# One pattern for each keyword, since a search is many times quicker if it starts with a fixed text.
_DECLARATIONS = [re.compile(rf"{word}(?:[ \t]+{_NAMES}|[ \t]*\()") for word in ("type", "var", "const")]
_INTERFACE = re.compile(r"interface[ \t]*\{(?!\})")
_IN_GROUP = re.compile(rf"[\n;({{][ \t]*{_NAMES}")
_BRACKETS = re.compile(r"""[(){}]|//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"?|`[^`]*`?|'(?:[^'\\\n]|\\.)*'?""")


class _Contents(NamedTuple):
    files: dict[str, list[str]]
    """The names of the files that may publish each key."""
    is_whole: bool
    """Whether every file could be read."""


@dataclass(frozen=True)
class _PackageScanner:
    platform: Platform
    result_type = _Contents

    def scan(self, texts: Mapping[str, str | None]) -> _Contents:
        files: dict[str, list[str]] = {}
        for path, text in texts.items():
            if text is not None and self.platform.takes_text(text):
                for key in set(_possible_keys(text)):
                    files.setdefault(key, []).append(path.rpartition("/")[2])
        return _Contents(files, None not in texts.values())


def declaring_files(folder: str, key: str, libraries: LibraryReader) -> Sequence[str]:
    return [f"{folder}/{name}" for name in libraries.remembered(_contents, folder)[0].files.get(key, ())]


def is_read_whole(folder: str, libraries: LibraryReader) -> bool:
    return libraries.remembered(_contents, folder)[0].is_whole


def has_source(folder: str, libraries: LibraryReader) -> bool:
    return any(name.endswith(".go") for name in libraries.names_in(folder))


def _contents(libraries: LibraryReader, folder: str) -> tuple[_Contents]:
    names = libraries.names_in(folder)
    is_whole = True
    for platform in PLATFORMS:
        paths = [f"{folder}/{name}" for name in names if platform.takes_name(name)]
        contents = libraries.scanned(paths, _PackageScanner(platform))
        is_whole &= contents.is_whole
        if contents.files:
            break
    return (_Contents(contents.files, is_whole),)


def _possible_keys(text: str) -> Iterator[str]:
    for receiver, name in _FUNCTION.findall(text):
        words = re.findall(r"\w+", receiver.partition("[")[0]) if receiver else ()
        yield shared_key(extension_namespace(words[-1]) if words else OWN_FOLDER, name)
        if words:
            yield shared_key(extension_namespace(words[-1]), "")
    for pattern in _DECLARATIONS:
        statements = [found for found in pattern.finditer(text) if _starts_statement(text, found.start())]
        lists = [found[1] for found in statements if found[1]]
        lists += _in_groups(text, (found.end() for found in statements if not found[1]))
        yield from (shared_key(OWN_FOLDER, name.strip()) for names in lists for name in names.split(","))
    for name in _in_groups(text, (found.end() for found in _INTERFACE.finditer(text))):
        yield shared_key(PROTOCOL_METHODS, name)


def _in_groups(text: str, starts: Iterable[int]) -> Iterator[str]:
    """Yields the names at the start of each line in some brackets. Those inside others are searched only once."""
    searched = 0
    for start in starts:
        if start > searched:
            searched = _end_of_group(text, start)
            yield from _IN_GROUP.findall(text, start - 1, searched)


def _starts_statement(text: str, start: int) -> bool:
    while start and text[start - 1] in " \t":
        start -= 1
    return text.endswith(("\n", ";", "*/"), 0, start)


def _end_of_group(text: str, start: int) -> int:
    depth = 1
    for token in _BRACKETS.finditer(text, start):
        depth += (token[0] in ("(", "{")) - (token[0] in (")", "}"))
        if not depth:
            return token.end()
    return len(text)
