"""Turns edges into the rows of an answer: each with its place, what is around it, and its source line."""

from __future__ import annotations

import re

from callsite.graph.outline import shortened
from callsite.graph.reads import MAX_SOURCE_CHARS
from callsite.schema.flags import Flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from callsite.graph.reads import Edge, Node, Reads
    from callsite.graph.results import Listing, OpenSite, Place, Site

DEFAULT_LIMIT = 200
TOP_LEVEL = "(top level)"
IN_EXAMPLE = "(example)"
MAX_TITLE_CHARS = 40
_TITLED = r"""\s*([\w.]+)[( ](['"`])(.*?)\2"""


def cap(limit: int | None) -> int:
    return DEFAULT_LIMIT if limit is None else limit


def listing(total: int, limit: int | None, hidden: int, *other_totals: int) -> Listing:
    truncated = any(count > cap(limit) for count in (total, *other_totals))
    return {"total": total, "truncated": truncated, "limit": limit, "skipped_low_confidence": hidden}


def in_order(reads: Reads, edges: Iterable[Edge], *, no_tests: bool = False) -> list[Edge]:
    """Production code first, and each part by place."""
    listed = list(edges)
    tests = {id for id, node in reads.objects({edge.source for edge in listed}).items() if node.is_test}
    kept = [edge for edge in listed if edge.source not in tests] if no_tests else listed
    return sorted(kept, key=lambda edge: (edge.source in tests, edge.site, edge.kind, edge.target))


def site_rows(reads: Reads, edges: Sequence[Edge], through: Mapping[int, Node] | None = None) -> list[Site]:
    """`through` holds, by id, the targets that stand in for what was asked about."""
    enclosers = reads.named_enclosers({edge.source for edge in edges})
    return [site_row(reads, edge, enclosers.get(edge.source), (through or {}).get(edge.target)) for edge in edges]


def site_row(reads: Reads, edge: Edge, encloser: Node | None, through: Node | None) -> Site:
    row: Site = {
        **_place(reads, edge, encloser),  # type: ignore[typeddict-item]  # mypy wants the optional keys too
        "resolution": edge.resolution or "",
        "confidence": edge.confidence or "",
        "through": through.qualified_name if through else None,
    }
    if edge.manner:
        from callsite.graph.request_steps import is_form
        from callsite.graph.urls import shown

        row["manner"], row["request"] = "form" if is_form(edge) else edge.manner, shown(edge.detail or "")
    if edge.bound_by:
        row["boundBy"] = edge.bound_by
    if edge.static_resolution:
        row["staticResolution"] = edge.static_resolution
    if edge.weight is not None:
        row["weight"] = edge.weight
    if edge.workloads:
        row["workloads"] = edge.workloads.split("\t")
    return row


def open_rows(reads: Reads, edges: Sequence[Edge]) -> list[OpenSite]:
    enclosers = reads.named_enclosers({edge.source for edge in edges})
    return [
        {**_place(reads, edge, enclosers.get(edge.source)), "reason": edge.reason or f"bound only at {edge.confidence}"}
        for edge in edges
    ]


def _place(reads: Reads, edge: Edge, encloser: Node | None) -> Place:
    source = reads.object(edge.source)
    if source and source.flags & Flag.EXAMPLE:
        enclosing, encloser = IN_EXAMPLE, source if encloser is None or encloser.is_place else encloser
    else:
        enclosing = encloser.qualified_name if encloser and not encloser.is_place else _title(reads, edge)
    return {
        "path": edge.path,
        "line": edge.line,
        "column": edge.column,
        "name": edge.name,
        "relationKind": edge.kind,
        "enclosing": enclosing,
        "enclosingSelector": encloser.selector if encloser else f"file:{edge.path}",
        "source": _call_source(reads, edge) if edge.is_call or edge.manner else reads.source(*edge.site),
        "test": bool(encloser and encloser.is_test),
    }


def _title(reads: Reads, edge: Edge) -> str:
    """A closure at the top level goes by the text that it is passed with: `it "saves"`, `app.get "/users"`."""
    node = reads.object(edge.source)
    while node and node.is_anonymous:
        if titled := re.match(_TITLED, reads.line(node.path, node.start_line)):
            return f'{titled[1]} "{shortened(titled[3], MAX_TITLE_CHARS)}"'
        node = reads.object(node.parent)
    return TOP_LEVEL


def _call_source(reads: Reads, edge: Edge) -> str:
    """The line, and where it ends by opening the arguments, as much of them as fits."""
    text = reads.source(*edge.site)
    if not text.endswith(edge.name + "("):
        return text
    depth = 1
    for line in (reads.lines(edge.path) or ())[edge.line : edge.line + MAX_SOURCE_CHARS]:
        more = line.strip()
        if more.startswith(")"):
            text = text.removesuffix(",")
        elif not text.endswith("("):
            text += " "
        text += more
        depth += more.count("(") - more.count(")")
        if len(text) > MAX_SOURCE_CHARS:
            return text[:MAX_SOURCE_CHARS] + "…"
        if depth <= 0:
            break
    return text
