"""Parses Kotlin. What the grammar misreads is respelled and parsed again, at the same offsets; names are always read
from the file's own text."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from callsite.languages.kotlin.lowering import GRAMMAR

_TYPE_ARGUMENTS = re.compile(rb"(?<=\w)<[\w., ]+>(?= ?[({])")
_ANNOTATION = re.compile(rb'@[\w.:]+(\((?:"(?:\\.|[^"\\])*"|[^()"]|\([^()]*\))*\))?')
_SOFT_KEYWORDS = (
    rb"internal|override|open|data|inner|value|operator|final|external|actual|expect|annotation|sealed|enum|const"
    rb"|private|public|protected|abstract|inline|infix|companion|suspend|dynamic|constructor"
)


def _blank(found: re.Match[bytes]) -> bytes:
    return re.sub(rb"[^\n]", b" ", found[0])


_REPAIRS: list[tuple[re.Pattern[bytes], Callable[[re.Match[bytes]], bytes]]] = [
    # The last member of a class needs an end of its own, even before `}`.
    (re.compile(rb"\{ (?:[a-z]+ )*(?:fun|va[lr]|init|class|object) [^\n]*"), lambda m: m[0].replace(b" }", b";}")),
    (re.compile(rb"\b(?:%b)(?= *(?:->|[:.,)=?}]|$))" % _SOFT_KEYWORDS, re.M), lambda m: m[0].upper()),
    (re.compile(rb"\bsuspend(?= [A-Z(])|^\s*context\([^()\n]*\)", re.M), _blank),
    (re.compile(rb"\s*\n\s*(?:@[\w.]+\s+|[a-z]+ )*(?=constructor\()"), lambda m: b" " * len(m[0])),
    (re.compile(rb"(?<=[\w)>]\n) (?= *\()"), lambda m: b";"),
    (re.compile(rb'\$\$+(?=")|(?<=[=(] )\[\]'), lambda m: b'""' if m[0] == b"[]" else _blank(m)),
    (re.compile(rb"(?<=[\w>]) if (?=[^\n]*->)"), lambda m: b",   "),  # a guard in a `when`
    (_ANNOTATION, lambda m: m[0] if m.string[m.start() - 1 : m.start()].isalpha() else _blank(m)),
]


class Parsed(NamedTuple):
    root: Node
    code: bytes
    """The source as it was respelled for the grammar."""
    annotations: list[Node]
    """The annotations that had to be taken out of the tree, each as a call or a name."""


def parse(source: bytes) -> Parsed:
    root, respelled = _parse(source)
    if respelled == source:
        return Parsed(root, respelled, [])
    taken = bytearray(b" " * len(source))
    for mark in _ANNOTATION.finditer(source):
        if respelled[mark.start()] != source[mark.start()] and b":" not in mark[0].partition(b"(")[0]:
            taken[mark.start() : mark.end()] = b";" + mark[0][1:]
    if taken.isspace():
        return Parsed(root, respelled, [])
    return Parsed(root, respelled, GRAMMAR.parse(bytes(taken.replace(b";", b"\n", 1))).named_children)


def _parse(source: bytes) -> tuple[Node, bytes]:
    root = GRAMMAR.parse(source)
    for pattern, respell in _REPAIRS:
        if not root.has_error:
            break
        repaired = pattern.sub(respell, source)
        if repaired != source and _damage(again := GRAMMAR.parse(repaired)) <= _damage(root):
            source, root = repaired, again
    respelled = bytearray(source)
    for found in _TYPE_ARGUMENTS.finditer(source):
        # `make<Item>(1)` is taken for two comparisons, so it becomes `make[Item](1)`.
        if _parent_type(root, found.start()) == "binary_expression":
            respelled[found.start()], respelled[found.end() - 1] = b"[]"
    for node in root.named_children:
        # An annotation with arguments can make an expression of the declaration after it.
        while node.type == "annotated_expression" and (mark := _ANNOTATION.match(source, node.start_byte)):
            respelled[mark.start() : mark.end()] = _blank(mark)
            node = node.children[-1]
    return (root, source) if respelled == source else (GRAMMAR.parse(bytes(respelled)), bytes(respelled))


def _parent_type(root: Node, offset: int) -> str:
    token = root.descendant_for_byte_range(offset, offset + 1)
    return token.parent.type if token is not None and token.parent is not None else ""


def _damage(root: Node) -> int:
    """How many bytes could not be read."""
    total, pending = 0, [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            total += 1 + node.end_byte - node.start_byte
        else:
            pending += [child for child in node.children if child.has_error]
    return total
