"""Tells `attr_reader`, `send`, `load` and their like from a method of the same name that the file defines."""

from __future__ import annotations

from tree_sitter import Node

from callsite.languages.class_based import children
from callsite.languages.ruby.lowering import Lowering
from callsite.languages.syntax import field


def calls_own_method(b: Lowering, call: Node, name: str) -> bool:
    """Whether a call on `self` reaches a method that the class around it defines.

    A method that calls `super` only wraps the special form, and does not count.
    """
    if name not in b.method_names:
        return False
    receiver = call.child_by_field_name("receiver")
    if receiver is not None and receiver.type != "self":
        return False
    body = _class_body(call)
    on_class = b.context.on_class
    for method in _methods(body, on_class=on_class):
        if b.text(field(method, "name")) == name:
            # A class body runs from the top, and so does not see the methods below the call.
            is_defined = b.in_function or method.start_byte < call.start_byte
            return is_defined and not _calls_super(method)
    return False


def defines_below(b: Lowering, name: str, node: Node) -> bool:
    """Whether the class around a node defines a method further down."""
    methods = _methods(_class_body(node), on_class=b.context.is_static)
    return any(each.start_byte > node.start_byte and b.text(field(each, "name")) == name for each in methods)


def _class_body(node: Node) -> Node | None:
    """The body of the class or the module around a node, or else the whole file."""
    while node.parent is not None:
        node = node.parent
        if node.type in ("class", "module"):
            return node.child_by_field_name("body")
    return node


def _methods(body: Node | None, *, on_class: bool) -> list[Node]:
    """The methods that a body defines on its class, or else on the instances."""
    if not on_class:
        return children(body, "method")
    methods = children(body, "singleton_method")
    for singleton in children(body, "singleton_class"):
        methods += children(singleton.child_by_field_name("body"), "method")
    return methods


def _calls_super(method: Node) -> bool:
    pending = [method]
    while pending:
        node = pending.pop()
        if node.type == "super":
            return True
        pending += node.named_children
    return False
