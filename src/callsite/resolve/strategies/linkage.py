"""Which of the project's namesakes a file means, where files are included as text and a linker joins the rest."""

from __future__ import annotations

from callsite.facts.definitions import DECLARED_IN_BLOCK, Flag, Kind
from callsite.facts.expressions import Want
from callsite.facts.files import ALIASES, shared_key
from callsite.facts.locating import InFile, InNamespace
from callsite.resolve import modules, scopes, spelling
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Module, Outside, Values

_PROTOTYPE = Flag.DECLARATION | Flag.EXPORTED


def visible(w: World, unit: Unit, namespace: str, name: str, want: int) -> Values:
    """What the file and its includes declare, with the bodies of their prototypes. A library's namesake is among the
    answers where another build, or another program, would mean that."""
    key = shared_key(namespace, name)
    paths = w.publishers(key)
    if not paths:
        return _opened_by_macro(w, unit, namespace, name, want)
    included = included_by(w, unit) if list(paths) != [unit.path] else paths
    seen = _fitting(_published(w, unit, key, [path for path in paths if path in included]), want)
    is_complete = bool(seen) and not any(_is_prototype(each) or each.definition.is_weak for each in seen)
    others = [] if is_complete else [path for path in paths if path not in included]
    unseen = _fitting(_published(w, unit, key, others), want)
    if seen:
        chosen = seen + _bodies(w, seen, unseen)
        is_sure = len(chosen) > 1 or spelling.suggests_a_macro(name) or not chosen[0].flags & Flag.CONDITIONAL
    else:
        chosen, is_sure = _undeclared(unit, unseen)
        is_sure = is_sure or bool(namespace) or shared_key(DECLARED_IN_BLOCK, name) in unit.published
    values = scopes.follow(w, _unhidden(chosen, want), want)
    return values if is_sure or not values else (*values, Outside(name))


def _opened_by_macro(w: World, unit: Unit, namespace: str, name: str, want: int) -> Values:
    """Where a macro opens a namespace, what follows it is published without that part of its name."""
    separator = unit.rules.namespace_separator
    parts = namespace.split(separator) if namespace and separator else []
    for count in range(len(parts), 0, -1):
        if w.publishers(shared_key(separator.join(parts[:count]), ALIASES)):
            if w.publishers(shared_key(f"{namespace}{separator}{name}", "")):
                return ()
            found = modules.member(w, Module(InNamespace(separator.join(parts[count:])), unit), name, want)
            return tuple([each for each in found if type(each) is not Outside])
    return ()


def _is_prototype(symbol: Symbol) -> bool:
    return symbol.flags & _PROTOTYPE == _PROTOTYPE


def _is_header(unit: Unit) -> bool:
    return bool(unit.definitions[0].flags & Flag.HEADER)


def _undeclared(unit: Unit, unseen: list[Symbol]) -> tuple[list[Symbol], bool]:
    """What a name may mean that no include declares, and whether it is sure to be one of those.

    A header sees what its includers have included before it, and the linker reaches whatever is exported.
    """
    chosen = [symbol for symbol in unseen if _is_header(unit) and _is_header(symbol.unit)]
    is_in_every_build = any(not symbol.flags & Flag.CONDITIONAL for symbol in chosen)
    chosen += [symbol for symbol in unseen if symbol.flags & Flag.EXPORTED and symbol not in chosen]
    return chosen, is_in_every_build or all(symbol.is_class for symbol in chosen)


def _published(w: World, asker: Unit, key: str, paths: list[str]) -> list[Symbol]:
    """Hundreds of files may each have a private function of one name, so only those in question are opened."""
    units = (unit for unit in map(w.unit, paths) if unit and unit.language.family == asker.language.family)
    return [unit.symbol(index) for unit in units for index in unit.published[key]]


def _fitting(symbols: list[Symbol], want: int) -> list[Symbol]:
    """A macro can stand for a type too."""
    return symbols and (scopes.wanted(symbols, want) or [symbol for symbol in symbols if symbol.kind == Kind.MACRO])


def _unhidden(symbols: list[Symbol], want: int) -> list[Symbol]:
    """A function or a variable hides a class, and a macro with no parameters only gives it another name."""
    proper = [symbol for symbol in symbols if symbol.kind in (Kind.FUNCTION, Kind.METHOD, Kind.VARIABLE)]
    if not proper or want == Want.TYPE:
        return symbols
    kept = [symbol for symbol in proper if symbol.is_function or not symbol.flags & Flag.DECLARATION] or proper[:1]
    macros = (symbol for symbol in symbols if symbol.kind == Kind.MACRO and not symbol.flags & Flag.CONSTANT)
    return kept + [macro for macro in macros if want == Want.CALLEE]


def _bodies(w: World, seen: list[Symbol], unseen: list[Symbol]) -> list[Symbol]:
    """The bodies that the linker may give to the prototypes. A body's own file nearly always includes its prototype."""
    headers = {symbol.unit.path for symbol in seen if _is_prototype(symbol)}
    bodies = [symbol for symbol in unseen if symbol.flags & _PROTOTYPE == Flag.EXPORTED]
    if len(bodies) < 2 or any(each.definition.is_weak for each in (*seen, *bodies)):
        return bodies
    return [body for body in bodies if not headers.isdisjoint(included_by(w, body.unit))] or bodies


def included_by(w: World, unit: Unit) -> frozenset[str]:
    """The paths of the file itself and of all that it includes, at any depth."""
    return w.memo.get((unit, "included"), _closure, w, unit)[0]


def _closure(w: World, unit: Unit) -> tuple[frozenset[str]]:
    paths, pending = {unit.path}, [unit]
    while pending:
        includer = pending.pop()
        for other in w.memo.get((includer, "includes"), _includes, w, includer):
            if other.path not in paths:
                paths.add(other.path)
                pending.append(other)
    return (frozenset(paths),)


def _includes(w: World, unit: Unit) -> tuple[Unit, ...]:
    found = (value for specifier in unit.definitions[0].includes for value in modules.module(w, unit, specifier))
    paths = (value.location.path for value in found if type(value) is Module and type(value.location) is InFile)
    return tuple(filter(None, map(w.unit, paths)))
