"""Finds where a file adds folders to `sys.path`, and tells which of them hold at each of its imports."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from callsite.languages.python.lowering import Lowering, last_name
from callsite.languages.python.path_expressions import PathExpressions
from callsite.languages.python.specifiers import APPENDED, PREPENDED, Addition, Specifier
from callsite.languages.syntax import operands

MAX_ADDITIONS = 32
"""How many of a file's additions its own imports are told of. The rest are still published."""

_WORDS: tuple[bytes, ...] = (b"sys.path", b"addsitedir", b"syspath_prepend")
_IMPORTS_PATH = re.compile(rb"from sys import [\w, ]*\bpath\b")


def additions_in(b: Lowering) -> list[Addition]:
    """Finds a file's additions, and publishes them for the imports of other files."""
    words = (*_WORDS, rb"(?<![\w.])path") if _IMPORTS_PATH.search(b.source) else _WORDS
    if words is _WORDS and not any(word in b.source for word in words):
        return []
    expressions = PathExpressions(b)
    found: list[Addition] = []
    for match in re.finditer(rb"(?:%b)\b" % b"|".join(words), b.source):
        token = b.root.descendant_for_byte_range(*match.span())
        if token is None or token.type not in ("identifier", "attribute"):
            continue
        for added, is_prepended in _added(b, token):
            end = _scope_of(added).end_byte
            found += [Addition(each, is_prepended, added.end_byte, end) for each in expressions.folders(added)]
    for folder, is_prepended in dict.fromkeys(each[:2] for each in found):
        b.publish(PREPENDED if is_prepended else APPENDED, f"/{folder}", b.module)
    return found[:MAX_ADDITIONS]


def specifier_at(dotted: str, statement: Node, additions: list[Addition]) -> str:
    active = [each for each in additions if each.start <= statement.start_byte < each.end]
    prepended = tuple(each.folder for each in reversed(active) if each.is_prepended)
    return Specifier(dotted, prepended, tuple(each.folder for each in active if not each.is_prepended)).to_text()


def _added(b: Lowering, token: Node) -> Iterator[tuple[Node, bool]]:
    """Yields each expression that the statement around a mention adds, in that order, and whether it goes in front."""
    use = token.parent
    while use is not None and use.type in ("attribute", "subscript"):
        use = use.parent
    if use is None or use.has_error or use.children[0].end_byte < token.end_byte:
        return
    value = use.children[-1]
    if use.type == "augmented_assignment":
        yield from ((each, False) for each in _items(value))
    elif use.type == "assignment":
        yield from _assigned(b, value)
    elif use.type == "call" and (given := operands(value)):
        match last_name(b, use):
            case "insert" | "syspath_prepend":
                yield given[-1], not b.text(given[0]).startswith(("-", "len("))
            case "append" | "addsitedir":
                yield given[0], False
            case "extend":
                yield from ((each, False) for each in _items(given[0]))


def _assigned(b: Lowering, value: Node) -> Iterator[tuple[Node, bool]]:
    """The new items of `[first] + sys.path + [last]`, or of a list that replaces a slice."""
    items = _items(value)
    old = next((at for at, item in enumerate(items) if b.text(item).endswith("sys.path")), len(items))
    yield from ((each, True) for each in reversed(items[:old]))
    yield from ((each, False) for each in items[old + 1 :])


def _items(sequence: Node) -> list[Node]:
    """The items of a list, a tuple or a sum of them. Any other sequence stands for its own unknown items."""
    items, pending = [], [sequence]
    while pending:
        node = pending.pop()
        if node.type == "binary_operator":
            pending += reversed(operands(node))
        else:
            items += operands(node) if node.type in ("list", "tuple") else [node]
    return items


def _scope_of(node: Node) -> Node:
    while node.parent is not None and node.type != "function_definition":
        node = node.parent
    return node
