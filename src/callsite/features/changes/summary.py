"""`impact --format markdown`: a summary for the reviewer of a change.

All that comes from the repository is written as code, so that it makes no link, mention, image or heading.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from callsite.features.changes.entry_points import ENTRY_POINTS
from callsite.features.changes.results import Changed, Difference, Impact
from callsite.features.changes.text import by_urgency, change_words, diff_heading
from callsite.features.tests.results import TestSelection
from callsite.text.lines import counted, place
from callsite.text.markdown import code, fenced, plain

MAX_ROWS = 10
"""The rows of a list that are in sight, unless a limit was asked for."""
MAX_FOLDED_ROWS = 50
"""Further rows are only counted, so that the summary fits a comment on a pull request."""


def summary(answer: Impact) -> Iterator[str]:
    diff, limit = answer["diff"], answer["limit"] or MAX_ROWS
    if diff:
        yield "## " + diff_heading({**diff, "revision": code(diff["revision"])}, answer["unread"])
        yield from _part("No longer fits", list(map(_broken, diff["broken"])), limit)
        yield from _changes(diff, limit)
    else:
        yield f"## Impact of {code(answer['symbol']['qualifiedName'])}"
    for section in answer["sections"]:
        if section["name"] == ENTRY_POINTS and (section["rows"] or not diff or diff["changes"]):
            yield from ("", "### " + plain(section["title"]))
            yield from _items([f"{code(row['text'])} {_place(row)}" for row in section["rows"]], limit)
    yield from _part("Not followed", list(_blind_spots(answer)), limit)
    if tests := answer["tests"]:
        untested = _untested(diff, tests) if diff else []
        yield from _part("No test reaches", [f"{_name(row)} {_place(row)}" for row in untested], limit)
        yield from _commands(tests)


def _changes(diff: Difference, limit: int) -> Iterator[str]:
    rows = [_change(row) for row in by_urgency(diff["changes"])]
    yield from _part("Changed", rows, limit)
    if in_tests := len(diff["changes"]) - len(rows):
        yield from ("", f"{counted(in_tests, 'change')} in tests.")


def _change(row: Changed) -> str:
    what, edit = change_words(row)
    where = "" if row["qualifiedName"] == row["path"] else f" {_place(row)}"
    return f"{_name(row)}{where}: {plain(what)}" + (f", {code(edit)}" if edit else "")


def _broken(row: Mapping[str, Any]) -> str:
    return f"{code(row['source'])} {_place(row)}: {code(row['reason'])}"


def _blind_spots(answer: Impact) -> Iterator[str]:
    if diff := answer["diff"]:
        yield from (f"{code(path)}: changed, but nothing that was read loads it" for path in diff["other_files"])
        yield from (f"{code(path)}: compared without its git filter" for path in diff["filtered"])
    yield from (f"{code(file['path'])}: {plain(file['reason'])}" for file in answer["unread"])


def _untested(diff: Difference, tests: TestSelection) -> list[Changed]:
    unreached = set(tests["unreached"])
    return [row for row in by_urgency(diff["changes"]) if row["selector"] in unreached and row["change"] != "removed"]


def _commands(tests: TestSelection) -> Iterator[str]:
    if not tests["total"]:
        yield from ("", "### No tests were found")
        return
    yield from ("", f"### Tests to run: {tests['selected']} of {tests['total']}")
    if lines := [command["line"] for command in tests["commands"]]:
        yield from ("", fenced("\n".join(lines), "sh"))
    else:
        yield from _items([code(file["path"]) for file in tests["files"]], MAX_ROWS)


def _part(title: str, rows: Sequence[str], limit: int) -> Iterator[str]:
    if rows:
        yield from ("", f"### {title}: {len(rows)}")
        yield from _items(rows, limit)


def _items(rows: Sequence[str], limit: int) -> Iterator[str]:
    if rows:
        yield ""
    yield from (f"- {row}" for row in rows[:limit])
    if rest := rows[limit:]:
        folded = rest[:MAX_FOLDED_ROWS]
        yield from ("", f"<details><summary>{len(rest)} more</summary>", "")
        yield from (f"- {row}" for row in folded)
        if len(rest) > len(folded):
            yield f"- and {len(rest) - len(folded)} more (`--limit` lists them)"
        yield from ("", "</details>")


def _name(row: Changed) -> str:
    return code(row["qualifiedName"])


def _place(row: Mapping[str, Any]) -> str:
    return f"in {code(place(row))}" if row.get("path") else ""
