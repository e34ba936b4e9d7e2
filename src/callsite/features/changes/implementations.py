"""The implementations that a change has left at odds with their interface or their abstract base."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from callsite.features.changes.symbols import Change
from callsite.features.checks.signatures import takes_calls_of
from callsite.graph.decorators import decorators_of
from callsite.graph.hierarchy import OVERRIDES, Classes, Dispatch, members_of
from callsite.graph.nodes import Edge, Node
from callsite.graph.reads import Reads
from callsite.schema.flags import Flag

Parameters = Callable[[Reads, Node], str | None]
"""Gives the stored list of a function's parameters in one of the two snapshots."""
_NO_TYPE = re.compile(r"@[\w.]+(\([^()]*\))?|\b(throws|where)\b.*|=[^,)]*|\b(final|override|mut|_)\b")
_PRIMITIVES = "void bool boolean byte char short int long float double decimal string String"
_ABSTRACT_CLASS = re.compile(r"\babstract\b")


class Implementations:
    def __init__(self, before: Reads, after: Reads, parameters: Parameters) -> None:
        self._before, self._after, self._parameters = before, after, parameters
        self._dispatch = Dispatch(after)

    def misfits(self, changes: Sequence[Change]) -> list[Edge]:
        """Returns the name of each method or class that has to be edited, as a site with its fault."""
        found: dict[Node, str] = {}
        for change in changes:
            if change.node.symbol_kind in ("method", "property", "field") and not change.node.is_constructor:
                found.update(self._faults(change))
        return [
            Edge("overrides", node.id, 0, node.name, node.path, node.line, node.column, reason=fault)
            for node, fault in found.items()
        ]

    def _faults(self, change: Change) -> Iterator[tuple[Node, str]]:
        member = change.node
        if change.how == "added":
            yield from self._lacking(member, self._classes_below(member))
            return
        if change.how not in ("signature", "removed"):
            return
        ids = [node.id for node in change.old]
        for edge in self._before.relations_to(ids, OVERRIDES) + self._before.relations_from(ids, OVERRIDES):
            old_base, old_override = self._before.object(edge.target), self._before.object(edge.source)
            if edge.resolution != "exact" or old_base is None or old_override is None or old_base.is_outside:
                continue
            base, override = self._after.object(edge.target), self._after.object(edge.source)
            if base and override:
                if not self._fits(old_base, old_override, base, override):
                    yield override, f"{override.qualified_name} no longer fits {base.qualified_name}"
            elif base:
                yield from self._lacking(base, list(self._after.objects(filter(None, [old_override.owner])).values()))
            elif override and self._claims_to_override(override) and not self._dispatch.overridden(override):
                yield override, f"{override.qualified_name} overrides {old_base.qualified_name}, which was removed"

    def _fits(self, old_base: Node, old_override: Node, base: Node, override: Node) -> bool:
        if base.conventions.overrides_match_exactly:
            if base.id not in self._dispatch.members.above([override.id]):
                return False
            were_alike = self._types(self._before, old_base) == self._types(self._before, old_override)
            if were_alike and self._types(self._after, base) != self._types(self._after, override):
                return False
        required, taken = (self._parameters(self._after, node) for node in (base, override))
        if required is None or taken is None or override.decorators != old_override.decorators:
            return True
        return takes_calls_of(taken, required, ignores_extra=base.conventions.ignores_extra_arguments)

    def _classes_below(self, member: Node) -> list[Node]:
        """A type that fitted an interface by its shape alone is below it only in the earlier snapshot."""
        if member.owner is None:
            return []
        hierarchies = (Classes(reads, only_sure=True) for reads in (self._before, self._after))
        ids = [id for classes in hierarchies for id in classes.below([member.owner])]
        return list(self._after.objects(ids).values())

    def _lacking(self, required: Node, classes: Sequence[Node]) -> Iterator[tuple[Node, str]]:
        """Yields the concrete classes that neither have a required member nor may inherit it."""
        if not self._is_required(required):
            return
        for node in classes:
            if node.symbol_kind not in ("class", "enum") or _ABSTRACT_CLASS.search(node.signature or ""):
                continue
            bases = self._after.objects(self._dispatch.classes.above([node.id])).values()
            members = [one for owner in (node, *bases) for one in members_of(self._after, owner)]
            is_abstract = any(one.owner == node.id and one.flags & Flag.ABSTRACT for one in members)
            if is_abstract or node.flags & Flag.OPEN or any(self._may_bring(base, required) for base in bases):
                continue
            namesakes = [one for one in members if one.name == required.name and one.owner != required.owner]
            if not namesakes:
                yield node, f"{node.qualified_name} lacks {required.qualified_name}"

    def _is_required(self, member: Node) -> bool:
        owner = self._dispatch.class_of(member)
        is_optional = re.search(rf"{re.escape(member.name)}\?", member.signature or "")
        is_bare = (member.symbol_kind == "field" or member.flags & Flag.DECLARATION) and not member.flags & Flag.STATIC
        is_declared = member.flags & Flag.ABSTRACT or (is_bare and owner and owner.symbol_kind == "interface")
        return bool(is_declared) and not is_optional

    @staticmethod
    def _may_bring(base: Node, member: Node) -> bool:
        return base.is_outside and member.conventions.base_may_use(base.qualified_name, member.name)

    def _claims_to_override(self, member: Node) -> bool:
        conventions = member.conventions
        is_marked = any(one.written == conventions.override_decorator for one in decorators_of(self._after, member))
        return is_marked or conventions.implements_in_blocks or bool(re.search(r"\boverride\s", member.signature or ""))

    def _types(self, reads: Reads, method: Node) -> list[str]:
        """Returns the words for a method's types. A result that is a class is left out, since a subclass may do."""
        names = re.findall(r"\w+", self._parameters(reads, method) or "")
        result, _, rest = _NO_TYPE.sub("", method.signature or "").rpartition(f"{method.name}(")
        words = re.findall(r"\w+|[*&\[]", rest)
        primitive = [word for word in result.split()[-1:] if word in _PRIMITIVES.split()]
        return primitive + [word for word, _ in groupby(word for word in words if word not in names)]
