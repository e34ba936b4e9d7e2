"""The steps between a function and those that it writes in an object for a library: `watch({ onChange() {…} })`.

No site of the project calls such a function, so it counts as passed on where it is written.
"""

from __future__ import annotations

from callsite.graph.nodes import ANONYMOUS, CALL_RELATIONS, Edge
from callsite.graph.steps import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from callsite.graph.reads import Node, Reads


def from_options(reads: Reads, nodes: Iterable[Node]) -> list[Step]:
    """Returns the steps from the options among these to the code that they are written in."""
    options = _unnamed_options(reads, nodes)
    holders = reads.objects({node.parent for node in options if node.parent is not None})
    pairs = ((node, holders.get(node.parent or 0)) for node in options)
    return [Step(node, holder, _passing(node)) for node, holder in pairs if holder and not holder.is_place]


def to_options(reads: Reads, owners: Mapping[int, Node]) -> list[Step]:
    """Returns the steps from these bodies to the options that are written in them."""
    options = _unnamed_options(reads, reads.children(owners))
    return [Step(owners[node.parent or 0], node, _passing(node)) for node in options if node.parent in owners]


def is_option(node: Node) -> bool:
    """Whether it is a method of an object that has no name."""
    return node.symbol_kind == "method" and node.qualified_name.endswith(f"{ANONYMOUS}.{node.name}")


def _unnamed_options(reads: Reads, nodes: Iterable[Node]) -> list[Node]:
    options = {node.id: node for node in nodes if is_option(node)}
    sites = reads.relations_to(options, (*CALL_RELATIONS, "references"))
    named = {edge.target for edge in sites if edge.resolution == "exact"}
    return [node for id, node in options.items() if id not in named]


def _passing(member: Node) -> Edge:
    place = member.path, member.line, member.column
    return Edge("references", member.parent or 0, member.id, member.name, *place, "exact", "exact")
