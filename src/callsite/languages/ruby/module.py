"""A Ruby file."""

from __future__ import annotations

import re
from functools import partial

from tree_sitter import Node

from callsite.facts.files import FileFacts
from callsite.languages.repairs import parse_repaired
from callsite.languages.ruby import assignments, calls, classes, expressions, methods, statements  # noqa: F401  (they register their handlers)
from callsite.languages.ruby.lowering import GRAMMAR, Lowering, on
from callsite.languages.ruby.parsing import REPAIRS

_SIGNATURE = re.compile(r"\s*#: (.*)")


def lower_module(path: str, text: str) -> FileFacts:
    return lower_with(Lowering(path, text), text)


def lower_with(b: Lowering, text: str) -> FileFacts:
    b.condition = partial(statements.condition, b)
    if "#: " in text:
        lines = enumerate(map(_SIGNATURE.match, text.split("\n")), 1)
        b.signatures = {next_line: found[1] for next_line, found in lines if found}
    b.lower_file(parse_repaired(GRAMMAR, b.source, REPAIRS)[0])
    return b.finish()


@on("comment", "uninterpreted")
def _nothing(b: Lowering, node: Node) -> None:
    """Skip a node that holds no names."""
