"""PHP's calls, constructions and attributes."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.caseless import caseless_namespace
from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import (
    ANYTHING,
    Call,
    ClassOf,
    Defined,
    Element,
    Expr,
    Literal,
    Member,
    Self,
    Spread,
    class_name_in,
    standard,
    union,
)
from callsite.facts.files import HOLE
from callsite.languages.class_based import child, children
from callsite.languages.php.callables import TAKE_NAMES, name_callables
from callsite.languages.php.classes import anonymous_class
from callsite.languages.php.lowering import Lowering, on
from callsite.languages.php.references import add_elements, doubt_all_variables, note_passed_variables
from callsite.languages.php.types import NAMES, class_named, class_spelled, last_token
from callsite.languages.syntax import field
from callsite.schema.vocabulary import Way

_CHANGE_ARRAYS = frozenset({"array_push", "array_unshift", "array_splice", "array_walk", "array_walk_recursive"})
_SOURCES_HERE = re.compile(r"""__DIR__\s*\.\s*['"](?P<path>/[\w/*.-]*)\.php['"]""")
"""A pattern for source files, which a program lists in order to load them or to find their classes."""


def _call(b: Lowering, node: Node, token: Node | None, callee: Expr, *, new: bool = False) -> Expr:
    written = children(child(node, "arguments"))
    if written and written[0].type == "variadic_placeholder":  # `name(...)` makes a closure
        return callee if token is None else b.method_reference(node, token, callee)
    values = tuple([b.lower(argument.children[-1]) for argument in written])
    keywords = [name for argument in written if (name := argument.child_by_field_name("name")) is not None]
    if token is not None:
        note_passed_variables(b, token, written, new=new)
    result = b.call(node, token, callee, values, tuple(map(b.text, keywords)), new=new)
    if type(callee) is Member and callee.name == b.rules.constructor_name:
        b.set_by_keywords(callee.owner, keywords)
    return b.set_by_keywords(result, keywords) if new else result


@on("variadic_unpacking")
def _spread(b: Lowering, node: Node) -> Expr:
    return Spread(b.lower(node.children[-1]))


@on("function_call_expression")
def _function_call(b: Lowering, node: Node) -> Expr:
    function = node.children[0]
    if function.type not in NAMES:
        token = function.children[-1] if function.type == "variable_name" else None
        return _call(b, node, token, b.lower(function))
    name, given = b.text(function), [each.children[-1] for each in children(node.children[-1], "argument")]
    if name in ("isset", "empty"):
        b.lower_all(given)
        return ANYTHING
    if name == "assert" and given and _is_builtin(b, node, name):
        b.test(given[0])
        return ANYTHING
    result = _call(b, node, last_token(function), b.global_name(name, "function"))
    if type(result) is Call and name.lstrip("\\") in TAKE_NAMES and _is_builtin(b, node, name):
        name_callables(b, name.lstrip("\\"), given, result.arguments)
    second = result.arguments[1] if type(result) is Call and len(result.arguments) > 1 else None
    if name == "define" and second is not None and given[0].named_child_count == 1:
        if _is_builtin(b, node, name):
            _define(b, node, given[0].named_children[0], second)
    elif name.lstrip("\\") == "class_alias" and second is not None and _is_builtin(b, node, name):
        _alias_class(b, *given[:2])
    elif name.lstrip("\\") == "extract" and _is_builtin(b, node, name):
        doubt_all_variables(b)
    elif name.lstrip("\\") in _CHANGE_ARRAYS and type(result) is Call and second is not None:
        added = _added_by(name.lstrip("\\"), result.arguments)
        if added is not None and _is_builtin(b, node, name):
            add_elements(b, given[0], result.arguments[0], standard("array", added))
    elif name.lstrip("\\") == "glob" and given and (listed := _SOURCES_HERE.fullmatch(b.text(given[0]))):
        b.expose(Way.LOADED, node, ANYTHING, Literal("string", "." + listed["path"].replace("*", HOLE)))
    elif name in ("it", "test") and type(second) is Defined:  # Pest
        b.definitions[second.definition].flags |= Flag.TEST
    return result


def _added_by(name: str, arguments: tuple[Expr, ...]) -> Expr | None:
    """What one of `_CHANGE_ARRAYS` may put into its first argument."""
    if name == "array_splice":
        return ANYTHING if len(arguments) > 3 else None
    if name.startswith("array_walk"):
        return ANYTHING
    return union(Element(each.operand) if type(each) is Spread else each for each in arguments[1:])


