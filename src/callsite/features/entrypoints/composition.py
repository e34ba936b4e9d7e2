"""Joins the statements of all files into entry points with full names, and their relations."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from callsite.facts.files import HOLE
from callsite.features.entrypoints.statements import (
    FOLDER,
    RESULT,
    Declared,
    Excluded,
    Handled,
    Implemented,
    Inside,
    Labelled,
    Limited,
    Loose,
    Middleware,
    Named,
    Silenced,
    Statement,
    Versioned,
)
from callsite.models.patterns import ANY_METHOD
from callsite.schema.keys import file_key, object_id
from callsite.schema.records import CodeObject, CodeRelation
from callsite.schema.vocabulary import Confidence, ObjectKind, RelationKind, Resolution

DYNAMIC = "<dynamic>"
MAX_NAMES = 16
"""For a node that is mounted in several places."""
MAX_NESTING = 32
_WITH_METHOD = re.compile(r"([A-Z]+) +(.*)")

Parts = tuple[str, ...]
Record = CodeObject | CodeRelation


class Entry(NamedTuple):
    """All that have these fields in common are one object."""

    kind: str
    full_name: str
    path: str


class _Label(str):
    """Among the parts of a way, one that belongs to a route's name and not to its path."""

    def __eq__(self, other: object) -> bool:
        return type(other) is _Label and super().__eq__(other)

    __hash__ = str.__hash__


class _Tree:
    def __init__(self, statements: Iterable[Statement]) -> None:
        self.declared: dict[str, Declared] = {}
        self.handled: defaultdict[str, list[Handled]] = defaultdict(list)
        self.implemented: list[Implemented] = []
        self._middleware: defaultdict[str, list[Handled]] = defaultdict(list)
        self._methods: dict[str, tuple[str, ...]] = {}
        self._names: defaultdict[str, list[str]] = defaultdict(list)
        self._parents: defaultdict[str, list[Inside]] = defaultdict(list)
        self._loose: defaultdict[str, list[Inside]] = defaultdict(list)
        self._known: dict[str, list[Parts]] = {}
        self._labels: dict[str, _Label] = {}
        self._excluded: list[Excluded] = []
        self._versions: defaultdict[str | int, list[str]] = defaultdict(list)
        self._silenced: set[str] = set()
        self._results: defaultdict[str, list[str]] = defaultdict(list)
        for _, statement in dict.fromkeys((type(each), each) for each in statements):
            match statement:
                case Declared() as declared:
                    if declared.node not in self.declared or self.declared[declared.node].is_implied:
                        self.declared[declared.node] = declared
                case Middleware() as middleware:
                    self._middleware[middleware.node].append(middleware)
                case Limited(node, methods):
                    self._methods[node] = methods
                case Handled() as handled:
                    self.handled[handled.node].append(handled)
                case Implemented() as implemented:
                    self.implemented.append(implemented)
                case Named(node, name):
                    self._names[node].append(name)
                case Labelled(node, label):
                    self._labels[node] = _Label(label)
                case Inside() as inside:
                    self._parents[inside.node].append(inside)
                case Loose(node, parent):
                    self._loose[node].append(Inside(node, parent))
                    self._results[parent] += [node] * parent.endswith(RESULT)
                case Excluded() as excluded:
                    self._excluded.append(excluded)
                case Versioned(owner, segment):
                    self._versions[owner].append(segment)
                case Silenced(node):
                    self._silenced.add(node)
                    self._known[node] = []

    def _parent(self, link: Inside) -> str:
        """A function that has just one unmounted node returns that, so what is put in its result is in that node."""
        loose = [node for node in self._results.get(link.parent, ()) if node not in self._parents]
        return loose[0] if len(loose) == 1 and link.node in self._parents else link.parent

    def _upwards(self, node: str) -> list[str]:
        """Returns a node and all that it is inside, the nearest first."""
        found = [node]
        for each in found:
            links = self._parents.get(each) or self._loose.get(each) or []
            found += [parent for parent in dict.fromkeys(map(self._parent, links)) if parent not in found]
        return found

    def is_labelled(self, node: str) -> bool:
        return node in self._labels

    def middleware(self, node: str) -> list[Handled]:
        return [each for above in self._upwards(node) for each in self._middleware.get(above, ())]

    def methods(self, declared: Declared) -> tuple[str, ...]:
        around = self._upwards(declared.node) if declared.methods == (ANY_METHOD,) else ()
        return next((self._methods[each] for each in around if each in self._methods), declared.methods)

    def served_parts(self, declared: Declared) -> Iterator[Parts]:
        """Yields each way down to an entry point, with each of its versions and without a prefix that excludes it."""
        if not (self._versions or self._excluded):
            yield from self.parts(declared.node)
            return
        around = self._upwards(declared.node)
        owners: list[str | int] = [*(each.handler for each in self.handled.get(declared.node, ())), *around]
        versions = next((self._versions[each] for each in owners if each in self._versions), [""])
        prefixes = {name for node in around if node.endswith(FOLDER) for name in self._names.get(node, ())}
        for parts in self.parts(declared.node):
            prefix = parts[:1] if prefixes.intersection(parts[:1]) else ()
            rest = parts[len(prefix) :]
            if any(_is_excluded(each, declared, parts) for each in self._excluded):
                prefix = ()
            yield from (tuple(filter(None, (*prefix, version, *rest))) for version in versions)

    def parts(self, node: str, depth: int = MAX_NESTING) -> list[Parts]:
        """Returns each way down to a node, as the names along it."""
        if node not in self._known:
            self._known[node] = []  # a way that comes round to the node again is none
            names = self._names.get(node, [""])
            label = self._labels.get(node, "")
            links = (self._parents.get(node) or self._loose[node]) if depth else []
            ways = [
                (*above, label, link.prefix, "" if link.renames else name)
                for link in links
                for above in self.parts(self._parent(link), depth - 1)
                for name in names
            ]
            is_silenced = any(link.parent in self._silenced for link in links)
            roots = [] if ways or is_silenced else [(label, name) for name in names]
            found = dict.fromkeys(tuple(filter(None, way)) for way in (*ways, *roots))
            self._known[node] = list(found)[:MAX_NAMES]
        return self._known[node]


