"""Python's functions, lambdas and classes."""

from __future__ import annotations

from msgspec import Struct
from tree_sitter import Node

from callsite.facts.definitions import FUNCTION_KINDS, Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import (
    ANYTHING,
    ClassOf,
    Defined,
    Expr,
    Member,
    Self,
    Typed,
    method_result,
    standard,
    union,
)
from callsite.facts.files import HOLE, PROTOCOL_METHODS, Use
from callsite.facts.library_paths import is_library_path
from callsite.languages.catalogue import is_test_path
from callsite.languages.python.annotations import GUARDS, annotation
from callsite.languages.python.calls import callee
from callsite.languages.python.conditions import BOOL
from callsite.languages.python.fixtures import publish_decorated
from callsite.languages.python.library_bodies import may_have_effects
from callsite.languages.python.lowering import Lowering, Receiver, last_name, member_named, on
from callsite.languages.python.rules import METACLASS
from callsite.languages.python.special_forms import Bound, bound
from callsite.languages.python.urls import may_give_request_part
from callsite.languages.python.variants import is_library_stub, is_variant
from callsite.languages.python.writes import register_subclass
from callsite.languages.syntax import operands
from callsite.schema.keys import ANONYMOUS

_FLAGS = {
    "staticmethod": Flag.STATIC,
    "classmethod": Flag.STATIC,
    "classonlymethod": Flag.STATIC,
    "classproperty": Flag.STATIC,
    "overload": Flag.DECLARATION,
    "abstractmethod": Flag.ABSTRACT,
    "setter": Flag.SETTER,
    "deleter": Flag.SETTER,
}
_CLASS_METHODS = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_MANAGERS = {"contextmanager": "ContextManager", "asynccontextmanager": "AsyncContextManager"}
_STANDARD_DECORATORS = frozenset({"staticmethod", "classmethod", "overload", "abstractmethod", *_MANAGERS})
_BRANCHING = frozenset({"if_statement", "try_statement", "match_statement"})
_PASSING = {"list_splat_pattern": Passing.REST, "dictionary_splat_pattern": Passing.KEYWORD_REST}


class _WrittenParameter(Struct):
    """A parameter whose annotation and default are lowered, and whose name is not yet declared."""

    name: Node
    passing: int
    declared: Expr | None = None
    default: Expr | None = None
    metadata: list[Expr] = []


@on("decorated_definition")
def _decorated(b: Lowering, node: Node) -> None:
    *marks, inner = operands(node)
    decorators = [part for mark in marks if mark.type == "decorator" for part in operands(mark)[:1]]
    names = [_decorator_name(b, decorator) for decorator in decorators]
    made = (_class if inner.type == "class_definition" else _function)(b, inner, node, names)
    # A decorator belongs to what it decorates: who breaks if it changes is that function, not its whole module.
    outer_symbol, b.enclosing = b.enclosing, made.index
    for decorator, name in zip(decorators, names, strict=True):
        function, token = callee(b, decorator)
        if token is not None:  # a decorator with arguments has had its site
            b.call(decorator, token, function, (Defined(made.index),))
        _mark(b, made, decorator)
        made.is_optional |= name == "type_check_only"
        if name == "register":
            _register(b, made, decorator)
            if made.kind == Kind.CLASS and type(function) is Member:
                register_subclass(b, function, Defined(made.index))
        if name not in _FLAGS and name not in _MANAGERS and not _is_property(name):
            made.decorators += (function,)
    b.enclosing = outer_symbol
    if made.decorators and ("fixture" in names or not made.flags & Flag.TEST):
        publish_decorated(b, made)
    b.bind_definition(made, node)


def _register(b: Lowering, variant: Definition, decorator: Node) -> None:
    """A call of a `singledispatch` function of this scope may run any variant that is registered with it."""
    method = decorator.children[0] if decorator.type == "call" else decorator
    generic = b.member_of(b.owner, b.text(method.children[0]), FUNCTION_KINDS) if method.type == "attribute" else None
    if generic is not None:
        b.write(member_named(b.owner, generic.name), Defined(variant.index))


def _decorator_name(b: Lowering, decorator: Node) -> str:
    """Returns the name by which a decorator's effect is known.

    A file's own `staticmethod` has none. Its own `cached_property` is taken to act like a library's.
    """
    found = bound(b, decorator)
    return found.form if found.name in _STANDARD_DECORATORS else found.name


