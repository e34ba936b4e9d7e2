"""The attributes of a model and of its rows: fields' values, and the members that Django adds for relations."""

from __future__ import annotations

import re

from callsite.facts.files import shared_key, subclass_namespace
from callsite.models.django_orm import fields, querysets, registry
from callsite.models.orms import declarations, results
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWNS, Class, Instance, Outside, Ref, Value, Values

_MANAGERS = ("objects", "_default_manager", "_base_manager")
_LIBRARY_METHODS = results.names(
    "save delete refresh_from_db full_clean set_password check_password set_unusable_password has_usable_password"
    " get_username get_full_name has_perm has_perms email_user"
)
FIELD_METHOD = re.compile(r"get_(?P<shown>\w+)_display|get_(next|previous)_by_(?P<ordering>\w+)")


def attribute(w: World, found: Ref, held: Values) -> Values | None:
    receiver, symbol = found.receiver, found.symbol
    if receiver is None or type(receiver) not in (Instance, Class) or not symbol.definition.value:
        return None
    if type(receiver) is Class:
        managers = querysets.as_read(w, found, held)
        return None if managers is None or declarations.subclass_declares(w, receiver, symbol.name) else managers
    field = fields.of_class(w, symbol.parent, symbol.name)
    if field is None or declarations.subclass_declares(w, receiver, symbol.name):
        return None
    if field.class_name in fields.TO_ONE:
        rows = fields.related_rows(w, field)
        return None if rows == UNKNOWNS and symbol.definition.type is not None else rows
    if field.class_name in fields.TO_MANY:
        return querysets.related_managers(w, fields.related_rows(w, field))
    if symbol.definition.type is not None:
        return None
    return results.with_assigned_objects(w, found, fields.plain_value(w, field), () if field.is_custom else held)


def member_of_class(w: World, row: Value, name: str) -> Values | None:
    """Returns a manager that a model does not declare."""
    if name not in _MANAGERS:
        return None
    if type(row) is Instance and name == "_default_manager":
        return querysets.default_manager(w, row)
    return results.holder(querysets.MANAGER, (row,))


def member_of_row(w: World, unit: Unit, row: Value, class_name: str, name: str) -> Values | None:
    """Returns a member that a row has although its class does not declare it."""
    if type(row) is Instance:
        if (key := fields.with_key_name(w, row.cls, name)) is not None:
            return (results.added_by(key.symbol, UNKNOWNS),)
        if match := FIELD_METHOD.fullmatch(name):
            field = fields.of_class(w, row.cls, match["shown"] or match["ordering"])
            value = results.plain(w, unit, "str") if match["shown"] else (row,)
            return field and (results.added_by(field.symbol, (results.method(class_name, name, value),)),)
    if name.startswith("_") or name in ("pk", "id", "save", "delete", "refresh_from_db"):
        return None
    reverse = fields.reverse_relations(w, unit, row, name, in_query=False)
    return tuple(results.added_by(each.field.symbol, _reverse_value(w, each)) for each in reverse) or _child(
        w, row, name
    )


def _child(w: World, row: Value, name: str) -> Values | None:
    """A model that inherits from a concrete one is reached from that by its name in lower case."""
    if type(row) is not Instance or registry.is_abstract(w, row.cls):
        return None
    children = [Instance(cls) for cls in declarations.classes_named(w, row.cls.unit, name) if cls is not row.cls]
    return tuple(each for each in children if name.islower() and declarations.is_instance_of(w, each, (row,))) or None


def member_of_library_row(w: World, unit: Unit, row: Outside, name: str) -> Values | None:
    """Returns a member of a row such as a `User`. One that is only declared as that may be of a subclass."""
    if not row.is_declared or not w.publishers(shared_key(subclass_namespace(declarations.last_name(row.name)), "*")):
        if name in _LIBRARY_METHODS:
            return (results.method(row.name, name),)
    return member_of_row(w, unit, row, row.name, name)


def _reverse_value(w: World, reverse: fields.Reverse) -> Values:
    rows = (Instance(reverse.model),)
    return rows if reverse.field.class_name == "OneToOneField" else querysets.related_managers(w, rows)
