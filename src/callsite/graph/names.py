"""Finds what a bare or dotted name means, the way a reader of the code would: `send`, `httpx.Client.send`."""

from __future__ import annotations

import re

from callsite.graph.hierarchy import Dispatch
from callsite.graph.nodes import CLASS_KINDS, DEFAULT_FLOOR, FILE_KINDS, USE_RELATIONS, folder_node, reaches
from callsite.schema.flags import Flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from callsite.graph.reads import Node, Reads

MAX_NAME_PARTS = 16
_HEADER_LINES = 80
_FOLDER_MODULES = ("__init__", "index", "mod", "lib")
_MANIFESTS = ("package.json", "Cargo.toml", "go.mod")
_DECLARED_NAME = r"""\s*(?:package|namespace|module|"?name"?\s*[:=])\s*["']?([\w.@/\\-]+)"""


def things(nodes: Iterable[Node]) -> list[list[Node]]:
    """Groups the nodes that a user thinks of as one. Each group has its main definition first."""
    groups: dict[tuple[str, str], list[Node]] = {}
    for node in sorted(set(nodes), key=lambda node: node.order):
        in_file = node.kind == "symbol" and not node.is_outside
        groups.setdefault((node.path, node.qualified_name) if in_file else ("", node.key), []).append(node)
    bodies: dict[tuple[str | None, str], list[list[Node]]] = {}
    for group in groups.values():
        if not _only_declares(group):
            bodies.setdefault((group[0].family, group[0].qualified_name), []).append(group)
    found = []
    for group in groups.values():
        homes = bodies.get((group[0].family, group[0].qualified_name), []) if _only_declares(group) else []
        if len(homes) == 1:
            homes[0] += group
        else:
            found.append(group)
    return [sorted(group, key=lambda node: node.flags & (Flag.DECLARATION | Flag.SETTER)) for group in found]


def _only_declares(group: list[Node]) -> bool:
    return all(node.flags & Flag.DECLARATION for node in group)


def parts_of(name: str) -> list[str]:
    return [part for part in re.split(r"::|->|[./\\]|(?<=\w)#", name) if part]


def by_name(reads: Reads, text: str) -> list[Node]:
    """The nodes of the first reading of the name that has any."""
    parts = parts_of(text)
    if not 0 < len(parts) <= MAX_NAME_PARTS:
        return []
    return next((_likeliest(found) for found in _readings(reads, text, parts) if found), [])


def _readings(reads: Reads, text: str, parts: list[str]) -> Iterator[list[Node]]:
    nodes = reads.objects_named({parts[-1], text, text.rpartition(".")[2]})
    outside = [node for node in nodes if node.is_outside]
    symbols = [node for node in nodes if node.kind == "symbol" and not node.is_outside and node.name == parts[-1]]
    if len(parts) == 1:
        yield symbols
    else:
        yield [node for node in symbols if parts in (parts_of(node.qualified_name), _full_name(node))]
        yield [node for node in outside if parts_of(node.qualified_name) == parts]
        yield [node for node in symbols if _full_name(node)[-len(parts) :] == parts]
        yield [node for node in symbols if _exported_as(node, parts, _module_parts(node.path))]
        yield _inherited(reads, parts)
    yield module_files(reads, text, whole=True)
    yield [node for node in outside if parts_of(node.qualified_name) == parts]
    yield [node for node in outside if len(parts) > 1 and parts_of(node.qualified_name)[-len(parts) :] == parts]
    yield [node for node in outside if _in_order(parts, parts_of(node.qualified_name))]
    yield [node for node in symbols if _exported_as(node, parts, _package_parts(reads, node.path))]
    yield [node for node in nodes if node.kind not in ("symbol", "root", *FILE_KINDS) and node.name == text]
    yield module_files(reads, text)
    yield _aliased(reads, parts)


def _likeliest(nodes: list[Node]) -> list[Node]:
    """A namesake in a test, or one that has no name outside its function, does not make a name ambiguous."""
    nodes = [node for node in nodes if not node.is_test] or nodes
    return [node for node in nodes if "<anonymous>" not in node.qualified_name] or nodes


