"""Functions of every form: declarations, expressions, methods, signatures and function types."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Await,
    ClassOf,
    Defined,
    Element,
    Expr,
    Member,
    Module,
    ParameterValue,
    Self,
    Typed,
    is_standard,
    standard,
    union,
)
from callsite.facts.files import Use
from callsite.languages.syntax import operands
from callsite.languages.typescript.calls import call_decorators, mark_decorators
from callsite.languages.typescript.comments import Tag
from callsite.languages.typescript.jsdoc import add_templates, commented_type, tag_type, tagged, tags_before
from callsite.languages.typescript.lowering import BOOLEAN, FUNCTION_NODES, STRING, Frame, Holder, Lowering, on, on_type
from callsite.languages.typescript.patterns import destructure
from callsite.languages.typescript.sloppy_mode import hoist_out_of_block
from callsite.languages.typescript.types import type_parameters
from callsite.languages.typescript.urls import declare_string, may_shape_request
from callsite.schema.keys import ANONYMOUS

_PREDICATES = frozenset({"type_predicate_annotation", "asserts_annotation", "type_predicate", "asserts"})
_FIELD_MARKS = frozenset({"accessibility_modifier", "readonly", "override_modifier"})


def receiver(b: Lowering, holder: Holder) -> Expr:
    """What `this` is in a holder's methods."""
    definition = holder.definition
    if not definition.index:
        return b.itself
    if definition.kind == Kind.FUNCTION:
        return Defined(definition.index)
    return ClassOf(Self(definition.index)) if holder.is_static else Self(definition.index)


def lower_function(
    b: Lowering, function: Definition, node: Node, holder: Holder | None = None, statement: Node | None = None
) -> None:
    """Fill in a function from its node. `holder` is what it is a method of, and `statement` bears its comment."""
    outer = b.frame
    if node.type in ("arrow_function", "function_type", "constructor_type"):
        b.frame = Frame(outer.this, outer.holder)
    else:
        b.frame = Frame(ANYTHING if holder is None else receiver(b, holder), holder)
    tags = tags_before(b, statement or node) if b.comments else []
    b.enter(function)
    if node.type in FUNCTION_NODES and (own_name := node.child_by_field_name("name")) is not None:
        b.declare(b.text(own_name), _named_by(b, function)).names_definition = True
    type_parameters(b, node)
    if tags:
        add_templates(b, [] if function.flags & Flag.CONSTRUCTOR else tags)
        b.frame.this = tag_type(b, tagged(tags, "this")) or b.frame.this
    lower_parameters(b, node, tags)
    _result(b, function, node, tags)
    if (body := node.child_by_field_name("body")) is not None:
        if function.parameters and _has_initializers(b, node, body):
            _open_body_scope(b)
        _body(b, function, node, body)
    b.leave()
    b.frame = outer
    if statement is None and (declared := tag_type(b, tagged(tags, "type"))) is not None:
        b.expect(Defined(function.index), declared)


def _has_initializers(b: Lowering, function: Node, body: Node) -> bool:
    """Whether a parameter, or a part of its pattern, may have a default."""
    listed = function.child_by_field_name("parameters") if body.type == "statement_block" else None
    return listed is not None and b.source.find(b"=", listed.start_byte, listed.end_byte) >= 0


def _open_body_scope(b: Lowering) -> None:
    """Give a function's body a scope of its own, since the defaults of its parameters do not see what it declares."""
    parameters = b.scope
    b.open_function(parameters.container)
    b.scope.variables.update(parameters.variables)


def _named_by(b: Lowering, function: Definition) -> Expr:
    return Defined(function.parent if function.flags & Flag.CONSTRUCTOR else function.index)


def _result(b: Lowering, function: Definition, node: Node, tags: list[Tag]) -> None:
    written = node.child_by_field_name("return_type") or node.child_by_field_name("type")
    if written is None:
        function.type = tag_type(b, tagged(tags, "returns")) if tags else None
    elif written.type in _PREDICATES:
        function.type, proved = BOOLEAN, b.type_of(written)
        subject = b.text(written).lstrip(": \n").removeprefix("asserts ").split()[0]
        if function.parameters and function.parameters[0].name == subject and proved != ANYTHING:
            function.flags |= Flag.PREDICATE
            function.proves = proved
    else:
        function.type = b.type_of(written)


