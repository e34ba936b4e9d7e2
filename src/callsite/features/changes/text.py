"""The text of `impact`: what changed, the sites that broke, a tree of dependents, and the tests to run."""

from __future__ import annotations

from callsite.features.tests.text import TESTS_CHARS, selection_text
from callsite.languages.catalogue import language_of
from callsite.queries.walks.text import TREE_CHARS, cuts, extent, fitting, nested
from callsite.text import parts
from callsite.text.lines import counted, place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.features.changes.results import Changed, Difference, Impact
    from callsite.graph.results import OpenSite, Unread
    from callsite.queries.walks.results import Reached

CHANGES_CHARS = 1800
DIFF_TREE_CHARS = 1800
BROKEN_CHARS = 1500
MAX_SIGNATURE_CHARS = 200
_CHANGES = {
    "syntax": "no longer parses",
    "signature": "signature changed",
    "body": "body changed",
    "order": "order changed",
    "content": "content changed",
    "imports": "imports changed",
}
_URGENCY = ("syntax", "removed", "signature", "body", "order", "content", "added", "imports")


def impact_text(answer: Impact) -> Iterator[str]:
    diff, is_cut = answer["diff"], answer["limit"] is None
    tests = [row for row in answer["results"] if row["test"]] if is_cut and not answer["symbol"]["test"] else []
    rows = [row for row in answer["results"] if not (tests and row["test"])]
    kept, rest = fitting(answer, rows, _dependent, DIFF_TREE_CHARS if diff else TREE_CHARS)
    if diff:
        yield diff_heading(diff, answer["unread"])
        yield from _diff(diff, kept, answer["limit"])
    else:
        yield parts.heading(answer["symbol"])
        yield f"{counted(answer['total'], 'dependent')} {extent(answer)}"
        yield from nested(kept, _dependent)
    yield from rest
    if tests and not answer["tests"]:
        yield f"{len(tests)} in tests: {parts.folded([row['site'] for row in tests], TESTS_CHARS)}"
    yield from cuts(answer)
    yield from parts.undecided_list(
        answer["undecided"], answer["undecided_total"], answer["limit"], "undecided, and not followed"
    )
    if farther := max(0, answer["skipped_low_confidence"] - answer["undecided_total"]):
        yield f"{counted(farther, 'undecided site')} may use its dependents (--confidence fuzzy_name follows them)"
    yield from parts.may_be_live(answer["may_be_live"])
    yield from parts.unread_list(answer["unread"])
    yield from parts.section_list(answer["sections"])
    yield from parts.traced_note(row["site"] for row in answer["results"])
    if answer["tests"]:
        yield from selection_text(answer["tests"], is_whole=not (diff and diff["other_files"]))
    if diff and diff["other_files"]:
        yield f"Also changed, and not followed: {parts.joined(diff['other_files'])}"
        yield "  Nothing that was read loads these, so they choose no test. If a library or a tool does, run all tests"
    if diff:
        yield from filtered_note(diff["filtered"])


def filtered_note(paths: list[str]) -> Iterator[str]:
    if paths:
        yield f"Compared without their git filter, which is never run, so these may be off: {parts.joined(paths)}"


def _dependent(row: Reached) -> str:
    site = row["site"]
    name = site["enclosing"] if row["kind"] == "file" else parts.name_of(row)
    source = site["source"] if row["depth"] == 1 and site["relationKind"] != "overrides" else ""
    return "<- " + "  ".join(filter(None, [name, place(site) or place(row), source, parts.tag(site)]))


def diff_heading(diff: Difference, unread: list[Unread]) -> str:
    if diff["changes"]:
        return f"{counted(len(diff['changes']), 'change')} since {diff['revision']}"
    if unread or any(map(language_of, [*diff["other_files"], *diff["filtered"]])):
        return f"No change since {diff['revision']} in the code that could be compared"
    return f"No code has changed since {diff['revision']}"


def _diff(diff: Difference, dependents: list[Reached], limit: int | None) -> Iterator[str]:
    changes, broken = diff["changes"], diff["broken"]
    if broken:
        yield f"{counted(len(broken), 'site')} no longer {'fits' if len(broken) == 1 else 'fit'}"
        yield from parts.site_list(broken, len(broken), limit, BROKEN_CHARS, _broken, len(broken))
    own = by_urgency(changes)
    kept = parts.within(own, CHANGES_CHARS if limit is None else float("inf"), lambda row: len(_changed(row)))
    for row in kept:
        yield _changed(row)
        yield from nested(dependents, _dependent, row["selector"])
    if rest := own[len(kept) :]:
        names = parts.joined([row["qualifiedName"] for row in rest])
        yield f"{len(rest)} more changed (--limit 200 shows all, with their dependents): {names}"
    if tests := [row for row in changes if row["test"]]:
        yield f"{len(tests)} changed in tests: {parts.joined([row['qualifiedName'] for row in tests])}"


def by_urgency(changes: list[Changed]) -> list[Changed]:
    """Returns the changes outside tests, with those first that are likeliest to break something."""
    return sorted((row for row in changes if not row["test"]), key=lambda row: _URGENCY.index(row["change"]))


def _broken(row: OpenSite) -> list[str]:
    return [row["source"], f"[{row['reason']}]"]


def _changed(row: Changed) -> str:
    what, edit = change_words(row)
    if row["kind"] in ("file", "document"):
        return f"{row['path']}  {what}"
    where = row["path"] if row["change"] == "removed" else place(row)
    return f"{row['qualifiedName']}  {where}  {what}" + (f": {edit}" if edit else "")


def change_words(row: Changed) -> tuple[str, str]:
    """Returns what happened, such as `value changed`, and the edit to the signature if there is one."""
    what = _CHANGES.get(row["change"], row["change"])
    if row["kind"] == "file":
        return what.replace("body", "top level"), ""
    what = what.replace("body", "value") if row["kind"] in ("variable", "field") else what
    return what, _edit(row["oldSignature"], row["signature"])


def _edit(old: str | None, new: str | None) -> str:
    """Shows the part in which two signatures differ, as in `…, timeout)  =>  …, timeout, retries=3)`."""
    if old is None or new is None or old == new:
        return ""
    was, now = old.split(", "), new.split(", ")
    same = min(len(was), len(now)) - 1
    start = next((at for at in range(same) if was[at] != now[at]), same)
    end = next((at for at in range(same - start) if was[-1 - at] != now[-1 - at]), same - start)
    before = ["…"] if start > 0 else []
    after = ["…"] if end > 0 else []
    pieces = (before + parts[start : len(parts) - end] + after for parts in (was, now))
    return "  =>  ".join(", ".join(piece)[:MAX_SIGNATURE_CHARS] for piece in pieces)
