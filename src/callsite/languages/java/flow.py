"""Lowers Java to the flow form. A bare field or method is that of the innermost class around it that declares one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from tree_sitter import Node

from callsite.facts import flow
from callsite.facts.definitions import Passing
from callsite.facts.flow import CLEAN, Role, Style
from callsite.languages.flow_builder import Exit, Scope
from callsite.languages.flow_lowering import Lowering, first, has_token, parser, parts

_FIELDS = ("field_declaration", "constant_declaration")
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")


@dataclass
class _Class:
    name: str
    components: list[Node]
    """A record's."""
    has_inner: bool
    fields: dict[str, bool] = field(default_factory=dict)
    """Whether each is static."""
    methods: dict[str, bool] = field(default_factory=dict)
    """Whether all of each name are static."""

    @property
    def this(self) -> str:
        return f"{self.name}.this"


class JavaLowering(Lowering):
    CONSTANT = (
        "line_comment block_comment package_declaration module_declaration annotation_type_declaration modifiers true "
        "false null_literal character_literal decimal_integer_literal hex_integer_literal octal_integer_literal "
        "binary_integer_literal decimal_floating_point_literal hex_floating_point_literal array_type integral_type "
        "floating_point_type boolean_type void_type type_arguments"
    )
    TRANSPARENT = "expression_statement parenthesized_expression synchronized_statement update_expression guard"

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._classes: list[_Class] = []
        self._imported: set[str] = set()
        self._switches: list[Exit] = []

    @classmethod
    def parse(cls, path: str, source: bytes) -> Node:
        return parser("tree_sitter_java").parse(source).root_node

    def on_import_declaration(self, node: Node) -> None:
        if has_token(node, "static"):
            self._imported.add(self.text(first(node)).rpartition(".")[2])

    # Names

    def on_identifier(self, node: Node) -> int:
        name, at = self.text(node), self.at(node)
        owner = self._declaring(name, "fields")
        if self.is_declared(name) or (owner and owner.fields[name]) or (not owner and self._is_no_field(name)):
            return self.name(node)
        # One that no class of this file declares is inherited, and may be static.
        return self.join([self.load(at, self._receivers(owner), name), CLEAN if owner else self.name(node)])

    def _is_no_field(self, name: str) -> bool:
        return name[:1].isupper() or name in self._imported or not self.is_declared("this")

    def _declaring(self, name: str, kind: str) -> _Class | None:
        return next((each for each in reversed(self._classes) if name in getattr(each, kind)), None)

    def _receivers(self, owner: _Class | None) -> int:
        owners = [owner] if owner else self._classes
        return self.join([self.read(each.this, 0) for each in owners if self.is_declared(each.this)])

    def on_this(self, node: Node) -> int:
        return self._receivers(self._classes[-1]) if self._classes else CLEAN

    on_super = on_this

    def on_type_identifier(self, node: Node) -> int:
        token = _last_name(node)
        return self.emit(flow.NAME, self.at(token), self.text(token), [])

    on_scoped_type_identifier = on_generic_type = on_type_identifier

    def on_class_literal(self, node: Node) -> int:
        return self.last(node)

    def on_field_access(self, node: Node) -> int:
        name, owner = node.child_by_field_name("field") or node, node.child_by_field_name("object")
        if name.type == "this":
            return self._receivers(next((one for one in self._classes if one.name == self.text(owner)), None))
        value = self.value(owner)
        share = flow.Share.NONE if self.text(name) == "length" else flow.Share.FULL
        return self.load(self.at(name), value, self.text(name), share=share)

    def on_array_access(self, node: Node) -> int:
        return self.load(self.at(node), self.field(node, "array"), *self.key(node.child_by_field_name("index")))

    # Assignments

    def on_local_variable_declaration(self, node: Node) -> None:
        for declarator in node.children_by_field_name("declarator"):
            self._declare(declarator.child_by_field_name("name"), self.field(declarator, "value"))

    def _declare(self, name: Node | None, value: int) -> None:
        if name:
            self.define(self.shadow(self.text(name)), self.at(name), value)

    def on_assignment_expression(self, node: Node) -> int:
        target, operator = node.child_by_field_name("left") or node, self.text(node.child_by_field_name("operator"))
        old = CLEAN if operator == "=" else self.value(target)
        value = self.field(node, "right")
        value = value if operator == "=" else self.derive(self.at(node), [old, value], operator[:-1])
        self._assign(target, value)
        return value

    def _assign(self, target: Node, value: int) -> None:
        if target.type == "array_access":
            owner, (key, computed) = self.field(target, "array"), self.key(target.child_by_field_name("index"))
            self.store(self.at(target), owner, key, value, computed)
        elif target.type == "parenthesized_expression":
            self._assign(first(target) or target, value)
        elif target.type == "field_access":
            token = target.child_by_field_name("field") or target
            self.store(self.at(token), self.field(target, "object"), self.text(token), value)
            self._assign_if_static(token, value)
        elif self.is_declared(self.text(target)):
            self.assign(self.text(target), self.at(target), value)
        else:
            declaring = self._declaring(self.text(target), "fields")
            if not (declaring and declaring.fields[self.text(target)]) and (owner := self._receivers(declaring)):
                self.store(self.at(target), owner, self.text(target), value)
            self._assign_if_static(target, value)

    def _assign_if_static(self, token: Node, value: int) -> None:
        """Its site tells: an instance's field has no variable to take the value."""
        self.emit(flow.ASSIGN, self.at(token), self.text(token), value)

    def on_instanceof_expression(self, node: Node) -> None:
        value = self.field(node, "left")
        self._match(node.child_by_field_name("name") or node.child_by_field_name("pattern"), value)

    def _match(self, pattern: Node | None, value: int) -> None:
        """A pattern's variable can outlive the block that tests it, so it belongs to the whole method."""
        if pattern is None:
            return
        if pattern.type == "identifier":
            scope = self.scope
            while scope.parent and scope.parent.frame is self.frame:
                scope = scope.parent
            name = self.text(pattern)
            # Where it is out of scope, the name may be a field's.
            hidden = self.on_identifier(pattern) if self._declaring(name, "fields") else CLEAN
            if hidden:
                self.gap = f"the pattern variable `{name}` hides a field"
            self.define(self.declare(name, scope), self.at(pattern), self.join([value, hidden]))
        elif pattern.type == "record_pattern":
            # The components' names are in the record's declaration, which may be in another file.
            for component in parts(parts(pattern)[-1]):
                self._match(component, self.join([self.load(0, value, flow.ANYWHERE), self.derive(0, [value])]))
        elif inner := parts(pattern):
            self._match(inner[-1], value)

    # Expressions

    def on_string_literal(self, node: Node) -> int:
        return self.literal(node, node.start_byte + 1, node.end_byte - 1)

    def on_cast_expression(self, node: Node) -> int:
        return self.field(node, "value")

    def on_unary_expression(self, node: Node) -> int:
        value = self.field(node, "operand")
        return CLEAN if self.text(node.child_by_field_name("operator")) == "!" else value

    def on_ternary_expression(self, node: Node) -> int:
        return self.choice(node)

    on_if_statement = on_ternary_expression

    def on_array_initializer(self, node: Node) -> int:
        return self.sequence((value, False) for value in self.values(parts(node)))

    def on_array_creation_expression(self, node: Node) -> int:
        self.values(node.children_by_field_name("dimensions"))
        return self.field(node, "value") or self.build(())

    def _arguments(self, node: Node) -> list[int]:
        return self.values(parts(node.child_by_field_name("arguments")))

    def on_method_invocation(self, node: Node) -> int:
        token, target = node.child_by_field_name("name") or node, node.child_by_field_name("object")
        name, at = self.text(token), self.at(token)
        if target is not None:
            is_super = target.type == "super" or has_token(node, "super")
            receiver = self.on_this(target) if is_super else self.value(target)
            style = Style.METHOD | (Style.SUPER if is_super else 0)
            return self.call(at, style, name, receiver, self._arguments(node))
        owner = self._declaring(name, "methods")
        is_static = owner.methods[name] if owner else name in self._imported
        if not is_static and (receiver := self._receivers(owner)):
            return self.call(at, Style.METHOD, name, receiver, self._arguments(node))
        return self.call(at, 0, name, self.emit(flow.NAME, at, name, []), self._arguments(node))

    def on_explicit_constructor_invocation(self, node: Node) -> None:
        token = node.child_by_field_name("constructor") or node
        self.call(self.at(token), Style.METHOD | Style.SUPER, "", self.on_this(node), self._arguments(node))

    def on_object_creation_expression(self, node: Node) -> int:
        declared = node.child_by_field_name("type") or node
        if node.children[0].type != "new":
            self.value(node.children[0])
        token, arguments = _last_name(declared), self._arguments(node)
        body = next((child for child in parts(node) if child.type == "class_body"), None)
        keyword = next(child for child in node.children if child.type == "new")
        made = self._class(node, keyword, body) if body else self.on_type_identifier(declared)
        return self.call(self.at(token), Style.NEW, self.text(token), made, arguments)

    def on_method_reference(self, node: Node) -> int:
        owner, name = self.value(first(node)), node.children[-1]
        return owner if name.type == "new" else self.load(self.at(name), owner, self.text(name))

    def on_lambda_expression(self, node: Node) -> int:
        def body() -> None:
            given = node.child_by_field_name("parameters") or node
            self._parameters([given] if given.type == "identifier" else parts(given))
            self.may_give_back(self.at(node), self.field(node, "body"))

        return self.routine("", self.span(node), body)

    # Statements

    def on_block(self, node: Node) -> None:
        self.scoped(node)

    on_constructor_body = on_block

    def on_assert_statement(self, node: Node) -> None:
        self.may_throw(self.at(node), self.either([partial(self.last, node)], exhaustive=False))

    def on_labeled_statement(self, node: Node) -> None:
        self.labelled(self.text(first(node)), [*parts(node), None][1])

    def on_for_statement(self, node: Node) -> None:
        label, step = self.take_label(), partial(self.values, node.children_by_field_name("update"))
        with self.block():
            self.values(node.children_by_field_name("init"))
            is_endless = node.child_by_field_name("condition") is None
            self.loop(
                self.later(node, "condition"), self.later(node, "body"), step=step, label=label, endless=is_endless
            )

    def on_enhanced_for_statement(self, node: Node) -> None:
        def round() -> None:
            self._declare(node.child_by_field_name("name"), self.iterated(self.at(node), items, "iterator", "next"))
            self.field(node, "body")

        label, items = self.take_label(), self.field(node, "value")
        with self.block():
            self.loop(lambda: None, round, label=label)

    def on_switch_expression(self, node: Node) -> int:
        subject, cases = self.field(node, "condition"), parts(node.child_by_field_name("body"))
        has_default = any(has_token(label, "default") for case in cases for label in _labels(case))
        with self.block(), self.breakable(takes_bare_break=False) as leaving:
            # `yield` leaves the innermost switch that is an expression.
            is_statement = node.parent is not None and node.parent.type in ("block", "switch_block_statement_group")
            self._switches += [] if is_statement else [leaving]
            self.cases(
                ((lambda: None, partial(self._case, case, subject, leaving)) for case in cases), has_default=has_default
            )
            del self._switches[len(self._switches) - (not is_statement) :]
        return self.join(leaving.values)

    def _case(self, case: Node, subject: int, leaving: Exit) -> None:
        for part in (part for label in _labels(case) for part in parts(label)):
            if part.type == "pattern":
                self._match(part, subject)
            elif part.type == "guard":
                self.value(part)
        values = self.values(child for child in parts(case) if child.type != "switch_label")
        if case.type == "switch_rule" and self.frame.is_live:
            leaving.values += values
            self.leave()

    def on_yield_statement(self, node: Node) -> None:
        value = self.last(node)
        for leaving in self._switches[-1:]:
            leaving.values.append(value)
            leaving.breaks.append(self.fork())
            self.frame.is_live = False

    def on_try_statement(self, node: Node) -> None:
        def body() -> None:
            with self.block():
                opened = [self._resource(resource) for resource in parts(node.child_by_field_name("resources"))]
                self.field(node, "body")
                for value in opened:
                    self.call(self.at(node), Style.METHOD | Style.IMPLICIT, "close", value)

        handlers = [partial(self._catch, child) for child in parts(node) if child.type == "catch_clause"]
        final = next((partial(self.last, child) for child in parts(node) if child.type == "finally_clause"), None)
        self.attempt(body, handlers, catches_all=False, final=final)

    on_try_with_resources_statement = on_try_statement

    def _resource(self, resource: Node) -> int:
        value = self.value(resource.child_by_field_name("value") or first(resource))
        self._declare(resource.child_by_field_name("name"), value)
        return value

    def _catch(self, clause: Node, caught: int) -> None:
        with self.block():
            self._declare((first(clause) or clause).child_by_field_name("name"), caught)
            self.field(clause, "body")

    # Classes

    def on_class_declaration(self, node: Node) -> None:
        self._class(node, node.child_by_field_name("name") or node, node.child_by_field_name("body"))

    on_interface_declaration = on_enum_declaration = on_record_declaration = on_class_declaration

    def _class(self, node: Node, token: Node, body: Node | None) -> int:
        members, value = list(_members(body)), self.emit(flow.DEFINED, self.at(token))
        has_inner = any(member.type == "class_declaration" and not _is_static(member) for member in members)
        name = self.text(token) if node.type.endswith("_declaration") else str(node.start_byte)
        own = _Class(name, parts(node.child_by_field_name("parameters")), has_inner)
        own.fields = {self.text(_name_of(component)): False for component in own.components}
        for member in members:
            for declared in _declared_by(member):
                own.fields[self.text(_name_of(declared))] = _is_static(member)
            if member.type == "method_declaration":
                method = self.text(_name_of(member))
                own.methods[method] = own.methods.get(method, True) and _is_static(member)
        self._classes.append(own)
        with self.block():
            if any(map(self.is_declared, own.fields)):
                self.gap = "a local class has a field that is named like a variable around it"
            if has_inner:
                # An inner class's outer instance may be any that the outer class's code has run on.
                self.define(self.declare(own.this), 0, CLEAN)
            initial = [one for one in members if one.type == "block" or (one.type in _FIELDS and not _is_static(one))]
            if initial or has_inner:
                self.routine("", self.span(node, token), partial(self._initialize, initial), Role.INITIALIZER)
            for member in members:
                if member not in initial:
                    self._member(member, value)
        self._classes.pop()
        return value

    def _member(self, member: Node, owner: int) -> None:
        statics = Scope(None, self.frame, shared=True)
        for declared in _declared_by(member):
            name = _name_of(declared)
            if member.type == "enum_constant":
                body = member.child_by_field_name("body")
                made = self.join([owner, self._class(member, body, body) if body else CLEAN])
                value = self.call(self.at(member), Style.NEW, "", made, self._arguments(member))
            else:
                value = self.field(declared, "value")
            self.define(self.declare(self.text(name), statics), self.at(name), value)
        if member.type in ("method_declaration", *_CONSTRUCTORS):
            name, role = _name_of(member), Role.CONSTRUCTOR if member.type in _CONSTRUCTORS else 0
            if member.child_by_field_name("body"):
                self.routine(
                    self.text(name), self.span(member, name), partial(self._method, member), role, hoisted=True
                )
        elif member.type == "static_initializer":
            self.last(member)
        elif not _declared_by(member):
            self.value(member)

    def _enter_instance(self) -> None:
        own = self._classes[-1]
        self.receiver("this", 0)
        if own.has_inner:
            self.assign(own.this, 0, self.frame.receiver, self.scope.parent)
        self.define(self.declare(own.this), 0, self.frame.receiver)

    def _initialize(self, members: list[Node]) -> None:
        self._enter_instance()
        for member in members:
            for declared in _declared_by(member):
                if declared.child_by_field_name("value"):
                    self._fill(_name_of(declared), self.field(declared, "value"))
            if member.type == "block":
                self.value(member)

    def _fill(self, name: Node, value: int) -> None:
        self.store(self.at(name), self.frame.receiver, self.text(name), value)

    def _method(self, node: Node) -> None:
        components, body = self._classes[-1].components, node.child_by_field_name("body")
        if not _is_static(node):
            self._enter_instance()
        is_compact = node.type == "compact_constructor_declaration"
        names = self._parameters(components if is_compact else parts(node.child_by_field_name("parameters")))
        delegates = any(statement.type == "explicit_constructor_invocation" for statement in parts(body))
        if node.type in _CONSTRUCTORS and not delegates:
            self.call(self.at(_name_of(node)), Style.METHOD | Style.SUPER, "", self.frame.receiver)
        self.value(body)
        # A construction with as many arguments as the record has components may mean its implicit constructor.
        if (is_compact or delegates) and len(names) == len(components):
            for component, name in zip(components, names, strict=True):
                self._fill(_name_of(component), self.read(name, 0))

    def _parameters(self, declared: list[Node]) -> list[str]:
        names = []
        for parameter in (each for each in declared if each.type != "receiver_parameter"):
            is_rest = parameter.type == "spread_parameter"
            name = _name_of(parts(parameter)[-1] if is_rest else parameter)
            value = self.parameter("", self.at(name), Passing.REST if is_rest else Passing.POSITION)
            if is_rest:
                # An array that is passed in its place is the parameter itself.
                value = self.join([value, self.slice_of(self.load(0, value, flow.item(0)))])
            self.define(self.declare(self.text(name)), 0, value)
            names.append(self.text(name))
        return names


def _members(body: Node | None) -> Iterator[Node]:
    for member in parts(body):
        yield from parts(member) if member.type == "enum_body_declarations" else [member]


def _declared_by(member: Node) -> list[Node]:
    if member.type == "enum_constant":
        return [member]
    return member.children_by_field_name("declarator") if member.type in _FIELDS else []


def _name_of(declaration: Node) -> Node:
    return declaration.child_by_field_name("name") or declaration


def _is_static(member: Node) -> bool:
    if member.type in ("constant_declaration", "enum_constant"):
        return True
    return any(child.type == "modifiers" and has_token(child, "static") for child in member.children)


def _labels(case: Node) -> list[Node]:
    return [child for child in parts(case) if child.type == "switch_label"]


def _last_name(written: Node) -> Node:
    while inner := parts(written):
        written = inner[0] if written.type == "generic_type" else inner[-1]
    return written
