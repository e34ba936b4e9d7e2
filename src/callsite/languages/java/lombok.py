"""The members that Lombok writes, which much Java calls and no source shows."""

from __future__ import annotations

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.languages.class_based import instance_of
from callsite.languages.java.lowering import Lowering
from callsite.languages.java.types import BOOLEAN

_GETTERS = frozenset({"Getter", "Data", "Value"})
_SETTERS = frozenset({"Setter", "Data"})
_BUILDERS = frozenset({"Builder", "SuperBuilder"})


def add_generated_members(b: Lowering, cls: Definition, annotations: list[str]) -> None:
    written = dict(cls.members or {})
    members = [b.definitions[index] for indexes in written.values() for index in indexes]
    fields = [each for each in members if each.kind == Kind.FIELD and not each.flags & Flag.STATIC]
    own = instance_of(cls)

    def add(field: Definition, name: str, result: Expr | None, *taken: Expr | None) -> None:
        if not any(b.definitions[index].kind == Kind.METHOD for index in written.get(name, ())):
            b.implied(cls, field, name, result, *taken, flags=Flag.EXPORTED)

    for field in fields:
        marks = {*annotations, *b.annotations.get(field.index, ())}
        is_flag = field.type == BOOLEAN
        stem = field.name[2:] if is_flag and field.name[:2] == "is" and field.name[2:3].isupper() else field.name
        stem = stem[:1].upper() + stem[1:]
        if marks & _GETTERS:
            add(field, ("is" if is_flag else "get") + stem, field.type)
        if marks & _SETTERS:
            add(field, "set" + stem, own, field.type)
        if "With" in marks:
            add(field, "with" + stem, own, field.type)
    if not _BUILDERS.isdisjoint(annotations) and "builder" not in written:
        builder = b.define(Kind.CLASS, cls.name + "Builder", flags=Flag.OPEN)
        for field in fields:
            b.implied(builder, field, field.name, instance_of(builder), None)
        b.implied(builder, cls, "build", own)
        b.implied(cls, cls, "builder", instance_of(builder), flags=Flag.STATIC)
        b.implied(cls, cls, "toBuilder", instance_of(builder))
