"""Which symbol some words mean: one that they spell, or else the one that they describe best."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import log

from callsite.features.search.query import FILLER, MAX_TERMS
from callsite.features.search.stems import stems_of
from callsite.graph.nodes import CLASS_KINDS, FUNCTION_KINDS, USE_RELATIONS, Node
from callsite.graph.reads import Reads
from callsite.graph.selectors import select
from callsite.graph.words import split, terms_of
from callsite.schema.refusals import Refusal

MAX_MATCHES = 400
MAX_CANDIDATES = 5
_FINALISTS = 40
_SIGN_OF_CODE = r"\w[._/#]\w|\w::?\w|_\w|\w_|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|\w\(\)"
_CODE = rf"`([^`]+)`|\"([^\"]+)\"|([\w$@./\\:#-]*(?:{_SIGN_OF_CODE})[\w$./\\:#()-]*)"
_OF_KIND = {
    "class": CLASS_KINDS,
    "type": CLASS_KINDS,
    "interface": CLASS_KINDS,
    "function": FUNCTION_KINDS,
    "method": FUNCTION_KINDS,
    "helper": FUNCTION_KINDS,
}
_EMPTY = FILLER | _OF_KIND.keys() | {
    "code", "thing", "logic", "this", "these", "those", "we", "i", "our", "my", "its", "s", "from", "into", "at",
    "as", "be", "when", "whether", "if", "some", "any", "all", "every", "everything", "signature", "here", "there",
    "one",
}  # fmt: skip
_SUITED = {"implementors": (*CLASS_KINDS, "method"), "trace": FUNCTION_KINDS, "callees": FUNCTION_KINDS}
_OF_TEXT = {"name": 1.0, "docstring": 1.0, "string": 0.3}

Closeness = Callable[[str], Mapping[int, float]]
"""For some words, the symbols that are closest in meaning, each with how close, from 0 to 1."""


def candidates(reads: Reads, topic: str, operation: str, closeness: Closeness | None) -> list[Node]:
    """Returns the nodes that the words may mean, the likeliest first."""
    terms = [term for term in terms_of(topic) if term not in _EMPTY][:MAX_TERMS]
    spelled = _spelled(reads, topic)
    # A library's name among other words is a part of a description.
    if spelled and not (spelled[0].is_outside and {*terms} - {*terms_of(spelled[0].qualified_name)}):
        if len(spelled) == 1:
            return spelled
        scores = dict.fromkeys(spelled, 1.0)
    else:
        scores = _described(reads, terms, closeness(topic) if closeness and terms else {})
    said = next((_OF_KIND[word] for word in topic.lower().split() if word in _OF_KIND), None)
    suited = _SUITED.get(operation) or said or (*CLASS_KINDS, *FUNCTION_KINDS)
    for node in scores:
        if node.symbol_kind not in suited:
            scores[node] *= 0.5
        if node.is_test:
            scores[node] *= 0.3
    finalists = sorted(scores, key=lambda node: (-scores[node], node.order))[:_FINALISTS]
    users = _users(reads, finalists)
    # What much code uses is what people ask about.
    finalists.sort(key=lambda node: -scores[node] * (1 + 0.08 * log(1 + len(users[node.id]))))
    distinct = {(node.path, node.qualified_name): node for node in reversed(finalists)}
    return [node for node in finalists if node in distinct.values()][:MAX_CANDIDATES]


def _spelled(reads: Reads, topic: str) -> list[Node]:
    """Returns the nodes that the words name outright. A file or a class that is named too narrows the choice."""
    named = [found for text in _names_in(topic) if (found := _selected(reads, text))]
    if not named:
        return []
    main = next((found for found in named if not found[0].is_place), named[0])
    return _narrowed(main, [found for found in named if found is main or not found[0].is_outside])


def _narrowed(main: list[Node], named: list[list[Node]]) -> list[Node]:
    """Prefers the members of `main` that are named too, and then the nodes of `main` that lie in something named."""
    owners = {node.id for node in main if not node.is_place}
    around = [node for found in named if found is not main for node in found]
    members = [node for found in named for node in found if node.owner in owners]
    return members or [node for node in main if any(_holds(place, node) for place in around)] or main


def _names_in(topic: str) -> Iterator[str]:
    """Finds the words that may be names: those that look like code, and a plain word if no other means anything."""
    yield from (next(filter(None, groups)).rstrip(".:") for groups in re.findall(_CODE, topic))
    words = [word for word in re.sub(_CODE, "", topic).split() if word.lower() not in _EMPTY]
    if len(words) == 1:
        yield words[0]


def _selected(reads: Reads, text: str) -> list[Node]:
    try:
        return select(reads, text)[:1]
    except Refusal as refusal:
        if refusal.code != "ambiguous_selector":
            return []
        return [node for one in refusal.candidates for node in _selected_exactly(reads, str(one["selector"]))]


def _selected_exactly(reads: Reads, selector: str) -> list[Node]:
    try:
        return select(reads, selector)[:1]
    except Refusal:
        return []


def _holds(place: Node, node: Node) -> bool:
    return f"{node.path}/".startswith(f"{place.path}/") if place.is_place else node.parent == place.id


def _described(reads: Reads, terms: Sequence[str], near: Mapping[int, float]) -> dict[Node, float]:
    matches = reads.matches(terms, False, (None, None, None), MAX_MATCHES) if terms else []
    best: dict[int, dict[str, float]] = defaultdict(dict)
    top_score = next((score for *_, score in matches), 1.0)
    for id, matched, _, score in matches:
        best[id][matched] = max(best[id].get(matched, 0), score * _OF_TEXT.get(matched, 0) / top_score)
    nodes = [node for node in reads.objects({*best, *near}).values() if node.kind == "symbol" and node.path]
    asked = {stem for stems in stems_of(terms) for stem in stems}
    names = stems_of([split(node.name) for node in nodes])
    texts = stems_of([split(f"{node.qualified_name} {(node.docstring or '')[:300]}") for node in nodes])
    scores = {}
    for node, name, text in zip(nodes, names, texts, strict=True):
        # How much of the name was said, and how much of what was said the symbol accounts for.
        said, covered = len(asked & {*name}) / max(len({*name}), 1), len(asked & {*text}) / max(len(asked), 1)
        scores[node] = sum(best[node.id].values()) / 2 + covered * (1 + said) + 2 * near.get(node.id, 0)
    return scores


def _users(reads: Reads, nodes: Sequence[Node]) -> dict[int, set[str]]:
    users: dict[int, set[str]] = defaultdict(set)
    for edge in reads.relations_to([node.id for node in nodes], USE_RELATIONS):
        users[edge.target].add(edge.path)
    return users
