"""How a language's own stubs amend the standard library that comes with callsite.

That library declares everything. The stubs restate the few definitions of which inference needs to know more, such as
what a list holds. A stub's definition takes the place of its namesake everywhere, and has the members that it omits
from that namesake.
"""

from __future__ import annotations

from callsite.facts.definitions import Flag, Kind
from callsite.resolve import hierarchy, scopes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Ref, Values


def omitted_name(w: World, unit: Unit, name: str) -> Values:
    """A name that needs no import, and that only the standard library declares."""
    library = _amended_module(w, unit, unit.language.standard_prefix)
    own = w.own_members(library.symbol(0), name) if library else []
    return tuple(each.ref for each in own if _is_offered(each))


def _is_offered(symbol: Symbol) -> bool:
    """Whether it exists when a program runs, and is not only there for the sake of other declarations."""
    return bool(symbol.flags & Flag.EXPORTED) and symbol.kind != Kind.ALIAS and not symbol.definition.is_optional


def with_omitted_member(w: World, instance: Instance, name: str) -> Instance | None:
    """An instance of a stub's class as the standard library declares it, if only that has a member of this name."""
    cls = instance.cls
    whole = amended_class(w, cls)
    if whole is None or not w.own_members(whole, name):
        return None
    line = [each.cls for each in hierarchy.ancestors(w, cls) if type(each) is Instance]
    if any(w.own_members(each, name) for each in (*line, hierarchy.root(w, cls)) if each):
        return None
    return Instance(whole, instance.arguments)


def amended_class(w: World, cls: Symbol) -> Symbol | None:
    """The standard library's own declaration of a stub's class."""
    return next(iter(w.memo.get((cls, "amended"), _amended_class, w, cls)), None)


def _amended_class(w: World, cls: Symbol) -> tuple[Symbol, ...]:
    library = _amended_module(w, cls.unit, cls.unit.stub_prefix or "")
    indexes = (library.definitions[0].members or {}).get(cls.name, ()) if library else ()
    found = scopes.follow(w, [library.symbol(index) for index in indexes], scopes.Want.TYPE) if library else ()
    return tuple(each.symbol for each in found if type(each) is Ref and each.symbol.is_class and each.symbol is not cls)


def _amended_module(w: World, unit: Unit, prefix: str) -> Unit | None:
    path = unit.language.locator.bundled_module(prefix.removesuffix("."))
    return w.library(path) if path else None
