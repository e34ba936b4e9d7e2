"""A Java file: its package and its imports."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import Namespace
from callsite.facts.files import FileFacts
from callsite.languages.class_based import child, children
from callsite.languages.java import definitions, expressions, statements  # noqa: F401  (they register their handlers)
from callsite.languages.java.lowering import GRAMMAR, Lowering, on
from callsite.languages.java.types import class_named

_NAMES = ("identifier", "scoped_identifier")


def lower_module(path: str, text: str) -> FileFacts:
    b = Lowering(path, text)
    b.lower_file(GRAMMAR.parse(b.source))
    b.module.wildcards = (Namespace(b.package), *b.module.wildcards)
    return b.finish()


def _tokens(node: Node) -> list[Node]:
    return [*_tokens(node.children[0]), node.children[-1]] if node.child_count else [node]


@on("package_declaration")
def _package(b: Lowering, node: Node) -> None:
    b.package = ".".join(map(b.text, _tokens(children(node, *_NAMES)[0])))
    b.publish_namespace(b.package)
    b.lower_all(children(node, "annotation", "marker_annotation"))


@on("import_declaration")
def _import(b: Lowering, node: Node) -> None:
    tokens, star = _tokens(children(node, *_NAMES)[0]), child(node, "asterisk")
    b.dotted_import(node, tokens, star)
    if b.uses_lombok:
        path = ".".join(map(b.text, tokens))
        if star is None:
            b.imports[b.text(tokens[-1])] = path
        else:
            b.imported_packages.add(path)


@on("module_declaration")
def _module(b: Lowering, node: Node) -> None:
    for directive in children(node.child_by_field_name("body"), "provides_module_directive", "uses_module_directive"):
        for name in children(directive, *_NAMES):
            class_named(b, name)


@on("line_comment", "block_comment", "break_statement", "continue_statement", "receiver_parameter")
def _nothing(b: Lowering, node: Node) -> None:
    """Skip a node that names nothing."""
