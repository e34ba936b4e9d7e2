"""What `overview` leads with for an application: its entry points of each kind, and its data models."""

from __future__ import annotations

from collections import Counter

from callsite.graph.hierarchy import Dispatch
from callsite.graph.nodes import CALL_RELATIONS
from callsite.models.catalogue import models_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from callsite.graph.reads import Node, Reads
    from callsite.graph.results import Share

KINDS = ("route", "command", "task", "tool")
"""The kinds of entry point, in the order in which they are shown."""
GAP_CHARS = 2
_COUNT_CHARS = 6


def fitting(nodes: Sequence[Node], chars: int, text_of: Callable[[Node], str]) -> list[Node]:
    """Returns the first nodes whose texts fit a budget."""
    kept = []
    for node in nodes:
        chars -= len(text_of(node)) + GAP_CHARS
        if chars < 0:
            break
        kept.append(node)
    return kept


def route_groups(routes: Iterable[Node], chars: int) -> list[Share]:
    """Counts the routes under each prefix. The largest group is opened for as long as the result fits the budget."""
    groups = _by_next_part("/", [_path_of(route) for route in routes])
    closed = set(groups)
    while closed:
        largest = max(sorted(closed), key=lambda prefix: len(groups[prefix]))
        closed.remove(largest)
        parts = _by_next_part(largest, groups[largest])
        opened = {prefix: paths for prefix, paths in groups.items() if prefix != largest} | parts
        if len(parts) > 1 and sum(len(prefix) + _COUNT_CHARS for prefix in opened) > chars:
            break
        groups = opened
        closed |= parts.keys() - {largest}
    counts = Counter({prefix: len(paths) for prefix, paths in sorted(groups.items())})
    return [{"name": prefix, "count": count} for prefix, count in counts.most_common()]


def _path_of(route: Node) -> str:
    return route.qualified_name.partition(" ")[2] or route.qualified_name


def _by_next_part(prefix: str, paths: Iterable[str]) -> dict[str, list[str]]:
    """A path that has no further folder stays under the prefix itself."""
    groups: dict[str, list[str]] = {}
    for path in paths:
        part, slash, _ = path.removeprefix(prefix).partition("/")
        groups.setdefault(prefix + part + slash if slash else prefix, []).append(path)
    return groups


def data_models(reads: Reads, files: Sequence[Node]) -> list[Node]:
    """Returns the classes in these files whose objects a framework stores."""
    marks = []
    for family in dict.fromkeys(file.family for file in files):
        for model in models_of(family):
            named = reads.outside_named(model.stored_classes) if model.stored_classes else []
            marks += [one.id for one in named if one.family == family and model.covers(one.qualified_name)]
    if not marks:
        return []
    annotated = [edge.source for edge in reads.relations_to(marks, CALL_RELATIONS)]
    paths = {file.path for file in files if not file.is_test}
    found = reads.objects([*annotated, *Dispatch(reads).classes.below(marks)]).values()
    return [node for node in found if node.symbol_kind == "class" and node.path in paths]
