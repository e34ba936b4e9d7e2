"""Rust's paths, types and generic parameters. A reference is lowered as what it refers to."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Kind, Parameter, Passing
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    ClassOf,
    Defined,
    Expr,
    First,
    IfDefined,
    Member,
    Module,
    Name,
    Standard,
    Tuple,
    Typed,
    Want,
    Wanted,
    standard,
    union,
)
from callsite.facts.files import Use
from callsite.languages.rust.locator import CRATE
from callsite.languages.rust.lowering import Lowering, on
from callsite.languages.syntax import field, operands

SCOPED = frozenset({"scoped_identifier", "scoped_type_identifier"})
GENERIC = frozenset({"generic_type", "generic_type_with_turbofish", "generic_function"})
_STANDARD_CRATES = frozenset({"std", "core", "alloc"})
_NAMED = SCOPED | GENERIC | {"type_identifier", "identifier"}
_WRAPPERS = frozenset({"reference_type", "pointer_type", "dynamic_type", "abstract_type", "higher_ranked_trait_bound"})
_NOT_TYPES = frozenset({"lifetime", "removed_trait_bound", "use_bounds"})
# Bounds whose methods `Blanket` has anyway. Beside another bound they would only make each call ambiguous.
_MARKERS = frozenset({
    "Send", "Sync", "Sized", "Unpin", "Copy", "Clone", "Debug", "Display", "Default", "Eq", "PartialEq", "Ord",
    "PartialOrd", "Hash", "UnwindSafe", "RefUnwindSafe", "Any", "Serialize", "Deserialize", "DeserializeOwned",
})  # fmt: skip
# A parameter with such a bound is lowered as the bound, so that what is passed for it gives the bound's own arguments.
_SEEN_THROUGH = frozenset({"Iterator", "IntoIterator", "Future", "Into", "AsRef"})


def last_token(node: Node) -> Node:
    """Returns the `C` of `&a::b::C<D>`."""
    while True:
        if node.type in GENERIC:
            node = node.children[0]
        elif node.type in SCOPED or node.type in _WRAPPERS:
            node = node.children[-1]
        else:
            return node


def crate_or_name(b: Lowering, name: str, *, is_hidden: bool = False) -> Expr:
    """Returns what the first part of a path names. With `is_hidden`, the scope's own binding of it is skipped."""
    if name in _STANDARD_CRATES:
        return Standard("std")
    own = () if is_hidden else (b.type_name(name),)
    if own and not name[:1].islower():
        return own[0]
    return First((*own, Module(CRATE + name), Member(b.crate, name)))  # the last is the edition of 2015


def prefix(b: Lowering, node: Node | None) -> Expr:
    """What the part of a path before `::` names: a module, or a type whose items follow."""
    if node is None:
        return ANYTHING
    kind = node.type
    if kind in ("crate", "metavariable"):
        return b.crate if b.text(node) in ("crate", "$crate") else ANYTHING
    if kind in ("self", "super"):
        return b.here.own if kind == "self" else b.here.above
    if kind in SCOPED:
        if node.children[-1].type == "super":
            return Member(prefix(b, node.children[0]), "super")
        return path(b, node, Use.TYPE)
    if kind in ("identifier", "type_identifier") and (name := b.identifier(node)) != "Self":
        head = crate_or_name(b, name)
        if name not in _STANDARD_CRATES:
            b.site(Use.TYPE, head, node, node)
        return ClassOf(Typed(head, ())) if b.scope.find(b.type_key(name)) else head
    return ClassOf(type_of(b, node))


def impl_name(trait: str) -> str:
    """The name of a type's hidden member that holds just the items of its `impl` of a trait."""
    return f"<as {trait}>"


def called_path(b: Lowering, node: Node) -> Expr:
    """What a path names that is called. In `<T as Trait>::name`, no inherent method of the type hides the trait's."""
    before = node.child_by_field_name("path")
    written = operands(before)[0] if before is not None and before.type == "bracketed_type" else None
    if written is None or written.type != "qualified_type":
        named = path(b, node, None)
        is_constant = type(named) is Name and named.name.isupper()  # it holds a function, and is no function itself
        return Wanted(named, Want.VALUE) if is_constant else named
    implementer, trait = ClassOf(type_of(b, written.children[0])), ClassOf(type_of(b, written.children[-1]))
    name = b.identifier(node.children[-1])
    impl = Member(implementer, impl_name(b.text(last_token(written.children[-1]))))
    options = [IfDefined(impl, Wanted(Member(owner, name), Want.CALLEE), NOTHING) for owner in (impl, trait)]
    return First((*options, Member(implementer, name)))


def path(b: Lowering, node: Node, use: int | None, *, is_type: bool = False) -> Expr:
    """What a path names. `use` is that of the site of its last token, or None to leave that site to the caller."""
    is_type = is_type or use not in (None, Use.READ, Use.WRITE)
    token, before = (node.children[-1], node.child_by_field_name("path")) if node.type in SCOPED else (node, None)
    name = b.identifier(token)
    if before is not None:
        named: Expr = Member(prefix(b, before), name)
    elif token is not node:
        named = crate_or_name(b, name, is_hidden=True)
    elif name == "Self":
        return ClassOf(b.self_type)
    else:
        named = b.type_name(name) if is_type else b.name(name)
        if not b.may_be_site:
            return named
    if use is not None:
        b.site(use, named, token, node)
    return named


