"""Lowers a template: its tags, the variables that they bind, its macros, and the templates that it names."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind, Parameter, Passing
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, FileFacts, Placement, Use
from callsite.models.templates import files, parts
from callsite.models.templates.expressions import Expressions, Token, TooDeep, registered
from callsite.models.templates.links import Links, Tag
from callsite.models.templates.parts import DJANGO, INHERITED, JINJA, Parts

MAX_OPEN_TAGS = 100
MAX_TAG_CHARS = 5000
MAX_SIGNATURE = 400
_OPENING = re.compile(r"\{[{%#]")
_ONE_LINE_COMMENT = re.compile(r"(?:(?!\{#).)*?#\}")
_CLOSING = {"{{": "}}", "{%": "%}", "{#": "#}"}
_UNREAD = {name: re.compile(rf"\{{%[-+]?\s*end{name}\b|\Z") for name in ("comment", "verbatim", "raw")}
_DIALECT_OF_TAG = dict.fromkeys(("load", "csrf_token", "blocktrans", "blocktranslate", "url", "empty"), DJANGO)
_DIALECT_OF_TAG |= dict.fromkeys(("macro", "set", "import", "from", "call", "do"), JINJA)
_OWN_WORDS = ("with", "without", "context", "only", "ignore", "missing")


@dataclass
class _Scope:
    """The variables that are bound between a tag and its end."""

    tag: str
    variables: dict[str, Expr] = field(default_factory=dict)
    macro: Placement | None = None


def add_template(facts: FileFacts, text: str) -> None:
    """Adds to the facts of a document, which may hold those of its scripts already."""
    _Template(facts, text).lower()


def _tags(text: str) -> Iterator[tuple[str, int, int]]:
    """Yields each tag's opening mark, and the span of its content. What is not to be read has no mark, and its span."""
    at, unclosed, is_django = 0, set[str](), "{% load " in text
    while found := _OPENING.search(text, at):
        mark, at = found[0], found.end()
        if mark == "{#" and is_django and not _ONE_LINE_COMMENT.match(text, at):
            continue
        end = -1 if mark in unclosed else text.find(_CLOSING[mark], at)
        if end < 0:
            unclosed.add(mark)
            continue
        start, at = at + text.startswith(("-", "+"), at), end + 2
        if mark == "{#" or end - start > MAX_TAG_CHARS:
            yield "", found.start(), at
            continue
        yield mark, start, end - (text[end - 1] in "-+")
        words = text[start : min(end, start + 40)].split()
        if mark == "{%" and words and words[0] in _UNREAD and (closing := _UNREAD[words[0]].search(text, at)):
            yield "", at, closing.start()
            at = closing.start()


