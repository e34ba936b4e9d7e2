"""What a symbol's own name and form say: the language, a runner or a library may use it by convention."""

from __future__ import annotations

import re

from callsite.graph.decorators import decorators_of
from callsite.graph.exposure.rows import Cause, Exposure, Pin, place_of
from callsite.graph.nodes import BASE_RELATIONS, FUNCTION_KINDS
from callsite.models.catalogue import hook_names, is_declared
from callsite.schema.flags import Flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.graph.exposure.symbol import Symbol
    from callsite.graph.nodes import Edge, Node


def as_entry_point(symbol: Symbol, edges: list[Edge]) -> Iterator[Exposure]:
    """`edges` are the handler relations from and to the symbol."""
    reads, node = symbol.reads, symbol.node
    entries = reads.objects(edge.target if edge.source == node.id else edge.source for edge in edges)
    for entry in sorted(entries.values(), key=lambda entry: entry.order):
        # A command or a tool may be named after the function that a decorator makes it of.
        decorators = [one.resolved for one in decorators_of(reads, node)] if entry.kind != "route" else []
        is_plain = any(is_declared(node.family, one, lambda model: model.plain_decorators) for one in decorators)
        pin = Pin.ALWAYS if decorators and not is_plain else Pin.NEVER
        yield Exposure(Cause.ENTRY_POINT, place_of(node), f"handles {entry.selector}", pin)


def by_name(symbol: Symbol) -> Iterator[Exposure]:
    node, name, conventions = symbol.node, symbol.name, symbol.conventions
    place = place_of(node)
    if symbol.is_local or node.is_constructor:
        return
    is_test_class = symbol.is_class and name.endswith(("Test", "Tests"))
    is_hook = re.fullmatch(conventions.member_hooks if symbol.is_member else conventions.module_hooks, name)
    is_hook = is_hook or hook_names(node.family, of_members=symbol.is_member).fullmatch(name)
    if (node.is_test and name.startswith(conventions.test_prefixes)) or (is_test_class and is_hook):
        yield Exposure(Cause.TEST, place, "is a test", Pin.ALWAYS)
    elif conventions.is_special(name):
        reason = "is special to the language, which uses it without naming it"
        yield Exposure(Cause.LANGUAGE, place, reason, Pin.ALWAYS, needs_owner=True)
    elif name in conventions.entry_functions and node.symbol_kind in FUNCTION_KINDS:
        yield Exposure(Cause.LANGUAGE, place, "has a name that starts a program", Pin.ALWAYS if is_hook else Pin.NEVER)
    elif is_hook:
        yield Exposure(
            Cause.CONVENTION, place, f'has a name that a runtime or a framework looks for: "{name}"', Pin.ALWAYS
        )
    elif symbol.is_member and not conventions.protocols_are_declared:
        reason = "has a name that libraries call on whatever they are given"
        if conventions.is_implicit_method(name):
            yield Exposure(Cause.LANGUAGE, place, reason, Pin.ALWAYS, needs_owner=node.symbol_kind != "method")
        elif conventions.is_protocol_method(name):
            yield Exposure(Cause.PROTOCOL, place, reason, Pin.ALWAYS, needs_owner=node.symbol_kind != "method")


def by_form(symbol: Symbol) -> Iterator[Exposure]:
    node, conventions, owner = symbol.node, symbol.conventions, symbol.owner
    place = place_of(node)
    if node.symbol_kind == "field":
        reason = "is a field, which keyword arguments, literals and serialisers can name"
        yield Exposure(
            Cause.DATA, place, reason, Pin.NEVER if _is_silent_variant(symbol) else Pin.ALWAYS, needs_owner=True
        )
    elif symbol.is_accessor and not _is_getter_of_service(symbol):
        reason = "has the form of an accessor, which serialisers and templates call"
        yield Exposure(Cause.DATA, place, reason, Pin.IF_UNNAMED, needs_owner=True)
    elif symbol.is_member and owner is None and conventions.has_object_literals:
        reason = "belongs to an object literal, which may be passed on or indexed"
        yield Exposure(Cause.ESCAPE, place, reason, Pin.IF_UNNAMED)
    if re.fullmatch(conventions.ambient_names, node.qualified_name):
        yield Exposure(Cause.LANGUAGE, place, "describes a library, to which its uses are bound", Pin.ALWAYS)
    if conventions.binding_modifiers and (found := re.search(conventions.binding_modifiers, symbol.head)):
        yield Exposure(Cause.LANGUAGE, place, f"is marked {found[0]}, so its name has a meaning", Pin.ALWAYS)
    if owner and conventions.is_implied_member(owner.signature or "", symbol.name):
        yield Exposure(Cause.LANGUAGE, place, "is meant where no name is written", Pin.ALWAYS, needs_owner=True)
    if owner and _decides_who_fits(symbol, owner):
        reason = f"decides which types meet {owner.name}"
        yield Exposure(Cause.INTERFACE, place, reason, Pin.NEVER, needs_owner=True)
    if conventions.implements_in_blocks and _is_required_by_trait(symbol):
        yield Exposure(Cause.INTERFACE, place, "is required by an interface that its type implements", Pin.ALWAYS)


def _is_getter_of_service(symbol: Symbol) -> bool:
    """Whether each class that has it is a service of a container, or only describes one."""
    if symbol.name.startswith("set"):
        return False  # the container's settings may name it
    classes = symbol.reads.objects(symbol.line).values()
    judged = {cls: _is_service(symbol, cls) for cls in classes}
    return any(judged.values()) and all(judged[cls] or cls.symbol_kind == "interface" for cls in classes)


def _is_service(symbol: Symbol, cls: Node) -> bool:
    decorators = decorators_of(symbol.reads, cls)
    return any(is_declared(cls.family, one.resolved, lambda model: model.service_decorators) for one in decorators)


def _is_silent_variant(symbol: Symbol) -> bool:
    """Whether it is a member of an enum that has no means to turn its members into their names."""
    owner, silent = symbol.owner, symbol.conventions.silent_enum_bases
    if owner is None or owner.symbol_kind != "enum" or silent is None:
        return False
    reads = symbol.reads
    if any(site.kind in BASE_RELATIONS for site in reads.open_from([owner.id])):
        return False
    bases = reads.objects(symbol.dispatch.classes.above([owner.id])).values()
    return all(re.fullmatch(silent, base.qualified_name) for base in bases if base.is_outside)


def _decides_who_fits(symbol: Symbol, owner: Node) -> bool:
    """Whether an interface's member matters by being there: as a marker, or in a test at run time."""
    conventions = symbol.conventions
    if owner.symbol_kind == "interface" and re.fullmatch(conventions.marker_signature, symbol.node.signature or ""):
        return True
    tested = conventions.shape_test_decorators
    return bool(tested) and any(one.is_among(tested) for one in decorators_of(symbol.reads, owner))


def _is_required_by_trait(symbol: Symbol) -> bool:
    """Whether it is an item of a trait's `impl` that no `overrides` relation ties to the trait.

    Types and constants have no such relation, nor have the methods of an outside trait. The block is no symbol and its
    type may be outside the project, so only the item's qualified name shows that it is in one. The items of a block
    without a trait are private.
    """
    node, parent = symbol.node, symbol.parent
    if parent is None or node.flags & Flag.PRIVATE:
        return False
    scope = "" if parent.is_place else parent.qualified_name
    is_in_block = node.qualified_name.rpartition(".")[0] != scope
    return is_in_block and not symbol.dispatch.members.above([node.id])
