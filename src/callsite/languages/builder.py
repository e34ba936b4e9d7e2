"""Collects one file's facts while a language walks its syntax tree."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Container
from itertools import accumulate
from operator import attrgetter
from typing import ClassVar

from tree_sitter import Node

from callsite.facts.definitions import CLASS_KINDS, DATA_KINDS, FUNCTION_KINDS, Definition, Flag, Kind, Parameter
from callsite.facts.expressions import (
    ANYTHING,
    Call,
    Defined,
    Expected,
    Expr,
    First,
    FirstDefined,
    Invocation,
    Literal,
    Local,
    Member,
    Name,
    New,
    ParameterValue,
    Typed,
    Union,
    union,
)
from callsite.facts.files import (
    DERIVED_CLASSES,
    FIELDS_BY_WORD,
    MEMBERS,
    NAMELESS,
    NOWHERE,
    Body,
    Decorator,
    Exposing,
    FileFacts,
    ImportDetail,
    Interface,
    Placement,
    Site,
    Text,
    Use,
    extension_namespace,
    field_key,
    shared_key,
    subclass_namespace,
)
from callsite.facts.language import Rules
from callsite.languages.field_words import words_in
from callsite.languages.locals import Locals, Loop, Scope, State
from callsite.languages.syntax import Grammar, encode, first_error, is_nested_deeper, operands
from callsite.languages.writes import Write, may_lead_into_project, published_as
from callsite.schema.keys import ANONYMOUS, local_key
from callsite.schema.signatures import ANY_KEYWORDS
from callsite.schema.vocabulary import Way

MAX_SIGNATURE = 400
MAX_DOCSTRING = 2000
MAX_TEXT = 300
MAX_SYNTAX_DEPTH = 800
"""A statement or a definition whose syntax tree is deeper is not lowered. This bounds the stack."""
MAX_DECORATOR = 200
_NAME_STRING = re.compile(r"[-^=@+.]?[^\W\d][\w./:@\\-]{0,120}")
_CODE_KINDS = FUNCTION_KINDS | {Kind.PROPERTY}
_ENCLOSING_KINDS = _CODE_KINDS | CLASS_KINDS
_MAY_BE_ANONYMOUS = frozenset({Defined, Typed, Union})
_NAMED_ELSEWHERE = frozenset({Defined, Name, First, FirstDefined})
"""The callees of calls that need no site of their own: a lambda that is called at once, a base, or a conversion."""


class Builder(Locals):
    """Definitions, sites and locals of one file. A language subclasses it for the state that its own walk needs."""

    __slots__ = (
        "_ascii",
        "_exposings",
        "_handlers",
        "_name_strings",
        "_ordinals",
        "_outer",
        "_outer_writes",
        "_placements",
        "_published",
        "_spellings",
        "_texts",
        "_values",
        "_writes",
        "definitions",
        "enclosing",
        "file_docstring",
        "grammar",
        "language",
        "module",
        "owner",
        "path",
        "sites",
        "source",
        "unread",
    )  # fmt: skip

    CHAINS: ClassVar[frozenset[str]] = frozenset()
    """The kinds of node that the language's lowering follows in a loop where one is the first child of the next."""

    def __init__(self, path: str, language: str, text: str, rules: Rules, grammar: Grammar) -> None:
        super().__init__(rules)
        self.path, self.language, self.grammar = path, language, grammar
        self.source = encode(text)
        self.module = Definition(0, 0, "", Kind.MODULE, "", members={})
        self.definitions = [self.module]
        self.owner = self.module
        """The definition whose body is being lowered."""
        self.sites: list[Site] = []
        self.unread: str | None = None
        self.file_docstring: str | None = None
        self._handlers = grammar.handlers
        self._ascii = self.source.decode() if self.source.isascii() else None
        self._placements: dict[int, Placement] = {}
        self._spellings: dict[str, str] = {}
        self._texts: list[Text] = []
        self._name_strings: list[Text] = []
        self._exposings: list[Exposing] = []
        self._published: dict[str, tuple[int, ...]] = {}
        self._ordinals: dict[tuple[str, str], int] = {}
        self._values: dict[int, list[Expr]] = {}
        self._outer_writes: list[tuple[Scope, str, Expr]] = []
        self._writes: list[Write] = []
        self._outer: list[tuple[Definition, int, Scope, State, list[Loop]]] = []

    # Walking

    def lower(self, node: Node | None) -> Expr:
        """Record what is in a node, and return its value. A node with no handler is only searched."""
        if node is None:
            return ANYTHING
        handler = self._handlers.get(node.kind_id)
        if handler is not None:
            return handler(self, node) or ANYTHING
        for child in node.named_children:
            self.lower(child)
        return ANYTHING

    def lower_file(self, root: Node, lower: Callable[[Node], object] | None = None) -> None:
        """Lower each top-level node. One that cannot be read is given up, and the rest are kept."""
        if root.has_error:
            self.unread = f"syntax error at line {first_error(root).start_point[0] + 1}"
        for node in root.named_children:
            if is_nested_deeper(node, MAX_SYNTAX_DEPTH, self.CHAINS):
                self.unread = f"nested too deeply at line {node.start_point[0] + 1}"
                continue
            here = self.owner, self.enclosing, self.scope, self.state
            depth, site_count = len(self._outer), len(self.sites)
            try:
                (lower or self.lower)(node)
            except (RecursionError, LookupError, ValueError) as error:
                if isinstance(error, RecursionError):
                    self.unread = f"nested too deeply at line {node.start_point[0] + 1}"
                    del self.sites[site_count:]
                elif not node.has_error:  # only a broken tree may lack the parts that the grammar promises
                    raise
                self.owner, self.enclosing, self.scope, self.state = here
                del self._outer[depth:]
                self.loops = []

    def text(self, node: Node) -> str:
        """Equal texts are one object, which is then hashed, packed and unpacked once."""
        if self._ascii is not None:
            text = self._ascii[node.start_byte : node.end_byte]
        else:
            text = self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")
        return self._spellings.setdefault(text, text)

    def header(self, node: Node, body: Node | None = None) -> str:
        """Returns a declaration's signature: its text up to its body, on one line."""
        end = min((body.start_byte if body else node.end_byte), node.start_byte + 4 * MAX_SIGNATURE)
        text = " ".join(self.source[node.start_byte : end].decode("utf-8", "replace").split())
        return text.replace("( ", "(").replace(", )", ")").replace(" )", ")").rstrip(" :;{=")[:MAX_SIGNATURE]

    # Definitions

    def define(
        self,
        kind: str,
        name: str,
        node: Node | None = None,
        name_node: Node | None = None,
        *,
        flags: int = 0,
        parent: Definition | None = None,
        signature: str | None = None,
        docstring: str | None = None,
    ) -> Definition:
        """Add a definition inside `parent` (the owner, by default). With a `node` for its span, it is a symbol.

        Nothing can find it by name until it is given to `bind` or `add_member`.
        """
        parent = parent or self.owner
        prefix = parent.qualified_name
        qualified = f"{prefix}.{name}" if prefix else name
        ordinal = self._ordinals[qualified, kind] = self._ordinals.get((qualified, kind), 0) + 1
        made = Definition(len(self.definitions), parent.index, name, kind, local_key(qualified, kind, ordinal), flags)
        self.definitions.append(made)
        if node is not None:
            made.is_symbol = True
            while parent.index and not parent.is_symbol:
                parent = self.definitions[parent.parent]
            name_start, docstring = (name_node or node).start_byte, docstring and docstring[:MAX_DOCSTRING]
            self._placements[made.index] = Placement(
                made.index, parent.index, name_start, node.start_byte, node.end_byte, signature, docstring
            )
        return made

    def add_member(self, container: Definition, member: Definition, name: str | None = None) -> None:
        name = member.name if name is None else name
        if container.members is None:
            container.members = {}
        container.members[name] = (*container.members.get(name, ()), member.index)
        if container.kind == Kind.EXTENSION:
            self.publish(extension_namespace(container.name), name, member)

    def member_of(self, container: Definition, name: str, kinds: Container[str]) -> Definition | None:
        """The member of this name and one of these kinds, if it has been added."""
        for index in (container.members or {}).get(name, ()):
            if self.definitions[index].kind in kinds:
                return self.definitions[index]
        return None

    def bind(self, definition: Definition) -> None:
        """Make a definition's name visible: as a local inside a function or a block, else as a member of the owner."""
        if not self.in_function and self.scope.function is self.scope:
            self.add_member(self.owner, definition)
        else:
            self.bind_local(definition)

    def bind_local(self, definition: Definition) -> None:
        name, kind = definition.name, definition.kind
        keys = [] if kind in (Kind.TYPE, Kind.TYPE_PARAMETER, Kind.INTERFACE) else [name]
        if kind not in FUNCTION_KINDS and kind not in DATA_KINDS:
            keys.append(self.type_key(name))
        for key in dict.fromkeys(keys):
            self.declare(key, Defined(definition.index)).names_definition = kind != Kind.TYPE_PARAMETER

    @property
    def in_function(self) -> bool:
        return self.owner.kind in _CODE_KINDS

    def enter(self, definition: Definition) -> None:
        """Start to lower a definition's body, with a scope of its own, until `leave`."""
        self._outer.append((self.owner, self.enclosing, self.scope, self.state, self.loops))
        kind = definition.kind
        holds_names = kind == Kind.NAMESPACE or (
            self.rules.implicit_receiver and (kind in CLASS_KINDS or kind == Kind.EXTENSION)
        )
        self.open_function(definition.index if holds_names else self.scope.container)
        self.owner, self.state, self.loops = definition, {}, []
        if definition.is_symbol and kind in _ENCLOSING_KINDS:
            self.enclosing = definition.index

    def leave(self) -> None:
        self.owner, self.enclosing, self.scope, self.state, self.loops = self._outer.pop()

    def add_type_parameter(self, name: str) -> Definition:
        """Give the owner a type parameter, visible from here on."""
        parameter = self.define(Kind.TYPE_PARAMETER, name)
        self.owner.type_parameters += (parameter.index,)
        self.bind_local(parameter)
        return parameter

    def add_parameter(self, parameter: Parameter, name_start: int = NOWHERE) -> Expr:
        """Give the owner a parameter. Returns its value, to `declare` or take apart."""
        owner = self.owner
        owner.parameters += (parameter,)
        if owner.is_symbol:
            self._placements[owner.index].parameter_starts += (name_start,)
        return ParameterValue(owner.index, len(owner.parameters) - 1)

    def mark_decorator(self, symbol: Definition, name: Node, token: Node, arguments: Node | None = None) -> None:
        """Say that a decorator is written on a symbol. `token` is the last of its `name`. Nothing is lowered."""
        written = "".join(self.text(name).split())[:MAX_DECORATOR]
        self.add_decorator(symbol, Decorator(written, token.start_byte, self._keywords(arguments)))

    def _keywords(self, arguments: Node | None) -> tuple[str, ...]:
        if arguments is None:
            return ()
        keywords = []
        for argument in operands(arguments):
            parts = argument.children
            is_keyword = len(parts) > 2 and parts[1].type in ("=", ":") and self.text(parts[0]).isidentifier()
            if is_keyword and self.text(parts[-1]).lower() != "false":
                keywords.append(self.text(parts[0]))
            elif parts and parts[0].type == "**":
                keywords.append(ANY_KEYWORDS)
        return tuple(keywords)

    def add_decorator(self, symbol: Definition, decorator: Decorator) -> None:
        if symbol.is_symbol:
            placement = self._placements[symbol.index]
            placement.decorators = tuple(sorted((*placement.decorators, decorator), key=attrgetter("name_start")))

    @property
    def placements(self) -> list[Placement]:
        return list(self._placements.values())

    def add_value(self, definition: Definition, value: Expr) -> None:
        """Record one more value that a variable is assigned, or that a function returns."""
        self._values.setdefault(definition.index, []).append(value)

    def write(self, target: Expr, value: Expr, kind: str = Kind.ASSIGNMENT, pattern: str = "") -> None:
        """Record a write to what may be defined elsewhere. `kind` says what the target and the value are."""
        if may_lead_into_project(value):
            self._writes.append(Write(kind, target, value, pattern))

    def assigned_so_far(self, definition: Definition) -> list[Expr]:
        return self._values.get(definition.index, [])

    def add_base(self, subclass: Definition, base: Expr, base_name: str) -> None:
        """Give a class a base. `base` is a `Typed` expression, and `base_name` the last part of the base's name."""
        subclass.bases += (base,)
        self.publish(subclass_namespace(base_name), "*", subclass)
        if subclass.kind == Kind.EXTENSION:
            self.publish(extension_namespace(subclass.name), "*", subclass)

    def publish(self, namespace: str, name: str, definition: Definition) -> None:
        """Let other files find a definition in a namespace, without knowing this file."""
        key = shared_key(namespace, name)
        self._published[key] = (*self._published.get(key, ()), definition.index)

    def publish_namespace(self, namespace: str) -> None:
        """Say that a namespace exists in the project, and so do the namespaces around it."""
        self._published[shared_key(namespace, "*")] = ()
        while namespace:
            self._published[shared_key(namespace, "")] = ()
            namespace = (
                namespace.rpartition(self.rules.namespace_separator)[0] if self.rules.namespace_separator else ""
            )

    def expect(self, value: Expr, wanted: Expr) -> None:
        """Tell a lambda or an object literal (a definition named `ANONYMOUS`) which type its context wants."""
        if type(value) is Union:
            for option in value.options:
                self.expect(option, wanted)
        elif type(value) is Typed:
            self.expect(value.name, wanted)
        elif type(value) is Defined and self.definitions[value.definition].name == ANONYMOUS:
            self.definitions[value.definition].expected = wanted

    # Sites

    def site(
        self, use: int, expr: Expr, name_node: Node, span: Node, imported: ImportDetail | None = None, name: str = ""
    ) -> Site:
        name = name or self.text(name_node)
        site = Site(use, expr, self.enclosing, name, name_node.start_byte, span.start_byte, span.end_byte, imported)
        self.sites.append(site)
        return site

    def read(self, node: Node, use: int = Use.READ) -> Expr:
        """Returns the value of a bare name, and records a site unless the name is a plain local."""
        name = self.text(node)
        value = self.name(name) if use in (Use.READ, Use.WRITE) else self.type_name(name)
        if self.may_be_site:
            start = node.start_byte
            self.sites.append(Site(use, value, self.enclosing, name, start, start, node.end_byte))
        return value

    def assign(self, node: Node, value: Expr) -> None:
        """Assign to a bare name that is declared elsewhere, in this function or outside it."""
        name = self.text(node)
        variable = self.own_variable(name)
        if variable is not None:
            self.store(variable, value)
        else:
            self.read(node, Use.WRITE)
            self.write_outer_variable(name, value)

    def write_outer_variable(self, name: str, value: Expr) -> None:
        """Record a value for a variable that is declared outside the current function. It records no site."""
        self._outer_writes.append((self.scope, name, value))

    def member(self, owner: Expr, name: str) -> Member:
        """Returns `owner.name` and records no site. A callee is built so, since its call is the site."""
        return Member(self.slot(owner) if type(owner) is Call else owner, name)

    def read_member(self, span: Node, owner: Expr, name_node: Node, use: int = Use.READ) -> Expr:
        name = self.text(name_node)
        value: Expr = self.member(owner, name)
        self.sites.append(Site(use, value, self.enclosing, name, name_node.start_byte, span.start_byte, span.end_byte))
        if self._narrows_members:
            if use == Use.WRITE:
                self.state.pop(value, None)
            while value in self.state:
                value = self.state[value]
        return value

    def call(
        self,
        span: Node,
        name_node: Node | None,
        callee: Expr,
        arguments: tuple[Expr, ...],
        keywords: tuple[str, ...] = (),
        type_arguments: tuple[Expr, ...] = (),
        *,
        new: bool = False,
    ) -> Invocation:
        """Returns the result of a call, and records its site: at the token that names its callee, or else at the
        parenthesis that opens its arguments."""
        value = (New if new else Call)(callee, arguments, keywords, type_arguments)
        for position, argument in enumerate(arguments):
            if type(argument) in _MAY_BE_ANONYMOUS:
                self.expect(argument, Expected(value, position))
        if name_node is not None:
            self.site(Use.CALL, value, name_node, span)
        elif type(callee) not in _NAMED_ELSEWHERE and not (new and type(callee) is Member) and span.child_count > 1:
            if self.source.startswith(b"(", (listed := span.children[-1]).start_byte):
                self.site(Use.CALL, value, listed, span, name=NAMELESS)
        return value

    def expose(self, way: Way, node: Node, value: Expr, detail: Expr | None = None) -> None:
        """Record syntax that reaches a value's members without naming them, such as `owner[name]`."""
        start = node.start_byte
        self._exposings.append(Exposing(way.value, value, detail, self.enclosing, start, start, node.end_byte))

    def string(self, node: Node, content: str, class_name: str) -> Literal:
        """Record a string literal for search. Write `HOLE` for each part that is filled in at run time."""
        content = content[:MAX_TEXT]
        if content:
            start = node.start_byte
            self._texts.append((start, content))
            if _NAME_STRING.fullmatch(content):
                # The first character is a quote or a prefix, which a content of one letter might match.
                if (offset := self.source.find(content.encode(), start + 1, node.end_byte)) > 0:
                    self._name_strings.append((offset, content))
        return Literal(class_name, content)

    # The result

    def finish(self) -> FileFacts:
        for scope, name, value in self._outer_writes:
            if (variable := scope.find(name)) is not None:
                variable.written_elsewhere.append(value)
            elif (outer := self.member_of(self.definitions[scope.container], name, DATA_KINDS)) is not None:
                self.add_value(outer, value)
            elif not self.rules.implicit_receiver:
                self.write(Name(name, scope.container), value)
        for index, values in self._values.items():
            self.definitions[index].value = values[0] if len(values) == 1 else union(values)
        plain = self.settle()
        self._publish_members()
        if self.rules.keywords_name_fields:
            self._publish_declarations()
        self._publish_writes()
        sites = [site for site in self.sites if not (type(site.expr) is Local and site.expr.slot in plain)]
        text = self._ascii or self.source.decode()
        line_starts = list(accumulate([len(line) + 1 for line in text.split("\n")[:-1]], initial=0))
        docstring = self.file_docstring and self.file_docstring[:MAX_DOCSTRING]
        body = Body(sites, self.placements, self._texts, line_starts, self.unread, docstring)
        body.exposings = tuple(self._exposings)
        body.local_names, body.name_strings = self.local_names, sorted(set(self._name_strings))
        if self._ascii is None:
            move_offsets(body, code_point_offsets(self.source))
        return FileFacts(Interface(self.path, self.language, self.definitions, self.slots, self._published), body)

    def _publish_members(self) -> None:
        for cls in self.definitions:
            if not cls.members or not (cls.kind in CLASS_KINDS or cls.kind == Kind.EXTENSION):
                continue
            if not (cls.bases or self.rules.library_proxies):
                continue
            for name, indexes in cls.members.items():
                member = self.definitions[indexes[0]]
                if member.is_symbol and name != cls.name and not member.flags & (Flag.TEST | Flag.CONSTRUCTOR):
                    self.publish(MEMBERS, name, cls)
                    if member.kind == Kind.FIELD and self.rules.keywords_name_fields:
                        self._published[field_key(name)] = ()

    def _publish_declarations(self) -> None:
        """Libraries tie classes together by strings, as in `Link("Author", back="books")`, with no import to follow."""
        for each in self.definitions:
            if each.bases and each.is_symbol:
                self.publish(DERIVED_CLASSES, each.name.lower(), each)
            elif each.kind == Kind.FIELD and self.definitions[each.parent].bases:
                declared = self._values.get(each.index, ())[:1]
                for word in dict.fromkeys(word for value in declared for word in words_in(value, self.slots)):
                    self.publish(FIELDS_BY_WORD, word, each)

    def _publish_writes(self) -> None:
        for write in dict.fromkeys(self._writes):
            namespace, names = published_as(write, self.definitions, self.slots)
            if names:
                made = self.define(write.kind, write.pattern or names[0], parent=self.module)
                made.target, made.value = write.target, write.value
                for name in names:
                    self.publish(namespace, name, made)


def code_point_offsets(source: bytes) -> Callable[[int], int]:
    """Returns a function from an offset in bytes to the same in code points."""
    continuations = [match.start() for match in re.finditer(rb"[\x80-\xbf]", source)]
    return lambda offset: offset - bisect_left(continuations, offset)


def move_offsets(body: Body, at: Callable[[int], int]) -> None:
    """Replaces every offset in a body but the starts of its lines. `at` must keep `NOWHERE` as it is."""
    spans: list[Site | Placement | Exposing] = [*body.sites, *body.model_sites, *body.placements, *body.exposings]
    for span in spans:
        span.name_start, span.start, span.end = at(span.name_start), at(span.start), at(span.end)
    for site in body.sites:
        if site.keyword_starts:
            site.keyword_starts = tuple(map(at, site.keyword_starts))
    for placement in body.placements:
        placement.parameter_starts = tuple(map(at, placement.parameter_starts))
        for decorator in placement.decorators:
            decorator.name_start = at(decorator.name_start)
    body.texts = [(at(offset), text) for offset, text in body.texts]
    body.name_strings = sorted([(at(offset), text) for offset, text in body.name_strings])