def _body(b: Lowering, function: Definition, node: Node, body: Node) -> None:
    frame = b.frame
    if body.type == "statement_block":
        frame.body = body.id
        b.lower(body)
    else:
        frame.returns.append(b.lower(body))
    for value in frame.returns:
        _read_default_export(b, value.operand if type(value) is Await else value, body)
    marks = {child.type for child in node.children}
    if function.type is not None and _says_less_than_code(b, function, is_async="async" in marks):
        function.type = None
    if function.type is not None:
        for value in frame.returns:
            b.expect(value, Await(function.type) if "async" in marks else function.type)
        b.contextual[function.index] = []
        if marks.isdisjoint(("async", "*")) and _may_be_function_type(b, node.child_by_field_name("return_type")):
            function.value = union(frame.returns)  # the type does not say what runs when the result is called
        elif frame.returns and may_shape_request(b, function.type, frame.returns[-1]) and "*" not in marks:
            result = union(frame.returns)
            function.value = standard("Promise", Await(result)) if "async" in marks else result
        return
    b.contextual[function.index] = [("", value) for value in frame.returns]
    result = union(frame.returns)
    if "*" in marks:
        result = standard("AsyncGenerator" if "async" in marks else "Generator", union(frame.yields), result)
    elif "async" in marks:
        result = standard("Promise", Await(result))
    elif not frame.returns and function.kind == Kind.METHOD and not b.is_typed:
        result = ANYTHING  # it may be there to be overridden
    function.value = result


def _says_less_than_code(b: Lowering, function: Definition, *, is_async: bool) -> bool:
    """Whether a function that is declared to give anything, or a promise of that, returns only object literals."""
    declared = function.type.arguments if is_async and type(function.type) is Typed else (function.type,)
    if function.kind != Kind.FUNCTION or not b.frame.returns or declared != (ANYTHING,):
        return False
    return all(_is_object_literal(b, each) for each in b.frame.returns)


def _is_object_literal(b: Lowering, value: Expr) -> bool:
    match value:
        case Typed(name=Defined(definition=index)):
            return b.definitions[index].kind == Kind.CLASS and not b.definitions[index].is_symbol
    return False


def _may_be_function_type(b: Lowering, annotation: Node | None) -> bool:
    """Whether it is a function type, or the name of an alias or of an import, which may stand for one."""
    if annotation is None or b.is_library:
        return False
    written = operands(annotation)[-1]
    name = written.children[0] if written.type == "generic_type" else written
    is_named = b.member_of(b.module, b.text(name), (Kind.TYPE, Kind.ALIAS)) is not None
    return is_named or written.type in ("function_type", "parenthesized_type")


def _read_default_export(b: Lowering, returned: Expr, body: Node) -> None:
    """A function that returns `import("...")` is a loader, and whoever is given one takes the default export."""
    if is_standard(returned, "Promise") and returned.arguments and type(module := returned.arguments[0]) is Module:
        b.site(Use.READ, Member(module, "default"), body, body, name="default").is_tentative = True


def lower_parameters(b: Lowering, node: Node, tags: list[Tag]) -> None:
    listed = node.child_by_field_name("parameters")
    written = operands(listed) if listed is not None else node.children_by_field_name("parameter")
    described = [tag for tag in tags if tag.word == "param" and "." not in tag.name]
    for position, each in enumerate(written):
        if each.type == "ERROR":
            continue
        tag = None
        if described:
            name = b.text(each).partition("=")[0].strip(". ")
            tag = next((tag for tag in described if tag.name == name), None)
            if name.startswith(("{", "[")) and position < len(described):
                tag = described[position]
        _parameter(b, each, tag)


def _parameter(b: Lowering, node: Node, tag: Tag | None) -> None:
    kind, pattern, initial = node.type, node, None
    if kind in ("required_parameter", "optional_parameter"):
        pattern = node.child_by_field_name("pattern") or node.children[0]
        declared, initial = b.declared_type(node), node.child_by_field_name("value")
    else:
        declared = tag_type(b, tag) or commented_type(b, node)
        if kind == "assignment_pattern":
            pattern, initial = node.children[0], node.children[-1]
    if pattern.type == "this":
        b.frame.this = declared or ANYTHING
        return
    default = NOTHING if kind == "optional_parameter" or (tag and tag.is_optional) else None
    if initial is not None:
        default = b.lower(initial)
        declared = _type_with_default(b, declared, initial, default)
    if pattern.type == "rest_pattern":
        pattern = pattern.children[-1]
        value = _rest_parameter(b, pattern, declared, tag)
    else:
        parameter = Parameter(_parameter_name(b, pattern), Passing.POSITION, declared, default, _admits_void(b, node))
        value = b.add_parameter(parameter, pattern.start_byte)
    if pattern.type == "identifier" and declared == STRING and b.is_typed and type(value) is ParameterValue:
        declare_string(b, b.text(pattern), value)
    elif pattern.type == "identifier":
        is_fixed = b.is_typed and declared is not None and declared != ANYTHING
        b.declare(b.text(pattern), value, fixed=is_fixed)
    else:
        destructure(b, pattern, value, lambda name, item: b.declare(b.text(name), item))
    if pattern.start_byte > node.start_byte and kind.endswith("_parameter"):
        _marked_parameter(b, node, pattern, declared, default)


def _type_with_default(b: Lowering, declared: Expr | None, initial: Node, default: Expr) -> Expr | None:
    """The type of a parameter that has a default. Without an annotation, TypeScript infers it from the default."""
    if declared is not None:
        b.expect(default, declared)
        return declared
    return default if b.is_typed and initial.type in ("new_expression", "string", "number") else None


