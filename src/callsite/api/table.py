"""The one table that wires the features: `WIRING`, at the end of this file.

Each entry is a small function with a real import. So a command loads only what it uses, and the type checker and
callsite itself can follow every entry. Lower layers are handed the table, and never import it.
"""

from __future__ import annotations

import os

from callsite.index.strata import Strata, WiredStratum
from callsite.index.stratum import Stratum
from callsite.operations.wiring import WiredSection, Wiring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from callsite.graph.reads import Node, Reads
    from callsite.graph.results import Section
    from callsite.index.changes import Changes
    from callsite.index.updater import StratumUpdater
    from callsite.operations.declaration import Operation
    from callsite.operations.session import Session
    from callsite.refactor.planner import Rename
    from callsite.text.diagrams import Diagrams
    from callsite.text.lines import Renderer


# Operations


def _ask() -> Operation:
    from callsite.features.ask.ask import ask

    return ask


def _callees() -> Operation:
    from callsite.queries.neighbours.callees import callees

    return callees


def _callers() -> Operation:
    from callsite.queries.uses.callers import callers

    return callers


def _check() -> Operation:
    from callsite.features.checks.check import check

    return check


def _clean() -> Operation:
    from callsite.admin.clean import clean

    return clean


def _clusters() -> Operation:
    from callsite.features.structure.operations.clusters import clusters

    return clusters


def _db_path() -> Operation:
    from callsite.admin.db_path import db_path

    return db_path


def _deps() -> Operation:
    from callsite.queries.neighbours.deps import deps

    return deps


def _diff() -> Operation:
    from callsite.features.changes.diff import diff

    return diff


def _export() -> Operation:
    from callsite.admin.export import export

    return export


def _flow() -> Operation:
    from callsite.features.flow.flow import flow

    return flow


def _impact() -> Operation:
    from callsite.features.changes.impact import impact

    return impact


def _implementors() -> Operation:
    from callsite.queries.neighbours.implementors import implementors

    return implementors


def _import() -> Operation:
    from callsite.admin.import_ import import_

    return import_


def _index() -> Operation:
    from callsite.admin.index import index

    return index


def _node_create() -> Operation:
    from callsite.features.notes.operations.create import node_create

    return node_create


def _node_delete() -> Operation:
    from callsite.features.notes.operations.delete import node_delete

    return node_delete


def _node_list() -> Operation:
    from callsite.features.notes.operations.list import node_list

    return node_list


def _node_show() -> Operation:
    from callsite.features.notes.operations.show import node_show

    return node_show


def _node_update() -> Operation:
    from callsite.features.notes.operations.update import node_update

    return node_update


def _overview() -> Operation:
    from callsite.queries.outlines.overview import overview

    return overview


def _path() -> Operation:
    from callsite.queries.walks.path import path

    return path


def _processes() -> Operation:
    from callsite.features.structure.operations.processes import processes

    return processes


def _publish() -> Operation:
    from callsite.backends.surreal.publish import publish

    return publish


def _record() -> Operation:
    from callsite.features.traces.record import record

    return record


def _refs() -> Operation:
    from callsite.queries.uses.refs import refs

    return refs


def _rename() -> Operation:
    from callsite.refactor.rename import rename

    return rename


def _resources() -> Operation:
    from callsite.features.flow.resources import resources

    return resources


def _search() -> Operation:
    from callsite.features.search.search import search

    return search


def _show() -> Operation:
    from callsite.queries.outlines.show import show

    return show


def _snapshots() -> Operation:
    from callsite.admin.snapshots import snapshots

    return snapshots


def _sql() -> Operation:
    from callsite.queries.sql.sql import sql

    return sql


def _status() -> Operation:
    from callsite.admin.status import status

    return status


def _trace() -> Operation:
    from callsite.queries.walks.trace import trace

    return trace


def _unused() -> Operation:
    from callsite.features.unused.unused import unused

    return unused


# Strata


def _update_late(updater: StratumUpdater) -> None:
    from callsite.index.late import update

    update(updater)


def _entries_stratum() -> Stratum:
    from callsite.features.entrypoints.stratum import STRATUM

    return STRATUM


def _update_entries(updater: StratumUpdater) -> None:
    from callsite.features.entrypoints.indexer import update

    update(updater)


def _requests_stratum() -> Stratum:
    from callsite.features.requests.stratum import STRATUM

    return STRATUM


def _update_requests(updater: StratumUpdater) -> None:
    from callsite.features.requests.indexer import update

    update(updater)


def _flow_stratum() -> Stratum:
    from callsite.features.flow.stratum import STRATUM

    return STRATUM


def _update_flow(updater: StratumUpdater) -> None:
    from callsite.features.flow.indexer import update

    update(updater)


def _flow_forms_stratum() -> Stratum:
    from callsite.features.flow.forms_stratum import STRATUM

    return STRATUM


def _update_flow_forms(updater: StratumUpdater) -> None:
    from callsite.features.flow.forms import update

    update(updater)


def _frontends_stratum() -> Stratum:
    from callsite.features.compilers.stratum import STRATUM

    return STRATUM


def _update_frontends(updater: StratumUpdater) -> None:
    from callsite.features.compilers.overlay import update

    update(updater)


def _notes_stratum() -> Stratum:
    from callsite.features.notes.stratum import STRATUM

    return STRATUM


def _update_notes(updater: StratumUpdater) -> None:
    from callsite.features.notes.indexer import update

    update(updater)


def _search_stratum() -> Stratum:
    from callsite.features.search.stratum import STRATUM

    return STRATUM


def _update_search(changes: Changes) -> None:
    from callsite.features.search.indexer import update

    update(changes)


