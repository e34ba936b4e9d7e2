"""How a file's locals are stored: a line for each scope, with its first line, its last line and the names in it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

QUALIFIER_MARK = "."
"""Follows the name of an imported module, which need be no site where it stands before one of its members."""


def packed(scopes: Iterable[tuple[int, int, Iterable[str]]]) -> str:
    return "\n".join(f"{first} {last} {' '.join(names)}".replace("\n", " ") for first, last, names in scopes)


def scopes_by_name(stored: str) -> dict[str, list[tuple[int, int]]]:
    scopes: dict[str, list[tuple[int, int]]] = {}
    for first, last, *names in (line.split(" ") for line in stored.split("\n")):
        for name in names:
            scopes.setdefault(name, []).append((int(first), int(last)))
    return scopes
