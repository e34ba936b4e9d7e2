"""A C or C++ file: which of the two it is, and its namespaces."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import NOTHING, Expr, Namespace
from callsite.facts.files import FileFacts, ImportDetail, Use
from callsite.languages.c.attributes import attribute_lists, mark_attributes
from callsite.languages.c.declarations import lower_each
from callsite.languages.c.decorations import Decorations
from callsite.languages.c.lowering import Lowering, on
from callsite.languages.c.macro_namespaces import use_openers
from callsite.languages.c.macros import lower_directives
from callsite.languages.c.preprocessor import Source
from callsite.languages.c.repairs import Repairs
from callsite.languages.c.rules import POINTER
from callsite.languages.c.types import named_by, path_of, qualifier, spelling
from callsite.languages.c.weak_symbols import mark_weak
from callsite.languages.syntax import encode, field, operands

_COMPILED = (".c", ".cc", ".cpp", ".cxx", ".c++")
_ENDS_INLINE = re.compile(r"\binline\s+\w+$")


def lower_module(path: str, text: str) -> FileFacts:
    source = Source(encode(text))
    is_cpp = source.looks_like_cpp() if path.lower().endswith(".h") else not path.endswith(".c")
    source.choose_branches(is_cpp=is_cpp)
    attributes = list(attribute_lists(source.bare))
    repairs = Repairs(source, is_cpp=is_cpp)
    repairs.prevent_misreadings()
    decorations = Decorations(source).remove()
    b = Lowering(path, "cpp" if is_cpp else "c", text)
    root = repairs.parse(b.grammar, decorations.bodies)
    b.bare, b.headers = bytes(source.bare), decorations.headers
    b.unparsed = sorted(decorations.removed + repairs.removed + source.dropped, reverse=True)
    b.module.wildcards = () if b.is_stub else (Namespace(""),)
    b.module.flags = 0 if path.lower().endswith(_COMPILED) else Flag.HEADER
    lower_directives(b, source.directives)
    use_openers(b, decorations.removed)

    def lower(node: Node) -> None:
        b.catch_up(node.start_byte)
        b.lower(node)

    b.lower_file(root, lower)
    b.catch_up(len(b.source))
    _unhide_overloads(b)
    mark_attributes(b, attributes, b.bare)
    mark_weak(b, attributes, decorations.removed, source.directives)
    b.sites = [site for site in b.sites if site.name]  # the grammar makes up a name where it misses one
    if b.is_stub:
        _define_primitives(b)
    return b.finish()


def _define_primitives(b: Lowering) -> None:
    """Define the primitive types in the stub, which cannot declare them since their names are keywords."""
    if pointer := b.member_of(b.module, POINTER, (Kind.CLASS,)):
        pointer.flags = pointer.flags & ~Flag.CONVERTS | Flag.ABSTRACT
        for name in sorted({"void", *b.rules.widenings} - {POINTER}):
            b.add_member(b.module, b.define(Kind.CLASS, name, flags=Flag.ABSTRACT))


def _unhide_overloads(b: Lowering) -> None:
    """After `using Base::name`, a class's own methods of that name do not hide the base's, which are found as usual."""
    for cls, name in b.unhidden:
        if b.member_of(cls, name, (Kind.METHOD,)):
            alias = b.define(Kind.ALIAS, name, parent=cls)
            alias.target = NOTHING
            b.add_member(cls, alias)


def _alias(b: Lowering, name: str, target: Expr) -> None:
    made = b.define(Kind.ALIAS, name)
    made.target = target
    b.introduce(made)


@on("linkage_specification")
def _linkage(b: Lowering, node: Node) -> None:
    code = field(node, "body")
    if code.type == "declaration_list":
        lower_each(b, code)
    else:
        b.lower(code)


def _parts(node: Node) -> list[Node]:
    return [part for each in operands(node) for part in _parts(each)] if node.child_count else [node]


@on("namespace_definition")
def _namespace(b: Lowering, node: Node) -> None:
    """Lower a namespace. The members of an unnamed or an inline one belong to the namespace around it."""
    written, outer = node.child_by_field_name("name"), (b.namespace, b.linkage)
    names = [] if written is None else [b.text(part) for part in _parts(written)]
    is_inline = node.children[0].type == "inline" or (written is not None and _ENDS_INLINE.search(b.text(written)))
    if is_inline and names:
        _alias(b, names.pop(), Namespace(b.namespace))
    b.linkage = 0 if written is None else b.linkage
    for name in names:
        b.namespace = f"{b.namespace}::{name}".removeprefix("::")
        b.enter(b.namespaces.get(b.namespace) or _open(b, name))
    lower_each(b, field(node, "body"))
    for _ in names:
        b.leave()
    b.namespace, b.linkage = outer


def _open(b: Lowering, name: str) -> Definition:
    made = b.namespaces[b.namespace] = b.define(Kind.NAMESPACE, name)
    if b.is_stub:
        b.add_member(b.owner, made)
    else:
        made.wildcards = (Namespace(b.namespace),)
        b.publish_namespace(b.namespace)
    return made


@on("namespace_alias_definition")
def _namespace_alias(b: Lowering, node: Node) -> None:
    written = operands(node)[-1]
    named: Expr | None = Namespace("") if b.text(written).startswith("::") else None
    for part in _parts(written):
        named = qualifier(b, named, part)
    if named is not None:
        _alias(b, b.text(field(node, "name")), named)


@on("using_declaration")
def _using(b: Lowering, node: Node) -> None:
    path = path_of(operands(node)[-1])
    name = b.text(path.token)
    if node.children[1].type in ("namespace", "enum"):
        if b.in_function:
            b.scope.container = b.define(Kind.NAMESPACE, "<block>").index
        b.definitions[b.scope.container].wildcards += _namespaces_named(b, path.qualifiers, name)
    elif b.owner.kind == Kind.CLASS:
        b.site(Use.READ, named_by(b, path), path.token, node)
        b.unhidden.append((b.owner, spelling(b, path.token)))
    else:
        named = named_by(b, path)
        b.site(Use.IMPORT, named, path.token, node, ImportDetail(name, None, False, False))
        _alias(b, name, named)


def _namespaces_named(b: Lowering, qualifiers: list[Node | None], name: str) -> tuple[Expr, ...]:
    """The namespaces that a `using namespace` may mean. A lookup of its name would lead through itself."""
    written = "::".join([*(b.text(part) for part in qualifiers if part is not None), name])
    around = b.namespace.split("::") if b.namespace and None not in qualifiers else []
    namespaces = ["::".join([*around[:depth], written]) for depth in range(len(around), -1, -1)]
    return tuple(Namespace(namespace) for namespace in namespaces)
