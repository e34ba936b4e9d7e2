"""ECMAScript exports, and keeping the names that other files see apart from those that this file sees."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import Defined, Expr, Member, Module, Name, Standard
from callsite.facts.files import ImportDetail, Use
from callsite.facts.locating import WHOLE_MODULE
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.assignments import export_whole
from callsite.languages.typescript.imports import imported
from callsite.languages.typescript.library_modules import is_own_block
from callsite.languages.typescript.lowering import (
    FUNCTION_NODES,
    ExportedName,
    Holder,
    Lowering,
    has_token,
    instance,
    key_of,
    on,
)
from callsite.languages.typescript.objects import add_entries, new_object
from callsite.languages.typescript.procedures import defines_handler, lower_inside

_INSIDE = "{} (local)"
"""Where a top-level definition is kept when its name means something else, or nothing, to other files."""


@on("export_statement")
def _export(b: Lowering, node: Node) -> None:
    declaration, source = node.child_by_field_name("declaration"), node.child_by_field_name("source")
    is_default = has_token(node, "default")
    if declaration is not None:
        _declaration(b, node, declaration, is_default=is_default)
    elif is_default:
        _default(b, node, field(node, "value"))
    elif has_token(node, "="):
        b.is_commonjs = True
        written = operands(node)[-1]
        value = b.lower(written)
        if not b.owner.index:
            export_whole(b, written, value)
        elif is_own_block(b, b.owner):
            b.add_value(b.module, value)
    elif source is not None:
        _from_module(b, node, b.text(source)[1:-1])
    elif not has_token(node, "namespace"):
        for entry in operands(operands(node)[0]):
            token, alias = field(entry, "name"), entry.child_by_field_name("alias")
            _export_name(b, token, key_of(b, alias or token)[0])


def _declaration(b: Lowering, node: Node, declaration: Node, *, is_default: bool) -> None:
    b.wrappers[declaration.id] = node
    b.bound = [b.hoisted[declaration.id]] if declaration.id in b.hoisted else []
    b.lower(declaration)
    for made in b.bound:
        if is_default and not b.owner.index:
            b.exported_names.append(ExportedName(made.name, "default"))
        else:
            made.flags |= Flag.EXPORTED


def _default(b: Lowering, node: Node, written: Node) -> None:
    if written.type == "identifier":
        _export_name(b, written, "default")
        return
    b.wrappers[written.id] = node
    if defines_handler(b, written) or _wraps_nameless_function(b, written):
        made = _default_variable(b, node)
        made.value = lower_inside(b, made, written)
        _export_as(b, "default", made)
        return
    if written.type == "object" and b.language != "vue":  # there it holds a component's options
        literal = new_object(b, "default")
        add_entries(b, Holder(literal), written, as_symbols=True)
        value = instance(literal)
    else:
        value = b.lower(written)
    if type(value) is Defined:
        made = b.definitions[value.definition]
    else:
        made = _default_variable(b, node)
        made.value = value
    _export_as(b, "default", made)


def _wraps_nameless_function(b: Lowering, written: Node) -> bool:
    """Whether it wraps a function that has no symbol, so that the function's code must belong to the export."""
    calls, inner = b.function_wrappers.peel(written, b.source)
    return bool(calls) and inner.type in FUNCTION_NODES and inner.child_by_field_name("name") is None


def _default_variable(b: Lowering, statement: Node) -> Definition:
    token = next(child for child in statement.children if child.type == "default")
    return b.symbol(Kind.VARIABLE, "default", statement, token, flags=Flag.CONSTANT)


def _export_name(b: Lowering, token: Node, name: str) -> None:
    value = b.read(token)
    if not b.owner.index:
        b.exported_names.append(ExportedName(b.text(token), name))
    elif name not in (b.owner.members or ()):
        _export_as(b, name, _alias(b, name, Name(b.text(token), b.owner.parent) if name == b.text(token) else value))


def _alias(b: Lowering, name: str, target: Expr) -> Definition:
    alias = b.define(Kind.ALIAS, name)
    alias.target = target
    return alias


