"""Ruby's methods and blocks."""

from __future__ import annotations

import re
from dataclasses import replace

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, NOTHING, Defined, Expr, Item, standard, union
from callsite.facts.files import extension_namespace
from callsite.languages.class_based import child, children
from callsite.languages.ruby.lowering import CONSTANTS, Context, Lowering, on
from callsite.languages.ruby.operators import SPLATS
from callsite.languages.ruby.receivers import publish_evaluator
from callsite.languages.ruby.signatures import Signature, method_signature
from callsite.languages.syntax import comment_above, field

BLOCK = "&"
"""The last parameter of every method, since any call can pass a block."""
_NUMBERED = re.compile(rb"\b_([2-9])\b")
_PASSING = {
    "splat_parameter": Passing.REST,
    "forward_parameter": Passing.REST,
    "keyword_parameter": Passing.KEYWORD,
    "hash_splat_parameter": Passing.KEYWORD_REST,
}


@on("method", "singleton_method")
def _method(b: Lowering, node: Node) -> Expr:
    name, body, outer = field(node, "name"), node.child_by_field_name("body"), b.context
    cls, is_static = outer.cls, outer.is_static
    if (owner := node.child_by_field_name("object")) is not None:
        is_static = cls is not None and outer.on_class and b.text(owner) in ("self", cls.name)
        if not is_static and owner.type in CONSTANTS:
            cls, is_static = b.reopened(owner, b.lower(owner)), True
        elif not is_static:
            cls = b.singleton_for(owner)
    is_public = outer.is_public or owner is not None  # a bare `private` leaves `def self.name` alone
    flags = (Flag.STATIC if is_static else 0) | (Flag.EXPORTED if is_public else 0)
    made = b.define(
        Kind.FUNCTION if cls is None else Kind.METHOD, b.spelling(name), node, name,
        flags=flags | _marks(b, cls, name), parent=cls or b.module,
        signature=b.header(node, body).removesuffix(" end"), docstring=comment_above(_commented(node)),
    )  # fmt: skip
    b.add_member(cls or b.module, made, b.text(name))
    if name.type in ("operator", "setter") or made.name in ("each", *SPLATS.values()):
        b.add_operator(made)
    if cls is None:
        b.publish(extension_namespace("Object"), made.name, made)
    elif made.name == "method_missing":
        cls.flags |= Flag.OPEN
    type_variables = dict(b.type_variables)
    b.enter_closed(made)
    with b.within(Context(b.receiver_in(cls, is_static=is_static), cls, is_static, is_static, made)):
        b.context.redefined = outer.redefined
        signature = method_signature(b, node.start_point[0])
        made.type = signature.result
        block = _parameters(b, node.child_by_field_name("parameters"), signature)
        if is_static and made.name in ("included", "prepended") and made.parameters:
            b.context.includer = made.parameters[0].name
        taken = b.add_parameter(Parameter(BLOCK, Passing.KEYWORD, signature.block, NOTHING))
        if block is not None:
            b.declare(block, taken)
            b.context.block_name = block
        b.give_back(b.lower(body) if body is not None else NOTHING)
        if b.returned(made) is NOTHING:  # it is there to be overridden
            b.give_back(ANYTHING)
        if b.context.block_receivers:
            publish_evaluator(b, made)
        if b.context.block_receivers or (signature.block is None and b.context.yields):
            made.parameters = (*made.parameters[:-1], Parameter(BLOCK, Passing.KEYWORD, _block_type(b), NOTHING))
    b.leave()
    b.type_variables = type_variables
    return standard("Symbol")


def _commented(node: Node) -> Node:
    """The node that a method's comment precedes. For the first statement of a body, that is the body."""
    parent = node.parent
    return parent if parent is not None and parent.type == "body_statement" and not node.prev_named_sibling else node


def _marks(b: Lowering, cls: Definition | None, name: Node) -> int:
    if name.type == "setter":
        return Flag.SETTER
    if b.text(name) == b.rules.constructor_name:
        return Flag.CONSTRUCTOR
    return Flag.TEST if cls is not None and cls.flags & Flag.TEST and b.text(name).startswith("test_") else 0