def _head(b: Lowering, written: Node) -> Bound:
    """What a type's name stands for, without its arguments."""
    while written.type in ("type", "subscript", "generic_type") and written.child_count:
        written = written.children[0]
    return bound(b, written)


def _mark(b: Lowering, made: Definition, decorator: Node) -> None:
    name, arguments = decorator, None
    while name.type == "parenthesized_expression" and [part.type for part in operands(name)] == ["call"]:
        name = operands(name)[0]
    while name.type == "call":
        name, arguments = name.children[0], name.children[-1]
    b.mark_decorator(made, name, name.children[-1] if name.type == "attribute" else name, arguments)


@on("function_definition")
def _plain_function(b: Lowering, node: Node) -> None:
    b.bind_definition(_function(b, node, node, []), node)


@on("class_definition")
def _plain_class(b: Lowering, node: Node) -> None:
    b.bind_definition(_class(b, node, node, []), node)


def _is_property(decorator: str) -> bool:
    return decorator in ("setter", "getter", "deleter") or decorator.endswith("property")


def _named(b: Lowering, kind: str, node: Node, span: Node, flags: int) -> Definition:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    colon = next((child for child in reversed(node.children) if child.type == ":"), body)
    text = b.text(name) if name is not None else ANONYMOUS
    return b.define(
        kind, text, span, name, flags=flags, signature=b.header(node, colon), docstring=docstring_of(b, body)
    )


def docstring_of(b: Lowering, body: Node | None) -> str | None:
    first = body.named_child(0) if body is not None and body.named_child_count else None
    while first is not None and first.type == "comment":
        first = first.next_named_sibling
    string = first.child(0) if first is not None and first.type == "expression_statement" else None
    if string is None or string.type != "string" or string.child_count != 3:
        return None
    return b.text(string.children[1]).replace("\n" + " " * string.start_point[1], "\n").strip()


def _function(b: Lowering, node: Node, span: Node, decorators: list[str]) -> Definition:
    owner = b.owner if b.owner.kind == Kind.CLASS else None
    flags = 0
    for decorator in decorators:
        flags |= _FLAGS.get(decorator, 0)
    kind = Kind.FUNCTION
    if owner is not None:
        kind = Kind.PROPERTY if any(map(_is_property, decorators)) else Kind.METHOD
        flags |= 0 if "staticmethod" in decorators else Flag.RECEIVER
    function = _named(b, kind, node, span, flags)
    function.flags |= _flags_of_name(b, function.name, is_method=owner is not None)
    generic = node.child_by_field_name("type_parameters")
    if generic is not None:
        around = b.owner
        b.enter(function)
        type_parameters(b, generic)
        b.owner = around  # its defaults and annotations still see the members of a class around it
    outer_symbol, b.enclosing = b.enclosing, function.index
    written = _parameters(b, node.child_by_field_name("parameters"))
    result = node.child_by_field_name("return_type")
    function.type = annotation(b, result) if result is not None else None
    b.enclosing = outer_symbol
    inferred, yields = _inside(b, function, owner, written, _needed_body(b, node, result))
    if generic is not None:
        b.leave()
    if result is not None and _head(b, result).form in GUARDS:
        function.flags |= Flag.PREDICATE
        function.type, function.proves = BOOL, function.type
    else:
        _set_result(function, inferred, decorators, is_async=node.children[0].type == "async", yields=yields)
        if result is not None and not yields and _head(b, result).form == "Callable":
            function.value = inferred  # the type does not say which function a framework is given
        elif result is not None and not is_library_path(b.path):
            if may_give_request_part(function.name, b.text(result), decorators, inferred):
                function.value = standard("Generator", inferred) if yields else inferred
    return function


def _needed_body(b: Lowering, function: Node, result: Node | None) -> Node | None:
    """Returns a function's body, or None if it is a library's and tells nothing that the declared result does not."""
    body = function.child_by_field_name("body")
    if body is None or result is None or not is_library_path(b.path):
        return body
    return body if may_have_effects(b.source, body) or _head(b, result).form == "Callable" else None


