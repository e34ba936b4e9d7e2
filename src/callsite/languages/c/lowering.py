"""The state of one C or C++ file's walk, and the scopes that its declarations go into."""

from __future__ import annotations

import re
from bisect import bisect_left

from tree_sitter import Node

from callsite.facts.definitions import CLASS_KINDS, Definition, Flag, Kind
from callsite.facts.expressions import (
    ANYTHING,
    Call,
    Expr,
    First,
    Literal,
    Member,
    Name,
    Namespace,
    Spread,
    is_standard,
    standard,
)
from callsite.facts.files import Exposing, Placement, Site, Use
from callsite.languages.builder import MAX_DOCSTRING, MAX_SIGNATURE, Builder
from callsite.languages.c.outline import KEYWORDS, is_macro_like
from callsite.languages.c.preprocessor import Removed
from callsite.languages.c.rules import POINTER, RULES
from callsite.languages.declared_types import or_another
from callsite.languages.locals import Variable
from callsite.languages.syntax import Grammar, Handlers, comment_above
from callsite.schema.vocabulary import Way

on = Handlers()
GRAMMARS = {"c": Grammar("tree_sitter_c", on), "cpp": Grammar("tree_sitter_cpp", on)}

_NAME = re.compile(rb"(\.|->|::)?\s*+(?<![\w$])([A-Za-z_][\w$]*+)(\s*\()?")
_CALL = re.compile(rb"(?<![\w$])([A-Za-z_][\w$]*+)\s*\(")
_ARGUMENT = re.compile(rb"([^(),]*+)([,)])")
_ANY_ARGUMENTS: tuple[Expr, ...] = (Spread(ANYTHING),)
_RESERVED = frozenset(word.decode() for word in KEYWORDS) | frozenset({
    "if", "else", "for", "while", "do", "switch", "case", "default", "return", "break", "continue", "goto", "sizeof",
    "alignof", "offsetof", "new", "delete", "this", "catch", "operator", "defined", "typeid", "true", "false",
    "nullptr", "NULL", "public", "private", "protected", "and", "or", "not", "asm", "co_return", "co_await", "co_yield",
})  # fmt: skip
_EXTENSION = re.compile(r"__\w+__|__declspec|__asm|_Static_assert|_Generic|_Alignof|_Pragma|_Atomic")
_SPECIFIERS = frozenset({"storage_class_specifier", "virtual", "explicit_function_specifier"})


