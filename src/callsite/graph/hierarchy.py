"""Inheritance as queries follow it: which members override which, which class runs which constructor."""

from __future__ import annotations

import re

from callsite.graph.nodes import BASE_RELATIONS, CLASS_KINDS, DEFAULT_FLOOR, reaches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from callsite.graph.reads import Edge, Node, Reads

OVERRIDES = ("overrides",)
_ON_SELF = r"(?<![\w.)\]])(?:self|this|cls)(?:\??\.|->)$"
_ON_SUPER = r"(?<![\w.])(?:super(?:\([^()]*\))?\.|base\.|parent::)$"
# A Go type meets these by having their methods, and the index does not hold their declarations.
_GO_INTERFACES = (
    r"(builtin\.error|io\.\w+er|io/fs\.\w+|fmt\.\w+er|sort\.Interface|context\.Context|net\.(Conn|Listener|Addr)"
    r"|net/http\.(Handler|ResponseWriter|RoundTripper|Flusher|Hijacker|File|FileSystem)|encoding[\w/]*\.\w*arshaler)\.\w+"
)


def is_common(member: Node) -> bool:
    """Whether it is a member of a type that the language itself uses everywhere."""
    is_go_interface = member.family == "go" and re.fullmatch(_GO_INTERFACES, member.qualified_name) is not None
    return member.is_builtin or (member.is_outside and is_go_interface)


class Hierarchy:
    """Follows some kinds of relation up and down, and remembers each step."""

    def __init__(self, reads: Reads, kinds: Sequence[str], *, only_sure: bool = False) -> None:
        """`only_sure` leaves out a class that may just seem to fit a protocol."""
        self._reads = reads
        self._left_out = "overload" if only_sure else None
        self._kinds = kinds
        self._steps: dict[bool, dict[int, list[int]]] = {True: {}, False: {}}

    def above(self, ids: Iterable[int]) -> list[int]:
        """What these derive from, nearest first and without themselves."""
        return self._closure(list(ids), upward=True)

    def below(self, ids: Iterable[int]) -> list[int]:
        """What derives from these, nearest first and without themselves."""
        return self._closure(list(ids), upward=False)

    def next_to(self, ids: Iterable[int], *, upward: bool) -> list[int]:
        """One step, with bases in the order in which they are written."""
        known, wanted = self._steps[upward], list(ids)
        if missing := {id for id in wanted if id not in known}:
            known.update((id, []) for id in missing)
            fetch = self._reads.relations_from if upward else self._reads.relations_to
            for edge in sorted(fetch(missing, self._kinds), key=lambda edge: (edge.site, edge.target, edge.source)):
                if reaches(edge.confidence, DEFAULT_FLOOR) and edge.resolution != self._left_out:
                    known[edge.source if upward else edge.target].append(edge.target if upward else edge.source)
        return list(dict.fromkeys(other for id in wanted for other in known[id]))

    def _closure(self, start: list[int], *, upward: bool) -> list[int]:
        seen, found, level = set(start), list[int](), start
        while level := [id for id in self.next_to(level, upward=upward) if id not in seen]:
            seen.update(level)
            found += level
        return found


