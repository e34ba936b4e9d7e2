"""Tells the decorators and bases that register nothing, so that what has them still needs a user."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.features.tests.registrations import is_declared_name
from callsite.features.tests.spellings import Place
from callsite.graph.decorators import Decorator, decorators_of
from callsite.graph.exposure.rows import Cause, Exposure
from callsite.graph.nodes import BASE_RELATIONS, CALL_RELATIONS, DATA_KINDS, Node
from callsite.graph.reads import Reads
from callsite.models.catalogue import is_declared


class Registering:
    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self._wrappers: dict[str, bool] = {}

    def registers_nothing(self, exposure: Exposure, node: Node) -> bool:
        """Whether the decorator or the base behind an exposure leaves a symbol to the sites that name it."""
        if exposure.cause == Cause.REGISTERED:
            return self._is_plain_base(exposure, node)
        return exposure.cause == Cause.DECORATOR and any(
            re.search(rf"@{re.escape(decorator.written)}(,|$)", exposure.reason)
            and (self._only_wraps(decorator) or _is_for_templates(node, decorator))
            for decorator in decorators_of(self._reads, node)
        )

    def _is_plain_base(self, exposure: Exposure, cls: Node) -> bool:
        """A library makes instances unasked only of its classes of rows. Any other class is handed to it by a site."""
        edges = [edge for edge in self._reads.relations_from([cls.id], BASE_RELATIONS) if edge.site == exposure.place]
        bases = self._reads.objects(edge.target for edge in edges).values()
        return any(
            base.is_outside and not is_declared(cls.family, base.qualified_name, lambda model: model.row_bases)
            for base in bases
        )

    def _only_wraps(self, decorator: Decorator) -> bool:
        if decorator.is_in_project and decorator.resolved not in self._wrappers:
            found = [node for node in self._reads.objects_named([decorator.name]) if node.key == decorator.resolved]
            self._wrappers[decorator.resolved] = bool(found) and all(map(self._only_makes_closures, found))
        return self._wrappers.get(decorator.resolved, False)

    def _only_makes_closures(self, function: Node) -> bool:
        """Whether all that it does, down to its innermost closures, is to make and return those."""
        closures = [node for node in self._reads.children([function.id]) if node.symbol_kind == "function"]
        if not closures or any(site.is_call for site in self._reads.open_from([function.id])):
            return False
        for edge in self._reads.relations_from([function.id], (*CALL_RELATIONS, "references")):
            target = self._reads.object(edge.target)
            if target is None or target in closures or edge.is_type_only or edge.line <= function.line:
                continue
            if edge.is_call or (target.path and target.symbol_kind in DATA_KINDS):
                return False
        makers = [node for node in closures if self._reads.children([node.id])]
        return all(map(self._only_makes_closures, makers))

    def in_inline_templates(self, node: Node) -> Iterator[Place]:
        """Yields the lines of code that may use a filter or a tag in a template which is only a string."""
        if not any(_is_for_templates(node, decorator) for decorator in decorators_of(self._reads, node)):
            return
        use = re.compile(rf"(\||\{{%-?|\{{\{{-?|\bis )\s*{re.escape(node.name)}\b")
        for file in self._reads.files_with([node.name]):
            for number, line in enumerate(self._reads.lines(file.path) or (), 1) if file.is_parsed else ():
                if use.search(line):
                    yield file.path, number


def _is_for_templates(node: Node, decorator: Decorator) -> bool:
    """Whether it makes a filter or a tag of the function's own name."""
    is_renamed = decorator.may_be_given("name")
    return not (decorator.is_in_project or is_renamed) and is_declared_name(
        node.family, decorator.written_name, lambda runtime: runtime.template_decorators
    )
