"""Inheritance and dispatch for every reader of the graph, from the owners, ancestors and receivers that are stored."""

from __future__ import annotations

import re

from callsite.graph.nodes import BASE_RELATIONS, CLASS_KINDS, DEFAULT_FLOOR, reaches
from callsite.schema.vocabulary import Receiver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from callsite.graph.reads import Edge, Node, Reads

OVERRIDES = ("overrides",)


def is_common(member: Node) -> bool:
    """Whether it is a member of a type that the language itself uses everywhere."""
    return member.is_builtin or _is_of_common_interface(member)


def _is_of_common_interface(member: Node) -> bool:
    """Whether it belongs to a standard interface that a type meets just by having its methods."""
    return member.is_outside and re.fullmatch(member.conventions.common_interfaces, member.qualified_name) is not None


class Hierarchy:
    """Follows some kinds of relation up and down, and remembers each step."""

    def __init__(self, reads: Reads, kinds: Sequence[str], *, only_sure: bool = False) -> None:
        """`only_sure` leaves out a class that may just seem to fit a protocol."""
        self._reads = reads
        self._left_out = "overload" if only_sure else None
        self._kinds = kinds
        self._steps: dict[bool, dict[int, list[int]]] = {True: {}, False: {}}

    def above(self, ids: Iterable[int]) -> list[int]:
        """Returns what these derive from, nearest first and without themselves."""
        return self._closure(list(ids), upward=True)

    def below(self, ids: Iterable[int]) -> list[int]:
        """Returns what derives from these, nearest first and without themselves."""
        return self._closure(list(ids), upward=False)

    def next_to(self, ids: Iterable[int], *, upward: bool) -> list[int]:
        """Takes one step up or down. Bases come in the order in which they are written."""
        known, wanted = self._steps[upward], list(ids)
        if missing := {id for id in wanted if id not in known}:
            known.update((id, []) for id in missing)
            fetch = self._reads.relations_from if upward else self._reads.relations_to
            for edge in sorted(fetch(missing, self._kinds), key=lambda edge: (edge.site, edge.target, edge.source)):
                if reaches(edge.confidence, DEFAULT_FLOOR) and edge.resolution != self._left_out:
                    known[edge.source if upward else edge.target].append(edge.target if upward else edge.source)
        return list(dict.fromkeys(other for id in wanted for other in known[id]))

    def whole(self, ids: Iterable[int]) -> list[int]:
        """Returns these, and whatever else counts as the same thing."""
        return list(ids)

    def _closure(self, start: list[int], *, upward: bool) -> list[int]:
        level = self.whole(start)
        seen, found = set(level), list[int]()
        while level := [id for id in self.whole(self.next_to(level, upward=upward)) if id not in seen]:
            seen.update(level)
            found += level
        return found