def _rest_parameter(b: Lowering, pattern: Node, declared: Expr | None, tag: Tag | None) -> Expr:
    """Give the owner `...pattern`, and return its array. JSDoc's `{...T}` is the type of one element."""
    is_of_one = tag is not None and tag.braces is not None and b.source.startswith(b"...", tag.braces.start)
    if declared is None or is_of_one:
        element, array = declared, standard("Array", declared or ANYTHING)
    else:
        element, array = _element(declared), declared
    b.add_parameter(Parameter(_parameter_name(b, pattern), Passing.REST, element, None), pattern.start_byte)
    return array


def _admits_void(b: Lowering, parameter: Node) -> bool:
    if b.source.find(b"void", parameter.start_byte, parameter.end_byte) < 0:
        return False
    pending = parameter.children_by_field_name("type")
    while pending:
        written = pending.pop()
        if written.type in ("type_annotation", "union_type", "parenthesized_type"):
            pending += operands(written)
        elif b.text(written) == "void":
            return True
    return False


def _element(array: Expr) -> Expr:
    return array.arguments[0] if is_standard(array, "Array") else Element(array)


def _parameter_name(b: Lowering, pattern: Node) -> str:
    return b.text(pattern) if pattern.type == "identifier" else f"_{len(b.owner.parameters)}"


def _marked_parameter(b: Lowering, node: Node, name: Node, declared: Expr | None, default: Expr | None) -> None:
    """Lower a parameter's decorators, and define the field that `private` or `readonly` makes of it."""
    decorators = node.children_by_field_name("decorator")
    call_decorators(b, decorators, b.owner)
    marks = {b.text(child) for child in node.children if child.type in _FIELD_MARKS}
    if marks and b.frame.holder is not None:
        owner = b.frame.holder.definition
        flags = Flag.PRIVATE if "private" in marks else 0
        field = b.symbol(Kind.FIELD, b.text(name), node, name, parent=owner, flags=flags)
        field.type = declared
        mark_decorators(b, decorators, field)
        if declared is None:
            b.add_value(field, default or ANYTHING)
        b.add_member(owner, field)


@on(*FUNCTION_NODES)
def lower_lambda(b: Lowering, node: Node, holder: Holder | None = None) -> Expr:
    token = node.child_by_field_name("name")
    signature = b.header(node, node.child_by_field_name("body")).removesuffix(" =>")
    function = b.define(Kind.FUNCTION, b.text(token) if token else ANONYMOUS, node, token, signature=signature)
    narrowed = b.narrowed_constants()
    if narrowed:
        b.open_block()
        for name, value in narrowed:
            b.declare(name, value, fixed=True)
    lower_function(b, function, node, holder)
    if narrowed:
        b.close_block()
    return value_of_named(b, function, node)


def value_of_named(b: Lowering, made: Definition, expression: Node) -> Expr:
    """The value of a function or class expression. If it has a name, the code around it uses that symbol as a value,
    unless it only exports it."""
    value, token = Defined(made.index), expression.child_by_field_name("name")
    if token is not None and not _is_exported(b, expression):
        b.site(Use.READ, value, token, token)
    return value


def _is_exported(b: Lowering, expression: Node) -> bool:
    around = expression.parent
    if around is not None and around.type == "assignment_expression":
        return b.source.startswith((b"module.exports", b"exports."), around.start_byte)
    return around is not None and around.type == "export_statement"


@on("function_declaration", "generator_function_declaration", "function_signature")
def _declaration(b: Lowering, node: Node) -> Expr:
    if (made := b.hoisted.pop(node.id, None)) is not None:
        lower_constructor(b, made, node, None)
        return Defined(made.index)
    token, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    name = b.text(token) if token is not None else ANONYMOUS
    function = b.symbol(Kind.FUNCTION, name, node, token, body=body, flags=0 if body else Flag.DECLARATION)
    b.bind(function)
    if b.scope.function is not b.scope and node.type == "function_declaration":
        hoist_out_of_block(b, function, node)
    b.holders[b.scope, name] = Holder(function, is_static=True)
    lower_function(b, function, node)
    return Defined(function.index)


def lower_constructor(b: Lowering, made: Definition, node: Node, statement: Node | None) -> None:
    """Lower the function that a prototype-style class is written as, as the constructor of that class."""
    b.enter(made)
    add_templates(b, tags_before(b, statement or node))
    constructor = b.define(Kind.METHOD, "constructor", flags=Flag.CONSTRUCTOR)
    b.add_member(made, constructor)
    lower_function(b, constructor, node, Holder(made), statement)
    b.leave()


@on_type("function_type", "constructor_type")
def _function_type(b: Lowering, node: Node) -> Expr:
    function = b.define(Kind.FUNCTION, "<type>", flags=Flag.DECLARATION)
    lower_function(b, function, node)
    return Defined(function.index)
