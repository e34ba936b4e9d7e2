"""A file's rows as the tuples that SQLite takes, each beside the names of its columns. Workers do this part.

In a `BLANK` column the empty string stands for NULL, since `sqlite3` is slow to bind None.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from callsite.schema.flags import Flag
from callsite.schema.keys import id_text, outside_key, symbol_key
from callsite.schema.tables import codes
from callsite.schema.vocabulary import Confidence, OpenReason, Receiver, RelationKind, Resolution, Way
from callsite.store.layout import LIST_SEPARATOR, POSITIONS

if TYPE_CHECKING:
    from callsite.facts.rows import OpenRow, OutsideRow, RelationRow, ResolvedSymbolRow, SymbolRow

Values = tuple[int | str | None, ...]

_KINDS, _REASONS = codes(RelationKind), codes(OpenReason)
_RESOLUTIONS, _CONFIDENCES, _WAYS = codes(Resolution), codes(Confidence), codes(Way)
_RECEIVERS: dict[str | None, int | str] = {None: ""}
_RECEIVERS.update(codes(Receiver).items())
_SITE = ("file_id", "relation_kind", "in_id", "name", *POSITIONS)


class SourceFile(NamedTuple):
    """A row of `source_file`."""

    id: int
    path: str
    language: str | None
    content_hash: str | None
    is_test: bool
    is_skipped: bool
    unread: str | None


SYMBOL_COLUMNS = (
    "id", "parent_id", "key", "symbol_kind", "name", "qualified_name",
    "name_line", "name_column", "start_line", "start_column", "end_line", "end_column",
    "signature", "docstring", "parameters", "flags", "is_test", "parameter_places", "written_decorators",
    "object_kind", "path", "language", "neighbourhood",
)  # fmt: skip
SYMBOL_BLANK = ("key", "signature", "docstring", "parameter_places")
"""Parameters are NULL for what is not a function, and empty for one that takes nothing."""


def symbol(row: SymbolRow, file: SourceFile, language: str, neighbourhood: int) -> Values:
    definition, span = row.definition, row.span
    qualified_name = definition.qualified_name
    is_first_of_its_name = definition.key == f"{qualified_name}:{definition.kind}"
    key = "" if is_first_of_its_name else symbol_key(file.path, definition.key)
    is_test = 1 if file.is_test or definition.flags & Flag.TEST else 0
    return (
        row.id, row.parent_id, key, definition.kind, definition.name, qualified_name,
        span.line, span.column, span.start_line, span.start_column, span.end_line, span.end_column,
        row.signature or "", storable(row.docstring or ""), row.parameters, row.flags, is_test,
        LIST_SEPARATOR.join(row.parameter_places), LIST_SEPARATOR.join(row.written_decorators),
        "symbol", file.path, language, neighbourhood,
    )  # fmt: skip


RESOLVED_SYMBOL_COLUMNS = ("owner_id", "ancestor_ids", "decorators", "parameter_types", "indifferent_bases")


def resolved_symbol(row: ResolvedSymbolRow) -> Values:
    """The symbol's id comes last."""
    ancestors = LIST_SEPARATOR.join(map(id_text, row.ancestor_ids))
    decorators, types = LIST_SEPARATOR.join(row.decorators), LIST_SEPARATOR.join(row.parameter_types)
    bases = LIST_SEPARATOR.join(row.indifferent_bases)
    return row.owner_id, ancestors or None, decorators or None, types or None, bases or None, row.id


OUTSIDE_COLUMNS = ("id", "key", "object_kind", "symbol_kind", "name", "qualified_name", "language", "package")


def outside(row: OutsideRow) -> Values:
    key, name = outside_key(row.family, row.dotted_name), row.dotted_name.rpartition(".")[2]
    return row.id, key, "symbol", "outside", name, row.dotted_name, row.family, row.package


_PLAIN = (*_SITE, "out_id", "resolution", "confidence", "receiver")
_TYPE = (*_PLAIN, "is_type_only")
_CALL = (*_PLAIN, "arg_count", "kwarg_names", "has_spread", "passes_receiver")
_MATCHED_CALL = (*_CALL, "filled_parameters", "constructor_id")
_IMPORT = (*_PLAIN, "imported_name", "alias", "is_type_only", "is_export")
_EXPOSURE = (*_PLAIN, "way", "detail")
RELATION_BLANK = ("receiver", "alias", "filled_parameters", "constructor_id", "detail")


def relations(rows: Iterable[RelationRow], file_id: int) -> dict[tuple[str, ...], list[Values]]:
    """They are grouped by the columns that they fill."""
    plain: list[Values] = []
    types: list[Values] = []
    calls: list[Values] = []
    matched_calls: list[Values] = []
    imports: list[Values] = []
    exposures: list[Values] = []
    for row in rows:
        span = row.span
        values = (
            file_id, _KINDS[row.kind], row.source, row.name,
            span.line, span.column, span.start_line, span.start_column, span.end_line, span.end_column,
            row.target, _RESOLUTIONS[row.resolution], _CONFIDENCES[row.confidence], _RECEIVERS[row.receiver],
        )  # fmt: skip
        if (call := row.call) is not None:
            keywords = LIST_SEPARATOR.join(call.keywords)
            called = (*values, call.argument_count, keywords, int(call.has_spread), int(call.passes_receiver))
            if row.filled_parameters or row.constructor_id is not None:
                matched_calls.append((*called, LIST_SEPARATOR.join(row.filled_parameters), row.constructor_id or ""))
            else:
                calls.append(called)
        elif (taken := row.imported) is not None:
            imports.append((*values, taken.name, taken.alias or "", int(taken.is_type_only), int(taken.is_export)))
        elif row.names_a_type:
            types.append((*values, 1))
        elif row.way is None:
            plain.append(values)
        else:
            exposures.append((*values, _WAYS[row.way], storable(row.detail)))
    return {
        _PLAIN: plain, _TYPE: types, _CALL: calls, _MATCHED_CALL: matched_calls, _IMPORT: imports, _EXPOSURE: exposures,
    }  # fmt: skip


OPEN_SITE_BLANK = ("arg_count", "kwarg_names")
OPEN_SITE_COLUMNS = (*_SITE, "neighbourhood", "reason", *OPEN_SITE_BLANK)


def open_site(row: OpenRow, file_id: int, neighbourhood: int) -> Values:
    span, call = row.span, row.call
    return (
        file_id, _KINDS[row.kind], row.source, row.name,
        span.line, span.column, span.start_line, span.start_column, span.end_line, span.end_column,
        neighbourhood, _REASONS[row.reason],
        call.argument_count if call else "", LIST_SEPARATOR.join(call.keywords) if call else "",
    )  # fmt: skip


def storable(text: str) -> str:
    """An escape in a string can spell half of a surrogate pair, which SQLite cannot hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()
