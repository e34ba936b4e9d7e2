"""Names outside the project: those that the stubs declare, and the members of a library's module or class."""

from __future__ import annotations

from callsite.facts.expressions import Want
from callsite.facts.files import extension_namespace, shared_key
from callsite.resolve import amendments, hierarchy, namespaces, scopes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    Outside,
    Ref,
    Values,
)


def named(w: World, unit: Unit, name: str, want: int = Want.TYPE) -> Values:
    return w.memo.get((unit.language, name, want), _named, w, unit, name, want)


def _named(w: World, unit: Unit, dotted: str, want: int) -> Values:
    module, _, name = dotted.rpartition(".")
    return in_stubs(w, unit, module, name, want) or (Outside(dotted),)


def class_named(w: World, unit: Unit, name: str | None) -> Symbol | None:
    found = named(w, unit, name) if name else ()
    return found[0].symbol if found and type(found[0]) is Ref and found[0].symbol.is_class else None


def in_stubs(w: World, unit: Unit, module: str, name: str, want: int) -> Values:
    stub = w.stub(unit.language, module)
    if stub is None:
        return ()
    found = scopes.follow(w, w.own_members(stub.symbol(0), name), want, among_namesakes=True)
    if found or stub.stub_prefix != unit.language.standard_prefix:
        return found
    return amendments.omitted_name(w, unit, name)


def of_outside(w: World, unit: Unit, owner: Outside, name: str, want: int) -> Values:
    """A member of a library's module or class, if its stub has one or the project adds one."""
    rules = unit.rules
    if owner.is_instance and rules.expando_members:
        key = shared_key(extension_namespace(owner.name.rpartition(".")[2]), name)
        added = w.published(key, unit.language.family)
        return tuple(each.ref for each in added if not hierarchy.extended(w, each.parent))
    if owner.is_instance:
        return ()
    if name == rules.default_export and not owner.steps:
        return (owner,)
    if owner.name in rules.global_objects:
        return namespaces.published(w, unit, rules.global_namespace or "", name, want)
    return in_stubs(w, unit, owner.name, name, want)
