"""Tells whether code may change, as it runs, what a function or a class takes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from callsite.facts import expressions as x
from callsite.facts.files import WRITES_BY_NAME, WRITES_BY_OWNER, module_name, shared_key
from callsite.index.project import StoredProject
from callsite.languages.catalogue import conventions_of, load


class PatchJudge:
    def __init__(self, project: StoredProject, lines: Callable[[str], Sequence[str]]) -> None:
        self._project = project
        self._interface = cache(project.interface)
        self._lines = lines

    def may_be_replaced(self, language: str, path: str, qualified_name: str, caller: str) -> bool:
        """Whether an assignment, or a helper that is given its name, may put something else in a function's place."""
        rules = load(language).rules
        if rules.static_types or not rules.assignable_members:
            return False
        *owners, name = qualified_name.split(".")
        names = [name, rules.allocator] if name == rules.constructor_name and rules.allocator else [name]
        if any(type(each) is x.Member for one in names for each in self._targets(WRITES_BY_NAME, one)):
            return True
        # What a method computes on its own receiver is taken to be data.
        computed = self._targets(WRITES_BY_OWNER, owners[-1] if owners else module_name(path))
        if any(type(each) is not x.Self for each in computed):
            return True
        as_argument = re.compile(rf"""[(,]\s*(["'])(?:[\w.]+\.)?{re.escape(name)}\1\s*[,)]""")
        return as_argument.search("\n".join(self._lines(caller))) is not None

    def assigns_signatures(self, language: str) -> bool:
        """Whether any code assigns an attribute that holds a function's parameters."""
        attributes = conventions_of(language).signature_attributes
        return any(self._project.publishers(shared_key(WRITES_BY_NAME, name)) for name in attributes)

    def _targets(self, namespace: str, name: str) -> Iterator[x.Expr | None]:
        """Yields what each write that is published under a name writes to."""
        key = shared_key(namespace, name)
        for interface in filter(None, map(self._interface, self._project.publishers(key))):
            for index in interface.published[key]:
                target = interface.definitions[index].target
                yield interface.slots[target.slot] if type(target) is x.Local else target
