"""What a rename is of: a symbol, and all the declarations that must keep the same name as it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from callsite.facts.definitions import Flag
from callsite.graph.hierarchy import OVERRIDES, Classes, Hierarchy, class_of, family
from callsite.graph.nodes import CLASS_KINDS, DATA_KINDS, FUNCTION_KINDS, Node
from callsite.graph.reads import Reads
from callsite.languages.catalogue import is_parsed, load
from callsite.resolve.project import Project
from callsite.schema.refusals import Refusal


class Subject:
    def __init__(self, reads: Reads, project: Project, chosen: Sequence[Node]) -> None:
        self.reads = reads
        self.project = project
        self.first = first = self._renamable(chosen[0])
        self.name = first.name
        self.conventions = first.conventions
        self.rules = load(first.language or "").rules
        self.classes = Classes(reads, only_sure=self.rules.protocols)
        self.overrides = Hierarchy(reads, OVERRIDES, only_sure=True)
        self._objects_in = cache(lambda path: reads.objects_in([path]))
        self.namesakes = self.named(self.name)
        found = self._closure([first])
        self.symbols = sorted((node for node in found if not node.is_outside), key=lambda node: node.order)
        self.overridden_outside = [node for node in found if node.is_outside]
        self.ids = {node.id for node in self.symbols}

    @property
    def is_member(self) -> bool:
        return self.counts_as_member(self.first)

    def counts_as_member(self, symbol: Node) -> bool:
        """Whether a symbol belongs to a class, or to something that is none, such as an object literal."""
        return symbol.symbol_kind in ("method", "property", "field") or self.owner(symbol) is not None

    @cached_property
    def is_local(self) -> bool:
        """Whether it is declared inside a function, where nothing can find it by name."""
        parent = self.reads.object(self.first.parent)
        return not self.is_member and parent is not None and parent.symbol_kind in FUNCTION_KINDS

    @cached_property
    def owners(self) -> list[Node]:
        """The classes that declare it."""
        found = (self.owner(symbol) for symbol in self.symbols if not symbol.is_constructor)
        return list(dict.fromkeys(filter(None, found)))

    @cached_property
    def literal_variables(self) -> list[Node]:
        """The variables that hold an object literal of which it is a method. A literal has no class to own it."""
        found: list[Node] = []
        for method in self.symbols:
            if method.symbol_kind == "method" and self.owner(method) is None:
                name = method.qualified_name.rpartition(".")[0].rpartition(".")[2]
                variables = [node for node in self.named(name) if node.symbol_kind in DATA_KINDS]
                found += [node for node in variables if node.path == method.path] or variables
        return list(dict.fromkeys(found))

    @cached_property
    def holders(self) -> list[Node]:
        """The classes that have it, by declaration or inheritance, and the variables that hold a literal with it."""
        parts = self.classes.whole(owner.id for owner in self.owners)
        return [*self.reads.objects([*parts, *self.classes.below(parts)]).values(), *self.literal_variables]

    @cached_property
    def kin(self) -> set[int]:
        """Every class that an object which has it may also be, outside ones included."""
        return self.classes.kin(owner.id for owner in self.owners)

    def named(self, name: str) -> list[Node]:
        """The project's symbols of a name, in languages that can see this one."""
        found = self.reads.objects_named([name])
        return [node for node in found if node.kind == "symbol" and node.path and node.family == self.first.family]

    def around(self, path: str, line: int) -> list[Node]:
        """A file, and its symbols that span a line."""
        return [one for one in self._objects_in(path) if one.is_place or one.start_line <= line <= one.end_line]

    def owner(self, symbol: Node) -> Node | None:
        """The class that a member belongs to, wherever the member is written."""
        return class_of(self.reads, symbol)

    def is_beside(self, one: Node, other: Node) -> bool:
        """Whether two symbols are declared in the same scope, which may span files."""
        owner, other_owner = self.owner(one), self.owner(other)
        if owner and other_owner and (one.is_written_elsewhere or other.is_written_elsewhere):
            # Two classes of one name in one scope are variants for different builds.
            return owner == other_owner or (owner.name == other_owner.name and self.is_beside(owner, other_owner))
        if one.qualified_name.rpartition(".")[0] != other.qualified_name.rpartition(".")[0]:
            return False
        if one.path == other.path:
            return one.parent == other.parent or self._parents_are_twins(one, other)
        if _stem(one.path) == _stem(other.path):  # a stub, a declaration file or a header
            return True
        if self.conventions.folder_is_scope:
            return posixpath.dirname(one.path) == posixpath.dirname(other.path)
        return bool(self._namespaces(one) & self._namespaces(other))

    def _parents_are_twins(self, one: Node, other: Node) -> bool:
        """Whether two parents are one scope. Conditional definitions of a class are, and overloads are not."""
        parents = self.reads.objects(filter(None, (one.parent, other.parent))).values()
        return not any(parent.symbol_kind in FUNCTION_KINDS or parent.is_anonymous for parent in parents)

    def _namespaces(self, symbol: Node) -> set[str]:
        """The namespaces that a symbol, or the outermost one around it, is published in."""
        interface = self.project.interface(symbol.path)
        is_static = self.rules.textual_includes and symbol.symbol_kind in ("function", "variable")
        if interface is None or (is_static and not symbol.flags & (Flag.EXPORTED | Flag.DECLARATION)):
            return set()
        inside = symbol.qualified_name + "."
        return {
            key.partition("\t")[0]
            for key, indexes in interface.published.items()
            if not key.startswith(("+", "<"))
            and any(inside.startswith(interface.definitions[index].qualified_name + ".") for index in indexes)
        }

    def _renamable(self, node: Node) -> Node:
        if node.is_outside:
            raise Refusal("unsupported", f"{node.qualified_name} is defined outside the project")
        if node.kind != "symbol" or node.is_anonymous or node.symbol_kind == "namespace":
            raise Refusal("unsupported", f"{node.selector} is not a named function, method, class or variable")
        if not is_parsed(node.language or ""):
            raise Refusal("unsupported", f"code is generated from {node.name}. Edit {node.path} and generate it again")
        if node.line == node.column == 1 and node.name not in self.reads.line(node.path, 1):
            raise Refusal("unsupported", f"{node.name} is named after its file. Rename {node.path} instead")
        owner = self.owner(node) if node.is_constructor else None
        return owner if owner is not None and owner.name == node.name else node

    def _closure(self, start: list[Node]) -> set[Node]:
        found: set[Node] = set()
        level = set(start)
        while level:
            found |= level
            own = [node for node in level if not node.is_outside]
            tied = {other for node in own for other in self._tied_to(node)}
            overriding = (node for node in family(self.reads, own) if node.is_outside or node.name == self.name)
            level = {*tied, *overriding} - found
        return found

    def _tied_to(self, symbol: Node) -> Iterator[Node]:
        owner = self.owner(symbol)
        # Where members are found by name at run time, a namesake anywhere in an object's line hides or is hidden.
        by_name = self.conventions.is_duck_typed or self.rules.overloading
        kin = self.classes.kin([owner.id]) if owner and by_name and not symbol.flags & Flag.PRIVATE else set()
        for other in self.namesakes:
            if other.is_constructor and not symbol.is_constructor:
                if self.owner(other) == symbol:
                    yield other
            elif self._can_merge(symbol, other) and (
                self.is_beside(symbol, other) or (other.owner in kin and not other.flags & Flag.PRIVATE)
            ):
                yield other

    def _can_merge(self, one: Node, other: Node) -> bool:
        if self.rules.separate_statics and (one.flags ^ other.flags) & Flag.STATIC:
            return False
        kinds = {one.symbol_kind, other.symbol_kind}
        return (
            self.conventions.merges_kinds
            or len(kinds) == 1
            or kinds <= FUNCTION_KINDS
            or kinds <= CLASS_KINDS | {"type"}
        )


def _stem(path: str) -> str:
    return posixpath.splitext(path)[0].removesuffix(".d")
