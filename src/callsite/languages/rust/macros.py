"""Rust's macros. They are not expanded: their arguments are parsed again, as the code that they nearly always are."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from callsite.facts.definitions import Flag, Kind, Parameter, Passing, Spelling
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Call,
    Expr,
    First,
    IfDefined,
    Member,
    Name,
    Namespace,
    Standard,
    standard,
)
from callsite.facts.files import Use, subclass_namespace
from callsite.languages.fragments import parse_fragment
from callsite.languages.rust.attributes import attribute_value, lower_each
from callsite.languages.rust.expressions import BOOL, UNIT, arguments_of, item_of
from callsite.languages.rust.format_strings import FORMATTING, STRINGS, is_named, record_captures, record_names
from callsite.languages.rust.lowering import GRAMMAR, Lowering, on
from callsite.languages.rust.types import SCOPED, last_token, prefix
from callsite.languages.syntax import operands

_EXPORTED = "rust-macros"
_RESULTS = {
    "format": standard("String"), "matches": BOOL, "cfg": BOOL, "write": standard("Result", UNIT),
    "writeln": standard("Result", UNIT), "concat": standard("str"), "env": standard("str"),
    "stringify": standard("str"), "include_str": standard("str"),
    **dict.fromkeys(("panic", "unreachable", "todo", "unimplemented", "bail"), NOTHING),
}  # fmt: skip
_STANDARD = frozenset({
    "assert", "assert_eq", "assert_ne", "cfg", "column", "compile_error", "concat", "dbg", "debug_assert",
    "debug_assert_eq", "debug_assert_ne", "env", "eprint", "eprintln", "file", "format", "format_args", "include",
    "include_bytes", "include_str", "line", "matches", "module_path", "option_env", "panic", "print", "println",
    "stringify", "thread_local", "todo", "unimplemented", "unreachable", "vec", "write", "writeln",
})  # fmt: skip
_QUOTING = frozenset({"quote", "quote_spanned", "parse_quote", "stringify", "cfg"})
_MAX_TRAIT_TOKENS = 40
_SEPARATORS = frozenset({",", ";", "=>"})
_MACRO_CALL = re.compile(r"\b(\w+)!")
_STRINGIFIES = re.compile(r"\bstringify!\s*[(\[{]\s*\$")
_STATIC_REF = re.compile(rb"(?<=\bstatic )ref\b")


def crate_namespace(b: Lowering) -> str:
    """Returns the namespace of the macros of this file's package.

    A macro is visible below its definition, across files. We take it to be so in its whole package.
    """
    package, is_in_src, _ = f"/{b.path}".partition("/src/")
    return f"{_EXPORTED}:{package if is_in_src else b.path.rpartition('/')[0]}"


def macro_named(b: Lowering, name: str) -> tuple[Expr, ...]:
    """Where to look for a macro that is neither in scope nor imported."""
    return tuple(Member(Namespace(namespace), f"{name}!") for namespace in (crate_namespace(b), _EXPORTED))


def _in_modules_around(b: Lowering, name: str) -> tuple[Expr, ...]:
    """Unlike other items, a macro is visible in the modules below its definition."""
    return tuple(Name(f"{name}!", scope) for scope in (b.scope.container, *b.here.outer_scopes))


@on("macro_definition")
def _definition(b: Lowering, node: Node) -> None:
    is_exported = attribute_value(b, "macro_export") is not None
    made = b.item(Kind.MACRO, node, Flag.EXPORTED if is_exported else 0, node.children[2])
    b.add_member(b.holder, made, f"{made.name}!")
    b.macros.add(made.name)
    used = set(_MACRO_CALL.findall(b.text(node)))
    if not (used.isdisjoint(FORMATTING) and used.isdisjoint(b.formatting_macros)) and _passes_tokens_on(b, node):
        b.formatting_macros.add(made.name)
    if not b.in_function and not b.is_stub:
        b.publish(crate_namespace(b), f"{made.name}!", made)
        if is_exported:
            b.publish(_EXPORTED, f"{made.name}!", made)
    if _STRINGIFIES.search(b.text(node)) or not used.isdisjoint(b.spelling_macros):
        b.spelling_macros.add(made.name)
        made.parameters = (Parameter("tokens", Passing.REST, None, None, marks=Spelling.AS_WRITTEN),)
    b.enter(made)
    for rule in operands(node):
        if (body := rule.child_by_field_name("right")) is not None:
            _scan(b, body.children)
    b.leave()


def _passes_tokens_on(b: Lowering, definition: Node) -> bool:
    """Whether a macro gives what it is given to another as a format string, and has no such string of its own."""
    return re.search(r'"[^"]*\{', b.text(definition)) is None


@on("macro_invocation")
def _invocation(b: Lowering, node: Node) -> Expr:
    written, tokens = node.children[0], node.children[-1]
    token = last_token(written)
    name = b.identifier(token)
    if written.type in SCOPED:
        own: tuple[Expr, ...] = (Member(prefix(b, written.child_by_field_name("path")), f"{name}!"),)
    elif (imported := b.imports.get(name)) is not None and type(imported) is Member:
        own = (Member(imported.owner, f"{imported.name}!"), *_in_modules_around(b, name))
    else:
        own = _in_modules_around(b, name)
    others = (Member(Standard("std"), f"{name}!"),) if name in _STANDARD else macro_named(b, name)
    values = () if name in _QUOTING and name not in b.macros else _arguments(b, name, tokens)
    macro = First((*own, *others))
    names = tuple([value if type(value) in (Name, Member) and name not in _STANDARD else ANYTHING for value in values])
    b.site(Use.CALL, Call(macro, names, (), ()), token, node)
    result = _standard_result(name, values)
    # A macro that does not return says nothing of a type, so it does no harm to take a namesake for one.
    if result is ANYTHING or result is NOTHING:
        return result
    may_be_own = name in b.macros or name in b.imports or token is not written
    return IfDefined(macro, ANYTHING, result) if may_be_own else result


def _standard_result(name: str, values: tuple[Expr, ...]) -> Expr:
    """Returns the value of the well-known macro of this name."""
    if name == "vec":
        return standard("Vec", item_of(values))
    return item_of(values) if name == "dbg" else _RESULTS.get(name, ANYTHING)


def _reparse(before: bytes, code: bytes, after: bytes, offset: int) -> Node | None:
    """Parse `code` in a frame that makes it a statement, with its nodes at their true offsets."""
    root = parse_fragment(GRAMMAR, before, code, after, offset)
    return None if root is None or root.has_error else root.children[0].children[0]


def _arguments(b: Lowering, name: str, tokens: Node) -> tuple[Expr, ...]:
    start = tokens.start_byte + 1
    code = b.source[start : tokens.end_byte - 1]
    if not code.strip():
        return ()
    if name.endswith("matches") and _match_arm(b, tokens):
        return ANYTHING, ANYTHING
    if name and b'"' in code and (b"{" in code or b"=" in code):
        code = _format_arguments(b, name, tokens, code)
    is_braced = b.source[start - 1] == ord("{")
    if not is_braced and (array := _reparse(b"[", code, b"];", start)) is not None:
        return arguments_of(b, array)
    if (block := _reparse(b"{", _STATIC_REF.sub(b"   ", code), b"}", start)) is None:
        _pieces(b, tokens)
    elif b.in_function:
        b.lower(block)
    else:
        lower_each(b, operands(block))  # `cfg_feature! { mod net; }` declares what it wraps
    return (ANYTHING,)


def _match_arm(b: Lowering, tokens: Node) -> bool:
    """Lower `matches!(value, Pattern if guard)` as the `match` that it stands for. Returns whether it parsed."""
    pieces = list(_split(tokens.children[1:-1], {","}))
    if len(pieces) < 2:
        return False
    start, middle = pieces[0][0].start_byte, pieces[1][0].start_byte
    code = b.source[start : pieces[0][-1].end_byte].ljust(middle - start - 1) + b"{"
    match = _reparse(b"match ", code + b.source[middle : pieces[1][-1].end_byte], b" => 0}", start)
    if match is None:
        return False
    b.lower(match)
    for piece in pieces[2:]:
        _piece(b, piece)
    return True


def _format_arguments(b: Lowering, name: str, tokens: Node, code: bytes) -> bytes:
    """Record what a format string captures. Returns the code without the `name =` of its arguments, which are no
    assignments."""
    is_own = name in b.macros
    is_sure = name in b.formatting_macros if is_own else name in FORMATTING
    if name in _STANDARD and not is_sure and not is_own:
        return code
    arguments = list(_split(tokens.children[1:-1], {","}))
    record_captures(b, name, arguments, is_sure=is_sure)
    bare, start = bytearray(code), tokens.start_byte + 1
    for label, sign, *_ in filter(is_named, arguments if is_sure else ()):
        bare[label.start_byte - start : sign.end_byte - start] = b" " * (sign.end_byte - label.start_byte)
    return bytes(bare)


def _split(tokens: list[Node], separators: set[str] | frozenset[str]) -> Iterator[list[Node]]:
    piece: list[Node] = []
    for token in tokens:
        if token.type not in separators:
            if not token.is_extra:
                piece.append(token)
        elif piece:
            yield piece
            piece = []
    if piece:
        yield piece


def _pieces(b: Lowering, tokens: Node) -> None:
    for piece in _split(tokens.children[1:-1], _SEPARATORS):
        _piece(b, piece)


def _piece(b: Lowering, piece: list[Node]) -> None:
    """Lower a part of a macro's own syntax. What follows a label (`key = %value`, `"key": value`) is often code."""
    after_label = max((at + 1 for at, token in enumerate(piece[:-1]) if token.type in ("=", ":")), default=0)
    if piece[after_label].type in ("%", "?") and after_label + 1 < len(piece):
        after_label += 1
    start = piece[after_label].start_byte
    array = _reparse(b"[", b.source[start : piece[-1].end_byte], b"];", start)
    _scan(b, piece if array is None else piece[:after_label], is_code=True)
    b.lower(array)


