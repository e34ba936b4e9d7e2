"""Calls, constructions and decorators."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Passing
from callsite.facts.expressions import (
    ANYTHING,
    Await,
    Call,
    Defined,
    Expr,
    Invocation,
    Member,
    Module,
    ParameterValue,
    Spread,
    Super,
    standard,
)
from callsite.facts.files import ImportDetail, Use
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.evaluated_code import doubt_assigned
from callsite.languages.typescript.lowering import BOOLEAN, Lowering, instance, key_of, on, string_text, unwrapped
from callsite.languages.typescript.registrations import REGISTRARS, publish_registration
from callsite.languages.typescript.special_forms import is_projects_own
from callsite.languages.typescript.specifiers import REQUIRED
from callsite.languages.typescript.types import type_arguments
from callsite.languages.typescript.urls import MAKERS_OF_CLIENTS, distinct_client
from callsite.languages.typescript.writes import GROWERS, WRITERS, grow, write_members
from callsite.schema.keys import ANONYMOUS
from callsite.schema.vocabulary import Way

Idiom = Callable[[Lowering, list[Node]], Expr | None]
"""Lowers the arguments of a call that defines something. It returns None, having lowered nothing, for other calls."""
IDIOMS: dict[str, Idiom] = {}
"""The idioms, by the last name of their callee."""

_TESTS = frozenset({"it", "test", "describe", "suite", "bench"})
_RECEIVER_GIVERS = frozenset({"call", "apply", "bind"})


def follows(b: Lowering, node: Node, text: bytes) -> bool:
    """Whether `text` comes just before the node. An idiom checks with it whose method is called."""
    return b.source[max(0, node.start_byte - 80) : node.start_byte].rstrip().endswith(text)


def owner_of(b: Lowering, node: Node) -> Expr:
    """The value in front of a dot. `(x as any).name` still names the member of `x`."""
    if node.type == "parenthesized_expression":
        cast = unwrapped(node)
        if cast.type == "as_expression" and b.text(cast.children[-1]) == "any":
            return b.lower(cast.children[0]) if cast.children[0].type == "this" else b.lower(cast)
    if node.type == "non_null_expression":  # the grammar reads `a - b!.c` as `(a - b)!.c`
        node = node.children[0]
        while node.type in ("binary_expression", "unary_expression"):
            *before, node = operands(node)
            for operand in before:
                b.lower(operand)
    return b.lower(node)


def private_owner(b: Lowering, owner: Expr, name: str) -> Expr:
    """What a member is looked up on. A `#name` is that of the class around it, whatever the class of its owner."""
    holder = b.private_names.get(name)
    if holder is None or (holder == b.frame.holder and owner == b.frame.this):
        return owner
    return b.slot(Defined(holder.definition.index) if holder.is_static else instance(holder.definition))


def callee(b: Lowering, node: Node) -> tuple[Expr, Node | None]:
    """What is called, and the token that names it."""
    kind = node.type
    if kind == "identifier":
        return b.name(b.text(node)), node
    if kind == "member_expression":
        parts = node.children
        owner, name = owner_of(b, parts[0]), b.text(parts[-1])
        return b.member(private_owner(b, owner, name) if b.private_names else owner, name), parts[-1]
    if kind == "super":
        holder = b.frame.holder
        return (ANYTHING if holder is None else Member(Super(holder.definition.index), "constructor")), node
    if kind == "subscript_expression" and (key := field(node, "index")).type == "string":
        name, token = key_of(b, key)
        return b.member(owner_of(b, node.children[0]), name), token
    if kind == "sequence_expression" and node.children[0].type == "number":  # `(0, a.b)()`, as compilers write it
        return callee(b, node.children[-1])
    if (inner := unwrapped(node)) is not node and not (b.comments and b.comment_before(node)):
        return callee(b, inner)
    return b.lower(node), None


def _arguments(b: Lowering, node: Node | None) -> tuple[Expr, ...]:
    if node is None:
        return ()
    if node.type == "template_string":
        b.lower(node)
        return (standard("TemplateStringsArray"), Spread(ANYTHING))
    return tuple([b.lower(argument) for argument in node.named_children if not argument.is_extra])


@on("spread_element")
def _spread(b: Lowering, node: Node) -> Expr:
    return Spread(b.lower(node.children[-1]))


def required(b: Lowering, node: Node) -> str | None:
    """The specifier, if the node is `require("...")`."""
    if node.type != "call_expression" or not b.source.startswith(b"require", node.start_byte):
        return None
    given = operands(node.children[-1])
    if len(given) != 1 or b.text(node.children[0]) != "require" or is_projects_own(b, node, "require"):
        return None
    return string_text(b, given[0])


def _load(b: Lowering, node: Node, specifier: str, mark: str = "") -> Expr:
    module = Module(specifier + mark)
    token = key_of(b, operands(node.children[-1])[0])[1]
    b.site(Use.IMPORT, module, token, node, ImportDetail("*", None, False, False), specifier or '""')
    return module


@on("call_expression")
def _call(b: Lowering, node: Node) -> Expr:
    parts = node.children
    target, listed = parts[0], parts[-1]
    kind = target.type
    if kind == "import":
        return _dynamic_import(b, node, listed)
    if kind == "identifier" and (specifier := required(b, node)) is not None:
        b.is_commonjs = True
        return _load(b, node, specifier, REQUIRED)
    prefix = None
    if kind in ("await_expression", "unary_expression"):  # the grammar reads `await f<T>()` as `(await f)<T>()`
        prefix, target = kind, target.children[-1]
    first_slot = len(b.slots)
    function, token = callee(b, target)
    name = b.text(token) if token is not None else ""
    if type(function) is Module and token is None and kind == "call_expression":
        token = target.children[0]  # `require("./routes")(app)` calls what the module is
    if name in IDIOMS and (made := _idiom(b, name, target, listed)) is not None:
        b.call(node, token, function, (ANYTHING,) * len(operands(listed)))
        return made
    written = type_arguments(b, node.child_by_field_name("type_arguments")) if len(parts) > 2 else ()
    skipped = b.fork() if _may_skip_assignment(b, node, listed) else None
    arguments = _arguments(b, listed)
    if skipped is not None:
        b.join([skipped])
    if token is None and type(function) is Defined and arguments:
        _pass_functions(b, b.definitions[function.definition], arguments, first_slot)
    result = b.call(node, token, function, arguments, (), written)
    _reach_other_files(b, node, target, name, result)
    if name in _TESTS and kind == "identifier":
        _mark_test(b, arguments)
    elif name in WRITERS and b.text(target) in WRITERS[name] and len(arguments) > 1:
        return write_members(b, name, arguments) or result
    elif name in GROWERS and kind == "member_expression" and type(function) is Member:
        class_name, added = GROWERS[name]
        grow(b, target.children[0], function.owner, class_name, arguments[added])
    elif name in _RECEIVER_GIVERS and type(function) is Member and arguments:
        is_reflected = len(arguments) > 1 and b.text(target) == "Reflect.apply"
        b.borrow(*(arguments[:2] if is_reflected else (function.owner, arguments[0])))
    elif name in MAKERS_OF_CLIENTS and type(result) is Call:
        result = distinct_client(b, result)
    elif name == "eval" and kind == "identifier":
        doubt_assigned(b, node)
    elif name == "require" and kind == "identifier" and not is_projects_own(b, target, name):
        return ANYTHING  # it may load any file of the project
    return result if prefix is None else _prefixed(prefix, result)


def _may_skip_assignment(b: Lowering, call: Node, arguments: Node) -> bool:
    """Whether the call may be in an optional chain, which skips its arguments, and they may assign something."""
    start = arguments.start_byte
    return b.source.rfind(b"?.", call.start_byte, start) >= 0 and b.source.find(b"=", start, arguments.end_byte) >= 0


def _reach_other_files(b: Lowering, node: Node, target: Node, name: str, call: Invocation) -> None:
    """Records a call that loads other files, or that registers something for them."""
    if name in ("glob", "globEager") and b.text(target).startswith("import.meta.") and call.arguments:
        b.expose(Way.LOADED, node, ANYTHING, call.arguments[0])
    elif len(call.arguments) in REGISTRARS.get(name, ()):
        publish_registration(b, name, call)


def _pass_functions(b: Lowering, called: Definition, arguments: tuple[Expr, ...], first_slot: int) -> None:
    """Let the parameters of a function that is called where it is written hold the functions that it is given.

    A universal module wrapper gets its factory so. A function with no name can have no other caller.
    """
    if called.name != ANONYMOUS or Spread in map(type, arguments):
        return
    given = {
        position: argument
        for position, (parameter, argument) in enumerate(zip(called.parameters, arguments, strict=False))
        if type(argument) is Defined and parameter.type is None and parameter.passing != Passing.REST
    }
    for at in range(first_slot, len(b.slots)) if given else ():
        held = b.slots[at]
        if type(held) is ParameterValue and held.function == called.index:
            b.slots[at] = given.get(held.position, held)


def _prefixed(prefix: str, operand: Expr) -> Expr:
    return Await(operand) if prefix == "await_expression" else BOOLEAN


def _dynamic_import(b: Lowering, node: Node, arguments: Node) -> Expr:
    specifier = string_text(b, next(iter(operands(arguments)), None))
    if specifier is None:
        for computed in _arguments(b, arguments)[:1]:
            b.expose(Way.LOADED, node, ANYTHING, computed)
        return standard("Promise", ANYTHING)
    return standard("Promise", _load(b, node, specifier))


def _idiom(b: Lowering, name: str, target: Node, arguments: Node) -> Expr | None:
    """The value of a call that is the idiom of this name, or None if it is an ordinary call."""
    if arguments.type != "arguments":
        return None
    if target.type == "member_expression":
        owner = b.text(target.children[0])
        if owner in ("Object", "Promise") and is_projects_own(b, target, owner):
            return None
    return IDIOMS[name](b, operands(arguments))


def _mark_test(b: Lowering, arguments: tuple[Expr, ...]) -> None:
    body = arguments[1] if len(arguments) > 1 else None
    if type(body) is Defined and b.definitions[body.definition].name == ANONYMOUS:
        b.definitions[body.definition].flags |= Flag.TEST


@on("new_expression")
def _new(b: Lowering, node: Node) -> Expr:
    function, token = callee(b, field(node, "constructor"))
    written = type_arguments(b, node.child_by_field_name("type_arguments"))
    return b.call(node, token, function, _arguments(b, node.child_by_field_name("arguments")), (), written, new=True)


def decorate(b: Lowering, decorators: list[Node], decorated: Definition) -> None:
    call_decorators(b, decorators, decorated)
    mark_decorators(b, decorators, decorated)


def mark_decorators(b: Lowering, decorators: list[Node], decorated: Definition) -> None:
    for decorator in decorators:
        name = operands(decorator)[0]
        while name.type in ("call_expression", "parenthesized_expression"):
            name = operands(name)[0]
        b.mark_decorator(decorated, name, name.child_by_field_name("property") or name)


def call_decorators(b: Lowering, decorators: list[Node], decorated: Definition) -> None:
    """Record each decorator as a call by the symbol that it decorates, since that breaks if it changes."""
    outer = b.enclosing
    for decorator in decorators:
        b.enclosing = decorated.index if decorated.is_symbol else outer
        applied = operands(decorator)[0]
        function, token = callee(b, applied)
        b.call(decorator, token, function, (ANYTHING, Spread(ANYTHING)))  # how many depends on what it decorates
    b.enclosing = outer