class Classes(Hierarchy):
    """The hierarchy of classes.

    A partial or reopened class has a symbol for each part. Its main part owns all its members, and any part may name
    its bases.
    """

    def __init__(self, reads: Reads, *, only_sure: bool = False) -> None:
        super().__init__(reads, BASE_RELATIONS, only_sure=only_sure)
        self._superclasses = Hierarchy(reads, ("extends",))
        self._parts: dict[int, list[int]] = {}

    def whole(self, ids: Iterable[int]) -> list[int]:
        """Returns all the parts of these classes, each class's main part first."""
        wanted = list(ids)
        if missing := {id for id in wanted if id not in self._parts}:
            pairs = self._reads.part_pairs(missing)
            pairs |= self._reads.part_pairs({main for main, _ in pairs} - missing)
            by_main: dict[int, list[int]] = {}
            for main, part in sorted(pairs):
                by_main.setdefault(main, [main]).append(part)
            self._parts.update((id, [id]) for id in missing)
            self._parts.update((id, parts) for parts in by_main.values() for id in parts)
        return list(dict.fromkeys(part for id in wanted for part in self._parts[id]))

    def main_part(self, id: int) -> int:
        return self.whole([id])[0]

    def above(self, ids: Iterable[int]) -> list[int]:
        # The ancestors also hold the bases of a part that has no members, by which it would be known as a part.
        start = list(ids)
        stored = [ancestor for node in self._reads.objects(start).values() for ancestor in node.ancestors]
        found = super().above(start)
        if unreached := [id for id in stored if id not in found and id not in start]:
            found += [*self.whole(unreached), *super().above(unreached)]
        return list(dict.fromkeys(found))

    def kin(self, ids: Iterable[int]) -> set[int]:
        """Returns every class that an instance of one of these may also be an instance of."""
        own = self.whole(ids)
        below = [*own, *self.below(own)]
        return {*below, *self.above(below)}

    def lookup_order(self, id: int) -> list[int]:
        """Returns a class's ancestors in the order in which members are looked up. Outside ones come last."""
        node, above = self._reads.object(id), self.above([id])
        order = list(node.ancestors) if node else []
        if self._has_others(above, order) and self._has_others(self._superclasses.above([id]), order):
            order = self._as_written(id)
        return list(dict.fromkeys([*order, *above]))

    def looked_up(self, id: int, namesakes: Sequence[Node]) -> list[Node]:
        """Returns the members among some of one name that a class has: its own, or those of its nearest ancestor."""
        for base in self._reads.objects([self.main_part(id), *self.lookup_order(id)]).values():
            own = [
                node
                for node in namesakes
                if self._reads.owner_of(node) == base.id or node.key == f"{base.key}.{node.name}"
            ]
            if own:
                return own
        return []

    def _has_others(self, bases: list[int], known: list[int]) -> bool:
        return any(not base.is_outside for base in self._reads.objects(set(bases) - set(known)).values())

    def _as_written(self, id: int) -> list[int]:
        """Orders the bases of a class depth first, with a shared base after all that derive from it.

        It is for a class with a superclass that the resolver did not see: one in another repository, or one that a
        compiler bound.
        """
        order: dict[int, None] = {}
        unvisited = set(self.above([id]))
        stack = [(base, False) for base in self.next_to([id], upward=True)]
        while stack:
            base, finished = stack.pop()
            if finished:
                order[base] = None
            elif base in unvisited:
                unvisited.remove(base)
                stack += [(base, True), *((above, False) for above in self.next_to([base], upward=True))]
        return list(reversed(order))


class Dispatch:
    """Decides what a site that names one member may run instead."""

    def __init__(self, reads: Reads) -> None:
        self.reads = reads
        self.members = Hierarchy(reads, OVERRIDES)
        self.classes = Classes(reads)
        self._relatives_of: dict[int, tuple[set[int], set[int]]] = {}
        self._unnamed: dict[int, bool] = {}
        self._outside: dict[str, list[Node]] = {}

    def look_above(self, members: Sequence[Node]) -> None:
        """Reads in one go what `overridden` needs for all of these."""
        self.members.above(member.id for member in members)
        if names := {member.name for member in members if member.symbol_kind == "method"} - self._outside.keys():
            self._outside.update((name, []) for name in names)
            for node in self.reads.outside_named(names):
                self._outside[node.name].append(node)

    def overridden(self, member: Node) -> list[Node]:
        """Returns what a member overrides, and its namesakes that sites use on its class's outside bases."""
        self.look_above([member])
        found = list(self.reads.objects(self.members.above([member.id])).values())
        namesakes = [node for node in self._outside.get(member.name, ()) if node.family == member.family]
        if namesakes and member.symbol_kind == "method" and (owner := self.class_of(member)):
            keys = {f"{base.key}.{member.name}" for base in self.reads.objects(self.classes.above([owner.id])).values()}
            found += (node for node in namesakes if node.key in keys or _is_of_common_interface(node))
        return list(dict.fromkeys(found))

    def is_on_itself(self, edge: Edge) -> bool:
        return self.reads.receiver_of(edge) == Receiver.SELF

    def may_run(self, edge: Edge, override: Node) -> bool:
        """Whether a site bound to a member that `override` overrides can end in it.

        Any receiver may, except two whose class is known: `self` in a class that shares no subclass with the
        override's, and `super`, which goes sideways under multiple inheritance but never down.
        """
        receiver = self.reads.receiver_of(edge)
        if receiver not in (Receiver.SELF, Receiver.SUPER):
            return True
        home, owner, target = self._class_around(edge.source), self.class_of(override), self.reads.object(edge.target)
        if home is None or owner is None or target is None:
            return True
        if not target.is_outside and self.reads.owner_of(target) not in (home, *self.classes.above([home])):
            return True  # a mixin uses what another base of its subclasses declares
        line, kin = self._relatives(owner.id)
        if receiver == Receiver.SUPER:
            return home in kin and home not in line
        return home in kin or self._has_unnamed_subtypes(home)

    def class_of(self, member: Node) -> Node | None:
        return class_of(self.reads, member)

    def outside_bases(self, cls: Node) -> list[Node]:
        """Returns a class's ancestors that are not in the project."""
        return [base for base in self.reads.objects(self.classes.above([cls.id])).values() if base.is_outside]

    def _class_around(self, id: int) -> int | None:
        """Returns the class whose code an object is a part of."""
        node = self.reads.object(id)
        while node is not None and node.symbol_kind not in CLASS_KINDS:
            node = self.class_of(node) or self.reads.object(node.parent)
        return self.classes.main_part(node.id) if node else None

    def _has_unnamed_subtypes(self, id: int) -> bool:
        """Whether a file, and no class, is what derives from it. A blanket `impl` for a type variable is stored so."""
        if id not in self._unnamed:
            below = self.reads.objects(self.classes.below([id]))
            self._unnamed[id] = any(node.is_place for node in below.values())
        return self._unnamed[id]

    def _relatives(self, owner: int) -> tuple[set[int], set[int]]:
        """Returns a class with its ancestors and subclasses, and then its kin."""
        if owner not in self._relatives_of:
            line = {owner, *self.classes.below([owner]), *self.classes.above([owner])}
            self._relatives_of[owner] = line, self.classes.kin([owner])
        return self._relatives_of[owner]

    def constructors(self, classes: Iterable[int]) -> dict[int, list[Node]]:
        """Returns what constructing each class runs: of each name, its own constructors or the nearest inherited."""
        wanted = list(classes)
        self.classes.above(wanted)  # one read for each level, not for each class
        lines = {id: [self.classes.main_part(id), *self.classes.lookup_order(id)] for id in wanted}
        owners = {id for line in lines.values() for id in line}
        owned: dict[int | None, list[Node]] = {}
        for member in {*self.reads.children(owners), *self.reads.members_elsewhere(owners)}:
            if member.is_constructor:
                owned.setdefault(self.reads.owner_of(member), []).append(member)
        names = {id: node.name for id, node in self.reads.objects(filter(None, owned)).items()}
        return {id: _nearest_constructors(line, owned, names) for id, line in lines.items()}

    def constructed_by(self, constructors: Sequence[Node]) -> list[Node]:
        """Returns the classes whose construction runs one of these."""
        owners = [owner for node in constructors if (owner := self.reads.owner_of(node)) is not None]
        running = self.constructors([*owners, *self.classes.below(owners)])
        ids = [id for id, members in running.items() if any(member in constructors for member in members)]
        return list(self.reads.objects(ids).values())


