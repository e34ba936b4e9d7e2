"""The text of `callers` and `refs`, which ends with the sum."""

from __future__ import annotations

from callsite.text import parts
from callsite.text.lines import counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.queries.uses.results import Uses

PASSED_CHARS = 500
RELATIVES_CHARS = 160


def callers_text(answer: Uses) -> Iterator[str]:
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
    yield from parts.may_be_live(answer["may_be_live"])
    yield from parts.unread_list(answer["unread"])
    yield from parts.section_list(answer["sections"])
    yield from parts.traced_note(results)
    if answer["names"]:
        yield _sum(answer)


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
        (answer["tests_left_out"], "in tests"),
        (answer["not_calls"], "not calls (see refs)"),
        (answer["others"], f"of others ({', '.join(shares)})"),
    ]
    total = sum(count for count, _ in terms)
    names = parts.joined([f'"{name}"' for name in answer["names"]], RELATIVES_CHARS // 2)
    if total == answer["total"]:
        if any(file["relevant"] for file in answer["unread"]):
            return f"Other uses of {names} can only be in what was not read"
        return f"No other use of {names}"
    return f"{counted(total, 'use')} of {names} = " + " + ".join(f"{count} {what}" for count, what in terms if count)
