"""Which bodies of an installed library's functions add to its interface. The rest need not be lowered."""

from __future__ import annotations

import re

from tree_sitter import Node

_EFFECT = re.compile(
    rb"""
    yield\b | global\b | nonlocal\b
    | \.\w+ \s* (?: [-+*/%&|^@]?=(?!=) | :(?!\n) )  # an attribute that is assigned or given a type
    | \.\w+ (?: [,)\]][^\n(]* \s= | [,)\]][^\n(]* \sin | \s in ) \s  # one in a list of targets, or a loop's
    | \n \s* [)\]] \s=\s  # the end of a list of targets that has several lines
    | as \s \w+\.
    """,
    re.VERBOSE,
)


def may_have_effects(source: bytes, body: Node) -> bool:
    """Whether a function's body may yield, or assign an attribute or a name outside it. Only its text is searched."""
    first = body.named_child(0) if body.named_child_count else None
    is_documented = first is not None and first.type == "expression_statement" and first.children[0].type == "string"
    start = first.end_byte if first is not None and is_documented else body.start_byte
    return _EFFECT.search(source, start, body.end_byte) is not None