def _flags_of_name(b: Lowering, name: str, *, is_method: bool) -> int:
    if name.startswith("test"):
        return Flag.TEST if is_test_path(b.path) else 0
    if not is_method or not name.startswith("__"):
        return 0
    if name in _CLASS_METHODS:
        return Flag.STATIC | (Flag.CONSTRUCTOR if name == "__new__" else 0)
    if name == "__init__":
        return Flag.CONSTRUCTOR
    return 0 if name.endswith("__") else Flag.PRIVATE


def _set_result(function: Definition, inferred: Expr, decorators: list[str], *, is_async: bool, yields: bool) -> None:
    declared = function.type
    manager = next((_MANAGERS[name] for name in decorators if name in _MANAGERS), None)
    result = declared or inferred
    function.is_generator = yields and not manager
    if yields and manager:
        result = (
            declared.arguments[0]
            if declared is not None and type(declared) is Typed and declared.arguments
            else inferred
        )
        result = standard(manager, result)
    elif yields:
        result = declared or standard("AsyncGenerator" if is_async else "Generator", inferred)
    elif is_async:
        result = standard("Coroutine", ANYTHING, ANYTHING, result)
    if declared is None:
        function.value = result
    else:
        function.type = result


def _parameters(b: Lowering, node: Node | None) -> list[_WrittenParameter]:
    """Lower the parameters' annotations and defaults, which are evaluated in the scope around the function."""
    if node is None:
        return []
    written: list[_WrittenParameter] = []
    passing: int = Passing.EITHER
    for part in node.named_children:
        kind = part.type
        if kind == "identifier":
            written.append(_WrittenParameter(part, passing))
        elif kind == "keyword_separator":
            passing = Passing.KEYWORD
        elif kind == "positional_separator":
            for earlier in written:
                earlier.passing = Passing.POSITION
        elif kind.endswith(("parameter", "splat_pattern")):
            name = part if kind in _PASSING else part.children[0]
            declared, default = part.child_by_field_name("type"), part.child_by_field_name("value")
            own = _PASSING.get(name.type, passing)
            passing = Passing.KEYWORD if own == Passing.REST else passing
            parameter = _WrittenParameter(name.children[-1] if name.type in _PASSING else name, own)
            if declared is not None:
                parameter.declared = annotation(b, declared, Use.TYPE, parameter.metadata)
            if default is not None:
                parameter.default = b.lower(default)
                if parameter.declared is not None and default.type in ("call", "identifier"):
                    b.add_stand_in(parameter.default, parameter.declared)
            written.append(parameter)
    return written


def _inside(
    b: Lowering, function: Definition, owner: Definition | None, written: list[_WrittenParameter], body: Node | None
) -> tuple[Expr, bool]:
    """Lower a body. Returns what it returns or yields, and whether it yields."""
    outer = b.receiver, b.yields, b.returns, b.outer_names, b.bodies
    b.yields, b.returns, b.outer_names = [], [], {}
    if body is not None:
        b.bodies += (body,)
    b.enter(function)
    if not written or written[0].passing >= Passing.KEYWORD:
        function.flags &= ~Flag.RECEIVER
    for parameter in written:
        _declare_parameter(b, function, owner, parameter)
    value = b.lower(body)
    if body is not None and body.type != "block":
        b.returns.append(value)
    result = union(b.yields or b.returns), bool(b.yields)
    if not b.yields and not b.returns and owner is not None:
        result = ANYTHING, False  # a method that returns nothing may be there to be overridden
    b.leave()
    b.receiver, b.yields, b.returns, b.outer_names, b.bodies = outer
    return result


def _declare_parameter(b: Lowering, function: Definition, owner: Definition | None, written: _WrittenParameter) -> None:
    node, passing, declared, default = written.name, written.passing, written.declared, written.default
    name = b.text(node)
    value = b.add_parameter(
        Parameter(name, passing, declared, default, metadata=tuple(written.metadata)), node.start_byte
    )
    if b.receiver is not None and name == b.receiver.name:
        b.receiver = None
    if passing >= Passing.REST:
        held, declared = declared or ANYTHING, None
        value = standard("tuple", held) if passing == Passing.REST else standard("dict", standard("str"), held)
    elif owner is not None and function.flags & Flag.RECEIVER and len(function.parameters) == 1:
        b.receiver, declared = Receiver(name, owner), None
        value = ClassOf(Self(owner.index)) if function.flags & Flag.STATIC else Self(owner.index)
    b.declare(name, value).declared = declared


