"""A Java file: its package and its imports."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Kind
from callsite.facts.expressions import NOTHING, Expr, IfDefined, Member, Namespace
from callsite.facts.files import FileFacts
from callsite.languages.class_based import child, children
from callsite.languages.java import definitions, expressions, statements  # noqa: F401  (they register their handlers)
from callsite.languages.java.lowering import GRAMMAR, Lowering, on
from callsite.languages.java.parsing import REPAIRS
from callsite.languages.java.types import class_named
from callsite.languages.repairs import parse_repaired
from callsite.languages.syntax import field

_NAMES = ("identifier", "scoped_identifier")
_MODULES = "<modules>"
"""The namespace where each module is published, as a scope that sees the packages which it exports."""
_IMPLICIT_RECEIVERS = frozenset({
    "Boolean", "Byte", "CharSequence", "Character", "Class", "ClassLoader", "Compiler", "Double", "Enum", "Float",
    "InheritableThreadLocal", "Integer", "LazyConstant", "Long", "Math", "Module", "ModuleLayer", "Package",
    "ProcessBuilder", "ProcessHandle", "Runtime", "ScopedValue", "Short", "StableValue", "StackWalker", "StrictMath",
    "String", "StringTemplate", "System", "Thread", "ThreadLocal",
})  # fmt: skip
"""The classes of `java.lang` that have static methods."""
_BASE_PACKAGES = ("java.io", "java.util", "java.util.concurrent", "java.util.function", "java.util.stream")


def lower_module(path: str, text: str) -> FileFacts:
    b = Lowering(path, text)
    b.lower_file(parse_repaired(GRAMMAR, b.source, REPAIRS)[0])
    if b.package and not b.module.wildcards:
        _import_from_own_package(b)
    b.module.wildcards = (Namespace(b.package), *b.module.wildcards)
    return b.finish()


def _import_from_own_package(b: Lowering) -> None:
    """A class that no import can give is of the file's package, even if no source has it: a build may generate it."""
    for name in sorted(b.named_receivers - _IMPLICIT_RECEIVERS):
        if name[0].isupper() and not name.isupper() and name not in (b.module.members or ()):
            b.alias(name, Member(Namespace(b.package), name), b.module)


def _tokens(node: Node) -> list[Node]:
    return [*_tokens(node.children[0]), node.children[-1]] if node.child_count else [node]


def _dotted(b: Lowering, declaration: Node) -> str:
    """The first name in a declaration."""
    return ".".join(map(b.text, _tokens(children(declaration, *_NAMES)[0])))


@on("package_declaration")
def _package(b: Lowering, node: Node) -> None:
    b.package = _dotted(b, node)
    b.publish_namespace(b.package)
    b.lower_all(children(node, "annotation", "marker_annotation"))


@on("import_declaration")
def _import(b: Lowering, node: Node) -> None:
    tokens, star = _tokens(children(node, *_NAMES)[0]), child(node, "asterisk")
    if b"module" in b.source[node.start_byte : tokens[0].start_byte].split():  # see `parsing`
        _import_module(b, _dotted(b, node))
        return
    b.dotted_import(node, tokens, star)
    if b.uses_lombok:
        path = ".".join(map(b.text, tokens))
        if star is None:
            b.imports[b.text(tokens[-1])] = path
        else:
            b.imported_packages.add(path)


def _import_module(b: Lowering, name: str) -> None:
    if name in ("java.base", "java.se"):
        b.module.wildcards += tuple(map(Namespace, _BASE_PACKAGES))
    else:
        b.module.wildcards += (_module_named(name),)


def _module_named(name: str) -> Expr:
    module = Member(Namespace(_MODULES), name)
    return IfDefined(module, module, NOTHING)


@on("module_declaration")
def _module(b: Lowering, node: Node) -> None:
    body, made = field(node, "body"), b.define(Kind.NAMESPACE, "")
    b.publish(_MODULES, _dotted(b, node), made)
    for directive in children(body, "exports_module_directive"):
        made.wildcards += (Namespace(_dotted(b, directive)),)
    for directive in children(body, "requires_module_directive"):
        if "transitive" in b.text(directive).split():
            made.wildcards += (_module_named(_dotted(b, directive)),)
    for directive in children(body, "provides_module_directive", "uses_module_directive"):
        for name in children(directive, *_NAMES):
            class_named(b, name)


@on("line_comment", "block_comment", "break_statement", "continue_statement", "receiver_parameter")
def _nothing(b: Lowering, node: Node) -> None:
    """Skip a node that names nothing."""
