"""`callsite status`."""

from __future__ import annotations

from callsite.admin.failures import summarised, warn_of
from callsite.operations.declaration import SNAPSHOT, operation
from callsite.text.lines import counted, table
from callsite.text.parts import joined
from callsite.workspace.source import NOT_CHECKED_OUT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.admin.results import Skipped, Status
    from callsite.operations.session import Session

_UNFINISHED = (
    "the last analysis of value flow has not finished. Unless it is still running, it was interrupted, or the system "
    "killed it because memory ran out. `callsite index` tries again, and `--capture none` turns value flow off"
)


_REASONS = {"editable": "editable install", "link": "link", "project": "in this project"}


def _text(answer: Status) -> Iterator[str]:
    sites = sum(answer["sites"].values())
    shares = ", ".join(f"{count / max(sites, 1):.1%} {state}" for state, count in answer["sites"].items())
    rows = [
        ["root", answer["root"]],
        ["index", f"{answer['index']}, changed {answer['indexedAt']}"],
        ["holds", ", ".join(f"{count} {name}" for name, count in answer["counts"].items())],
        ["code", ", ".join(f"{name} {count}" for name, count in answer["languages"].items())],
        ["sites", f"{sites}: {shares}" if sites else ""],
        ["captures", ", ".join(answer["captures"])],
        ["libraries", joined([each["path"] for each in answer["environments"]])],
        ["not installed", joined([each["package"] for each in answer["notInstalled"]])],
        ["not followed", joined([f"{each['package']} ({_REASONS[each['reason']]})" for each in answer["notFollowed"]])],
    ]
    yield from table(([label, value] for label, value in rows if value), indent="")
    yield from _unread_text(answer["unread"])


def _is_plain_binary(file: Skipped) -> bool:
    """Whether the file is binary, and its name does not suggest that it is code."""
    return file["reason"] == "binary" and not file["language"]


def _unread_text(unread: list[Skipped]) -> Iterator[str]:
    binary = [file for file in unread if _is_plain_binary(file)]
    listed = [file for file in unread if file["reason"] != NOT_CHECKED_OUT and not _is_plain_binary(file)]
    for skipped, title in (True, "skipped"), (False, "read in part"):
        if files := [file for file in listed if file["skipped"] == skipped]:
            yield f"{counted(len(files), 'file')} {title}"
            yield from table([file["path"], file["reason"]] for file in files)
    if absent := [file["path"] for file in unread if file["reason"] == NOT_CHECKED_OUT]:
        yield f"{counted(len(absent), 'file')} not checked out: {joined(absent)}"
    if binary:
        yield f"{counted(len(binary), 'binary file')} skipped (--json lists them)"


@operation("status", text=_text, scope=SNAPSHOT)
def status(session: Session) -> Status:
    """Show what the index holds, how many sites are resolved, and each file that was skipped, with the reason."""
    from callsite.admin.environments import Survey, survey
    from callsite.features.flow.failures import flow_failures, is_flow_unfinished
    from callsite.store.status import failed_files, read_status

    has_flow = session.index.is_derived and "io" in session.index.captures()
    is_unfinished = has_flow and is_flow_unfinished(session.connection)
    failed = failed_files(session.connection)
    if is_unfinished:
        session.warn(_UNFINISHED)
    elif has_flow and flow_failures(session.connection):
        failed += flow_failures(session.tables_of("flow"))  # an edit since then may have mended them
    failures = summarised(failed)
    warn_of(failures, session.warn)
    found = read_status(session.connection)
    libraries = survey(session.connection) if session.index.is_derived else Survey([], [], [])
    return {
        "root": session.root,
        "index": session.index.path(),
        "indexedAt": found.snapshot.indexed_at,
        "captures": sorted(session.index.captures()),
        "counts": found.snapshot.counts,
        "languages": found.languages,
        "sites": found.sites,
        "unread": [
            {"path": file.path, "language": file.language, "reason": file.reason, "skipped": file.is_skipped}
            for file in found.unread
        ],
        "failures": failures,
        "flowUnfinished": is_unfinished,
        "environments": libraries.environments,
        "notInstalled": libraries.not_installed,
        "notFollowed": libraries.not_followed,
    }
