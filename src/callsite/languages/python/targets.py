"""What Python assigns to: names, attributes, and the patterns that take values apart."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Call, ClassOf, Element, Expr, Item, Literal, Member, Typed, standard
from callsite.facts.files import Use
from callsite.languages.python.environment import set_environment
from callsite.languages.python.lowering import FieldWrite, Lowering
from callsite.languages.python.writes import assign_item, change_class
from callsite.languages.syntax import operands
from callsite.schema.vocabulary import Way

_SEQUENCES = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"})
_SPLATS = ("list_splat_pattern", "list_splat")


def bind_target(b: Lowering, node: Node | None, value: Expr, statement: Node, declared: Expr | None = None) -> None:
    if node is None:
        return
    kind = node.type
    if kind == "identifier":
        b.bind_name(node, value, statement, declared)
    elif kind == "attribute":
        owner, name = node.children[0], node.children[-1]
        if b.text(name) == "__class__":
            if type(target := b.lower(node)) is ClassOf:
                change_class(b, target.instance, value)
        elif b.receiver is not None and b.text(owner) == b.receiver.name:
            write = FieldWrite(name, statement, value, declared, b.enclosing)
            b.field_writes.setdefault(b.receiver.cls.index, []).append(write)
            b.state.pop(b.member(b.value_of(b.receiver.name), b.text(name)), None)
        else:
            member = b.read_member(node, b.lower(owner), name, Use.WRITE)
            b.write(member, value)
            if type(member) is Member and member.name == "__bases__":
                change_class(b, member.owner, Element(value))
            b.expose(Way.HANDED_OVER, node, value, member)
    elif kind == "subscript":
        assign_item(b, node, value)
        if type(value) is Literal and (key := node.children[2]).type == "string" and key.child_count == 3:
            set_environment(b, node.children[0], Literal("str", b.text(key.children[1])), value)
    elif kind in _SEQUENCES:
        _unpack(b, operands(node), b.slot(value) if type(value) is Call else value, statement)
    elif kind in ("as_pattern_target", "parenthesized_expression"):
        bind_target(b, node.named_child(0), value, statement)
    else:
        b.lower(node)


def _unpack(b: Lowering, targets: list[Node], value: Expr, statement: Node) -> None:
    offset = 0
    for position, target in enumerate(targets):
        if target.type in _SPLATS:
            bind_target(b, target.named_child(0), standard("list", Element(value)), statement)
            offset = len(targets)
        else:
            bind_target(b, target, Item(value, position - offset), statement)


def match_pattern(b: Lowering, node: Node, subject: Expr) -> Expr:
    """Bind a `case` pattern's names. Returns what the subject is, where it matches."""
    parts = operands(node)
    match node.type:
        case "dotted_name" if len(parts) == 1:
            b.bind_name(parts[0], subject, node)
        case "dotted_name":
            _dotted(b, node)
        case "case_pattern" if parts:
            return match_pattern(b, parts[0], subject)
        case "as_pattern":
            matched = match_pattern(b, parts[0], subject)
            b.bind_name(parts[-1], matched, node)
            return matched
        case "class_pattern":
            matched = Typed(_dotted(b, parts[0]), ())
            for part in parts[1:]:
                match_pattern(b, part, matched if part.children[0].type == "keyword_pattern" else ANYTHING)
            return matched
        case "keyword_pattern":
            field = b.read_member(parts[0], subject, parts[0])
            for part in parts[1:]:
                match_pattern(b, part, field)
        case "splat_pattern" if parts:
            b.bind_name(parts[0], ANYTHING, node)
        case "string":
            b.lower(node)
        case _:
            for part in parts:
                match_pattern(b, part, ANYTHING)
    return subject


def _dotted(b: Lowering, node: Node) -> Expr:
    first, *rest = operands(node)
    value = b.read_name(first)
    for part in rest:
        value = b.read_member(node, value, part)
    return value
