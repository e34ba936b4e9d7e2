"""Finds the elements and the object literals that lack a property which a parameter's declared type requires."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import Defined, Expr, Local, Member, Name, Spread, Typed
from callsite.facts.files import Interface
from callsite.facts.rows import position
from callsite.index.project import StoredProject
from callsite.languages.catalogue import conventions_at
from callsite.models.react import COMPONENT_TYPES

Imported = Callable[[str, str], tuple[str, str] | None]
"""Gives the file and the name of the type that a file imports under some name."""
_COMPUTED_KEY = re.compile(r"\]\s*[:(]|\bas\s")
"""A cast, too, may give a literal what it lacks."""
MAX_ALIASES = 16
_GIVEN_OTHERWISE = ("children", "key", "ref")
"""An element may have these with no attribute."""


class ElementJudge:
    """It judges only a function with one signature, and an element or an object literal with no spread."""

    def __init__(self, project: StoredProject, lines: Callable[[str], Sequence[str]], imported: Imported) -> None:
        self._project, self._lines, self._imported = project, lines, imported
        self._interface = cache(project.interface)
        self._required = cache(self._find_required)
        self._literals = cache(self._find_literals)

    def missing(self, path: str, line: int, column: int, target_path: str, qualified_name: str) -> str | None:
        """Returns what is wrong, as words to follow the function's name, or None if nothing is proved."""
        if not any(required := self._required(target_path, qualified_name)):
            return None
        otherwise = _GIVEN_OTHERWISE if self._is_tag(path, line, column) else ()
        missing = [
            name
            for names, given in zip(required, self._literals(path).get((line, column), ()), strict=False)
            for name in names
            if given is not None and name not in given and name not in otherwise
        ]
        return f"is not given {', '.join(missing)}" if missing else None

    def _is_tag(self, path: str, line: int, column: int) -> bool:
        return "".join(self._lines(path)[line - 1 : line])[: column - 1].endswith("<")

    def _find_required(self, path: str, qualified_name: str) -> list[list[str]]:
        """Returns the properties that the declared type of each parameter requires."""
        interface = self._interface(path)
        if interface is None or not conventions_at(path).has_object_literals:
            return []
        match [each for each in interface.definitions if each.qualified_name == qualified_name]:
            # A member may hold default values, and a type from the context governs the calls.
            case [function] if not function.members and function.expected is None:
                return [self._properties(path, parameter.type, MAX_ALIASES) for parameter in function.parameters]
            case [function] if not function.members:
                return [self._properties(path, _props_type(interface, function.expected), MAX_ALIASES)]
            case _:
                return []

    def _properties(self, path: str, written: Expr | None, steps: int) -> list[str]:
        """Returns the required properties of an interface or an object type, with those of its bases."""
        if not steps or (file := self._interface(path)) is None:
            return []
        match written:
            case Typed(name=name):
                return self._properties(path, name, steps - 1)
            case Local(slot=slot):
                return self._properties(path, file.slots[slot], steps - 1)
            case Name(name=text, scope=0) if len(indexes := (file.definitions[0].members or {}).get(text, ())) == 1:
                return self._properties(path, Defined(indexes[0]), steps - 1)
            case Defined(definition=index):
                return self._declared(path, file, file.definitions[index], steps - 1)
            case _:
                return []

    def _declared(self, path: str, file: Interface, declared: Definition, steps: int) -> list[str]:
        if declared.kind == Kind.TYPE:
            return self._properties(path, declared.target, steps)
        if declared.kind == Kind.INTERFACE:
            members = declared.members or {}
            own = [name for name, indexes in members.items() if all(_is_required(file.definitions[i]) for i in indexes)]
            inherited = (name for base in declared.bases for name in self._properties(path, base, steps // 2))
            return [name for name in dict.fromkeys([*inherited, *own]) if name.isidentifier()]
        if declared.kind == Kind.ALIAS and (home := self._imported(path, declared.name)):
            return self._properties(home[0], Name(home[1], 0), steps)
        return []

    def _find_literals(self, path: str) -> dict[tuple[int, int], list[list[str] | None]]:
        """Returns the keys of each call's arguments, by the line and column of its name. An element has one."""
        found = {}
        if (facts := self._project.facts(path)) is not None:
            text = "\n".join(self._lines(path))
            for site in facts.body.sites:
                arguments = site.call.arguments if site.call else ()
                is_element = site.start + 1 == site.name_start and text[site.start] == "<"
                is_plain = not any(type(each) is Spread for each in arguments)
                if arguments and (is_element or (is_plain and not _COMPUTED_KEY.search(text, site.start, site.end))):
                    keys = [_keys(facts.interface, each) for each in arguments]
                    found[position(facts.body.line_starts, site.name_start)] = keys
        return found


def _props_type(file: Interface, declared: Expr | None) -> Expr | None:
    """Returns the type of the props of a function that is declared to be a component."""
    match _written(file, declared):
        case Typed(name=name, arguments=(props,)):
            named = _written(file, name)
            return props if isinstance(named, Name | Member) and named.name in COMPONENT_TYPES else None
        case _:
            return None


def _written(file: Interface, expression: Expr | None) -> Expr | None:
    return file.slots[expression.slot] if type(expression) is Local else expression


def _keys(file: Interface, argument: Expr) -> list[str] | None:
    """Returns the keys of an object literal, or None if it may have others or is no literal."""
    match argument:
        case Typed(name=Defined(definition=index)) if (given := file.definitions[index]).kind == Kind.CLASS:
            return None if given.spreads or given.bases else list(given.members or ())
        case _:
            return None


def _is_required(member: Definition) -> bool:
    return member.kind in (Kind.FIELD, Kind.METHOD) and not member.is_optional