class Dispatch:
    """Decides what a site that names one member may run instead."""

    def __init__(self, reads: Reads) -> None:
        self.reads = reads
        self.members = Hierarchy(reads, OVERRIDES)
        self.classes = Hierarchy(reads, BASE_RELATIONS)
        self._kin: dict[int, tuple[set[int], set[int]]] = {}
        self._owners: dict[tuple[str, str], Node | None] = {}
        self._outside: dict[str, list[Node]] = {}

    def look_above(self, members: Sequence[Node]) -> None:
        """Reads in one go what `overridden` needs for all of these."""
        self.members.above(member.id for member in members)
        if names := {member.name for member in members if member.symbol_kind == "method"} - self._outside.keys():
            self._outside.update((name, []) for name in names)
            for node in self.reads.outside_named(names):
                self._outside[node.name].append(node)

    def overridden(self, member: Node) -> list[Node]:
        """What it overrides, and the members of that name which sites use on its class's outside bases."""
        self.look_above([member])
        found = list(self.reads.objects(self.members.above([member.id])).values())
        namesakes = [node for node in self._outside.get(member.name, ()) if node.family == member.family]
        if namesakes and member.symbol_kind == "method" and (owner := self.class_of(member)):
            keys = {f"{base.key}.{member.name}" for base in self.reads.objects(self.classes.above([owner.id])).values()}
            found += (node for node in namesakes if node.key in keys or (node.family == "go" and is_common(node)))
        return list(dict.fromkeys(found))

    def is_on_itself(self, edge: Edge) -> bool:
        return re.search(_ON_SELF, self._before(edge)) is not None

    def _before(self, edge: Edge) -> str:
        return self.reads.line(edge.path, edge.line)[: edge.column - 1][-80:]

    def may_run(self, edge: Edge, override: Node) -> bool:
        """Whether a site bound to a member that `override` overrides can end in it.

        Any receiver may, except two whose class the text gives away: `self` in a class that shares no subclass with
        the override's, and `super`, which goes sideways under multiple inheritance but never down.
        """
        on_super = re.search(_ON_SUPER, self._before(edge)) or edge.name == "super"
        if not (on_super or self.is_on_itself(edge)):
            return True
        caller, target = self.reads.named_enclosers([edge.source]).get(edge.source), self.reads.object(edge.target)
        home, owner = caller and self.class_of(caller), self.class_of(override)
        if home is None or owner is None or target is None:
            return True
        if not target.is_outside and target.parent not in (home.id, *self.classes.above([home.id])):
            return True
        line, kin = self._relatives(owner.id)
        return home.id in kin and not (on_super and home.id in line)

    def class_of(self, member: Node) -> Node | None:
        parent = self.reads.object(member.parent)
        if member.symbol_kind == "method" and parent and parent.is_place:
            return self._class_beside(member)
        return parent if parent and parent.symbol_kind in CLASS_KINDS else None

    def _class_beside(self, method: Node) -> Node | None:
        """In Go and Rust a method is written outside its type."""
        key = method.folder, method.qualified_name.rpartition(".")[0]
        if key not in self._owners:
            named = (node for node in self.reads.objects_named([key[1]]) if node.symbol_kind in CLASS_KINDS)
            beside = [node for node in named if (node.folder, node.qualified_name) == key]
            self._owners[key] = beside[0] if len(beside) == 1 and not beside[0].is_outside else None
        return self._owners[key]

    def _relatives(self, owner: int) -> tuple[set[int], set[int]]:
        """A class's own line, up and down; and every class that one of its instances may also be."""
        if owner not in self._kin:
            below = [owner, *self.classes.below([owner])]
            self._kin[owner] = {*below, *self.classes.above([owner])}, {*below, *self.classes.above(below)}
        return self._kin[owner]

    def constructors(self, classes: Iterable[int]) -> dict[int, list[Node]]:
        """What constructing each class runs: its own constructors, and of other names the nearest inherited ones."""
        lines = {id: [id, *self.lookup_order(id)] for id in classes}
        owned: dict[int | None, list[Node]] = {}
        for member in self.reads.children({id for line in lines.values() for id in line}):
            if member.is_constructor:
                owned.setdefault(member.parent, []).append(member)
        names = {id: node.name for id, node in self.reads.objects(filter(None, owned)).items()}
        found: dict[int, list[Node]] = {}
        for id, line in lines.items():
            chosen: dict[str, list[Node]] = {}
            for owner in line:
                members = owned.get(owner, ())
                for name in {member.name for member in members}:
                    # Where constructors are named for their class, a nearer one hides the rest all the same.
                    chosen.setdefault("" if name == names[owner] else name, [m for m in members if m.name == name])
            found[id] = sorted((member for members in chosen.values() for member in members), key=lambda m: m.order)
        return found

    def constructed_by(self, constructors: Sequence[Node]) -> list[Node]:
        """The classes whose construction runs one of these."""
        owners = [node.parent for node in constructors if node.parent is not None]
        running = self.constructors([*owners, *self.classes.below(owners)])
        ids = [id for id, members in running.items() if any(member in constructors for member in members)]
        return list(self.reads.objects(ids).values())

    def lookup_order(self, id: int) -> list[int]:
        """A class's bases, depth first, with a shared base after all that derive from it."""
        order: dict[int, None] = {}
        known = set(self.classes.above([id]))
        stack = [(base, False) for base in self.classes.next_to([id], upward=True)]
        while stack:
            base, finished = stack.pop()
            if finished:
                order[base] = None
            elif base in known:
                known.remove(base)
                stack += [(base, True), *((above, False) for above in self.classes.next_to([base], upward=True))]
        return list(reversed(order))


def family(reads: Reads, nodes: Iterable[Node]) -> list[Node]:
    """These members, and all that are tied to them by overriding in either direction, outside ones included."""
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
    """A class's members, with the methods that are written beside it, as in Go and Rust, if it holds none."""
    members = reads.children([owner.id])
    if owner.symbol_kind in CLASS_KINDS and not any(member.symbol_kind == "method" for member in members):
        beside = [file for file in reads.files(owner.folder) if file.folder == owner.folder]
        for node in reads.children([file.id for file in beside if file.family == owner.family]):
            if node.qualified_name == f"{owner.qualified_name}.{node.name}":
                members.append(node)
    return sorted(members, key=lambda node: (node.path != owner.path, node.order))
