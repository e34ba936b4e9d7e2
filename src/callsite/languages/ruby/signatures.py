"""RBS signatures in comments, such as `#: [R] (Integer) { (E) -> R } -> Array[R]`. The stub is written in them."""

from __future__ import annotations

from dataclasses import dataclass, field

from callsite.facts.definitions import Kind, Parameter, Passing
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    ClassOf,
    Defined,
    Expr,
    Name,
    Tuple,
    Typed,
    union,
)
from callsite.languages.class_based import ROOT_NAMESPACE, path_from
from callsite.languages.ruby.lowering import Lowering
from callsite.languages.type_text import TypeText

_NOTHINGS = frozenset({"nil", "bool", "true", "false", "bot"})


@dataclass(slots=True)
class Signature:
    positional: list[Expr] = field(default_factory=list)
    keywords: dict[str, Expr] = field(default_factory=dict)
    block: Expr | None = None
    result: Expr | None = None


def method_signature(b: Lowering, line: int) -> Signature:
    """The signature in the comment above the method that starts on `line`. That method must be the owner."""
    if line in b.signatures:
        try:
            text = TypeText(b.signatures[line])
            _type_parameters(b, text)
            return _signature(b, text)
        except ValueError:
            pass
    return Signature()


def class_signature(b: Lowering, line: int) -> None:
    """Give the owner the type parameters of a comment such as `#: [K, V]`."""
    if line in b.signatures:
        try:
            _type_parameters(b, TypeText(b.signatures[line]))
        except ValueError:
            return


def declared_type(b: Lowering, line: int) -> Expr | None:
    try:
        return _type(b, TypeText(b.signatures[line])) if line in b.signatures else None
    except ValueError:
        return None


def _type_parameters(b: Lowering, text: TypeText) -> None:
    if not text.skip("["):
        return
    for name in text.until("]", text.take):
        made = b.define(Kind.TYPE_PARAMETER, name)
        b.owner.type_parameters += (made.index,)
        b.type_variables[name] = Typed(Defined(made.index), ())


def _signature(b: Lowering, text: TypeText) -> Signature:
    found = Signature()

    def parameter() -> None:
        text.skip("?", "*", "**")
        if text.peek(1) == ":":
            keyword = text.take()
            text.take()
            found.keywords[keyword] = _type(b, text)
        else:
            found.positional.append(_type(b, text))
        if text.peek().isidentifier():
            text.take()

    if text.skip("("):
        text.until(")", parameter)
    text.skip("?")
    if text.skip("{"):
        found.block = _function(b, text)
        text.expect("}")
    text.expect("->")
    found.result = _type(b, text)
    return found


def _function(b: Lowering, text: TypeText) -> Expr:
    inner = _signature(b, text)
    return b.function_type((Parameter("", Passing.POSITION, each, None) for each in inner.positional), inner.result)


def _type(b: Lowering, text: TypeText) -> Expr:
    options: list[Expr] = []
    while not options or text.skip("|", "&"):
        options.append(_simple(b, text))
        if text.rest.startswith("?"):
            text.take()
    return union(options)


def _simple(b: Lowering, text: TypeText) -> Expr:
    word = text.take()
    if word in ("[", "("):
        items = text.until("]" if word == "[" else ")", lambda: _type(b, text))
        return Tuple(items) if word == "[" else union(items)
    if word == "^":
        return _function(b, text)
    if word == "singleton":
        return ClassOf(_simple(b, text))
    if word in ("self", "instance"):
        return b.this()
    if word in b.type_variables or word in _NOTHINGS:
        return b.type_variables.get(word, NOTHING)
    if word in ("untyped", "void", "top"):
        return ANYTHING
    if not word.lstrip(":")[:1].isupper():
        raise ValueError(word)
    first, *rest = word.split("::")
    arguments = text.until("]", lambda: _type(b, text)) if text.skip("[") else ()
    return Typed(path_from(Name(first, b.scope.container) if first else ROOT_NAMESPACE, rest), arguments)
