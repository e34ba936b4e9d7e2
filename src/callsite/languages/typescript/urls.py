"""Keeps what the search for requests reads and inference does not: the values behind declared types, and links."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts import expressions as x
from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import Use
from callsite.languages.locals import Scope
from callsite.languages.syntax import operands
from callsite.languages.typescript.lowering import STRING, Lowering
from callsite.languages.typescript.registrations import BASE_URL, publish_registration

LINK = "<link>"
"""The callee of the site of a link. Its arguments are the URL and the method, and it has no rows of its own."""
_KEY_OF_REQUEST = re.compile(r"(?i:.*url)|method|path")
_NAME_OF_OPTIONS = re.compile(r"(?i).*(options|opts|config|init)")
MAKERS_OF_CLIENTS = frozenset({"create", "extend"})
_OWNERS_OF_LOCATION = {"href": ("location",), "location": ("window", "document")}
_TEST_FOR_SCHEME = (b"/^http", b"/^(http", b"/^(?:http")


def may_shape_request(b: Lowering, declared: Expr, value: Expr) -> bool:
    """Whether a value is worth keeping beside its declared type: it is a string, a request's options or a client."""
    if b.is_library or declared == STRING:
        return not b.is_library
    if type(value) is x.Call:
        return type(value.callee) is x.Member and value.callee.name in MAKERS_OF_CLIENTS
    if type(value) is x.Typed and type(value.name) is x.Defined:
        return any(map(_KEY_OF_REQUEST.fullmatch, b.definitions[value.name.definition].members or ()))
    return False


def distinct_client(b: Lowering, call: x.Call) -> x.Call:
    """Returns the call in a form that equals no earlier one in the file, since each client has its own settings."""
    if call in b.made_clients and type(callee := call.callee) is x.Member:
        return x.Call(x.Member(b.slot(callee.owner), callee.name), call.arguments, call.keywords, call.type_arguments)
    b.made_clients.add(call)
    return call


def are_options(b: Lowering, name: str, value: Expr) -> bool:
    """Whether a local holds an object literal, and is named as the options of a request are."""
    is_literal = type(value) is x.Typed and type(value.name) is x.Defined
    return is_literal and not b.is_library and _NAME_OF_OPTIONS.fullmatch(name) is not None


def add_later_method(b: Lowering, options: Definition, value: Expr) -> None:
    """Gives typed options the `method` that their literal lacks. It is empty too, since it may be set in a branch."""
    if options.kind == Kind.CLASS and not options.is_symbol and "method" not in (options.members or ()):
        member = b.define(Kind.FIELD, "method", parent=options)
        b.add_member(options, member)
        b.add_value(member, x.union([value, x.Literal("String", "")]))


def typed_as(declared: Expr, value: Expr) -> Expr:
    """Returns what has the declared type for inference, and is the value for whoever reads how it was written."""
    return value if declared == STRING and x.is_text(value) else x.Written(declared, x.Tuple((value,)))


def declare_string(b: Lowering, name: str, value: Expr, scope: Scope | None = None) -> None:
    """Declares a local of the type `string`. Unlike those of other types, it holds what it was last assigned."""
    is_plain = type(value) is x.ParameterValue or value == x.NOTHING
    b.declare(name, value if is_plain else typed_as(STRING, value), scope=scope).declared = STRING


def prefix_test(call: Node, value: Expr, source: bytes) -> tuple[Expr, x.Call] | None:
    """Returns the subject of a test for how a URL starts, and that test as a call of `startsWith`."""
    if type(value) is not x.Call or type(callee := value.callee) is not x.Member or len(value.arguments) != 1:
        return None
    given = value.arguments[0]
    if callee.name == "startsWith" and type(given) is x.Literal and (given.text or "").startswith(("http", "/")):
        return callee.owner, value
    if callee.name == "test" and source.startswith(_TEST_FOR_SCHEME, call.start_byte):
        return given, x.Call(x.Member(given, "startsWith"), (x.Literal("String", "http"),), (), ())
    return None


def link(url: Expr, method: Expr = x.NOTHING) -> x.Call:
    return x.Call(x.Standard(LINK), (url, method), (), ())


def _add_link(b: Lowering, token: Node, span: Node, url: Expr, method: Expr = x.NOTHING) -> None:
    b.site(Use.CALL, link(url, method), token, span).is_tentative = True


def add_element_link(b: Lowering, name: Node, tag: Node, attributes: dict[str, Expr]) -> None:
    """Records the link of an anchor, or of a form whose action is not a function."""
    if b.text(name) == "a" and "href" in attributes:
        _add_link(b, name, tag, attributes["href"])
    elif b.text(name) == "form" and "action" in attributes:
        _add_link(b, name, tag, attributes["action"], attributes.get("method", x.NOTHING))


def add_assignment(b: Lowering, target: Node, owner: Expr, token: Node, value: Expr) -> None:
    """Records an assignment that sets a client's base URL, or that sends the browser to a URL."""
    name = b.text(token)
    if name == BASE_URL:
        publish_registration(b, name, x.Tuple((owner, value)))
    elif name in _OWNERS_OF_LOCATION and b.text(operands(target)[0]).rpartition(".")[2] in _OWNERS_OF_LOCATION[name]:
        _add_link(b, token, target, value)
