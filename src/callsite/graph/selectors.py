"""Turns what a user types into one thing in the graph, or refuses with what they may have meant.

A thing is one or more nodes: overload signatures, a property's setter, conditional twins and the parts of a partial
class go together, and so do the routes of one path.
"""

from __future__ import annotations

import re

from callsite.graph.hierarchy import Classes
from callsite.graph.names import address_of, by_name, module_files, things
from callsite.graph.nodes import CLASS_KINDS, FILE_KINDS, USE_RELATIONS, folder_node
from callsite.schema.flags import Flag
from callsite.schema.refusals import Refusal
from callsite.schema.vocabulary import ObjectKind, SymbolKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Edge, Node, Reads

MAX_SELECTOR_CHARS = 4096
_POSITION = r"(.+?):(\d{1,9})(?:-\d+)?(?::(\d{1,9}))?:?"
_KIND_SUFFIX = rf"(.*):({'|'.join(SymbolKind)})(?:~(\d+))?"


def select(reads: Reads, text: str) -> list[Node]:
    """The nodes of the one thing that the text names, its main definition first."""
    text = text.strip()
    if not 0 < len(text) <= MAX_SELECTOR_CHARS:
        raise Refusal("invalid_argument", f"a selector has 1 to {MAX_SELECTOR_CHARS} characters, such as Client.get")
    found = _with_parts(reads, things(_matching(reads, text) or _matching(reads, _retyped(text))))
    if not found:
        from callsite.graph.suggestions import unknown

        raise unknown(reads, _retyped(text))
    if len(found) > 1 and _are_methods_of_one_path(nodes := [node for thing in found for node in thing]):
        return nodes
    if len(found) > 1:
        from callsite.graph.candidates import MAX_CANDIDATES, candidates

        mains = [thing[0] for thing in found]
        shown = f" (the first {MAX_CANDIDATES} are listed)" if len(mains) > MAX_CANDIDATES else ""
        noun = "symbols" if all(node.kind == "symbol" for node in mains) else "things"
        raise Refusal(
            "ambiguous_selector", f'"{text}" names {len(mains)} {noun}{shown}. Choose one:', candidates(mains)
        )
    return found[0]


def _are_methods_of_one_path(nodes: list[Node]) -> bool:
    """Whether these are routes that differ only by their method. One that is declared twice is still a choice."""
    if any(node.kind != ObjectKind.ROUTE for node in nodes):
        return False
    names = {node.name for node in nodes}
    return len(names) == len(nodes) and len({name.partition(" ")[2] for name in names}) == 1


def _with_parts(reads: Reads, found: list[list[Node]]) -> list[list[Node]]:
    """Makes one thing of the parts of a class. The main part is first, unless only other parts were named."""
    classes = Classes(reads)
    classes.whole(thing[0].id for thing in found if thing[0].symbol_kind in CLASS_KINDS)
    by_main: dict[int, list[Node]] = {}
    for thing in found:
        first = thing[0]
        main = classes.main_part(first.id) if first.symbol_kind in CLASS_KINDS else first.id
        others = by_main.get(main, [])
        by_main[main] = thing + others if first.id == main else others + thing
    for main, thing in by_main.items():
        if thing[0].symbol_kind in CLASS_KINDS:
            parts = reads.objects(classes.whole([main])).values()
            thing += sorted(set(parts) - set(thing), key=lambda node: node.order)
    return list(by_main.values())


