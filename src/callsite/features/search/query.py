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

    _Candidates = dict[tuple[str, str, int], "_Candidate"]
    """The candidates by path, qualified name and line, so that the overloads of a function make one hit."""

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


class _Candidate:
    """A possible hit. `matched` names the text that held the words, and `line` is where, or 0 for the node itself."""

    def __init__(self, node: Node, score: float, matched: str, line: int) -> None:
        self.node = node
        self.score = score
        self.matched = matched
        self.line = line

    def beats(self, other: _Candidate) -> bool:
        return (self.score, -self.node.line) > (other.score, -other.node.line)

    def rank(self) -> tuple[object, ...]:
        return -round(self.score, 6), self.node.order, self.line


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
    """Ranks the matches of a text. `near` gives the symbols that are closest in meaning, with scores from 0 to 1."""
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
    words = words_of(text)
    candidates = _best_at_each_place(reads, matches, best, words, no_tests)
    _add_meanings(candidates, reads, near, among, no_tests)
    ranked = sorted(candidates.values(), key=_Candidate.rank)
    hits = [_hit(reads, candidate, words) for candidate in ranked[:limit]]
    return {
        "text": text,
        "results": hits,
        "total": len(ranked),
        "truncated": len(ranked) > limit,
        "partial": partial and bool(hits) and not near,
    }


def _best_at_each_place(
    reads: Reads, matches: list[Match], best_score: float, words: list[str], no_tests: bool
) -> _Candidates:
    nodes = reads.objects({id for id, *_ in matches})
    candidates: _Candidates = {}
    for id, matched, line, score in matches:
        node = nodes.get(id)
        if node is None or (no_tests and node.is_test):
            continue
        candidate = _Candidate(node, score / best_score * _weight(node, matched, words), matched, line)
        key = node.path, node.qualified_name, 0 if line == node.line else line
        if key not in candidates or candidate.beats(candidates[key]):
            candidates[key] = candidate
    return candidates


def _add_meanings(
    candidates: _Candidates, reads: Reads, near: Mapping[int, float], among: Filter, no_tests: bool
) -> None:
    """Raises the score of each symbol that is close in meaning, and adds those that no word matched."""
    for id, node in reads.objects(near).items():
        if passes(node, "meaning", among) and not (no_tests and node.is_test):
            key = node.path, node.qualified_name, 0
            candidate = candidates.setdefault(key, _Candidate(node, 0.0, "meaning", 0))
            candidate.node = node
            candidate.score += _MEANING_WEIGHT * near[id] * _test_weight(node)


def _test_weight(node: Node) -> float:
    return _TEST_WEIGHT if node.is_test else 1


def _glob(path: str) -> str:
    """Turns `--path` into a glob. A plain path stands for itself and all under it, and `*` also matches a slash."""
    path = path.replace("\\", "/").removeprefix("./").rstrip("/")
    if "*" in path or "?" in path:
        return path.replace("**/", "*")
    return "*" if path in ("", ".") else path.replace("[", "[[]")


def _named(reads: Reads, text: str, among: Filter) -> list[Node]:
    """Returns the nodes of exactly this name.

    Full text misses outside names, and those without a letter, such as `$`.
    """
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
        if node.symbol_kind in DATA_KINDS:
            weight *= _DATA_WEIGHT
        elif node.is_outside:
            weight *= _OUTSIDE_WEIGHT
    return weight * _test_weight(node)


def _hit(reads: Reads, candidate: _Candidate, words: list[str]) -> Hit:
    node, matched, line = candidate.node, candidate.matched, candidate.line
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
        "score": round(candidate.score, 3),
    }


def _best_line(reads: Reads, path: str, lines: range, words: list[str]) -> int:
    return max(lines, key=lambda line: _held(reads.line(path, line), words))


def _held(text: str, words: list[str]) -> int:
    """How many of the words a text holds, going by their starts, since the store also matches other endings."""
    folded = text.casefold()
    return sum((word in folded) + (word[:5] in folded) for word in words)
