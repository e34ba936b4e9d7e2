"""PHP's functions, methods and closures."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.caseless import caseless_key
from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, NOTHING, Defined, Expr, standard
from callsite.languages.class_based import child, children
from callsite.languages.php.docblocks import Docblock, refined
from callsite.languages.php.fallbacks import publish_rival
from callsite.languages.php.lowering import Lowering, on
from callsite.languages.php.references import doubt_variable, publish_reference_parameter
from callsite.languages.php.types import last_token
from callsite.languages.syntax import field

_FLAGS = {"static": Flag.STATIC, "private": Flag.PRIVATE, "abstract": Flag.ABSTRACT}


def declared(b: Lowering, kind: str, node: Node, name: Node, body: Node | None, flags: int = 0) -> Definition:
    """Define a symbol, with the flags of its modifiers and with its attributes."""
    for each in node.named_children:
        if each.type.endswith("_modifier"):
            flags |= _FLAGS.get(b.text(each).lower(), 0)
    attributes = node.child_by_field_name("attributes")
    flags |= 0 if flags & Flag.PRIVATE else Flag.EXPORTED
    made = b.symbol(kind, node, name, flags, body, start=attributes and attributes.next_sibling)
    mark_attributes(b, made, node)
    return made


def mark_attributes(b: Lowering, made: Definition, node: Node) -> None:
    for group in children(node.child_by_field_name("attributes"), "attribute_group"):
        for attribute in children(group, "attribute"):
            name = attribute.children[0]
            b.mark_decorator(made, name, last_token(name), child(attribute, "arguments"))


@on("function_definition")
def _function(b: Lowering, node: Node) -> None:
    made = declared(b, Kind.FUNCTION, node, field(node, "name"), node.child_by_field_name("body"))
    b.publish_global(made)
    publish_rival(b, made, node)
    _inside(b, made, node)


@on("method_declaration")
def _method(b: Lowering, node: Node) -> None:
    cls, body = b.owner, node.child_by_field_name("body")
    made = declared(b, Kind.METHOD, node, field(node, "name"), body, Flag.ABSTRACT if body is None else 0)
    if made.name.lower() == b.rules.constructor_name:
        made.flags |= Flag.CONSTRUCTOR
    elif made.name.lower() in ("__call", "__callstatic", "__get"):
        cls.flags |= Flag.OPEN
    elif _is_test(b, cls, made, node):
        made.flags |= Flag.TEST
    b.add_member(cls, made)
    b.add_member(cls, made, caseless_key(made.name))
    if len(children(body)) == 1 and not children(field(node, "parameters")):
        b.getter = made
    _inside(b, made, node)


def _is_test(b: Lowering, cls: Definition, method: Definition, node: Node) -> bool:
    if not cls.flags & Flag.TEST:
        return False
    marks = (node.child_by_field_name("attributes"), node.prev_named_sibling)
    written = "".join(b.text(each) for each in marks if each is not None and each.type != node.type)
    return method.name.startswith("test") or "@test" in written or "Test]" in written


@on("anonymous_function", "arrow_function")
def _closure(b: Lowering, node: Node) -> Expr:
    made = b.anonymous(Kind.FUNCTION, node, node.child_by_field_name("body"))
    mark_attributes(b, made, node)
    _inside(b, made, node)
    return Defined(made.index)


def _inside(b: Lowering, made: Definition, node: Node) -> None:
    docblock, captured = Docblock(b, node), _captured(b, node)
    outer, b.generator = b.generator, []
    b.enter(made)
    docblock.add_templates()
    b.lower(node.child_by_field_name("attributes"))
    for name, value in captured.items():
        b.declare(name, value)
    for each in children(field(node, "parameters")):
        _parameter(b, each, docblock)
    written, body = node.child_by_field_name("return_type"), node.child_by_field_name("body")
    made.type = refined(written and b.lower(written), docblock.type_of("return"))
    if node.type == "arrow_function":
        b.give_back(b.lower(body))
    elif body is not None:
        b.lower(body)
    elif made.type is None:
        made.type = ANYTHING
    if b.generator and made.type is None:
        made.type = standard("Generator", ANYTHING, b.either(*b.generator))
    b.leave()
    b.generator = outer


def _captured(b: Lowering, node: Node) -> dict[str, Expr]:
    """The variables in a closure's `use`, with their values. One that is taken by reference may hold anything."""
    captured = {}
    for each in children(child(node, "anonymous_function_use_clause")):
        name = b.text(each).lstrip("& ")
        if each.type == "by_ref":
            b.set_local(name, b.either(b.variable(name), ANYTHING))
            doubt_variable(b, name)
        captured[name] = b.variable(name)
    return captured


def _parameter(b: Lowering, node: Node, docblock: Docblock) -> None:
    b.lower(node.child_by_field_name("attributes"))
    variable = field(node, "name")
    token = (variable.children[-1] if variable.type == "by_ref" else variable).children[-1]
    name, written = b.text(token), node.child_by_field_name("type")
    documented = docblock.type_of("param", name) or Docblock(b, node).type_of("var", name)
    wanted = refined(written and b.lower(written), documented)
    default, is_rest = node.child_by_field_name("default_value"), node.type == "variadic_parameter"
    passing = Passing.REST if is_rest else Passing.EITHER
    value = b.add_parameter(
        Parameter(name, passing, None if wanted in (ANYTHING, NOTHING) else wanted, default and b.lower(default)),
        token.start_byte,
    )
    if variable.type == "by_ref" or child(node, "reference_modifier") is not None:
        publish_reference_parameter(b, b.owner)
    b.declare(f"${name}", standard("array", value) if is_rest else value)
    if node.type == "property_promotion_parameter":
        constructor, b.owner = b.owner, b.definitions[b.owner.parent]
        member = declared(b, Kind.FIELD, node, token, None)
        member.type = wanted
        b.add_value(member, value)
        b.add_member(b.owner, member)
        b.add_keyword(b.owner, name, member)
        b.owner = constructor
        b.lower(child(node, "property_hook_list"))
    elif b.owner.flags & Flag.CONSTRUCTOR:
        b.add_keyword(b.definitions[b.owner.parent], name, None)


@on("property_hook")
def _hook(b: Lowering, node: Node) -> None:
    before = b.fork()
    b.open_block()
    for each in children(node.child_by_field_name("parameters")):
        b.declare(b.text(field(each, "name")), b.lower(each.child_by_field_name("type")))
    b.lower(node.child_by_field_name("body"))
    b.close_block()
    b.resume(before)
