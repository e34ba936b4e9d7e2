"""Which patterns a call fits, and which nodes an expression stands for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE
from callsite.facts.locating import InFile
from callsite.features.entrypoints.arguments import Arguments
from callsite.features.entrypoints.origins import Origin, Tracer, address, symbol_of
from callsite.features.entrypoints.program import Program
from callsite.features.entrypoints.recogniser import Recogniser, Rule
from callsite.features.entrypoints.statements import FOLDER, RESULT, Inside, Labelled, Named, Statement
from callsite.models.patterns import Arg, Framework
from callsite.resolve import modules
from callsite.resolve.memo import TooComplex
from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Instance, Module, Outside, Value

_MEMBERS = (x.Member, x.Extended)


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

    def names(self) -> list[str]:
        return [self.rule.framework.spell(name) for name in self.arguments.names(self.rule.pattern.name)]


def folder_node(framework: str, folder: str) -> str:
    return f"{framework}:{folder}{FOLDER}"


class Matcher:
    """It says what it learns of the nodes on its way: where each was made, and under which name."""

    def __init__(self, program: Program, recogniser: Recogniser) -> None:
        self._program, self._recogniser = program, recogniser
        self.tracer = Tracer(program, recogniser.is_framework)
        self.said: list[Statement] = []
        self._open: set[tuple[Unit, Expr]] = set()

    def start_site(self) -> None:
        self.tracer.start_site()
        self._open = set()

    def matches(self, call: Origin, decorated: Symbol | None = None) -> list[Match]:
        if not isinstance(call.expr, (x.Call, x.New)):
            return []
        callee = call.expr.callee
        found: dict[Rule, list[Node]] = {}
        if isinstance(callee, _MEMBERS) and self._recogniser.is_member(callee.name):
            for receiver in self._nodes(call.unit, callee.owner):
                if (rule := self._recogniser.method(receiver.role, callee.name)) is not None:
                    found.setdefault(rule, []).append(receiver)
        if not found:
            rules = map(self._recogniser.rule, self.tracer.callees(call.unit, call.expr))
            found = {rule: [] for rule in rules if rule is not None}
        arguments = Arguments(self.tracer, call.unit, call.expr)
        return [
            Match(rule, receivers, self._subjects(call, rule, receivers, decorated), arguments)
            for rule, receivers in found.items()
            if rule.pattern.first_argument is None or arguments.starts_with(rule.pattern.first_argument)
        ]

    def decorators(self, symbol: Symbol) -> list[Match]:
        file = self._program.file(symbol.unit.path)
        sites = file.decorators(symbol) if file else []
        return [match for site in sites for match in self.matches(Origin(symbol.unit, site.expr), symbol)]

    def label(self, match: Match, unit: Unit, call: x.Invocation) -> str:
        """Returns what a call adds to the name by which code asks for a route's URL."""
        place = match.rule.pattern.label
        if place is None or isinstance(place, Arg):
            return next(iter(match.arguments.names(place)), "")
        return place(self._program.world, unit, call)

    def mounted(self, match: Match) -> list[str]:
        """Returns the nodes that a call puts inside its own."""
        pattern = match.rule.pattern
        items = [item for origins in match.arguments.given(pattern.mounts) for item in self.tracer.items(origins)]
        found = [node.id for item in items for node in self._nodes_of(item)]
        if not found and pattern.at is not None:  # a function may be declared to return just any handler
            found = [item.holder for item in items if item.holder.endswith(RESULT) and type(item.expr) is x.Typed]
        paths = [path for item in items if pattern.only_wraps for path in self._modules(item)]
        return found + paths + [node for path in paths for node in self._listed_in(path, match.rule.framework)]

    def _listed_in(self, path: str, framework: Framework) -> list[str]:
        """Returns the nodes that a module lists, which may have been made elsewhere."""
        unit, name = self._program.world.unit(path), framework.module_variable
        if unit is None or name is None or (unit, x.Name(name, 0)) in self._open:
            return []
        self._open.add((unit, x.Name(name, 0)))
        found = []
        with suppress(TooComplex):  # what the module makes itself is mounted all the same, however long the list is
            items = self.tracer.items(self.tracer.origins(unit, x.Name(name, 0)))
            others = [item for item in items if item.unit is not unit or not item.call]
            found = [node.id for item in others for node in self._nodes_of(item)]
        self.tracer.start_site()
        self._open.remove((unit, x.Name(name, 0)))
        return found

    def placed(self, match: Match) -> list[Inside]:
        """Puts a call's nodes inside those that it is given to live in."""
        origins = [each for origins in match.arguments.given(match.rule.pattern.within) for each in origins]
        parents = [node for origin in origins for node in self._nodes_of(origin)]
        return [Inside(node.id, parent.id) for node in match.subjects for parent in parents]

    def _modules(self, origin: Origin) -> Iterator[str]:
        """Finds the modules that are mounted, themselves or by name. Each stands for the loose nodes in it."""
        values: tuple[Value | None, ...] = (origin.named,)
        if type(origin.expr) is x.Literal and origin.expr.text and HOLE not in origin.expr.text:
            values = modules.module(self._program.world, origin.unit, origin.expr.text)
        return (each.location.path for each in values if type(each) is Module and type(each.location) is InFile)

    def _subjects(self, call: Origin, rule: Rule, receivers: list[Node], decorated: Symbol | None) -> list[Node]:
        pattern = rule.pattern
        if not (pattern.makes or pattern.declares):
            return receivers
        # Equal calls make one node, but for the likes of `Router()`, which their variables tell apart.
        node = f"{call.unit.path}@{blake2b(repr(call.expr).encode(), digest_size=8).hexdigest()}"
        if pattern.holds_folder:
            node = folder_node(rule.framework.name, call.unit.folder)
        elif decorated is not None:
            node = address(decorated) if decorated.is_class else f"{address(decorated)} {node}"
        elif not (pattern.declares or receivers or pattern.mounts):
            node = call.holder or node
        self.said += [Inside(node, receiver.id) for receiver in receivers]
        return [Node(node, pattern.makes or "")]

    def _nodes(self, unit: Unit, expr: Expr) -> list[Node]:
        if (unit, expr) in self._open:
            return []
        self._open.add((unit, expr))
        found = [node for origin in self.tracer.origins(unit, expr) for node in self._nodes_of(origin)]
        self._open.remove((unit, expr))
        return list(dict.fromkeys(found))

    def _nodes_of(self, origin: Origin) -> list[Node]:
        if origin.call:
            return self._returned(origin, origin.call.callee)
        if (symbol := symbol_of(origin.named)) is not None:
            matches = self.decorators(symbol) if symbol.definition.decorators else []
            return [node for match in matches if match.rule.pattern.makes for node in match.subjects]
        if origin.named is not None and (variable := self._recogniser.variable(origin.named)) is not None:
            return [Node(f"{origin.unit.path}:{variable.name}", variable.role)]
        if type(origin.expr) is x.Member and self._recogniser.is_member(origin.expr.name):
            owners = self._nodes(origin.unit, origin.expr.owner)
            attributes = [(each, self._recogniser.attribute(each.role, origin.expr.name)) for each in owners]
            return [
                Node(owner.id if each.is_owner else f"{owner.id}.{each.name}", each.role)
                for owner, each in attributes
                if each
            ]
        return self._typed(origin)

    def _returned(self, call: Origin, callee: Expr) -> list[Node]:
        if not (matches := self.matches(call)):
            # What a node's other methods return is the node, as in `program.description("...").command("run")`.
            return self._nodes(call.unit, callee.owner) if isinstance(callee, _MEMBERS) else []
        found = []
        for match in matches:
            pattern = match.rule.pattern
            if not pattern.makes:
                found += match.receivers
            elif not pattern.only_wraps or self.mounted(match):
                self.said += [Named(node.id, name) for node in match.subjects for name in match.names()]
                if not pattern.declares and call.call and (label := self.label(match, call.unit, call.call)):
                    self.said += [Labelled(node.id, label) for node in match.subjects]
                self.said += self.placed(match)
                found += match.subjects
        return found

    def _typed(self, origin: Origin) -> list[Node]:
        """Finds the nodes that we did not see being made, such as a parameter that is declared to be a router."""
        found = []
        for value in self.tracer.values(origin):
            if type(value) is Instance or (type(value) is Outside and value.is_instance):
                rule = self._recogniser.rule(value)
                if rule is not None and rule.pattern.makes:
                    found.append(Node(origin.holder or f"{origin.unit.path}:{rule.pattern.makes}", rule.pattern.makes))
        return found
