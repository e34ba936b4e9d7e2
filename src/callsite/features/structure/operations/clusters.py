"""`callsite clusters`."""

from __future__ import annotations

from callsite.features.structure.membership import clusters_of
from callsite.features.structure.reader import Structure
from callsite.graph.sites import cap
from callsite.operations.declaration import SNAPSHOT, Argument, operation
from callsite.text import parts
from callsite.text.lines import counted, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.features.structure.results import Clusters
    from callsite.operations.session import Session

MAX_ROWS = 40
USES_CHARS = 70


def _text(answer: Clusters) -> Iterator[str]:
    clusters = answer["results"]
    if answer["inside"]:
        yield f"{clusters[0]['name']}  {counted(len(clusters[0]['files']), 'file')}, the most central first"
        rows = [(f"file:{path}", [path]) for path in clusters[0]["files"]]
        total = len(rows)
    else:
        yield counted(answer["total"], "cluster")
        rows = [
            (one["selector"], [one["selector"], counted(len(one["files"]), "file"), one["name"]]) for one in clusters
        ]
        total = answer["total"]
    rows = rows[: MAX_ROWS if answer["limit"] is None else answer["limit"]]
    yield from table((cells + _uses(answer, selector) for selector, cells in rows), aligned=False)
    if total > len(rows):
        yield f"  {total - len(rows)} not listed (--limit {total} lists all)"


def _uses(answer: Clusters, selector: str) -> list[str]:
    used = [link["target"].partition(":")[2] for link in answer["links"] if link["source"] == selector]
    return ["-> " + parts.joined(used, USES_CHARS)] if used else []


@operation(
    "clusters",
    arguments={"within": Argument("A cluster, or a folder, file or symbol that lies in some.", metavar="SELECTOR")},
    text=_text,
    scope=SNAPSHOT,
)
def clusters(session: Session, within: str | None = None, *, limit: int | None = None) -> Clusters:
    """List the groups of files that lean on each other more than on the rest, and what each group uses.

    Where a selector leaves one cluster, its files are listed. Tests are in no cluster.
    """
    session.need("structure")
    subject = [] if within is None else session.select(within)
    session.warn_of_absent_code()
    found = clusters_of(session.reads, subject)
    inside = within is not None and len(found) == 1
    kept = found if inside else found[: cap(limit)]
    homes = {path: f"file:{path}" if inside else one["selector"] for one in kept for path in one["files"]}
    return {
        "results": kept,
        "links": Structure(session.tables_of("structure"), session.reads).links(homes),
        "inside": inside,
        "total": len(found),
        "truncated": len(kept) < len(found),
        "limit": limit,
    }
