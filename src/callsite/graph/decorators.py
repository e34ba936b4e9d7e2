"""A symbol's decorators, annotations and attributes, as queries hold them."""

from __future__ import annotations

import re

from callsite.models.catalogue import is_declared
from callsite.schema.signatures import ANY_KEYWORDS, UNRESOLVED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.nodes import Node
    from callsite.graph.reads import Reads


class Decorator:
    """One item of a record's `decorators`, with the same item of its `written_decorators`."""

    __slots__ = ("keywords", "resolved", "written")

    def __init__(self, resolved: str, written: str) -> None:
        self.resolved = resolved
        self.written, *self.keywords = written.split(" ")

    @property
    def path(self) -> str | None:
        """The file that defines it, if it is a symbol of the project."""
        return self.resolved.removeprefix("symbol:").rpartition("#")[0] if self.is_in_project else None

    @property
    def is_in_project(self) -> bool:
        return self.resolved.startswith("symbol:")

    @property
    def is_resolved(self) -> bool:
        return not self.resolved.startswith(UNRESOLVED)

    @property
    def name(self) -> str:
        """The last part of the name that it is defined with, or else of the name that it is written with."""
        name = self.resolved.rpartition(":")[0] if self.is_in_project else self.resolved
        return re.split(r"[?#.:\\]", name)[-1]

    @property
    def written_name(self) -> str:
        """The last part of the name that it is written with."""
        return re.split(r"[.:\\]", self.written)[-1]

    def may_be_given(self, keyword: str) -> bool:
        return keyword in self.keywords or ANY_KEYWORDS in self.keywords

    def makes_property(self, symbol: Node) -> bool:
        """Whether it is the decorator for which the lowering took the symbol for a property."""
        return symbol.symbol_kind == "property" and self.name.endswith("property")

    def is_among(self, words: str) -> bool:
        """Whether it is the language's or a library's, and has one of these names. A project's namesake is not."""
        return not self.is_in_project and self.name.removeprefix("__").removesuffix("__") in words.split()


def decorators_of(reads: Reads, symbol: Node) -> list[Decorator]:
    """They are in the order in which they are written."""
    if symbol.written_decorators is None and symbol.kind == "symbol" and symbol.path:
        from callsite.graph.released import decorators_in_source

        return [Decorator(resolved, written) for resolved, written in decorators_in_source(reads, symbol)]
    if not symbol.written_decorators:
        return []
    written = symbol.written_decorators.split("\t")
    # A file that the resolver gave up on has only the names as they are written.
    resolved = (
        symbol.decorators.split("\t") if symbol.decorators else [UNRESOLVED + each.split(" ")[0] for each in written]
    )
    return list(map(Decorator, resolved, written))


def is_provider(reads: Reads, symbol: Node) -> bool:
    """Whether a framework gives its result to the parameters of its name, as a test's fixture is given."""
    names = (decorator.resolved.removesuffix("()") for decorator in decorators_of(reads, symbol))
    return any(is_declared(symbol.family, name, lambda model: model.provider_decorators) for name in names)
