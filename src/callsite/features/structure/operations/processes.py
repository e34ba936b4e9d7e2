"""`callsite processes`."""

from __future__ import annotations

from callsite.features.structure.membership import processes_of
from callsite.features.structure.reader import Structure
from callsite.operations.declaration import SNAPSHOT, Argument, operation
from callsite.text.lines import counted, place, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.features.structure.results import Processes
    from callsite.operations.session import Session


def _text(answer: Processes) -> Iterator[str]:
    found = answer["results"]
    if answer["total"] == len(found) == 1:
        yield f"{found[0]['name']}  {place(found[0]['entry'])}"
        for step in found[0]["steps"]:
            doubt = "  [one of several]" if step["site"]["resolution"] == "overload" else ""
            yield f"{'  ' * step['depth']}{step['qualifiedName']}  {place(step)}{doubt}"
        return
    yield counted(answer["total"], "process", "processes")
    yield from table([one["entry"]["selector"], counted(len(one["steps"]), "step"), one["summary"]] for one in found)
    if answer["truncated"]:
        yield f"  {answer['total'] - len(found)} not listed (--limit {answer['total']} lists all)"


@operation(
    "processes",
    arguments={"within": Argument("An entry point, or a folder, file or symbol that takes part.", metavar="SELECTOR")},
    text=_text,
    scope=SNAPSHOT,
)
def processes(session: Session, within: str | None = None, *, limit: int = 40) -> Processes:
    """List what each command, route and tool runs first, the longest chain of calls first.

    Where there is one, its steps are listed. A process holds the nearest 40 functions of the project, within 6 calls;
    `trace` goes on from there.
    """
    session.need("structure")
    subject = [] if within is None else session.select(within)
    session.warn_of_absent_code()
    found = processes_of(session.reads, subject)
    structure = Structure(session.tables_of("structure"), session.reads)
    return {"results": [*map(structure.process, found[:limit])], "total": len(found), "truncated": len(found) > limit}
