"""Reads how mapped classes and their fields are declared, and finds those that are named only by a string."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import Expr, Want
from callsite.facts.files import DERIVED_CLASSES, FIELDS_BY_WORD, HOLE, shared_key
from callsite.resolve import evaluation, hierarchy, members, modelled
from callsite.resolve.exposure_sites import alternatives
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWN, Class, Instance, Outside, Ref, Value, Values, merge


def last_name(dotted: str) -> str:
    return dotted.rpartition(".")[2]


def positional(call: x.Invocation) -> tuple[Expr, ...]:
    return call.arguments[: len(call.arguments) - len(call.keywords)]


def written_name(unit: Unit, expr: Expr | None) -> str:
    """Returns the last name in an expression such as `models.CASCADE`. It is empty for any other kind."""
    if type(expr) is x.Local:
        expr = unit.slots[expr.slot]
    return expr.name if type(expr) is x.Name or type(expr) is x.Member else ""


def text_of(expr: Expr | None) -> str | None:
    """Returns the content of a string that is written in full."""
    return expr.text if type(expr) is x.Literal and expr.text and HOLE not in expr.text else None


def items_of(expr: Expr | None) -> Iterator[Expr]:
    """Yields what is written in a list, a tuple or a set, at any depth, and a dict's keys. Else it yields `expr`."""
    if type(expr) is x.Typed and type(expr.name) is x.Standard and expr.arguments:
        yield from items_of(expr.arguments[0])
    elif type(expr) is x.Union or type(expr) is x.Tuple:
        for item in expr.options if type(expr) is x.Union else expr.items:
            yield from items_of(item)
    elif type(expr) is x.Call and type(expr.callee) is x.Member and expr.callee.name == "__add__":
        for side in (expr.callee.owner, *expr.arguments):
            yield from items_of(side)
    elif type(expr) is x.IfDefined:
        yield from items_of(expr.otherwise)
    elif expr is not None:
        yield expr


def texts_in(expr: Expr | None) -> list[str]:
    return [text for item in items_of(expr) if (text := text_of(item))]


def calls_assigned_to(field: Symbol) -> list[x.Call]:
    written = alternatives(field.unit, field.definition.value or x.NOTHING)
    return [each for each in written if type(each) is x.Call]


def base_named(w: World, cls: Symbol, pattern: re.Pattern[str]) -> Outside | None:
    """Returns the first of a class's ancestors in a library whose name fits."""
    return next((base for base in modelled.outside_bases(w, cls) if pattern.fullmatch(base.name)), None)


def own_ancestors(w: World, cls: Symbol) -> list[Symbol]:
    """Returns a class and its ancestors in the project, in the order of lookup."""
    line = hierarchy.ancestors(w, cls)
    return [each.cls for each in line if type(each) is Instance and not each.cls.unit.is_stub]


def declared(w: World, cls: Symbol, name: str) -> list[Symbol]:
    return [each.symbol for each in members.declared(w, cls, name, Want.VALUE, False) if type(each) is Ref]


def setting(w: World, cls: Symbol, name: str) -> Values:
    """Returns what a class's own or inherited attribute is assigned, such as a view's `model`."""
    return merge([evaluation.held_by(w, each) for each in declared(w, cls, name) if each.kind == Kind.FIELD])


def text_setting(w: World, cls: Symbol, name: str) -> str | None:
    return next((text_of(each.definition.value) for each in declared(w, cls, name)), None)


def subclass_declares(w: World, receiver: Value, name: str) -> bool:
    """Whether the receiver may be of a subclass that has a member of this name of its own."""
    instance = receiver.instance if type(receiver) is Class and not receiver.is_named else receiver
    if type(instance) is not Instance:
        return False
    return any(
        type(subclass) is Instance and not member.flags & Flag.ON_INSTANCE
        for subclass in hierarchy.subclasses(w, instance.cls)
        for member in (w.own_members(subclass.cls, name) if type(subclass) is Instance else ())
    )


def instances_of(classes: Values) -> Values:
    """Returns an instance of each of these classes, and an unknown for whatever else is among them."""
    return merge([(_instance_of(each),) for each in classes])


def _instance_of(cls: Value) -> Value:
    if type(cls) is Class and type(cls.instance) in (Instance, Outside):
        return cls.instance
    if type(cls) is Outside and not cls.is_instance and last_name(cls.name)[:1].isupper():
        return Outside(cls.name, is_instance=True)
    return UNKNOWN


def classes_named(w: World, unit: Unit, name: str) -> list[Symbol]:
    """Returns the project's classes with bases whose name is this one, in any case."""
    return w.published(shared_key(DERIVED_CLASSES, name.lower()), unit.language.family)


def nearest(classes: list[Symbol], unit: Unit) -> list[Symbol]:
    """Keeps those of some namesakes whose paths share most with a file's."""
    shared = [_shared_parts(cls.unit.path, unit.path) for cls in classes]
    most = max(shared, default=0)
    return [cls for cls, count in zip(classes, shared, strict=True) if count == most]


def _shared_parts(path: str, other: str) -> int:
    return sum(takewhile(bool, (one == two for one, two in zip(path.split("/"), other.split("/"), strict=False))))


def fields_with_word(w: World, unit: Unit, word: str) -> list[Symbol]:
    """Returns the fields whose declarations hold a capitalised name or a string."""
    return w.published(shared_key(FIELDS_BY_WORD, word), unit.language.family)


def is_instance_of(w: World, row: Value, classes: Values) -> bool:
    """Whether a row is of the class of one of these instances, or of a subclass."""
    return any(hierarchy.distance(w, row, each) is not None for each in classes if type(each) in (Instance, Outside))