def _nearest_constructors(line: list[int], owned: dict[int | None, list[Node]], names: dict[int, str]) -> list[Node]:
    chosen: dict[str, list[Node]] = {}
    for owner in line:
        members = owned.get(owner, ())
        for name in {member.name for member in members}:
            # Where constructors are named for their class, a nearer one hides the rest all the same.
            role = "" if name == names[owner] else name
            chosen.setdefault(role, [member for member in members if member.name == name])
    return sorted((member for members in chosen.values() for member in members), key=lambda member: member.order)


def class_of(reads: Reads, member: Node) -> Node | None:
    """Returns the class that a member belongs to, wherever the member is written."""
    owner = reads.object(reads.owner_of(member))
    return owner if owner and owner.symbol_kind in CLASS_KINDS else None


def family(reads: Reads, nodes: Iterable[Node]) -> list[Node]:
    """Returns these members, and all that are tied to them by overriding in either direction, outside ones included."""
    members = Hierarchy(reads, OVERRIDES, only_sure=True)
    found = {node.id: node for node in nodes}
    level = list(found.values())
    while level:
        # Two members that override the same outside one have nothing else to do with each other.
        ids = [node.id for node in level if not node.is_outside]
        near = members.next_to(ids, upward=True) + members.next_to(ids, upward=False)
        level = list(reads.objects(id for id in near if id not in found).values())
        found.update((node.id, node) for node in level)
    return sorted(found.values(), key=lambda node: node.order)


def members_of(reads: Reads, owner: Node) -> list[Node]:
    """Returns what a symbol holds and, for a class, the members that are written elsewhere. Its own file is first."""
    if owner.symbol_kind in CLASS_KINDS:
        parts = Classes(reads).whole([owner.id])
        members = {*reads.children(parts), *reads.members_elsewhere(parts)}
    else:
        members = set(reads.children([owner.id]))
    return sorted(members, key=lambda node: (node.path != owner.path, node.order))
