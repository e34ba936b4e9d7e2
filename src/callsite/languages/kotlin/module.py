"""A Kotlin file: its package and its imports."""

from __future__ import annotations

import posixpath
import re
from functools import partial

from tree_sitter import Node

from callsite.facts.definitions import Kind
from callsite.facts.expressions import Namespace
from callsite.facts.files import FileFacts
from callsite.languages.class_based import child, children
from callsite.languages.detached import Declarations
from callsite.languages.kotlin import calls, classes, expressions, properties, statements  # noqa: F401  (they register their handlers)
from callsite.languages.kotlin.lowering import Lowering, on
from callsite.languages.kotlin.parsing import Parsed, context_parameters, parse

_JVM_NAME = re.compile(r'@file:\s*(?:kotlin\.jvm\.)?JvmName\("(\w+)"\)')


def lower_module(path: str, text: str) -> FileFacts:
    b = Lowering(path, text)
    b.condition = partial(statements.condition, b)
    stem, named = posixpath.basename(path).rpartition(".")[0], _JVM_NAME.search(text)
    b.facade = b.define(Kind.CLASS, named[1] if named else f"{stem[:1].upper()}{stem[1:]}Kt")
    parsed, b.contexts = parse(b.source), context_parameters(b.source)
    b.lower_file(parsed.root)
    if parsed.annotations:
        _lower_detached_annotations(b, parsed)
    b.module.wildcards = (Namespace(b.package), *b.module.wildcards)
    if b.facade.members:
        b.publish(b.package, b.facade.name, b.facade)
    return b.finish()


def _lower_detached_annotations(b: Lowering, parsed: Parsed) -> None:
    b.lower_all(parsed.annotations)
    declarations = Declarations(b, parsed.code)
    for annotation in parsed.annotations:
        symbol = declarations.led_by(annotation.end_byte)
        if symbol is not None:
            name = annotation.children[0] if annotation.type == "call_expression" else annotation
            token = name.children[-1] if name.child_count else name
            b.mark_decorator(symbol, name, token, child(annotation, "value_arguments"))


@on("package_header")
def _package(b: Lowering, node: Node) -> None:
    b.package = ".".join(map(b.spelling, children(child(node, "qualified_identifier"))))
    b.publish_namespace(b.package)


@on("import")
def _import(b: Lowering, node: Node) -> None:
    alias = child(node, "identifier")
    if tokens := children(child(node, "qualified_identifier")):
        b.dotted_import(node, tokens, child(node, "*"), alias and b.spelling(alias))
        if b.text(tokens[0]) not in ("kotlin", "kotlinx"):
            b.foreign_imports.add(b.spelling(alias or tokens[-1]))


@on("line_comment", "block_comment", "label", "shebang")
def _nothing(b: Lowering, node: Node) -> None:
    """Skip a node that names nothing."""
