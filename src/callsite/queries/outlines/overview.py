"""`callsite overview`."""

from __future__ import annotations

from callsite.graph.outline import CHARS_PER_TOKEN
from callsite.operations.declaration import ANYWHERE, Argument, operation
from callsite.operations.sections import Sections
from callsite.queries.outlines import maps
from callsite.queries.outlines.text import overview_text
from callsite.schema.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.operations.session import Session
    from callsite.queries.outlines.results import Overview

FRAME_CHARS = 250
"""What the lines around the map take of the budget."""


@operation(
    "overview",
    arguments={"place": Argument("A file or a folder. By default the whole repository.", metavar="PATH")},
    text=overview_text,
    mcp="Start here in unknown code: a map of the repository or a folder, ranked by use, with entry points and "
    "signatures; or a file's outline. Shorter than listing and reading files.",
    scope=ANYWHERE,
)
def overview(session: Session, place: str = ".", *, budget: int = 1500, no_tests: bool = False) -> Overview:
    """Map the repository or a folder, ranked by the graph, or outline a file."""
    session.need("entries")
    sections = Sections(session, "overview")
    try:
        # A package's name also selects its first file, but the one who asks for a map means its folder.
        subject = session.select(f"dir:{place}")
    except Refusal:
        subject = session.select(place)
    if not subject[0].path and subject[0].kind != "dir":
        raise Refusal("invalid_argument", f"{subject[0].qualified_name} is not in a file of the project. Try refs")
    session.warn_of_absent_code()
    answer = maps.overview(session.reads, subject[0], chars=budget * CHARS_PER_TOKEN - FRAME_CHARS, no_tests=no_tests)
    answer["sections"] = sections.of(subject)
    return answer