def _note_impl(b: Lowering, tokens: list[Node], keyword: int) -> None:
    """Where a `for` is that of an `impl` in a macro, say that the trait is implemented for types that are not known."""
    depth = 0
    for token in reversed(tokens[max(0, keyword - _MAX_TRAIT_TOKENS) : keyword]):
        text = b.text(token) if not token.child_count else ""
        if token.type == "identifier" and not depth:
            extension = b.define(Kind.EXTENSION, "*")
            extension.extended = ANYTHING
            b.publish(subclass_namespace(text), "*", extension)
            return
        depth += text.count(">") - text.count("<") if text != "->" else 0
        if not depth and "<" not in text:
            return


def _scan(b: Lowering, tokens: list[Node], *, is_code: bool = False) -> None:
    """Make an open site of each name in tokens that cannot be parsed, so that no answer leaves it out.

    Groups in brackets are parsed again if they are code, and not a template.
    """
    owner: Expr | None = None
    for at, token in enumerate(tokens):
        kind = token.type
        if kind == "token_tree" and is_code:
            _arguments(b, "", token)
        elif kind in ("token_tree", "token_repetition"):
            _scan(b, token.children)
        elif kind in STRINGS:
            record_names(b, token, lambda name: Member(ANYTHING, name))
        elif kind == "for":
            _note_impl(b, tokens, at)
        if kind != "identifier":
            is_root = kind in ("crate", "metavariable") and b.text(token).endswith("crate")
            if is_root:
                owner = b.crate
            elif kind != "::":
                owner = None
            continue
        following = b.source[token.end_byte : token.end_byte + 1]
        name = b.identifier(token)
        value: Expr = Member(owner or ANYTHING, name)
        if following == b"!":
            value = First((*_in_modules_around(b, name), *macro_named(b, name)))
        is_call = following in (b"(", b"!") and not (at and tokens[at - 1].type == "fn")
        b.site(Use.CALL if is_call else Use.READ, Call(value, (), (), ()) if is_call else value, token, token)
        owner = owner and value
