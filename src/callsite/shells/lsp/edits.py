"""The requests that help to edit: rename, completion of link targets, and diagnostics."""

from __future__ import annotations

import posixpath
import re

from lsprotocol import types

from callsite.edits.plan import Plan
from callsite.features.checks.check import check
from callsite.features.notes.names import is_markdown
from callsite.features.notes.settings import WIKI, NoteSettings
from callsite.graph.nodes import Node
from callsite.refactor.steps import planned
from callsite.schema.refusals import Refusal
from callsite.shells.lsp.request import Request
from callsite.shells.lsp.symbols import symbols_like

MAX_PAGES = 200
_OPEN_LINK = re.compile(r"\[\[([^\[\]|]{0,200})$")


def prepare_rename(request: Request, params: types.PrepareRenameParams) -> types.Range | None:
    cursor = request.cursor(params.text_document, params.position)
    if cursor is None or not any(node.path for node in cursor.targets):
        return None
    return request.places.token(*cursor.spot, cursor.name)


def rename(request: Request, params: types.RenameParams) -> types.WorkspaceEdit:
    """Plans a rename as a workspace edit. The editor applies it, so it reaches unsaved buffers and can be undone."""
    if (cursor := request.cursor(params.text_document, params.position)) is None:
        raise Refusal("unknown_selector", "no name of the graph is here. Local variables and parameters are not in it")
    renaming = planned(request.session, cursor.selector, params.new_name)
    renaming.plan.changes()  # refuses what could not be saved
    request.unseen.check(renaming, request.updates)
    edit = _workspace_edit(request, renaming.plan)
    request.unseen.record(renaming, request.versions.keys(), request.updates)
    return edit


def _workspace_edit(request: Request, plan: Plan) -> types.WorkspaceEdit:
    places = request.places
    edits: dict[str, list[types.TextEdit]] = {}
    for path, line, column, old, new in plan.edits:
        span = types.Range(places.position(path, line, column), places.position(path, line, column + len(old)))
        edits.setdefault(path, []).append(types.TextEdit(span, new))
    operations = request.capability("workspace.workspace_edit.resource_operations") or ()
    if plan.moves and types.ResourceOperationKind.Rename not in operations:
        raise Refusal("unsupported", "this rename moves a file, which the editor cannot do. Run `callsite rename`")
    if not (plan.moves or request.capability("workspace.workspace_edit.document_changes")):
        return types.WorkspaceEdit(changes={places.uri(path): held for path, held in edits.items()})
    changes = [
        types.TextDocumentEdit(
            types.OptionalVersionedTextDocumentIdentifier(places.uri(path), request.versions.get(path)), held
        )
        for path, held in edits.items()
    ]
    moves = [types.RenameFile(places.uri(path), places.uri(new_path)) for path, new_path in plan.moves.items()]
    return types.WorkspaceEdit(document_changes=[*changes, *moves])


def completion(request: Request, params: types.CompletionParams) -> types.CompletionList | None:
    spot = request.places.spot(params.text_document.uri, params.position)
    if spot is None or not is_markdown(spot.path):
        return None
    link = _OPEN_LINK.search(request.session.reads.line(spot.path, spot.line)[: spot.column - 1])
    policies = NoteSettings(request.session.settings).policies_for(None, None)
    if link is None or all(policy.parser != WIKI for policy in policies):
        return None
    span = types.Range(request.places.position(spot.path, spot.line, link.start(1) + 1), params.position)
    items = [
        types.CompletionItem(
            label=text,
            kind=types.CompletionItemKind.Reference if node.kind == "symbol" else types.CompletionItemKind.File,
            detail=f"{node.sort} in {node.path}",
            sort_text=f"{rank:05}",
            text_edit=types.TextEdit(span, text),
        )
        for rank, (text, node) in enumerate(_targets(request, link[1], spot.path).items())
    ]
    return types.CompletionList(is_incomplete=True, items=items)


def _targets(request: Request, typed: str, path: str) -> dict[str, Node]:
    """Returns what a link may point at, by spelling: notes, documents and symbols, or after `#` a page's headings."""
    reads = request.session.reads
    notes = sorted(reads.objects_of_kind("note"), key=lambda node: node.order)
    documents = sorted((node for node in reads.files("") if is_markdown(node.path)), key=lambda node: node.order)
    pages: dict[str, Node] = {}
    for node in {node.path: node for node in (*notes, *documents, *notes)}.values():
        whole = posixpath.splitext(node.path)[0]
        pages[whole if posixpath.basename(whole) in pages else posixpath.basename(whole)] = node
    page, mark, _ = typed.partition("#")
    if mark:
        held = reads.objects_in([pages[page].path] if page in pages else [] if page else [path])
        return {f"{page}#{node.name}": node for node in sorted(held, key=lambda n: n.order) if node.kind == "section"}
    found = dict([pair for pair in pages.items() if typed.casefold() in pair[0].casefold()][:MAX_PAGES])
    symbols = symbols_like(request, typed) if typed.strip() else []
    for node in symbols:
        is_enough = node.qualified_name not in pages and request.nodes(node.qualified_name) == [node]
        found[node.qualified_name if is_enough else f"{node.path}#{node.qualified_name}"] = node
    return found


def diagnostics(request: Request, _: None) -> dict[str, list[types.Diagnostic]]:
    """The findings of `check`, by URI."""
    found: dict[str, list[types.Diagnostic]] = {}
    for finding in check(request.session)["findings"]:
        span = request.places.token(finding["path"], finding["line"], finding["column"])
        found.setdefault(request.places.uri(finding["path"]), []).append(
            types.Diagnostic(
                span, finding["message"], types.DiagnosticSeverity.Warning, finding["rule"], None, "callsite"
            )
        )
    return found
