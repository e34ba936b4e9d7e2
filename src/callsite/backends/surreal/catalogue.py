"""The snapshots that a store holds: listing, choosing and deleting them."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta

from callsite.backends.surreal.connection import RecordID, Store
from callsite.schema.fields import fields_of
from callsite.schema.interchange import from_json
from callsite.schema.published import ROW_TABLES, SNAPSHOT
from callsite.schema.records import CodeIndexSnapshot, SnapshotStatus
from callsite.schema.refusals import Refusal

WHOLE_SNAPSHOT = "[$snapshot, NONE]..=[$snapshot, ..]"
"""The range of ids that one snapshot's rows have in any table."""
ABANDONED_AFTER = timedelta(days=1)
_DELETE_BATCH = 2000


def published(store: Store) -> list[CodeIndexSnapshot]:
    """Lists the snapshots, newest first. It refuses a newer format, and skips fields that a later release added."""
    if not store.has_table(SNAPSHOT.name):
        return []
    known = {field.json_name for field in fields_of(CodeIndexSnapshot)}
    found = []
    for row in store.ask(f"SELECT * FROM {SNAPSHOT.name}"):
        fields = {name: value for name, value in row.items() if name in known}
        snapshot = from_json({**fields, "record": "snapshot", "id": row["id"].id})
        assert isinstance(snapshot, CodeIndexSnapshot)
        found.append(snapshot)
    return sorted(found, key=lambda one: one.published_at or "", reverse=True)


def chosen(store: Store, name: str | None, default_repository: str) -> CodeIndexSnapshot:
    """Returns the latest ready snapshot that `REPOSITORY`, `REPOSITORY@COMMIT`, a commit or an id names."""
    ready = [one for one in published(store) if one.status == SnapshotStatus.READY]
    if name is None:
        fitting = [one for one in ready if one.repository == default_repository] or ready
    else:
        fitting = [one for one in ready if one.repository == name] or [one for one in ready if _is_named(one, name)]
    if len({one.repository for one in fitting}) == 1:
        return fitting[0]
    if not ready:
        raise Refusal("not_found", f"nothing is published at {store.url}. Run: callsite publish {store.url}")
    repositories = [{"selector": one} for one in sorted({one.repository or "" for one in fitting or ready})]
    if fitting:
        raise Refusal("ambiguous_selector", "the store holds several repositories. Name one with --at:", repositories)
    raise Refusal("not_found", f'the store has no snapshot "{name}". It has the repositories:', repositories)


def _is_named(snapshot: CodeIndexSnapshot, name: str) -> bool:
    repository, _, commit = name.rpartition("@")
    is_commit = len(commit) >= 4 and (snapshot.revision or "").startswith(commit)
    return name == snapshot.id or (is_commit and repository in ("", snapshot.repository))


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def is_abandoned(store: Store, snapshot: CodeIndexSnapshot) -> bool:
    """Whether nobody can still be writing an unfinished snapshot. An embedded store has one user at a time."""
    began = datetime.fromisoformat(snapshot.published_at or "1970-01-01T00:00:00Z")
    return store.is_embedded or datetime.now(UTC) - began > ABANDONED_AFTER


def delete(store: Store, snapshot: str) -> None:
    """Hides a snapshot and then deletes it, so that an interruption leaves only what the next prune takes."""
    record = RecordID(SNAPSHOT.name, snapshot)
    store.ask("UPDATE $record SET status = $status RETURN NONE", record=record, status=SnapshotStatus.BUILDING.value)
    for table in reversed(ROW_TABLES):
        if not store.has_table(table.name):
            continue
        some = f"SELECT VALUE id FROM {table.name}:{WHOLE_SNAPSHOT} LIMIT {_DELETE_BATCH}"
        while store.ask(f"LET $ids = {some}; DELETE $ids; RETURN array::len($ids)", snapshot=snapshot):
            pass
    store.ask("DELETE $record", record=record)
