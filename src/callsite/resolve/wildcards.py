"""Names that a scope takes from a wildcard import, and those that a later one may replace."""

from __future__ import annotations

from callsite.facts.definitions import Kind
from callsite.facts.expressions import Want
from callsite.facts.locating import InFile, InFolder, InNamespace, shadow_name
from callsite.resolve import evaluation, library_packages, members, modules, namespaces, scopes, standard_names
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    UNRESOLVED,
    Module,
    Outside,
    Ref,
    Super,
    Unknown,
    Value,
    Values,
    merge,
)

MAX_LIBRARY_WILDCARDS = 1000
MAX_LIBRARY_WILDCARD_DEPTH = 16
"""How many wildcard imports a library's module may reach through others, and through how many in a row."""

_AMBIGUOUS_SOURCE = Unknown(UNRESOLVED.reason)
"""Stands among the sources of a wildcard import beside modules that it only may name."""


def with_shadows(w: World, scope: Symbol, own: list[Symbol], found: Values, name: str, want: int) -> Values:
    """Adds what a later wildcard import may put in a definition's place.

    A source whose members we cannot list casts doubt on the module's own definitions, and not on its other imports.
    """
    rules = scope.unit.rules
    if not scope.definition.wildcards or not (rules.wildcards_export or rules.explicit_exports):
        return found
    for later in w.own_members(scope, shadow_name(name)):
        doubts: list[Value] = []
        found = merge([found, imported(w, later, name, want, doubts)])
        if any(symbol.kind != Kind.ALIAS for symbol in own):
            found = merge([found, tuple(doubts)])
    return found


def imported(w: World, scope: Symbol, name: str, want: int, doubts: list[Value]) -> Values:
    """`doubts` collects what the name would be, if it came from a source whose members we cannot list."""
    unit = scope.unit
    if unit.is_library and w.memo.get((scope, "excess"), _excess, w, scope):
        doubts.append(UNRESOLVED)
        return ()
    groups: list[Values] = []
    sources = w.memo.get((scope, "wildcards"), _wildcard_sources, w, scope)
    for source in sources:
        if type(source) is Module and type(source.location) is InNamespace:
            found = namespaces.by_wildcard(w, unit, source.location.name, name, want)
            if found and not (unit.rules.overloading and want == Want.CALLEE):
                return found
        else:
            earlier_doubts = len(doubts)
            found = _from_source(w, unit, source, name, want, doubts)
            if not found and unit.rules.wildcards_export and any(groups):
                found = tuple(doubts[earlier_doubts:])  # a later import replaces what an earlier one bound
        groups.append(found)
    found = merge(groups)
    return (*found, UNRESOLVED) if found and _AMBIGUOUS_SOURCE in sources else found


def _excess(w: World, scope: Symbol) -> tuple[Symbol, ...]:
    """The module at which a library's wildcard imports go past a limit, after which none of them is followed.

    They are counted before their files are opened. The count depends on the library alone, and not on the name that is
    looked for or on what has been read so far.
    """
    level, seen, count = [scope], {scope}, 0
    for _ in range(MAX_LIBRARY_WILDCARD_DEPTH):
        count += sum(len(each.definition.wildcards) for each in level)
        if count > MAX_LIBRARY_WILDCARDS or not level:
            break
        sources = (source for each in level for source in w.memo.get((each, "wildcards"), _wildcard_sources, w, each))
        units = (
            w.unit(each.location.path) for each in sources if type(each) is Module and type(each.location) is InFile
        )
        modules_reached = dict.fromkeys(unit.symbol(0) for unit in units if unit)
        level = [each for each in modules_reached if each.definition.wildcards and each not in seen]
        seen.update(level)
    return tuple(level[:1])


def _from_source(w: World, unit: Unit, source: Value, name: str, want: int, doubts: list[Value]) -> Values:
    if type(source) is Module and type(source.location) is InFolder:
        return library_packages.member(w, unit.language, source.location.path, name, want)
    if type(source) is Module:
        other = w.unit(source.location.path) if type(source.location) is InFile else None
        if other is None:
            return ()
        return w.memo.get((other, name, want, True), modules.in_file, w, other, name, want, True)
    if type(source) is Outside:
        doubts.append(Outside(f"{source.name}.{name}", source.steps + 1))
        return standard_names.in_stubs(w, unit, source.name, name, want)
    if type(source) is Unknown:
        doubts.append(source)
        return ()
    if type(source) is Ref and source.symbol.kind in (Kind.MODULE, Kind.NAMESPACE):
        return scopes.of_namespace(w, source.symbol, name, want)
    if type(source) is Super:
        found = _inherited(w, source, name, want)
    else:
        found = members.of_values(w, unit, (source,), name, want)
    return tuple(each for each in found if type(each) is Ref)


def _inherited(w: World, above: Super, name: str, want: int) -> Values:
    """A name is looked up in a class's own ancestors alone. A call of `super` would ask its subclasses too, whose
    bases are such names, and so would go round and round."""
    instance, skipped = above.instance, above.skipped
    found = members.declared(w, instance.cls, name, want, False, skipped)
    found = found or members.declared(w, instance.cls, name, want, True, skipped)
    return tuple(members.reached(w, each, instance, instance) for each in found)


def _wildcard_sources(w: World, scope: Symbol) -> Values:
    sources: list[Value] = []
    for expr in scope.definition.wildcards:
        values = evaluation.evaluate(w, scope.unit, expr)
        sources += [_AMBIGUOUS_SOURCE if each is UNRESOLVED and len(values) > 1 else each for each in values]
    return tuple(sources)
