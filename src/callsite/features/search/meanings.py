"""The symbols that are closest in meaning to some words."""

from __future__ import annotations

from callsite.graph.names import module_name
from callsite.graph.outline import summary_of
from callsite.graph.words import words_of
from callsite.operations.declaration import Argument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.nodes import Node
    from callsite.operations.session import Session

SEMANTIC = Argument("Also match by meaning, with a local model that is downloaded on first use.", remote=False)
NEAREST = 100
_KINDS = ("function", "method", "class", "interface", "enum", "type", "property")


def closeness(session: Session, text: str) -> dict[int, float]:
    """Scores symbols by id for how close they are in meaning: 1 for the closest, down to 0 for the last one given."""
    from callsite.features.search.embeddings import similarities

    symbols = session.reads.objects_of_kind("symbol")
    nodes = [node for node in symbols if node.symbol_kind in _KINDS and not (node.is_anonymous or node.is_test)]
    cosines = similarities(text, [*map(_text_of, nodes)], session.tree.progress)
    nearest = sorted(zip(cosines, (node.id for node in nodes), strict=True), reverse=True)[:NEAREST]
    return {id: (cosine - nearest[-1][0]) / (nearest[0][0] - nearest[-1][0] or 1) for cosine, id in nearest}


def _text_of(node: Node) -> str:
    module = module_name(node.path, node.conventions).rpartition(".")[2]
    return f"{' '.join(words_of(node.qualified_name))} ({' '.join(words_of(module))}). {summary_of(node)}"
