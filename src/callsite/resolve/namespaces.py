"""What files publish to each other under a namespace, and which of that a file can see."""

from __future__ import annotations

from callsite.facts.caseless import caseless_shared_key
from callsite.facts.definitions import Flag
from callsite.facts.expressions import Want
from callsite.facts.files import shared_key
from callsite.facts.library_paths import is_in_workspace, split_repository
from callsite.facts.locating import InNamespace
from callsite.resolve import repository_members, scopes, spelling, standard_names
from callsite.resolve.strategies import linkage
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    UNRESOLVED,
    Module,
    Outside,
    Ref,
    Values,
    merge,
)


def with_other_parts(w: World, own: list[Symbol], name: str, want: int) -> Values:
    """A prototype's body, further overloads and a class's other parts are in the files that share its namespace."""
    found = scopes.follow(w, own, want, among_namesakes=True)
    unit = own[0].unit
    may_be_a_part = unit.rules.overloading or unit.rules.merged_declarations or own[0].flags & Flag.DECLARATION
    if not may_be_a_part or (namespace := _namespace_of(own[0])) is None:
        return found
    found = merge([published(w, unit, namespace, name, want), found])
    return found[:1] if unit.rules.merged_declarations and _are_parts(found) else found


def _namespace_of(symbol: Symbol) -> str | None:
    """The namespace in which a definition is published under its own name."""
    index, suffix = symbol.definition.index, shared_key("", symbol.name)
    published = symbol.unit.published
    return next(
        (key.removesuffix(suffix) for key in published if key.endswith(suffix) and index in published[key]), None
    )


def _are_parts(found: Values) -> bool:
    """Whether they are parts of one class, and not whole classes that only share a name."""
    return all(
        type(part) is Ref and part.symbol.is_class and part.symbol.definition.extended is not None for part in found
    )


def by_wildcard(w: World, unit: Unit, namespace: str, name: str, want: int) -> Values:
    found = published(w, unit, namespace, name, want)
    found = found or standard_names.in_stubs(w, unit, _dotted(unit, namespace), name, want)
    if not found and namespace and unit.rules.relative_namespaces:
        inner = namespace + unit.rules.namespace_separator + name
        if exists(w, unit, inner):
            return (Module(InNamespace(inner), unit),)
    return found


def member(w: World, unit: Unit, namespace: str, name: str, want: int) -> Values:
    if found := published(w, unit, namespace, name, want):
        return found
    separator = unit.rules.namespace_separator
    if not separator:
        return (UNRESOLVED,)
    inner = f"{namespace}{separator}{name}" if namespace else name
    if exists(w, unit, inner):
        return (Module(InNamespace(inner), unit),)
    if found := standard_names.in_stubs(w, unit, _dotted(unit, namespace), name, want):
        return found
    return (UNRESOLVED,) if _may_be_generated(w, unit, namespace, name) else (Outside(_dotted(unit, inner)),)


def _may_be_generated(w: World, unit: Unit, namespace: str, name: str) -> bool:
    """Whether a missing class is the project's own, but generated or in a language that we do not read.

    Projects also add to the namespaces of libraries, so it must start as the importer's folders do: `com/acme`.
    """
    if unit.is_stub or unit.rules.textual_includes or not spelling.suggests_a_class(name):
        return False
    owner = namespace.split(unit.rules.namespace_separator)[:2]
    is_own = len(owner) == 2 and f"/{'/'.join(owner)}/" in f"/{unit.folder}/"
    return is_own and bool(w.publishers(shared_key(namespace, "*")))


def published(w: World, unit: Unit, namespace: str, name: str, want: int) -> Values:
    if is_in_workspace(namespace):
        return _in_repository(w, unit, namespace, shared_key(split_repository(namespace)[1], name), want)
    if unit.is_in_workspace:
        return _in_repository(w, unit, unit.path, shared_key(namespace, name), want)
    if unit.is_stub:
        return ()
    if unit.rules.textual_includes:
        return linkage.visible(w, unit, namespace, name, want)
    symbols = w.published(shared_key(namespace, name), unit.language.family)
    if unit.rules.ignores_case and want != Want.VALUE:
        key = caseless_shared_key(namespace, name, of_functions=want == Want.CALLEE)
        symbols += [each for each in w.published(key, unit.language.family) if each not in symbols]
    found = scopes.follow(w, _visible(w, unit, symbols) if len(symbols) > 1 else symbols, want, among_namesakes=True)
    if len(found) > 1 and all(type(each) is Ref and each.symbol.unit.rules.merged_declarations for each in found):
        return found[:1] if _are_parts(found) else found
    return found


def _in_repository(w: World, unit: Unit, place: str, key: str, want: int) -> Values:
    """Another repository of the workspace has namespaces of its own, though they may be named like the project's."""
    symbols = repository_members.published(w, place, key, unit.language.family)
    return scopes.follow(w, symbols, want, among_namesakes=True)


def _visible(w: World, unit: Unit, namesakes: list[Symbol]) -> list[Symbol]:
    """Those that the build shows to a file. A nearer class hides a farther one, while functions may be overloads."""
    paths = tuple(dict.fromkeys(symbol.unit.path for symbol in namesakes))
    if len(paths) == 1:
        return namesakes
    locator, kept = unit.language.locator, list[Symbol]()
    groups = w.memo.get((locator, unit.folder, paths), lambda: tuple(locator.visible(paths, unit.folder, w)))
    for group in map(set, groups):
        hidden = {len(symbol.definition.type_parameters) for symbol in kept if symbol.is_class}
        here = [symbol for symbol in namesakes if symbol.unit.path in group]
        kept += [each for each in here if not (each.is_class and len(each.definition.type_parameters) in hidden)]
    return kept or namesakes


def exists(w: World, unit: Unit, name: str) -> bool:
    return not unit.is_stub and bool(w.publishers(shared_key(name, "")))


def _dotted(unit: Unit, namespace: str) -> str:
    return namespace.replace(unit.rules.namespace_separator or ".", ".")