def _retyped(text: str) -> str:
    """Strips what comes along when a name is copied from prose or code."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFC", text)
    return text.strip("`'\"“”‘’").removeprefix("@").removesuffix("()")


def _matching(reads: Reads, text: str) -> list[Node]:
    prefix, colon, rest = text.partition(":")
    if colon and not rest.startswith(":") and (found := _prefixed(reads, prefix, rest)) is not None:
        return found
    if position := re.fullmatch(_POSITION, text):
        path, line, column = position.groups()
        if files := _files(reads, path):
            return _at(reads, files, int(line), int(column)) if column else _defined_at(reads, files, int(line))
    return _by_path(reads, text) or _by_name_or_folder(reads, text)


def _by_path(reads: Reads, text: str) -> list[Node]:
    if not any(mark in text for mark in "/.\\"):
        return []
    return _in_file(reads, text) or [file for file in _files(reads, text) if "/" in text or file.name == text]


def _by_name_or_folder(reads: Reads, text: str) -> list[Node]:
    named = by_name(reads, text)
    if any(node.kind == "symbol" and node.path for node in named) and "/" not in text:
        return named
    # A package's name also names one of its files, but whoever types a folder's path means all of it.
    return _exact_folder(reads, text) or named or _folder(reads, text) or _files(reads, text)


def _prefixed(reads: Reads, prefix: str, text: str) -> list[Node] | None:
    """Returns None if `prefix` is not a prefix of selectors."""
    match prefix:
        case "symbol":
            return _in_file(reads, text) if "#" in text else by_name(reads, text)
        case "file":
            return _files(reads, text)
        case "dir":
            return _folder(reads, text)
        case "module":
            return module_files(reads, text)
        case "outside":
            key = f"outside:{text}"
            names = {re.split(r"[.:/\\]", text)[-1], text.rpartition(".")[2], text.partition(":")[2]}
            return [node for node in reads.objects_named(names) if node.key == key]
    if prefix in reads.selector_prefixes:
        return reads.selector_prefixes[prefix](reads, text)
    if prefix not in set(ObjectKind):
        return None
    nodes = reads.objects_of_kind(prefix)
    exact = [node for node in nodes if node.key == f"{prefix}:{text}"]
    return exact or [node for node in nodes if text in (node.name, node.qualified_name)]


def _plain_path(path: str) -> str:
    return "/".join(part for part in path.replace("\\", "/").split("/") if part not in ("", "."))


def _files(reads: Reads, path: str) -> list[Node]:
    """The file at this path, or else those whose path ends with it, or the one that an absolute path ends with."""
    wanted = _plain_path(path)
    named = [node for node in reads.objects_named([wanted.rpartition("/")[2]]) if node.kind in FILE_KINDS]
    if exact := [node for node in named if node.path in (wanted, path)]:
        return exact
    if re.match(r"[/\\]|\w:[/\\]", path):
        return sorted((node for node in named if wanted.endswith("/" + node.path)), key=lambda n: -len(n.path))[:1]
    return [node for node in named if node.path.endswith("/" + wanted)]


def _exact_folder(reads: Reads, path: str) -> list[Node]:
    wanted = _plain_path(path)
    return [folder_node(wanted)] if path and (not wanted or reads.files(wanted)) else []


def _folder(reads: Reads, path: str) -> list[Node]:
    if (exact := _exact_folder(reads, path)) or not path:
        return exact
    wanted = _plain_path(path)
    paths = ["/" + file.path for file in reads.files("")]
    found = {path[1 : at + len(wanted) + 1] for path in paths if (at := path.find(f"/{wanted}/")) >= 0}
    return [folder_node(path) for path in sorted(found)]


def _in_file(reads: Reads, text: str) -> list[Node]:
    """`path#Name[:kind]`, and the ways other tools write it: `path::Class::name` and `path:Name`."""
    # A path may hold the mark, and so may a name: `it's#1.py#f`, `a.ts#Box.#secret`.
    for mark in re.finditer("#|::?", text):
        if files := _files(reads, text[: mark.start()]):
            inside = [node for node in reads.objects_in([file.path for file in files]) if not node.is_place]
            name = text[mark.end() :]
            if found := _named_among(inside, name) or _members_named(reads, inside, name):
                return found
    return []


def _members_named(reads: Reads, inside: list[Node], text: str) -> list[Node]:
    """Finds a member by the file of its class, though the member is written in another."""
    classes = Classes(reads).whole(node.id for node in inside if node.symbol_kind in CLASS_KINDS)
    members = reads.children(classes) + reads.members_elsewhere(classes)
    dotted = text.replace("::", ".")
    return _named_among(members, text) or [node for node in members if address_of(reads, node)[1] == dotted]


def _named_among(nodes: list[Node], text: str) -> list[Node]:
    if suffixed := re.fullmatch(_KIND_SUFFIX, text):
        text, kind, ordinal = suffixed.groups()
        nodes = [node for node in nodes if node.symbol_kind == kind]
        if ordinal:
            ending = f"#{text}:{kind}" if ordinal == "1" else f"#{text}:{kind}~{ordinal}"
            return _with_twins([node for node in nodes if node.key.endswith(ending)], nodes)
    dotted = text.replace("::", ".")
    exact = [node for node in nodes if node.qualified_name in (text, dotted)]
    if suffixed and exact and exact[0].is_anonymous:
        return [min(exact, key=lambda node: len(node.key))]
    return exact or [node for node in nodes if node.qualified_name.endswith("." + dotted) or node.name == text]


def _defined_at(reads: Reads, files: list[Node], line: int) -> list[Node]:
    """The outermost symbol whose name is on this line, or else the innermost around it, or else the file."""
    if len(files) > 1:
        return files
    nodes = [node for node in reads.objects_in([files[0].path]) if not node.is_place]
    symbols = [node for node in nodes if node.kind == "symbol"] or nodes
    if here := [node for node in symbols if node.line == line and not node.is_anonymous]:
        ids = {node.id for node in here}
        return _with_bodies(reads, _with_twins([node for node in here if node.parent not in ids], symbols))
    if innermost := _innermost(symbols, line):
        return _with_twins([innermost], symbols)
    lines = reads.lines(files[0].path)
    if lines is not None and not 0 < line <= len(lines):
        raise Refusal("unknown_selector", f"{files[0].path} has no line {line}")
    return files


def _innermost(symbols: list[Node], line: int) -> Node | None:
    """Returns the smallest symbol around a line. An anonymous one counts only on its first line."""
    around = [node for node in symbols if node.start_line <= line <= node.end_line]
    around = [node for node in around if node.line == line or not node.is_anonymous]
    return max(around, key=lambda node: (node.start_line, -node.end_line), default=None)


def _at(reads: Reads, files: list[Node], line: int, column: int) -> list[Node]:
    """What the token at this position names."""
    if len(files) > 1:
        return files
    path, nodes = files[0].path, reads.objects_in([files[0].path])

    def covers(start_line: int, start: int, name: str) -> bool:
        return start_line == line and start <= column < start + len(name)

    if defined := [node for node in nodes if node.kind == "symbol" and covers(node.line, node.column, node.name)]:
        return _with_bodies(reads, _with_twins(defined[:1], nodes))
    around = [node.id for node in nodes if node.is_place or node.start_line <= line <= node.end_line]
    edges = [edge for edge in reads.relations_from(around, USE_RELATIONS) if covers(edge.line, edge.column, edge.name)]
    if named := _named_by(reads, edges):
        return named
    if site := next((site for site in reads.open_from(around) if covers(site.line, site.column, site.name)), None):
        raise _undecided(reads, site, f"{path}:{line}:{column}")
    raise Refusal("unknown_selector", f"no name of the graph is at {path}:{line}:{column}. Try {path}:{line}")


def _named_by(reads: Reads, edges: list[Edge]) -> list[Node]:
    """Returns what a token names, given the relations that it makes."""
    targets = list(reads.objects(edge.target for edge in edges if edge.resolution != "heuristic").values())
    # A call through a variable also has the variable's values as targets, but the token names the variable.
    named = [node for node in targets if node.name == edges[0].name] or targets
    return _with_twins(named, reads.objects_named({node.name for node in named}))


def _undecided(reads: Reads, site: Edge, position: str) -> Refusal:
    from callsite.graph.candidates import candidates

    namesakes = [thing[0] for thing in things(by_name(reads, site.name))]
    message = f'"{site.name}" at {position} is undecided: {site.reason}'
    return Refusal("unknown_selector", f"{message}. It may be:" if namesakes else message, candidates(namesakes))


def _with_twins(chosen: list[Node], nodes: list[Node]) -> list[Node]:
    """Adds what shares a chosen symbol's name, except true overloads: bodies with signatures of their own."""

    def twins(one: Node, other: Node) -> bool:
        if (one.path, one.qualified_name) != (other.path, other.qualified_name) or one.is_anonymous:
            return False
        if one.is_written_elsewhere and other.is_written_elsewhere and one.owner != other.owner:
            return False
        halves = (one.flags | other.flags) & (Flag.DECLARATION | Flag.SETTER)
        return bool(halves) or one.signature == other.signature or one.symbol_kind not in ("function", "method")

    return [*chosen, *(node for node in nodes if node not in chosen and any(twins(one, node) for one in chosen))]


def _with_bodies(reads: Reads, nodes: list[Node]) -> list[Node]:
    """A prototype stands for its body in another file."""
    if not all(node.flags & Flag.DECLARATION for node in nodes):
        return nodes
    return next((thing for thing in things(reads.objects_named([nodes[0].name])) if nodes[0] in thing), nodes)
