"""What an installed library declares for an `Outside` name.

An outside value keeps the name that the project wrote, by which models and flow know it. Its declaration is a value in
the library's own units, and is consulted where no model answers. Without one, every function here returns nothing.
"""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.definitions import DATA_KINDS, Kind
from callsite.facts.expressions import Expr, Member, Want
from callsite.resolve import calls, evaluation, library_globals, members, modules
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    MISSING,
    Class,
    Instance,
    Module,
    Outside,
    Ref,
    Unknown,
    Value,
    Values,
    is_vague,
    merge,
)


def named(w: World, unit: Unit, name: str, steps: int, want: int) -> Values:
    """The definitions that a dotted name binds to. At least its last `steps` parts are members, and not the module."""
    if not w.sees_libraries(unit):
        return ()
    return w.memo.get((unit.language, unit.folder, name, steps, want, "declared"), _named, w, unit, name, steps, want)


def _named(w: World, unit: Unit, name: str, steps: int, want: int) -> Values:
    parts = name.split(".")
    if "(" in name or (_is_standard(unit, parts[0]) and not unit.language.locator.bundles_standard_modules):
        return ()
    for found, path in _starts(w, unit, parts, steps, want):
        for position, part in enumerate(path, 1):
            owners = tuple(each for each in evaluation.values_of(w, found) if type(each) is not Outside)
            found = _members(w, unit, owners, part, want if position == len(path) else Want.ANY)
        # A member that its class is only presumed to have goes by this very name, which declares nothing.
        if found := tuple(each for each in found if type(each) is not Outside or each.name != name):
            return found
    return ()


def _starts(w: World, unit: Unit, parts: list[str], steps: int, want: int) -> Iterator[tuple[Values, list[str]]]:
    """Yields each module or global that a dotted name may start with, and the members that follow it."""
    for length in range(max(1, len(parts) - steps), 0, -1):
        if (location := w.library_module(unit, ".".join(parts[:length]))) is not None:
            yield (Module(location, unit),), parts[length:]
    yield library_globals.named(w, unit, parts, want)


def _is_standard(unit: Unit, package: str) -> bool:
    """Whether the language's own stubs speak for a package, though a backport of it may be installed."""
    if unit.language.locator.installs_standard_modules:
        return False
    return package in unit.rules.standard_modules or package in unit.rules.interface_modules


def is_described_by_stubs(w: World, unit: Unit, specifier: str) -> bool:
    """Whether a library must see a module as the project does, so that the two agree on its types."""
    is_named_as_written = _is_standard(unit, specifier.partition(".")[0]) and not unit.is_bundled
    return is_named_as_written or w.stub(unit.language, specifier) is not None


def _members(w: World, unit: Unit, owners: Values, name: str, want: int) -> Values:
    """What the owners declare under a name. It is empty if none is known to declare it."""
    found = members.of_values(w, unit, owners, name, want) if owners else ()
    if not _is_known(found) and (defaults := _default_exports(w, unit, owners)):
        found = members.of_values(w, unit, defaults, name, want)
    return found if _is_known(found) else ()


def _is_known(found: Values) -> bool:
    return any(type(each) is not Unknown for each in found)


def _default_exports(w: World, unit: Unit, owners: Values) -> Values:
    """A default import goes by the name of its module, so that name may mean either."""
    name = unit.rules.default_export
    found = [modules.member(w, each, name, Want.VALUE) for each in owners if type(each) is Module and name]
    return tuple(each for each in evaluation.values_of(w, merge(found)) if type(each) is not Module) if found else ()


def of_type(w: World, unit: Unit, written: Outside, arguments: tuple[Values, ...]) -> Values:
    """The values that have a library's type, with these type arguments."""
    found = written.declaration or named(w, unit, written.name, written.steps, Want.TYPE)
    if not found:
        return ()
    types = evaluation.values_of(w, found)
    instances = evaluation.instances(w, _default_exports(w, unit, types) or types, arguments)
    return () if all(map(is_vague, instances)) else instances


