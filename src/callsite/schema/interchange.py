"""Records as JSON: writing them, reading and validating them, and their JSON Schema."""

from __future__ import annotations

from enum import StrEnum
from hashlib import blake2b
from typing import Any

from callsite.schema.fields import KIND_FIELDS, RECORD_TYPES, Field, fields_of
from callsite.schema.keys import ID_BYTES, id_text
from callsite.schema.records import FORMAT_VERSION, CodeIndexSnapshot, CodeObject, CodeRelation, Record
from callsite.schema.refusals import Refusal

Json = dict[str, Any]

_ID_SCHEMA = {"type": "string", "pattern": "^[0-9a-f]{16}$"}
_TYPE_SCHEMAS: dict[type, Json] = {
    int: {"type": "integer"},
    bool: {"type": "boolean"},
    str: {"type": "string"},
    tuple: {"type": "array", "items": {"type": "string"}},
    dict: {"type": "object", "additionalProperties": {"type": "integer"}},
}
_RECORD_NAMES = {record_type: name for name, record_type in RECORD_TYPES.items()}
_ENVELOPE = ("record", "id", "snapshotId")


def to_json(record: Record, snapshot_id: str) -> Json:
    """The record as `export` prints it. Fields that are not set are left out."""
    body: Json = {}
    values: tuple[Any, ...] = record
    for field, value in zip(fields_of(type(record)), values, strict=True):
        if value is not None:
            body[field.json_name] = id_text(value) if field.is_id else list(value) if field.holds is tuple else value
    name = _RECORD_NAMES[type(record)]
    if isinstance(record, CodeIndexSnapshot):
        return {"record": name, **body}
    if isinstance(record, CodeObject):
        return {"record": name, "id": id_text(record.id), "snapshotId": snapshot_id, **body}
    if not isinstance(record, CodeRelation):
        return {"record": name, "snapshotId": snapshot_id, **body}
    site = f"{record.relation_kind} {record.in_id} {record.out_id} {record.path} {record.line} {record.column}"
    detail = f"{record.end_line} {record.end_column} {record.via} {record.field} {record.order}"
    relation_id = blake2b(f"{site} {detail}".encode(), digest_size=ID_BYTES).hexdigest()
    return {"record": name, "id": relation_id, "snapshotId": snapshot_id, **body}


def from_json(data: object) -> Record:
    """Refuses a record of an unknown kind, and one with a field that is unknown, ill-typed or not for its kind."""
    if not isinstance(data, dict) or not isinstance(name := data.get("record"), str) or name not in RECORD_TYPES:
        raise _invalid(f'a record is an object whose "record" is one of: {", ".join(RECORD_TYPES)}')
    record_type = RECORD_TYPES[name]
    if isinstance(version := data.get("formatVersion"), int) and version > FORMAT_VERSION:
        message = f"the records have format {version}, and this callsite reads {FORMAT_VERSION}. Upgrade callsite."
        raise Refusal("newer_format", message)
    fields = fields_of(record_type)
    if unknown := data.keys() - {field.json_name for field in fields} - set(_ENVELOPE):
        raise _invalid(f"{name} records have no field {min(unknown)!r}")
    values = {field.name: _read(field, data.get(field.json_name)) for field in fields}
    kind = values.get(KIND_FIELDS.get(record_type, ""))
    for field in fields:
        if field.only and values[field.name] is not None and kind not in field.only:
            raise _invalid(f"{field.json_name!r} is not allowed for the kind {kind}")
    return record_type(**values)


def json_schema() -> Json:
    """The JSON Schema of one line of an export."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A callsite record",
        "oneOf": [_record_schema(name, record_type) for name, record_type in RECORD_TYPES.items()],
    }


def _record_schema(name: str, record_type: type[Record]) -> Json:
    fields = fields_of(record_type)
    envelope: Json = {"record": {"const": name}}
    if record_type is not CodeIndexSnapshot:
        envelope["snapshotId"] = _TYPE_SCHEMAS[str]
    if record_type in KIND_FIELDS:
        envelope["id"] = _ID_SCHEMA
    kind = next((field.json_name for field in fields if field.name == KIND_FIELDS.get(record_type)), "")
    own = {field.json_name: _field_schema(field) | {"description": field.meaning} for field in fields}
    return {
        "type": "object",
        "description": record_type.__doc__,
        "properties": envelope | own,
        "required": [*envelope, *(field.json_name for field in fields if not field.optional)],
        "additionalProperties": False,
        "dependentSchemas": {
            field.json_name: {"properties": {kind: {"enum": [word.value for word in field.only]}}}
            for field in fields
            if field.only
        },
    }


def _field_schema(field: Field) -> Json:
    if issubclass(field.holds, StrEnum):
        return {"enum": [word.value for word in field.holds]}
    return _ID_SCHEMA if field.is_id else _TYPE_SCHEMAS[field.holds]


def _read(field: Field, value: Any) -> Any:
    if value is None:
        if field.optional:
            return None
        raise _invalid(f"{field.json_name!r} is missing")
    try:
        return _convert(field, value)
    except (TypeError, ValueError, OverflowError):
        raise _invalid(f"{field.json_name!r} cannot be {value!r:.80}") from None


def _convert(field: Field, value: Any) -> Any:
    if field.is_id:
        if len(raw := bytes.fromhex(value)) != ID_BYTES:
            raise ValueError
        return int.from_bytes(raw, signed=True)
    if issubclass(field.holds, StrEnum):
        return field.holds(value)
    if field.holds is tuple:
        return tuple(_checked(item, str) for item in _checked(value, list))
    if field.holds is dict:
        return {_checked(name, str): _checked(count, int) for name, count in _checked(value, dict).items()}
    return _checked(value, field.holds)


def _checked(value: Any, expected: type) -> Any:
    """Raises for a value of another type, and for one that JSON can spell but no store can hold."""
    if not isinstance(value, expected) or isinstance(value, bool) != (expected is bool):
        raise TypeError
    if isinstance(value, str):
        value.encode()
    elif isinstance(value, int):
        value.to_bytes(ID_BYTES, signed=True)
    return value


def _invalid(reason: str) -> Refusal:
    return Refusal("invalid_record", f"invalid record: {reason}")
