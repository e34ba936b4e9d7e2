"""Who imports a file that only hands names on. An import's relation leads past such a file, to the definition."""

from __future__ import annotations

import posixpath
import re

from callsite.graph.nodes import Edge, Node
from callsite.graph.reads import Reads

MAX_IMPORT_LINES = 200
_RE_EXPORT = re.compile(r"(?m)^\s*export\s*[{*]|^export default [\w$]+;?$")
_SPECIFIER = re.compile(r"""["']([^"']+)["']""")


def imports_through(reads: Reads, file: Node) -> list[Edge]:
    """Returns the imports that may have come to their target by way of this file."""
    if not file.conventions.runs_on_import or not _RE_EXPORT.search("\n".join(reads.lines(file.path) or ())):
        return []
    targets = _handed_on(reads, file)
    edges = [edge for edge in reads.relations_to(targets, ["imports"]) if edge.path != file.path]
    return [edge for edge in edges if not edge.is_type_only and _may_name(reads, edge, file, targets[edge.target])]


def _handed_on(reads: Reads, file: Node) -> dict[int, Node]:
    """Returns what a file imports by name, and all that it takes from other files by a wildcard."""
    found: dict[int, Node] = {}
    seen, level = {file.id}, [file.id]
    while level:
        edges = reads.relations_from(level, ["imports"])
        found |= reads.objects(edge.target for edge in edges)
        level = list({edge.target for edge in edges if edge.name == "*"} - seen)
        seen.update(level)
        found.update((node.id, node) for node in reads.children(level))
    return found


def _may_name(reads: Reads, site: Edge, file: Node, target: Node) -> bool:
    """Whether an import's specifier is the file's, or is an alias or a package's name that is not the target's."""
    statement = (reads.lines(site.path) or ())[site.line - 1 : site.line + MAX_IMPORT_LINES]
    specifier = next((found[1] for line in statement if (found := _SPECIFIER.search(line))), "")
    is_relative = specifier.startswith(".")
    written = posixpath.normpath(posixpath.join(posixpath.dirname(site.path), specifier)) if is_relative else specifier
    name = _stem(written)
    if name in _names_of(file):
        return not is_relative or posixpath.dirname(written) in (file.folder, posixpath.dirname(file.folder))
    is_entry = _stem(file.path) in file.conventions.folder_modules
    return is_entry and not is_relative and bool(target.path) and name not in _names_of(target)


def _names_of(node: Node) -> list[str]:
    """Returns the last parts of the specifiers that lead to a node's file."""
    stem = _stem(node.path)
    return [stem, posixpath.basename(node.folder)] if stem in node.conventions.folder_modules else [stem]


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]
