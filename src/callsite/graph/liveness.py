"""Why a symbol may be used although no site says so. `callers` explains a zero with this, and `unused` holds back."""

from __future__ import annotations

import re

from callsite.graph.decorators import decorators_of
from callsite.graph.hierarchy import Dispatch
from callsite.graph.nodes import BASE_RELATIONS, CLASS_KINDS, FUNCTION_KINDS, HANDLER_RELATIONS, family_at
from callsite.languages.catalogue import conventions_at
from callsite.schema.flags import Flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from callsite.graph.reads import Edge, Node, Reads

MIN_FIXED_CHARS = 3
"""A built name with fewer characters of its own would match nearly anything."""
MAX_PLACES = 3
HOLES = ("\ufffc", "%s", "{}")
_PRIVATE_PATH = r"(^|/)(_(?!_)[^/]*|internal)(/|$)"


def reasons(reads: Reads, subject: Sequence[Node]) -> list[str]:
    liveness, main = Liveness(reads), subject[0]
    found = list(liveness.entry_points(subject)) or [why for node in subject for why in liveness.hidden_users(node)]
    found += Spellings(reads.strings([main.name, *HOLES, "_"])).reasons(main)
    if main.is_test and main.name.lower().startswith("test"):
        found.append("is a test")
    elif not main.is_test and liveness.is_public(main):
        found.append("is public, so code outside the repository may use it")
    return list(dict.fromkeys(found))


class Liveness:
    def __init__(self, reads: Reads) -> None:
        self.reads = reads
        self.dispatch = Dispatch(reads)
        self._bases: dict[int, tuple[list[str], list[str]]] = {}
        self._exposed: dict[int, bool] = {}
        self._packages: dict[str | None, tuple[str, ...]] = {}

    def hidden_users(self, node: Node) -> Iterator[str]:
        """Yields what the symbol's own declaration says about who else may call it."""
        owner = self.dispatch.class_of(node)
        conventions = node.conventions
        if not node.is_constructor and (reason := self._outside_caller(node, owner)):
            yield reason
        if node.name in conventions.entry_functions and node.symbol_kind in FUNCTION_KINDS:
            yield "has a name that starts a program"
        is_loose_method = node.symbol_kind == "method" and owner is None
        if is_loose_method and conventions.has_object_literals and self.reads.object(node.parent):
            yield "belongs to an object literal, which may be passed on or indexed"
        if conventions.implements_in_blocks and self._is_required_by_trait(node):
            yield "is required by an interface that its type implements"
        if node.flags & Flag.PROVIDER:
            yield "is given by name to the parameters that ask for it"
        inert = conventions.inert_decorators
        for decorator in decorators_of(self.reads, node):
            # A project's own `cached_property` is taken to act like the library's. Other kinds may register the method.
            is_plain_property = decorator.makes_property(node) and decorator.name in inert.split()
            if not (is_plain_property or decorator.is_among(inert)):
                yield f"is handed to @{decorator.written}"

    def _is_required_by_trait(self, node: Node) -> bool:
        """Whether it is an item of a trait's `impl` that no `overrides` relation ties to the trait.

        Types and constants have no such relation, nor have the methods of an outside trait. The block is no symbol and
        its type may be outside the project, so only the item's qualified name shows that it is in one. The items of a
        block without a trait are private.
        """
        parent = self.reads.object(node.parent)
        if parent is None or node.kind != "symbol" or node.flags & Flag.PRIVATE:
            return False
        scope = "" if parent.is_place else parent.qualified_name
        is_in_block = node.qualified_name.rpartition(".")[0] != scope
        return is_in_block and not self.dispatch.members.above([node.id])

    def _outside_caller(self, node: Node, owner: Node | None) -> str | None:
        """Returns the best reason to think that the language or a library calls the symbol."""
        conventions = node.conventions
        if conventions.is_special(node.name):
            return "is special to the language, which uses it without naming it"
        for overridden in self.reads.objects(self.dispatch.members.above([node.id])).values():
            if overridden.is_outside:
                return f"overrides {overridden.qualified_name}, outside the project"
        if owner and not node.flags & Flag.PRIVATE:
            outside, not_found = self._unseen_bases(owner)
            if bases := [base for base in outside if conventions.base_may_use(base, node.name)] + not_found:
                return f"may override a member of {bases[0]}, outside the project"
            if bases := [base for base in outside if conventions.is_library_held(base)]:
                return f"belongs to a subclass of {bases[0]}, so a library that catches or receives one may call it"
        if node.symbol_kind == "method" and not conventions.protocols_are_declared:
            if conventions.is_implicit_method(node.name) or conventions.is_protocol_method(node.name):
                return "has a name that libraries call on whatever they are given"
        return None

    def _unseen_bases(self, owner: Node) -> tuple[list[str], list[str]]:
        """Returns the names of the outside bases of a class and its subclasses, and of the bases not found."""
        if owner.id not in self._bases:
            classes = self.dispatch.classes
            line = [owner.id, *classes.below([owner.id])]
            bases = self.reads.objects(classes.above(line)).values()
            open_sites = self.reads.open_from([*line, *(base.id for base in bases)])
            self._bases[owner.id] = (
                [base.qualified_name for base in bases if base.is_outside],
                [site.name for site in open_sites if site.kind in BASE_RELATIONS],
            )
        return self._bases[owner.id]

    def entry_points(self, nodes: Sequence[Node]) -> Iterator[str]:
        ids = {node.id for node in nodes}
        edges = self.reads.relations_from(ids, HANDLER_RELATIONS) + self.reads.relations_to(ids, HANDLER_RELATIONS)
        entries = self.reads.objects(edge.target if edge.source in ids else edge.source for edge in edges)
        return (f"handles {entry.selector}" for entry in sorted(entries.values(), key=lambda node: node.order))

    def is_public(self, node: Node) -> bool:
        parent = self.reads.object(node.parent)
        if parent is None or node.flags & Flag.PRIVATE:
            return False
        if parent.is_place:
            return bool(node.flags & Flag.EXPORTED) and self._is_exposed(node, parent)
        if node.name.startswith(("_", "#")) and not node.is_constructor:
            return False
        # A library hands its users objects of classes that they cannot name.
        escapes = parent.symbol_kind in CLASS_KINDS and self._is_released(node)
        return escapes or (parent.symbol_kind in (*CLASS_KINDS, "namespace", "variable") and self.is_public(parent))

    def _is_exposed(self, node: Node, file: Node) -> bool:
        """Whether an export can be had from outside: from its own file, or through one that takes it up."""
        if node.id not in self._exposed:
            is_open = not re.search(_PRIVATE_PATH, node.path)
            if node.conventions.exports_by_default:
                is_open = is_open and (_is_package_file(node.path) or self._is_released(node))
            imports = [] if is_open else self.reads.relations_to([node.id, file.id], ["imports"])
            self._exposed[node.id] = is_open or any(
                "*" in self.reads.line(edge.path, edge.line) if edge.target == file.id else self._passes_on(node, edge)
                for edge in imports
            )
        return self._exposed[node.id]

    def _passes_on(self, node: Node, edge: Edge) -> bool:
        return not node.conventions.exports_by_default or _is_package_file(edge.path)

    def _is_released(self, node: Node) -> bool:
        """Whether it lies in a package for others to install: under a manifest, or under a module with a version."""
        if node.family not in self._packages:
            marks = self.reads.objects_named(node.conventions.release_marks)
            self._packages[node.family] = tuple({f"{mark.folder}/".lstrip("/") for mark in marks if mark.path})
        return node.path.startswith(self._packages[node.family])