def _block_type(b: Lowering) -> Expr:
    """What the method's `yield`s and evaluations tell of the block that it takes."""
    columns = zip(*b.context.yields, strict=False)
    made = b.function_type([Parameter("", Passing.POSITION, union(column), None) for column in columns], ANYTHING)
    if b.context.block_receivers:
        b.definitions[made.definition].receiver = union(b.context.block_receivers)
    return made


def _parameters(b: Lowering, node: Node | None, signature: Signature) -> str | None:
    """Give the owner its parameters, and return the name of its block parameter."""
    block, positional = None, iter(signature.positional)
    for each in _written(b, node):
        token = each if each.type == "identifier" else each.child_by_field_name("name")
        name, passing = "" if token is None else b.text(token), _PASSING.get(each.type, Passing.POSITION)
        if each.type == "block_parameter":
            block = name
            continue
        written = each.child_by_field_name("value")
        default = None if written is None else b.once(b.lower(written))
        wanted = signature.keywords.get(name) if passing == Passing.KEYWORD else next(positional, None)
        parameter = Parameter(name, passing, None if wanted is ANYTHING else wanted, default)
        value = b.add_parameter(parameter, (token or each).start_byte)
        if passing == Passing.REST:
            value = standard("Array", value)
        elif passing == Passing.KEYWORD_REST:
            value = standard("Hash")
        _bind(b, token or each, union([value, default or NOTHING]))
    return block


def _written(b: Lowering, node: Node | None) -> list[Node]:
    """The parameters, without the locals that a block declares after `;`."""
    local = node.children_by_field_name("locals") if node is not None else []
    for each in local:
        _bind(b, each, NOTHING)
    return [each for each in children(node) if each not in local]


def _bind(b: Lowering, node: Node, value: Expr) -> None:
    if node.type == "identifier":
        b.declare(b.text(node), value)
    elif node.type == "destructured_parameter":
        for position, each in enumerate(children(node)):
            _bind(b, each, Item(value, position))
    elif (name := node.child_by_field_name("name")) is not None:
        b.declare(b.text(name), ANYTHING)


def block(
    b: Lowering, node: Node, receiver: Expr | None = None, *, is_given_one: bool = False, made: Definition | None = None
) -> Defined:
    """Lower a block, in which `self` may be another `receiver`. If it `is_given_one` value, several parameters
    destructure that."""
    body, written = node.child_by_field_name("body"), child(node, "block_parameters", "lambda_parameters")
    if node.type == "lambda":
        body = field(node, "body").child_by_field_name("body")
    made = made or b.anonymous(Kind.FUNCTION, node, body)
    b.enter(made)
    with b.within(b.context if receiver is None else replace(b.context, receiver=receiver)):
        if written is None:
            _implicit_parameters(b, body, is_given_one=is_given_one)
        elif is_given_one and written.named_child_count > 1:
            whole = b.add_parameter(Parameter("", Passing.POSITION, None, None))
            for position, each in enumerate(_written(b, written)):
                _bind(b, each, Item(whole, position))
        elif (name := _parameters(b, written, Signature())) is not None:
            b.declare(name, ANYTHING)
        b.give_back(b.lower(body) if body is not None else NOTHING)
    b.leave()
    return Defined(made.index)


def _implicit_parameters(b: Lowering, body: Node | None, *, is_given_one: bool) -> None:
    """Declare `it` and the numbered parameters of a block that lists none."""
    first = b.add_parameter(Parameter("_1", Passing.POSITION, None, NOTHING))
    numbers = _NUMBERED.findall(b.source, body.start_byte, body.end_byte) if body else []
    count = int(max(numbers, default=1))
    for position in range(count):
        name, value = f"_{position + 1}", first
        if count > 1 and is_given_one:
            value = Item(first, position)
        elif position:
            value = b.add_parameter(Parameter(name, Passing.POSITION, None, NOTHING))
        b.declare(name, value)
    variable = b.scope.find("it")
    if variable is None or variable in b.implicit_parameters:
        b.implicit_parameters.add(b.declare("it", first))


@on("lambda", "block", "do_block")
def _lambda(b: Lowering, node: Node) -> Expr:
    return block(b, node, unsure_receiver(b))


def unsure_receiver(b: Lowering) -> Expr | None:
    """The `self` of a block in a class body, which may run on the class or on an instance. None elsewhere."""
    context = b.context
    if context.cls is None or context.method is not None or b.owner is not context.cls:
        return None
    return b.slot(union([context.receiver, b.defined_on]))
