"""`overview`: the outline of a file, or a map of a folder with what the rest of the code leans on most."""

from __future__ import annotations

from collections import Counter
from math import log

from callsite.graph.nodes import CLASS_KINDS, FUNCTION_KINDS
from callsite.graph.outline import outlined, summary_of
from callsite.graph.steps import ENTRY_KINDS
from callsite.queries.outlines import applications
from callsite.schema.flags import Flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from callsite.graph.reads import Node, Reads
    from callsite.graph.results import Outlined, Share
    from callsite.queries.outlines.results import Folder, Module, Overview

MAX_FOLDERS = 16
TEST_WEIGHT = 0.5
"""What a test file's use counts for. Tests show which symbols are a library's face, though nothing in it uses them."""
SIDE_WEIGHT = 0.1
"""What being in a folder of examples or scripts leaves of a symbol's score."""
_SIDE_FOLDERS = frozenset({"example", "examples", "docs", "scripts", "benchmarks", "vendor", "third_party"})
_LEAD_SHARE = 0.12
"""The part of the budget that each kind of entry point may take, and the data models too."""
_ROW_CHARS = 10


class Usage:
    """How much the other files use each symbol, counting a member's users for its class too."""

    def __init__(self, reads: Reads, folder: str) -> None:
        rows = reads.usage(folder)
        tests = {file.path for file in reads.files("") if file.is_test}
        self.nodes = reads.objects({id for id, _, _ in rows})
        self.nodes |= reads.objects({node.parent for node in self.nodes.values() if node.parent is not None})
        self._sites: dict[int, Counter[str]] = {}
        self._tests = tests
        for id, path, sites in rows:
            node = self.nodes.get(id)
            while node is not None:
                self._sites.setdefault(node.id, Counter())[path] += sites
                node = reads.object(node.parent) if node.kind == "symbol" else None

    def users(self, node: Node) -> int:
        return len(self._sites.get(node.id, Counter()).keys() - self._tests)

    def score(self, node: Node) -> float:
        sites = self._sites.get(node.id, Counter())
        score = sum((1 + log(count) / 2) * (TEST_WEIGHT if path in self._tests else 1) for path, count in sites.items())
        return score * (SIDE_WEIGHT if _SIDE_FOLDERS.intersection(node.path.split("/")) else 1)


def overview(reads: Reads, place: Node, *, chars: int, no_tests: bool) -> Overview:
    reads.prepare("entries")
    is_folder = place.kind == "dir"
    files = reads.files(place.path) if is_folder else [node for node in reads.objects_in([place.path]) if node.is_place]
    code = [file for file in files if file.kind == "file" and not (no_tests and file.is_test)]
    usage = Usage(reads, place.path)
    folders = _folders(place.path, code) if is_folder else []
    chars -= sum(len(folder["path"]) + 2 * _ROW_CHARS for folder in folders)
    entries = _entries_in(reads, place, code)
    share = int(chars * _LEAD_SHARE)
    by_kind = {kind: [one for one in entries if one.kind == kind] for kind in applications.KINDS}
    listed = [one for own in by_kind.values() for one in applications.fitting(own, share, lambda one: one.selector)]
    are_routes_cut = not set(by_kind["route"]).issubset(listed)
    stored = sorted(applications.data_models(reads, code), key=lambda one: (-usage.score(one), one.order))
    named = applications.fitting(stored, share, lambda one: one.qualified_name) if is_folder else []
    chars -= sum(len(one.selector) + applications.GAP_CHARS for one in listed)
    chars -= sum(len(one.qualified_name) + applications.GAP_CHARS for one in named)
    modules, cut = _map(reads, code, usage, chars) if is_folder else _outline(reads, files[0], place, usage, chars)
    return {
        "symbol": place.described(),
        "files": len(code),
        "lines": sum(file.end_line for file in code),
        "languages": _languages(code),
        "folders": folders,
        "entry_points": [one.described() for one in listed],
        "entry_points_total": len(entries),
        "entry_point_kinds": [{"name": kind, "count": len(own)} for kind, own in by_kind.items() if own],
        "route_groups": applications.route_groups(by_kind["route"], share) if are_routes_cut else [],
        "data_models": [one.described() for one in named],
        "data_models_total": len(stored),
        "modules": modules,
        "cut": cut,
        "truncated": cut > 0 or len(listed) < len(entries) or (is_folder and len(named) < len(stored)),
        "sections": [],
    }


def _languages(files: list[Node]) -> list[Share]:
    counts = Counter(file.language or "" for file in files)
    return [{"name": name, "count": counts[name]} for name in sorted(counts, key=lambda name: (-counts[name], name))]


def _entries_in(reads: Reads, place: Node, files: list[Node]) -> list[Node]:
    """Returns the entry points that these files declare. The root has all that are not in tests."""
    paths = {file.path for file in files if place.is_test or not file.is_test}
    entries = [node for kind in ENTRY_KINDS for node in reads.objects_of_kind(kind)]
    entries.sort(key=lambda node: (bool(_SIDE_FOLDERS.intersection(node.path.split("/"))), node.order))
    return [node for node in entries if node.path in paths or not (place.path or node.is_test)]