def _module_parts(path: str) -> list[str]:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders if stem in _FOLDER_MODULES else [*folders, stem]


def module_name(path: str) -> str:
    """The dotted name that a file most likely goes by."""
    module = _module_parts(path)
    return ".".join(module[module[:1] == ["src"] :])


def _full_name(node: Node) -> list[str]:
    return parts_of(f"{module_name(node.path)}.{node.qualified_name}")


def _in_order(parts: Sequence[str], among: Sequence[str]) -> bool:
    rest = iter(among)
    return all(part in rest for part in parts)


def _exported_as(node: Node, parts: list[str], packages: list[str]) -> bool:
    """Whether the name is the symbol's own after some of the packages that hold it, as a re-export would give."""
    own = parts_of(node.qualified_name)
    return parts[-len(own) :] == own and _in_order(parts[: -len(own)], packages)


def _package_parts(reads: Reads, path: str) -> list[str]:
    """The names that a file goes by but that its path does not show: in its package clause, or in a manifest."""
    folders = path.split("/")[:-1]
    manifests = ["/".join([*folders[:depth], name]) for depth in range(len(folders) + 1) for name in _MANIFESTS]
    known = {node.path for node in reads.objects_named(_MANIFESTS)}
    parts = []
    for file in [*(manifest for manifest in manifests if manifest in known), path]:
        lines = (reads.lines(file) or ())[:_HEADER_LINES]
        if declared := next(filter(None, (re.match(_DECLARED_NAME, line) for line in lines)), None):
            name = declared[1].lstrip("@")
            parts += parts_of(name) + parts_of(name.replace("-", "_"))
    return parts + _module_parts(path)


def _inherited(reads: Reads, parts: list[str]) -> list[Node]:
    """`Flask.route`, which a base of `Flask` defines."""
    owners = [node for node in by_name(reads, ".".join(parts[:-1])) if node.symbol_kind in CLASS_KINDS]
    members = [node for node in reads.objects_named([parts[-1]]) if node.kind == "symbol"] if owners else []
    dispatch, found = Dispatch(reads), []
    for owner in owners:
        for base in reads.objects([owner.id, *dispatch.lookup_order(owner.id)]).values():
            name = f"{base.qualified_name}.{parts[-1]}"
            if own := [node for node in members if node.parent == base.id or node.key == f"{base.key}.{parts[-1]}"]:
                found += [node for node in own if node.qualified_name == name] or own
                break
    return found


def _aliased(reads: Reads, parts: list[str]) -> list[Node]:
    """What the code means where it writes this name, as after `import numpy as np` or `export { a as b }`."""
    written = ".".join(parts)

    def spells_it(path: str, line: int, column: int) -> bool:
        return reads.line(path, line)[: column + len(parts[-1]) - 1].endswith(written)

    edges = [edge for edge in reads.relations_named([parts[-1]], USE_RELATIONS) if edge.resolution != "overload"]
    targets = {edge.target for edge in edges if reaches(edge.confidence, DEFAULT_FLOOR) and spells_it(*edge.site)}
    return list(reads.objects(targets).values())


def module_files(reads: Reads, name: str, *, whole: bool = False) -> list[Node]:
    """The file that a dotted name imports, or the folder where a package has no file of its own."""
    parts = parts_of(name)
    files = [file for file in reads.files("") if file.kind == "file"] if parts else []
    modules = [(file, _module_parts(file.path)) for file in files if parts[-1] in file.path]
    if found := [file for file, module in modules if parts in (module, module[module[:1] == ["src"] :])]:
        return [file for file in found if not file.path.endswith((".pyi", ".d.ts"))] or found
    if whole:
        return []
    found = [file for file, module in modules if module[-len(parts) :] == parts]
    folders = {file.path.rpartition("/")[0] for file, _ in modules}
    return found or [folder_node(folder) for folder in folders if folder.split("/")[-len(parts) :] == parts]
