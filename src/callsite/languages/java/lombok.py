"""The members that Lombok writes, which much Java calls and no source shows."""

from __future__ import annotations

from collections.abc import Iterable

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.languages.class_based import instance_of
from callsite.languages.java.lowering import Lowering
from callsite.languages.java.types import BOOLEAN

_GETTERS = frozenset({"Getter", "Data", "Value"})
_SETTERS = frozenset({"Setter", "Data"})
_BUILDERS = frozenset({"Builder", "SuperBuilder"})


def is_lomboks(b: Lowering, name: Node) -> bool:
    """Whether the name of an annotation or a type binds to Lombok's, and not to a namesake such as Spring's `Value`."""
    written = b.text(name)
    if "." in written or written in b.imports:
        return b.imports.get(written, written).startswith("lombok.")
    package = "lombok.experimental" if written == "SuperBuilder" else "lombok"
    if package not in b.imported_packages:
        return False
    return all(each.type != "annotation_type_declaration" for each in b.declarations_named(written, name))


def _lombok_names(b: Lowering, annotations: Iterable[Node]) -> set[str]:
    names = [name for annotation in annotations for name in annotation.children_by_field_name("name")]
    return {b.text(name).rpartition(".")[2] for name in names if is_lomboks(b, name)}


def add_generated_members(b: Lowering, cls: Definition, annotations: list[Node]) -> None:
    class_marks = _lombok_names(b, annotations)
    written = dict(cls.members or {})
    members = [b.definitions[index] for indexes in written.values() for index in indexes]
    fields = [each for each in members if each.kind == Kind.FIELD and not each.flags & Flag.STATIC]
    own = instance_of(cls)

    def add(field: Definition, name: str, result: Expr | None, *taken: Expr | None) -> None:
        # Only a written method with as many parameters keeps Lombok from adding its own.
        namesakes = [b.definitions[index] for index in written.get(name, ())]
        if not any(each.kind == Kind.METHOD and len(each.parameters) == len(taken) for each in namesakes):
            b.implied(cls, field, name, result, *taken, flags=Flag.EXPORTED)

    for field in fields:
        marks = class_marks | _lombok_names(b, b.annotations.get(field.index, ()))
        is_flag = field.type == BOOLEAN
        stem = field.name[2:] if is_flag and field.name[:2] == "is" and field.name[2:3].isupper() else field.name
        stem = stem[:1].upper() + stem[1:]
        if marks & _GETTERS:
            add(field, ("is" if is_flag else "get") + stem, field.type)
        if marks & _SETTERS:
            add(field, "set" + stem, own, field.type)
        if "With" in marks:
            add(field, "with" + stem, own, field.type)
    if class_marks & _BUILDERS and "builder" not in written:
        builder = b.define(Kind.CLASS, cls.name + "Builder", flags=Flag.OPEN)
        for field in fields:
            b.implied(builder, field, field.name, instance_of(builder), None)
        b.implied(builder, cls, "build", own)
        b.implied(cls, cls, "builder", instance_of(builder), flags=Flag.STATIC)
        b.implied(cls, cls, "toBuilder", instance_of(builder))
