"""Lowers Go to the flow form. A pointer is lowered as the value that it points at."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from callsite.facts import flow
from callsite.facts.definitions import Passing
from callsite.facts.flow import ANY_ITEM, CLEAN, Share, Style
from callsite.languages.flow_builder import Variable
from callsite.languages.flow_lowering import Lowering, first, has_token, parser, parts
from callsite.languages.go.parsing import parse

_COLLECTIONS = frozenset({"slice_type", "array_type", "implicit_length_array_type", "map_type"})


class GoLowering(Lowering):
    CONSTANT = (
        "comment package_clause import_declaration int_literal float_literal imaginary_literal rune_literal true false "
        "nil iota empty_statement inc_statement dec_statement fallthrough_statement slice_type array_type map_type "
        "channel_type pointer_type function_type interface_type type_identifier qualified_type generic_type"
    )
    TRANSPARENT = (
        "expression_statement parenthesized_expression statement_list var_declaration var_spec_list const_declaration "
        "literal_element variadic_argument go_statement defer_statement"
    )

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._results: list[Variable] = []

    @classmethod
    def parse(cls, path: str, source: bytes) -> Node:
        return parse(source + b"\n", lambda code: parser("tree_sitter_go").parse(code).root_node)

    def on_identifier(self, node: Node) -> int:
        return self.name(node)

    def on_type_declaration(self, node: Node) -> None:
        for declared in parts(node):
            self.value(declared.child_by_field_name("type") if declared.type == "type_spec" else None)

    def on_struct_type(self, node: Node) -> None:
        for member in parts(first(node)):
            declared = member.child_by_field_name("type")
            if member.child_by_field_name("name") is None:
                self.embedded.append(self.text(declared).partition("[")[0].rpartition(".")[2])
            elif declared and declared.type == "struct_type":
                self.on_struct_type(declared)

    # Assignments

    def on_var_spec(self, node: Node) -> None:
        names = [name for name in node.children_by_field_name("name") if name.is_named]
        for name, value in zip(names, self._assigned(names, node.child_by_field_name("value")), strict=False):
            self._declare(name, value)

    on_const_spec = on_var_spec

    def on_short_var_declaration(self, node: Node) -> None:
        targets = parts(node.child_by_field_name("left"))
        operator = self.text(node.child_by_field_name("operator"))
        values = self._assigned(targets, node.child_by_field_name("right"))
        if operator not in ("", "="):
            values = [self.derive(self.at(node), [*self.values(targets), *values], operator[:-1])]
        self._bind_all(node, targets, values)

    on_assignment_statement = on_receive_statement = on_short_var_declaration

    def _bind_all(self, statement: Node, targets: list[Node], values: list[int]) -> None:
        bind = self._declare if has_token(statement, ":=") else self._assign
        for target, value in zip(targets, values, strict=False):
            bind(target, value)

    def _assigned(self, targets: list[Node], right: Node | None) -> list[int]:
        given = parts(right) if right and right.type == "expression_list" else [right] if right else []
        values = self.values(given)
        if len(values) != 1 or len(targets) == 1:
            return values or [CLEAN] * len(targets)
        if given[0].type not in ("call_expression", "type_conversion_expression"):
            return [values[0], CLEAN]
        return [
            self.load(0, values[0], flow.item(position), share=_share(self.text(target)) if position else Share.FULL)
            for position, target in enumerate(targets)
        ]

    def _declare(self, name: Node, value: int) -> None:
        """`:=` assigns to a variable that its own block already has."""
        text = self.text(name)
        if text != "_":
            self.define(self.in_this_block(text) or self.shadow(text), self.at(name), value)

    def _assign(self, target: Node, value: int) -> None:
        kind = target.type
        if kind == "identifier":
            if self.text(target) != "_":
                self.assign(self.text(target), self.at(target), value)
        elif kind == "selector_expression":
            name = target.child_by_field_name("field") or target
            self.store(self.at(name), self.field(target, "operand"), self.text(name), value)
        elif kind == "index_expression":
            key, computed = self.key(target.child_by_field_name("index"))
            self.store(self.at(target), self.field(target, "operand"), key, value, computed)
        elif kind == "parenthesized_expression":
            self._assign(first(target) or target, value)
        else:
            self.store(self.at(target), self.value(target), None, value)

    def on_send_statement(self, node: Node) -> None:
        self.store(self.at(node), self.field(node, "channel"), ANY_ITEM, self.field(node, "value"))

    # Expressions

    def on_interpreted_string_literal(self, node: Node) -> int:
        return self.literal(node, node.start_byte + 1, node.end_byte - 1)

    on_raw_string_literal = on_interpreted_string_literal

    def on_unary_expression(self, node: Node) -> int:
        operator, operand = self.text(node.child_by_field_name("operator")), node.child_by_field_name("operand")
        if operator == "&" and operand and operand.type == "identifier":
            return self.address(self.text(operand), self.at(operand))
        value = self.value(operand)
        return self.load(self.at(node), value, ANY_ITEM) if operator == "<-" else CLEAN if operator == "!" else value

    def on_selector_expression(self, node: Node) -> int:
        name = node.child_by_field_name("field") or node
        return self.load(self.at(name), self.field(node, "operand"), self.text(name))

    def on_index_expression(self, node: Node) -> int:
        return self.load(self.at(node), self.field(node, "operand"), *self.key(node.child_by_field_name("index")))

    def on_slice_expression(self, node: Node) -> int:
        owner = self.values(node.named_children)[0]
        # It shares its items with the owner, but at other indexes.
        self.store(0, owner, None, self.slice_of(owner))
        return owner

    def on_type_assertion_expression(self, node: Node) -> int:
        return self.field(node, "operand")

    def on_type_instantiation_expression(self, node: Node) -> int:
        return self._named(node.child_by_field_name("type"))[1]

    def on_type_conversion_expression(self, node: Node) -> int:
        declared, operand = node.child_by_field_name("type"), self.field(node, "operand")
        if declared is None or declared.type != "generic_type":
            return operand
        # The grammar cannot tell `Type[T](x)` from `function[T](x)` or `table[key](x)`.
        name, callee = self._named(declared)
        callee = self.join([callee, self.load(0, callee, ANY_ITEM)])
        return self.call(self.at(name), 0, self.text(name), callee, [operand])

    def _named(self, declared: Node | None) -> tuple[Node, int]:
        """The last token of a name that is written as a type, and its value."""
        assert declared
        if declared.type == "generic_type":
            return self._named(declared.child_by_field_name("type"))
        if declared.type != "qualified_type":
            return declared, self.name(declared)
        package, name = parts(declared)
        return name, self.load(self.at(name), self.name(package), self.text(name))

    def on_composite_literal(self, node: Node) -> int:
        declared, body = node.child_by_field_name("type"), node.child_by_field_name("body") or node
        if declared is None or declared.type in _COLLECTIONS:
            return self.build((None, key or ANY_ITEM, value) for key, value in self._elements(body, is_map=True))
        if declared.type == "struct_type":
            self.on_struct_type(declared)
            return self.on_literal_value(body)
        name, target = self._named(declared)
        elements = self._elements(body, is_map=False)
        values, labels = [value for _, value in elements], [key for key, _ in elements]
        return self.call(self.at(name), Style.NEW, self.text(name), target, values, labels)

    def on_literal_value(self, node: Node) -> int:
        return self.build((None, key or flow.ANYWHERE, value) for key, value in self._elements(node, is_map=False))

    def _elements(self, body: Node, *, is_map: bool) -> list[tuple[str, int]]:
        elements = []
        for element in parts(body):
            name = first(element.child_by_field_name("key"))
            if name is None:
                elements.append(("", self.value(element)))
                continue
            if name.type == "identifier" and not is_map:
                key = self.text(name)
            else:
                key, computed = self.key(name)
                elements.append((ANY_ITEM, computed))
            elements.append((key, self.field(element, "value")))
        return elements

    def on_call_expression(self, node: Node) -> int:
        callee, given = node.child_by_field_name("function") or node, parts(node.child_by_field_name("arguments"))
        labels = [flow.SPREAD if argument.type == "variadic_argument" else "" for argument in given]
        if callee.type == "selector_expression":
            name, receiver = callee.child_by_field_name("field") or callee, self.field(callee, "operand")
            return self.call(self.at(name), Style.METHOD, self.text(name), receiver, self.values(given), labels)
        word = self.text(callee) if callee.type == "identifier" else ""
        if word == "panic":
            self.throw(self.at(node), self.join(self.values(given)))
            return CLEAN
        if word == "recover":
            outer = self.frame.parent
            return outer.raised if outer and outer.parent else self.emit(flow.NAME, 0, flow.IN_FLIGHT, [])
        return self.call(self.at(callee), 0, word, self.value(callee), self.values(given), labels)

    # Statements

    def on_block(self, node: Node) -> None:
        self.scoped(node)

    def on_if_statement(self, node: Node) -> None:
        self.choice(node)

    def on_goto_statement(self, node: Node) -> None:
        self.frame.jumps = True

    def on_labeled_statement(self, node: Node) -> None:
        self.labelled(self.text(first(node)), [*parts(node), None][1])

    def on_return_statement(self, node: Node) -> None:
        given = first(node)
        if self._results:
            names = [node] * len(self._results)
            for variable, value in zip(self._results, self._assigned(names, given) if given else (), strict=False):
                self.define(variable, 0, value)
            values = [self.frame.locals[variable] for variable in self._results]
        else:
            values = self.values(parts(given))
        result = values[0] if len(values) == 1 else self.sequence((value, False) for value in values)
        self.give_back(self.at(node), result if values else CLEAN)

    def on_for_statement(self, node: Node) -> None:
        label, head = self.take_label(), parts(node)[0]
        body = self.later(node, "body")
        with self.block():
            if head.type == "range_clause":
                self.loop(lambda: None, partial(self._round, head, self.field(head, "right"), body), label=label)
            elif head.type == "for_clause":
                self.field(head, "initializer")
                self.loop(self.later(head, "condition"), body, step=self.later(head, "update"), label=label)
            else:
                is_endless = head.type == "block"
                self.loop(partial(self.value, None if is_endless else head), body, label=label, endless=is_endless)

    def _round(self, head: Node, items: int, body: Callable[[], int]) -> None:
        at, targets = self.at(head), parts(head.child_by_field_name("left"))
        element = self.load(at, items, ANY_ITEM)
        # A lone variable is a channel's item, or else an index. Beside another it is an index, or a map's key.
        key = element if len(targets) == 1 else self.load(at, items, flow.ANY_KEY, share=Share.DOUBTFUL)
        self._bind_all(head, targets, [key, element])
        body()

    def on_expression_switch_statement(self, node: Node) -> None:
        cases = [child for child in parts(node) if child.type.endswith("_case")]
        with self.block():
            self.field(node, "initializer")
            subject = self.field(node, "value")
            for alias in parts(node.child_by_field_name("alias")):
                self.define(self.shadow(self.text(alias)), self.at(alias), subject)
            has_default = any(case.type == "default_case" for case in cases)
            self.cases(
                ((self.later(case, "value"), partial(self._case, case)) for case in cases), has_default=has_default
            )

    on_type_switch_statement = on_select_statement = on_expression_switch_statement

    def _case(self, case: Node) -> None:
        statements = [each for child in parts(case) if child.type == "statement_list" for each in parts(child)]
        with self.block():
            self.field(case, "communication")
            self.values(statements)
        if self.frame.is_live and not any(each.type == "fallthrough_statement" for each in statements):
            self.leave()

    # Functions

    def on_function_declaration(self, node: Node) -> int:
        name, outer = node.child_by_field_name("name"), self._results
        if node.child_by_field_name("body") is None:
            return CLEAN
        value = self.routine(self.text(name), self.span(node, name), partial(self._function, node))
        self._results = outer
        return value

    on_method_declaration = on_func_literal = on_function_declaration

    def _function(self, node: Node) -> None:
        for declared in parts(node.child_by_field_name("receiver")):
            self.receiver(self.text(declared.child_by_field_name("name")), self.at(declared))
        for declared in parts(node.child_by_field_name("parameters")):
            passing = Passing.REST if declared.type == "variadic_parameter_declaration" else Passing.POSITION
            for name in _names(declared) or [declared]:
                self.define(self.declare(self.text(name)), 0, self.parameter("", self.at(name), passing))
        results = [name for each in parts(node.child_by_field_name("result")) for name in _names(each)]
        self._results = [
            self.declare(f"_{n}" if self.text(name) == "_" else self.text(name)) for n, name in enumerate(results)
        ]
        for variable in self._results:
            self.define(variable, 0, CLEAN)
        self.values(parts(node.child_by_field_name("body")))
        if self._results and self._source.find(b"recover()", node.start_byte, node.end_byte) >= 0:
            # After a panic it returns whatever its results held at that moment.
            held = [self.join(variable.assignments) for variable in self._results]
            self.may_give_back(0, held[0] if len(held) == 1 else self.sequence((value, False) for value in held))


def _names(declaration: Node) -> list[Node]:
    is_parameter = declaration.type.endswith("parameter_declaration")
    return [name for name in declaration.children_by_field_name("name") if name.is_named] if is_parameter else []


def _share(name: str) -> int:
    """By convention, a later result is an error or a flag if it is named so."""
    return Share.NONE if name == "ok" else Share.DOUBTFUL if "err" in name.lower() else Share.FULL
