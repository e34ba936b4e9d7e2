"""Gathers the rules that lead to some objects, by a walk backwards from them.

Solving the rules forwards is a rapid type analysis of every test at once. Where the graph is unsure, the rules take the
side of reaching.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from callsite.features.tests.enclosers import CODE_KINDS, Enclosers
from callsite.features.tests.file_loaders import FileLoaders
from callsite.features.tests.guesses import Guesses
from callsite.features.tests.loading import Loading
from callsite.features.tests.plugins import Plugins
from callsite.features.tests.rules import CONTAINER, FACT, Link, Role, Rule, Vertex, imported, used
from callsite.features.tests.senders import Senders
from callsite.features.tests.served import Served
from callsite.features.tests.sites import Sites
from callsite.features.tests.spellings import Spellings
from callsite.features.tests.unseen import Unseen
from callsite.graph.exposure.relation import Exposures
from callsite.graph.nodes import Node
from callsite.graph.reads import Reads
from callsite.schema.flags import Flag


def vertices_of(target: Node) -> list[Vertex]:
    """Returns the vertices of which a test must reach one in order to notice a change to an object."""
    can_run_on_import = target.is_place or target.symbol_kind in CODE_KINDS
    return [used(target), imported(target)] if can_run_on_import else [used(target)]


def rules_into(reads: Reads, targets: Iterable[Node], is_started: Callable[[Node], bool]) -> list[Rule]:
    """`is_started` tells the methods that a runner calls one by one, and their classes, which it constructs."""
    targets = list(targets)
    ways = _Ways(reads, targets, is_started)
    level = list(dict.fromkeys(vertex for target in targets for vertex in vertices_of(target)))
    seen, rules = set(level), []
    while level:
        found = list(ways.into(level))
        rules += found
        before = dict.fromkeys(vertex for rule in found for vertex in (rule.source, rule.condition) if vertex)
        level = [vertex for vertex in before if vertex not in seen]
        seen.update(level)
    return _without_unseen_constructions(rules, is_started)


def _without_unseen_constructions(rules: list[Rule], is_started: Callable[[Node], bool]) -> list[Rule]:
    """A class that nothing names, or that a container may find, is constructed unseen. So it is no condition."""
    conditions = {rule.condition for rule in rules if rule.condition}
    making = [rule for rule in rules if rule.reached in conditions]
    made = {rule.reached for rule in making if rule.source != CONTAINER and not _is_own_file(rule)}
    made -= {rule.reached for rule in making if rule.link is Link.UNSEEN and _is_own_file(rule)}
    unseen = {cls for cls in conditions - made if cls.node.kind == "symbol" and cls.role is Role.USED}
    unseen = {cls for cls in unseen if not is_started(cls.node)}
    return [rule._replace(condition=None) if rule.condition in unseen else rule for rule in rules]


def _is_own_file(rule: Rule) -> bool:
    """Where importing runs nothing, a file is only reached through what it holds."""
    source = rule.source.node
    return source.is_place and source.path == rule.reached.node.path and not source.conventions.runs_on_import


class _Ways:
    def __init__(self, reads: Reads, targets: list[Node], is_started: Callable[[Node], bool]) -> None:
        self._reads = reads
        self._enclosers = enclosers = Enclosers(reads)
        exposures, spellings = Exposures(reads), Spellings(reads.strings([""]))
        self._exposures = exposures
        self._served = Served(reads, enclosers, exposures.dispatch, spellings)
        self._senders = Senders(reads, enclosers, spellings, self._served)
        self._plugins = Plugins(reads, enclosers, spellings, self._served)
        self._sites = Sites(
            reads,
            enclosers,
            exposures.dispatch,
            self._served,
            Guesses(reads, enclosers, spellings, self._served, self._plugins),
        )
        self._file_loaders = FileLoaders(reads)
        self._loading = Loading(reads, enclosers, spellings, self._plugins)
        self._unseen = Unseen(reads, enclosers, exposures, spellings, self._served, self._plugins)
        self._targets, self._is_started = set(targets), is_started

    def into(self, level: list[Vertex]) -> Iterator[Rule]:
        self._reads.objects({node.parent for node, _ in level if node.parent is not None})
        symbols = [vertex for vertex in level if vertex.node.kind == "symbol"]
        self._sites.read(node for node, _ in symbols)
        self._exposures.read([node for node, role in symbols if role is Role.USED and not self._enclosers.maker(node)])
        for node, role in symbols:
            yield from self._into_used(node) if role is Role.USED else self._sites.at_import(node)
        yield from self._loading.into([vertex for vertex in level if vertex.node.is_place])
        for node, loader in self._file_loaders.ways_into(node for node, role in level if role is Role.USED):
            yield Rule(used(loader), Link.IMPORT, used(node))
        yield from self._senders.into_routes([node for node, _ in level if node.kind == "route"])
        for vertex in level:
            if vertex.node.kind == FACT:
                yield from self._senders.into_fact(vertex)
                yield from self._plugins.into_fact(vertex)

    def _into_used(self, node: Node) -> Iterator[Rule]:
        served = self._served.rules(node)
        yield from served
        if (maker := self._enclosers.maker(node)) and not served:
            if not node.flags & Flag.EXAMPLE:
                yield Rule(used(maker), Link.PART, used(node))
            return
        yield from self._sites.into(node)
        if maker or (node.symbol_kind == "method" and self._is_started(node)):
            return
        if (
            node.name == node.conventions.module_fallback
            and node.name == node.qualified_name
            and node not in self._targets
        ):
            yield from self._unseen.into_fallback(node)
        else:
            yield from self._unseen.into(node, is_named=self._sites.name(node))
