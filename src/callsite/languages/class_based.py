"""What the lowerings of Java, Kotlin, C#, PHP and Ruby share: code lives in classes, and classes in namespaces."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce

from tree_sitter import Node

from callsite.facts.definitions import CLASS_KINDS, Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Call,
    Defined,
    Expr,
    Extended,
    FirstDefined,
    Literal,
    Local,
    Member,
    Namespace,
    New,
    Self,
    Super,
    Tuple,
    Typed,
    Want,
    Wanted,
    union,
)
from callsite.facts.files import HOLE, OPERATORS, ImportDetail, Site, Use, extension_namespace
from callsite.languages.builder import Builder
from callsite.languages.locals import State, Variable
from callsite.languages.syntax import comment_above, operands
from callsite.schema.keys import ANONYMOUS

CONSTRUCTOR = "<init>"
"""The member under which constructors are kept, where they bear their class's name or none."""
ROOT_NAMESPACE: Expr = Namespace("")


def child(node: Node | None, *kinds: str) -> Node | None:
    """Returns the first child of one of these types."""
    if node is None:
        return None
    for each in node.children:
        if each.type in kinds:
            return each
    return None


def children(node: Node | None, *kinds: str) -> list[Node]:
    """Returns the named children of these types. With no type given, returns all of them but comments."""
    if node is None:
        return []
    return [each for each in node.named_children if each.type in kinds] if kinds else operands(node)


def path_from(start: Expr, names: Iterable[str]) -> Expr:
    """Builds `start.a.b`, where only the resolver can tell which of the names are namespaces and which are classes."""
    return reduce(lambda owner, name: Member(owner, name), names, start)


def instance_of(cls: Definition) -> Expr:
    return Typed(Defined(cls.index), ())


def _keyword_key(name: str) -> str:
    return f"{name}:"


def _declarations(root: Node, source: bytes, name: str) -> Iterator[Node]:
    for found in re.finditer(re.escape(name.encode()), source):
        token = root.descendant_for_byte_range(*found.span())
        if token is None or token.byte_range != found.span() or (parent := token.parent) is None:
            continue
        if parent.type.endswith("_declaration") and parent.child_by_field_name("name") == token:
            yield parent


