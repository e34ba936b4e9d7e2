"""PHP's classes, traits, interfaces and enums, and their properties and constants."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import ANYTHING, Expr, Member, Want, Wanted, have_one_class, standard
from callsite.facts.files import Use
from callsite.languages.class_based import child, children, instance_of
from callsite.languages.php.docblocks import Docblock, refined
from callsite.languages.php.fallbacks import publish_rival
from callsite.languages.php.functions import declared, mark_attributes
from callsite.languages.php.lowering import Lowering, on
from callsite.languages.php.parsing import FURTHER_TRAITS
from callsite.languages.php.types import NAMES, class_named, class_spelled, instance
from callsite.languages.syntax import field

_KINDS = {
    "class_declaration": Kind.CLASS,
    "trait_declaration": Kind.CLASS,
    "interface_declaration": Kind.INTERFACE,
    "enum_declaration": Kind.ENUM,
}


@on(*_KINDS)
def _class(b: Lowering, node: Node) -> None:
    made = declared(b, _KINDS[node.type], node, field(node, "name"), node.child_by_field_name("body"))
    b.publish_global(made)
    publish_rival(b, made, node)
    if node.type == "trait_declaration":
        b.traits.add(made.index)
    _inside(b, made, node)


def anonymous_class(b: Lowering, node: Node) -> Expr:
    made = b.anonymous(Kind.CLASS, node, node.child_by_field_name("body"))
    mark_attributes(b, made, node)
    _inside(b, made, node)
    return instance_of(made)


def _inside(b: Lowering, cls: Definition, node: Node) -> None:
    docblock, body = Docblock(b, node), field(node, "body")
    b.enter(cls)
    docblock.add_templates()
    b.lower(node.child_by_field_name("attributes"))
    for written in children(child(node, "base_clause")):
        b.parents[cls.index] = _add_base(b, cls, written, Use.EXTENDS, docblock)
        if b.text(written).endswith(("TestCase", "Test")):
            cls.flags |= Flag.TEST
    inherited, cls.bases = cls.bases, ()
    for use in children(body, "use_declaration"):
        _use_traits(b, cls, use)
    cls.bases += inherited  # a trait's methods hide the parent's
    for written in children(child(node, "class_interface_clause")):
        _add_base(b, cls, written, Use.IMPLEMENTS, docblock)
    if cls.kind == Kind.ENUM:
        b.add_base(cls, standard("BackedEnum"), "BackedEnum")
    # Properties come first, since methods add to what they hold.
    b.lower_members(body, lambda each: each.type in ("method_declaration", "use_declaration") or b.lower(each))
    b.lower_members(body, lambda each: each.type == "method_declaration" and b.lower(each))
    _add_documented_members(b, cls, docblock)
    b.leave()


def _add_base(b: Lowering, subclass: Definition, written: Node, use: int, docblock: Docblock) -> Expr:
    cls = class_named(b, written, use)
    documented = docblock.types("extends", "implements", "use", "template-extends", "template-implements")
    base = next((tag.type for tag in documented if have_one_class(tag.type, instance(cls))), instance(cls))
    b.add_base(subclass, base, b.full_name(b.text(written)).rpartition("\\")[2])
    return cls


def _use_traits(b: Lowering, cls: Definition, node: Node) -> None:
    docblock = Docblock(b, node)
    choices = children(child(node, "use_list"), "use_instead_of_clause")
    preferred = {b.text(choice).partition("::")[0] for choice in choices}
    written = sorted(children(node, *NAMES), key=lambda trait: b.text(trait) not in preferred)
    traits = [_add_base(b, cls, each, Use.EXTENDS, docblock) for each in written]
    for clause in children(child(node, "use_list")):
        first, *rest = children(clause)
        owners = [class_named(b, first.children[0])] if first.child_count else traits
        token = first.children[-1] if first.child_count else first
        method = b.first_of(*[Member(instance(owner), b.text(token)) for owner in owners])
        b.method_reference(first, token, method)
        if clause.type == "use_instead_of_clause":
            _name_excluded_traits(b, rest[0])
            if not _declares_method(b, node, b.text(token)):
                b.alias(b.text(token), Wanted(method, Want.CALLEE))
        elif rest and rest[-1].type == "name":
            b.alias(b.text(rest[-1]), Wanted(method, Want.CALLEE))


def _name_excluded_traits(b: Lowering, first: Node) -> None:
    """Record the traits after `insteadof`. Only the first is in the tree: see `parsing`."""
    class_named(b, first)
    if further := FURTHER_TRAITS.match(b.source, first.end_byte):
        for name in re.finditer(rb"[\w\\]+", further[0]):
            written = name[0].decode()
            last = written.rpartition("\\")[2]
            b.site_at(Use.TYPE, class_spelled(b, written), last, further.start() + name.end() - len(last))


def _declares_method(b: Lowering, use: Node, name: str) -> bool:
    """Whether the class around a `use` has a method of its own, which hides those of all its traits."""
    return any(b.text(field(each, "name")) == name for each in children(use.parent, "method_declaration"))


def _add_documented_members(b: Lowering, cls: Definition, docblock: Docblock) -> None:
    """Add the magic members that `@property` and `@method` describe. They have types, but are no symbols."""

    def add(kind: str, name: str, wanted: Expr) -> None:
        if name and b.member_of(cls, name, (kind,)) is None:
            made = b.define(kind, name, flags=Flag.DOCUMENTED)
            made.type = wanted
            b.add_member(cls, made)

    for tag in docblock.types("property", "property-read"):
        add(Kind.FIELD, tag.variable, tag.type)
    for text in docblock.texts("method"):
        result, rest = docblock.parse(re.sub(r"^static\s+(?!\w+\()", "", text))
        if result is not None and (called := re.match(r"\s+(\w+)\(", rest)):
            add(Kind.METHOD, called[1], result)


@on("property_declaration")
def _properties(b: Lowering, node: Node) -> None:
    b.lower(node.child_by_field_name("attributes"))
    docblock, written = Docblock(b, node), node.child_by_field_name("type")
    wanted = written and b.lower(written)
    for each in children(node, "property_element"):
        value = each.child_by_field_name("default_value")
        made = declared(b, Kind.FIELD, node, field(each, "name").children[-1], value, Flag.ON_INSTANCE)
        made.type = refined(wanted, docblock.type_of("var", made.name))
        if made.type is ANYTHING:
            made.type = None
        b.add_member(b.owner, made)
        if value is not None:
            b.add_value(made, b.lower(value))
    b.lower(child(node, "property_hook_list"))


@on("const_declaration")
def _constants(b: Lowering, node: Node) -> None:
    cls = b.enclosing_class()
    for each in children(node, "const_element"):
        token, value = each.children[0], each.children[-1]
        made = declared(b, Kind.FIELD if cls else Kind.VARIABLE, node, token, value, Flag.STATIC if cls else 0)
        b.add_value(made, b.lower(value))
        if cls is None:
            b.publish_global(made)
        else:
            b.add_member(cls, made)


@on("enum_case")
def _case(b: Lowering, node: Node) -> None:
    made = declared(b, Kind.FIELD, node, field(node, "name"), None, Flag.STATIC)
    made.type = instance_of(b.owner)
    b.add_member(b.owner, made)
    b.lower(node.child_by_field_name("value"))
