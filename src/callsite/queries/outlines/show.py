"""`callsite show`."""

from __future__ import annotations

from callsite.graph.outline import CHARS_PER_TOKEN
from callsite.graph.sqlite_reads import SqliteReads
from callsite.operations.declaration import ANYWHERE, Argument, operation
from callsite.operations.sections import Sections
from callsite.queries.outlines.symbols import shown
from callsite.queries.outlines.text import show_text
from callsite.schema.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.operations.session import Session
    from callsite.queries.outlines.results import Showing, Shown

MAX_SYMBOLS = 50
SUMMARY_CHARS = 400
"""What is kept back from each symbol's share of the budget, for the lines after its source."""


@operation(
    "show",
    arguments={
        "symbols": Argument("One or more names, path:line or printed selectors.", metavar="SELECTOR"),
        "context": "Add its callers, callees, types and tests.",
        "full": "Fold nothing, whatever the budget.",
    },
    text=show_text,
    status=lambda answer: int(bool(answer["refused"])),
    mcp="The source of symbols by name, several at once, with overrides and callers; a class comes as an outline. "
    "Replaces grep plus reading a file. With context, all that is needed to change one.",
    scope=ANYWHERE,
)
def show(
    session: Session, symbols: Sequence[str], *, context: bool = False, budget: int = 1800, full: bool = False
) -> Showing:
    """Show the source of symbols, with their overrides and their callers.

    A long class or file is shown as an outline, and a long docstring is folded. If some of several selectors are
    refused, the others are still shown.
    """
    if len(symbols) > MAX_SYMBOLS:
        raise Refusal("limit_exceeded", f"show takes at most {MAX_SYMBOLS} selectors, not {len(symbols)}")
    sections = Sections(session, "show")
    answer: Showing = {"results": [], "refused": []}
    subjects = {}
    for text in symbols:
        try:
            subject = session.select(text)
            subjects[subject[0]] = subject
        except Refusal as refusal:
            if len(symbols) == 1:
                raise
            answer["refused"].append(
                {"selector": text, "code": refusal.code, "message": refusal.message, "candidates": refusal.candidates}
            )
    session.warn_of_absent_code()
    # The short ones go first, so that what they leave of the budget is there for the long ones.
    chars, rows = budget * CHARS_PER_TOKEN, {}
    for done, main in enumerate(sorted(subjects, key=lambda node: node.end_line - node.start_line)):
        share = chars // (len(subjects) - done) - SUMMARY_CHARS
        rows[main] = shown(session.reads, subjects[main], chars=max(share, 0), full=full, context=context)
        if main.is_outside:
            _add_documentation(session, rows[main])
        rows[main]["sections"] = sections.of(subjects[main])
        chars -= sum(len(line) + 1 for line in show_text({"results": [rows[main]], "refused": []}))
    answer["results"] = [rows[main] for main in subjects]
    return answer


def _add_documentation(session: Session, outside: Shown) -> None:
    """Adds what an installed library says of an outside name, as the first file that uses the name sees it."""
    if not outside["uses"] or not isinstance(session.reads, SqliteReads):
        return
    from callsite.index.project import StoredProject
    from callsite.languages.catalogue import load
    from callsite.models import catalogue as models
    from callsite.resolve.library_documentation import documentation
    from callsite.resolve.units import World

    world = World(StoredProject(session.connection), load, models, is_late=False)
    if found := documentation(world, outside["uses"][0]["path"], outside["qualifiedName"]):
        outside["definedAs"] = found.defined_as
        outside["signature"], outside["docstring"] = found.signature, found.docstring
