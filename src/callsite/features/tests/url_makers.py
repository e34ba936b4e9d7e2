"""Finds the links that give a request its URL, where that is the result of a call which the tracer did not follow."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from callsite.features.tests.served import Served
from callsite.features.tests.spelled_routes import SpelledRoutes
from callsite.graph import urls
from callsite.graph.nodes import CALL_RELATIONS, Edge, Node
from callsite.graph.reads import Reads
from callsite.schema.vocabulary import HOLE, Manner

_FIRST_ARGUMENT = re.compile(r"\w+\(\s*(?:(?:\w+\.)*(?P<called>\w+)\(|(?P<local>\w+)\s*[,)])")
_CALL = re.compile(r"\s*(?:\w+\.)*(\w+)\(")


class UrlMakers:
    def __init__(self, reads: Reads, served: Served, spelled: SpelledRoutes, requests: Iterable[Edge]) -> None:
        self._reads, self._served, self._spelled = reads, served, spelled
        self._links: dict[int, list[Edge]] = defaultdict(list)
        for edge in requests:
            if edge.manner == Manner.LINK:
                self._links[edge.source].append(edge)

    def links_of(self, request: Edge, holder: Node) -> list[Edge]:
        """Returns nothing unless each call that the URL may be the result of is known to make links."""
        found = []
        for name in self._called_for(request, holder):
            own = [link for link in self._links.get(holder.id, ()) if self._is_call_of(link, name)]
            links = own or self._made_by(name)
            if not links or not all(map(self._is_specific, links)):
                return []
            found += links
        return found

    def _called_for(self, request: Edge, holder: Node) -> list[str]:
        text = self._reads.line(request.path, request.line)[request.column - 1 :]
        argument = _FIRST_ARGUMENT.match(text + self._reads.line(request.path, request.line + 1))
        if argument is None or argument["called"]:
            return [argument["called"]] if argument else []
        local = argument["local"]
        binding = re.compile(rf"\b{local}\b[\w, ]*(?:[-+:]?=(?!=)| in )|\bas {local}\b")
        lines = [self._reads.line(holder.path, number) for number in range(holder.line + 1, holder.end_line + 1)]
        calls = [_CALL.match(line, found.end()) for line in lines if (found := binding.search(line))]
        is_parameter = re.search(rf"\b{local}\b", holder.signature or "") is not None
        return [call[1] for call in calls if call] if all(calls) and not is_parameter else []

    def _is_call_of(self, link: Edge, name: str) -> bool:
        return self._reads.line(link.path, link.line).startswith(f"{name}(", link.column - 1)

    def _made_by(self, name: str) -> list[Edge]:
        makers = [node for node in self._reads.objects_named([name]) if node.kind == "symbol" and node.path]
        # Only the framework has an instance of a view.
        makers = [node for node in makers if not self._is_of_view(node)]
        if any(self._spelled.has_url(node) and node.id not in self._links for node in makers):
            return []
        ids = [node.id for node in makers]
        ids += (edge.target for edge in self._reads.relations_from(ids, CALL_RELATIONS))
        return [link for id in dict.fromkeys(ids) for link in self._links.get(id, ())]

    def _is_of_view(self, member: Node) -> bool:
        owner = self._reads.object(member.parent)
        return owner is not None and self._served.handles_route(owner)

    def _is_specific(self, link: Edge) -> bool:
        named = urls.split_name(link.detail or "")
        return not link.reason or (named is not None and named[0] != HOLE)