@on("lambda")
def _lambda(b: Lowering, node: Node) -> Expr:
    body = node.child_by_field_name("body")
    written = _parameters(b, node.child_by_field_name("parameters"))
    function = b.define(Kind.FUNCTION, ANONYMOUS, node, signature=b.header(node, body))
    function.value = _inside(b, function, None, written, body)[0]
    return Defined(function.index)


def type_parameters(b: Lowering, node: Node | None) -> None:
    if node is None:
        return
    for part in operands(node):
        name = part
        while name.type != "identifier" and name.named_child_count:
            name = name.named_children[0]
        parameter = b.add_type_parameter(b.text(name))
        if part.named_child_count and (inner := part.named_children[0]).type == "constrained_type":
            written = annotation(b, inner.named_children[-1])
            if b.text(inner.children[1]) == "=":
                parameter.default = written
            else:
                parameter.bound = written


def _class(b: Lowering, node: Node, span: Node, _: list[str]) -> Definition:
    made = _named(b, Kind.CLASS, node, span, 0)
    generic = node.child_by_field_name("type_parameters")
    if generic is not None:
        b.enter(made)
        type_parameters(b, generic)
    outer_symbol, b.enclosing = b.enclosing, made.index
    superclasses = node.child_by_field_name("superclasses")
    bases = [] if superclasses is None else operands(superclasses)
    for base in bases:
        _base(b, made, base)
    b.enclosing = outer_symbol
    outer_names, b.outer_names = b.outer_names, {}
    b.enter(made)
    _class_body(b, made, node.child_by_field_name("body"))
    b.settle_fields(made)
    _intercept_members(b, made)
    b.leave()
    hook = b.member_of(made, "__subclasshook__", FUNCTION_KINDS)
    if hook is not None:
        hook.is_optional = True  # it lets in classes by their other members, as a protocol does
    is_protocol = any(_head(b, base).form == "Protocol" for base in bases)
    if is_protocol and is_library_stub(b):
        made.flags |= Flag.ABSTRACT  # an argument may fit it without deriving from it
    if hook is not None or is_protocol:
        for name, indexes in (made.members or {}).items():
            if not name.startswith("__") or name == b.rules.call_member:
                b.publish(PROTOCOL_METHODS, name, b.definitions[indexes[0]])
    b.outer_names = outer_names
    if generic is not None:
        b.leave()
    return made


def _class_body(b: Lowering, cls: Definition, body: Node | None) -> None:
    """Lower a class's body, and mark the members that leave the inherited ones in force if a condition fails."""
    conditional: list[Definition] = []
    for statement in body.named_children if body is not None else ():
        count = len(b.definitions)
        b.lower(statement)
        if cls.bases and statement.type in _BRANCHING and not is_variant(b, statement):
            conditional += b.definitions[count:]
    for member in conditional:
        if (cls.members or {}).get(member.name) == (member.index,):
            member.flags |= Flag.CONDITIONAL


def _intercept_members(b: Lowering, cls: Definition) -> None:
    """`__getattribute__` may answer for any member of its class with something else."""
    if cls.members and b.member_of(cls, "__getattribute__", FUNCTION_KINDS):
        answer = method_result(Self(cls.index), "__getattribute__", ANYTHING)
        for name in cls.members:
            if not name.endswith("__"):
                b.write(member_named(cls, name), union([answer, ANYTHING]))
        b.write(Self(cls.index), answer, Kind.COMPUTED_ASSIGNMENT, HOLE)


def _base(b: Lowering, subclass: Definition, node: Node) -> None:
    if node.type == "keyword_argument":
        value = b.lower(node)
        if b.text(node.children[0]) != "metaclass":
            return
        if bound(b, node.children[-1]).form == "ABCMeta":
            subclass.flags |= Flag.ABSTRACT
        else:
            subclass.flags |= Flag.OPEN
            metaclass = b.define(Kind.FIELD, METACLASS, parent=subclass)
            metaclass.type = Typed(value, ())
            b.add_member(subclass, metaclass)
    elif node.type in ("identifier", "attribute", "subscript"):
        name = last_name(b, node.child(0) if node.type == "subscript" else node)
        b.add_base(subclass, annotation(b, node, Use.EXTENDS), name)
    else:
        b.add_base(subclass, Typed(b.lower(node), ()), "")
