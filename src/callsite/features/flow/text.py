"""The text of `flow` and `resources`, and the SARIF of `flow`."""

from __future__ import annotations

from callsite.text.lines import counted, place, table
from callsite.text.parts import folded, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from callsite.features.flow.results import Flow, Obstacle, Resources, ResourceSite

MAX_QUOTED_SITES = 3
"""How many readers, and how many writers, are quoted for each resource of a long list."""
FEW_RESOURCES = 3


def flow_text(answer: Flow) -> Iterator[str]:
    ends = f"{answer['source']} -> {answer['sink']}"
    if answer["verdict"] == "NO_FLOW":
        yield f"NO_FLOW  {ends}: all code is covered, and the value was followed to its end"
    elif answer["verdict"] == "UNKNOWN":
        yield f"UNKNOWN  {ends}: no path was found, and {counted(answer['totalUncovered'], 'obstacle')} may hide one"
        yield from _obstacles(answer["uncovered"])
        yield from _cut(answer["totalUncovered"], len(answer["uncovered"]))
    else:
        yield f"FOUND  {ends}: {counted(answer['totalPaths'], 'path')}"
        for path in answer["paths"]:
            yield f"{path['source']} -> {path['sink']}"
            yield from table([place(step), step["source"]] for step in path["steps"])
        yield from _cut(answer["totalPaths"], len(answer["paths"]))
        if answer["uncovered"]:
            yield f"{counted(answer['totalUncovered'], 'obstacle')} may hide more paths (--json lists them)"


def _cut(total: int, listed: int) -> Iterator[str]:
    if total > listed:
        yield f"{total - listed} not listed (--limit {total} lists all)"


def _obstacles(obstacles: Sequence[Obstacle]) -> Iterator[str]:
    yield from table(([place(o), o["source"], f"[{o['reason']}]"] for o in obstacles if o["line"]), aligned=False)
    files: dict[str, list[str]] = {}
    for obstacle in obstacles:
        if not obstacle["line"]:
            files.setdefault(obstacle["reason"], []).append(obstacle["path"])
    yield from (f"  {joined(paths)}  [{reason}]" for reason, paths in files.items())


def flow_sarif(answer: Flow) -> str:
    from callsite.text.sarif import SarifRule, sarif_log

    found = SarifRule(
        "flow-found",
        "A value can get from the source to the sink.",
        "The code flow shows each step. Conditions are not evaluated, so check that a run can take this path. "
        "If it can, and the value must not arrive, stop passing it at one of the steps.",
        "warning",
    )
    unknown = SarifRule(
        "flow-unknown",
        "The value is not followed from here, so a flow is not ruled out.",
        "The message says what stops the analysis. Read the code from this place on to see whether the value "
        "gets to the sink.",
        "note",
    )
    results: list[dict[str, object]] = [
        {
            **path["steps"][-1],
            "rule": found.id,
            "message": f"{path['source']} reaches {path['sink']}",
            "steps": path["steps"],
        }
        for path in answer["paths"]
    ]
    if answer["verdict"] == "UNKNOWN":
        for obstacle in answer["uncovered"]:
            message = f"{answer['source']} may reach {answer['sink']}: {obstacle['reason']}"
            results.append({**obstacle, "rule": unknown.id, "message": message})
    totals = {
        "verdict": answer["verdict"],
        "totalPaths": answer["totalPaths"],
        "totalUncovered": answer["totalUncovered"],
    }
    return sarif_log(results, [found, unknown], answer["rootPrefix"], list(_sarif_notices(answer)), totals)


def _sarif_notices(answer: Flow) -> Iterator[str]:
    obstacles = counted(answer["totalUncovered"], "obstacle")
    if answer["verdict"] == "UNKNOWN":
        yield f"The verdict is UNKNOWN: no path was found, and {obstacles} may hide one."
        yield from (f"Of {obstacles}, {cut}." for cut in _cut(answer["totalUncovered"], len(answer["uncovered"])))
    elif answer["totalUncovered"]:
        yield f"{obstacles} may hide more paths (--json lists them)."
    paths = counted(answer["totalPaths"], "path")
    yield from (f"Of {paths}, {cut}." for cut in _cut(answer["totalPaths"], len(answer["paths"])))


def resources_text(answer: Resources) -> Iterator[str]:
    if not answer["results"]:
        yield "No covered code reads or writes such a resource"
    is_short = len(answer["results"]) <= FEW_RESOURCES
    for resource in answer["results"]:
        yield resource["resource"]
        yield from _sites("reads ", resource["readers"], resource["reads"], is_short)
        yield from _sites("writes", resource["writers"], resource["writes"], is_short)
    if answer["uncovered"]:
        yield f"Not covered, and may use others: {counted(len(answer['uncovered']), 'file')}"
        yield from _obstacles(answer["uncovered"])


def _sites(verb: str, sites: Sequence[ResourceSite], total: int, quotes_all: bool) -> Iterator[str]:
    lines = list({(site["path"], site["line"]): site for site in sites}.values())
    quoted = lines if quotes_all else [site for site in lines if not site["test"]][:MAX_QUOTED_SITES]
    yield from table(([verb, place(site), site["enclosing"], site["source"]] for site in quoted), aligned=False)
    if rest := [site for site in lines if site not in quoted]:
        yield f"  {verb}  {folded(rest)}"
    yield from (f"  {verb}  {line}" for line in _cut(total, len(sites)))
