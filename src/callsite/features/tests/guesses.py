"""Which of the symbols that have its name an undecided site may mean."""

from __future__ import annotations

import re
from functools import cache

from callsite.features.tests.enclosers import Enclosers
from callsite.features.tests.plugins import Plugins
from callsite.features.tests.rules import Vertex
from callsite.features.tests.served import Served
from callsite.features.tests.spellings import Spellings
from callsite.graph.decorators import is_provider
from callsite.graph.exposure.reflected import EXPOSES
from callsite.graph.names import module_name
from callsite.graph.nodes import Edge, Node
from callsite.graph.reads import Reads
from callsite.schema.vocabulary import OpenReason

UNTYPED = (OpenReason.UNTYPED_RECEIVER, OpenReason.PARAMETER, OpenReason.UNKNOWN_VALUE)
_OF_VALUES = (*UNTYPED, OpenReason.LIBRARY_INTERFACE, OpenReason.MISSING_MEMBER)
MAX_CHARS_BEFORE = 200
"""How much of a line before a site is searched."""


def text_before(reads: Reads, site: Edge) -> str:
    return reads.line(site.path, site.line)[: site.column - 1][-MAX_CHARS_BEFORE:]


class Guesses:
    def __init__(
        self, reads: Reads, enclosers: Enclosers, spellings: Spellings, served: Served, plugins: Plugins
    ) -> None:
        self._reads, self._files, self._spellings = reads, enclosers.files, spellings
        self._served, self._plugins = served, plugins
        self._is_method_name = cache(self._has_method_named)
        self._is_plugin = cache(plugins.loads_of)
        self._may_be_value = cache(self._is_module_passed_around)

    def may_mean(self, site: Edge, node: Node) -> bool:
        file = self._files.get(node.path)
        if file is None or (node.parent != file.id and node.symbol_kind != "function"):
            return True
        before = text_before(self._reads, site)
        if self._served.handles_route(node) and re.search(r"""["'][\w.]*$""", before):
            return False  # the name of a route only gives its URL
        is_member = before.endswith(".")
        if is_member and node.is_test and is_provider(self._reads, node):
            return False
        if is_member and site.reason in UNTYPED and node.symbol_kind == "function" and self._is_method_name(site.name):
            return False
        is_of_value = site.reason == OpenReason.TEMPLATE_VALUE or (is_member and site.reason in _OF_VALUES)
        if not is_of_value or node.parent != file.id or not node.conventions.runs_on_import:
            return True
        # What a value holds was put there by a site of its own, unless the value is the module.
        last_name = module_name(file.path, file.conventions).rpartition(".")[2]
        return before.endswith(f"{last_name}.") or self._may_be_value(file)

    def condition_of(self, node: Node) -> Vertex | None:
        """Returns the plug-in that a test must ask for, in order that a value may be the symbol's module."""
        file = self._files.get(node.path)
        return self._plugins.key_of(node.path) if file and self._is_plugin(file) else None

    def _has_method_named(self, name: str) -> bool:
        return any(node.symbol_kind == "method" or node.is_builtin for node in self._reads.objects_named([name]))

    def _is_module_passed_around(self, file: Node) -> bool:
        is_named = self._spellings.equal_to(module_name(file.path, file.conventions))
        is_loaded = bool(is_named or self._is_plugin(file))
        return is_loaded or bool(self._reads.relations_to([file.id], EXPOSES))
