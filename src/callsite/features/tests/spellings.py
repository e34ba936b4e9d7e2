"""Which files have a string that is a given name or a dotted path. The choice of tests follows these to test files."""

from __future__ import annotations

from collections.abc import Iterable


class Spellings:
    def __init__(self, strings: Iterable[tuple[str, int, str]]) -> None:
        self._paths: dict[str, set[str]] = {}
        self._last_parts: dict[str, set[str]] = {}
        for path, _, text in strings:
            dotted = text.replace(":", ".")
            self._paths.setdefault(dotted, set()).add(path)
            self._last_parts.setdefault(dotted.rpartition(".")[2], set()).add(path)

    def names_in(self, path: str) -> list[str]:
        return sorted(name for name, paths in self._last_parts.items() if path in paths)

    def paths_with(self, dotted: str) -> set[str]:
        return self._paths.get(dotted, set())

    def has(self, name: str) -> bool:
        """Whether some string is the name, or ends in it."""
        return name in self._last_parts
