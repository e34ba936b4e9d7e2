"""The cycles among modules that import each other."""

from __future__ import annotations

from collections.abc import Sequence


def cycles(loads: Sequence[tuple[str, str, int, int, bool]]) -> list[tuple[str, int, int, str]]:
    """Returns the start and the text of one cycle for each tangle of modules in which the order of loading matters.

    A load is an importer, its target, a line, a column, and whether the importer needs the target as it loads. The
    cycle is the shortest through the first load that is needed.
    """
    if not loads:
        return []
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph(sorted({(path, target) for path, target, *_ in loads}))
    tangles = {
        path: tangle for tangle in map(frozenset, networkx.strongly_connected_components(graph)) for path in tangle
    }
    starts: dict[frozenset[str], list[tuple[str, int, int, str]]] = {}
    for path, target, line, column, is_needed in loads:
        if is_needed and target in tangles[path]:
            starts.setdefault(tangles[path], []).append((path, line, column, target))
    found = []
    for needed in starts.values():
        first = min(needed)[0]
        routes = networkx.single_target_shortest_path(graph, first)
        _, line, column, target = min(needed, key=lambda load: (load[0], len(routes[load[3]]), load))
        route, tangle = routes[target], tangles[first]
        others = f" ({len(tangle)} modules are tangled)" if len(tangle) > len(route) else ""
        found.append((first, line, column, " -> ".join([first, *route]) + others))
    return found
