"""Functions and methods: prototypes, bodies, and the members that are defined outside their class."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import (
    ANYTHING,
    ClassOf,
    Expr,
    First,
    Member,
    Name,
    Namespace,
    New,
    Self,
    Standard,
    Typed,
    union,
)
from callsite.facts.files import BY_ARGUMENT, OPERATORS, Use
from callsite.languages.c.expressions import arguments_of
from callsite.languages.c.lowering import Lowering, has_word, on
from callsite.languages.c.operators import is_called_without_name
from callsite.languages.c.preprocessor import Removed
from callsite.languages.c.types import (
    INFERRED,
    Declarator,
    declarator,
    named_by,
    parameters,
    path_of,
    qualifier,
    spelling,
    type_of,
)
from callsite.languages.syntax import field, operands

_EXPLICIT_OBJECT = re.compile(rb"\(\s*this\b")
_TEST_MACRO = re.compile(r"TEST|^SCENARIO|^BENCHMARK|^Test$")
_FIXTURE_MACRO = re.compile(r"TEST_[FP]$|TYPED_TEST|_METHOD$|_FIXTURE$|FIXTURE_TEST")


@on("function_definition")
def _definition(b: Lowering, node: Node) -> None:
    found = declarator(b, field(node, "declarator"), type_of(b, node.child_by_field_name("type")))
    if found.function is not None and found.name is not None and not b.in_function:
        function(b, node, found)
    elif b.in_function:  # a loop that a macro writes, or a function that one does
        b.open_block()
        if found.function is not None and b.in_macro:
            b.declared_at.add((found.name or node).start_byte)
            parameters(b, b.define(Kind.FUNCTION, "<type>"), found.function)
        b.lower(node.child_by_field_name("body"))
        b.close_block()
    elif (code := node.child_by_field_name("body")) is not None:
        macro_function(b, code)


def function(b: Lowering, node: Node, found: Declarator) -> None:
    assert found.name is not None and found.function is not None
    qualifiers, token, _ = path_of(found.name)
    is_friend = node.parent is not None and node.parent.type == "friend_declaration"
    with inside(b, qualifiers):
        owner, name = b.owner, spelling(b, token)
        is_method = owner.kind in (Kind.CLASS, Kind.EXTENSION) and not is_friend
        flags = _method_flags(b, node, found.function, name) if is_method else linkage(b, node, name)
        is_prototype = node.type != "function_definition" and not flags & Flag.ABSTRACT and not b.is_stub
        made = b.symbol(Kind.METHOD if is_method else Kind.FUNCTION, name, node, token, flags)
        made.flags |= Flag.DECLARATION if is_prototype else 0
        b.adopt_template(made)
        if token.type == "destructor_name":
            b.read(token.children[-1], Use.TYPE)
        if is_method:
            b.add_member(owner, made, "<new>" if flags & Flag.CONSTRUCTOR else name)
        if owner.kind == Kind.EXTENSION:
            b.publish_beside_qualifier(owner, name, made)
        elif not is_method:
            b.introduce(made, in_namespace=True)
        if is_called_without_name(name) and not b.is_stub:
            b.publish(OPERATORS, name, made)
        if _EXPLICIT_OBJECT.match(b.source, field(found.function, "parameters").start_byte):
            made.flags |= Flag.RECEIVER
        made.type = None if found.type is INFERRED else found.type
        b.enter(made)
        parameters(b, made, found.function)
        _inside_function(b, node, made)
        b.leave()
        if made.kind == Kind.FUNCTION and b.is_cpp and not all(_is_primitive(each.type) for each in made.parameters):
            b.publish(BY_ARGUMENT, name, made)
    if _converts(b, node, made) and owner.kind == Kind.CLASS:
        owner.flags |= Flag.CONVERTS


def _is_primitive(written: Expr | None) -> bool:
    return type(written) is Typed and type(written.name) is Standard and all(map(_is_primitive, written.arguments))


def linkage(b: Lowering, node: Node, name: str) -> int:
    if has_word(b, node, "static"):
        b.internal.add((b.namespace, name))
    return 0 if (b.namespace, name) in b.internal else b.linkage


def _method_flags(b: Lowering, node: Node, signature: Node, name: str) -> int:
    owner = b.owner
    flags = Flag.EXPORTED | (Flag.CONSTRUCTOR if name == owner.name else 0)
    if owner.kind == Kind.EXTENSION:
        return flags
    if has_word(b, node, "static"):
        return flags | Flag.STATIC | Flag.PRIVATE
    is_pure = re.match(rb"\s*=\s*0", b.bare[signature.end_byte : node.end_byte]) is not None
    may_be_virtual = has_word(b, node, "virtual") or bool(owner.bases)
    return flags | (Flag.ABSTRACT if is_pure else 0 if may_be_virtual else Flag.PRIVATE)


def _converts(b: Lowering, node: Node, made: Definition) -> bool:
    if made.flags & Flag.CONSTRUCTOR:
        written = made.parameters
        first = written[0].type if written else None
        is_copy = type(first) is Typed and first.name == Name(made.name, made.parent)
        takes_one = bool(written) and all(parameter.default is not None for parameter in written[1:])
        return takes_one and not is_copy and not has_word(b, node, "explicit")
    return made.name.startswith("operator ") and not has_word(b, node, "explicit")


def _inside_function(b: Lowering, node: Node, made: Definition) -> None:
    if node.type != "function_definition":
        return
    for part in node.children:
        if part.type in ("declaration", "field_initializer_list"):
            b.lower(part)
        elif part.type in ("compound_statement", "try_statement"):
            body(b, made, part)


def body(b: Lowering, made: Definition, node: Node) -> None:
    outer, b.returns, first_site = b.returns, [], len(b.sites)
    b.lower(node)
    if made.type is None:
        made.value = union(b.returns)
    b.returns = outer
    if not b.in_macro:
        b.recover_calls(node.start_byte, b.bare[node.start_byte : node.end_byte], first_site)
        b.catch_up(node.end_byte)


@on("field_initializer")
def _initializer(b: Lowering, node: Node) -> None:
    """Lower `name(arguments)` after a constructor's colon. A parameter of that name does not hide the field."""
    path, arguments = path_of(node.children[0]), arguments_of(b, operands(node)[-1])
    name = b.text(path.token)
    owner = b.definitions[b.owner.parent]
    names = [base.name for base in owner.bases if type(base) is Typed]
    bases = [named.name for named in names if isinstance(named, (Member, Name, Standard))]
    if path.qualifiers or path.arguments or name in (owner.name, *bases):
        b.site(Use.CALL, New(named_by(b, path, is_type=True), arguments, (), ()), path.token, node)
    else:
        b.site(Use.WRITE, Name(name, b.scope.container), path.token, node)