def _is_builtin(b: Lowering, call: Node, name: str) -> bool:
    """Whether a bare name is PHP's own function, and not one that the file imports or defines in this namespace."""
    if name.startswith("\\"):
        return True
    if (imported := b.used_names.get(("function", name))) is not None:
        return imported == name
    if not b.namespace or not re.search(rb"function[\s&]+" + name.encode() + rb"\s*\(", b.source):
        return True
    root = call
    while root.parent is not None:
        root = root.parent
    return name not in _functions_in_namespace(b, root)


def _functions_in_namespace(b: Lowering, root: Node) -> set[str]:
    """The names of the functions that the file defines in the current namespace, above or below this point."""
    functions, namespace = [], ""
    for statement in root.named_children:
        if statement.type == "namespace_definition":
            written = statement.child_by_field_name("name")
            namespace = "" if written is None else b.text(written)
            if namespace == b.namespace:
                functions += children(statement.child_by_field_name("body"), "function_definition")
        elif statement.type == "function_definition" and namespace == b.namespace:
            functions.append(statement)
    return {b.text(field(function, "name")) for function in functions}


def _define(b: Lowering, node: Node, token: Node, value: Expr) -> None:
    if token.type == "string_content" and b.text(token).isidentifier():
        made = b.define(Kind.VARIABLE, b.text(token), node, token, flags=Flag.EXPORTED, parent=b.module)
        b.add_value(made, value)
        b.publish("", made.name, made)


def _alias_class(b: Lowering, original: Node, alias: Node) -> None:
    original_name, alias_name = _class_name(b, original), _class_name(b, alias)
    if original_name and alias_name:
        namespace, _, name = alias_name.rpartition("\\")
        made = b.define(Kind.ALIAS, name, parent=b.module)
        made.target = class_spelled(b, f"\\{original_name}")
        b.publish(caseless_namespace(namespace, of_functions=False), name.lower(), made)


def _class_name(b: Lowering, node: Node) -> str | None:
    """The full name that `Name::class` or a plain string gives."""
    written = b.text(node)
    if re.fullmatch(r"[\w\\]+::class", written):
        return b.full_name(written.removesuffix("::class"))
    is_plain = re.fullmatch(r"""(['"])[\w\\]+\1""", written)
    return written[1:-1].replace("\\\\", "\\").lstrip("\\") if is_plain else None


def _method_call(b: Lowering, node: Node, owner: Expr) -> Expr:
    name = field(node, "name")
    if name.type == "name":
        return _call(b, node, name, b.member(owner, b.text(name)))
    b.expose(Way.CALLED_BY_NAME, node, owner, b.lower(name))
    return _call(b, node, name.children[-1] if name.type == "variable_name" else None, ANYTHING)


@on("member_call_expression", "nullsafe_member_call_expression")
def _member_call(b: Lowering, node: Node) -> Expr:
    return _method_call(b, node, b.lower(node.children[0]))


@on("scoped_call_expression")
def _static_call(b: Lowering, node: Node) -> Expr:
    scope, cls = node.children[0], b.enclosing_class()
    owner = class_named(b, scope)
    if cls is not None and b.text(scope) == "self":
        owner = Self(cls.index)
    elif cls is not None and b.text(scope) == "parent" and cls.bases and class_name_in(cls.bases[0]) == owner:
        owner = b.base()  # which keeps the receiver, but would also look in traits
    result = _method_call(b, node, owner)
    if (
        type(result) is Call
        and b.text(scope).lstrip("\\") == "Closure"
        and b.text(field(node, "name")) == "fromCallable"
    ):
        name_callables(b, "is_callable", [each.children[-1] for each in children(node.children[-1])], result.arguments)
    return result


@on("object_creation_expression")
def _new(b: Lowering, node: Node) -> Expr:
    written = children(node)[0]
    if written.type == "anonymous_class":
        made = b.slot(anonymous_class(b, written))
        return _call(b, written, None, ClassOf(made), new=True)
    if written.type in NAMES:
        return _call(b, node, last_token(written), class_spelled(b, b.text(written)), new=True)
    token = written.children[-1] if written.type == "variable_name" else None
    return _call(b, node, token, b.slot(b.lower(written)), new=True)


@on("attribute")
def _attribute(b: Lowering, node: Node) -> None:
    name = node.children[0]
    _call(b, node, last_token(name), class_spelled(b, b.text(name)), new=True)