def _export_as(b: Lowering, name: str, definition: Definition) -> None:
    definition.flags |= Flag.EXPORTED
    if b.owner.index:
        b.add_member(b.owner, definition, name)
    else:
        b.exports.setdefault(name, []).append(definition)


def _from_module(b: Lowering, node: Node, specifier: str) -> None:
    clause = operands(node)[0]
    is_type = b.text(node).split(None, 2)[1].startswith("type")
    if clause.type == "export_clause":
        entries = [(field(e, "name"), e.child_by_field_name("alias"), has_token(e, "type")) for e in operands(clause)]
    elif clause.type == "namespace_export":
        entries = [(clause.children[0], clause.children[-1], False)]
    else:
        star = next((child for child in node.children if child.type == "*"), clause)
        b.owner.wildcards += (Module(specifier),)
        b.site(Use.IMPORT, Module(specifier), star, node, ImportDetail("*", None, is_type, True))
        return
    for written, renamed, is_type_only in entries:
        name, token = key_of(b, written)
        alias = key_of(b, renamed)[0] if renamed is not None else None
        target = imported(b, specifier, name)
        b.site(Use.IMPORT, target, token, node, ImportDetail(name, alias, is_type or is_type_only, True))
        _export_as(b, alias or name, _alias(b, alias or name, target))


def settle_exports(b: Lowering) -> dict[str, Expr]:
    """Make the module's members what other files see. Returns, for each name that then means something else to this
    file's own code, what to look up in its place."""
    members = b.module.members or {}
    b.module.members = members
    own = {name for name, indexes in members.items() if any(b.definitions[at].flags & Flag.EXPORTED for at in indexes)}
    own |= {each.local for each in b.exported_names if each.local == each.public and each.local in members}
    _export_listed_names(b, members)
    if b.is_commonjs:
        _settle_commonjs(b)
    moved: dict[str, Expr] = {}
    for name in dict.fromkeys([*b.exports, *(each.local for each in b.exported_names if each.local not in own)]):
        if name in members:
            members[_INSIDE.format(name)] = members[name] if name in own else members.pop(name)
            moved[name] = Name(_INSIDE.format(name), 0)
        elif name in b.exports:
            moved[name] = Standard(name)
        for definition in b.exports.get(name, ()):
            definition.flags |= Flag.EXPORTED
            b.add_member(b.module, definition, name)
    return moved


def _settle_commonjs(b: Lowering) -> None:
    """Give a CommonJS module its default export, and each name that of the other values that it may export."""
    for name, definitions in b.exports.items():
        definitions += [_alias(b, name, Member(whole, name)) for whole in b.conditional_exports]
    if "default" not in b.exports:
        b.exports["default"] = [_alias(b, "default", b.itself)]
    elif not b.is_module or b.path.endswith(".cjs"):
        b.add_member(b.module, _alias(b, WHOLE_MODULE, b.itself))
        if b"__esModule" not in b.source and not b.assigned_so_far(b.module):  # without it, compilers do as Node does
            b.exports["default"].append(_alias(b, "default", b.itself))


def _export_listed_names(b: Lowering, members: dict[str, tuple[int, ...]]) -> None:
    """Mark what `export { local as public }` lists, and define an alias wherever the two names differ."""
    for each in dict.fromkeys(b.exported_names):
        for index in members.get(each.local, ()):
            b.definitions[index].flags |= Flag.EXPORTED
        if each.public and (each.public != each.local or each.local not in members):
            b.exports.setdefault(each.public, []).append(_alias(b, each.public, b.name(each.local)))


def redirect(b: Lowering, moved: dict[str, Expr]) -> None:
    """Apply what `settle_exports` returned, once the slots of free names are filled."""
    if not moved:
        return
    for at, value in enumerate(b.slots):
        if type(value) is Name and value.name in moved:
            scope = b.definitions[value.scope]
            while scope.index and not (scope.kind == Kind.NAMESPACE and value.name in (scope.members or ())):
                scope = b.definitions[scope.parent]
            if not scope.index:
                b.slots[at] = moved[value.name]
