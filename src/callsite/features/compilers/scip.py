"""Reads a SCIP index, whichever program wrote it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlparse
from urllib.request import url2pathname

from callsite.schema.refusals import Refusal, missing_extra

# SCIP has no Python bindings, so these are the fields of scip.proto that we read. A `*` marks a repeated one.
_MESSAGES = {
    "ToolInfo": {"name": (1, "string")},
    "Metadata": {"tool_info": (2, "ToolInfo"), "project_root": (3, "string")},
    "SingleLineRange": {"line": (1, "int32"), "start": (2, "int32"), "end": (3, "int32")},
    "Occurrence": {
        "range": (1, "*int32"),
        "symbol": (2, "string"),
        "symbol_roles": (3, "int32"),
        "single_line_range": (8, "SingleLineRange"),
    },
    "Document": {"relative_path": (1, "string"), "occurrences": (2, "*Occurrence"), "position_encoding": (6, "int32")},
    "Index": {"metadata": (1, "Metadata"), "documents": (2, "*Document")},
}
_DEFINITION_ROLE = 1
_ENCODINGS = {1: "utf-8", 2: "utf-16-le", 3: "utf-32-le"}
_UNIT_BYTES = {"utf-8": 1, "utf-16-le": 2, "utf-32-le": 4}
# An index may state no encoding. Its writer then counts as the language that it is written in does.
_UTF16_TOOLS = ("typescript", "python", "java", "kotlin", "dotnet", "dart")

_FIELD = r"((?:[^ ]|  )+) "
_SYMBOL = re.compile(_FIELD * 4 + "(.+)", re.DOTALL)
_NAME = r"(?:`(?:[^`]|``)+`|[^`/#.:!()\[\]]+)"
_DESCRIPTOR = re.compile(rf"({_NAME})(?:\([^()]*\))?([/#.:!])|[(\[]({_NAME})([)\]])")


class Occurrence(NamedTuple):
    """A token. Its line and offsets start at 0, and the offsets count in the units of its document's encoding."""

    line: int
    start: int
    end: int
    symbol: str
    is_definition: bool


class Symbol(NamedTuple):
    package: str
    names: tuple[str, ...]
    suffixes: str
    """For each name: `/` a namespace, `#` a type, `(` a method, `.` a term, `:` a meta name, `!` a macro, `)` a
    parameter and `]` a type parameter."""


@dataclass(frozen=True, slots=True)
class Document:
    path: str
    encoding: str
    _message: Any

    def occurrences(self) -> Iterator[Occurrence]:
        """Yields the occurrences that lie within one line, as every name does."""
        for found in self._message.occurrences:
            if found.HasField("single_line_range"):
                typed = found.single_line_range
                line, start, end = typed.line, typed.start, typed.end
            elif len(found.range) == 3:
                line, start, end = found.range
            elif len(found.range) == 4 and found.range[0] == found.range[2]:
                line, start, _, end = found.range
            else:
                continue
            if found.symbol and line >= 0 and 0 <= start <= end:
                yield Occurrence(line, start, end, found.symbol, bool(found.symbol_roles & _DEFINITION_ROLE))


@dataclass(frozen=True, slots=True)
class Index:
    tool: str
    folder: str
    """Where the documents were when they were indexed, perhaps on another machine."""
    documents: list[Document]


def read_index(path: str) -> Index:
    index_class = message_class()
    from google.protobuf.message import DecodeError

    try:
        with open(path, "rb") as file:
            message = index_class.FromString(file.read())
    except OSError as error:
        raise Refusal("not_found", f"cannot read the SCIP index {path}: {error.strerror}") from error
    except DecodeError as error:
        raise Refusal("invalid_file", f"{path} is not a SCIP index, or is cut short") from error
    if not message.documents:
        raise Refusal("invalid_file", f"{path} is not a SCIP index of any file")
    tool = message.metadata.tool_info.name.replace("scip-pyrefly", "pyrefly") or "scip"
    unstated = "utf-16-le" if any(word in tool for word in _UTF16_TOOLS) else "utf-8"
    documents = [
        Document(found.relative_path.replace("\\", "/"), _ENCODINGS.get(found.position_encoding, unstated), found)
        for found in message.documents
    ]
    return Index(tool, url2pathname(urlparse(message.metadata.project_root).path), documents)


def code_points(line: str, units: int, encoding: str) -> int:
    """How many characters of a line its first `units` code units hold."""
    if line.isascii():
        return units
    return len(line.encode(encoding, "replace")[: units * _UNIT_BYTES[encoding]].decode(encoding, "ignore"))


def parse_symbol(symbol: str) -> Symbol | None:
    """Parses a SCIP symbol. Returns None for one that is local to its document, or malformed."""
    parts = None if symbol.startswith("local ") else _SYMBOL.fullmatch(symbol)
    found = list(_DESCRIPTOR.finditer(parts[5])) if parts else []
    if not parts or not found:
        return None
    names = tuple((one[1] or one[3]).removeprefix("`").removesuffix("`").replace("``", "`") for one in found)
    suffixes = "".join("(" if one[0].endswith(").") else one[2] or one[4] for one in found)
    return Symbol(parts[3].replace("  ", " "), names, suffixes)


@cache
def message_class() -> Any:
    """The protobuf class of a whole index."""
    try:
        from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
    except ImportError as error:
        raise missing_extra("scip", "Reading a compiler's index") from error

    kinds = descriptor_pb2.FieldDescriptorProto
    scalars = {"string": kinds.TYPE_STRING, "int32": kinds.TYPE_INT32}
    schema = descriptor_pb2.FileDescriptorProto(name="scip.proto", package="scip", syntax="proto3")
    for message_name, fields in _MESSAGES.items():
        message = schema.message_type.add(name=message_name)
        for name, (number, written) in fields.items():
            kind = written.lstrip("*")
            label = kinds.LABEL_OPTIONAL if kind == written else kinds.LABEL_REPEATED
            field = message.field.add(name=name, number=number, label=label, type=scalars.get(kind, kinds.TYPE_MESSAGE))
            if kind not in scalars:
                field.type_name = f".scip.{kind}"
    pool = descriptor_pool.DescriptorPool()
    pool.Add(schema)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("scip.Index"))
