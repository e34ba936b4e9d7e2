"""`callsite record`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypedDict

from callsite.operations.declaration import Argument, operation
from callsite.schema.refusals import Refusal
from callsite.text.lines import counted, table

if TYPE_CHECKING:
    from callsite.features.traces.files import Trace
    from callsite.operations.session import Session

STDERR = 2


class TraceSummary(TypedDict):
    workload: str
    recordedAt: str
    relations: int
    """Distinct pairs of a site and a callee."""
    calls: int
    lapsed: int
    """The relations that no longer count, because the function at either end has changed."""
    problem: str | None


class Recorded(TypedDict):
    action: str
    """`recorded`, `listed` or `deleted`."""
    traces: list[TraceSummary]
    exitStatus: int


def _text(result: Recorded) -> Iterator[str]:
    yield f"{result['action'].capitalize()} {counted(len(result['traces']), 'trace')}"
    yield from table(
        (
            trace["workload"],
            trace["recordedAt"],
            trace["problem"] or f"{counted(trace['calls'], 'call')} in {counted(trace['relations'], 'relation')}",
            f"{trace['lapsed']} lapsed" if trace["lapsed"] else "",
        )
        for trace in result["traces"]
    )
    if result["traces"] and result["action"] != "deleted":
        yield "A trace shows one workload, not all that the code can do."


@operation(
    "record",
    arguments={
        "command": Argument("The command to run, after `--`.", remote=False),
        "name": "The workload's name. A trace replaces an earlier one of its name. Default: the command, or the file.",
        "import_": Argument(
            "Read calls from a JSON Lines file or a .cpuprofile instead.", metavar="FILE", remote=False
        ),
        "list": "List the traces instead.",
        "delete": Argument("Delete this trace instead.", metavar="NAME"),
    },
    text=_text,
    status=lambda result: result["exitStatus"],
    writes=True,
    scope=(),
)
def record(
    session: Session,
    command: Sequence[str] = (),
    *,
    name: str | None = None,
    import_: str | None = None,
    list: bool = False,
    delete: str | None = None,
) -> Recorded:
    """Run a Python command, and keep the calls that it made as a trace.

    Threads and child processes are recorded too, and the command's exit status is passed on. Relations that the run
    made become `trace_confirmed`, and those that only the run saw are added as `dynamic`.
    """
    from callsite.features.traces import capture, files

    if bool(command) + (import_ is not None) + list + (delete is not None) != 1:
        raise Refusal("invalid_argument", "give one of: -- COMMAND, --import FILE, --list, --delete NAME")
    if list:
        return _result(session, "listed", [*files.read_traces(session.root)])
    if delete is not None:
        return _result(session, "deleted", files.delete_trace(session.root, delete))
    if import_ is not None:
        workload = files.checked_name(os.path.basename(import_) if name is None else name)
        return _result(session, "recorded", [capture.import_trace(session.index, import_, workload, session.warn)])
    workload = files.checked_name(capture.name_for(command) if name is None else name)
    stdout = STDERR if session.stdout_is_data else None
    status, trace = capture.record_trace(session.index, command, workload, stdout, session.warn)
    return _result(session, "recorded", [trace] if trace else [], status)


def _result(session: Session, action: str, traces: Sequence[Trace], status: int = 0) -> Recorded:
    from callsite.features.traces.capture import lapsed_counts

    lapsed = lapsed_counts(session.index, traces) if action == "listed" else [0] * len(traces)
    summaries: list[TraceSummary] = [
        {
            "workload": trace.workload,
            "recordedAt": trace.recorded_at,
            "relations": len(trace.calls),
            "calls": sum(trace.calls.values()),
            "lapsed": count,
            "problem": trace.problem,
        }
        for trace, count in zip(traces, lapsed, strict=True)
    ]
    return {"action": action, "traces": summaries, "exitStatus": status}
