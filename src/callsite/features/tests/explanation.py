"""The chain by which a test reaches a change, as an answer gives it."""

from __future__ import annotations

from collections.abc import Iterable

from callsite.features.tests.results import ChainStep
from callsite.features.tests.rules import Link, Rule
from callsite.graph.nodes import Node


def steps_of(chain: Iterable[Rule]) -> list[ChainStep]:
    steps: list[ChainStep] = []
    for rule in chain:
        if rule.link is Link.SAME and rule.reached.node.is_place:
            continue
        path, line = rule.place or (None, None)
        link = rule.link.words or "and so"
        steps.append({"link": link, "reached": _name(rule.reached.node), "path": path, "line": line})
    return steps


def _name(node: Node) -> str:
    return node.selector if node.kind == "route" else node.qualified_name
