"""Links each family of languages whose files changed, follows its sources, and stores what they come to."""

from __future__ import annotations

import gc
import marshal
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from functools import cache

from callsite.facts.flow import line_and_column
from callsite.features.flow.analysis import resources
from callsite.features.flow.analysis.invocations import Invocation
from callsite.features.flow.analysis.linked import Linked
from callsite.features.flow.analysis.linker import link
from callsite.features.flow.analysis.loader import load
from callsite.features.flow.analysis.program import Place
from callsite.features.flow.analysis.reaches import reach_of
from callsite.features.flow.analysis.registry import Registry, read_additions
from callsite.features.flow.analysis.search import search
from callsite.features.flow.rows import FlowRows
from callsite.index.progress import Progress
from callsite.index.updater import StratumUpdater
from callsite.languages.catalogue import family_of, language_of
from callsite.languages.shebangs import may_be_script
from callsite.schema.keys import file_key, object_id
from callsite.schema.records import CodeObject, CodeRelation, FlowKind, ResourceKind
from callsite.schema.refusals import Damaged, Refusal
from callsite.schema.vocabulary import Confidence, ObjectKind, RelationKind, Resolution
from callsite.workspace.settings import Settings

Form = tuple[int, str, bool, bytes]
"""A file's id, its path, whether it is a test, and its flow form."""


def update(updater: StratumUpdater) -> None:
    rows = FlowRows(updater.db)
    family_at = _families(rows)
    families = {
        family_at.get(path) or family_of(language_of(path) or "") for path in updater.resolved | updater.removed
    }
    if any(map(may_be_script, {*updater.changed, *updater.removed})):
        families.update(family_at.values())  # nothing tells any more which language the file had
    updater.clear([path for path in rows.paths_with_flows() if family_at.get(path, "") in families])
    for family in families:
        rows.replace_reaches(family, ())
    additions = read_additions(updater.settings.section("flow"))
    failed_before = rows.failed_analyses()
    failed = {
        path: cause for path, cause in failed_before.items() if path in family_at and family_at[path] not in families
    }
    for family, forms in _forms_by_family(rows, families):
        paths = [path for _, path, _, _ in forms]
        try:
            records, reaches = _analysed(rows, link(load(rows, forms), Registry(family, additions)), updater.progress)
        except (Refusal, Damaged, zlib.error, sqlite3.Error, OSError):
            raise  # the settings, the index or the disk are at fault, and the caller knows what to do for each
        except Exception as error:
            error.__traceback__ = None  # its frames hold all that was built, and memory may have run out
            gc.collect()
            failed.update(dict.fromkeys(paths, _cause(error)))
        else:
            rows.replace_reaches(family, reaches)
            updater.add([*records.resources.values(), *records.relations.values()])
    rows.replace_failed_analyses(failed)
    concerned = updater.resolved | (failed.keys() ^ failed_before.keys())
    for path, _, gap in rows.coverage():
        if path in concerned:
            updater.annotate(object_id(file_key(path)), flow_covered=gap is None)


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "ran out of memory"
    return f"{type(error).__name__}: {error!s:.200}".encode(errors="replace").decode()


def _analysed(rows: FlowRows, linked: Linked, progress: Progress) -> tuple[_Records, list[tuple[str, bytes]]]:
    """One family's records, and each source's reach. It writes nothing, so a failure leaves no part behind."""
    records = _Records(rows)
    for access in linked.accesses:
        kind = RelationKind.WRITES_TO if access.writes else RelationKind.READS_FROM
        start = access.function.enclosing_symbol.id
        records.relate(kind, start, records.resource(access.resource), access.place, access.name)
    reaches = []
    for done, (source, seeds) in enumerate(sorted(linked.seeds.items())):
        progress("following values", done, len(linked.seeds))
        outcome = search(linked, seeds)
        reaches.append((source, marshal.dumps(dict(reach_of(outcome)))))
        for sink in outcome.hits:
            ends = records.resource(source), records.resource(sink.resource)
            records.relate(RelationKind.FLOWS_TO, *ends, sink.place, sink.name, FlowKind.RESOURCE)
        for invocation, parameter in outcome.crossings:
            records.cross(invocation, parameter)
    return records, reaches


def linked_families(
    rows: FlowRows, settings: Settings, families: Collection[str] | None = None
) -> Iterator[tuple[str, Linked]]:
    """Links each family of languages. One whose analysis has failed is left out, as its files are not covered."""
    additions = read_additions(settings.section("flow"))
    failures = rows.failed_analyses()
    failed = {family for path, family in _families(rows).items() if path in failures} if failures else set()
    for family, forms in _forms_by_family(rows, families):
        if family not in failed:
            yield family, link(load(rows, forms), Registry(family, additions))


def _forms_by_family(rows: FlowRows, families: Collection[str] | None) -> Iterator[tuple[str, list[Form]]]:
    files: dict[str, list[Form]] = {}
    for file_id, path, language, is_test, form in rows.forms():
        if families is None or family_of(language) in families:
            files.setdefault(family_of(language), []).append((file_id, path, is_test, form))
    for family in sorted(files):
        yield family, files.pop(family)


def _families(rows: FlowRows) -> dict[str, str]:
    """Maps each code file to its family of languages."""
    return {path: family_of(language) for path, language, _ in rows.coverage()}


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
        """Records that a source's value enters a call by a parameter or, with no parameter, is the call's result."""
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