def _is_package_file(path: str) -> bool:
    return path.rpartition("/")[2].partition(".")[0] in conventions_at(path).folder_modules


class Spellings:
    """The strings that spell a name, or build one, as `getattr(self, f"visit_{kind}")` does."""

    def __init__(self, strings: Iterable[tuple[str, int, str]]) -> None:
        self._whole: dict[str, list[tuple[str, int]]] = {}
        self._built: dict[tuple[str, str], list[tuple[str, int]]] = {}
        self._paths: dict[str, set[str]] = {}
        for path, line, text in sorted(strings):
            self._paths.setdefault(text.replace(":", "."), set()).add(path)
            for hole in HOLES[1:]:
                text = text.replace(hole, HOLES[0])
            name = text.rpartition(".")[2].rpartition(":")[2]
            if HOLES[0] not in name:
                self._whole.setdefault(name, []).append((path, line))
                if not name.endswith("_") or name.endswith("__"):
                    continue
            start, *rest = name.split(HOLES[0])
            end = rest[-1] if rest else ""
            if len((start + end).strip("_")) >= MIN_FIXED_CHARS - 1 and len(start + end) >= MIN_FIXED_CHARS:
                self._built.setdefault((start, end), []).append((path, line))

    def names_in(self, path: str) -> list[str]:
        return [name for name, places in self._whole.items() if any(place[0] == path for place in places)]

    def paths_with(self, name: str) -> set[str]:
        """Returns the files with a string that is this name, which may be dotted."""
        return self._paths.get(name, set())

    def reasons(self, node: Node) -> Iterator[str]:
        if places := _places(self._whole.get(node.name, ()), node):
            yield f"is named by a string at {places}"
        for (start, end), written in self._built.items():
            fits = node.name.startswith(start) and node.name.endswith(end) and len(node.name) > len(start + end)
            if fits and (places := _places(written, node)):
                yield f'fits the built name "{start}*{end}" at {places}'


def _places(written: Iterable[tuple[str, int]], node: Node) -> str:
    places = [f"{path}:{line}" for path, line in dict.fromkeys(written) if family_at(path) == node.family]
    more = f" and {len(places) - MAX_PLACES} more" if len(places) > MAX_PLACES else ""
    return ", ".join(places[:MAX_PLACES]) + more