def _is_excluded(excluded: Excluded, declared: Declared, parts: Parts) -> bool:
    is_inside = declared.place[0].startswith(f"{excluded.folder}/".lstrip("/"))
    if not is_inside or declared.framework != excluded.framework or parts[:1] != (excluded.prefix,):
        return False
    route = _route(parts[1:], trailing_slash=False)
    return all(re.fullmatch(excluded.routes, f"{method} {route}") for method in declared.methods)


def compose(statements: Iterable[Statement]) -> dict[str, list[Record]]:
    """Returns the rows of each file."""
    tree = _Tree(statements)
    objects: dict[Entry, CodeObject] = {}
    handlers: defaultdict[Entry, list[Handled]] = defaultdict(list)
    for declared in sorted(tree.declared.values(), key=lambda each: (each.place[0], each.place[2:], each.node)):
        handled = tree.handled.get(declared.node, [])
        for parts in tree.served_parts(declared):
            if not handled and set(parts[-1:]) == {HOLE}:
                continue  # neither its name nor its handler is known
            for made in _objects(declared, parts, tree.methods(declared), tree.is_labelled(declared.node)):
                entry = Entry(declared.kind, made.qualified_name or "", declared.place[0])
                objects.setdefault(entry, made)
                handlers[entry] += handled + tree.middleware(declared.node)
    rows: defaultdict[str, list[Record]] = defaultdict(list)
    for entry, made in _with_keys(objects):
        rows[entry.path].append(made)
        for each in dict.fromkeys(each._replace(node="") for each in handlers[entry]):
            rows[each.place[0]].append(_relation(each, made))
    for implemented in tree.implemented:
        rows[implemented.place[0]].append(_implementation(implemented))
    return rows


def _objects(declared: Declared, parts: Parts, methods: tuple[str, ...], is_labelled: bool) -> Iterator[CodeObject]:
    path, _, line, column, start_line, start_column, end_line, end_column = declared.place
    made = CodeObject(
        "", ObjectKind(declared.kind), "", path=path, parent_id=object_id(file_key(path)), language=declared.language,
        name_line=line, name_column=column, start_line=start_line, start_column=start_column, end_line=end_line,
        end_column=end_column, framework=declared.framework,
    )  # fmt: skip
    labels = [part for part in parts if type(part) is _Label]
    parts = tuple(re.sub(f"{HOLE}+", DYNAMIC, part) for part in parts if type(part) is not _Label)
    if made.object_kind == ObjectKind.ROUTE:
        if parts and (written := _WITH_METHOD.fullmatch(parts[-1])):  # as in `mux.HandleFunc("GET /users", ...)`
            methods, parts = (written[1],), (*parts[:-1], written[2])
        route = _route((declared.root_path, *parts), declared.trailing_slash)
        for placeholder, text in declared.placeholders:
            route = route.replace(placeholder, text)
        label = re.sub(f"{HOLE}+", DYNAMIC, declared.label_separator.join(labels)) if is_labelled else None
        for method in methods:
            name = f"{method} {route}"
            yield made._replace(name=name, qualified_name=name, method=method, route_path=route, route_name=label)
    elif parts:
        yield made._replace(name=parts[-1], qualified_name=" ".join(parts))


def _route(parts: Parts, trailing_slash: bool) -> str:
    route = "/"
    for part in parts:
        route = f"{route.rstrip('/')}/{part.lstrip('/')}"
    return route if trailing_slash else route.rstrip("/") or "/"


def _with_keys(objects: dict[Entry, CodeObject]) -> Iterator[tuple[Entry, CodeObject]]:
    """Gives each entry its key. A name that several files declare takes each one's path, except in a manifest."""
    everywhere = Counter(entry[:2] for entry in objects)
    in_manifests = Counter(entry[:2] for entry, made in objects.items() if made.language is None)
    for entry, made in objects.items():
        is_alone = (in_manifests if made.language is None else everywhere)[entry[:2]] == 1
        yield entry, made._replace(key=f"{entry.kind}:{entry.full_name}" + ("" if is_alone else f"@{entry.path}"))


def _implementation(implemented: Implemented) -> CodeRelation:
    path, token, line, column, start_line, start_column, end_line, end_column = implemented.place
    return CodeRelation(
        RelationKind.IMPLEMENTS, implemented.function, implemented.declaration, Resolution.EXACT,
        Confidence.IMPORT_RESOLVED, path, token, line, column, start_line, start_column, end_line, end_column,
    )  # fmt: skip


def _relation(handled: Handled, entry: CodeObject) -> CodeRelation:
    path, token, line, column, start_line, start_column, end_line, end_column = handled.place
    return CodeRelation(
        RelationKind(f"handles_{entry.object_kind}"), handled.handler, entry.id,
        Resolution.EXACT if handled.is_exact else Resolution.OVERLOAD,
        Confidence.EXACT if handled.is_in_same_file else Confidence.IMPORT_RESOLVED,
        path, token, line, column, start_line, start_column, end_line, end_column,
    )  # fmt: skip
