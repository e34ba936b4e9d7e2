"""Parses Kotlin. What the grammar misreads is respelled and parsed again, at the same offsets; names are always read
from the file's own text."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from callsite.languages.kotlin.lowering import GRAMMAR
from callsite.languages.repairs import Repair, blank, parse_repaired

_TYPE_ARGUMENTS = re.compile(rb"(?<=\w)<[\w., ]+>(?= ?[({])")
_ANNOTATION = re.compile(rb'@[\w.:]+(\((?:"(?:\\.|[^"\\])*"|[^()"]|\([^()]*\))*\))?')
_SOFT_KEYWORDS = (
    rb"internal|override|open|data|inner|value|operator|final|external|actual|expect|annotation|sealed|enum|const"
    rb"|private|public|protected|abstract|inline|infix|companion|suspend|dynamic|constructor"
)


_CONTEXT = rb"\bcontext\((?=\s*(?:\w+\s*:|[A-Z]))(?:[^()]|\([^()]*\)){1,500}\)"
_CONTEXT_OF_DECLARATION = re.compile(
    _CONTEXT + rb"(?=\s*(?:@[\w.]+(?:\([^()]*\))?\s+|[a-z]+\s+){0,12}?(?P<keyword>fun|val|var|class)\b)"
)
_GUARD = re.compile(
    rb"""(?:^|(?<=[{;]))[ \t]*(?!else\b|return\b|throw\b)[^\s=;{}][^\n=;{}]{0,200}?"""
    rb"""(?<=[\w>?"')])(?<!\belse) if(?= [^\n]*->)""",
    re.M,
)

_REPAIRS: list[Repair] = [
    # The last member of a class needs an end of its own, even before `}`.
    (re.compile(rb"\{ (?:[a-z]+ )*(?:fun|va[lr]|init|class|object) [^\n]*"), lambda m: m[0].replace(b" }", b";}")),
    (re.compile(rb"\b(?:%b)(?= *(?:->|[:.,)=?}]|$))" % _SOFT_KEYWORDS, re.M), lambda m: m[0].upper()),
    (re.compile(rb"\b(?!constructor|suspend)(?:%b)(?=\()" % _SOFT_KEYWORDS), lambda m: m[0].upper()),
    (re.compile(rb",(?=\s*\])"), blank),
    (re.compile(rb"\bsuspend(?= [A-Z({])|%b(?= *[(A-Z])" % _CONTEXT), blank),
    (re.compile(rb"\s*\n\s*(?:@[\w.]+\s+|[a-z]+ )*(?=constructor\()"), lambda m: b" " * len(m[0])),
    (re.compile(rb"(?<=[\w)>]\n) (?= *\()"), lambda m: b";"),
    (re.compile(rb'\$\$+(?=")|(?<=[=(] )\[\]'), lambda m: b'""' if m[0] == b"[]" else blank(m)),
    (_GUARD, lambda m: m[0][:-3] + b",  "),
    (re.compile(rb"^[ \t]*else if(?= [^\n{]*->)", re.M), blank),
    # An explicit backing field, and the type of a lambda's parameter that is taken apart.
    (re.compile(rb"\bval [^\n=]{1,200}\n\s*field(?= *=)"), lambda m: m[0][:-5] + b"get()"),
    (re.compile(rb"(?<=\{ )(\([\w, ]+\))(:[\w.<>?, ]+)(?= ->)"), lambda m: m[1].ljust(len(m[0]))),
    (_ANNOTATION, lambda m: m[0] if m.string[m.start() - 1 : m.start()].isalpha() else blank(m)),
]


class Parsed(NamedTuple):
    root: Node
    code: bytes
    """The source as it was respelled for the grammar."""
    annotations: list[Node]
    """The annotations that had to be taken out of the tree, each as a call or a name."""


def context_parameters(source: bytes) -> dict[int, Node]:
    """Returns each list of context parameters, by the offset of its declaration's `fun`, `val` or `var`."""
    lists = [found for found in _contexts(source) if b":" in found[0]]
    alone = bytearray(b" " * len(source) if lists else b"")
    for found in lists:
        alone[found.start() : found.end() + 1] = b"fun ctx" + found[0][len("context") :] + b"\n"
    functions = {function.start_byte: function for function in GRAMMAR.parse(bytes(alone)).named_children}
    return {found.start("keyword"): functions[found.start()] for found in lists if found.start() in functions}


def _contexts(source: bytes) -> list[re.Match[bytes]]:
    return list(_CONTEXT_OF_DECLARATION.finditer(source)) if b"context(" in source else []


def parse(source: bytes) -> Parsed:
    root, respelled = _parse(_CONTEXT_OF_DECLARATION.sub(blank, source) if _contexts(source) else source)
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
    root, source = parse_repaired(GRAMMAR, source, _REPAIRS)
    respelled = bytearray(source)
    for found in _TYPE_ARGUMENTS.finditer(source):
        # `make<Item>(1)` is taken for two comparisons, so it becomes `make[Item](1)`.
        if _parent_type(root, found.start()) == "binary_expression":
            respelled[found.start()], respelled[found.end() - 1] = b"[]"
    for node in root.named_children:
        # An annotation with arguments can make an expression of the declaration after it.
        while node.type == "annotated_expression" and (mark := _ANNOTATION.match(source, node.start_byte)):
            respelled[mark.start() : mark.end()] = blank(mark)
            node = node.children[-1]
    return (root, source) if respelled == source else (GRAMMAR.parse(bytes(respelled)), bytes(respelled))


def _parent_type(root: Node, offset: int) -> str:
    token = root.descendant_for_byte_range(offset, offset + 1)
    return token.parent.type if token is not None and token.parent is not None else ""
