"""PHP's expressions and assignments."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import DATA_KINDS, Definition, Flag, Kind
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Defined,
    Element,
    Expr,
    Index,
    Item,
    Literal,
    Narrow,
    Tuple,
    Wanted,
    Written,
    joined,
    standard,
    union,
)
from callsite.facts.files import Use
from callsite.languages.class_based import child, children
from callsite.languages.own_names import expose_own_name
from callsite.languages.php import keyed_arrays, references
from callsite.languages.php.callables import callable_array
from callsite.languages.php.lowering import Lowering, on
from callsite.languages.php.types import SCALAR, STRING, class_named, last_token
from callsite.languages.syntax import field
from callsite.schema.keys import ANONYMOUS
from callsite.schema.vocabulary import Way

MAX_TUPLE = 4
MAX_KEYED = 300
"""A longer array is data, and its keys are not kept."""
_MEMBERS = ("member_access_expression", "nullsafe_member_access_expression", "scoped_property_access_expression")


@on("variable_name")
def _variable(b: Lowering, node: Node) -> Expr:
    name = b.text(node)
    if name != "$this":
        return b.variable(name)
    return union([b.this(), ANYTHING]) if b.rebinds_closures and b.owner.name == ANONYMOUS else b.this()


@on("name", "qualified_name", "relative_name")
def _constant(b: Lowering, node: Node) -> Expr:
    written = b.text(node)
    if written.startswith("__") and written.endswith("__"):
        if written.upper() in ("__FUNCTION__", "__METHOD__"):
            expose_own_name(b, node)
        return STRING
    value = b.global_name(written, "const")
    b.site(Use.READ, value, last_token(node), node)
    return value


@on(*_MEMBERS, "class_constant_access_expression")
def _member(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    is_scoped = node.children[1].type == "::"
    owner, name = class_named(b, node.children[0]) if is_scoped else b.lower(node.children[0]), children(node)[-1]
    if is_scoped and name.type == "variable_name":
        name = name.children[-1]
    if name.type != "name":
        b.expose(Way.LOOKED_UP, node, owner, b.lower(name))
        return ANYTHING
    return owner if is_scoped and b.text(name) == "class" else b.read_member(node, owner, name, use)


@on("subscript_expression")
def _subscript(b: Lowering, node: Node) -> Expr:
    owner, *key = children(node)
    value = b.lower(owner)
    b.lower_all(key)
    return Index(value, int(b.text(key[0])) if key and b.text(key[0]).isdecimal() else ANYTHING)


@on("assignment_expression", "reference_assignment_expression")
def _assignment(b: Lowering, node: Node) -> Expr:
    value = b.once(b.lower(node.children[-1]))
    assign(b, node.children[0], value)
    if node.type == "reference_assignment_expression":  # a write to either name changes both
        for side in (node.children[0], node.children[-1]):
            references.doubt_variable(b, b.text(side))
    return value


@on("augmented_assignment_expression")
def _augmented(b: Lowering, node: Node) -> Expr:
    target, operator, value = node.children[0], field(node, "operator").type, b.once(b.lower(node.children[-1]))
    if operator != "??=":
        held = _member(b, target, Use.WRITE) if target.type in _MEMBERS else b.lower(target)
        if operator == "+=" and node.children[-1].type in ("array_creation_expression", "variable_name"):
            references.add_elements(b, target, held, Narrow(value, standard("array"), True))
        return held
    if target.type == "variable_name":
        value = union([_variable(b, target), value])
    return union([assign(b, target, value), value])


def assign(b: Lowering, target: Node, value: Expr) -> Expr:
    """Assign a value to a target, and return what else the target may hold."""
    kind = target.type
    if kind == "variable_name":
        b.set_local(name := b.text(target), value)
        if not b.in_function and (variable := b.own_variable(name)) is not None:
            b.global_variables[name] = variable
        return NOTHING
    if kind == "dynamic_variable_name":
        references.doubt_all_variables(b)
    if kind in _MEMBERS:
        member, written = _own_property(b, target), _member(b, target, Use.WRITE)
        if member is None:
            b.write(written, value)
        elif member.type is None:
            b.add_value(member, value)
        return written
    if kind == "subscript_expression":
        return _store_element(b, target, value)
    if kind == "by_ref":
        return assign(b, target.children[-1], value)
    if kind in ("list_literal", "array_creation_expression"):
        _take_apart(b, target, value)
        return NOTHING
    return b.lower(target)


def _store_element(b: Lowering, target: Node, value: Expr) -> Expr:
    container, *key = children(target)
    b.lower_all(key)
    if key and b.text(container) == "$GLOBALS":
        references.publish_global_write(b, "$" + b.text(key[0]).strip("'\""))
    if container.type != "variable_name":
        return Index(assign(b, container, standard("array", value)), ANYTHING)
    held = _variable(b, container)
    if (variable := b.own_variable(b.text(container))) is not None:
        b.store(variable, union([held, standard("array", value)]))
    return Index(held, ANYTHING)


def _take_apart(b: Lowering, node: Node, value: Expr) -> None:
    position, is_keyed = 0, child(node, "=>") is not None
    for each in node.children:
        if each.type == ",":
            position += 1
        elif each.next_sibling is not None and each.next_sibling.type == "=>":
            b.lower(each)
        elif each.is_named and not each.is_extra:
            inner = each.children[-1] if each.type == "array_element_initializer" else each
            assign(b, inner, Index(value, ANYTHING) if is_keyed else Item(value, position))


def _own_property(b: Lowering, node: Node) -> Definition | None:
    """The property of the enclosing class that is assigned. If no parent could declare it, the assignment defines
    it."""
    cls, token = b.enclosing_class(), node.children[-1]
    if cls is None or b.text(node.children[0]) not in ("$this", "self", "static"):
        return None
    found = b.member_of(cls, b.text(token).removeprefix("$"), DATA_KINDS)
    if found is None and token.type == "name" and not cls.bases and cls.index not in b.traits:
        found = b.define(Kind.FIELD, b.text(token), node, token, flags=Flag.ON_INSTANCE | Flag.EXPORTED, parent=cls)
        b.add_member(cls, found)
    return found


@on("array_creation_expression")
def _array(b: Lowering, node: Node) -> Expr:
    items = children(node)
    parts = [b.lower_all(item.named_children) for item in items]
    values = [each[-1] for each in parts]
    if (method := callable_array(b, items, values)) is not None:
        return method
    if 1 < len(items) <= MAX_TUPLE and not any(item.child_count > 1 or b.text(item)[0] == "." for item in items):
        return Tuple(tuple(values))
    if len(items) > MAX_KEYED or all(len(each) == 1 for each in parts):
        return standard("array", b.either(*values))
    values = [value if type(value) is Defined else b.once(value) for value in values]
    entries = [(each[0], value) for each, value in zip(parts, values, strict=True) if len(each) > 1]
    return standard("array", union([*values, keyed_arrays.as_option(entries)]))


@on("binary_expression")
def _binary(b: Lowering, node: Node) -> Expr:
    operator = field(node, "operator").type.lower()
    if operator in ("&&", "||", "and", "or", "instanceof"):
        b.join([b.test(node)])
        return SCALAR
    operands = []
    while node.type == "binary_expression" and field(node, "operator").type.lower() == operator:
        operands.append(node.children[-1])
        node = node.children[0]
    if operator == "|>":
        value = b.lower(node)
        for function in reversed(operands):
            value = b.slot(_piped(b, function, value))
        return value
    values = b.lower_all([node, *reversed(operands)])
    return union(values) if operator in ("??", "+") else joined(STRING, values) if operator == "." else SCALAR


def _piped(b: Lowering, node: Node, argument: Expr) -> Expr:
    """Lower the right side of `|>`. A function that is named there is called there."""
    function = b.lower(node)
    if type(function) is not Wanted or not b.sites or b.sites[-1].expr is not function:
        return b.call(node, None, function, (argument,))
    site = b.sites[-1]
    site.use, site.expr = Use.CALL, b.call(node, None, function.name, (argument,))
    return site.expr


@on("clone_expression")
def _clone(b: Lowering, node: Node) -> Expr:
    """Lower `clone $a`, or `clone($a, ['name' => $value])`, which sets properties of the copy."""
    written = children(child(node, "arguments"), "argument")
    if not written:
        return b.lower(children(node)[-1])
    copy = b.once(b.lower(written[0].children[-1]))
    for each in written[1:]:
        changes = each.children[-1]
        b.lower(changes)
        for item in children(changes, "array_element_initializer"):
            key = item.children[0]
            if key.type in ("string", "encapsed_string") and (token := child(key, "string_content")) is not None:
                b.read_member(item, copy, token, Use.WRITE)
    return copy


@on("conditional_expression")
def _ternary(b: Lowering, node: Node) -> Expr:
    condition, body = node.children[0], node.child_by_field_name("body")
    if body is None:
        return union(b.lower_all([condition, node.children[-1]]))
    return b.choose(b.test(condition), body, node.children[-1])


@on("parenthesized_expression", "error_suppression_expression", "by_ref")
def _wrapped(b: Lowering, node: Node) -> Expr:
    return b.lower(children(node)[-1])


@on("cast_expression")
def _cast(b: Lowering, node: Node) -> Expr:
    wanted, value = b.lower(field(node, "type")), b.lower(node.children[-1])
    return union([value, wanted]) if wanted == standard("array") else wanted


@on("yield_expression")
def _yield(b: Lowering, node: Node) -> Expr:
    for each in children(node):
        is_one = each.type == "array_element_initializer"
        b.generator.append(b.lower_all(each.named_children)[-1] if is_one else Element(b.lower(each)))
    return ANYTHING


@on("string", "encapsed_string", "heredoc_body", "nowdoc_body")
def _string(b: Lowering, node: Node) -> Expr:
    parts = b.template_parts(node.named_children)
    literal = b.string_of(node, parts, "string")
    holes = [part for part in parts if not isinstance(part, str)]
    may_be_url = holes and any("/" in part for part in parts if isinstance(part, str))
    if not (may_be_url or any(keyed_arrays.holds_key(b.slots, part) for part in holes)):
        return literal
    # The parts are kept, so that a model can tell what a URL is, or what the string is in each turn of a loop.
    return Written(
        literal, Tuple(tuple([Literal("string", each) if isinstance(each, str) else each for each in parts]))
    )


@on("heredoc", "nowdoc")
def _heredoc(b: Lowering, node: Node) -> Expr:
    b.lower(node.child_by_field_name("value"))
    return STRING


@on("integer", "float", "boolean")
def _scalar(b: Lowering, node: Node) -> Expr:
    return NOTHING if b.text(node).lower() == "false" else SCALAR


@on("null")
def _null(b: Lowering, node: Node) -> Expr:
    return NOTHING