@on("type_identifier", "scoped_type_identifier", "generic_type")
def type_of(b: Lowering, node: Node | None, use: int | None = Use.TYPE) -> Expr:
    """Returns a value of the type. `use` is as for `path`."""
    if node is None:
        return ANYTHING
    kind = node.type
    if kind in GENERIC:
        generic, arguments = type_of(b, node.children[0], use), type_arguments(b, node.children[-1])
        return Typed(generic.name, arguments) if type(generic) is Typed else generic
    if kind in _NAMED:
        name = "" if node.child_count else b.text(node)
        if name in ("Self", "_"):
            return b.self_type if name == "Self" else b.elided
        return Typed(path(b, node, use, is_type=True), ())
    if kind in _WRAPPERS or kind == "type_binding":
        return type_of(b, node.children[-1], use)
    if kind == "primitive_type":
        return standard(b.text(node))
    return _compound_type(b, node, kind)


def _compound_type(b: Lowering, node: Node, kind: str) -> Expr:
    """Lower a type that has no name of its own, such as an array, a tuple or a function."""
    if kind == "array_type":
        b.lower(node.child_by_field_name("length"))
        return standard("slice", type_of(b, field(node, "element")))
    if kind in ("tuple_type", "unit_type"):
        items = tuple(type_of(b, item) for item in operands(node))
        return items[0] if len(items) == 1 and node.child_count == 3 else Tuple(items)
    if kind == "function_type":
        return _function_type(b, node)
    if kind in ("bounded_type", "trait_bounds"):
        return all_of(b, operands(node))
    if kind == "bracketed_type":
        return type_of(b, operands(node)[0])
    if kind == "qualified_type":  # `<T as Trait>`, where T's own item is the target
        implementer = type_of(b, node.children[0])
        type_of(b, node.children[-1])
        return implementer
    if kind == "never_type":
        return NOTHING
    b.lower(node)
    return ANYTHING


def type_arguments(b: Lowering, node: Node) -> tuple[Expr, ...]:
    """Lower type arguments. `Item = T` counts as one, since the stubs declare associated types as parameters."""
    return tuple(type_of(b, argument) for argument in operands(node) if argument.type != "lifetime")


def all_of(b: Lowering, bounds: list[Node]) -> Expr:
    named = [(b.text(last_token(bound)), type_of(b, bound)) for bound in bounds if bound.type not in _NOT_TYPES]
    telling = [bound for name, bound in named if name not in _MARKERS]
    return union(telling) if telling else standard("Blanket")


def _function_type(b: Lowering, node: Node) -> Expr:
    made = b.define(Kind.FUNCTION, "<type>")
    for written in operands(field(node, "parameters")):
        declared = type_of(b, written.child_by_field_name("type") if written.type == "parameter" else written)
        made.parameters += (Parameter("_", Passing.POSITION, declared, None),)
    result = node.child_by_field_name("return_type")
    made.type = Tuple(()) if result is None else type_of(b, result)
    return Defined(made.index)


def generics(b: Lowering, node: Node) -> None:
    """Give the owner the type parameters of a declaration, with the bounds of both its brackets and its `where`."""
    written = node.child_by_field_name("type_parameters")
    named = {} if written is None else _parameters_by_name(b, written)
    bounds = {name: bounds_of(part) for name, part in named.items()}
    other_predicates = []
    for clause in node.children:
        if clause.type != "where_clause":
            continue
        for predicate in operands(clause):
            if (name := b.text(predicate.children[0])) in bounds:
                bounds[name] += bounds_of(predicate)
            else:
                other_predicates.append(predicate)
    if named:
        _declare_parameters(b, named, bounds, in_function=node.type.startswith("function"))
    for predicate in other_predicates:
        b.lower(predicate)


def _parameters_by_name(b: Lowering, written: Node) -> dict[str, Node]:
    declared = [part for part in operands(written) if part.type != "lifetime_parameter"]
    return {b.text(token): part for part in declared if (token := part.child_by_field_name("name"))}


def _declare_parameters(
    b: Lowering, named: dict[str, Node], bounds: dict[str, list[Node]], *, in_function: bool
) -> None:
    """Declare every parameter and then lower the bounds, since a bound may name a later parameter."""
    parameters = {name: b.add_type_parameter(name) for name in named}
    aliases = _aliases_of_bounds(b, bounds) if in_function else {}
    for name, parameter in parameters.items():
        if named[name].type == "const_parameter":
            b.declare(name, type_of(b, named[name].child_by_field_name("type")), fixed=True)
        elif name in aliases:
            aliases[name].target = all_of(b, bounds[name])
        elif bounds[name]:
            parameter.bound = all_of(b, bounds[name])
        if (default := named[name].child_by_field_name("default_type")) is not None:
            parameter.default = type_of(b, default)


def _aliases_of_bounds(b: Lowering, bounds: dict[str, list[Node]]) -> dict[str, Definition]:
    """Hide each parameter that is lowered as its bound behind a type alias, whose target the caller sets."""
    aliases = {}
    for name, own in bounds.items():
        if any(bound.type == "function_type" or b.text(last_token(bound)) in _SEEN_THROUGH for bound in own):
            aliases[name] = b.define(Kind.TYPE, name)
            b.declare(b.type_key(name), Defined(aliases[name].index))
    return aliases


def bounds_of(node: Node) -> list[Node]:
    written = node.child_by_field_name("bounds")
    return [] if written is None else operands(written)
