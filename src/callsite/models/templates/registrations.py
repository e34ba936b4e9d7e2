"""Lowers the filters, tags, tests, globals and context processors that a Python file registers."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts import expressions as x
from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import Expr
from callsite.languages.builder import code_point_offsets
from callsite.languages.python.lowering import last_name
from callsite.languages.syntax import operands
from callsite.models.templates import parts
from callsite.models.templates.dictionaries import Dictionaries
from callsite.models.templates.parts import FILTERS, GLOBALS, PROCESSORS, TAGS, TESTS, Parts
from callsite.models.templates.recording import Recording

_TABLES = {"filters": FILTERS, "tests": TESTS, "globals": GLOBALS}
"""The dictionaries of Jinja's environment."""
_REGISTRARS = {
    "filter": FILTERS,
    **dict.fromkeys(("tag", "simple_tag", "simple_block_tag", "inclusion_tag"), TAGS),
    **dict.fromkeys(("context_processor", "app_context_processor"), PROCESSORS),
    **{
        f"{prefix}template_{table[:-1]}": namespace
        for prefix in ("", "app_", "add_", "add_app_")
        for table, namespace in _TABLES.items()
    },
}


def add_registrations(b: Recording, made: Parts, dictionaries: Dictionaries) -> None:
    registrations = _Registrations(b, made)
    symbols = {placed.name_start: placed.definition for placed in b.placements}
    at = code_point_offsets(b.source)
    for node, _, _ in b.met["decorated_definition"]:
        *decorators, inner = operands(node)
        if (name := inner.child_by_field_name("name")) is not None and at(name.start_byte) in symbols:
            for decorator in decorators:
                for written in operands(decorator)[:1]:
                    registrations.decorator(written, b.definitions[symbols[at(name.start_byte)]])
    for node, owner, _ in b.met["call"]:
        if last_name(b, node) == "update" and node.children[0].type == "attribute":
            registrations.table(node.children[0].children[0], dictionaries.given_to(node, owner))
        elif node.parent is not None and node.parent.type != "decorator":
            registrations.call(node)
    for node, _, _ in b.met["assignment"]:
        target = node.children[0]
        if target.type == "subscript" and (key := b.spelled(target.children[2])):
            registrations.table(target.children[0], parts.context(x.NOTHING, {key: b.value(node.children[-1])}))
    for node, _, _ in b.met["call"]:
        if last_name(b, node) == "Jinja2Templates":
            registrations.processors(node)
    if "context_processors" in b.path:  # Django's are named in the settings, and are kept in such a module
        for each in [each for each in b.definitions if each.kind == Kind.FUNCTION and not each.parent]:
            if len(each.parameters) == 1:
                registrations.add(PROCESSORS, each.name, x.ANYTHING, x.Defined(each.index))


class _Registrations:
    def __init__(self, b: Recording, made: Parts) -> None:
        self._b, self._made = b, made

    def add(self, namespace: str, name: str, registrar: Expr, value: Expr) -> None:
        registration = self._made.add(f"<registered {name}>", value, registrar)
        self._made.publish(namespace, parts.COMPUTED if namespace == PROCESSORS else name, registration)

    def _registrar(self, node: Node) -> tuple[str, Expr, list[Node]] | None:
        """Returns the method that a decorator or a call names, the object that has it, and the arguments."""
        callee = node.children[0] if node.type == "call" else node
        method = last_name(self._b, node)
        if method not in _REGISTRARS or callee.type != "attribute":
            return None
        return method, self._b.value(callee.children[0]), operands(node.children[-1]) if node.type == "call" else []

    def _given_name(self, method: str, arguments: list[Node]) -> str | None:
        b = self._b
        for argument in arguments:
            if argument.type == "keyword_argument" and b.text(argument.children[0]) == "name":
                return b.spelled(argument.children[-1])
        return None if method == "inclusion_tag" else next(filter(None, map(b.spelled, arguments)), None)

    def decorator(self, node: Node, function: Definition) -> None:
        if found := self._registrar(node):
            method, registrar, arguments = found
            name = self._given_name(method, arguments) or function.name
            self.add(_REGISTRARS[method], name, registrar, x.Defined(function.index))

    def call(self, node: Node) -> None:
        """Records `register.filter("name", function)`, and a decorator that is applied by a call."""
        b, callee = self._b, node.children[0]
        if (found := self._registrar(callee if callee.type == "call" else node)) is None:
            return
        method, registrar, arguments = found
        given = [each.children[-1] if _is_function_keyword(b, each) else each for each in operands(node.children[-1])]
        if function := next((each for each in given if each.type in ("identifier", "attribute", "lambda")), None):
            if name := self._given_name(method, arguments) or last_name(b, function):
                self.add(_REGISTRARS[method], name, registrar, b.value(function))

    def processors(self, call: Node) -> None:
        b = self._b
        for argument in operands(call.children[-1]):
            if argument.type == "keyword_argument" and b.text(argument.children[0]) == "context_processors":
                for function in operands(argument.children[-1]):
                    self.add(PROCESSORS, last_name(b, function), x.ANYTHING, b.value(function))

    def table(self, table: Node, added: Expr) -> None:
        namespace = _TABLES.get(last_name(self._b, table)) if table.type == "attribute" else None
        pending = [added] if namespace else []
        for context in pending:
            for each in parts.alternatives(self._b.slots, context):
                if namespace and type(each) is x.Written and type(form := each.form) is x.New:
                    first = len(form.arguments) - len(form.keywords)
                    pending += (form.callee, *form.arguments[:first])
                    for name, value in zip(form.keywords, form.arguments[first:], strict=True):
                        self.add(namespace, name, self._b.value(table.children[0]), value)


def _is_function_keyword(b: Recording, argument: Node) -> bool:
    keywords = ("func", "filter_func", "compile_function", "f")
    return argument.type == "keyword_argument" and b.text(argument.children[0]) in keywords
