"""The job that turns one file's text into the rows of its facts."""

from __future__ import annotations

from zlib import crc32

from callsite.facts.files import FileFacts
from callsite.facts.rows import position, symbol_rows
from callsite.index.local_rows import local_scopes
from callsite.languages import catalogue
from callsite.models import lowering
from callsite.store import row_encoding
from callsite.store.row_encoding import SourceFile, Values, storable
from callsite.store.writer import FactRows

MAX_PARSE_SECONDS = 5
MAX_MEAN_LINE_LENGTH = 1000
_MIN_MINIFIED_LENGTH = 10_000


class LowerJob:
    cpu_seconds = MAX_PARSE_SECONDS
    leaves_garbage = True

    def __call__(self, file: SourceFile, text: str) -> FactRows:
        facts = lowering.lower(file.path, file.language, text)
        if file.language is None:
            facts.body.unread = None  # what was not read of a document is text, like the rest of it
        starts = facts.body.line_starts
        strings: list[Values] = [
            (file.id, *position(starts, offset), storable(content)) for offset, content in facts.body.texts
        ]
        interface, body = facts.interface, facts.body
        packed, symbols = (interface.to_bytes(), body.to_bytes()), _symbols(file, facts)
        published, scopes = list(interface.published), local_scopes(facts)
        return FactRows(interface.language, *packed, symbols, strings, published, body.unread, body.docstring, scopes)


def lowered_as(file: SourceFile) -> str:
    """Returns the language of a file's code, also where the file is a document that has some."""
    return lowering.code_language(file.path, file.language)


def has_code(file: SourceFile, text: str) -> bool:
    if file.is_skipped or file.language is not None:
        return not file.is_skipped
    return catalogue.has_embedded_code(file.path, text) or lowering.is_modelled(file.path, text)


def is_minified(path: str, text: str) -> bool:
    conventions = catalogue.conventions_at(path)
    if path.endswith(conventions.minified_suffixes):
        return True
    if conventions.is_encoded(path):
        return False
    return len(text) > max(_MIN_MINIFIED_LENGTH, MAX_MEAN_LINE_LENGTH * (text.count("\n") + 1))


def neighbourhood(file: SourceFile, language: str | None = None) -> int:
    """Hashes a file's language family and its folder, which limit the names that an open site is matched with."""
    family, folder = catalogue.family_of(language or lowered_as(file)), file.path.rpartition("/")[0]
    return (crc32(family.encode()) & 0x7FFF) << 32 | crc32(folder.encode())


def _symbols(file: SourceFile, facts: FileFacts) -> list[Values]:
    near, rows = neighbourhood(file), symbol_rows(facts)
    return [
        row_encoding.symbol(row, file, lowering.language_of(row.definition, file.language, facts), near) for row in rows
    ]
