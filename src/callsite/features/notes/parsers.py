"""Finds a link parser by its name: the one that is built in, or one that a package has registered."""

from __future__ import annotations

from callsite.facts.links import Parser, find_parser


def parser_named(name: str) -> Parser | None:
    """Returns the link parser of this name, or None if it is not installed."""
    if name != "wiki":
        return find_parser(name)
    # The installed packages' metadata is slow to read, and a source tree has none.
    try:
        from callsite.features.notes.wiki import parse
    except ImportError:
        return None
    return parse