class ClassBuilder(Builder):
    """A builder that knows which class it is in, and how control forks."""

    condition: Callable[[Node], State | None]
    """Lowers a condition that narrows a type in this language, as `test` does. Returns None for any other."""

    def declarations_named(self, name: str, inside: Node) -> list[Node]:
        """Returns the declarations of a name anywhere in the file, above or below the node `inside` it."""
        if name not in self._declarations:
            root = inside
            while root.parent is not None:
                root = root.parent
            self._declarations[name] = list(_declarations(root, self.source, name))
        return self._declarations[name]

    @cached_property
    def _declarations(self) -> dict[str, list[Node]]:
        return {}

    # Definitions

    def symbol(
        self, kind: str, node: Node, name: Node, flags: int = 0, body: Node | None = None, *, start: Node | None = None
    ) -> Definition:
        """Define a named symbol, whose signature runs from `start` (after its annotations) to its body."""
        signature = self.header(node, body) if start is None else self._header_from(start, node, body)
        return self.define(
            kind, self.spelling(name), node, name, flags=flags, signature=signature, docstring=comment_above(node)
        )

    def _header_from(self, start: Node, node: Node, body: Node | None) -> str:
        whole = self.header(node, body)
        if start.start_byte == node.start_byte:
            return whole
        skipped = self.header(node, start)
        return whole[len(skipped) :].lstrip() or whole

    def spelling(self, name: Node) -> str:
        """The name that a token stands for."""
        return self.text(name)

    def anonymous(self, kind: str, node: Node, body: Node | None) -> Definition:
        return self.define(kind, ANONYMOUS, node, signature=self.header(node, body))

    def container(self, namespace: str, *wildcards: Expr) -> Definition:
        """Enter a stretch of the file that declares into a namespace. It adds nothing to the names of its symbols."""
        made = self.define(Kind.NAMESPACE, "")
        made.wildcards = wildcards
        self.publish_namespace(namespace)
        self.enter(made)
        return made

    def alias(self, name: str, target: Expr, container: Definition | None = None) -> Definition:
        made = self.define(Kind.ALIAS, name, parent=container)
        made.target = target
        self.add_member(container or self.owner, made)
        return made

    def import_site(self, target: Expr, token: Node, statement: Node, name: str, alias: str | None = None) -> None:
        self.site(Use.IMPORT, target, token, statement, ImportDetail(name, alias, False, False))

    def dotted_import(self, node: Node, tokens: Sequence[Node], star: Node | None, alias: str | None = None) -> None:
        """Lower `import a.b.C`, `import a.b.*` or `import a.b.C as D`. The classes in the path are sites too."""
        target = ROOT_NAMESPACE
        for token in tokens:
            target = Member(target, self.spelling(token))
            if (star is not None or token is not tokens[-1]) and not target.name.islower():
                self.site(Use.TYPE, target, token, token)
        if star is not None:
            self.module.wildcards += (target,)
            self.import_site(target, star, node, "*")
        elif type(target) is Member:
            self.alias(alias or target.name, target, self.module)
            self.import_site(self.imported(target, alias), tokens[-1], node, target.name, alias)

    def imported(self, target: Member, alias: str | None) -> Expr:
        """Returns everything that importing one name brings into scope. A language may add to the target."""
        return target

    def implied(
        self, cls: Definition, source: Definition, name: str, result: Expr | None, *taken: Expr | None, flags: int = 0
    ) -> Definition:
        """Define a method that the compiler generates for `source`, such as a getter. Its calls point at `source`."""
        made = self.define(Kind.METHOD, name, parent=cls, flags=flags | Flag.IMPLIED)
        made.type, made.implied_by = result, source.index
        made.parameters = tuple(Parameter("value", Passing.POSITION, declared, None) for declared in taken)
        self.add_member(cls, made)
        return made

    def function_type(self, parameters: Iterable[Parameter], result: Expr | None) -> Defined:
        made = self.define(Kind.FUNCTION, "<type>")
        made.parameters, made.type = tuple(parameters), result
        return Defined(made.index)

    def lower_members(self, body: Node | None, lower: Callable[[Node], object] | None = None) -> None:
        """Lower a class's members one by one, so that one which cannot be read does not lose the others."""
        if body is not None:
            unread = self.unread if body.has_error else None
            self.lower_file(body, lower)
            self.unread = unread or self.unread

    def inherit(self, subclass: Definition, lower: Callable[[], tuple[Expr, str]]) -> Expr:
        """Add the base that `lower` gives, with its simple name. A class's own members are not in scope there."""
        inside = self.scope.container
        if inside == subclass.index:
            self.scope.container = self.scope.parent.container if self.scope.parent else 0
        base, name = lower()
        self.scope.container = inside
        self.add_base(subclass, base, name)
        return base

    def shadow_locals(self, member: Definition) -> None:
        """Let a field of a class inside a function hide that function's local of the same name."""
        if self.scope.find(member.name) is not None:
            self.declare(member.name, Defined(member.index)).names_definition = True

    def give_back(self, value: Expr, function: Definition | None = None) -> None:
        """Record a value that a function (the owner, by default) returns."""
        function = function or self.owner
        if function.type is not None:
            self.expect(value, function.type)
        elif function.index:
            self.add_value(function, value)

    def returned(self, function: Definition) -> Expr:
        return union(self._values.get(function.index, ()))

    def add_extension(self, made: Definition, container: Definition, namespace: str | None, name: str = "") -> None:
        """Let a function or a property be used on whatever its first parameter takes."""
        name = name or made.name
        self.add_member(container, made, extension_namespace(name))
        self.publish(extension_namespace(""), name, made)
        if namespace is not None:
            self.publish(namespace, extension_namespace(name), made)

    def share_part(self, cls: Definition, whole: Expr) -> None:
        """Publish the members and bases of one part of a class that several files declare, for the `whole`."""
        cls.extended = Typed(whole, tuple([Typed(Defined(index), ()) for index in cls.type_parameters]))
        for name, indexes in (cls.members or {}).items():
            for index in indexes:
                self.publish(extension_namespace(cls.name), name, self.definitions[index])
        if cls.bases:
            self.publish(extension_namespace(cls.name), "*", cls)

    def add_operator(self, made: Definition) -> None:
        """Say that syntax can call a member without spelling its name."""
        self.publish(OPERATORS, made.name, made)

    def add_keyword(self, cls: Definition, name: str, member: Definition | None) -> None:
        """Say which member a constructor's parameter declares. One that declares none hides those of the bases."""
        self.add_member(cls, member or self.define(Kind.FIELD, _keyword_key(name), parent=cls), _keyword_key(name))

    def doubt_keyword(self, cls: Definition, name: str) -> None:
        """Say that a further constructor has a parameter of this name, which may be the one that a keyword means."""
        if _keyword_key(name) in (cls.members or {}):
            self.alias(_keyword_key(name), ANYTHING, cls)

    # Sites

    def site_at(self, use: int, expr: Expr, name: str, start: int) -> Site:
        """Record a name that is only a part of a token."""
        site = Site(use, expr, self.enclosing, name, start, start, start + len(name.encode()))
        self.sites.append(site)
        return site

    def tentative_site(self, use: int, expr: Expr, token: Node, span: Node, name: str = "") -> None:
        self.site(use, expr, token, span, name=name).is_tentative = True

    def operator_call(self, span: Node, token: Node, name: str, callee: Expr, *arguments: Expr) -> Call:
        """Returns the result of a call that a token stands for without spelling `name`, and records the site."""
        value = Call(callee, arguments, (), ())
        self.tentative_site(Use.CALL, value, token, span, name)
        return value

    def set_by_keywords(self, made: Expr, tokens: Sequence[Node]) -> Expr:
        """Record the members that the keywords of a construction set. Returns what is constructed."""
        made = self.once(made) if tokens else made
        for token in tokens:
            name = self.spelling(token)
            self.tentative_site(Use.WRITE, Wanted(Member(made, _keyword_key(name)), Want.ANY), token, token, name)
        return made

    # The receiver

    def enclosing_class(self, name: str | None = None) -> Definition | None:
        """The innermost class around this point, or the innermost of this name."""
        found = self.owner
        while found.index and not (found.kind in CLASS_KINDS and name in (None, found.name)):
            found = self.definitions[found.parent]
        return found if found.index else None

    def this(self, name: str | None = None) -> Expr:
        cls = self.enclosing_class(name)
        return ANYTHING if cls is None else Self(cls.index)

    def base(self, name: str | None = None) -> Expr:
        cls = self.enclosing_class(name)
        return ANYTHING if cls is None else Super(cls.index)

    # Values

    def first_of(self, *options: Expr) -> Expr:
        return options[0] if len(options) == 1 else FirstDefined(options)

    def method_reference(self, span: Node, name: Node, method: Expr) -> Expr:
        """Record the site of a method that is named and not called, and return the method."""
        value = Wanted(method, Want.CALLEE)
        self.site(Use.READ, value, name, span)
        return value

    def extended(self, owner: Expr, name: str, *accessors: str) -> Expr:
        """Returns `owner.name`, where the name may be a member or an extension function that is in scope here."""
        return Extended(self.member(owner, name).owner, name, self.scope.container, accessors)

    def lower_all(self, nodes: Iterable[Node]) -> tuple[Expr, ...]:
        return tuple([self.lower(node) for node in nodes if not node.is_extra])

    def in_block(self, node: Node) -> Expr:
        """Lower a node's children in a scope of their own. The value is that of the last."""
        self.open_block()
        values = self.lower_all(node.named_children)
        self.close_block()
        return values[-1] if values else NOTHING

    def once(self, value: Expr) -> Expr:
        """Put a large value in a slot, so that other expressions can repeat it without growing."""
        return value if isinstance(value, (Local, Literal, Self)) else self.slot(value)

    def either(self, *options: Expr) -> Expr:
        """Returns the union of the values. Large ones go in slots, since the elements of a literal nest freely."""
        return union([self.slot(each) if isinstance(each, (Call, New, Tuple)) else each for each in options])

    def set_local(self, name: str, value: Expr) -> None:
        """Assign to a local of a language in which the first assignment declares it."""
        if (variable := self.own_variable(name)) is not None:
            self.store(variable, value)
        else:
            self.declare(name, value)

    def template(self, node: Node, pieces: Sequence[Node], class_name: str) -> Expr:
        """Lower a string literal from its pieces: text, escapes, and expressions that are filled in."""
        return self.string_of(node, self.template_parts(pieces), class_name)

    def template_parts(self, pieces: Sequence[Node]) -> list[str | Expr]:
        """Lower the pieces of a string literal to its texts, and the values that are filled in between them."""
        parts: list[str | Expr] = []
        for piece in pieces:
            kind = piece.type
            if kind.endswith(("content", "fragment", "escape_sequence", "nowdoc_string")):
                parts.append(self.text(piece))
            elif not kind.endswith(("_start", "_end", "_quote", "_encoding")):
                parts.append(self.lower(piece))
        return parts

    def string_of(self, node: Node, parts: Sequence[str | Expr], class_name: str) -> Expr:
        return self.string(node, "".join([part if isinstance(part, str) else HOLE for part in parts]), class_name)

    # Control flow, for the languages in which it changes what a local holds

    def test(self, node: Node | None) -> State:
        """Lower a condition, and go on where it holds. Returns the state where it does not."""
        if node is not None and (fails := self.condition(node)) is not None:
            return fails
        self.lower(node)
        return self.fork()

    def test_not(self, node: Node | None) -> State:
        return self.resume(self.test(node))

    def test_and(self, left: Node, right: Node) -> State:
        first, second = self.test(left), self.test(right)
        holds = self.resume(first)
        self.join([second])
        return self.resume(holds)

    def test_or(self, left: Node, right: Node) -> State:
        first = self.test_not(left)
        fails = self.test(right)
        self.join([first])
        return fails

    def test_type(self, subject: Expr, wanted: Expr) -> State:
        holds = self.fork()
        self.narrow(subject, wanted, holds=False)
        fails = self.resume(holds)
        self.narrow(subject, wanted)
        return fails

    def choose(self, fails: State, then: Node | None, otherwise: Node | None) -> Expr:
        """Lower the two branches after a `test`. `fails` is the state that it returned."""
        first = self.lower(then) if then is not None else NOTHING
        after = self.resume(fails)
        second = self.lower(otherwise) if otherwise is not None else NOTHING
        self.join([after])
        return union([first, second])

    def any_of(self, branches: Iterable[Node], lower: Callable[[Node], Expr] | None = None) -> Expr:
        """Lower branches of which one or none runs, such as those of a `switch` or the handlers of a `try`."""
        before, ends, values = self.fork(), [], []
        for branch in branches:
            values.append((lower or self.lower)(branch))
            ends.append(self.resume(before.copy()))
        self.join(ends)
        return union(values)

    def attempt(self, body: Callable[[], Expr], handlers: Sequence[Node], final: Node | None = None) -> Expr:
        """Lower a `try`. A handler may start from anywhere in the body, and `final` from anywhere in either."""
        before, first_store = self.fork(), len(self._stores)
        value = body()
        if handlers:
            after = self.fork()
            self._interrupt(before, first_store)
            value = union([value, self.any_of(handlers)])
            self.join([after])
        if final is not None:
            self._interrupt(before, first_store)
            self.lower(final)
        return value

    def _interrupt(self, before: State, first_store: int) -> None:
        """Go on from any point since the state `before`, and so with any value that a local has had since."""
        self.join([before.copy()])
        held: dict[Variable, list[Expr]] = {}
        for variable, slot in self._stores[first_store:]:
            held.setdefault(variable, []).append(slot)
        for variable, values in held.items():
            self.state[variable] = self.slot(union([self.state.get(variable, NOTHING), *values]))

    def store(self, variable: Variable, value: Expr) -> None:
        super().store(variable, value)
        if variable.fixed is None:
            self._stores.append((variable, self.state[variable]))

    @cached_property
    def _stores(self) -> list[tuple[Variable, Local]]:
        return []

    def repeat(self, body: Callable[[], object]) -> None:
        self.open_loop()
        body()
        self.join(self.close_loop())
