"""`callsite impact`."""

from __future__ import annotations

from functools import partial

from callsite.features.changes.entry_points import entry_point_section
from callsite.features.changes.text import impact_text
from callsite.graph.unread import absent_files
from callsite.operations.declaration import ANYWHERE, Argument, operation
from callsite.operations.sections import Sections
from callsite.queries.walks import query as walks
from callsite.schema.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from callsite.features.changes.results import Impact
    from callsite.features.tests.results import TestSelection
    from callsite.graph.reads import Node
    from callsite.operations.session import Session
    from callsite.queries.walks.results import Walk


def _markdown(answer: Impact) -> Iterator[str]:
    from callsite.features.changes.summary import summary

    return summary(answer)


@operation(
    "impact",
    arguments={
        "diff": Argument("Start from all changes since this commit: HEAD, main...", metavar="REV"),
        "tests": "Add the tests to run, as a diff does.",
        "wide": "Also tests that construct none of the classes.",
        "why": Argument("Show the chain from a test to the change.", metavar="TEST"),
        "entry_points": Argument("Add the entry points that it reaches, at any depth.", remote=False),
    },
    text=impact_text,
    formats={"markdown": _markdown},
    format_defaults={"markdown": {"entry_points": True, "tests": True}},
    mcp="What may break if this changes: users and theirs, up to entry points. After editing, pass diff=HEAD for the "
    "calls you broke and the test command to run.",
    scope=ANYWHERE,
)
def impact(
    session: Session,
    symbol: str | None = None,
    *,
    diff: str | None = None,
    tests: bool = False,
    wide: bool = False,
    why: str | None = None,
    entry_points: bool = False,
    depth: int = 3,
    confidence: str = "import_resolved",
    limit: int | None = None,
    no_tests: bool = False,
) -> Impact:
    """Show what depends on a symbol, a file, a folder or a diff, step by step and through overrides.

    With `--diff` it lists the symbols that differ from that commit, the sites that no longer fit them, and the tests to
    run. `main...` is the commit where this branch left `main`. A file or a folder then narrows the diff to itself.
    """
    if symbol is None and diff is None:
        raise Refusal("invalid_argument", "impact needs a symbol, or a diff such as --diff HEAD")
    if diff is not None and session.scope:
        raise Refusal("invalid_argument", "--diff ends at the working tree. Between two commits, use: callsite diff")
    session.need("entries" if diff is None else "requests")
    # An edit makes every process stale, so a diff has those only if it is asked for entry points.
    sections = Sections(session, "impact" if diff is None or entry_points else "impact --diff")
    subject = session.select("dir:." if symbol is None else symbol)

    def walked(dependents: Callable[..., Walk]) -> Walk:
        walk = dependents(depth=depth, floor=confidence, limit=limit, no_tests=no_tests)
        walk["sections"] = [entry_point_section(dependents, confidence)] if entry_points else []
        return walk

    if diff is None:
        walk = walked(partial(walks.impact, session.reads, subject))
        walk["sections"] += sections.of(subject)
        selection = (
            _tests(session, walks.starts_of(session.reads, subject), wide, why) if tests or wide or why else None
        )
        return {**walk, "diff": None, "tests": selection, "unread": absent_files(session.reads)}
    if not subject[0].is_place:
        raise Refusal("invalid_argument", f"a diff can be narrowed to a file or a folder, which {symbol} is not")
    from callsite.features.changes import comparison
    from callsite.features.changes.lost_requests import lost_requests
    from callsite.queries import baselines

    commit = baselines.start_of(session.root, diff)
    earlier = baselines.baseline_session(session, commit)
    try:
        found = comparison.diff_since(session, earlier, subject[0])
        walk = walked(partial(found.dependents, subject[0]))
        broken = found.broken(lambda targets: comparison.misfits(session, targets))
        broken += lost_requests(earlier.reads, session.reads, subject[0])
        affected = found.affected()
        unread, filtered = absent_files(earlier.reads, session.reads), baselines.filtered_paths(earlier)
    finally:
        earlier.close()
    walk["sections"] += sections.of(found.changed_nodes())
    return {
        **walk,
        "diff": {
            "revision": diff,
            "commit": commit,
            "changes": [row for row in found.changed() if not (no_tests and row["test"])],
            "broken": [row for row in broken if not (no_tests and row["test"])],
            "other_files": found.other_files,
            "filtered": filtered,
        },
        "unread": unread,
        "tests": _tests(session, affected, wide, why) if affected and (tests or not no_tests) else None,
    }


def _tests(session: Session, targets: Sequence[Node], wide: bool, why: str | None) -> TestSelection:
    from callsite.features.tests.selection import select_tests

    return select_tests(session.reads, targets, wide=wide, why=why)
