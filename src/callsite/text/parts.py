"""The pieces that answers share: a heading, rows of sites, folded lists, and what stayed undecided.

Unless a limit was asked for, a list keeps to a budget. It gives up source lines first, then line numbers, and then
says how much is left.
"""

from __future__ import annotations

from callsite.text.lines import counted, place, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
    from typing import Any, TypeVar

    from callsite.graph.results import Described, OpenSite, Section, Site, Unread

    Row = Mapping[str, Any]
    Item = TypeVar("Item")

SITES_CHARS = 3000
UNDECIDED_CHARS = 1500
FOLDED_CHARS = 600
NAMES_CHARS = 400
MAX_QUOTED_TESTS = 3
MAX_SECTION_ROWS = 12
MAX_UNREAD = 5
_TAGS = {"overload": "may be another", "heuristic": "guess by name", "dynamic": "seen only at run time"}
_MANNERS = ("form", "link", "redirect")
"""The requests that are marked, since the code that holds one does not send it."""
_VERBS = {"extends": "extends it", "implements": "implements it", "overrides": "overrides it"}


def heading(symbol: Described, *notes: str) -> str:
    where = place(symbol) if symbol["path"] != symbol["qualifiedName"] else ""
    kind = "outside the project" if symbol["kind"] == "outside" else symbol["kind"]
    return "  ".join(filter(None, [symbol["qualifiedName"], where, ", ".join([kind, *notes])]))


def name_of(row: Described) -> str:
    """An entry point goes by its selector, which says what it is."""
    return row["selector"] if row["kind"] in ("command", "route", "task", "tool") else row["qualifiedName"]


def tag(site: Site) -> str:
    """Returns the marks on a row that a reader must see before trusting it."""
    notes = [_VERBS.get(site["relationKind"]), site["through"] and f"through {site['through']}"]
    notes.append(site["manner"] if site.get("manner") in _MANNERS else None)
    notes.append(_TAGS.get(site["resolution"]))
    return f"[{', '.join(filter(None, notes))}]" if any(notes) else ""


def shared_tag(sites: Sequence[Site]) -> str:
    """Returns the tag that several rows all have, if any, so that their title can give it once."""
    tags = set(map(tag, sites))
    return f" {tags.pop()}".rstrip() if len(tags) == 1 and len(sites) > 1 else ""


def within(items: Iterable[Item], chars: float, cost: Callable[[Item], int]) -> list[Item]:
    """Returns the first items that fit a budget, and always at least one."""
    kept: list[Item] = []
    for item in items:
        chars -= cost(item)
        if chars < 0 and kept:
            break
        kept.append(item)
    return kept


def joined(names: Sequence[str], chars: float = NAMES_CHARS, gap: str = ", ", total: int | None = None) -> str:
    kept = within(names, chars, lambda name: len(name) + len(gap))
    left = (len(names) if total is None else total) - len(kept)
    return gap.join([*kept, f"and {left} more"] if left else kept)


def folded(rows: Sequence[Row], chars: float = FOLDED_CHARS) -> str:
    """Lists rows by file, as in `a.py:1,5 b.py:7`. Where that is too long, it gives only the count for each file."""
    by_path: dict[str, dict[int, None]] = {}
    for row in rows:
        by_path.setdefault(row["path"], {})[row["line"]] = None
    listed = [f"{path}:{','.join(map(str, sorted(lines)))}" for path, lines in by_path.items()]
    if sum(len(entry) + 2 for entry in listed) > chars:
        short = [f"{path} ({len(lines)} lines)" for path, lines in by_path.items()]
        listed = [min(pair, key=len) for pair in zip(listed, short, strict=True)]
    kept = within(listed, chars, lambda entry: len(entry) + 2)
    if len(kept) < len(listed):
        kept = [*kept, f"and {counted(len(listed) - len(kept), 'more file')}"]
    return "  ".join(kept)


def _folded_line(rows: Sequence[Row], label: str, chars: int, total: int) -> Iterator[str]:
    """Yields one line that sums up the rows, if there are any, and says how to see them if it had to cut."""
    if rows:
        text = folded(rows, chars)
        hint = "" if text == folded(rows, float("inf")) else f" (--limit {total} lists all)"
        yield f"  {len(rows)} {label}: {text}{hint}"


