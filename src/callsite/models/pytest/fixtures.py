"""Which fixture a name asks for: that of the class, of the module, of a `conftest.py` above, or of a plugin."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import TEST_SUPPORT, Kind
from callsite.facts.files import HOLE, shared_key
from callsite.models.pytest.names import FIXTURE
from callsite.models.python_names import units_of
from callsite.models.written import argument, assigned_to, outside_names, strings_in
from callsite.resolve import evaluation, hierarchy, modules, scopes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Ref

CONFTEST = "conftest.py"


def fixture_name(w: World, function: Symbol) -> str | None:
    """Returns the name by which tests ask for a function, or None if it is no fixture."""
    for decorator in function.definition.decorators if function.is_function else ():
        called = decorator.callee if type(decorator) is x.Call else decorator
        if any(re.fullmatch(FIXTURE, name.removesuffix("()")) for name in outside_names(w, function.unit, called)):
            given = argument(decorator, None, "name") if type(decorator) is x.Call else None
            return function.name if given is None else next(iter(strings_in(w, function.unit, given)), "")
    return None


def nearest(w: World, asker: Symbol, name: str) -> list[Symbol]:
    """Returns what a test, a class or a module gets by a name. A fixture gets the one that it overrides."""
    for scope in _scopes_around(w, asker):
        if found := [each for known, each in _fixtures_of(w, scope) if known == name and each is not asker]:
            return found
    return []


def possible(w: World, asker: Symbol, name: str) -> list[Symbol]:
    """Returns the nearest fixtures, and those that override them for some of the tests on whose behalf it asks."""
    found = nearest(w, asker, name)
    own_name = fixture_name(w, asker)
    if own_name == name or (own_name is None and not asker.parent.is_class):
        return found
    for key in (name, HOLE):
        for other in w.published(shared_key(TEST_SUPPORT, key), asker.unit.language.family):
            if other not in found and fixture_name(w, other) == name and is_below(w, other, asker):
                found.append(other)
    return found


def automatic(w: World, test: Symbol) -> list[Symbol]:
    """Returns the fixtures that run for a test without being asked for."""
    return [
        fixture
        for scope in _scopes_around(w, test)
        for _, fixture in _fixtures_of(w, scope)
        if any(type(each) is x.Call and "autouse" in each.keywords for each in fixture.definition.decorators)
    ]


def is_below(w: World, fixture: Symbol, asker: Symbol) -> bool:
    """Whether a test that sees a fixture or a mark may also run the asker."""
    if asker.parent.is_class:
        cls = fixture if fixture.is_class else fixture.parent
        return cls.is_class and bool(hierarchy.as_ancestor(w, Instance(cls), asker.parent))
    folder, _, file_name = asker.unit.path.rpartition("/")
    if file_name == CONFTEST:
        return fixture.unit.path.startswith(f"{folder}/".lstrip("/"))
    return asker in nearest(w, fixture, fixture_name(w, asker) or "")


def _scopes_around(w: World, asker: Symbol) -> Iterator[Symbol]:
    scope = asker
    while scope.kind != Kind.MODULE:
        if scope.is_class:
            line = hierarchy.ancestors(w, scope)
            yield from (each.cls for each in line if type(each) is Instance and not each.cls.unit.is_stub)
        scope = scope.parent
    yield from w.memo.get((asker.unit, "pytest modules"), _modules_around, w, asker.unit)


def _modules_around(w: World, unit: Unit) -> tuple[Symbol, ...]:
    folders = unit.folder.split("/") if unit.folder else []
    paths = ("/".join([*folders[:depth], CONFTEST]) for depth in range(len(folders), -1, -1))
    units = list(dict.fromkeys([unit, *filter(None, map(w.unit, paths))]))
    for loader in units:
        units += [plugin for plugin in _plugins_of(w, loader) if plugin not in units]
    return tuple(each.symbol(0) for each in units)


def _plugins_of(w: World, unit: Unit) -> list[Unit]:
    """A plugin that is listed later overrides the earlier ones."""
    names = [name for value in assigned_to(w, unit.symbol(0), "pytest_plugins") for name in strings_in(w, unit, value)]
    return [plugin for name in reversed(names) for plugin in units_of(w, modules.module(w, unit, name))]


def _fixtures_of(w: World, scope: Symbol) -> tuple[tuple[str, Symbol], ...]:
    return w.memo.get((scope, "pytest fixtures"), _find_fixtures, w, scope)


def _find_fixtures(w: World, scope: Symbol) -> tuple[tuple[str, Symbol], ...]:
    """Finds those that a class or a module defines or imports, each after its name."""
    found: list[tuple[str, Symbol]] = []
    for member in w.all_own_members(scope):
        if member.kind != Kind.ALIAS and not member.definition.decorators:
            continue
        for named in scopes.follow(w, [member], scopes.Want.VALUE):
            if type(named) is Ref and (name := fixture_name(w, named.symbol)):
                found.append((member.name if name == named.symbol.name else name, named.symbol))
    for wildcard in reversed(scope.definition.wildcards):
        for unit in units_of(w, evaluation.evaluate(w, scope.unit, wildcard)):
            known = {name for name, _ in found}
            found += [each for each in _fixtures_of(w, unit.symbol(0)) if each[0] not in known]
    return tuple(dict.fromkeys(found))
