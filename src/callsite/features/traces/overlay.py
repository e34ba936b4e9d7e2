"""The `traces` stratum: confirms the relations that a run made, and adds those that only a run can show."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from callsite.facts.definitions import CLASS_KINDS, Flag
from callsite.features.traces.anchors import FileAt, TracedFile, traced_files
from callsite.features.traces.files import Call, parse_call, read_traces
from callsite.features.traces.stratum import CALLS
from callsite.schema.records import CodeRelation
from callsite.schema.vocabulary import Confidence, RelationKind, Resolution
from callsite.store.sites import Site, Symbol

if TYPE_CHECKING:
    from callsite.index.updater import StratumUpdater


def update(updater: StratumUpdater) -> None:
    db = updater.db
    if updater.is_first:
        for trace in read_traces(updater.root):
            rows = [
                (call.caller.path, call.callee.path, trace.workload, json.dumps(call.to_record(count)))
                for call, count in trace.calls.items()
            ]
            db.executemany(CALLS.insert(), rows)
    paths = set(updater.resolved)
    for path in (*updater.changed, *updater.removed):
        paths.update(found for (found,) in db.execute("SELECT path FROM traced_call WHERE callee_path = ?", (path,)))
    file_at = traced_files(db, updater.text)
    for path in sorted(paths):
        if stored := db.execute("SELECT workload, call FROM traced_call WHERE path = ?", (path,)).fetchall():
            updater.clear([path])
            if file := file_at(path):
                _lay(updater, file, stored, file_at)


def _lay(updater: StratumUpdater, file: TracedFile, stored: list[tuple[str, str]], file_at: FileAt) -> None:
    sites: dict[tuple[int, int, str | None], list[Site]] = defaultdict(list)
    for site in file.sites:
        sites[*site.token, site.form.name].append(site)
    seen: dict[tuple[int | None, CodeRelation], Counter[str]] = defaultdict(Counter)
    for workload, text in stored:
        call, count = parse_call(text)
        line = file.line(call.caller.symbol, call.offset) if call.is_current(file_at) else None
        home = file_at(call.callee.path)
        if line and home and (callee := home.symbols.get(call.callee.symbol)):
            here = sites.get((line, call.column, call.name), [])
            for found in _relation(file, line, call, here, callee):
                seen[found][workload] += count
    updater.hide_relations([row for row, _ in seen if row is not None])
    updater.add(
        [
            relation._replace(confidence=Confidence.EXACT, weight=counts.total(), workloads=tuple(sorted(counts)))
            for (_, relation), counts in seen.items()
        ]
    )


def _confirmed_row(bound: dict[int, CodeRelation], callee: Symbol) -> int | None:
    """Returns the row of the static relation that leads to what ran."""
    rows = [row for row, relation in bound.items() if relation.out_id == callee.id]
    if not rows and callee.flags & Flag.CONSTRUCTOR:  # all that some recorders see of a construction
        made = [row for row, relation in bound.items() if relation.relation_kind == RelationKind.INSTANTIATES]
        rows = [row for row in made if bound[row].out_id == callee.owner or len(made) == 1]
    return rows[0] if rows else None


def _relation(
    file: TracedFile, line: int, call: Call, sites: list[Site], callee: Symbol
) -> Iterator[tuple[int | None, CodeRelation]]:
    """Yields the static row that a call confirms, if there is one, with the relation to show."""
    calls = [site for site in sites if site.is_call]
    bound = {row: relation for site in calls for row, relation in site.bound.items()}
    if (row := _confirmed_row(bound, callee)) is not None:
        static = bound[row]
        yield row, static._replace(resolution=Resolution.TRACE_CONFIRMED, static_resolution=static.resolution)
        return
    if not calls and any(callee.id in site.targets for site in sites):
        return  # reading a property, which the graph has as a reference
    kind = RelationKind.INSTANTIATES if callee.symbol_kind in CLASS_KINDS else RelationKind.CALLS
    if sites:
        form = (calls or sites)[0].form._replace(imported_name=None, alias=None, is_type_only=None, is_export=None)
    else:
        span = (line, call.column, line, len(file.lines[line - 1].rstrip()) + 1)
        form = CodeRelation(
            kind,
            file.encloser(line),
            0,
            Resolution.DYNAMIC,
            Confidence.EXACT,
            file.path,
            call.name,
            line,
            call.column,
            *span,
        )
    if callee.name != form.name:
        form = form._replace(receiver=None)  # what ran was held by the member that the site names
    yield None, form._replace(relation_kind=kind, out_id=callee.id, resolution=Resolution.DYNAMIC, bound_by="trace")
