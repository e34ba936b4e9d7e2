"""What a name is, how we know, and which notes point at it."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types

from callsite.graph.nodes import FUNCTION_KINDS, Edge, Node
from callsite.queries.outlines.show import show
from callsite.shells.lsp.modules import Module, module_at
from callsite.shells.lsp.request import Request, selector_of
from callsite.text.lines import counted, place
from callsite.text.markdown import code, fenced, plain

MAX_TARGETS = 3
MAX_PROSE_LINES = 20
MAX_SECTION_ROWS = 8


def hover(request: Request, params: types.HoverParams) -> types.Hover | None:
    if (cursor := request.cursor(params.text_document, params.position)) is None:
        module = module_at(request, params.text_document, params.position)
        return _of_module(request, module) if module else None
    parts = ["\n\n".join(_described(request, node)) for node in cursor.targets[:MAX_TARGETS]]
    if more := cursor.targets[MAX_TARGETS:]:
        parts.append("Or: " + ", ".join(code(node.qualified_name) for node in more))
    if cursor.sites:
        parts.append("\n\n".join(dict.fromkeys(map(_evidence, cursor.sites))))
    contents = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(parts))
    return types.Hover(contents, request.places.token(*cursor.spot, cursor.name))


def _of_module(request: Request, module: Module) -> types.Hover:
    match module.files:
        case []:
            text = f"{code(module.name)}, outside the project"
        case [file]:
            text = "\n\n".join(_described(request, file))
        case files:
            rows = "\n".join(f"- {plain(file.path)}" for file in files[:MAX_SECTION_ROWS])
            text = f"{code(module.name)}, in {counted(len(files), 'file')}\n\n{rows}"
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), module.span)


def _described(request: Request, node: Node) -> Iterator[str]:
    if node.signature:
        yield fenced(node.signature, node.language or "")
    if node.is_outside:
        yield f"{code(node.qualified_name)}, outside the project"
        return
    shown = show(request.session, [selector_of(node)])["results"][0]
    uses = [counted(shown["uses_total"], "call" if node.symbol_kind in FUNCTION_KINDS else "use")]
    if shown["undecided_total"]:
        uses.append(f"{shown['undecided_total']} undecided")
    heading = f"{code(node.qualified_name)}, {node.sort} at {plain(place(shown))}"
    yield " · ".join([heading, *(uses if node.kind == "symbol" else ())])
    prose = node.docstring if node.kind in ("symbol", "file") else "\n".join(line["text"] for line in shown["source"])
    if lines := (prose or "").strip().splitlines():
        if len(lines) > MAX_PROSE_LINES:
            lines = [*lines[:MAX_PROSE_LINES], "…"]
        yield fenced("\n".join(lines), "text")
    for section in shown["sections"]:
        yield f"**{plain(section['title'])}**"
        yield "\n".join(f"- {plain(row['text'])} ({plain(place(row))})" for row in section["rows"][:MAX_SECTION_ROWS])


def _evidence(site: Edge) -> str:
    if site.reason:
        return f"This site is **undecided**: {site.reason}"
    by = f", bound by {plain(site.bound_by)}" if site.bound_by else ""
    seen = f", seen {counted(site.weight, 'time')}" if site.weight else ""
    return f"This site: {site.kind}, resolution **{site.resolution}**, confidence {site.confidence}{by}{seen}"
