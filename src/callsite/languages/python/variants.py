"""The branches of a library's stub on `sys.version_info` and `sys.platform`.

A project may run on several versions and systems, so a name that any branch declares is declared. Where several do,
the declaration for the newest Python on Linux counts, whichever machine reads it.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Iterator

from tree_sitter import Node

from callsite.facts.library_paths import is_library_path
from callsite.languages.python.lowering import Lowering
from callsite.languages.syntax import operands

_NEWEST, _PLATFORM = (3, 999), "linux"
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_VERSION_TEST = re.compile(r"sys\.version_info\s*([<>]=?)\s*\(([\d,\s]+)\)")
_PLATFORM_TEST = re.compile(r"""sys\.platform\s*([=!])=\s*["'](\w+)["']""")


def is_library_stub(b: Lowering) -> bool:
    return is_library_path(b.path) and b.path.endswith(".pyi")


def lower_variants(b: Lowering, statement: Node) -> bool:
    """Lower an `if` that chooses by version or system. Returns False, having done nothing, for any other."""
    blocks = _blocks(b, statement)
    if blocks is not None:
        _lower_blocks(b, blocks, frozenset())
    return blocks is not None


def is_variant(b: Lowering, statement: Node) -> bool:
    return _blocks(b, statement) is not None


def _lower_blocks(b: Lowering, blocks: list[Node], settled: frozenset[str]) -> None:
    """Lower each block without the names that are `settled`, or that an earlier block has declared."""
    for block in blocks:
        for statement in operands(block):
            if (inner := _blocks(b, statement)) is not None:
                _lower_blocks(b, inner, settled)
            elif not (names := set(_declared_by(b, statement))) or not names <= settled:
                b.lower(statement)
        if block is not blocks[-1]:
            settled |= {name for statement in operands(block) for name in _declared_by(b, statement)}


def _blocks(b: Lowering, statement: Node) -> list[Node] | None:
    """Returns the blocks of such an `if`, with the one that counts first."""
    if statement.type != "if_statement" or not is_library_stub(b):
        return None
    taken: list[Node] = []
    others: list[Node] = []
    for clause in (statement, *statement.children_by_field_name("alternative")):
        condition = clause.child_by_field_name("condition")
        holds = True if condition is None else _holds(b, condition)
        if holds is None:
            return None
        (taken if holds and not taken else others).append(clause.children[-1])
    return taken + others


def _holds(b: Lowering, condition: Node) -> bool | None:
    """Returns None for a condition that tests anything else."""
    if condition.type in ("boolean_operator", "parenthesized_expression"):
        parts = [_holds(b, part) for part in operands(condition)]
        return None if None in parts else (any if condition.children[1].type == "or" else all)(parts)
    text = b.text(condition)
    if test := _VERSION_TEST.fullmatch(text):
        return bool(_ORDERINGS[test[1]](_NEWEST, tuple(map(int, re.findall(r"\d+", test[2])))))
    if test := _PLATFORM_TEST.fullmatch(text):
        return (test[2] == _PLATFORM) == (test[1] == "=")
    return None


def _declared_by(b: Lowering, statement: Node) -> Iterator[str]:
    match statement.type:
        case "decorated_definition":
            yield from _declared_by(b, statement.children[-1])
        case "function_definition" | "class_definition" | "import_from_statement":
            for name in statement.children_by_field_name("name"):
                yield b.text(name.child_by_field_name("alias") or name)
            if statement.children[-1].type == "wildcard_import":
                yield "*"
        case "expression_statement" if statement.children[0].type == "assignment":
            yield b.text(statement.children[0].children[0])
        case "if_statement":
            for block in _blocks(b, statement) or ():
                for inner in operands(block):
                    yield from _declared_by(b, inner)
