"""Finds what a bare or dotted name means, the way a reader of the code would: `send`, `httpx.Client.send`."""

from __future__ import annotations

import re

from callsite.graph.hierarchy import Classes, class_of
from callsite.graph.nodes import CLASS_KINDS, DEFAULT_FLOOR, FILE_KINDS, USE_RELATIONS, folder_node, reaches
from callsite.schema.flags import Flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from callsite.graph.reads import Node, Reads
    from callsite.languages.conventions import Conventions

MAX_NAME_PARTS = 16
_HEADER_LINES = 80
_DECLARED_NAME = r"\s*(?:package|namespace|module)\s+([\w.\\]+)"


def things(nodes: Iterable[Node]) -> list[list[Node]]:
    """Groups the nodes that a user thinks of as one. Each group has its main definition first."""
    by_name: dict[tuple[str, str], list[Node]] = {}
    for node in sorted(set(nodes), key=lambda node: node.order):
        in_file = node.kind == "symbol" and not node.is_outside
        by_name.setdefault((node.path, node.qualified_name) if in_file else ("", node.key), []).append(node)
    groups = [group for namesakes in by_name.values() for group in _split_by_owner(namesakes)]
    return [sorted(group, key=_bodies_first) for group in _with_declarations(groups)]


def _bodies_first(node: Node) -> int:
    return node.flags & (Flag.DECLARATION | Flag.SETTER)


def _split_by_owner(namesakes: list[Node]) -> list[list[Node]]:
    """One file can add a member of one name to two classes of one name."""
    if len({node.owner for node in namesakes if node.is_written_elsewhere}) < 2:
        return [namesakes]
    by_owner: dict[int | None, list[Node]] = {}
    for node in namesakes:
        by_owner.setdefault(node.owner, []).append(node)
    return list(by_owner.values())


def _with_declarations(groups: list[list[Node]]) -> list[list[Node]]:
    """Joins each group of mere declarations to its bodies, if only one group has them."""
    of_owner: dict[tuple[int | None, str], list[list[Node]]] = {}
    of_name: dict[tuple[str | None, str], list[list[Node]]] = {}
    for group in groups:
        if not _only_declares(group):
            first = group[0]
            of_name.setdefault((first.family, first.qualified_name), []).append(group)
            if first.is_written_elsewhere:
                of_owner.setdefault((first.owner, first.name), []).append(group)
    found = []
    for group in groups:
        first = group[0]
        homes = of_owner.get((first.owner, first.name)) or of_name.get((first.family, first.qualified_name), [])
        if _only_declares(group) and len(homes) == 1:
            homes[0] += group
        else:
            found.append(group)
    return found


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
    """Yields the nodes of each way to read a name, the likeliest way first."""
    nodes = reads.objects_named({parts[-1], text, text.rpartition(".")[2]})
    outside = [(node, parts_of(node.qualified_name)) for node in nodes if node.is_outside]
    symbols = [node for node in nodes if node.kind == "symbol" and not node.is_outside and node.name == parts[-1]]
    if len(parts) == 1:
        yield symbols
    else:
        yield from _dotted_readings(reads, parts, symbols, [node for node, name in outside if name == parts])
    yield module_files(reads, text, whole=True)
    yield from _outside_readings(parts, outside)
    addresses = {node: address_of(reads, node) for node in symbols}
    yield [
        node
        for node, (path, name) in addresses.items()
        if _exported_as(name, parts, _package_parts(reads, path, node.conventions))
    ]
    yield [node for node in nodes if node.kind not in ("symbol", "root", *FILE_KINDS) and node.name == text]
    yield module_files(reads, text)
    yield _aliased(reads, parts)


def _dotted_readings(reads: Reads, parts: list[str], symbols: list[Node], outside: list[Node]) -> Iterator[list[Node]]:
    addresses = {node: address_of(reads, node) for node in symbols}
    full_names = {
        node: parts_of(f"{module_name(path, node.conventions)}.{name}") for node, (path, name) in addresses.items()
    }
    yield [
        node
        for node, (_, name) in addresses.items()
        if parts in (parts_of(node.qualified_name), parts_of(name), full_names[node])
    ]
    yield outside
    yield [node for node, full_name in full_names.items() if full_name[-len(parts) :] == parts]
    yield [
        node
        for node, (path, name) in addresses.items()
        if _exported_as(name, parts, _module_parts(path, node.conventions))
    ]
    yield _inherited(reads, parts)


