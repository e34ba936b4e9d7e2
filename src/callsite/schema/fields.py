"""The fields of the record types as data, from which each store's DDL and the JSON forms are generated."""

from __future__ import annotations

from enum import StrEnum
from types import UnionType
from typing import NamedTuple, get_args, get_origin

from callsite.schema.records import (
    CodeIndexSnapshot,
    CodeObject,
    CodeOpenSite,
    CodeRelation,
    CodeString,
    CodeText,
    Record,
)

RECORD_TYPES: dict[str, type[Record]] = {
    "snapshot": CodeIndexSnapshot,
    "object": CodeObject,
    "relation": CodeRelation,
    "open_site": CodeOpenSite,
    "string": CodeString,
    "text": CodeText,
}
KIND_FIELDS: dict[type, str] = {CodeObject: "object_kind", CodeRelation: "relation_kind"}


class Field(NamedTuple):
    name: str
    json_name: str
    holds: type
    """`int`, `bool`, `str`, a vocabulary, `tuple` for a list of strings, or `dict` for counts by name."""
    optional: bool
    only: tuple[StrEnum, ...]
    """The kinds of record that may have it. Empty means all."""
    meaning: str

    @property
    def is_id(self) -> bool:
        """Whether the field holds an object's id.

        That is an integer in Python and SQLite, and sixteen hexadecimal digits in JSON.
        """
        return self.name.endswith("_id")


def fields_of(record_type: type) -> tuple[Field, ...]:
    return _FIELDS.get(record_type) or _FIELDS.setdefault(record_type, _declared(record_type))


def _declared(record_type: type) -> tuple[Field, ...]:
    found = []
    for name, annotation in record_type.__annotations__.items():
        declared, about = get_args(annotation)
        optional = isinstance(declared, UnionType)
        holds = get_args(declared)[0] if optional else declared
        json_name = about.json or _camel_case(name)
        found.append(Field(name, json_name, get_origin(holds) or holds, optional, about.only, about.meaning))
    return tuple(found)


def _camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


_FIELDS: dict[type, tuple[Field, ...]] = {}
