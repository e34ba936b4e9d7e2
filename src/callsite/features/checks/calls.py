"""Tells the calls that cannot work from those that only seem not to fit the parameters of their target."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache

from callsite.facts.definitions import FUNCTION_KINDS, Definition
from callsite.index.project import StoredProject
from callsite.languages.catalogue import conventions_at, load
from callsite.schema.flags import Flag

_VARIABLE = re.compile(r"(?<![\w$.])[\w$]++")
_ASSIGNMENT = re.compile(r"((?<![\w$])[\w$]++|[{\[][^{}\[\]=]*+[}\]])\s*+=\s*+(?:(?:await|new)\s++)?([\w$]++)")
"""What is assigned, and the variable that its value starts from."""


class CallJudge:
    def __init__(self, project: StoredProject, lines: Callable[[str], Sequence[str]]) -> None:
        self._interface = cache(project.interface)
        self._lines = lines
        self._unchecked_names = cache(self._find_unchecked_names)

    def has_other_signature(self, path: str, qualified_name: str) -> bool:
        """Whether something that is no symbol says what a call of this function or class may pass."""
        interface = self._interface(path)
        definitions = interface.definitions if interface else []
        for definition in definitions:
            named = definitions[definition.parent] if definition.flags & Flag.CONSTRUCTOR else definition
            if named.qualified_name == qualified_name and _is_other_signature(definition):
                return True
        return False

    def is_unchecked(self, path: str, first_line: int, last_line: int, target_language: str) -> bool:
        """Whether the call is out of the reach of the compiler that holds calls to the target's signature."""
        interface = self._interface(path)
        language = interface.language if interface else target_language
        if load(target_language).rules.static_types and not load(language).rules.static_types:
            return True
        conventions, lines = conventions_at(path), self._lines(path)
        if conventions.type_checker_off and any(re.match(conventions.type_checker_off, line) for line in lines):
            return True
        written = "\n".join(lines[first_line - 1 : last_line])
        if re.search(conventions.type_checker_ignore, written):
            return True
        return not self._unchecked_names(path).isdisjoint(_VARIABLE.findall(written))

    def _find_unchecked_names(self, path: str) -> set[str]:
        """The variables of a file that the checker passes over, and those that take their values from these."""
        text = "\n".join(self._lines(path))
        names = {found[1] for found in re.finditer(conventions_at(path).unchecked_declaration, text)}
        for assigned, source in _ASSIGNMENT.findall(text) if names else ():
            if source in names:
                names.update(_VARIABLE.findall(assigned))
        return names


def _is_other_signature(definition: Definition) -> bool:
    """A function may have a type from its context, as in `const save: Handler = () => {}`, or an overload that the
    compiler writes, as a record's constructor does."""
    is_implied = definition.kind in FUNCTION_KINDS and not definition.is_symbol
    return is_implied or definition.expected is not None
