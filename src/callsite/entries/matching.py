"""Reads one file's calls into statements about nodes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import product
from typing import NamedTuple

from callsite.entries.arguments import Arguments
from callsite.entries.origins import Origin, Tracer, address, result_of, symbol_of
from callsite.entries.program import FileCalls, Program
from callsite.entries.recognising import Recogniser, Rule
from callsite.entries.statements import Declared, Handled, Inside, Loose, Named, Statement
from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, Site
from callsite.facts.locating import InFile
from callsite.resolve import members, scopes
from callsite.resolve.memo import TooComplex
from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Instance, Module, Outside, Value


class Node(NamedTuple):
    id: str
    role: str


class Match(NamedTuple):
    """A call that a pattern fits."""

    rule: Rule
    receivers: list[Node]
    subjects: list[Node]
    """The node that it makes or declares, or else its receivers."""
    arguments: Arguments


class Matcher:
    def __init__(self, program: Program, recogniser: Recogniser) -> None:
        self._program, self._w, self._recogniser = program, program.world, recogniser
        self._tracer = Tracer(program, recogniser.is_framework)
        self._said: dict[Statement, None] = {}
        self._open: set[tuple[Unit, Expr]] = set()

    def read(self, file: FileCalls, sites: Iterable[Site]) -> list[Statement]:
        self._said = {}
        for site in sites:
            self._tracer.start_site()
            self._open = set()
            try:
                self._read_site(file, site)
            except (TooComplex, RecursionError):
                continue  # the site declares nothing that we can tell
        return list(self._said)

    def _say(self, statement: Statement) -> None:
        self._said[statement] = None

    # Sites

    def _read_site(self, file: FileCalls, site: Site) -> None:
        decorated = file.decorated_by(site)
        for match in self._matches(Origin(file.unit, site[1]), decorated):
            framework, pattern = match.rule
            has_mounted = self._mount(match)
            given = [] if has_mounted else match.arguments.given(pattern.handler)
            if pattern.needs_handler and not (given or decorated):
                continue
            handlers = {decorated: True} if decorated and decorated.is_function else self._handlers(match, given)
            self._name(match, next(iter(handlers), None))
            self._place_loose(match, file.unit.symbol(site[2]), decorated)
            if has_mounted or not (pattern.declares or handlers):
                continue
            place, methods = file.place(site), match.arguments.methods(pattern, site[3])
            about = framework.kind.value, framework.name, file.unit.language.name, place, methods
            for node in match.subjects:
                self._say(Declared(node.id, *about, framework.trailing_slash, is_implied=not pattern.declares))
                for handler, is_exact in handlers.items():
                    self._say(Handled(node.id, handler.id, is_exact, handler.unit is file.unit, place))

    def _handlers(self, match: Match, given: list[list[Origin]]) -> dict[Symbol, bool]:
        found: dict[Symbol, bool] = {}
        for origins in given:
            for handler, is_named in match.arguments.handlers(origins).items():
                found |= dict.fromkeys([handler, *self._view_methods(match, handler)], is_named)
        return found

    def _view_methods(self, match: Match, view: Symbol) -> Iterator[Symbol]:
        for name in match.rule.framework.view_methods if view.is_class else ():
            self._program.depend_on(view)
            for value in members.declared(self._w, view, name, scopes.Want.CALLEE, False):
                if (method := symbol_of(value)) is not None and method.definition.is_symbol:
                    self._program.depend_on(method)
                    yield method

    def _name(self, match: Match, handler: Symbol | None) -> None:
        framework, pattern = match.rule
        names = [framework.spell(name) for name in match.arguments.names(pattern.name)]
        if not names and pattern.declares and handler is not None and framework.name_from_handler:
            names = [framework.name_from_handler(handler.name)]
        for node in match.subjects:
            for name in names:
                self._say(Named(node.id, name))

    def _mount(self, match: Match) -> bool:
        pattern = match.rule.pattern
        items = [item for origins in match.arguments.given(pattern.mounts) for item in self._tracer.items(origins)]
        children = [node.id for item in items for node in self._nodes_of(item)]
        if pattern.mounts and not pattern.declares and pattern.on is None:
            children += [path for item in items for path in self._modules(item)]
        prefixes = match.arguments.names(pattern.at) if children else []
        for child, parent, prefix in product(children, match.subjects, prefixes or [""]):
            self._say(Inside(child, parent.id, prefix, pattern.renames and bool(prefixes)))
        return bool(children)

    def _modules(self, origin: Origin) -> Iterator[str]:
        """A module that is mounted, itself or by its name, stands for the loose nodes in it."""
        values: tuple[Value | None, ...] = (origin.named,)
        if origin.expr[0] == x.LITERAL and origin.expr[2] and HOLE not in origin.expr[2]:
            values = scopes.module(self._w, origin.unit, origin.expr[2])
        return (each.location.path for each in values if type(each) is Module and type(each.location) is InFile)

    def _place_loose(self, match: Match, enclosing: Symbol, decorated: Symbol | None) -> None:
        """A router that nothing mounts is taken to be what its function returns, or what its module stands for."""
        if decorated is not None and not match.receivers and decorated.parent.is_class:
            parent = address(decorated.parent)
        else:
            parent = result_of(enclosing) if enclosing.is_function else enclosing.unit.path
        for node in match.receivers or match.subjects:
            if not (decorated and match.receivers):
                self._say(Loose(node.id, parent))

    # Nodes

    def _matches(self, call: Origin, decorated: Symbol | None = None) -> list[Match]:
        callee = call.expr[1]
        found: dict[Rule, list[Node]] = {}
        if callee[0] == x.MEMBER and self._recogniser.is_member(callee[2]):
            for receiver in self._nodes(call.unit, callee[1]):
                if (rule := self._recogniser.method(receiver.role, callee[2])) is not None:
                    found.setdefault(rule, []).append(receiver)
        if not found:
            rules = map(self._recogniser.rule, self._tracer.callees(call.unit, call.expr))
            found = {rule: [] for rule in rules if rule is not None}
        return [self._match(call, rule, receivers, decorated) for rule, receivers in found.items()]

    def _match(self, call: Origin, rule: Rule, receivers: list[Node], decorated: Symbol | None) -> Match:
        pattern = rule.pattern
        arguments = Arguments(self._tracer, call.unit, call.expr)
        if not (pattern.makes or pattern.declares):
            return Match(rule, receivers, receivers, arguments)
        # Equal calls make one node, but for the likes of `Router()`, which their variables tell apart.
        written = f"{call.unit.path}@{blake2b(repr(call.expr).encode(), digest_size=8).hexdigest()}"
        if decorated is not None:
            node_id = address(decorated) if decorated.is_class else f"{address(decorated)} {written}"
        else:
            node_id = written if pattern.declares or receivers or pattern.mounts else call.holder or written
        for receiver in receivers:
            self._say(Inside(node_id, receiver.id))
        return Match(rule, receivers, [Node(node_id, pattern.makes or "")], arguments)

    def _nodes(self, unit: Unit, expr: Expr) -> list[Node]:
        if (unit, expr) in self._open:
            return []
        self._open.add((unit, expr))
        found = [node for origin in self._tracer.origins(unit, expr) for node in self._nodes_of(origin)]
        self._open.remove((unit, expr))
        return list(dict.fromkeys(found))

    def _nodes_of(self, origin: Origin) -> list[Node]:
        if origin.is_call:
            return self._returned(origin)
        if (symbol := symbol_of(origin.named)) is not None:
            return self._decorated(symbol)
        if origin.named is not None and (variable := self._recogniser.variable(origin.named)) is not None:
            return [Node(f"{origin.unit.folder}:{variable.role}", variable.role)]
        if origin.expr[0] == x.MEMBER and self._recogniser.is_member(origin.expr[2]):
            owners = self._nodes(origin.unit, origin.expr[1])
            attributes = [(each, self._recogniser.attribute(each.role, origin.expr[2])) for each in owners]
            return [Node(f"{owner.id}.{each.name}", each.role) for owner, each in attributes if each]
        return self._typed(origin)

    def _returned(self, call: Origin) -> list[Node]:
        if not (matches := self._matches(call)):
            # What a node's other methods return is the node, as in `program.description("...").command("run")`.
            callee = call.expr[1]
            return self._nodes(call.unit, callee[1]) if callee[0] == x.MEMBER else []
        found = []
        for match in matches:
            if match.rule.pattern.makes:
                self._name(match, None)
            found += match.subjects if match.rule.pattern.makes else match.receivers
        return found

    def _decorated(self, symbol: Symbol) -> list[Node]:
        file = self._program.file(symbol.unit.path) if symbol.definition.decorators else None
        sites = file.decorators(symbol) if file else []
        matches = [match for site in sites for match in self._matches(Origin(symbol.unit, site[1]), symbol)]
        return [node for match in matches if match.rule.pattern.makes for node in match.subjects]

    def _typed(self, origin: Origin) -> list[Node]:
        """A node that we did not see being made, such as a parameter that is declared to be a router."""
        found = []
        for value in self._tracer.values(origin):
            if type(value) is Instance or (type(value) is Outside and value.is_instance):
                rule = self._recogniser.rule(value)
                if rule is not None and rule.pattern.makes:
                    found.append(Node(origin.holder or f"{origin.unit.path}:{rule.pattern.makes}", rule.pattern.makes))
        return found
