"""The stems of words, as full text makes them."""

from __future__ import annotations

import sqlite3

from callsite.features.search.sql import statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

TOKENIZER = "tokenize = 'porter unicode61 remove_diacritics 2'"


def stems_of(texts: Sequence[str]) -> list[list[str]]:
    stems: list[list[str]] = [[] for _ in texts]
    db = sqlite3.connect(":memory:")
    try:
        db.execute(f"CREATE VIRTUAL TABLE search_text USING fts5(body, {TOKENIZER})")
        db.executemany("INSERT INTO search_text (rowid, body) VALUES (?, ?)", enumerate(texts))
        db.execute(statement("open_places"))
        places = [(offset, text, stem) for stem, text, _, offset in db.execute(statement("places"))]
        for _, text, stem in sorted(places):
            stems[text].append(stem)
    finally:
        db.close()
    return stems