def _outside_readings(parts: list[str], outside: list[tuple[Node, list[str]]]) -> Iterator[list[Node]]:
    yield [node for node, name in outside if name == parts]
    if len(parts) > 1:
        yield [node for node, name in outside if name[-len(parts) :] == parts]
    yield [node for node, name in outside if _in_order(parts, name)]


def address_of(reads: Reads, symbol: Node) -> tuple[str, str]:
    """Returns the file and the qualified name by which code reaches a symbol. A member goes by those of its class."""
    owner = class_of(reads, symbol) if symbol.is_written_elsewhere else None
    if owner is None:
        return symbol.path, symbol.qualified_name
    return owner.path, f"{owner.qualified_name}.{symbol.name}"


def _likeliest(nodes: list[Node]) -> list[Node]:
    """A namesake in a test, or one that has no name outside its function, does not make a name ambiguous."""
    nodes = [node for node in nodes if not node.is_test] or nodes
    return [node for node in nodes if "<anonymous>" not in node.qualified_name] or nodes


def _module_parts(path: str, conventions: Conventions) -> list[str]:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders if stem in conventions.folder_modules else [*folders, stem]


def module_name(path: str, conventions: Conventions) -> str:
    """The dotted name that a file most likely goes by."""
    module = _module_parts(path, conventions)
    return ".".join(module[module[:1] == ["src"] :])


def _in_order(parts: Sequence[str], among: Sequence[str]) -> bool:
    rest = iter(among)
    return all(part in rest for part in parts)


def _exported_as(qualified_name: str, parts: list[str], packages: list[str]) -> bool:
    """Whether the name is the symbol's own after some of the packages that hold it, as a re-export would give."""
    own = parts_of(qualified_name)
    return parts[-len(own) :] == own and _in_order(parts[: -len(own)], packages)


def _package_parts(reads: Reads, path: str, conventions: Conventions) -> list[str]:
    """The names that a file goes by but that its path does not show: in its package clause, or in a manifest."""
    names = []
    manifests = reads.objects_named([conventions.naming_manifest]) if conventions.naming_manifest else []
    for manifest in sorted(manifests, key=lambda node: len(node.path)):
        if manifest.is_place and path.startswith(f"{manifest.folder}/".lstrip("/")):
            names.append(conventions.package_name("\n".join(reads.lines(manifest.path) or ())))
    header = (reads.lines(path) or ())[:_HEADER_LINES]
    names.append(next((found[1] for line in header if (found := re.match(_DECLARED_NAME, line))), None))
    parts = []
    for name in filter(None, names):
        parts += parts_of(name.lstrip("@")) + parts_of(name.lstrip("@").replace("-", "_"))
    return parts + _module_parts(path, conventions)


def _inherited(reads: Reads, parts: list[str]) -> list[Node]:
    """Finds a member through a class that has it, such as `Flask.route`, which a base of `Flask` defines."""
    owners = [node for node in by_name(reads, ".".join(parts[:-1])) if node.symbol_kind in CLASS_KINDS]
    if not owners:
        return []
    members = [node for node in reads.objects_named([parts[-1]]) if node.kind == "symbol"]
    classes = Classes(reads)
    return [member for owner in owners for member in classes.looked_up(owner.id, members)]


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
    modules = [(file, _module_parts(file.path, file.conventions)) for file in files if parts[-1] in file.path]
    if found := [file for file, module in modules if parts in (module, module[module[:1] == ["src"] :])]:
        return [file for file in found if not file.path.endswith(file.conventions.declaration_suffixes)] or found
    if whole:
        return []
    found = [file for file, module in modules if module[-len(parts) :] == parts]
    folders = {file.path.rpartition("/")[0] for file, _ in modules}
    return found or [folder_node(folder) for folder in folders if folder.split("/")[-len(parts) :] == parts]
