"""`search`: ranks what the store's full text finds, with a name that is the text itself first."""

from __future__ import annotations

from fnmatch import fnmatchcase

from callsite.graph.names import parts_of
from callsite.graph.nodes import DATA_KINDS
from callsite.graph.outline import signature_of
from callsite.graph.words import terms_of, words_of
from callsite.schema.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from callsite.features.search.results import Hit, Hits
    from callsite.graph.reads import Filter, Match, Node, Reads

MAX_TERMS = 32
MAX_MATCHES = 1000
PASSAGE_LINES = 12
"""A document is indexed in passages of at most this many lines."""
_WEIGHTS = {"name": 1.0, "docstring": 0.7, "string": 0.55, "text": 0.5}
_MEANING_WEIGHT = 2.0
_TEST_WEIGHT, _DATA_WEIGHT, _OUTSIDE_WEIGHT = 0.35, 0.75, 0.5
FILLER = frozenset({
    "a", "an", "the", "of", "to", "in", "is", "are", "for", "and", "or", "that", "which", "what", "where", "how",
    "do", "does", "with", "by", "on", "it",
})  # fmt: skip


def search(
    reads: Reads,
    text: str,
    *,
    kind: str | None,
    language: str | None,
    path: str | None,
    limit: int,
    no_tests: bool,
    near: Mapping[int, float],
) -> Hits:
    """`near` gives the symbols that are closest in meaning, each with how close, from 0 to 1."""
    terms = terms_of(text)
    if len(terms) > MAX_TERMS:
        raise Refusal("limit_exceeded", f"a search has at most {MAX_TERMS} different words, not {len(terms)}")
    among = kind, language and language.lower(), path and _glob(path)
    most = max(MAX_MATCHES, 2 * limit)
    matches = reads.matches(terms, True, among, most) if terms else []
    partial = not matches and len(terms) > 1
    if partial:
        matches = reads.matches([term for term in terms if term not in FILLER] or terms, False, among, most)
    best = max((score for *_, score in matches), default=1.0)
    matches += ((node.id, "name", 0, best) for node in _named(reads, text, among))
    nodes = reads.objects({id for id, *_ in matches})
    words = words_of(text)
    scored: dict[tuple[str, str, int], tuple[float, Node, Match]] = {}
    for match in matches:
        if (node := nodes.get(match[0])) and not (no_tests and node.is_test):
            score = match[3] / best * _weight(node, match[1], words)
            key = node.path, node.qualified_name, 0 if match[2] == node.line else match[2]
            if key not in scored or (score, -node.line) > (scored[key][0], -scored[key][1].line):
                scored[key] = score, node, match
    for id, node in reads.objects(near).items():
        if passes(node, "meaning", among) and not (no_tests and node.is_test):
            key = node.path, node.qualified_name, 0
            score, _, match = scored.get(key, (0.0, node, (id, "meaning", 0, 0.0)))
            scored[key] = score + _MEANING_WEIGHT * near[id] * (_TEST_WEIGHT if node.is_test else 1), node, match
    ranked = sorted(scored.values(), key=lambda row: (-round(row[0], 6), row[1].order, row[2][2]))
    hits = [_hit(reads, score, node, match, words) for score, node, match in ranked[:limit]]
    return {
        "text": text,
        "results": hits,
        "total": len(ranked),
        "truncated": len(ranked) > limit,
        "partial": partial and bool(hits) and not near,
    }


def _glob(path: str) -> str:
    """A plain path stands for itself and all under it. `*` also matches a slash."""
    path = path.replace("\\", "/").removeprefix("./").rstrip("/")
    if "*" in path or "?" in path:
        return path.replace("**/", "*")
    return "*" if path in ("", ".") else path.replace("[", "[[]")


def _named(reads: Reads, text: str, among: Filter) -> list[Node]:
    """What has exactly this name, which covers outside names and those without a letter, such as `$`."""
    parts = parts_of(text.strip())
    return [
        node
        for node in reads.objects_named({text.strip(), *parts[-1:]})
        if node.name == text.strip() or parts_of(node.qualified_name)[-len(parts) :] == parts
        if passes(node, "name", among)
    ]


def passes(node: Node, matched: str, among: Filter) -> bool:
    kind, language, glob = among
    kinds = ("string",) if matched == "string" else (node.symbol_kind, node.kind)
    is_within = glob is None or fnmatchcase(node.path, glob) or fnmatchcase(node.path, glob + "/*")
    return is_within and (kind is None or kind in kinds) and language in (None, node.language)


def _weight(node: Node, matched: str, words: list[str]) -> float:
    weight = _WEIGHTS[matched]
    if matched == "name":
        own = words_of(node.name.rpartition(".")[0] or node.name if node.is_place else node.name)
        if "".join(words) in ("".join(own), "".join(words_of(node.qualified_name))):
            weight *= 1.5 if node.is_place else 3
        elif own:
            weight *= 1 + len(set(own) & set(words)) / len(own) / 2
        weight *= _DATA_WEIGHT if node.symbol_kind in DATA_KINDS else _OUTSIDE_WEIGHT if node.is_outside else 1
    return weight * (_TEST_WEIGHT if node.is_test else 1)


def _hit(reads: Reads, score: float, node: Node, match: Match, words: list[str]) -> Hit:
    _, matched, line, _ = match
    if matched == "text":
        line = _best_line(reads, node.path, range(line, line + PASSAGE_LINES), words)
    if line:
        column = reads.line(node.path, line).casefold().find(words[0]) + 1
        source = reads.source(node.path, line, column)
    elif matched == "docstring":
        lines = (node.docstring or "").splitlines() or [""]
        source = max(lines, key=lambda text: _held(text, words)).strip()
    else:
        source = signature_of(node) if node.signature else ""
    return {
        **node.described(),
        "line": line or node.line or None,
        "matched": matched,
        "language": node.language,
        "source": source,
        "score": round(score, 3),
    }


def _best_line(reads: Reads, path: str, lines: range, words: list[str]) -> int:
    return max(lines, key=lambda line: _held(reads.line(path, line), words))


def _held(text: str, words: list[str]) -> int:
    """How many of the words a text holds, going by their starts, since the store also matches other endings."""
    folded = text.casefold()
    return sum((word in folded) + (word[:5] in folded) for word in words)
