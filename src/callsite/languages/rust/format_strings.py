"""The names in Rust's format strings: `{name}`, and the width and the precision of `{:name$.other$}`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Expr, Member
from callsite.facts.files import Site, Use
from callsite.languages.rust.lowering import Lowering

STRINGS = frozenset({"string_literal", "raw_string_literal"})
FORMATTING = frozenset({
    "assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq", "debug_assert_ne", "eprint", "eprintln",
    "format", "format_args", "panic", "print", "println", "todo", "unimplemented", "unreachable", "write", "writeln",
    "anyhow", "bail", "ensure", "eyre", "format_err", "format_ident", "debug", "error", "event", "info", "log", "trace",
    "warn",
})  # fmt: skip
"""The macros that take a format string: the standard ones, and those of the usual crates for errors and logs."""

_NAME = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*"
_PLACEHOLDER = rb"\{\{|\}\}|\{(?:(?P<name>%b)|\d*)\s*(?::(?P<spec>[^{}]*))?\}" % _NAME
_PARTS = {
    "raw_string_literal": re.compile(_PLACEHOLDER),
    "string_literal": re.compile(rb"\\u\{\w*\}|\\.|" + _PLACEHOLDER, re.DOTALL),
}
_COUNT = re.compile(rb"(%b)(\$)?" % _NAME)


def _names(b: Lowering, string: Node) -> Iterator[tuple[str, int, int]]:
    for part in _PARTS[string.type].finditer(b.source, string.start_byte, string.end_byte):
        spans = [part.span("name")] if part["name"] else []
        if part["spec"]:
            spans += [count.span(1) for count in _COUNT.finditer(b.source, *part.span("spec")) if count[2]]
        for start, end in spans:
            yield b.source[start:end].decode(errors="replace"), start, end


def record_names(b: Lowering, string: Node, meaning: Callable[[str], Expr | None]) -> None:
    """Make a site of each name in a format string that `meaning` gives an expression for."""
    for name, start, end in _names(b, string):
        if (named := meaning(name)) is not None:
            b.sites.append(Site(Use.READ, named, b.enclosing, name, start, start, end))


def record_captures(b: Lowering, macro: str, arguments: list[list[Node]], *, is_sure: bool) -> None:
    """Record what a macro's format string takes from its scope. Unless the macro `is_sure` to format, that is open."""
    values = arguments[2:] if macro.endswith(("_eq", "_ne")) else arguments
    string = next((tokens[0] for tokens in values if len(tokens) == 1 and tokens[0].type in STRINGS), None)
    if string is None:
        return
    given = {b.text(tokens[0]) for tokens in arguments if is_named(tokens) and tokens[0].start_byte > string.start_byte}

    def meaning(name: str) -> Expr | None:
        named = b.name(name)
        if name in given or name == "self" or not b.may_be_site:
            return None
        return named if is_sure else Member(ANYTHING, name)

    record_names(b, string, meaning)


def is_named(argument: list[Node]) -> bool:
    return len(argument) > 2 and argument[0].type == "identifier" and argument[1].type == "="
