"""The cycles among modules that import each other."""

from __future__ import annotations

from collections.abc import Sequence


def cycles(loads: Sequence[tuple[str, str, int, int]]) -> list[tuple[str, int, int, str]]:
    """Returns the start and the text of one cycle for each tangle of modules: the shortest through its first module."""
    if not loads:
        return []
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph()
    for path, target, line, column in sorted(loads, reverse=True):
        graph.add_edge(path, target, place=(line, column))
    found = []
    for tangle in (tangle for tangle in networkx.strongly_connected_components(graph) if len(tangle) > 1):
        first = min(tangle)
        routes = networkx.single_source_shortest_path(graph, first)
        route = min((routes[last] for last in graph.predecessors(first) if last in tangle), key=lambda r: (len(r), r))
        others = f" ({len(tangle)} modules are tangled)" if len(tangle) > len(route) else ""
        line, column = graph.edges[first, route[1]]["place"]
        found.append((first, line, column, " -> ".join([*route, first]) + others))
    return found
