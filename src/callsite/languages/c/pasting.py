"""What a macro does with the spelling of its arguments: `#name` makes a string, and `cmd_##name` another name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from callsite.facts.definitions import Definition, Spelling
from callsite.facts.files import HOLE
from callsite.languages.c.lowering import Lowering

_STRING = re.compile(rb'"(?:[^"\\]|\\.)*"')
_PASTED = re.compile(rb"\b\w++(?:\s*+##\s*+\w++)+")
_STRINGIFIED = re.compile(rb"(?<!#)#\s*+(\w+)")
_CALL_TOKEN = re.compile(rb"(\w++)(\s*+\()?|[(),]")


class Spellings:
    """Reads the bodies of a file's macros, and marks the parameters whose arguments they spell."""

    def __init__(self, b: Lowering) -> None:
        self._b = b
        self._spelled: list[tuple[Definition, int]] = []
        self._passed: dict[tuple[str, int], list[tuple[Definition, int]]] = defaultdict(list)
        """For a macro's name and a position, the parameters of other macros that are passed on there."""

    def read(self, macro: Definition, start: int, code: bytes) -> None:
        positions = {parameter.name.encode(): at for at, parameter in enumerate(macro.parameters)}
        if not positions:
            return
        code = _STRING.sub(lambda found: b" " * len(found[0]), code)
        spelled = _STRINGIFIED.findall(code)
        for found in _PASTED.finditer(code) if b"##" in code else ():
            parts = re.findall(rb"\w+", found[0])
            spelled += parts
            pattern = "".join(HOLE if part in positions else part.decode() for part in parts)
            if pattern.startswith(HOLE) and pattern.endswith(HOLE) and not pattern.strip(f"{HOLE}_"):
                self._mark(macro, positions[parts[0]], Spelling.STARTS_NAME)
                self._mark(macro, positions[parts[-1]], Spelling.ENDS_NAME)
            elif HOLE in pattern:
                self._b.look_up_built_name(pattern, start + found.start(), start + found.end())
        for word in spelled:
            if word in positions:
                self._mark(macro, positions[word], Spelling.AS_WRITTEN)
        for callee, position, word in _words_in_arguments(code):
            if word in positions:
                self._passed[callee.decode(), position].append((macro, positions[word]))

    def follow_arguments(self) -> None:
        """Mark each parameter that is passed on to one which is spelled."""
        while self._spelled:
            macro, position = self._spelled.pop()
            for outer, at in self._passed.get((macro.name, position), ()):
                for mark in macro.parameters[position].marks.replace(Spelling.AS_WRITTEN, Spelling.EXPANDED):
                    self._mark(outer, at, mark)

    def _mark(self, macro: Definition, position: int, mark: str) -> None:
        parameters = list(macro.parameters)
        if mark not in (marks := parameters[position].marks):
            parameters[position] = replace(parameters[position], marks=marks + mark)
            macro.parameters = tuple(parameters)
            self._spelled.append((macro, position))


def _words_in_arguments(code: bytes) -> Iterator[tuple[bytes, int, bytes]]:
    """Yields each word that stands directly in a call's brackets, after the callee and the argument's position."""
    calls: list[tuple[bytes, int]] = [(b"", 0)]
    for token in _CALL_TOKEN.finditer(code):
        callee, position = calls[-1]
        if token[2] or token[0] == b"(":
            calls.append((token[1] or b"", 0))
        elif token[1]:
            yield callee, position, token[1]
        elif token[0] == b",":
            calls[-1] = callee, position + 1
        elif len(calls) > 1:
            calls.pop()
