"""The types in docblocks. Much PHP declares its types only there, and the elements of an array nowhere else."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from callsite.facts.definitions import Parameter, Passing
from callsite.facts.expressions import (
    ANYTHING,
    ClassOf,
    Expr,
    Local,
    Name,
    Tuple,
    Typed,
    Union,
    have_one_class,
    standard,
    union,
)
from callsite.languages.php.lowering import Lowering
from callsite.languages.php.types import PRIMITIVES, SCALAR, STRING, class_spelled, instance
from callsite.languages.type_text import TypeText

_TAG = re.compile(r"@(?P<tool>phpstan-|psalm-)?(?P<tag>[\w-]+)[ \t]+(?P<text>[^@]*)")
_MARGIN = re.compile(r"\n\s*\*(?!/)|\*/$")
_LISTS = frozenset({"array", "list", "iterable", "non-empty-array", "non-empty-list"})
_KEYED = frozenset({"Traversable", "Iterator", "IteratorAggregate", "Generator", "ArrayAccess", "ArrayIterator"})


class TypedTag(Struct):
    """A tag that gives a type, such as `@param Type $name`."""

    type: Expr
    variable: str
    """The name after the type, without its `$`. It is empty if there is none."""


class Docblock:
    """The tags of the `/** */` comment before a node. PHPStan's and Psalm's come first, as they are more precise."""

    def __init__(self, b: Lowering, node: Node) -> None:
        self._b = b
        comment = node.prev_named_sibling
        text = b.text(comment) if comment is not None and comment.type == "comment" else ""
        tags = _TAG.finditer(_MARGIN.sub(" ", text)) if text.startswith("/*") and "@" in text else ()
        self._tags = sorted(tags, key=lambda tag: not tag["tool"])

    def texts(self, *names: str) -> list[str]:
        return [tag["text"] for tag in self._tags if tag["tag"] in names]

    def types(self, *names: str) -> Iterator[TypedTag]:
        """The tags of these names whose types can be read."""
        for text in self.texts(*names):
            if swapped := re.match(r"(\$(?!this)\w+)\s+(.*)", text):  # `@var $name Type`
                text = f"{swapped[2].strip().partition(' ')[0]} {swapped[1]}"
            declared, rest = self.parse(text)
            variable = re.match(r"[\s&.]*\$(\w+)", rest)
            if declared is not None:
                yield TypedTag(declared, variable[1] if variable else "")

    def type_of(self, tag: str, variable: str = "") -> Expr | None:
        fits = (variable,) if tag == "param" else (variable, "")
        return next((each.type for each in self.types(tag) if each.variable in fits or tag == "return"), None)

    def parse(self, text: str) -> tuple[Expr | None, str]:
        """The type that a text starts with, and the text after it."""
        cursor = TypeText(text)
        try:
            return _type(self._b, cursor), cursor.rest
        except ValueError:
            return None, ""

    def add_templates(self) -> None:
        """Give the owner its type parameters."""
        for text in self.texts("template", "template-covariant"):
            if found := re.match(r"(\w+)(?:\s+(?:of|as)\s+(.*))?", text):
                bound, _ = self.parse(found[2] or "")
                self._b.add_type_parameter(found[1]).bound = None if bound is ANYTHING else bound


def refined(written: Expr | None, documented: Expr | None) -> Expr | None:
    """The declared type, or the docblock's if that is more precise. PHP checks only the first, so it wins a
    conflict."""
    if written is None or documented is None or written is ANYTHING:
        return written if documented is None else documented
    if type(written) is Union:
        return written if len(written.options) < 2 or not _is_generic(documented) else documented
    is_container = type(written) is Typed and (written == PRIMITIVES["array"] or "Closure" in str(written.name))
    return documented if is_container or _is_generic(documented) else written


def _is_generic(declared: Expr) -> bool:
    if type(declared) is Union:
        return any(map(_is_generic, declared.options))
    return type(declared) is not Typed or bool(declared.arguments) or type(declared.name) is Local


def _type(b: Lowering, text: TypeText) -> Expr:
    options = [_suffixed(b, text)]
    while (text.peek() in ("|", "&") and not text.peek(1).startswith(("$", "."))) or text.rest.startswith("|$this"):
        text.take()
        options.append(_suffixed(b, text))
    if any(
        have_one_class(each, PRIMITIVES["array"]) and each != PRIMITIVES["array"] for each in options
    ):  # `array|Item[]`
        options = [each for each in options if each != PRIMITIVES["array"]]
    return union(options)


def _suffixed(b: Lowering, text: TypeText) -> Expr:
    text.skip("?")
    made = _simple(b, text)
    while text.rest.startswith("[]"):
        text.expect("[")
        text.expect("]")
        made = standard("array", made)
    return made


def _simple(b: Lowering, text: TypeText) -> Expr:
    word = text.take()
    if word == "(":
        return _conditional(b, text)
    if word == "$this":
        return b.this()
    if word[0] in "'\"-" or word[0].isdigit() or "::" in word:
        return SCALAR
    if not (word[0].isalpha() or word[0] in "\\_"):
        raise ValueError(word)
    bracket = text.take() if text.rest.startswith(("<", "{", "(")) else ""
    if bracket == "(":
        parameters = text.until(")", lambda: _parameter(b, text))
        return b.function_type(parameters, _suffixed(b, text) if text.skip(":") else ANYTHING)
    if bracket == "{":
        return _shape(b, text)
    return _named(b, word, text.until(">", lambda: ANYTHING if text.skip("*") else _type(b, text)) if bracket else ())


def _conditional(b: Lowering, text: TypeText) -> Expr:
    """Read what follows a `(`: a type, or `$subject is Type ? A : B`."""
    if text.peek(1) == "is":
        while text.take() != "?":
            pass
        first = _type(b, text)
        text.expect(":")
        return union([first, *text.until(")", lambda: _type(b, text))])
    return union(text.until(")", lambda: _type(b, text)))


def _named(b: Lowering, word: str, arguments: tuple[Expr, ...]) -> Expr:
    if word.lower() in _LISTS:
        return standard("array", *arguments[-1:])
    if word == "class-string":
        return ClassOf(arguments[0]) if arguments else STRING
    if word.lower() in PRIMITIVES or "-" in word:
        return PRIMITIVES.get(word.lower(), ANYTHING if arguments else SCALAR)
    if type(template := b.type_name(word)) is not Name:
        return Typed(template, ())
    if len(arguments) == 1 and b.full_name(word) in _KEYED:
        arguments = (ANYTHING, *arguments)
    return instance(class_spelled(b, word), *arguments)


def _parameter(b: Lowering, text: TypeText) -> Parameter:
    declared = _type(b, text)
    while text.peek() not in (",", ")"):
        text.take()
    return Parameter("", Passing.POSITION, declared, None)


def _shape(b: Lowering, text: TypeText) -> Expr:
    """Read an array shape. `array{A, B}` is a tuple, and with named keys any element may be any of the types."""
    keys = []

    def item() -> Expr:
        if text.skip("..."):
            return ANYTHING
        if text.peek(1) in (":", "?"):
            keys.append(text.take())
            text.skip("?")
            text.expect(":")
        return _type(b, text)

    items = text.until("}", item)
    return Tuple(items) if all(map(str.isdigit, keys)) else standard("array", union(items))
