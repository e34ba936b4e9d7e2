"""The answers about value flow: whether a source reaches a sink, and who reads and writes each resource."""

from __future__ import annotations

from callsite.features.flow.analysis import resources
from callsite.graph.places import end_column
from callsite.schema.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from callsite.features.flow.analysis.verdicts import Question, Step
    from callsite.features.flow.results import Flow, FlowPath, FlowStep, Obstacle, Resource, Resources
    from callsite.graph.reads import Reads

MAX_CANDIDATES = 20


def pattern_of(text: str) -> str | None:
    """The pattern of resources that a text spells, or None if it is a selector. A bare kind stands for all of it."""
    text = text.strip().removeprefix("resource:")
    kind, mark, identity = text.partition("::")
    if not any(resources.matches(kind, known) for known in resources.KINDS):
        if mark and kind.upper() in resources.KINDS and kind.islower():
            return pattern_of(f"{kind.upper()}::{identity}")
        if mark and kind.isalpha() and kind.isupper():
            raise Refusal("invalid_argument", f"{kind} is no kind of resource. The kinds: {', '.join(resources.KINDS)}")
        return None
    if kind in resources.STREAMS and identity.strip("*"):
        raise Refusal("invalid_argument", f"a stream has no name of its own. Write {kind}::")
    return f"{kind}::{resources.without_credentials(kind, identity) if identity else '*'}"


def sources_for(pattern: str, known: Sequence[str], *, has_failed: bool) -> tuple[list[str], list[str]]:
    """The resources that a pattern picks, and the nameless ones that it may.

    One that picks none is refused, unless the analysis has failed for some code, which may then use it.
    """
    picked = [name for name in known if resources.matches(pattern, name)]
    nameless = [name for name in known if resources.may_match(pattern, name) and name not in picked]
    if picked or has_failed:
        return picked, nameless
    from difflib import get_close_matches

    same_kind = [name for name in known if resources.kind_of(name) == resources.kind_of(pattern)]
    near = dict.fromkeys([*nameless, *get_close_matches(pattern, same_kind, MAX_CANDIDATES, 0)])
    message = f"no code reads or writes {pattern} by that name. `callsite resources` lists all."
    if near:
        message += " The nearest:"
    raise Refusal("not_found", message, [{"selector": name} for name in near])


def answer(
    reads: Reads, source: str, sink: str, question: Question, files: Sequence[tuple[str, str]], limit: int, prefix: str
) -> Flow:
    """Builds the answer of `flow`. `files` are the files outside coverage, each with the reason."""

    def step(place: Step) -> FlowStep:
        path, line, column = place
        end = end_column(reads.line(path, line), column)
        return {"path": path, "line": line, "column": column, "endColumn": end, "source": reads.source(*place)}

    found = sorted(question.paths, key=lambda path: (_is_test(path[2]), len(path[2]), path))
    paths: list[FlowPath] = [
        {"source": start, "sink": end, "steps": [step(place) for place in steps]} for start, end, steps in found[:limit]
    ]
    places = sorted(question.obstacles, key=lambda obstacle: _is_test([obstacle[:3]]))
    uncovered: list[Obstacle] = [
        {
            "path": path,
            "line": line,
            "column": column,
            "endColumn": end_column(reads.line(path, line), column),
            "source": reads.source(path, line, column),
            "reason": reason,
        }
        for path, line, column, reason in places[:limit]
    ]
    uncovered += [
        {"path": path, "line": None, "column": None, "source": None, "reason": reason} for path, reason in files[:limit]
    ]
    return {
        "verdict": "FOUND" if found else "UNKNOWN" if places or files else "NO_FLOW",
        "source": source,
        "sink": sink,
        "paths": paths,
        "uncovered": uncovered,
        "totalPaths": len(found),
        "totalUncovered": len(places) + len(files),
        "truncated": max(len(found), len(places), len(files)) > limit,
        "rootPrefix": prefix,
    }


def _is_test(steps: Sequence[Step]) -> bool:
    from callsite.languages.catalogue import is_test_path

    return any(is_test_path(step[0]) for step in steps)


def listing(
    reads: Reads, pattern: str, accesses: Sequence[tuple[Any, ...]], files: Sequence[tuple[str, str]], limit: int
) -> Resources:
    """Builds the answer of `resources`.

    A resource that no literal names is listed with any of its kind that is asked for, since it may be that one.
    """
    found: dict[str, Resource] = {}
    for name, writes, path, line, column, enclosing, is_test in accesses:
        if resources.matches(pattern, name) or resources.may_match(pattern, name):
            kind, _, identity = name.partition("::")
            blank: Resource = {
                "resource": name, "kind": kind, "identity": identity,
                "readers": [], "writers": [], "reads": 0, "writes": 0,
            }  # fmt: skip
            resource = found.setdefault(name, blank)
            resource["writes" if writes else "reads"] += 1
            if len(sites := resource["writers" if writes else "readers"]) < limit:
                source = reads.source(path, line, column)
                sites.append(
                    {
                        "path": path,
                        "line": line,
                        "column": column,
                        "source": source,
                        "enclosing": enclosing,
                        "test": bool(is_test),
                    }
                )
    results = sorted(
        found.values(), key=lambda one: (resources.KINDS.index(one["kind"]), resources.is_dynamic(one["resource"]))
    )
    return {
        "results": results,
        "total": len(results),
        "truncated": any(max(one["reads"], one["writes"]) > limit for one in results),
        "uncovered": [
            {"path": path, "line": None, "column": None, "source": None, "reason": why} for path, why in files
        ],
    }
