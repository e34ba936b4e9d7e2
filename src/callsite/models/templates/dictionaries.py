"""The keys of the dictionaries that a Python function builds. The language's own lowering keeps only their values."""

from __future__ import annotations

from collections import defaultdict

from tree_sitter import Node

from callsite.facts import expressions as x
from callsite.facts.definitions import Definition, Passing
from callsite.facts.expressions import Expr
from callsite.languages.python.lowering import last_name
from callsite.languages.syntax import operands
from callsite.models.templates import files, parts
from callsite.models.templates.recording import Recording

MAX_DEPTH = 6
_MAKERS = ("dict", "OrderedDict", "Context", "RequestContext")


class _Built:
    """A context that is being put together."""

    def __init__(self) -> None:
        self.bases: list[Expr] = []
        self.entries: dict[str, Expr] = {}
        self.overriding: list[Expr] = []

    def add(self, key: str | None, value: Expr) -> None:
        if key is None:
            self.overriding.append(x.ANYTHING)
        else:
            self.entries[key] = x.union([self.entries.get(key, x.NOTHING), value])

    def merge(self, other: Expr) -> None:
        (self.overriding if self.entries else self.bases).append(other)

    def finish(self) -> Expr:
        return parts.context(x.union(self.bases), self.entries, self.overriding)


class Dictionaries:
    """A local's keys are all that its function ever gives to it, in whatever order."""

    def __init__(self, b: Recording, made: parts.Parts) -> None:
        self._b, self._made = b, made
        self._changes: dict[tuple[int, str], list[Node]] = defaultdict(list)
        self._locals: dict[tuple[int, str], Expr | None] = {}
        for node, owner, _ in (*b.met["assignment"], *b.met["augmented_assignment"]):
            target = node.children[0]
            variable = target.children[0] if target.type == "subscript" else target
            if variable.type == "identifier":
                self._changes[owner.index, b.text(variable)].append(node)
        self._lent: set[tuple[int, str]] = set()
        """The locals that are given to code which may add keys to them."""
        for node, owner, _ in b.met["call"]:
            if (callee := last_name(b, node)) not in _MAKERS and not files.RENDERS.search(callee):
                given = (
                    each.children[-1] if each.type == "keyword_argument" else each
                    for each in operands(node.children[-1])
                )
                self._lent.update((owner.index, b.text(each)) for each in given if each.type == "identifier")
            if last_name(b, node) in ("update", "setdefault") and node.children[0].type == "attribute":
                self._changes[owner.index, b.text(node.children[0].children[0])].append(node)

    def of(self, node: Node, owner: Definition, depth: int = 0) -> Expr:
        """Returns a `parts.context` if the syntax shows one, and else the node's value."""
        b, built = self._b, _Built()
        if depth > MAX_DEPTH:
            return x.ANYTHING
        if node.type == "identifier":
            return self._local(b.text(node), owner, depth) or b.value(node)
        if node.type == "dictionary":
            self._add_items(built, operands(node), owner, depth)
        elif node.type == "call" and (maker := last_name(b, node)) in _MAKERS:
            self._add_items(built, operands(node.children[-1])[maker == "RequestContext" :], owner, depth)
        elif node.type == "binary_operator" and node.children[1].type == "|":
            built.overriding += [self.of(side, owner, depth + 1) for side in operands(node)]
        else:
            return b.value(node)
        return built.finish()

    def given_to(self, call: Node, owner: Definition, depth: int = 0) -> Expr:
        """Returns what the arguments of `update` amount to."""
        built = _Built()
        self._add_items(built, operands(call.children[-1]), owner, depth)
        return built.finish()

    def _add_items(self, built: _Built, items: list[Node], owner: Definition, depth: int) -> None:
        b = self._b
        for item in items:
            if item.type == "pair":
                built.add(b.spelled(item.children[0]), b.value(item.children[-1]))
            elif item.type == "keyword_argument":
                built.add(b.text(item.children[0]), b.value(item.children[-1]))
            else:
                built.merge(self.of(item.children[-1] if item.type == "dictionary_splat" else item, owner, depth + 1))

    def _local(self, name: str, owner: Definition, depth: int) -> Expr | None:
        key = owner.index, name
        if key not in self._changes:
            return next(
                (
                    x.ParameterValue(owner.index, at)
                    for at, each in enumerate(owner.parameters)
                    if each.name == name and each.passing == Passing.KEYWORD_REST
                ),
                None,
            )
        if key not in self._locals:
            self._locals[key] = x.NOTHING  # as in `context = {**context, "page": page}`
            self._locals[key] = self._changed(name, owner, depth)
        return self._locals[key]

    def _changed(self, name: str, owner: Definition, depth: int) -> Expr | None:
        b, built, is_dictionary = self._b, _Built(), False
        for position, parameter in enumerate(owner.parameters):
            if parameter.name == name:
                built.bases.append(x.ParameterValue(owner.index, position))
        for change in self._changes[owner.index, name]:
            last = change.children[-1]
            if change.type == "assignment" and change.children[0].type == "identifier":
                if change.child_by_field_name("right") is not None:
                    built.bases.append(self.of(last, owner, depth + 1))
                    written = parts.alternatives(b.slots, built.bases[-1])
                    is_dictionary |= any(map(parts.is_context, written))
                continue
            if change.children[0].type == "subscript":
                built.add(b.spelled(change.children[0].children[2]), b.value(last))
            elif change.type == "augmented_assignment":
                if change.children[1].type != "|=":
                    return None
                built.overriding.append(self.of(last, owner, depth + 1))
            elif last_name(b, change) == "setdefault" and len(given := operands(last)) == 2:
                built.add(b.spelled(given[0]), b.value(given[1]))
            else:
                built.overriding.append(self.given_to(change, owner, depth))
            is_dictionary = True
        if not built.bases or (owner.index, name) in self._lent:
            built.bases.append(x.ANYTHING)
        return self._made.slot(built.finish()) if is_dictionary else None
