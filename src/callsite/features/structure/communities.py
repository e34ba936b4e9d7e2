"""Finds the groups of files that lean on each other more than on the rest, and names each from what it holds."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

SEED = 0
SAME_FOLDER_WEIGHT = 2.0
"""People keep together what belongs together, so a link within a folder says more."""
USER_PULL = 0.5
"""How central it makes a file to use another of its cluster, where being used counts 1."""
FOLDER_SHARE = 0.7
"""A cluster is named for the deepest folder that holds this share of its files."""
NAMED_PARTS = 3
_FOLDER_MODULES = ("__init__", "index", "mod", "lib", "main")

Link = tuple[str, str, int]
"""A file, one that it uses, and how many of that one's symbols."""


def communities(links: Sequence[Link]) -> list[list[str]]:
    """The files of each community, the most central first. A file with no link is in none."""
    if not links:
        return []
    import networkx

    # Numbers, because the order of a set of strings differs from run to run, and the result with it.
    paths = sorted({path for link in links for path in link[:2]})
    numbers = {path: number for number, path in enumerate(paths)}
    users = Counter(target for _, target, _ in links)
    # That a file uses what every file uses says little about where it belongs.
    strengths = {(path, target): sqrt(symbols) / log(2 + users[target]) for path, target, symbols in sorted(links)}
    weights: dict[tuple[int, int], float] = {}
    for (path, target), strength in strengths.items():
        weight = strength * (SAME_FOLDER_WEIGHT if posixpath.dirname(path) == posixpath.dirname(target) else 1)
        pair = min(numbers[path], numbers[target]), max(numbers[path], numbers[target])
        weights[pair] = weights.get(pair, 0) + weight
    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_nodes_from(range(len(paths)))
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in weights.items())
    parts = networkx.community.louvain_communities(graph, seed=SEED)
    homes = {paths[number]: home for home, members in enumerate(parts) for number in members}
    pull = dict.fromkeys(paths, 0.0)
    for (path, target), strength in strengths.items():
        if homes[path] == homes[target]:
            pull[target] += strength
            pull[path] += USER_PULL * strength
    found = [
        sorted((paths[one] for one in members), key=lambda path: (-round(pull[path], 9), path)) for members in parts
    ]
    return sorted(found, key=lambda files: (-len(files), files[0]))


def name_of(files: Sequence[str]) -> str:
    """Names a cluster for the folder of most of its files, and its main parts, as in `shop: orders/, cart, prices`."""
    home = _home(files)
    groups: dict[str, list[str]] = {}
    for path in (path for path in files if path.startswith(home)):
        groups.setdefault(path[len(home) :].partition("/")[0], []).append(path)
    pull = {path: 1 / sqrt(rank) for rank, path in enumerate(files, 1)}
    ranked = sorted(groups.values(), key=lambda group: -sum(pull[path] for path in group))
    parts = dict.fromkeys(_stem(group[0]) if len(group) == 1 else _home(group)[len(home) :] for group in ranked)
    return f"{home[:-1] or '.'}: {', '.join(list(parts)[:NAMED_PARTS])}"


def _home(files: Sequence[str]) -> str:
    """Returns the deepest folder that holds most of the files, with its final slash. The root is the empty string."""
    folders = Counter(path[:end] for path in files for end, char in enumerate(path, 1) if char == "/")
    return max((folder for folder, count in folders.items() if count >= FOLDER_SHARE * len(files)), key=len, default="")


def _stem(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0] or name
    return (posixpath.basename(folder) or stem if stem in _FOLDER_MODULES else stem).lstrip("_") or stem
