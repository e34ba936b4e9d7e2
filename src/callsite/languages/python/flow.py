"""Lowers Python to the flow form."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from callsite.facts import flow
from callsite.facts.definitions import Passing
from callsite.facts.flow import ANY_ITEM, CLEAN, Role, Style
from callsite.languages.flow_builder import Frame, Scope
from callsite.languages.flow_lowering import Lowering, first, has_token, parser, parts

_SEQUENCES = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"})
_STARRED = frozenset({"list_splat_pattern", "list_splat", "splat_pattern"})
_SEE_ALL_VARIABLES = frozenset({"eval", "exec", "locals", "globals", "vars"})
_SEE_THE_EXCEPTION = frozenset({"exception", "exc_info", "print_exc", "format_exc"})
_DECORATOR_ROLES = {
    "property": Role.GETTER, "cached_property": Role.GETTER, "getter": Role.GETTER, "setter": Role.SETTER,
    "classmethod": Role.CLASS_RECEIVER, "staticmethod": 0, "deleter": 0, "overload": 0, "abstractmethod": 0,
    "contextmanager": 0, "asynccontextmanager": 0,
}  # fmt: skip
_CLASS_RECEIVERS = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})


class PythonLowering(Lowering):
    CONSTANT = "comment integer float true false none ellipsis pass_statement future_import_statement line_continuation"
    TRANSPARENT = (
        "block expression_statement parenthesized_expression await else_clause finally_clause if_clause type "
        "list_splat parenthesized_list_splat dictionary_splat"
    )

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._home = self.scope
        """The function, class or module that an assignment binds in."""
        self._elsewhere: dict[str, Scope] = {}
        """Where to look for the names that are declared `global` or `nonlocal`."""
        self._handling = CLEAN
        self._receiver = ""
        self._context_managers: set[Frame] = set()

    @classmethod
    def parse(cls, path: str, source: bytes) -> Node:
        return parser("tree_sitter_python").parse(source).root_node

    # Names

    def on_identifier(self, node: Node) -> int:
        name = self.text(node)
        return self.read(name, self.at(node), self._elsewhere.get(name))

    def on_global_statement(self, node: Node) -> None:
        if self._home is self.top:
            return
        for name in map(self.text, parts(node)):
            self.declare(name, self.top)
            self._elsewhere[name] = Scope(self.top, self.frame)

    def on_nonlocal_statement(self, node: Node) -> None:
        self._elsewhere.update(dict.fromkeys(map(self.text, parts(node)), self.scope))

    def on_import_statement(self, node: Node) -> None:
        for imported in node.children_by_field_name("name"):
            name = self.text(imported.child_by_field_name("alias") or first(imported))
            self.declare(name, self.top if name in self._elsewhere else self._home).imported = True

    on_import_from_statement = on_import_statement

    def _set(self, node: Node, value: int, scope: Scope | None = None) -> None:
        name = self.text(node)
        if scope is None and name in self._elsewhere:
            self.assign(name, self.at(node), value, self._elsewhere[name])
        else:
            self.define(self.declare(name, scope or self._home), self.at(node), value)

    def _bind_target(self, target: Node | None, value: int, scope: Scope | None = None) -> None:
        if target is None:
            return
        kind = target.type
        if kind == "identifier":
            self._set(target, value, scope)
        elif kind == "attribute":
            attribute = target.child_by_field_name("attribute") or target
            name = self.text(attribute)
            self.store(self.at(attribute), self.field(target, "object"), None if name == "__dict__" else name, value)
        elif kind == "subscript":
            owner = self.field(target, "value")
            key, computed = self._subscript(target)
            if key is None:
                self.store(self.at(target), owner, None, self.slice_of(self.join([owner, value])))
            else:
                self.store(self.at(target), owner, key, value, computed)
        elif kind in _SEQUENCES and (kind != "tuple_pattern" or has_token(target, ",")):
            self._unpack(target, value, partial(self._bind_target, scope=scope))
        else:
            self._bind_target(first(target), value, scope)

    def _unpack(self, pattern: Node, value: int, bind: Callable[[Node, int], None]) -> None:
        placed = True
        for position, target in enumerate(parts(pattern)):
            if self.text(target).startswith("*"):
                placed = False
                bind(target, self.slice_of(value))
            else:
                bind(target, self.load(self.at(target), value, flow.item(position) if placed else ANY_ITEM))

    def on_assignment(self, node: Node) -> int:
        right = node.child_by_field_name("right")
        value = self.value(right)
        if right or self._home.shared:
            target = node.child_by_field_name("left")
            if right or (target and self.text(target) not in self._home.names):
                self._bind_target(target, value)
        return value

    def on_augmented_assignment(self, node: Node) -> None:
        operands = [self.field(node, "left"), self.field(node, "right")]
        operator = self.text(node.child_by_field_name("operator"))[:-1]
        if operator in ("+", "|"):
            self.derive(self.at(node), operands, flow.GROW_OPERATOR)
        self._bind_target(node.child_by_field_name("left"), self.derive(self.at(node), operands, operator))

    def on_named_expression(self, node: Node) -> int:
        value = self.field(node, "value")
        self._bind_target(node.child_by_field_name("name"), value)
        return value

    def on_type_alias_statement(self, node: Node) -> None:
        # The grammar reads `type(x).y = z` as an alias.
        target = first(node.child_by_field_name("left"))
        if target and self.text(target).startswith("("):
            self._bind_target(target, self.field(node, "right"))

    def on_delete_statement(self, node: Node) -> None:
        targets = first(node)
        for target in parts(targets) if targets and targets.type in _SEQUENCES else parts(node):
            if target.type == "subscript":
                arguments = [self._subscript(target)[1]]
                self.call(self.at(target), Style.METHOD, "__delitem__", self.field(target, "value"), arguments)

    # Expressions

    def on_string(self, node: Node) -> int:
        children = node.children
        holes = [child for child in children if child.type == "interpolation"]
        if holes:
            return self.derive(self.at(node), self.values(holes), flow.TEXT_OPERATOR)
        return self.literal(node, children[0].end_byte, children[-1].start_byte)

    def on_interpolation(self, node: Node) -> int:
        return self.join([self.field(node, "expression"), self.field(node, "format_specifier")])

    def on_attribute(self, node: Node) -> int:
        owner, attribute = self.field(node, "object"), node.child_by_field_name("attribute") or node
        name = self.text(attribute)
        if name == "__dict__":
            return self.call(self.at(attribute), Style.METHOD, name, owner)
        return self.load(self.at(attribute), owner, name)

    def on_subscript(self, node: Node) -> int:
        owner = self.field(node, "value")
        key, computed = self._subscript(node)
        return self.slice_of(owner) if key is None else self.load(self.at(node), owner, key, computed)

    def _subscript(self, node: Node) -> tuple[str | None, int]:
        """A slice has no key."""
        indexes = node.children_by_field_name("subscript")
        if len(indexes) == 1 and indexes[0].type != "slice":
            return self.key(indexes[0])
        return None if len(indexes) == 1 else ANY_ITEM, self.join(self.values(indexes))

    def on_call(self, node: Node) -> int:
        callee = node.child_by_field_name("function") or node
        while callee.type == "list_splat":
            callee = first(callee) or node
        if callee.type != "attribute":
            return self._call_function(node, callee)
        owner, attribute = callee.child_by_field_name("object"), callee.child_by_field_name("attribute") or callee
        is_super = owner and owner.type == "call" and self.text(owner.child_by_field_name("function")) == "super"
        style = Style.METHOD | (Style.SUPER if is_super else 0)
        return self.call(self.at(attribute), style, self.text(attribute), self.value(owner), *self._arguments(node))

    def _call_function(self, node: Node, callee: Node) -> int:
        name = self.text(callee) if callee.type == "identifier" else ""
        if name == "super" and self._receiver:
            return self.read(self._receiver, 0)
        target = self.value(callee)
        arguments, labels = self._arguments(node)
        if name in ("getattr", "setattr") and len(arguments) > 1 and not any(labels):
            literal = self.operations[arguments[1]]
            if literal[0] == flow.TEXT and (literal[3] or "").isidentifier():
                return self._reflect(
                    name, self.at(node.child_by_field_name("arguments") or node), literal[3], arguments
                )
        if name in _SEE_ALL_VARIABLES and (name != "vars" or not arguments):
            arguments, labels = [*arguments, self.everything()], [*labels, ""]
        return self.call(self.at(callee), 0, name, target, arguments, labels)

    def _reflect(self, function: str, at: int, attribute: str, arguments: list[int]) -> int:
        if function == "getattr":
            return self.join([self.load(at, arguments[0], attribute), *arguments[2:]])
        self.store(at, arguments[0], attribute, self.join(arguments[2:]))
        return CLEAN

    def _arguments(self, call: Node) -> tuple[list[int], list[str]]:
        given = call.child_by_field_name("arguments")
        values, labels = [], []
        for argument in [given] if given and given.type != "argument_list" else parts(given):
            if argument.type == "keyword_argument":
                values.append(self.field(argument, "value"))
                labels.append(self.text(argument.child_by_field_name("name")))
            else:
                values.append(self.value(argument))
                is_mapping = argument.type == "dictionary_splat"
                labels.append(flow.KEYWORD_SPREAD if is_mapping else flow.SPREAD if self._is_starred(argument) else "")
        if (
            "exc_info" in labels
            or self.text(call.child_by_field_name("function")).rpartition(".")[2] in _SEE_THE_EXCEPTION
        ):
            values.append(self._handling or self.emit(flow.NAME, 0, flow.IN_FLIGHT, []))
            labels.append(flow.IN_FLIGHT)
        return values, labels

    def _is_starred(self, node: Node) -> bool:
        # The grammar reads `*a.b()` as `(*a).b()`, so the kind of the node does not tell.
        return self._source.startswith(b"*", node.start_byte)

    def on_binary_operator(self, node: Node) -> int:
        return self.operators(node, self.binary)

    on_boolean_operator = on_binary_operator

    def on_comparison_operator(self, node: Node) -> None:
        self.derive(self.at(node), self.values(node.named_children), flow.TEST_OPERATOR)

    def on_not_operator(self, node: Node) -> None:
        self.last(node)

    def on_conditional_expression(self, node: Node) -> int:
        chosen, condition, other = [*parts(node), None, None, None][:3]
        self.value(condition)
        return self.either([partial(self.value, chosen), partial(self.value, other)])

    def on_list(self, node: Node) -> int:
        return self.sequence([(self.value(item), self._is_starred(item)) for item in parts(node)])

    on_tuple = on_expression_list = on_pattern_list = on_list

    def on_set(self, node: Node) -> int:
        return self.slice_of(self.on_list(node))

    def on_dictionary(self, node: Node) -> int:
        return self.build([part for entry in parts(node) for part in self._entry(entry)])

    def _entry(self, entry: Node | None) -> list[tuple[str | None, str | None, int]]:
        if entry is None or entry.type != "pair":
            return [(None, None if entry and entry.type == "dictionary_splat" else ANY_ITEM, self.value(entry))]
        key, computed = self.key(entry.child_by_field_name("key"))
        return [(None, ANY_ITEM, computed), (None, key, self.field(entry, "value"))]

    def on_list_comprehension(self, node: Node) -> int:
        entries: list[tuple[str | None, str | None, int]] = []

        def run(clauses: list[Node]) -> None:
            if not clauses:
                entries.extend(self._entry(node.child_by_field_name("body")))
            elif clauses[0].type == "for_in_clause":
                items = self.join(self.values(c for c in clauses[0].children_by_field_name("right") if c.is_named))
                element = self.load(self.at(clauses[0]), items, ANY_ITEM)
                self._bind_target(clauses[0].child_by_field_name("left"), element, self.scope)
                run(clauses[1:])
            else:
                self.value(clauses[0])
                run(clauses[1:])

        with self.block():
            if b":=" in self._source[node.start_byte : node.end_byte]:
                self.loop(lambda: None, partial(run, parts(node)[1:]))
            else:
                run(parts(node)[1:])
        return self.build(entries)

    on_set_comprehension = on_dictionary_comprehension = on_generator_expression = on_list_comprehension

    def on_yield(self, node: Node) -> int:
        at, value = self.at(node), self.last(node)
        if self.frame in self._context_managers:
            self.may_give_back(at, value)
            return self.produce(at, CLEAN)
        if not has_token(node, "from"):
            return self.produce(at, value)
        self.store(at, value, flow.SENT_IN, self.produce(at, self.load(at, value, ANY_ITEM)))
        return value

    # Statements

    def on_if_statement(self, node: Node) -> None:
        ends = []
        for clause in [node, *node.children_by_field_name("alternative")]:
            if clause.type == "else_clause":
                self.last(clause)
                break
            self.field(clause, "condition")
            passed_by = self.fork()
            self.field(clause, "consequence")
            ends += self.reached()
            self.resume(passed_by)
        self.merge(ends + self.reached())

    def on_for_statement(self, node: Node) -> None:
        element = self.load(self.at(node), self.field(node, "right"), ANY_ITEM)

        def body() -> None:
            self._bind_target(node.child_by_field_name("left"), element)
            self.field(node, "body")

        self.loop(lambda: None, body, otherwise=self.later(node, "alternative"))

    def on_while_statement(self, node: Node) -> None:
        test, body, otherwise = (self.later(node, name) for name in ("condition", "body", "alternative"))
        self.loop(test, body, otherwise=otherwise, endless=self.text(node.child_by_field_name("condition")) == "True")

    def on_try_statement(self, node: Node) -> None:
        clauses = {child.type: child for child in node.named_children}
        handlers = [child for child in node.named_children if child.type.startswith("except")]
        caught = {self.text(h.child_by_field_name("value")).partition(" as ")[0] for h in handlers}
        final = clauses.get("finally_clause")
        self.attempt(
            self.later(node, "body"),
            [partial(self._handler, handler) for handler in handlers],
            catches_all=bool(caught & {"", "Exception", "BaseException"}),
            otherwise=partial(self.value, clauses.get("else_clause")),
            final=partial(self.value, final) if final else None,
        )

    def _handler(self, clause: Node, caught: int) -> None:
        outer, self._handling = self._handling, caught
        for child in parts(clause):
            if child.type == "as_pattern":
                self._bind_target(child.child_by_field_name("alias"), caught)
            elif child.type == "block":
                self.last(child)
        self._handling = outer

    def on_raise_statement(self, node: Node) -> None:
        raised = self.values(node.named_children)
        if self._handling and raised and self.text(node.child_by_field_name("cause")) != "None":
            raised.append(self.build([(None, "__context__", self._handling)]))
        self.throw(self.at(node), self.join(raised) if raised else self._handling)

    def on_assert_statement(self, node: Node) -> None:
        self.may_throw(self.at(node), self.join(self.values(node.named_children)[1:]))

    def on_with_statement(self, node: Node) -> None:
        self._with([first(item) or item for item in parts(first(node))], node)

    def _with(self, items: list[Node], statement: Node) -> None:
        if not items:
            self.field(statement, "body")
            return
        item, at = items[0], self.at(items[0])
        while item.type == "parenthesized_expression":
            item = first(item) or statement
        expression = first(item) if item.type == "as_pattern" else item
        manager, style = self.value(expression), Style.METHOD | Style.IMPLICIT
        enter, leave = ("__aenter__", "__aexit__") if has_token(statement, "async") else ("__enter__", "__exit__")
        self._bind_target(item.child_by_field_name("alias"), self.join([manager, self.call(at, style, enter, manager)]))

        def failed(caught: int) -> None:
            self.call(at, style, leave, manager, [CLEAN, caught, CLEAN])
            # Any manager but a file may see the exception, swallow it, and go on with the locals as they were.
            self.frame.is_live = not self.text(expression).startswith("open(")
            if self.frame.is_live:
                self.store(0, manager, flow.THROWN_IN, caught)

        self.attempt(partial(self._with, items[1:], statement), [failed], catches_all=False)

    def on_match_statement(self, node: Node) -> None:
        subjects = self.values(node.children_by_field_name("subject"))
        subject = subjects[0] if len(subjects) == 1 else self.sequence((value, False) for value in subjects)
        ends = []
        for case in parts(node.child_by_field_name("body")):
            before = self.fork()
            patterns = [child for child in case.named_children if child.type == "case_pattern"]
            for pattern in patterns:
                self._match(pattern, self.load(0, subject, ANY_ITEM) if has_token(case, ",") else subject)
            self.field(case, "guard")
            matched = self.fork()
            self.field(case, "consequence")
            ends += self.reached()
            is_last = [self.text(pattern) for pattern in patterns] == ["_"] and not case.child_by_field_name("guard")
            self.merge([] if is_last else [before, matched])
        self.merge(ends + self.reached())

    def _match(self, pattern: Node, value: int) -> None:
        kind, inner = pattern.type, parts(pattern)
        if kind == "identifier":
            self._set(pattern, value)
        elif kind in ("list_pattern", "tuple_pattern") and (kind == "list_pattern" or has_token(pattern, ",")):
            self._unpack(pattern, value, self._match)
        elif kind == "keyword_pattern":
            for child in inner[1:]:
                self._match(child, self.load(self.at(pattern), value, self.text(inner[0])))
        elif kind == "class_pattern":
            for child in inner[1:]:
                is_keyword = (first(child) or child).type == "keyword_pattern"
                self._match(child, value if is_keyword else self.derive(self.at(child), [value]))
        elif kind == "dict_pattern":
            self._match_entries(inner, value)
        elif kind == "union_pattern":
            self.either(partial(self._match, child, value) for child in inner)
        elif kind != "dotted_name" or len(inner) == 1:
            for child in inner:
                self._match(child, value)

    def _match_entries(self, keys_and_patterns: list[Node], mapping: int) -> None:
        key = ANY_ITEM
        for child in keys_and_patterns:
            if child.type in ("case_pattern", "splat_pattern"):
                self._match(child, mapping if child.type in _STARRED else self.load(self.at(child), mapping, key))
            else:
                key = self.key(child)[0] if child.type == "string" else ANY_ITEM

    # Definitions

    def on_decorated_definition(self, node: Node) -> None:
        decorators = [first(child) or child for child in node.named_children if child.type == "decorator"]
        definition = node.child_by_field_name("definition")
        if definition and definition.type == "class_definition":
            self.on_class_definition(definition, decorators)
        elif definition:
            self.on_function_definition(definition, decorators)

    def on_function_definition(self, node: Node, decorators: list[Node] | None = None) -> None:
        name_node = node.child_by_field_name("name") or node
        name = self.text(name_node)
        words = {decorator: self.text(decorator).rpartition(".")[2] for decorator in decorators or ()}
        role = Role.CLASS_RECEIVER if name in _CLASS_RECEIVERS else Role.CONSTRUCTOR if name == "__init__" else 0
        for word in words.values():
            role |= _DECORATOR_ROLES.get(word, 0)
        is_method = self._home.hidden and "staticmethod" not in words.values()
        manages = any(word.endswith("contextmanager") for word in words.values())
        function = self._function(node, name_node, role, is_method=is_method, manages=manages)
        value = self._decorate([each for each, word in words.items() if word not in _DECORATOR_ROLES], function)
        self.decorated(function, value)
        self._set(name_node, self.join([function, value]))

    def on_lambda(self, node: Node) -> int:
        return self._function(node, None, 0)

    def _decorate(self, decorators: list[Node], value: int) -> int:
        for decorator in reversed(decorators):
            if decorator.type == "attribute":
                name = decorator.child_by_field_name("attribute") or decorator
                style, target = Style.DECORATOR | Style.METHOD, self.field(decorator, "object")
                value = self.call(self.at(name), style, self.text(name), target, [value])
            else:
                word = self.text(decorator) if decorator.type == "identifier" else ""
                value = self.call(self.at(decorator), Style.DECORATOR, word, self.value(decorator), [value])
        return value

    def _function(
        self, node: Node, name: Node | None, role: int, *, is_method: bool = False, manages: bool = False
    ) -> int:
        declared = parts(node.child_by_field_name("parameters"))
        defaults = [self.field(parameter, "value") for parameter in declared]
        outer = (self._home, self._elsewhere, self._handling, self._receiver)

        def body() -> None:
            self._home, self._elsewhere, self._handling = self.scope, {}, CLEAN
            if manages:
                self._context_managers.add(self.frame)
            self._parameters(declared, defaults, is_method)
            result = self.field(node, "body")
            if name is None:
                self.give_back(self.at(node), result)

        value = self.routine(self.text(name), self.span(node, name), body, role)
        self._home, self._elsewhere, self._handling, self._receiver = outer
        return value

    def _parameters(self, declared: list[Node], defaults: list[int], is_method: bool) -> None:
        slash = next((n for n, each in enumerate(declared) if each.type == "positional_separator"), 0)
        after_star = False
        for position, (parameter, default) in enumerate(zip(declared, defaults, strict=True)):
            stars = self._source[parameter.start_byte : parameter.start_byte + 2].count(b"*")
            name: Node | None = parameter
            while name and name.type != "identifier":
                name = first(name)
            if name and is_method and position == 0 and not stars:
                self._receiver = self.text(name)
                self.receiver(self._receiver, self.at(name))
            elif name:
                plain = Passing.KEYWORD if after_star else Passing.POSITION if position < slash else Passing.EITHER
                passing = (plain, Passing.REST, Passing.KEYWORD_REST)[stars]
                given = self.parameter(self.text(name), self.at(name), passing)
                self.define(self.declare(self.text(name)), 0, self.join([given, default]))
            after_star = after_star or bool(stars)

    def on_class_definition(self, node: Node, decorators: list[Node] | None = None) -> None:
        name = node.child_by_field_name("name") or node
        value = self.emit(flow.DEFINED, self.at(name))
        for base in parts(node.child_by_field_name("superclasses")):
            if base.type == "keyword_argument":
                given, label = [self.field(base, "value")], [self.text(base.child_by_field_name("name"))]
                self.call(self.at(base), Style.METHOD | Style.IMPLICIT, "__init_subclass__", value, given, label)
            elif base.type == "call":
                self.value(base)
        outer = self._home
        with self.block(shared=True, hidden=True):
            self._home = self.scope
            self.field(node, "body")
        self._home = outer
        self._decorate(decorators or [], value)
        self._set(name, value)
