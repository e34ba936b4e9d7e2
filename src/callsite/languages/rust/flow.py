"""Lowers Rust to the flow form. A reference, a `Some` and an `Ok` are what they hold, and an `Err` is a part."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import partial

from tree_sitter import Node

from callsite.facts import flow
from callsite.facts.flow import ANY_ITEM, CLEAN, THROWN_IN, Share, Style
from callsite.languages.flow_builder import Scope
from callsite.languages.flow_lowering import Lowering, first, has_token, parser, parts
from callsite.languages.rust.parsing import parse

_CONVERSIONS = {"into": "from", "try_into": "try_from", "parse": "from_str", "collect": "from_iter"}
"""The methods of the library that call a function of the project, which only the wanted type chooses."""
_CAPTURE = re.compile(rb"\{\{|\{([A-Za-z_]\w*)[:}]")
_STATIC_REF = re.compile(rb"(?<=\bstatic )ref\b")
_QUOTING = frozenset({"stringify", "cfg", "line", "file", "column", "module_path", "include_str", "include_bytes"})
_DIVERGING = frozenset({"panic", "unreachable", "todo", "unimplemented"})
_FORMATTING = frozenset({"format", "format_args", "concat"})
_RETURNING = frozenset({"bail", "ensure"})


class RustLowering(Lowering):
    CONSTANT = (
        "line_comment block_comment use_declaration attribute_item inner_attribute_item struct_item enum_item "
        "union_item type_item associated_type extern_crate_declaration foreign_mod_item function_signature_item "
        "integer_literal float_literal boolean_literal char_literal unit_expression empty_statement label lifetime "
        "mutable_specifier shebang"
    )
    TRANSPARENT = (
        "parenthesized_expression unsafe_block const_block await_expression else_clause declaration_list let_chain"
    )

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._line_starts = [0, *(found.end() for found in re.finditer(b"\n", source))]

    @classmethod
    def parse(cls, path: str, source: bytes) -> Node:
        return parse(source, lambda code: parser("tree_sitter_rust").parse(code).root_node)

    def at(self, node: Node) -> int:
        return self._place(node.start_byte)

    def span(self, node: Node, name: Node | None = None) -> tuple[int, int, int]:
        return self.at(name or node), self.at(node), self._place(node.end_byte)

    def _place(self, offset: int) -> int:
        """By the offset, since a macro's arguments are parsed apart, and their nodes do not know their lines."""
        line = bisect_right(self._line_starts, offset)
        column = offset - self._line_starts[line - 1]
        return flow.place(line, (column if self._is_ascii else self._code_points(offset, column)) + 1)

    # Items

    def on_mod_item(self, node: Node) -> None:
        self.field(node, "body")

    on_impl_item = on_trait_item = on_mod_item

    def on_const_item(self, node: Node) -> None:
        name = node.child_by_field_name("name") or node
        variable = self.declare(self.text(name), Scope(None, self.frame, shared=True))
        self.define(variable, self.at(name), self.field(node, "value"))
        if self.frame.parent:
            self.define(self.shadow(self.text(name)), 0, variable.assignments[0])

    on_static_item = on_const_item

    def on_macro_definition(self, node: Node) -> None:
        self.gap = f"the body of the macro `{self.text(node.child_by_field_name('name'))}` is not followed"

    def on_function_item(self, node: Node) -> int:
        def body() -> None:
            for declared in parts(node.child_by_field_name("parameters")):
                pattern = declared.child_by_field_name("pattern") if declared.type == "parameter" else declared
                if declared.type == "self_parameter" or (pattern and pattern.type == "self"):
                    self.receiver("self", self.at(declared))
                elif declared.type != "attribute_item":
                    self._match(pattern, self.parameter("", self.at(declared)))
            self.may_give_back(self.at(parts(block)[-1] if parts(block) else block), self.value(block))

        name, block = node.child_by_field_name("name"), node.child_by_field_name("body") or node
        value = self.routine(self.text(name), self.span(node, name), body)
        return CLEAN if name else value

    def on_closure_expression(self, node: Node) -> int:
        def body() -> None:
            for declared in (node.child_by_field_name("parameters") or node).children[1:-1]:
                if declared.type != "," and not declared.is_extra:
                    pattern = declared.child_by_field_name("pattern") if declared.type == "parameter" else declared
                    self._match(pattern, self.parameter("", self.at(declared)))
            self.may_give_back(self.at(node), self.field(node, "body"))

        return self.routine("", self.span(node), body)

    def on_async_block(self, node: Node) -> int:
        """It has a `return` of its own, so it is a function that is called at once."""
        function = self.routine("", self.span(node), lambda: self.may_give_back(self.at(node), self.last(node)))
        return self.call(self.at(node), 0, "", function)

    # Patterns and assignments

    def on_let_declaration(self, node: Node) -> None:
        value = self.field(node, "value")
        self.maybe(node.child_by_field_name("alternative"))
        self._match(node.child_by_field_name("pattern"), value)

    on_let_condition = on_let_declaration

    def _match(self, pattern: Node | None, value: int, *, is_further: bool = False) -> None:
        """With `is_further` it is a later option of an or-pattern, whose variables the first has made."""
        if pattern is None:
            return
        kind, bind = pattern.type, partial(self._match, is_further=is_further)
        if kind in ("identifier", "shorthand_field_identifier"):
            if is_further and (variable := self.in_this_block(self.text(pattern))):
                self.define(variable, self.at(pattern), self.join([self.name(pattern), value]))
            elif not self.text(pattern)[:1].isupper():
                self.define(self.shadow(self.text(pattern)), self.at(pattern), value)
        elif kind in ("tuple_pattern", "slice_pattern", "tuple_struct_pattern"):
            self._match_items(pattern, value, is_further)
        elif kind == "field_pattern":
            name = pattern.child_by_field_name("name") or pattern
            bind(pattern.child_by_field_name("pattern") or name, self.load(self.at(name), value, self._key(name)))
        elif kind == "or_pattern":
            for position, option in enumerate(parts(pattern)):
                self._match(option, value, is_further=is_further or position > 0)
        elif kind not in ("scoped_identifier", "range_pattern"):
            for part in parts(pattern):
                bind(part, value)

    def _match_items(self, pattern: Node, value: int, is_further: bool) -> None:
        variant = pattern.child_by_field_name("type")
        name = self.text(variant).rpartition("::")[2]
        items = [
            one for one in pattern.children if (one.is_named or one.type == "_") and one != variant and not one.is_extra
        ]
        is_placed = not any(".." in self.text(item) for item in items)
        for position, item in enumerate(items):
            if name in ("Some", "Ok", "Err"):
                part = self._error_of(value) if name == "Err" else value
            elif item.type == "captured_pattern" and self.text(item).endswith(".."):
                part = self.slice_of(value)
            else:
                part = self.load(0, value, flow.item(position) if is_placed else ANY_ITEM)
            self._match(item, part, is_further=is_further)

    def _error_of(self, result: int) -> int:
        return self.load(0, result, THROWN_IN, share=Share.DOUBTFUL)

    def _key(self, name: Node) -> str:
        return flow.item(self.text(name)) if self.text(name).isdigit() else self.text(name)

    def on_assignment_expression(self, node: Node) -> None:
        target, value = node.child_by_field_name("left") or node, self.field(node, "right")
        if node.type == "compound_assignment_expr":
            value = self.derive(self.at(node), [self.value(target), value], self.text(node.children[1])[:-1])
        self._assign(target, value)

    on_compound_assignment_expr = on_assignment_expression

    def _assign(self, target: Node, value: int) -> None:
        if target.type in ("identifier", "scoped_identifier"):
            token = target.child_by_field_name("name") or target
            self.assign(self.text(token), self.at(token), value)
        elif target.type == "field_expression":
            name = target.child_by_field_name("field") or target
            self.store(self.at(name), self.field(target, "value"), self._key(name), value)
        elif target.type == "index_expression":
            owner, (key, computed) = self.value(first(target)), self.key(parts(target)[-1])
            self.store(self.at(target), owner, key, value, computed)
        elif target.type in ("tuple_expression", "array_expression"):
            for part in parts(target):
                self._assign(part, self.load(0, value, ANY_ITEM))
        else:
            self.store(self.at(target), self.value(target), None, value)

    # Expressions

    def on_identifier(self, node: Node) -> int:
        return CLEAN if self.text(node) in ("None", "_") else self.name(node)

    on_self = on_identifier

    def on_scoped_identifier(self, node: Node) -> int:
        token = _last_name(node)
        return self.emit(flow.NAME, self.at(token), self.text(token), [])

    def on_generic_function(self, node: Node) -> int:
        return self.field(node, "function")

    def on_string_literal(self, node: Node) -> int:
        start = self._source.index(b'"', node.start_byte) + 1
        return self.literal(node, start, max(start, self._source.rindex(b'"', node.start_byte, node.end_byte)))

    on_raw_string_literal = on_string_literal

    def on_reference_expression(self, node: Node) -> int:
        operand = node.child_by_field_name("value")
        if operand and operand.type == "identifier" and has_token(node, "mutable_specifier"):
            return self.address(self.text(operand), self.at(operand))
        return self.value(operand)

    def on_type_cast_expression(self, node: Node) -> int:
        return self.field(node, "value")

    def on_unary_expression(self, node: Node) -> int:
        return self.last(node)

    def on_field_expression(self, node: Node) -> int:
        name = node.child_by_field_name("field") or node
        return self.load(self.at(name), self.field(node, "value"), self._key(name))

    def on_index_expression(self, node: Node) -> int:
        owner, index = self.value(first(node)), parts(node)[-1]
        if index.type != "range_expression":
            return self.load(self.at(node), owner, *self.key(index))
        self.value(index)
        # It shares its items with the owner, but at other indexes.
        self.store(0, owner, None, self.slice_of(owner))
        return owner

    def on_tuple_expression(self, node: Node) -> int:
        values = self.values(parts(node))
        if node.child_by_field_name("length"):
            return self.build([(None, ANY_ITEM, values[0])])
        return self.sequence((value, False) for value in values)

    on_array_expression = on_tuple_expression

    def on_struct_expression(self, node: Node) -> int:
        values, labels, bases = [], [], []
        for given in parts(node.child_by_field_name("body")):
            if given.type == "base_field_initializer":
                bases.append(self.last(given))
            elif given.type != "attribute_item":
                labels.append(self._key(given.child_by_field_name("field") or parts(given)[-1]))
                values.append(self.value(parts(given)[-1]))
        name = node.child_by_field_name("name") or node
        made = self.call(self.at(_last_name(name)), Style.NEW, "", self.on_scoped_identifier(name), values, labels)
        return self.join([made, *bases])

    def on_call_expression(self, node: Node) -> int:
        callee = node.child_by_field_name("function") or node
        callee = callee.child_by_field_name("function") or callee if callee.type == "generic_function" else callee
        given = [one for one in parts(node.child_by_field_name("arguments")) if one.type != "attribute_item"]
        if callee.type == "field_expression":
            token, receiver = callee.child_by_field_name("field") or callee, self.field(callee, "value")
            at, name = self.at(token), self.text(token)
            if name in _CONVERSIONS:
                self._may_convert(at, _CONVERSIONS[name], receiver)
            return self.call(at, Style.METHOD, name, receiver, self.values(given))
        is_named = callee.type in ("identifier", "scoped_identifier")
        token = _last_name(callee) if is_named else callee
        name = self.text(token) if is_named else ""
        if name in ("Some", "Ok", "Err") and len(given) == 1:
            value = self.value(given[0])
            return self.build([(None, THROWN_IN, value)]) if name == "Err" else value
        # By convention, a name in camel case is that of a tuple struct or of a variant.
        is_made = name[:1].isupper() and (len(name) == 1 or not name.isupper()) and b"non_snake" not in self._source
        labels = [flow.item(position) for position in range(len(given))] if is_made else []
        style = Style.NEW if is_made else 0
        return self.call(self.at(token), style, name, self.value(callee), self.values(given), labels)

    def _may_convert(self, at: int, function: str, value: int) -> None:
        self.call(at, Style.METHOD | Style.IMPLICIT, function, self.emit(flow.NAME, 0, "<wanted type>", []), [value])

    def on_try_expression(self, node: Node) -> int:
        value = self.last(node)
        error = self._error_of(value)
        self._may_convert(self.at(node), "from", error)
        self.may_give_back(self.at(node), self.build([(None, THROWN_IN, error)]))
        return value

    # Macros

    def on_macro_invocation(self, node: Node) -> int:
        token, tokens = _last_name(node.children[0]), node.children[-1]
        name, at = self.text(token), self.at(token)
        if name in _QUOTING:
            return CLEAN
        if name == "matches":
            return self._matches(tokens)
        values = self._macro_arguments(name, tokens)
        if name == "vec":
            return self.build((None, ANY_ITEM, value) for value in values)
        values += self._captures(tokens)
        if name in _FORMATTING:
            return self.derive(at, values, flow.TEXT_OPERATOR)
        result = self.call(at, 0, f"{name}!", self.emit(flow.NAME, at, f"{name}!", []), values)
        if name in _RETURNING:
            self.may_give_back(at, self.build([(None, THROWN_IN, self.derive(at, values))]))
        self.frame.is_live &= name not in _DIVERGING
        return result

    def _macro_arguments(self, name: str, tokens: Node) -> list[int]:
        code = self._source[tokens.start_byte + 1 : tokens.end_byte - 1]
        if array := self._fragment(b"[", code, b"];", tokens):
            given = [one for one in parts(array) if one.type != "attribute_item"]
            named = (one.child_by_field_name("right") if one.type == "assignment_expression" else one for one in given)
            return [self.value(one) for one in named]
        if block := self._fragment(b"{", _STATIC_REF.sub(b"   ", code), b"}", tokens):
            return [self.last(block)]
        self.gap = f"the arguments of `{name}!` are not expressions"
        return [self.everything()]

    def _matches(self, tokens: Node) -> int:
        """Only the subject and a guard run code."""
        words = tokens.children[1:-1]
        comma = next((word.start_byte for word in words if word.type == ","), tokens.end_byte - 1)
        self.value(self._fragment(b"[", self._source[tokens.start_byte + 1 : comma], b"];", tokens))
        if (
            any(self.text(word) == "if" for word in words)
            and b"(" in self._source[comma : tokens.end_byte].partition(b" if ")[2]
        ):
            self.gap = "the guard of `matches!` makes a call"
        return CLEAN

    def _fragment(self, before: bytes, code: bytes, after: bytes, tokens: Node) -> Node | None:
        root = parser("tree_sitter_rust").parse(before + code + after).root_node_with_offset(tokens.start_byte, (0, 0))
        return None if root is None or root.has_error else root.children[0].children[0]

    def _captures(self, tokens: Node) -> list[int]:
        """The variables that a format string names."""
        texts = [child for child in tokens.children if child.type.endswith("string_literal")]
        found = (one for text in texts for one in _CAPTURE.finditer(self._source, text.start_byte, text.end_byte))
        names = [(one[1].decode(), self._place(one.start(1))) for one in found if one[1]]
        return [self.read(name, at) for name, at in names if self.is_declared(name) or name.isupper()]

    # Control flow

    def on_expression_statement(self, node: Node) -> int:
        value = self.last(node)
        return CLEAN if has_token(node, ";") else value

    def on_block(self, node: Node) -> int:
        if label := self._label_of(node):
            with self.breakable(label, takes_bare_break=False) as leaving:
                value = self.scoped(node)
            return self.join([value, *leaving.values])
        return self.scoped(node)

    def _label_of(self, node: Node) -> str | None:
        return next((self.text(child) for child in parts(node) if child.type == "label"), None)

    def on_if_expression(self, node: Node) -> int:
        outer = self.scope

        def otherwise() -> int:
            self.scope = outer  # what the condition binds is not seen here
            return self.field(node, "alternative")

        with self.block():
            self.field(node, "condition")
            return self.either([self.later(node, "consequence"), otherwise])

    def on_match_expression(self, node: Node) -> int:
        subject = self.field(node, "value")
        arms = [arm for arm in parts(node.child_by_field_name("body")) if arm.type == "match_arm"]
        return self.either(partial(self._arm, arm, subject) for arm in arms)

    def _arm(self, arm: Node, subject: int) -> int:
        pattern = arm.child_by_field_name("pattern") or arm
        with self.block():
            self._match(pattern.children[0], subject)
            self.field(pattern, "condition")
            return self.field(arm, "value")

    def on_while_expression(self, node: Node) -> int:
        with self.block():
            test, body = self.later(node, "condition"), self.later(node, "body")
            return self.loop(test, body, label=self._label_of(node), endless=node.type == "loop_expression")

    on_loop_expression = on_while_expression

    def on_for_expression(self, node: Node) -> None:
        def round() -> None:
            self._match(node.child_by_field_name("pattern"), self.iterated(self.at(node), items, "into_iter", "next"))
            self.field(node, "body")

        items = self.field(node, "value")
        with self.block():
            self.loop(lambda: None, round, label=self._label_of(node))

    def on_break_expression(self, node: Node) -> None:
        self.leave(self._label_of(node), again=node.type == "continue_expression", value=self.last(node))

    on_continue_expression = on_break_expression

    def on_return_expression(self, node: Node) -> None:
        self.on_return_statement(node)


def _last_name(path: Node) -> Node:
    while inner := path.child_by_field_name("name") or path.child_by_field_name("type"):
        path = inner
    return path