@contextmanager
def inside(b: Lowering, qualifiers: list[Node | None]) -> Iterator[None]:
    """Enter what qualifies a definition's name. Only other files can tell its namespaces from its classes."""
    outer, namespace, depth = b.receiver, b.namespace, 0
    named: Expr | None = None
    for part in qualifiers:
        named = qualifier(b, named, part)
        if part is None:
            namespace = ""
            continue
        _, token, arguments = path_of(part)
        namespace = f"{namespace}::{b.text(token)}".removeprefix("::")
        extended: Expr = Typed(named, ())
        if arguments and type(named) is ClassOf and type(named.instance) is Typed:
            extended = named.instance
        extension = _extend(b, b.text(token), extended)
        extension.wildcards, depth = (Namespace(namespace),), depth + 1
        if arguments and b.templates:
            extension.type_parameters = b.templates.pop(0)
    try:
        yield
    finally:
        for _ in range(depth):
            b.leave()
        b.receiver = outer


def _extend(b: Lowering, name: str, extended: Expr) -> Definition:
    extension = b.define(Kind.EXTENSION, name)
    extension.extended, b.receiver = extended, Self(extension.index)
    b.enter(extension)
    return extension


def macro_function(b: Lowering, code: Node) -> None:
    """Lower a body whose header is a macro, as in `TEST(Suite, Name) {`. The macro's arguments name it."""
    removed = b.headers.get(code.start_byte, Removed(code.start_byte, b"", is_macro=True))
    start, header = removed.start, removed.code
    written = " ".join(b.source[start : start + len(header)].decode(errors="replace").split())
    macro, _, arguments = (each.strip() for each in written.removesuffix(")").partition("("))
    words = re.findall(r"\w+", arguments)
    is_test = _TEST_MACRO.search(macro) is not None
    title = re.search(r'"([^"]*)"', arguments)
    name = (
        "_".join(re.findall(r"\w+", title[1]) if title else words[:2] if is_test else words[:1]) or macro or "<block>"
    )
    outer = b.receiver
    has_fixture = b.is_cpp and bool(words) and _FIXTURE_MACRO.search(macro) is not None
    if has_fixture:
        _extend(b, words[0], Typed(First((b.type_name(words[0]), ANYTHING)), ()))
        name = name.removeprefix(f"{words[0]}_")
    made = b.define(Kind.FUNCTION, name, flags=Flag.TEST if is_test else 0)
    if header:
        b.place(made, start + _offset_of_name(header, name), start, code.end_byte, written)
    made.type = ANYTHING
    b.enter(made)
    b.scan(start, header.partition(b",")[0] if has_fixture else header.partition(b"(")[0] + b"(", is_sure=True)
    body(b, made, code)
    b.leave()
    if has_fixture:
        b.leave()
    b.receiver = outer


def _offset_of_name(header: bytes, name: str) -> int:
    """Where the argument is that names a function. If no single one does, the macro stands for the name."""
    offsets = [word.start() for word in re.finditer(rb"\w+", header) if word[0].decode() == name]
    return offsets[-1] if offsets else 0
