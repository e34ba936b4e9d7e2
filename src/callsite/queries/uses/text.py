"""The text of `callers` and `refs`, which ends with the sum."""

from __future__ import annotations

from callsite.graph.exposure.rows import Cause
from callsite.graph.occurrence_kinds import TELLING_KINDS
from callsite.graph.text_words import is_template
from callsite.text import parts
from callsite.text.lines import counted, place, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.queries.uses.results import Requested, Uses

PASSED_CHARS = 500
REQUESTS_CHARS = 1200
RELATIVES_CHARS = 160
QUOTED_TEXT_CHARS = 500
FOLDED_TELLING_CHARS = 400
FOLDED_PROSE_CHARS = 160


def callers_text(answer: Uses) -> Iterator[str]:
    if answer["symbol"]["kind"] == "route":
        return _text(answer, "request")
    is_data = answer["symbol"]["kind"] in ("variable", "field", "property")
    return _text(answer, "use" if is_data else "call")


def refs_text(answer: Uses) -> Iterator[str]:
    return _text(answer, "use")


def _text(answer: Uses, noun: str) -> Iterator[str]:
    results, limit = answer["results"], answer["limit"]
    yield parts.heading(answer["symbol"], *_relatives(answer))
    imports = [row for row in results if row["relationKind"] == "imports"] if limit is None else []
    imports = imports if len(imports) < len(results) else []
    rest = [row for row in results if not (imports and row["relationKind"] == "imports")]
    yield counted(answer["total"], noun) + parts.shared_tag(rest)
    yield from parts.bound_list(rest, len(rest), limit)
    if imports:
        yield f"  {counted(len(imports), 'import')}: {parts.folded(imports)}"
    if answer["total"] > len(results):
        yield f"  {answer['total'] - len(results)} not listed (--limit {answer['total']} lists all)"
    if passed := answer["passed"]:
        yield f"{len(passed)} named without a call" + parts.shared_tag(passed)
        yield from parts.bound_list(passed, len(passed), limit, PASSED_CHARS)
    yield from parts.undecided_list(answer["undecided"], answer["undecided_total"], limit)
    if answer["requested"]:
        yield from _requests(answer["requested"], limit)
    yield from _mentions(answer)
    yield from parts.may_be_live(answer["may_be_live"])
    yield from parts.unread_list(answer["unread"])
    yield from parts.section_list(answer["sections"])
    yield from parts.traced_note(results)
    if answer["names"]:
        yield _sum(answer)
    elif answer["symbol"]["kind"] == "route":
        yield _sum_of_requests(answer)


def requests_heading(requested: Requested) -> str:
    routes = parts.joined([row["selector"] for row in requested["routes"]], RELATIVES_CHARS)
    besides = [f"{requested['undecided_total']} undecided"] if requested["undecided_total"] else []
    besides += [counted(requested["links"], "link")] if requested["links"] else []
    heading = f"{counted(requested['total'], 'request')} of {routes}"
    return f"{heading}, besides {' and '.join(besides)} (see refs of the route)" if besides else heading


def _requests(requested: Requested, limit: int | None) -> Iterator[str]:
    yield requests_heading(requested) + parts.shared_tag(requested["results"])
    yield from parts.bound_list(requested["results"], requested["total"], limit, REQUESTS_CHARS)


def _sum_of_requests(answer: Uses) -> str:
    terms = [
        (answer["total"], "here"),
        (answer["undecided_total"], "undecided"),
        (answer["text_total"], "in text"),
        (answer["tests_left_out"], "in tests"),
        (answer["not_calls"], "only linked (see refs)"),
        (answer["others"], "that lead elsewhere"),
    ]
    if not (total := sum(count for count, _ in terms)):
        return "No request or link was found in the project"
    return f"{counted(total, 'URL')} in the project = " + " + ".join(
        f"{count} {what}" for count, what in terms if count
    )


def _mentions(answer: Uses) -> Iterator[str]:
    """Quotes the text that a program may follow, and only gives the places of the rest."""
    total, limit = answer["text_total"], answer["limit"]
    unread = {(file["path"], line) for file in answer["unread"] for line in file["lines"]}
    rows = [row for row in answer["text"] if (row["path"], row["line"]) not in unread]
    if not rows:
        return
    telling = [row for row in rows if limit is not None or (row["kind"] in TELLING_KINDS and not row["test"])]
    lines = {(row["path"], row["line"]): row for row in reversed(telling)}
    quoted = [row for row in telling if lines[row["path"], row["line"]] is row]
    if limit is None:
        quoted = parts.within(quoted, QUOTED_TEXT_CHARS, lambda row: len(place(row)) + len(row["source"]))
    shown = {(row["path"], row["line"]) for row in quoted}
    rest = [row for row in rows if (row["path"], row["line"]) not in shown]
    chars = FOLDED_TELLING_CHARS if rest and rest[0]["kind"] in TELLING_KINDS else FOLDED_PROSE_CHARS
    places = parts.folded(rest, chars)
    is_cut = total > len(answer["text"]) or places != parts.folded(rest, float("inf"))
    hint = f" (--limit {total} lists all)" if is_cut else ""
    if not quoted:
        yield f"{total} in text: {places}{hint}"
        return
    yield f"{total} in text"
    yield from table(([place(row), row["source"]] for row in quoted), aligned=False)
    if rest:
        yield f"  {total - len(answer['text']) + len(rest)} more: {places}{hint}"
    elif is_cut:
        yield f"  {total - len(answer['text'])} not listed{hint}"


def _relatives(answer: Uses) -> Iterator[str]:
    if above := [row["qualifiedName"] for row in answer["overrides"]]:
        yield "overrides " + parts.joined(above, RELATIVES_CHARS)
    if below := answer["overridden_by"]:
        yield counted(len(below), "override")


def _sum(answer: Uses) -> str:
    shares = [f"{share['name']} {share['count']}" for share in answer["others_by_target"]]
    if answer["others"] > sum(share["count"] for share in answer["others_by_target"]):
        shares.append("…")
    terms = [
        (answer["total"], "here"),
        (answer["undecided_total"], "undecided"),
        (answer["text_total"], "in text"),
        (answer["tests_left_out"], "in tests"),
        (answer["not_calls"], "not calls (see refs)"),
        (answer["others"], f"of others ({', '.join(shares)})"),
    ]
    total = sum(count for count, _ in terms)
    names = parts.joined([f'"{name}"' for name in answer["names"]], RELATIVES_CHARS // 2)
    if total == answer["total"]:
        if any(file["relevant"] for file in answer["unread"]):
            return f"Other uses of {names} can only be in what was not read"
        # Templates are loaded as a program runs, and an installation may put its own in their place.
        reaches_templates = any(is_template(row["path"]) for row in answer["results"])
        if reaches_templates or any(exposure["cause"] != Cause.PUBLIC for exposure in answer["exposures"]):
            return f"No other site names {names}"
        return f"No other use of {names}"
    return f"{counted(total, 'use')} of {names} = " + " + ".join(f"{count} {what}" for count, what in terms if count)
