"""The words with which a function reads its own name as data, such as `__func__`."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Kind
from callsite.facts.expressions import Defined
from callsite.languages.builder import Builder
from callsite.schema.vocabulary import Way


def expose_own_name(b: Builder, word: Node) -> None:
    if b.definitions[b.enclosing].kind in (Kind.FUNCTION, Kind.METHOD):
        b.expose(Way.NAME_READ, word, Defined(b.enclosing))
