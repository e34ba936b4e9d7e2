"""The state of one C or C++ file's walk, and the scopes that its declarations go into."""

from __future__ import annotations

import re
from bisect import bisect_left

from tree_sitter import Node

from callsite.facts.definitions import CLASS_KINDS, Definition, Flag
from callsite.facts.expressions import ANYTHING, Call, Expr, First, Member, Name, Namespace, Spread, standard
from callsite.facts.files import Placement, Site, Use
from callsite.languages.builder import MAX_DOCSTRING, MAX_SIGNATURE, Builder
from callsite.languages.c.outline import KEYWORDS, is_macro_like
from callsite.languages.c.rules import POINTER, RULES
from callsite.languages.syntax import Grammar, Handlers, comment_above

on = Handlers()
GRAMMARS = {"c": Grammar("tree_sitter_c", on), "cpp": Grammar("tree_sitter_cpp", on)}

_NAME = re.compile(rb"(\.|->|::)?\s*+(?<![\w$])([A-Za-z_][\w$]*+)(\s*\()?")
_CALL = re.compile(rb"(?<![\w$])([A-Za-z_][\w$]*+)\s*\(")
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
        """Zero in an unnamed namespace."""
        self.internal: set[tuple[str, str]] = set()
        """The namespaces and names of what was declared `static`, which later declarations need not repeat."""
        self.namespaces: dict[str, Definition] = {}
        self.receiver: Expr = ANYTHING
        self.templates: list[tuple[int, ...]] = []
        """The parameters of the `template` headers that wait for their declaration."""
        self.in_macro = False
        self.returns: list[Expr] = []
        self.headers: dict[int, tuple[int, bytes]] = {}
        self.unparsed: list[tuple[int, bytes, bool]] = []
        """What was taken out before parsing and is still to be read, last first: offset, code, and if it is a macro."""
        self.declared_at: set[int] = set()

    def pointer(self, target: Expr) -> Expr:
        """C has no overloads and no smart pointers, so there a pointer can be lowered as what it points to."""
        return standard(POINTER, target) if self.is_cpp else target

    def symbol(self, kind: str, name: str, node: Node, token: Node | None, flags: int = 0) -> Definition:
        """A definition with its place. What a macro's body declares exists only where that is expanded."""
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
        """What qualifies a definition's name may as well be a namespace, so it is published there too."""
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

    def declare_local(self, token: Node, value: Expr) -> None:
        self.declared_at.add(token.start_byte)
        self.declare(self.text(token), value, fixed=True)

    def value_named(self, name: str) -> Expr:
        """A name that nothing declares is a library's if it looks like a constant. Otherwise it is more often a word
        that a macro gives a meaning to, and so stays open."""
        value = self.name(name)
        return First((value, ANYTHING)) if type(value) is Name and not name.isupper() else value

    # Code that has no tree

    def catch_up(self, offset: int) -> None:
        """Record the names in what was taken out before this offset, in the present scope."""
        while self.unparsed and self.unparsed[-1][0] < offset:
            start, code, is_macro = self.unparsed.pop()
            self.scan(start, code, is_sure=is_macro)

    def scan(self, offset: int, code: bytes, *, is_sure: bool) -> None:
        """Each name is a site. Unless it `is_sure` that none is declared or hidden there, each is left open."""
        if code.startswith((b"__attribute", b"__declspec")):
            return
        for found in _NAME.finditer(code):
            self._word(found[2].decode(), offset + found.start(2), bool(found[3]), is_sure and not found[1])

    def _word(self, name: str, start: int, is_call: bool, is_free: bool) -> None:
        if name in _RESERVED or _EXTENSION.fullmatch(name) or (is_free and self.scope.find(name)):
            return
        value: Expr = Member(ANYTHING, name)
        if is_free:
            value = self.name(name) if is_call or is_macro_like(name.encode()) else self.value_named(name)
        use, expr = (Use.CALL, Call(value, (Spread(ANYTHING),), (), ())) if is_call else (Use.READ, value)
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
                    self._word(name, start, True, not before.endswith((b".", b"->", b"::", b"~")))


def has_word(b: Lowering, node: Node, *words: str) -> bool:
    """Whether a declaration has one of these specifiers."""
    return any(child.type in _SPECIFIERS and b.text(child) in words for child in node.children)