def _structure_stratum() -> Stratum:
    from callsite.features.structure.stratum import STRATUM

    return STRATUM


def _update_structure(updater: StratumUpdater) -> None:
    from callsite.features.structure.indexer import update

    update(updater)


def _traces_stratum() -> Stratum:
    from callsite.features.traces.stratum import STRATUM

    return STRATUM


def _update_traces(updater: StratumUpdater) -> None:
    from callsite.features.traces.overlay import update

    update(updater)


# Sections


def _clusters_section(session: Session, operation: str, subjects: list[Node]) -> Section:
    from callsite.features.structure.cluster_section import section

    return section(session, operation, subjects)


def _notes_section(session: Session, operation: str, subjects: list[Node]) -> Section:
    from callsite.features.notes.section import section

    return section(session, operation, subjects)


def _processes_section(session: Session, operation: str, subjects: list[Node]) -> Section:
    from callsite.features.structure.process_section import section

    return section(session, operation, subjects)


# Selector prefixes


def _select_command(reads: Reads, text: str) -> list[Node]:
    from callsite.features.entrypoints.command_prefix import select

    return select(reads, text)


def _select_note(reads: Reads, text: str) -> list[Node]:
    from callsite.features.notes.prefix import select

    return select(reads, text)


def _select_route(reads: Reads, text: str) -> list[Node]:
    from callsite.features.entrypoints.route_prefix import select

    return select(reads, text)


def _select_task(reads: Reads, text: str) -> list[Node]:
    from callsite.features.entrypoints.task_prefix import select

    return select(reads, text)


# Renames


def _plan_note_rename(session: Session, chosen: list[Node], new_name: str) -> Rename | None:
    from callsite.features.notes.follower import begin

    return begin(session, chosen, new_name)


def _follow_rename_in_notes(session: Session, rename: Rename) -> None:
    from callsite.features.notes.follower import follow

    follow(session, rename)


# Diagrams


def _query_diagrams() -> Diagrams:
    from callsite.formats.diagrams import DIAGRAMS

    return DIAGRAMS


def _changes_diagrams() -> Diagrams:
    from callsite.features.changes.diagrams import DIAGRAMS

    return DIAGRAMS


def _structure_diagrams() -> Diagrams:
    from callsite.features.structure.diagrams import DIAGRAMS

    return DIAGRAMS


# Formats


def _dot() -> Mapping[str, Renderer]:
    from callsite.formats.dot import digraph
    from callsite.text.diagrams import drawn_with

    return drawn_with(digraph, WIRING.all_diagrams())


def _graphml() -> Mapping[str, Renderer]:
    from callsite.formats.graphml import RENDERERS

    return RENDERERS


def _mermaid() -> Mapping[str, Renderer]:
    from callsite.formats.mermaid import flowchart
    from callsite.text.diagrams import drawn_with

    return drawn_with(flowchart, WIRING.all_diagrams())


# Backends


def _open_store(session: Session) -> Reads:
    from callsite.backends.surreal.reads import open_published

    return open_published(session.scope["store"], session.scope.get("at"), os.path.basename(session.root))


def _open_workspace(session: Session) -> Reads:
    from callsite.backends.multirepo.sessions import joined_reads

    return joined_reads(session)


WIRING = Wiring(
    operations={
        "ask": _ask,
        "callees": _callees,
        "callers": _callers,
        "check": _check,
        "clean": _clean,
        "clusters": _clusters,
        "db-path": _db_path,
        "deps": _deps,
        "diff": _diff,
        "export": _export,
        "flow": _flow,
        "impact": _impact,
        "implementors": _implementors,
        "import": _import,
        "index": _index,
        "node create": _node_create,
        "node delete": _node_delete,
        "node list": _node_list,
        "node show": _node_show,
        "node update": _node_update,
        "overview": _overview,
        "path": _path,
        "processes": _processes,
        "publish": _publish,
        "record": _record,
        "refs": _refs,
        "rename": _rename,
        "resources": _resources,
        "search": _search,
        "show": _show,
        "snapshots": _snapshots,
        "sql": _sql,
        "status": _status,
        "trace": _trace,
        "unused": _unused,
    },
    strata=Strata(
        {
            "late": WiredStratum(Stratum, _update_late),
            "entries": WiredStratum(_entries_stratum, _update_entries),
            "flow": WiredStratum(_flow_stratum, _update_flow),
            "flow_forms": WiredStratum(_flow_forms_stratum, _update_flow_forms),
            "frontends": WiredStratum(_frontends_stratum, _update_frontends),
            "notes": WiredStratum(_notes_stratum, _update_notes),
            "requests": WiredStratum(_requests_stratum, _update_requests),
            "search": WiredStratum(_search_stratum, _update_search, restore=_update_search),
            "structure": WiredStratum(_structure_stratum, _update_structure),
            "traces": WiredStratum(_traces_stratum, _update_traces),
        }
    ),
    sections=[
        WiredSection(_clusters_section, operations=["overview", "impact"], strata=["structure"]),
        WiredSection(_notes_section, operations=["show", "refs", "impact", "impact --diff"], strata=["notes"]),
        WiredSection(_processes_section, operations=["overview", "impact"], strata=["structure"]),
    ],
    selector_prefixes={"command": _select_command, "note": _select_note, "route": _select_route, "task": _select_task},
    rename_planners=[_plan_note_rename],
    rename_followers=[_follow_rename_in_notes],
    diagrams=[_query_diagrams, _changes_diagrams, _structure_diagrams],
    formats={"dot": _dot, "graphml": _graphml, "mermaid": _mermaid},
    backends={"store": _open_store, "workspace": _open_workspace},
)
