"""Full text in a shared store: the local index's own stems and places are published, and ranked as FTS5 ranks them.

SurrealDB has a search index, but its stems and scores differ, and it counts words over all snapshots at once.
"""

from __future__ import annotations

import sqlite3
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from math import log
from typing import NamedTuple

from callsite.features.search.indexer import ROW_BITS
from callsite.features.search.sql import statement
from callsite.features.search.stems import stems_of
from callsite.features.search.stratum import TEXTS
from callsite.graph.reads import MIN_PREFIX_CHARS
from callsite.schema.published import SearchTerm, SearchText

_PLACE = struct.Struct("<IIBI")
_WEIGHTS = (6.0, 1.0, 2.0)
"""The weight of each column, as in the statement `matches`."""
_CONTEXT = TEXTS.searched.index("context")
_K1, _B, _LEAST_IDF = 1.2, 0.75, 1e-6


class Place(NamedTuple):
    text: int
    length: int
    column: int
    offset: int


Fetch = Callable[[str, bool], list[bytes]]
"""Gives the postings of a stem, or of all stems that start with it."""


def search_totals(db: sqlite3.Connection) -> tuple[int, int]:
    """How many texts there are, and how many words in them."""
    return len(db.execute(_sql("texts_by_path"), [ROW_BITS]).fetchall()), sum(_lengths(db).values())


def search_records(db: sqlite3.Connection) -> Iterator[tuple[str | int, SearchText | SearchTerm]]:
    lengths, numbers = _lengths(db), {}
    for number, (row, *text) in enumerate(db.execute(_sql("texts_by_path"), [ROW_BITS]).fetchall()):
        numbers[row] = number
        yield number, SearchText(*text)
    for stem, rows in groupby(db.execute(_sql("places")), lambda row: row[0]):
        places = sorted((numbers[row], lengths[row], TEXTS.searched.index(column), at) for _, row, column, at in rows)
        yield stem, SearchTerm(zlib.compress(b"".join(_PLACE.pack(*place) for place in places)))


def _lengths(db: sqlite3.Connection) -> dict[int, int]:
    db.execute(_sql("open_places"))
    return dict(db.execute(_sql("lengths")))


def scores(fetch: Fetch, terms: Sequence[str], every: bool, texts: int, words: int) -> dict[int, float]:
    """BM25, by the number of each text that holds every term or any, and one of them outside its context."""
    by_term = [
        [_phrase(fetch, stems, is_prefix) for is_prefix in (False, True)[: 1 + (len(term) >= MIN_PREFIX_CHARS)]]
        for term, stems in zip(terms, stems_of(terms), strict=True)
    ]
    holders = [{place.text for phrase in phrases for place in phrase} for phrases in by_term]
    anywhere = [phrase for phrases in by_term for phrase in phrases]
    proper = [[place for place in phrase if place.column != _CONTEXT] for phrase in anywhere]
    wanted = {place.text for phrase in proper for place in phrase}.intersection(*(holders if every else ()))
    found = dict.fromkeys(wanted, 0.0)
    for phrase in (*anywhere, *proper):
        frequencies: dict[tuple[int, int], float] = defaultdict(float)
        for place in phrase:
            frequencies[place.text, place.length] += _WEIGHTS[place.column]
        idf = log((texts - len(frequencies) + 0.5) / (len(frequencies) + 0.5))
        for (text, length), frequency in frequencies.items():
            if text in found:
                damped = frequency * (_K1 + 1) / (frequency + _K1 * (1 - _B + _B * length / (words / texts)))
                found[text] += (idf if idf > 0 else _LEAST_IDF) * damped
    return found


def _phrase(fetch: Fetch, stems: list[str], is_prefix: bool) -> list[Place]:
    """Finds the places where these stems follow each other."""
    found: list[Place] = []
    for position, stem in enumerate(stems):
        postings = fetch(stem, is_prefix and position == len(stems) - 1)
        places = [Place(*place) for packed in postings for place in _PLACE.iter_unpack(zlib.decompress(packed))]
        starts = {place._replace(offset=place.offset - position) for place in places} if position else ()
        found = [place for place in found if place in starts] if position else places
    return found


def _sql(name: str) -> str:
    return statement(name)
