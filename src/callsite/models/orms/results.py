"""The values that queries give: rows, containers of rows, and further queries.

A query holds its rows as its first argument, whether it is an `Outside` or an `Instance` of a class of the project.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeVar

from callsite.facts import expressions as x
from callsite.facts.expressions import Want
from callsite.facts.files import shared_key, subclass_namespace
from callsite.resolve import declarations, evaluation, hierarchy, members, standard_names, writes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWNS, Instance, Outside, Ref, Values, is_ours, merge

_T = TypeVar("_T")
_ADDED = "<added member>"


def names(text: str) -> frozenset[str]:
    """Returns the names in a text, which are apart by spaces."""
    return frozenset(text.split())


def by_name(table: Mapping[str, _T]) -> dict[str, _T]:
    """Takes a table whose keys are names apart by spaces, and returns it with an entry for each name."""
    return {name: entry for key, entry in table.items() for name in key.split()}


def standard(w: World, unit: Unit, class_name: str, *arguments: Values) -> Values:
    """Returns an instance of a class in the stubs, such as `list` or `Awaitable`."""
    cls = standard_names.class_named(w, unit, class_name)
    return UNKNOWNS if cls is None else (Instance(cls, arguments),)


def tuple_of(w: World, unit: Unit, *items: Values) -> Values:
    cls = standard_names.class_named(w, unit, unit.rules.tuple_class)
    return UNKNOWNS if cls is None else (Instance(cls, (merge(list(items)),), items=items),)


def plain(w: World, unit: Unit, class_name: str) -> Values:
    """Returns an instance of a built-in class or, for a dotted name, of a library's. It holds nothing."""
    if "." in class_name:
        declaration = declarations.of_type(w, unit, Outside(class_name, 1), ())
        return (Outside(class_name, is_instance=True, declaration=declaration),)
    return evaluation.evaluate(w, unit, x.Literal(class_name, None))


def holder(class_name: str, *held: Values) -> Values:
    """Returns an instance of one of a framework's classes, which may hand back what it holds."""
    return (Outside(class_name, is_instance=True, carries=True, arguments=held),)


def method(class_name: str, name: str, *held: Values) -> Outside:
    return Outside(f"{class_name}.{name}", members.MAX_OUTSIDE_STEPS, carries=True, arguments=held)


def held_in(value: Instance | Outside, position: int = 0) -> Values:
    return (value.arguments[position] if position < len(value.arguments) else ()) or UNKNOWNS


def with_assigned_objects(w: World, found: Ref, value: Values, held: Values) -> Values:
    """Until a row is loaded again, a column keeps what was assigned to it, which may be an object of the project."""
    return merge([value, tuple(filter(is_ours, writes.with_assigned(w, found, held)))])


def overrides_in_subclasses(w: World, unit: Unit, base_names: Iterable[str], name: str) -> Values:
    """Returns the members of this name that the project's subclasses of a library's classes declare."""
    keys = [shared_key(subclass_namespace(base), "*") for base in base_names]
    direct = [cls for key in keys for cls in w.published(key, unit.language.family) if cls.is_class]
    classes: list[Symbol] = [*direct]
    for cls in direct:
        classes += [each.cls for each in hierarchy.subclasses(w, cls) if type(each) is Instance]
    found = merge([members.declared(w, cls, name, Want.CALLEE, False) for cls in classes])
    return tuple(Ref(each.symbol, Instance(each.symbol.parent)) for each in found if type(each) is Ref)


def added_by(field: Symbol, value: Values) -> Ref:
    """Returns a member that an ORM adds for a field. Its sites refer to the field, and reading it gives `value`."""
    return Ref(field, Outside(_ADDED, is_instance=True, arguments=(value,)))


def added_value(found: Ref) -> Values | None:
    """Returns what a member that `added_by` gave holds, and None for any other."""
    receiver = found.receiver
    return held_in(receiver) if type(receiver) is Outside and receiver.name == _ADDED else None
