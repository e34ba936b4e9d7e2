"""What only TypeScript declares: interfaces, aliases, enums, namespaces and ambient declarations, and their merging."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import Defined, Expr, Member, Module, Standard, Typed, is_literal
from callsite.facts.files import AUGMENTATIONS, Use
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.classes import lower_members
from callsite.languages.typescript.library_modules import is_own_block
from callsite.languages.typescript.lowering import NUMBER, Lowering, NamespaceBlock, has_token, key_of, on
from callsite.languages.typescript.rules import GLOBALS, STUB_PATH
from callsite.languages.typescript.statements import lower_statements
from callsite.languages.typescript.types import last_name, reference, type_parameters

_STANDARD_TYPES = frozenset({
    "Array", "ReadonlyArray", "String", "Number", "Boolean", "Object", "Function", "Promise", "Map", "Set", "WeakMap",
    "WeakSet", "Date", "RegExp", "Error", "Symbol", "Math", "JSON", "Console", "Window", "Document", "Element",
    "HTMLElement", "Navigator", "Event", "Request", "Response", "ImportMeta", "Iterator", "Iterable",
})  # fmt: skip
"""A global interface of one of these names adds to the standard type."""
_LIBRARY_NAMESPACES = frozenset({"Express", "NodeJS", "Cypress", "Chai", "jest"})
"""Global namespaces that libraries declare for their users to add to."""


def _earlier(b: Lowering, token: Node, *kinds: str) -> Definition | None:
    """The declaration in this scope that another of the same name merges into. The later name is a site of it."""
    found = b.member_of(b.owner, b.text(token), kinds) if b.at_top else None
    if found is not None:
        b.site(Use.TYPE, Defined(found.index), token, token)
        b.bound.append(found)
    return found


def _augmented(b: Lowering, name: str) -> Expr | None:
    """The type of another file or library that an interface here adds to."""
    if b.is_library and (not b.owner.name.startswith('"') or is_own_block(b, b.owner)):
        return None
    if b.owner.name.startswith('"') and b.is_module:
        return Member(Module(b.owner.name[1:-1]), name)
    if b.owner.name in _LIBRARY_NAMESPACES:
        return Standard(f"{b.owner.name}.{name}")
    is_global = b.owner.name == GLOBALS or not (b.owner.index or b.is_module or b.path == STUB_PATH)
    return Standard(name) if is_global and name in _STANDARD_TYPES else None


@on("interface_declaration")
def _interface(b: Lowering, node: Node) -> Expr:
    token, body = field(node, "name"), field(node, "body")
    name = b.text(token)
    target = _augmented(b, name)
    made = _earlier(b, token, Kind.INTERFACE, Kind.CLASS) if target is None else None
    if target is not None:
        b.site(Use.TYPE, target, token, token)
        made = b.define(Kind.EXTENSION, name, parent=b.module)
        if type(target) is Member:  # the other module need not have a type of this name
            b.publish(AUGMENTATIONS, name, made)
    elif made is None:
        made = b.symbol(Kind.INTERFACE, name, node, token, body=body)
        b.bind(made)
    b.enter(made)
    for index in made.type_parameters:
        b.bind_local(b.definitions[index])
    if not made.type_parameters:
        type_parameters(b, node)
    if target is not None:
        made.extended = Typed(target, tuple(Typed(Defined(index), ()) for index in made.type_parameters))
    for clause in node.children:
        if clause.type == "extends_type_clause":
            for base in operands(clause):
                b.add_base(made, reference(b, base, Use.EXTENDS), last_name(b, base))
    lower_members(b, made, body)
    if target == Standard("Window"):
        for member in _members(b, made):
            b.publish(GLOBALS, member.name, member)
    b.leave()
    return Defined(made.index)


@on("type_alias_declaration")
def _alias(b: Lowering, node: Node) -> None:
    token = field(node, "name")
    made = b.symbol(Kind.TYPE, b.text(token), node, token)
    b.bind(made)
    b.enter(made)
    b.enclosing = made.index
    type_parameters(b, node)
    made.target = b.declared_type(node, "value")
    b.leave()


@on("enum_declaration")
def _enum(b: Lowering, node: Node) -> None:
    token, body = field(node, "name"), field(node, "body")
    made = _earlier(b, token, Kind.ENUM)
    if made is None:
        made = b.symbol(Kind.ENUM, b.text(token), node, token, body=body)
        b.bind(made)
    b.enter(made)
    values = []
    for entry in operands(body):
        name, key = key_of(b, entry.children[0] if entry.type == "enum_assignment" else entry)
        member = b.symbol(Kind.FIELD, name, entry, key, flags=Flag.STATIC | Flag.CONSTANT)
        member.value = b.lower(entry.children[-1]) if entry.type == "enum_assignment" else NUMBER
        values.append("String" if is_literal(member.value, "String") else "Number")
        b.add_member(made, member)
        b.bind_local(member)
    made.bases = tuple(Typed(Standard(name), ()) for name in sorted(set(values)))
    b.leave()


@on("internal_module", "module")
def _namespace(b: Lowering, node: Node) -> None:
    written, body = field(node, "name"), node.child_by_field_name("body")
    if written.type == "string":
        ambient = b.define(Kind.NAMESPACE, f'"{b.text(written)[1:-1]}"')
        _inside(b, ambient, body)
        for member in _members(b, ambient):
            b.publish(AUGMENTATIONS, member.name, member)
        return
    if not b.text(written).strip():  # `global { }` inside a module, as the parser was shown it
        _declare_global(b, body)
        return
    tokens = []
    while written.type != "identifier":
        tokens.append(written.children[-1])
        written = written.children[0]
    _nest(b, node, [written, *reversed(tokens)], body)


def _nest(b: Lowering, node: Node, tokens: list[Node], body: Node | None) -> None:
    """Lower `namespace A.B { ... }`. After a class or an enum of the same name, its members become static members of
    that."""
    name = b.text(tokens[0])
    host = _earlier(b, tokens[0], Kind.NAMESPACE, Kind.CLASS, Kind.ENUM)
    if host is None:
        host = made = b.symbol(Kind.NAMESPACE, name, node, tokens[0], body=body)
        made.members = {}
        b.bind(made)
    else:
        made = host if host.kind == Kind.NAMESPACE else b.define(Kind.NAMESPACE, name)
    if len(tokens) == 1:
        _inside(b, made, body)
    else:
        bound, b.bound = b.bound, []
        b.enter(made)
        _nest(b, node, tokens[1:], body)
        b.bound[-1].flags |= Flag.EXPORTED
        b.leave()
        b.bound = bound
    if host is not made:
        for member in _members(b, made):
            member.flags |= Flag.STATIC
            b.add_member(host, member)


def _members(b: Lowering, container: Definition) -> list[Definition]:
    return [b.definitions[index] for indexes in (container.members or {}).values() for index in indexes]


def _inside(b: Lowering, namespace: Definition, body: Node | None) -> None:
    bound, b.bound = b.bound, []
    first_slot, first_definition = len(b.slots), len(b.definitions)
    b.enter(namespace)
    lower_statements(b, body.named_children if body is not None else [])
    b.leave()
    b.bound = bound
    if not _is_ambient(b, body):
        made = (each for each in b.definitions[first_definition:] if each.parent == namespace.index)
        private = frozenset(each.index for each in made if not each.flags & Flag.EXPORTED)
        b.namespace_blocks.append(NamespaceBlock(namespace, range(first_slot, len(b.slots)), private))
    if not any(member.flags & Flag.EXPORTED for member in _members(b, namespace)):  # as in a declaration file
        for member in _members(b, namespace):
            member.flags |= Flag.EXPORTED


def _is_ambient(b: Lowering, node: Node | None) -> bool:
    """Whether the node only declares, so that its members need no `export`."""
    if b.path == STUB_PATH or b.path.endswith((".d.ts", ".d.mts", ".d.cts")):
        return True
    while node is not None and node.type != "ambient_declaration":
        node = node.parent
    return node is not None


@on("ambient_declaration")
def _ambient(b: Lowering, node: Node) -> None:
    inner = operands(node)[-1]
    if not has_token(node, "global"):
        b.wrappers[inner.id] = node
        b.lower(inner)
        return
    _declare_global(b, inner)


def _declare_global(b: Lowering, body: Node | None) -> None:
    namespace = b.define(Kind.NAMESPACE, GLOBALS)
    _inside(b, namespace, body)
    for member in _members(b, namespace):
        b.publish(GLOBALS, member.name, member)
