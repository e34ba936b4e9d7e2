"""What the rules of exposure ask about one symbol."""

from __future__ import annotations

import re
from functools import cached_property

from callsite.graph.nodes import CLASS_KINDS, FUNCTION_KINDS
from callsite.schema.flags import Flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.hierarchy import Dispatch
    from callsite.graph.nodes import Node


class Symbol:
    def __init__(self, dispatch: Dispatch, node: Node, name: str | None = None) -> None:
        """With a `name`, it is the symbol as it would be under that one."""
        self.reads, self.dispatch, self.node = dispatch.reads, dispatch, node
        self.name = name or node.name
        self.conventions = node.conventions
        self.owner = dispatch.class_of(node)
        self.parent = self.reads.object(node.parent)
        self.is_class = node.symbol_kind in CLASS_KINDS
        self.is_member = self.owner is not None or node.symbol_kind in ("method", "property", "field")
        """Whether it belongs to a class, or to something that is none, such as an object literal."""
        self.is_top_level = not self.is_member and self.parent is not None and self.parent.is_place

    @property
    def is_local(self) -> bool:
        """Whether it is declared inside a function, where nothing can find it by name."""
        return not self.is_member and self.parent is not None and self.parent.symbol_kind in FUNCTION_KINDS

    @property
    def is_private(self) -> bool:
        """Whether it is marked, by a modifier or by its name, as no business of other code."""
        return bool(self.node.flags & Flag.PRIVATE or re.fullmatch(self.conventions.private_names, self.name))

    @property
    def is_offered(self) -> bool:
        """Whether its module offers it to other files."""
        return self.conventions.exports_by_default or bool(self.node.flags & Flag.EXPORTED)

    @property
    def is_accessor(self) -> bool:
        is_property = self.conventions.properties_are_data and self.node.symbol_kind == "property"
        is_named_so = re.fullmatch(self.conventions.accessor_names, self.name) is not None
        if is_named_so and self.node.symbol_kind == "method" and self.name == self.node.name:
            is_named_so = re.search(self.conventions.accessor_signature, self.node.signature or "") is not None
        return self.is_member and (is_property or is_named_so) and not self.node.flags & (Flag.STATIC | Flag.PRIVATE)

    @property
    def is_behaviour(self) -> bool:
        """Whether it is a method that no serialiser calls: no accessor, and no static one that may be a factory."""
        return self.node.symbol_kind == "method" and not self.is_accessor and not self.node.flags & Flag.STATIC

    @cached_property
    def line(self) -> list[int]:
        """Its class, or itself if it is one, with all subclasses."""
        cls = self.owner or self.node
        classes = self.dispatch.classes
        return [*classes.whole([cls.id]), *classes.below([cls.id])]

    @cached_property
    def head(self) -> str:
        """What stands before its name: decorators and modifiers."""
        node = self.node
        above = [self.reads.line(node.path, line) for line in range(node.start_line, node.line)]
        return "\n".join([*above, self.reads.line(node.path, node.line)[: node.column - 1]])