def site_list(
    rows: Sequence[Row], total: int, limit: int | None, chars: int, cells: Callable[[Any], list[str]], tests: int
) -> Iterator[str]:
    """One row for each line of source. If tests have more than `tests` lines, they are folded."""
    lines = list({(row["path"], row["line"], *cells(row)): row for row in rows}.values())
    if limit is None:
        production = [row for row in lines if not row["test"]]
        if len(lines) - len(production) > (tests if production else 2 * tests):
            lines = production or lines[:tests]
        lines = within(lines, chars, lambda row: len(place(row)) + sum(len(cell) + 3 for cell in cells(row)))
    yield from table(([place(row), *cells(row)] for row in lines), aligned=False)
    shown = {(row["path"], row["line"]) for row in lines}
    rest = [row for row in rows if (row["path"], row["line"]) not in shown]
    in_tests = "more in tests" if any(row["test"] for row in lines) else "in tests"
    yield from _folded_line([row for row in rest if not row["test"]], "more", 2 * FOLDED_CHARS, total)
    yield from _folded_line([row for row in rest if row["test"]], in_tests, FOLDED_CHARS, total)
    if total > len(rows):
        yield f"  {total - len(rows)} not listed (--limit {total} lists all)"


def bound_list(rows: Sequence[Site], total: int, limit: int | None, chars: int = SITES_CHARS) -> Iterator[str]:
    shared = shared_tag(rows)

    def cells(row: Site) -> list[str]:
        return [row["enclosing"], row["source"], "" if shared else tag(row)]

    return site_list(rows, total, limit, chars, cells, MAX_QUOTED_TESTS)


def undecided_list(
    rows: Sequence[OpenSite], total: int, limit: int | None, title: str = "undecided, check only these"
) -> Iterator[str]:
    if not total:
        return
    reasons = {row["reason"] for row in rows}
    shared = len(reasons) == 1
    yield f"{total} {title} ({''.join(reasons)})" if shared else f"{total} {title}"

    def cells(row: OpenSite) -> list[str]:
        return [row["source"], "" if shared else f"[{row['reason']}]"]

    yield from site_list(rows, total, limit, UNDECIDED_CHARS, cells, len(rows))


def may_be_live(reasons: Sequence[str]) -> Iterator[str]:
    if reasons:
        yield "May have other users: it " + "; it ".join(reasons)


def unread_list(files: Sequence[Unread]) -> Iterator[str]:
    relevant = [file for file in files if file["relevant"]]
    if relevant:
        yield f"Not read, and may use it: {counted(len(relevant), 'file')}"
    for file in relevant[:MAX_UNREAD]:
        lines = ":" + ",".join(map(str, file["lines"])) if file["lines"] else ""
        yield f"  {file['path']}{lines}  [{file['reason']}]"
    if len(relevant) > MAX_UNREAD:
        yield f"  {folded([{'path': f['path'], 'line': n} for f in relevant[MAX_UNREAD:] for n in f['lines'] or [1]])}"


def traced_note(sites: Iterable[Site]) -> Iterator[str]:
    if any(site["resolution"] in ("dynamic", "trace_confirmed") for site in sites):
        yield "Traced rows show the recorded workloads, not every run"


def section_list(sections: Sequence[Section]) -> Iterator[str]:
    for section in sections:
        rows = section["rows"]
        yield section["title"]
        yield from table([place(row) or row["selector"], row["text"]] for row in rows[:MAX_SECTION_ROWS])
        if len(rows) > MAX_SECTION_ROWS:
            yield f"  and {len(rows) - MAX_SECTION_ROWS} more (--json lists all)"


def located(rows: Sequence[Described], beside: Described, chars: float = NAMES_CHARS) -> str:
    """Lists names with their places.

    A path is given only where it changes, and a member that is a namesake of the subject only by its owner.
    """
    names = []
    home, member = beside["path"], "." + beside["qualifiedName"].partition(".")[2]
    for row in rows:
        where = f":{row['line']}" if row["path"] == home and row["line"] else place(row)
        name = row["qualifiedName"].removeprefix(beside["qualifiedName"] + ".").removesuffix(member)
        names.append(f"{name} {where}".rstrip())
        home = row["path"]
    return joined(names, chars)