def value_of(w: World, unit: Unit, outside: Outside) -> Values:
    """What an outside value is, in terms of its library's classes and functions."""
    if outside.is_instance:
        return outside.declaration or of_type(w, unit, Outside(outside.name, 1), ())
    found = outside.declaration or named(w, unit, outside.name, outside.steps, Want.VALUE)
    return evaluation.values_of(w, found) if found else ()


def callee(w: World, unit: Unit, called: Outside) -> Values:
    """What calling an outside value calls."""
    values = value_of(w, unit, called)
    values = values and (_default_exports(w, unit, values) or values)
    if any(type(each) is Module for each in values):
        values = merge([calls.called_module(w, each) if type(each) is Module else (each,) for each in values])
    return tuple(each for each in values if not _is_namespace(each))


def _is_namespace(value: Value) -> bool:
    """One may share the name of the function that is called."""
    return type(value) is Ref and value.symbol.kind == Kind.NAMESPACE


def member(w: World, unit: Unit, owner: Outside, name: str, want: int) -> Values:
    """What a library declares as a member of an outside value, with any doubt that the project's classes cast on it."""
    return _members(w, unit, value_of(w, unit, owner), name, want)


def inherited(w: World, line: Values, receiver: Value, name: str, want: int) -> tuple[Outside, Values] | None:
    """The first of a class's outside ancestors that declares a member, with the member as `receiver` has it.

    None if none declares it, or if an ancestor that was not read comes first.
    """
    for base in line:
        if type(base) is Outside:
            if not base.declaration:
                return None
            if found := of_base(w, base, receiver, name, want):
                return base, found
    return None


def of_base(w: World, base: Outside, receiver: Value, name: str, want: int) -> Values:
    """The members of a name that an outside base declares, leaving out those which every class has."""
    groups: list[Values] = []
    for instance in base.declaration:
        if type(instance) is Instance:
            is_static = type(receiver) is Class and instance.cls.unit.rules.separate_statics
            found = members.declared(w, instance.cls, name, want, is_static)
            if any(type(each) is Ref and each.symbol.unit.is_library for each in found):
                groups.append(tuple(members.reached(w, each, instance, receiver) for each in found))
    return tuple(each for each in merge(groups) if each is not MISSING)


def is_data(declaration: Values) -> bool:
    """Whether it declares a variable, a field or a property, whose value need not be the library's."""
    return any(type(each) is Ref and each.symbol.kind in DATA_KINDS for each in declaration)


def field_name(w: World, unit: Unit, expr: Expr) -> str | None:
    """The outside name of the library's field that an expression names, whatever type is declared for it."""
    if type(expr) is not Member or not w.sees_libraries(unit):
        return None
    for found in members.of_values(w, unit, evaluation.evaluate(w, unit, expr.owner), expr.name, Want.VALUE):
        if type(found) is Outside and is_data(found.declaration):
            return found.name
        if type(found) is Ref and found.symbol.unit.is_library and is_data((found,)):
            return found.symbol.outside_name
    return None


def is_outside(symbol: Symbol) -> bool:
    """Whether it is neither the project's nor that of another repository in its workspace."""
    return symbol.unit.is_stub and not symbol.unit.is_in_workspace


def is_librarys(value: Value) -> bool:
    """Whether it is a class, an instance, a function or a module of a library."""
    if type(value) is Class:
        return is_librarys(value.instance)
    if type(value) is Instance:
        return value.cls.unit.is_library
    if type(value) is Ref:
        return value.symbol.unit.is_library
    return type(value) is Module


def read(w: World, member: Outside) -> Values:
    """What reading a member gives. It keeps its outside name unless it holds something that is not the library's."""
    if member.is_instance or not is_data(member.declaration):
        return (member,)
    held = evaluation.values_of(w, member.declaration)
    others = tuple(each for each in held if not is_librarys(each) and not is_vague(each))
    return others if others and len(others) == len(held) else (*others, member)
