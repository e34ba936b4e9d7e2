"""What the files of another repository publish to each other, and what that means for values inferred from its code."""

from __future__ import annotations

from callsite.facts.definitions import DATA_KINDS, Flag
from callsite.facts.files import MEMBERS, WRITES_BY_NAME, WRITES_BY_OWNER, module_name, shared_key
from callsite.facts.library_paths import PUBLISHERS, search_in, split_repository
from callsite.resolve import hierarchy, libraries, results
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance


def published(w: World, place: str, key: str, family: str) -> list[Symbol]:
    """Returns the definitions with a key, in the repository that holds a library path."""
    files = filter(None, map(w.library, _publishers(w, place, key)))
    units = [unit for unit in files if unit.language.family == family]
    # Another process may have synced the repository since it was searched, so a file may have lost the key.
    return [unit.symbol(index) for unit in units for index in unit.published.get(key, ())]


def published_by_package(w: World, namespace: str, key: str, family: str) -> list[Symbol]:
    """Returns those of the files in one namespace, which is given as a library path."""
    own = shared_key(split_repository(namespace)[1], "*")
    return [each for each in published(w, namespace, key, family) if own in each.unit.published]


def _publishers(w: World, place: str, key: str) -> tuple[str, ...]:
    search = search_in(split_repository(place)[0], PUBLISHERS, key)
    return w.memo.get((_publishers, search), lambda: tuple(w.library_files.names_in(search)))


def may_give_more(w: World, symbol: Symbol) -> bool:
    """Whether a definition with no declared type may give more than its own code says.

    It may if its repository assigns to its name or overrides it.
    """
    unit, owner = symbol.unit, symbol.parent
    is_inferred = symbol.definition.type is None and (symbol.is_function or symbol.kind in DATA_KINDS)
    if not is_inferred or symbol.flags & Flag.CONSTANT or not symbol.definition.is_symbol:
        return False
    if not results.may_differ(unit):
        return False
    if unit.rules.assignable_members:
        owner_name = owner.name if owner.definition.index else module_name(unit.path)
        keys = shared_key(WRITES_BY_NAME, symbol.name), shared_key(WRITES_BY_OWNER, owner_name)
        if any(_publishers(w, unit.path, key) for key in keys):
            return True
    return owner.is_class and bool(w.memo.get((symbol, "overridden there"), _overriding_classes, w, symbol))


def _overriding_classes(w: World, member: Symbol) -> tuple[Symbol | None, ...]:
    """None stands for too many to tell."""
    unit, key = member.unit, shared_key(MEMBERS, member.name)
    if len(_publishers(w, unit.path, key)) > libraries.MAX_SEARCHED_FILES:
        return (None,)
    others = (cls for cls in published(w, unit.path, key, unit.language.family) if cls is not member.parent)
    return tuple(cls for cls in others if hierarchy.as_ancestor(w, Instance(cls), member.parent))
