"""Lowers TypeScript and JavaScript to the flow form."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from callsite.facts import flow
from callsite.facts.definitions import Passing
from callsite.facts.flow import ANY_ITEM, CLEAN, Role, Share, Style
from callsite.languages.flow_builder import Scope
from callsite.languages.flow_lowering import Lowering, first, has_token, parts
from callsite.languages.typescript.lowering import JAVASCRIPT, TSX, TYPESCRIPT
from callsite.languages.typescript.parsing import parse_leniently

_NAMES = frozenset({"identifier", "shorthand_property_identifier_pattern"})
_WRAPPERS = frozenset({"parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression"})
_FIELDS = frozenset({"public_field_definition", "field_definition"})
_LENGTH = "length"

Binder = Callable[[Node, int], None]


class ScriptLowering(Lowering):
    CONSTANT = (
        "comment html_comment hash_bang_line number true false null undefined regex empty_statement debugger_statement "
        "type_alias_declaration interface_declaration ambient_declaration function_signature type_arguments jsx_text "
        "jsx_closing_element update_expression export_clause"
    )
    TRANSPARENT = (
        "expression_statement parenthesized_expression sequence_expression else_clause finally_clause "
        "non_null_expression type_assertion template_substitution spread_element jsx_expression computed_property_name"
    )

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._home = self.scope
        """Where `var` declares."""

    @classmethod
    def parse(cls, path: str, source: bytes) -> Node:
        if not path.endswith((".ts", ".mts", ".cts", ".tsx")):
            root = parse_leniently(JAVASCRIPT, source)
            if not root.has_error:
                return root
        return parse_leniently(TYPESCRIPT if path.endswith("ts") else TSX, source)

    def file(self, root: Node) -> None:
        if b"exports" in self._source:
            self.define(self.declare(flow.MODULE_VALUE), 0, self.build(()))
        self.last(root)

    # Names and assignments

    def on_identifier(self, node: Node) -> int:
        name = self.text(node)
        return self.read(flow.MODULE_VALUE if self._is_exports(name) else name, self.at(node))

    on_shorthand_property_identifier = on_this = on_meta_property = on_identifier

    def on_super(self, node: Node) -> int:
        return self.read("this", 0)

    def _is_exports(self, name: str) -> bool:
        return name in ("exports", flow.MODULE_VALUE) and not self.is_declared(name.partition(".")[0])

    def on_import_statement(self, node: Node) -> None:
        """Imported names are left to their sites."""

    on_import_alias = on_import_statement

    def on_export_statement(self, node: Node) -> None:
        declaration = node.child_by_field_name("declaration")
        exported = node.child_by_field_name("value") or (first(node) if has_token(node, "=") else None)
        if declaration:
            self._decorate(node, self.value(declaration))
        elif exported:
            name = "default" if has_token(node, "default") else flow.MODULE_VALUE
            self.define(self.declare(name), self.at(exported), self.value(exported))

    def on_lexical_declaration(self, node: Node) -> None:
        scope = self._home if node.type == "variable_declaration" else self.scope
        for declarator in parts(node):
            target, given = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
            if given or node.type != "variable_declaration" or self.text(target) not in scope.names:
                is_import = self.text(given).removeprefix("await ").startswith(("require(", "import("))
                self._bind_pattern(target, self.value(given), partial(self._declare, scope, is_import))

    on_variable_declaration = on_using_declaration = on_lexical_declaration

    def _declare(self, scope: Scope, is_import: bool, name: Node, value: int) -> None:
        variable = self.declare(self.text(name), scope)
        variable.imported = variable.imported or is_import
        self.define(variable, self.at(name), value)

    def _assign(self, name: Node, value: int) -> None:
        text = self.text(name)
        self.assign(flow.MODULE_VALUE if self._is_exports(text) else text, self.at(name), value)

    def _bind_pattern(self, target: Node | None, value: int, bind: Binder) -> None:
        if target is None:
            return
        kind = target.type
        if kind in _NAMES or (kind == "member_expression" and self._is_exports(self.text(target))):
            bind(target, value)
        elif kind in ("member_expression", "subscript_expression"):
            owner = self.field(target, "object")
            at, key, computed = self._member(target)
            self.store(at, owner, key, value, computed)
        elif kind in ("assignment_pattern", "object_assignment_pattern"):
            value = self.join([value, self.maybe(target.child_by_field_name("right"))])
            self._bind_pattern(target.child_by_field_name("left"), value, bind)
        elif kind == "object_pattern":
            for entry in parts(target):
                name = entry.child_by_field_name("key") or entry.child_by_field_name("left") or entry
                part = value if entry.type == "rest_pattern" else self.load(self.at(name), value, *self._property(name))
                self._bind_pattern(entry.child_by_field_name("value") or entry, part, bind)
        elif kind == "array_pattern":
            for position, entry in _positions(target):
                is_rest = entry.type == "rest_pattern"
                part = self.slice_of(value) if is_rest else self.load(self.at(entry), value, flow.item(position))
                self._bind_pattern(entry, part, bind)
        else:
            self._bind_pattern(first(target), value, bind)

    def on_assignment_expression(self, node: Node) -> int:
        value = self.field(node, "right")
        is_declaration = has_token(node, "using")
        bind = partial(self._declare, self.scope, False) if is_declaration else self._assign
        self._bind_pattern(node.child_by_field_name("left"), value, bind)
        return value

    def on_augmented_assignment_expression(self, node: Node) -> int:
        value = self.binary(node, self.text(node.child_by_field_name("operator"))[:-1], self.field(node, "left"))
        self._bind_pattern(node.child_by_field_name("left"), value, self._assign)
        return value

    # Expressions

    def on_string(self, node: Node) -> int:
        holes = [child for child in node.named_children if child.type == "template_substitution"]
        if holes:
            return self.derive(self.at(node), self.values(holes), flow.TEXT_OPERATOR)
        return self.literal(node, node.start_byte + 1, node.end_byte - 1)

    on_template_string = on_string

    def on_as_expression(self, node: Node) -> int:
        return self.value(first(node))

    on_satisfies_expression = on_instantiation_expression = on_as_expression

    def on_unary_expression(self, node: Node) -> int:
        value, is_arithmetic = self.last(node), self.text(node.child_by_field_name("operator")) in ("+", "-", "~")
        return self.derive(self.at(node), [value]) if is_arithmetic else CLEAN

    def on_ternary_expression(self, node: Node) -> int:
        return self.choice(node)

    def on_yield_expression(self, node: Node) -> int:
        at, value = self.at(node), self.last(node)
        if has_token(node, "*"):
            return self.join([self.produce(at, self.load(at, value, ANY_ITEM)), value])
        return self.produce(at, value)

    def _property(self, name: Node | None) -> tuple[str, int]:
        """Properties are items, since any of them can be reached by an index. An array's length is the exception."""
        if name is None or name.type in ("computed_property_name", "string", "number"):
            return self.key(name)
        text = self.text(name)
        return text if text == _LENGTH else flow.item(text), CLEAN

    def _member(self, node: Node) -> tuple[int, str, int]:
        name = node.child_by_field_name("property")
        if name:
            return self.at(name), *self._property(name)
        index = node.child_by_field_name("index")
        return self.at(index or node), *self.key(index)

    def on_member_expression(self, node: Node) -> int:
        if node.end_byte - node.start_byte == len(flow.MODULE_VALUE) and self._is_exports(self.text(node)):
            return self.read(flow.MODULE_VALUE, self.at(node))
        owner = self.field(node, "object")
        at, key, computed = self._member(node)
        return self.load(at, owner, key, computed, Share.NONE if key == _LENGTH else Share.FULL)

    on_subscript_expression = on_member_expression

    def on_array(self, node: Node) -> int:
        items = dict(_positions(node))
        slots = (items.get(position) for position in range(max(items, default=-1) + 1))
        return self.sequence([(self.value(item), item is not None and item.type == "spread_element") for item in slots])

    def on_object(self, node: Node) -> int:
        itself = self.emit(flow.COPY, 0, [])
        entries: list[tuple[str | None, str | None, int]] = []
        for entry in parts(node):
            if entry.type == "spread_element":
                entries.append((None, None, self.last(entry)))
                continue
            name = entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry
            key, computed = self._property(name)
            if entry.type != "method_definition":
                value = self.value(entry.child_by_field_name("value") or entry)
            else:
                value = self._function(entry, name, owner=itself)
                if has_token(entry, "get") or has_token(entry, "set"):
                    value = self.call(self.at(name), Style.IMPLICIT, "", value, [self.load(0, itself, key)])
            entries += [(None, ANY_ITEM, computed), (None, key, value)]
        self.widen(itself, self.build(entries))
        return itself

    def on_call_expression(self, node: Node) -> int:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor") or node
        style = Style.NEW if node.type == "new_expression" else 0
        while callee.type in _WRAPPERS:
            callee = first(callee) or node
        given = node.child_by_field_name("arguments")
        if callee.type == "super":
            return self.call(self.at(callee), Style.METHOD | Style.SUPER, "", self.value(callee), *self._given(given))
        if callee.type in ("member_expression", "subscript_expression") and not style:
            owner = callee.child_by_field_name("object")
            style = Style.METHOD | (Style.SUPER if owner and owner.type == "super" else 0)
            receiver = self.value(owner)
            at, key, computed = self._member(callee)
            if key != ANY_ITEM:
                return self.call(at, style, key.removeprefix(ANY_ITEM), receiver, *self._given(given))
            return self.call(at, 0, "", self.load(0, receiver, key, computed), *self._given(given))
        named = callee.child_by_field_name("property") or callee
        name = self.text(named) if named.child_count == 0 else ""
        if name in ("require", "import") and (first(given) or node).type == "string":
            return self.emit(flow.NAME, self.at(first(given) or node), flow.IMPORTED, [])
        target = self.value(callee)
        arguments, labels = self._given(given)
        if name == "eval":
            arguments, labels = [*arguments, self.everything()], [*labels, ""]
        return self.call(self.at(named), style, name, target, arguments, labels)

    on_new_expression = on_call_expression

    def _given(self, arguments: Node | None) -> tuple[list[int], list[str]]:
        nodes = parts(arguments)
        if arguments and arguments.type == "template_string":
            return [CLEAN, *self.values(node for node in nodes if node.type == "template_substitution")], []
        return self.values(nodes), [flow.SPREAD if node.type == "spread_element" else "" for node in nodes]

    def on_jsx_element(self, node: Node) -> int:
        tag = node.child_by_field_name("open_tag") or node
        entries: list[tuple[str | None, str | None, int]] = []
        for attribute in tag.children_by_field_name("attribute"):
            key = flow.item(self.text(first(attribute))) if attribute.type == "jsx_attribute" else None
            entries.append((None, key, self.join(self.values(parts(attribute)[1 if key else 0 :]))))
        if tag is not node:
            entries += [(None, flow.item("children"), child) for child in self.values(parts(node)[1:])]
        properties, name = self.build(entries), tag.child_by_field_name("name")
        if name is None or self.text(name)[:1].islower():
            return self.derive(self.at(node), [properties])
        named = name.child_by_field_name("property") or name
        return self.call(self.at(named), 0, self.text(named), self.value(name), [properties])

    on_jsx_self_closing_element = on_jsx_element

    # Statements

    def on_statement_block(self, node: Node) -> None:
        self.scoped(node)

    def on_if_statement(self, node: Node) -> None:
        self.choice(node)

    def on_labeled_statement(self, node: Node) -> None:
        self.labelled(self.text(node.child_by_field_name("label")), node.child_by_field_name("body"))

    def on_for_statement(self, node: Node) -> None:
        label = self.take_label()
        with self.block():
            self.field(node, "initializer")
            test, body, step = (self.later(node, name) for name in ("condition", "body", "increment"))
            self.loop(test, body, step=step, label=label)

    def on_for_in_statement(self, node: Node) -> None:
        label, kind = self.take_label(), self.text(node.child_by_field_name("kind"))
        items = self.field(node, "right")
        if has_token(node, "in"):
            items = self.call(self.at(node), Style.METHOD, "keys", items)
        element = self.load(self.at(node), items, ANY_ITEM)

        def body() -> None:
            with self.block():
                bind = partial(self._declare, self._home if kind == "var" else self.scope, False)
                self._bind_pattern(node.child_by_field_name("left"), element, bind if kind else self._assign)
                self.field(node, "body")

        self.loop(lambda: None, body, label=label)

    def on_switch_statement(self, node: Node) -> None:
        self.field(node, "value")
        cases = parts(node.child_by_field_name("body"))
        with self.block():
            self.cases(
                (
                    (self.later(case, "value"), partial(self.values, case.children_by_field_name("body")))
                    for case in cases
                ),
                has_default=any(case.type == "switch_default" for case in cases),
            )

    def on_try_statement(self, node: Node) -> None:
        clause, final = node.child_by_field_name("handler"), node.child_by_field_name("finalizer")

        def handler(caught: int) -> None:
            assert clause
            with self.block():
                bind = partial(self._declare, self.scope, False)
                self._bind_pattern(clause.child_by_field_name("parameter"), caught, bind)
                self.field(clause, "body")

        finish = partial(self.value, final) if final else None
        self.attempt(self.later(node, "body"), [handler] if clause else [], catches_all=bool(clause), final=finish)

    def on_with_statement(self, node: Node) -> None:
        self.gap = "a `with` statement hides what its names mean"
        self.last(node)

    # Definitions

    def on_internal_module(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        with self.block(shared=True):
            self.values(parts(body))

    on_module = on_internal_module

    def on_enum_declaration(self, node: Node) -> None:
        with self.block(shared=True):
            for member in parts(node.child_by_field_name("body")):
                name = member.child_by_field_name("name") or member
                self._declare(self.scope, False, name, self.field(member, "value"))

    def on_function_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name") or node
        value = self._function(node, name, hoisted=True)
        self._declare(self.scope if self.scope.shared else self._home, False, name, value)
        return value

    on_generator_function_declaration = on_function_declaration

    def on_function_expression(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        with self.block():
            value = self._function(node, name)
            if name:
                self._declare(self.scope, False, name, value)
        return value

    on_arrow_function = on_generator_function = on_function_expression

    def _function(self, node: Node, name: Node | None, role: int = 0, *, hoisted: bool = False, owner: int = 0) -> int:
        def body() -> None:
            self._home = self.scope
            if node.type != "arrow_function":
                self.receiver("this", self.at(name or node))
                self.widen(self.frame.locals[self.declare("this")], owner)
            self._parameters(node)
            inner = node.child_by_field_name("body")
            if inner and inner.type == "statement_block":
                self.last(inner)
            elif inner:
                self.give_back(self.at(inner), self.value(inner))
            if has_token(node, "async"):
                # What it throws rejects its promise, which `catch` and `await` open.
                self.may_give_back(0, self.build([(None, flow.THROWN_IN, self.frame.raised)]))

        outer = self._home
        value = self.routine(self.text(name), self.span(node, name), body, role, hoisted=hoisted)
        self._home = outer
        return value

    def on_await_expression(self, node: Node) -> int:
        value = self.last(node)
        self.may_throw(self.at(node), self.load(0, value, flow.THROWN_IN, share=Share.NONE))
        return value

    def _parameters(self, function: Node) -> None:
        only = function.child_by_field_name("parameter")
        inputs = []
        for declared in [only] if only else parts(function.child_by_field_name("parameters")):
            pattern = declared.child_by_field_name("pattern") or declared
            if pattern.type != "this":
                is_rest = pattern.type == "rest_pattern"
                inputs.append(self.parameter("", self.at(pattern), Passing.REST if is_rest else Passing.POSITION))
                value = self.join([inputs[-1], self.field(declared, "value")])
                self._bind_pattern(pattern, value, partial(self._declare, self.scope, False))
                if any(child.type in ("accessibility_modifier", "readonly") for child in declared.children):
                    self.store(self.at(pattern), self.frame.receiver, flow.item(self.text(pattern)), value)
        if self.frame.receiver and self._source.find(b"arguments", function.start_byte, function.end_byte) >= 0:
            inputs.append(self.parameter("", self.at(function), Passing.REST))
            everything = self.sequence((value, value == inputs[-1]) for value in inputs)
            self.define(self.declare("arguments"), 0, everything)

    def on_class_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        value = self.emit(flow.DEFINED, self.at(name or node))
        members = parts(node.child_by_field_name("body"))
        if name and node.type != "class":
            self._declare(self.scope, False, name, value)
        fields = [member for member in members if member.type in _FIELDS and not has_token(member, "static")]
        if fields:
            self.routine("", self.span(node, name), partial(self._initialize, fields), Role.INITIALIZER)
        with self.block():
            self.define(self.declare("this"), 0, value)
            decorators: list[Node] = []
            for member in members:
                if member.type == "decorator":
                    decorators.append(member)
                elif member not in fields:
                    self._class_member(member, decorators)
                    decorators = []
        self._decorate(node, value)
        return value

    on_class = on_abstract_class_declaration = on_class_declaration

    def _initialize(self, fields: list[Node]) -> None:
        self.receiver("this", 0)
        for member in fields:
            name = member.child_by_field_name("name") or member.child_by_field_name("property") or member
            if member.child_by_field_name("value"):
                self.store(self.at(name), self.frame.receiver, self._property(name)[0], self.field(member, "value"))

    def _class_member(self, member: Node, decorators: list[Node]) -> None:
        name = member.child_by_field_name("name") or member.child_by_field_name("property")
        if member.type == "method_definition":
            role = Role.GETTER if has_token(member, "get") else Role.SETTER if has_token(member, "set") else 0
            role |= Role.CONSTRUCTOR if self.text(name) == "constructor" else 0
            role |= Role.CLASS_RECEIVER if has_token(member, "static") else 0
            function = self._function(member, name, role)
            self._decorate(member, function, decorators)
        elif member.type in _FIELDS and name:
            # A static field is reached through its class, and never by its bare name.
            statics = Scope(None, self.frame, shared=True)
            self._declare(statics, False, name, self.field(member, "value"))
        elif member.type == "class_static_block":
            self.field(member, "body")

    def _decorate(self, node: Node, value: int, before: list[Node] | None = None) -> None:
        for decorator in [*(before or ()), *node.children_by_field_name("decorator")]:
            self.call(self.at(decorator), Style.DECORATOR, "", self.value(first(decorator)), [value])


def _positions(array: Node) -> list[tuple[int, Node]]:
    """The items of an array or its pattern, which may have holes, by their index."""
    found, position = [], 0
    for child in array.children:
        if child.type == ",":
            position += 1
        elif child.is_named and not child.is_extra:
            found.append((position, child))
    return found
