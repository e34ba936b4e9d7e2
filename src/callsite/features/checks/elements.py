"""Finds the elements of markup that lack a property which their component's declared type requires."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import Defined, Expr, Local, Name, Spread, Typed
from callsite.facts.files import Interface
from callsite.facts.rows import position
from callsite.index.project import StoredProject

MAX_ALIASES = 16
_GIVEN_OTHERWISE = ("children", "key", "ref")
"""An element may have these with no attribute."""


class ElementJudge:
    """It judges only a plain function whose own file declares the type, and an element with no spread."""

    def __init__(self, project: StoredProject, lines: Callable[[str], Sequence[str]]) -> None:
        self._project, self._lines = project, lines
        self._required = cache(self._find_required)
        self._elements = cache(self._find_elements)

    def missing(self, path: str, line: int, column: int, target_path: str, qualified_name: str) -> str | None:
        """Returns what is wrong, as words to follow the component's name, or None if nothing is proved."""
        if not self._is_tag(path, line, column) or not (required := self._required(target_path, qualified_name)):
            return None
        given = self._elements(path).get((line, column), required)
        missing = [name for name in required if name not in given]
        return f"is not given {', '.join(missing)}" if missing else None

    def _is_tag(self, path: str, line: int, column: int) -> bool:
        return "".join(self._lines(path)[line - 1 : line])[: column - 1].endswith("<")

    def _find_required(self, path: str, qualified_name: str) -> list[str]:
        if (interface := self._project.interface(path)) is None:
            return []
        match [each for each in interface.definitions if each.qualified_name == qualified_name]:
            # A member may hold default values, and a type from the context governs the calls.
            case [function] if function.parameters and not function.members and function.expected is None:
                declared = _declaration(interface, function.parameters[0].type)
            case _:
                return []
        return [
            name
            for name, indexes in ((declared and declared.members) or {}).items()
            if name.isidentifier() and name not in _GIVEN_OTHERWISE
            if all(_is_required(interface.definitions[index]) for index in indexes)
        ]

    def _find_elements(self, path: str) -> dict[tuple[int, int], list[str]]:
        """Returns the attributes of each element that has no spread, by the line and column of its name."""
        found = {}
        if (facts := self._project.facts(path)) is not None:
            for site in facts.body.sites:
                match site.call.arguments if site.call else ():
                    case (Typed(name=Defined(definition=index)), Spread()) if site.start + 1 == site.name_start:
                        if not (given := facts.interface.definitions[index]).spreads:
                            found[position(facts.body.line_starts, site.name_start)] = list(given.members or ())
        return found


def _is_required(member: Definition) -> bool:
    return member.kind in (Kind.FIELD, Kind.METHOD) and not member.is_optional


def _declaration(file: Interface, written: Expr | None) -> Definition | None:
    """Returns the interface or the object type that a type is, if this file declares it."""
    for _ in range(MAX_ALIASES):
        match written:
            case Typed(name=name):
                written = name
            case Local(slot=slot):
                written = file.slots[slot]
            case Name(name=text, scope=0) if len(indexes := (file.definitions[0].members or {}).get(text, ())) == 1:
                written = Defined(indexes[0])
            case Defined(definition=index) if file.definitions[index].kind == Kind.TYPE:
                written = file.definitions[index].target
            case Defined(definition=index) if file.definitions[index].kind == Kind.INTERFACE:
                return file.definitions[index]
            case _:
                break
    return None