def _folders(root: str, files: list[Node]) -> list[Folder]:
    """The folders that hold the code. The largest is opened for as long as it holds most of it and there is room."""
    groups = _by_folder(root and root + "/", files)
    opened = {root and root + "/"}
    production = sum(file.end_line for file in files if not file.is_test)
    while closed := groups.keys() - opened:
        largest = max(sorted(closed), key=lambda path: sum(f.end_line for f in groups[path] if not f.is_test))
        if sum(file.end_line for file in groups[largest] if not file.is_test) <= production / 2:
            break
        opened.add(largest)
        groups |= _by_folder(largest, groups.pop(largest))
    rows: list[Folder] = [
        {
            "path": path or "./",
            "files": len(held),
            "lines": sum(file.end_line for file in held),
            "test": all(file.is_test for file in held),
        }
        for path, held in groups.items()
    ]
    return sorted(rows, key=lambda row: (-row["lines"], row["path"]))[:MAX_FOLDERS] if len(rows) > 1 else []


def _by_folder(prefix: str, files: Iterable[Node]) -> dict[str, list[Node]]:
    groups: dict[str, list[Node]] = {}
    for file in files:
        name, slash, _ = file.path.removeprefix(prefix).partition("/")
        groups.setdefault(prefix + (name + slash if slash else ""), []).append(file)
    return groups


def _map(reads: Reads, files: list[Node], usage: Usage, chars: int) -> tuple[list[Module], int]:
    """Takes modules and symbols by score while they fit."""
    wanted = {file.path: file for file in files if not file.is_test} or {file.path: file for file in files}
    chosen: dict[Node, None] = {}
    for node in _by_score(wanted, usage):
        needed = [one for one in dict.fromkeys([wanted[node.path], reads.object(node.parent), node]) if one]
        needed = [one for one in needed if one not in chosen and one.path]
        if (cost := sum(map(_cost, needed))) <= chars:
            chars -= cost
            chosen.update(dict.fromkeys(needed))
        elif chars < 4 * _ROW_CHARS:
            break
    symbols = [node for node in chosen if not node.is_place]
    modules = [
        _module(file, [node for node in symbols if node.path == file.path], usage) for file in chosen if file.is_place
    ]
    return modules, len(wanted) - len(modules)


def _by_score(files: dict[str, Node], usage: Usage) -> list[Node]:
    """Ranks the files and their used symbols together. Each further symbol of one file counts for less."""
    inside: dict[str, list[Node]] = {}
    for node in usage.nodes.values():
        if node.path in files and node.symbol_kind in (*CLASS_KINDS, *FUNCTION_KINDS) and not node.is_anonymous:
            inside.setdefault(node.path, []).append(node)
    ranked = [(usage.score(file) / 4 + log(file.end_line + 1) / 100, file) for file in files.values()]
    for nodes in inside.values():
        nodes.sort(key=lambda node: (-usage.score(node), node.order))
        ranked += ((usage.score(node) / (1 + rank / 2), node) for rank, node in enumerate(nodes))
    return [node for _, node in sorted(ranked, key=lambda pair: (-pair[0], pair[1].order))]


def _outline(reads: Reads, file: Node, place: Node, usage: Usage, chars: int) -> tuple[list[Module], int]:
    """Lists what a file or class defines outside functions. Past the budget, the least used members go first."""
    levels, level = [], [place]
    while level := [node for node in reads.children([owner.id for owner in level]) if _is_outlined(node)]:
        levels.append(sorted(level, key=lambda node: (-usage.score(node), node.name.startswith("_"), node.order)))
        level = [node for node in level if node.symbol_kind not in (*FUNCTION_KINDS, "property")]
    nodes = sorted((node for level in levels for node in level), key=lambda node: node.symbol_kind == "field")
    kept = {place.id: place}
    for node in nodes:
        if node.parent in kept and _cost(node) <= chars:
            chars -= _cost(node)
            kept[node.id] = node
    return [_module(file, list(kept.values())[1:], usage)], len(nodes) - len(kept) + 1


def _is_outlined(node: Node) -> bool:
    return node.kind in ("symbol", "section") and not node.is_anonymous and not node.flags & Flag.SETTER


def _cost(node: Node) -> int:
    if node.is_place:
        return len(node.path) + len(summary_of(node)) + 3 * _ROW_CHARS
    row = outlined(node)
    return len(row["signature"]) + len(row["summary"]) + _ROW_CHARS + 4


def _module(file: Node, nodes: Sequence[Node], usage: Usage) -> Module:
    held: dict[int | None, list[Node]] = {}
    ids = {node.id for node in nodes}
    for node in sorted(nodes, key=lambda node: node.order):
        held.setdefault(node.parent if node.parent in ids else None, []).append(node)
    symbols: list[Outlined] = []
    stack = [(node, 0) for node in reversed(held.get(None, []))]
    while stack:
        node, depth = stack.pop()
        symbols.append(outlined(node, depth, usage.users(node)))
        stack += ((child, depth + 1) for child in reversed(held.get(node.id, [])))
    summary = summary_of(file)
    return {
        "path": file.path,
        "summary": summary,
        "lines": file.end_line,
        "users": usage.users(file),
        "symbols": symbols,
    }
