"""A lowering of Python that keeps what each node came to, so that a model can read more from the syntax after it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from callsite.facts import expressions as x
from callsite.facts.definitions import Definition
from callsite.facts.expressions import Expr
from callsite.languages.python.lowering import Lowering

_KEPT = ("call", "string", "assignment", "augmented_assignment", "return_statement", "decorated_definition")


class Met(NamedTuple):
    node: Node
    owner: Definition
    """The module, class or function whose body holds it."""
    enclosing: int


class Recording(Lowering):
    def __init__(self, path: str, text: str, parse: Callable[[bytes], Node]) -> None:
        super().__init__(path, text, parse)
        self._lowered: dict[int, Expr] = {}
        self.met: dict[str, list[Met]] = defaultdict(list)
        """The nodes of a few kinds, by their kind."""

    def lower(self, node: Node | None) -> Expr:
        value = super().lower(node)
        if node is not None:
            if node.type in _KEPT and node.id not in self._lowered and not node.has_error:
                self.met[node.type].append(Met(node, self.owner, self.enclosing))
            self._lowered[node.id] = value
        return value

    def value(self, node: Node) -> Expr:
        return self._lowered.get(node.id, x.ANYTHING)

    def spelled(self, node: Node) -> str | None:
        """Returns the content of a string."""
        value = self.value(node)
        return value.text if type(value) is x.Literal and node.type == "string" else None
