"""Where strings spell a name, a dotted path or a URL."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from callsite.schema.vocabulary import HOLE

Place = tuple[str, int]
"""A path and a line."""


class Spellings:
    def __init__(self, strings: Iterable[tuple[str, int, str]]) -> None:
        self.strings = sorted(strings)
        self._whole: dict[str, list[Place]] = defaultdict(list)
        self._last_parts: dict[str, list[Place]] = defaultdict(list)
        self._computed: dict[str, list[tuple[str, Place]]] = defaultdict(list)
        for path, line, text in self.strings:
            dotted = text.replace(":", ".")
            start, _, last = dotted.rpartition(".")
            self._whole[dotted].append((path, line))
            self._last_parts[last].append((path, line))
            if HOLE in start:
                self._computed[last].append((dotted, (path, line)))

    def names_in(self, path: str) -> list[str]:
        return sorted(name for name, places in self._last_parts.items() if any(path == each for each, _ in places))

    def equal_to(self, dotted: str) -> list[Place]:
        return self._whole.get(dotted, [])

    def ending_in(self, name: str) -> list[Place]:
        """Returns the strings that are the name, or whose last dotted part is."""
        return self._last_parts.get(name, [])

    def has_computed(self, name: str) -> bool:
        return name in self._computed

    def computed_as(self, dotted: str) -> list[Place]:
        """Returns the strings that give this dotted path for some start, as `f"{package}.views.login"` does."""
        candidates = self._computed.get(dotted.rpartition(".")[2], ())
        return [
            place
            for text, place in candidates
            if dotted.startswith(text.partition(HOLE)[0]) and dotted.endswith(text.rpartition(HOLE)[2])
        ]
