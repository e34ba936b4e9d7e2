"""A PHP file: its namespaces, what it uses and what it includes."""

from __future__ import annotations

from functools import partial

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Expr, Module, Namespace, Want, Wanted
from callsite.facts.files import FileFacts
from callsite.languages.class_based import child, children
from callsite.languages.php import calls, classes, expressions, statements  # noqa: F401  (they register their handlers)
from callsite.languages.php.lowering import GRAMMAR, Lowering, on
from callsite.languages.php.parsing import REPAIRS
from callsite.languages.php.references import settle_passed_variables
from callsite.languages.php.types import last_token
from callsite.languages.repairs import parse_repaired

_WANTS = {"class": Want.TYPE, "function": Want.CALLEE, "const": Want.VALUE}


def lower_module(path: str, text: str) -> FileFacts:
    b = Lowering(path, text)
    b.condition = partial(statements.condition, b)
    b.lower_file(parse_repaired(GRAMMAR, b.source, REPAIRS)[0])
    settle_passed_variables(b)
    return b.finish()


@on("namespace_definition")
def _namespace(b: Lowering, node: Node) -> None:
    if b.owner.index:
        b.leave()
    name = node.child_by_field_name("name")
    b.namespace, b.used_names = "" if name is None else b.text(name), {}
    b.container(b.namespace, Namespace(b.namespace))
    b.lower_members(node.child_by_field_name("body"))


@on("namespace_use_declaration")
def _use(b: Lowering, node: Node) -> None:
    prefix = child(node, "namespace_name")
    for clause in children(node.child_by_field_name("body") or node, "namespace_use_clause"):
        marker = child(clause, "function", "const") or child(node, "function", "const")
        kind = "class" if marker is None else marker.type
        written, alias = children(clause)[0], clause.child_by_field_name("alias")
        full_name = (b.text(written) if prefix is None else f"{b.text(prefix)}\\{b.text(written)}").lstrip("\\")
        token = last_token(written)
        b.used_names[kind, b.text(alias or token).lower()] = full_name
        target = Wanted(b.in_namespace(full_name), _WANTS[kind])
        b.import_site(target, token, node, full_name, alias and b.text(alias))


@on("require_expression", "require_once_expression", "include_expression", "include_once_expression")
def _include(b: Lowering, node: Node) -> Expr:
    written = node.children[-1]
    while written.type == "parenthesized_expression":
        written = children(written)[0]
    b.lower(written)
    folder: str | None = "./"
    if written.type == "binary_expression":
        folder, written = _folder(b, written.children[0]), written.children[-1]
    if folder is not None and written.type in ("string", "encapsed_string") and written.named_child_count == 1:
        token = written.named_children[0]
        if token.type == "string_content":
            b.import_site(Module(folder + b.text(token)), token, node, b.text(token))
    return ANYTHING


def _folder(b: Lowering, node: Node) -> str | None:
    """The folder that an expression such as `__DIR__` names, relative to this file's folder."""
    return {"__DIR__": ".", "dirname(__FILE__)": ".", "dirname(__DIR__)": ".."}.get("".join(b.text(node).split()))


@on("comment", "text", "text_interpolation", "declare_directive", "goto_statement", "named_label_statement")
def _nothing(b: Lowering, node: Node) -> None:
    """Skip a node that holds no names."""