class _Template:
    def __init__(self, facts: FileFacts, text: str) -> None:
        self._text, self._body, self._path = text, facts.body, facts.interface.path
        self._parts = Parts(facts.interface)
        self._reader = Expressions(self._parts, self._variable)
        self._scopes = [_Scope("")]
        self._parents: list[str] = []
        self._is_child = False
        self._tag = 0, 0
        """The span of the tag that is being read, with its marks."""
        self._printed: Expr | None = None
        """What that tag puts into the page."""

    def lower(self) -> None:
        reader, made = self._reader, self._parts
        tags = [self._read(mark, start, end) for mark, start, end in _tags(self._text)]
        for name, value in self._scopes[0].variables.items():
            made.add_member(parts.top_level(name), value)
        for name in self._parents:
            made.add_member(parts.PARENTS, x.Literal("str", name))
        if self._is_child:
            self._pass_on(self._parents, parts.context(INHERITED, self._scopes[0].variables))
        dialects = {JINJA} if self._path.endswith(files.JINJA_SUFFIXES) else reader.dialects
        if len(dialects) == 1:
            made.add_member(parts.DIALECT, x.Literal("str", min(dialects)))
        itself = made.add("<template>", None)
        made.publish(parts.TEMPLATES, files.file_name(self._path), itself)
        made.publish(parts.TEMPLATES, parts.COMPUTED, itself)
        self._body.model_sites = reader.sites + Links(self._text, made.interface.slots, tags, reader.calls).sites()

    def _read(self, mark: str, start: int, end: int) -> Tag:
        reader = self._reader
        if not mark:
            return Tag(start, end, "", None, reader.enclosing)
        reader.start(self._text, start, end)
        self._tag = self._text.rfind(mark, 0, start), self._text.index(_CLOSING[mark], end) + 2
        word, self._printed = ("", x.ANYTHING) if mark == "{{" else (reader.peek().text, None)
        with suppress(TooDeep):
            if mark == "{%":
                self._statement(reader.take())
            values, _ = reader.arguments()
            if mark == "{{" and len(values) == 1:
                self._printed = values[0]
        return Tag(*self._tag, word, self._printed, reader.enclosing)

    # Variables

    def _variable(self, name: str) -> Expr:
        for scope in reversed(self._scopes):
            if name in scope.variables:
                return scope.variables[name]
        return x.Name(name, self._reader.enclosing)

    def _visible(self) -> dict[str, Expr]:
        return {name: value for scope in self._scopes for name, value in scope.variables.items()}

    def _assign(self, name: str, value: Expr) -> None:
        """A condition has no scope of its own, and what is assigned under one may not be."""
        if self._scopes[-1].tag == "if":
            value = x.union([self._variable(name), value])
        scope = next(scope for scope in reversed(self._scopes) if scope.tag != "if")
        scope.variables[name] = self._parts.slot(value)

    def _open(self, tag: str, variables: dict[str, Expr] | None = None, macro: Placement | None = None) -> None:
        if len(self._scopes) > MAX_OPEN_TAGS:
            self._close(self._scopes[-1].tag)
        slots = {name: self._parts.slot(value) for name, value in (variables or {}).items()}
        self._scopes.append(_Scope(tag, slots, macro))

    def _close(self, tag: str) -> bool:
        depth = next((at for at in range(len(self._scopes) - 1, 0, -1) if self._scopes[at].tag == tag), None)
        while depth is not None and len(self._scopes) > depth:
            if macro := self._scopes.pop().macro:
                macro.end, self._reader.enclosing = self._tag[1], macro.enclosing
        return depth is not None

    def _targets(self, *ends: str) -> list[str]:
        names = []
        while (token := self._reader.peek()).text and token.text not in ends:
            names += [token.text] if self._reader.take().is_name else []
        return names

    @staticmethod
    def _unpacked(names: list[str], value: Expr) -> dict[str, Expr]:
        return {name: value if len(names) == 1 else x.Item(value, at) for at, name in enumerate(names)}

    # Tags

    def _statement(self, tag: Token) -> None:
        reader = self._reader
        if tag.text in _DIALECT_OF_TAG:
            reader.dialects.add(_DIALECT_OF_TAG[tag.text])
        if tag.text in ("with", "blocktrans", "blocktranslate"):
            self._open(tag.text, self._bindings())
        elif tag.text in self._TAGS:
            self._TAGS[tag.text](self)
        elif tag.text.startswith("end"):
            self._end(tag)
        elif tag.is_name:
            self._custom(tag)

    def _for(self) -> None:
        reader, names = self._reader, self._targets("in")
        reader.skip("in")
        self._open("for", self._unpacked(names, self._parts.slot(x.Element(reader.operation()))))
        reader.skip("if")

    def _if(self) -> None:
        self._open("if")

    def _else(self) -> None:
        if self._scopes[-1].tag == "for":
            self._scopes[-1].variables.clear()

    def _block(self) -> None:
        self._reader.take()
        if visible := self._visible():
            self._parts.add_member(parts.BLOCKS, parts.context(x.NOTHING, visible))
        self._open("block")

    def _call(self) -> None:
        self._open("call", dict.fromkeys(self._parameters(), x.ANYTHING))

    def _filter(self) -> None:
        self._reader.filtered(x.ANYTHING)
        while self._reader.skip("|"):
            self._reader.filtered(x.ANYTHING)

    def _end(self, tag: Token) -> None:
        """A tag that closes none of the engines' own may close one of the project's, or be one itself."""
        reader, opening = self._reader, tag.text.removeprefix("end")
        if not self._close(opening):
            reader.site(Use.READ, registered(parts.TAGS, opening), tag)
            self._custom(tag)
        self._targets()

    def _custom(self, tag: Token) -> None:
        reader, callee = self._reader, registered(parts.TAGS, tag.text)
        reader.site(Use.CALL, callee, tag)
        positional, named = reader.arguments("as")
        if tag.text == "trans" and named:
            self._open("trans", named)
        result = x.Call(callee, (*positional, *named.values()), tuple(named), ())
        reader.add_call(result, tag, tag.start)
        if reader.skip("as"):
            names = self._targets()
            for name in names:
                self._assign(name, result if len(names) == 1 else x.ANYTHING)
        else:
            self._printed = result

    def _bindings(self) -> dict[str, Expr]:
        """Reads `name=value` and the older `value as name`."""
        reader, bound = self._reader, dict[str, Expr]()
        while reader.peek().text:
            positional, named = reader.arguments("as", "with")
            bound |= named
            if not reader.skip("with") and reader.skip("as"):
                bound[reader.take().text] = positional[-1] if positional else x.ANYTHING
                reader.skip("and")
        return bound

    def _set(self) -> None:
        reader = self._reader
        if reader.peek(1).text == ".":  # an attribute of a namespace
            return
        names = self._targets("=", "|")
        values = reader.arguments()[0] if reader.skip("=") else [x.ANYTHING]
        while reader.skip("|"):
            reader.filtered(x.ANYTHING)
        value = self._parts.slot(values[0] if len(values) == 1 else x.Tuple(tuple(values)))
        for name, item in self._unpacked(names, value).items():
            self._assign(name, item)

    def _parameters(self) -> dict[str, Expr | None]:
        """Returns each with its default."""
        reader, defaults = self._reader, dict[str, Expr | None]()
        if reader.skip("("):
            while reader.peek().text and not reader.skip(")"):
                if (token := reader.take()).is_name:
                    defaults[token.text] = reader.expression() if reader.skip("=") else None
        return defaults

    def _macro(self) -> None:
        reader, (start, end) = self._reader, self._tag
        if not (name := reader.take()).is_name:
            return
        defaults = self._parameters()
        macro = self._parts.add(name.text, None, parent=reader.enclosing, kind=Kind.MACRO)
        macro.is_symbol = True
        macro.parameters = tuple(Parameter(each, Passing.EITHER, None, value) for each, value in defaults.items())
        parameters: dict[str, Expr] = {each: x.ParameterValue(macro.index, at) for at, each in enumerate(defaults)}
        signature = " ".join(self._text[start:end].strip("{%-+} ").split())[:MAX_SIGNATURE]
        placement = Placement(macro.index, reader.enclosing, name.start, start, end, signature, None)
        self._body.placements.append(placement)
        self._assign(name.text, x.Defined(macro.index))
        self._open("macro", parameters, placement)
        reader.enclosing = macro.index

    def _load(self) -> None:
        reader, words = self._reader, list[Token]()
        while reader.peek().text:
            words.append(reader.take())
        if len(words) > 2 and words[-2].text == "from":
            for word in words[:-2]:
                either = x.Union((registered(parts.FILTERS, word.text), registered(parts.TAGS, word.text)))
                reader.site(Use.READ, either, word)
            words = words[-1:]
        for word in words:
            self._parts.add_member(parts.LIBRARIES, x.Literal("str", word.text))
            reader.site(Use.IMPORT, x.Module(word.text), word)

    # Other templates

    def _template_names(self) -> list[str]:
        """Reads the expression that names a template, and records a site for each name that it may have."""
        first, slots = self._reader.peek(), self._parts.interface.slots
        options = list(parts.alternatives(slots, self._reader.expression()))
        options += [item for each in options if type(each) is x.Tuple for item in each.items]
        names = [name for each in options if files.may_be_name(name := self._spelled(each))]
        if any(name.startswith(("./", "../")) for name in names):
            folder = posixpath.dirname(min(files.names_of(self._path), key=len, default=self._path))
            names = [posixpath.normpath(posixpath.join(folder, n)) if n.startswith(".") else n for n in names]
        for name in names:
            shown = first.text[1:-1] if len(options) == 1 and first.text[1:-1] else first.text
            token = Token(shown, first.start + (shown != first.text), False)
            named: Expr = x.Module(name)
            self._reader.site(Use.EXTENDS, named if len(options) == 1 else x.Union((named,)), token)
        return names

    def _spelled(self, name: Expr) -> str:
        match name:
            case x.Literal(text=str(text)):
                return text
            case x.Call(callee=x.Member(name="add"), arguments=(left, right)) if type(left) is x.Literal:
                return f"{left.text}{right.text if type(right) is x.Literal else HOLE}"
            case x.Call(callee=x.Member(name="default"), arguments=(_, x.Literal(text=str(text)))):
                return text
        return HOLE

    def _pass_on(self, names: list[str], context: Expr) -> None:
        for name in names:
            inclusion = self._parts.add("<inclusion>", context, x.Literal("str", name))
            self._parts.publish(parts.INCLUSIONS, parts.key_of(name), inclusion)
        if not names:
            self._parts.publish(parts.INCLUSIONS, parts.UNNAMED, self._parts.add("<unnamed inclusion>", context))

    def _extends(self) -> None:
        self._is_child = True
        self._parents += self._template_names()

    def _include(self) -> None:
        reader, names = self._reader, self._template_names()
        words, given = set[str](), dict[str, Expr]()
        while reader.peek().text:
            if reader.peek().text in _OWN_WORDS and reader.peek(1).text != "=":
                words.add(reader.take().text)
            elif reader.peek(1).text == "=":
                key = reader.take().text
                reader.take()
                given[key] = reader.expression()
            else:
                reader.expression()
        is_isolated = bool(words & {"only", "without"})
        context = parts.context(x.NOTHING, given) if is_isolated else parts.context(INHERITED, self._visible() | given)
        self._pass_on(names, context)

    def _import(self) -> None:
        reader, names = self._reader, self._template_names()
        module = x.union(map(x.Module, names)) if names else x.ANYTHING
        if reader.skip("as"):
            self._assign(reader.take().text, module)
        elif reader.skip("import"):
            while (name := reader.peek()).is_name and name.text not in ("with", "without"):
                reader.site(Use.READ, member := x.Member(module, reader.take().text), name)
                alias = reader.take().text if reader.skip("as") else name.text
                self._assign(alias, member)
                reader.skip(",")
        context = parts.context(INHERITED, self._visible()) if reader.skip("with") else parts.context(x.NOTHING, {})
        self._targets()
        self._pass_on(names, context)

    _TAGS: ClassVar[dict[str, Callable[[_Template], None]]] = {
        "for": _for, "if": _if, "elif": _else, "else": _else, "empty": _else, "set": _set, "block": _block,
        "macro": _macro, "call": _call, "filter": _filter, "load": _load,
        "extends": _extends, "include": _include, "import": _import, "from": _import,
    }  # fmt: skip
