"""Links each family of languages whose files changed, follows its sources, and stores what they come to."""

from __future__ import annotations

import marshal
from collections.abc import Collection, Iterator
from functools import cache

from callsite.facts.flow import line_and_column
from callsite.flow import resources
from callsite.flow.invocations import Invocation
from callsite.flow.linked import Linked
from callsite.flow.linking import link
from callsite.flow.loading import load
from callsite.flow.program import Place
from callsite.flow.reaches import reach_of
from callsite.flow.registry import Registry, read_additions
from callsite.flow.search import search
from callsite.languages.catalogue import family_of, language_of
from callsite.schema.keys import file_key, object_id
from callsite.schema.records import CodeObject, CodeRelation, FlowKind, ResourceKind
from callsite.schema.vocabulary import Confidence, ObjectKind, RelationKind, Resolution
from callsite.store.flows import FlowRows
from callsite.sync.refresh import Refresh
from callsite.workspace.settings import Settings


def update(refresh: Refresh) -> None:
    rows = FlowRows(refresh.db)
    families = {_family_at(path) for path in refresh.resolved | refresh.removed}
    for path, _, gap in rows.coverage():
        if path in refresh.resolved:
            refresh.annotate(object_id(file_key(path)), flow_covered=gap is None)
    refresh.clear([path for path in rows.paths_with_flows() if _family_at(path) in families])
    for family in families:
        rows.replace_reaches(family, ())
    for family, linked in linked_families(rows, refresh.settings, families):
        records = _Records(rows)
        for access in linked.accesses:
            kind = RelationKind.WRITES_TO if access.writes else RelationKind.READS_FROM
            start = access.function.enclosing_symbol.id
            records.relate(kind, start, records.resource(access.resource), access.place, access.name)
        reaches = []
        for done, (source, seeds) in enumerate(sorted(linked.seeds.items())):
            refresh.progress("following values", done, len(linked.seeds))
            outcome = search(linked, seeds)
            reaches.append((source, marshal.dumps(dict(reach_of(outcome)))))
            for sink in outcome.hits:
                ends = records.resource(source), records.resource(sink.resource)
                records.relate(RelationKind.FLOWS_TO, *ends, sink.place, sink.name, FlowKind.RESOURCE)
            for invocation, parameter in outcome.crossings:
                records.cross(invocation, parameter)
        rows.replace_reaches(family, reaches)
        refresh.add([*records.resources.values(), *records.relations.values()])


def linked_families(
    rows: FlowRows, settings: Settings, families: Collection[str] | None = None
) -> Iterator[tuple[str, Linked]]:
    additions = read_additions(settings.section("flow"))
    files: dict[str, list[tuple[int, str, bool, bytes]]] = {}
    for file_id, path, language, is_test, form in rows.forms():
        if families is None or family_of(language) in families:
            files.setdefault(family_of(language), []).append((file_id, path, is_test, form))
    for family in sorted(files):
        yield family, link(load(rows, files.pop(family)), Registry(family, additions))


def _family_at(path: str) -> str:
    return family_of(language_of(path) or "")


class _Records:
    """One family's resources and relations, each once."""

    def __init__(self, rows: FlowRows) -> None:
        self.resources: dict[str, CodeObject] = {}
        self.relations: dict[tuple[object, ...], CodeRelation] = {}
        self._spans = cache(rows.spans)

    def resource(self, name: str) -> int:
        if name not in self.resources:
            kind, identity = ResourceKind(resources.kind_of(name)), name.partition("::")[2]
            self.resources[name] = CodeObject(
                f"resource:{name}", ObjectKind.RESOURCE, name, name, resource_kind=kind, identity=identity
            )
        return self.resources[name].id

    def cross(self, invocation: Invocation, parameter: int) -> None:
        """A source's value enters a call by a parameter or, with none, is its result."""
        call = invocation.call
        caller, callee = call.caller.enclosing_symbol.id, invocation.function.enclosing_symbol.id
        if invocation.function.symbol is None:
            return
        is_sole = len({each.function for each in (call.done or {}).values() if each}) == 1 and not call.is_open
        site = call.place, call.name
        if not parameter:
            self.relate(RelationKind.FLOWS_TO, callee, caller, *site, FlowKind.RETURN, "return", is_sole)
        elif parameter in invocation.arguments:
            position = invocation.arguments[parameter][0]
            via = call.label(position).strip("*") or f"arg:{position}"
            self.relate(RelationKind.FLOWS_TO, caller, callee, *site, FlowKind.ARGUMENT, via, is_sole)

    def relate(
        self,
        kind: RelationKind,
        start: int,
        end: int,
        place: Place,
        name: str,
        shape: FlowKind | None = None,
        via: str | None = None,
        is_exact: bool = True,
    ) -> None:
        line, column = line_and_column(place.at)
        span = self._spans(place.path).get((line, column)) or (line, column, line, column + len(name))
        evidence = Resolution.EXACT if is_exact else Resolution.OVERLOAD, Confidence.IMPORT_RESOLVED
        relation = CodeRelation(kind, start, end, *evidence, place.path, name or None, line, column, *span)
        self.relations.setdefault((kind, start, end, place, via), relation._replace(kind=shape, via=via))
