"""`callsite flow`."""

from __future__ import annotations

from callsite.features.flow import query
from callsite.features.flow.analysis.verdicts import Question
from callsite.features.flow.searches import captured_rows, end_of, searched_reaches, stored_reaches
from callsite.features.flow.text import flow_sarif, flow_text
from callsite.graph.places import root_prefix
from callsite.operations.declaration import SNAPSHOT, Argument, operation
from callsite.schema.refusals import Refusal
from callsite.text.lines import MAX_SARIF_RESULTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.features.flow.results import Flow
    from callsite.operations.session import Session


@operation(
    "flow",
    arguments={
        "source": "A resource (ENV::TOKEN; * is any text), or a symbol.",
        "sink": "A resource (NETWORK::*, STDOUT::), or a symbol.",
        "limit": Argument("The most paths, and obstacles, to list. SARIF has all, unless this is given.", minimum=1),
    },
    text=flow_text,
    formats={"sarif": flow_sarif},
    format_defaults={"sarif": {"limit": MAX_SARIF_RESULTS}},
    mcp="Whether a value, such as a secret, can reach a log, a file, the network or a function: FOUND with the path, "
    "NO_FLOW, or UNKNOWN with why.",
    scope=SNAPSHOT,
)
def flow(session: Session, source: str, sink: str, *, limit: int = 10) -> Flow:
    """Tell whether a value can get from a source to a sink.

    The verdict is FOUND with each path, UNKNOWN with what stands in the way, or NO_FLOW. As a source, a function
    stands for what it returns, and as a sink for what it is given. It needs `callsite index --capture io`.
    """
    rows = captured_rows(session)
    known, start, end = rows.resources(), query.pattern_of(source), query.pattern_of(sink)
    sources, sinks = ([] if pattern else end_of(session, text) for pattern, text in ((start, source), (end, sink)))
    has_failed = bool(rows.failures())
    picked, nameless = query.sources_for(start, known, has_failed=has_failed) if start else ([sources[0].selector], [])
    rows = captured_rows(session)  # a selector may have asked for a further stratum, and so for another connection
    start, end = start or sources[0].selector, end or sinks[0].selector
    try:
        reaches = searched_reaches(session, rows, sources, sinks) if sources or sinks else stored_reaches(rows)
        question = Question(end, known, reaches)
        question.ask(picked, nameless)
    except MemoryError:
        advice = "Leave code out with `exclude` under [index], or ask about resources in place of symbols"
        raise Refusal("limit_exceeded", f"following the value ran out of memory. {advice}") from None
    return query.answer(session.reads, start, end, question, rows.uncovered(), limit, root_prefix(session.root))
