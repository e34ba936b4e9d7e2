"""The rules for a symbol's users that have no site: the language, a framework, reflection or a string."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate

from callsite.features.tests.enclosers import CODE_KINDS, Enclosers
from callsite.features.tests.guesses import UNTYPED
from callsite.features.tests.loading import namers
from callsite.features.tests.plugins import Plugins
from callsite.features.tests.registering import Registering
from callsite.features.tests.rules import CONTAINER, Link, Rule, used
from callsite.features.tests.served import Served
from callsite.features.tests.spellings import Spellings
from callsite.graph.decorators import decorators_of, is_provider
from callsite.graph.exposure.relation import Exposures
from callsite.graph.exposure.rows import Cause, Exposure, Pin, place_of
from callsite.graph.hierarchy import members_of
from callsite.graph.names import module_name
from callsite.graph.nodes import CLASS_KINDS, Node
from callsite.graph.reads import Reads
from callsite.languages.catalogue import is_test_path
from callsite.models.catalogue import models_for
from callsite.schema.flags import Flag

_AT_A_SITE = (Cause.REFLECTION, Cause.ESCAPE)
"""The causes whose place is code that has to run."""
_OF_REGISTRATION = (Cause.DECORATOR, Cause.CONVENTION, Cause.REGISTERED, Cause.ESCAPE)
"""The causes that a handler has just for being one."""


class Unseen:
    def __init__(
        self,
        reads: Reads,
        enclosers: Enclosers,
        exposures: Exposures,
        spellings: Spellings,
        served: Served,
        plugins: Plugins,
    ) -> None:
        self._reads, self._enclosers, self._exposures, self._spellings = reads, enclosers, exposures, spellings
        self._served, self._plugins = served, plugins
        self._registering = Registering(reads)

    def into(self, node: Node, *, is_named: bool) -> Iterator[Rule]:
        """`is_named` says whether any site may name the symbol."""
        home = self._exposures.dispatch.class_of(node) or self._reads.object(node.parent)
        if home is None:
            return
        if node.flags & Flag.SETTER:
            twins = (twin for twin in members_of(self._reads, home) if twin.name == node.name)
            yield from (Rule(used(twin), Link.SAME, used(node)) for twin in twins)
        if (
            node.symbol_kind == "class"
            and node.written_decorators
            and not (node.is_test or node.conventions.runs_on_import)
        ):
            yield Rule(CONTAINER, Link.UNSEEN, used(node))
        if is_provider(self._reads, node):
            yield from self._into_provider(node, home)
        elif home.is_place:
            yield from self._into_top_level(node, home, is_named)
        else:
            yield from self._into_member(node, home, is_named)

    def _into_provider(self, node: Node, home: Node) -> Iterator[Rule]:
        for path, line in self._spellings.equal_to(node.name):
            if is_test_path(path):
                for asker in self._enclosers.users_at(path, line):
                    yield Rule(used(asker), Link.STRING, used(node), (path, line))
        if any(decorator.may_be_given("autouse") for decorator in decorators_of(self._reads, node)):
            yield Rule(used(home), Link.UNSEEN, used(node))

    def _into_member(self, node: Node, home: Node, is_named: bool) -> Iterator[Rule]:
        if node.is_constructor or self._exposures.dispatch.class_of(node) is None:
            yield Rule(used(home), Link.PART, used(node))
            return
        if node.is_test and not (is_named and _is_helper(node)):
            yield Rule(used(home), Link.UNSEEN, used(node))
            return
        if self._served.is_run_on_demand(home) and self._served.declared_in(node):
            yield Rule(used(self._enclosers.files[node.path]), Link.AT_IMPORT, used(node))
        for path, line in self._spellings.ending_in(node.name):
            for holder in self._enclosers.at(path, line) if is_test_path(path) or not node.is_test else ():
                source = holder if holder.symbol_kind in CODE_KINDS else self._outermost_class(holder) or home
                yield Rule(used(source), Link.STRING, used(node), (path, line), used(home))
        yield from self._by_exposures(node, home, is_named)

    def _outermost_class(self, node: Node) -> Node | None:
        owner = self._exposures.dispatch.class_of(node)
        return owner and (self._outermost_class(owner) or owner)

    def into_fallback(self, node: Node) -> Iterator[Rule]:
        """A module's fallback runs for the names that the module lacks, and has to spell those to tell them apart."""
        sites = self._reads.open_named(self._spellings.names_in(node.path))
        askers = self._reads.objects(site.source for site in sites if site.reason not in UNTYPED)
        yield from (Rule(used(asker), Link.GUESS, used(node)) for asker in askers.values())

    def _into_top_level(self, node: Node, file: Node, is_named: bool) -> Iterator[Rule]:
        if node.is_test and node.name.startswith("test") and node.symbol_kind == "function":
            return
        dotted = f"{module_name(node.path, node.conventions)}.{node.name}"
        # A package may offer the symbol under its own name.
        for module in accumulate(dotted.split(".")[:-1], "{}.{}".format):
            for rule in namers(self._enclosers, self._spellings, f"{module}.{node.name}", used(node)):
                if rule.source.node.is_test or not self._served.is_request_hook(node):
                    yield rule
        if computed := list(self._plugins.by_computed_path(node, dotted)):
            yield from computed
            return
        # A variable that no code reads, such as `urlpatterns`, is there for a framework.
        is_unread = node.symbol_kind == "variable" and not is_named and not re.match(r"_[^_]", node.name)
        if (is_unread and not self._served.rules(node)) or node.name.startswith(node.conventions.test_hooks):
            yield Rule(used(file), Link.UNSEEN, used(node))
        for place in self._registering.in_inline_templates(node):
            yield from (Rule(used(user), Link.STRING, used(node), place) for user in self._enclosers.users_at(*place))
        yield from self._by_exposures(node, file, is_named)

    def _by_exposures(self, node: Node, home: Node, is_named: bool) -> Iterator[Rule]:
        condition = None if home.is_place else used(home)
        for exposure in self._exposures.in_code(node):
            if not self._counts(exposure, node, is_named):
                continue
            path, line, _ = exposure.place
            # An unlikely way has only some of its places listed.
            if exposure.cause in _AT_A_SITE and exposure.pin is Pin.ALWAYS and exposure.place != place_of(node):
                key = condition or self._plugins.key_of(node.path)
                for holder in self._enclosers.at(path, line):
                    source = holder if holder.symbol_kind in CODE_KINDS else home
                    yield Rule(used(source), Link.UNSEEN, used(node), (path, line), key)
            else:
                yield Rule(used(home), Link.UNSEEN, used(node), (path, line))
                return

    def _counts(self, exposure: Exposure, node: Node, is_named: bool) -> bool:
        """An entry point and a test have starters of their own, and data is reached by the sites that name it."""
        cause = exposure.cause
        if not exposure.is_use or cause in (Cause.ENTRY_POINT, Cause.TEST):
            return False
        if exposure.place in self._plugins.blind_loads:
            return not (is_named or node.is_test) and bool(self._spellings.equal_to(node.name))
        if cause in _OF_REGISTRATION and self._served.is_run_on_demand(node):
            return False
        if cause == Cause.LANGUAGE and node.symbol_kind == "function" and self._served.is_sent_by_name(node):
            return False  # a command is often called `main`
        if cause == Cause.DATA:
            return node.symbol_kind != "field" and not (is_named and node.conventions.is_duck_typed)
        if node.is_test and cause == Cause.OUTSIDE_BASE and exposure.outside:
            return False
        return not (
            is_named and (self._is_far_fetched(exposure, node) or self._registering.registers_nothing(exposure, node))
        )

    def _is_far_fetched(self, exposure: Exposure, node: Node) -> bool:
        """Whether a way is too unlikely for a symbol that the project's own sites account for."""
        if exposure.cause not in _AT_A_SITE or node.symbol_kind in CLASS_KINDS:
            return False
        if exposure.pin is Pin.IF_UNNAMED:
            return True
        if exposure.cause != Cause.ESCAPE or node.conventions.is_protocol_method(node.name):
            return False
        # What is handed over as a framework's row or form is used as that framework's model says.
        dispatch = self._exposures.dispatch
        owner = dispatch.class_of(node)
        bases = dispatch.outside_bases(owner) if owner else []
        is_of_framework = any(models_for(node.family, base.qualified_name) for base in bases)
        return is_of_framework and node.conventions.is_duck_typed


def _is_helper(member: Node) -> bool:
    """Whether it is a method of a class of tests that no runner looks for."""
    conventions = member.conventions
    is_for_runner = member.name.startswith((*conventions.test_hooks, *conventions.test_prefixes))
    return member.symbol_kind == "method" and not is_for_runner