class Lowering(Builder):
    CHAINS = frozenset({"binary_expression"})

    def __init__(self, path: str, language: str, text: str) -> None:
        super().__init__(path, language, text, RULES[language], GRAMMARS[language])
        self.is_stub, self.is_cpp = path.startswith("<"), language == "cpp"
        self.bare = b""
        """The code that was parsed, without comments and the content of literals."""
        self.namespace = ""
        self.linkage = Flag.EXPORTED
        """The flag that declarations get here, which is none in an unnamed namespace."""
        self.internal: set[tuple[str, str]] = set()
        """The namespaces and names of what was declared `static`, which later declarations need not repeat."""
        self.namespaces: dict[str, Definition] = {}
        self.receiver: Expr = ANYTHING
        self.templates: list[tuple[int, ...]] = []
        """The parameters of the `template` headers that wait for their declaration."""
        self.in_macro = False
        self.returns: list[Expr] = []
        self.headers: dict[int, Removed] = {}
        self.unparsed: list[Removed] = []
        """What was taken out before parsing and is still to be read, last first."""
        self.declared_at: set[int] = set()
        self.unhidden: list[tuple[Definition, str]] = []
        """Each class that has a `using Base::name`, with that name."""
        self.deduced: set[Variable] = set()
        """The locals that are declared `auto`, and that have so far only been called."""

    def pointer(self, target: Expr) -> Expr:
        """The type of a pointer to `target`. C has no overloads or smart pointers, so there it is `target` itself."""
        return standard(POINTER, target) if self.is_cpp else target

    @property
    def namespace_scope(self) -> int:
        """The nearest scope that is no class, where free functions are looked up."""
        scope = self.definitions[self.scope.container]
        while scope.kind not in (Kind.MODULE, Kind.NAMESPACE):
            scope = self.definitions[scope.parent]
        return scope.index

    def symbol(self, kind: str, name: str, node: Node, token: Node | None, flags: int = 0) -> Definition:
        """Define a symbol. In a macro's body it gets no place, since it exists only where the macro is expanded."""
        self.declared_at.add((token or node).start_byte)
        if self.in_macro:
            return self.define(kind, name, flags=flags)
        body = node.child_by_field_name("body")
        while (outer := node.parent) is not None and outer.type in ("template_declaration", "friend_declaration"):
            node = outer
        signature = self.header(node, body).partition(" {")[0]
        return self.define(kind, name, node, token, flags=flags, signature=signature, docstring=comment_above(node))

    def place(
        self, made: Definition, name_at: int, start: int, end: int, signature: str, docstring: str | None = None
    ) -> None:
        """Make a symbol of a definition that the grammar did not see."""
        made.is_symbol = True
        signature, docstring = signature[:MAX_SIGNATURE], docstring and docstring[:MAX_DOCSTRING]
        self._placements[made.index] = Placement(made.index, 0, name_at, start, end, signature, docstring)

    def publish_beside_qualifier(self, extension: Definition, name: str, made: Definition) -> None:
        """Publish `A::name` in the namespace `A` too, since one file cannot tell whether `A` is a class."""
        match extension.wildcards:
            case (Namespace(name=namespace), *_):
                self.publish(namespace, name, made)

    def is_argument(self, name: str) -> bool:
        """Whether the name is a parameter of the template or the macro that is being lowered."""
        variable = self.scope.find(self.type_key(name))
        return variable is not None and not variable.names_definition

    def introduce(self, definition: Definition, *, in_namespace: bool = False) -> None:
        """Make a declaration visible in its block, its class, or else its namespace."""
        if self.in_function:
            self.bind_local(definition)
        elif self.is_stub or (self.owner.kind in CLASS_KINDS and not in_namespace):
            self.add_member(self.owner, definition)
        else:
            self.publish(self.namespace, definition.name, definition)

    def return_to(self, definition: Definition) -> None:
        """Leave whatever a broken tree left unfinished inside a definition."""
        while self.owner is not definition:
            self.leave()

    def adopt_template(self, definition: Definition) -> None:
        if self.templates:
            definition.type_parameters = self.templates.pop()
            for index in definition.type_parameters:
                self.definitions[index].parent = definition.index

    def declare_local(self, token: Node, value: Expr) -> Variable:
        self.declared_at.add(token.start_byte)
        return self.declare(self.text(token), value, fixed=True)

    def mark_written(self, token: Node) -> None:
        """Say that a local, if the token names one, may come to hold another function than it was first given."""
        variable = self.scope.find(self.text(token))
        if variable is not None and variable in self.deduced and variable.fixed is not None:
            self.deduced.remove(variable)
            self.slots[variable.fixed.slot] = or_another_target(self.slots[variable.fixed.slot])

    def value_named(self, name: str) -> Expr:
        """The value of a bare name. If nothing declares it, an upper-case name is taken for a library's constant, and
        any other stays open, since a macro may give it a meaning."""
        value = self.name(name)
        return First((value, ANYTHING)) if type(value) is Name and not name.isupper() else value

    # Code that has no tree

    def look_up_built_name(self, pattern: str, start: int, end: int) -> None:
        """Record a name that is put together, with a `HOLE` for each part that is not known."""
        name = Literal("char", pattern)
        self._exposings.append(Exposing(Way.LOOKED_UP.value, ANYTHING, name, self.enclosing, start, start, end))

    def catch_up(self, offset: int) -> None:
        """Record the names in what was taken out before this offset, in the present scope."""
        while self.unparsed and self.unparsed[-1].start < offset:
            removed = self.unparsed.pop()
            self.scan(removed.start, removed.code, is_sure=removed.is_macro)

    def scan(self, offset: int, code: bytes, *, is_sure: bool) -> None:
        """Record each name in unparsed code as a site. The sites stay open unless `is_sure` says that the code declares
        and hides no name."""
        if code.startswith((b"__attribute", b"__declspec")):
            return
        for found in _NAME.finditer(code):
            is_free = is_sure and not found[1]
            arguments = self._arguments_at(code, found.end(), is_free) if found[3] else None
            self._word(found[2].decode(), offset + found.start(2), arguments, is_free)

    def _arguments_at(self, code: bytes, start: int, is_free: bool) -> tuple[Expr, ...]:
        """The names that a call in unparsed code starts with, since a macro may spell them. The rest is not known."""
        names: list[Expr] = []
        while is_free and (found := _ARGUMENT.match(code, start)):
            word, start = found[1].strip().decode(errors="replace"), found.end()
            names.append(self.value_named(word) if word.isidentifier() and word not in _RESERVED else ANYTHING)
            if found[2] == b")":
                break
        return (*names, *_ANY_ARGUMENTS)

    def _word(self, name: str, start: int, arguments: tuple[Expr, ...] | None, is_free: bool) -> None:
        is_call = arguments is not None
        if name in _RESERVED or _EXTENSION.fullmatch(name) or (is_free and self.scope.find(name)):
            return
        value: Expr = Member(ANYTHING, name)
        if is_free:
            value = self.name(name) if is_call or is_macro_like(name.encode()) else self.value_named(name)
        use, expr = (Use.READ, value) if arguments is None else (Use.CALL, Call(value, arguments, (), ()))
        self.sites.append(Site(use, expr, self.enclosing, name, start, start, start + len(name)))

    def recover_calls(self, offset: int, code: bytes, first_site: int) -> None:
        """Add the calls in a body that the grammar took for something else, as it does around macros."""
        seen = sorted(site.name_start for site in self.sites[first_site:])
        for found in _CALL.finditer(code):
            start, name = offset + found.start(), found[1].decode()
            at = bisect_left(seen, start)
            if name not in _RESERVED and seen[at : at + 1] != [start] and start not in self.declared_at:
                before = code[max(0, found.start() - 40) : found.start()].rstrip()
                if "#" not in self.source[start : start + len(name)].decode(errors="replace"):
                    self._word(name, start, _ANY_ARGUMENTS, not before.endswith((b".", b"->", b"::", b"~")))


def or_another_target(value: Expr) -> Expr:
    """What a variable that is declared `auto` holds, if it may be assigned again."""
    if is_standard(value, POINTER):
        return standard(POINTER, or_another(value.arguments[0]))
    return or_another(value)


def has_word(b: Lowering, node: Node, *words: str) -> bool:
    """Whether a declaration has one of these specifiers."""
    return any(child.type in _SPECIFIERS and b.text(child) in words for child in node.children)
