"""The outline of a document, and the search for symbols in all of them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from lsprotocol import types
from lsprotocol.types import SymbolKind

from callsite.features.search.search import search
from callsite.graph.nodes import ANONYMOUS, Node
from callsite.graph.outline import signature_of
from callsite.graph.reads import Reads
from callsite.shells.lsp.request import Request

MAX_FOUND = 100
_KINDS = {
    "function": SymbolKind.Function,
    "method": SymbolKind.Method,
    "class": SymbolKind.Class,
    "interface": SymbolKind.Interface,
    "enum": SymbolKind.Enum,
    "type": SymbolKind.TypeParameter,
    "namespace": SymbolKind.Namespace,
    "variable": SymbolKind.Variable,
    "field": SymbolKind.Field,
    "property": SymbolKind.Property,
    "macro": SymbolKind.Function,
    "section": SymbolKind.String,
}


def kind_of(node: Node) -> SymbolKind:
    return SymbolKind.Constructor if node.is_constructor else _KINDS.get(node.sort, SymbolKind.File)


def document_symbols(
    request: Request, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    path, reads = request.places.path(params.text_document.uri) or "", request.session.reads
    reads.prepare("notes")
    held = sorted(reads.objects_in([path]), key=lambda node: node.order)
    nodes = {node.id: node for node in held if node.sort in _KINDS and not node.is_anonymous and node.name.strip()}
    if not request.capability("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [_information(request, node) for node in nodes.values()]
    enclosers = reads.named_enclosers({node.parent for node in nodes.values() if node.parent is not None})
    children: dict[Node | None, list[Node]] = {}
    for node in nodes.values():
        encloser = enclosers.get(node.parent or 0)
        children.setdefault(encloser and nodes.get(encloser.id), []).append(node)

    def outlined(node: Node) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            name=node.name,
            kind=kind_of(node),
            range=request.places.extent(node),
            selection_range=request.places.definition(node).range,
            detail=signature_of(node) if node.signature else None,
            children=[outlined(child) for child in children.get(node, ())],
        )

    return [outlined(node) for node in children.get(None, ())]


def workspace_symbols(request: Request, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    return [_information(request, node) for node in symbols_like(request, params.query)]


def symbols_like(request: Request, text: str) -> list[Node]:
    """Returns the project's symbols whose names hold the words or letters, the best first. An empty text fits all."""
    hits = search(request.session, text, kind="symbol", limit=2 * MAX_FOUND)["results"] if text.strip() else []
    named = [hit for hit in hits if hit["matched"] == "name" and hit["path"]][:MAX_FOUND]
    found = [node for hit in named for node in request.nodes(hit["selector"], hit["line"])]
    # The search takes a word of one or two letters as whole, but one who types `ch` or `getU` has only begun it.
    begun = islice(_spelled_with(request.session.reads, text.strip().casefold()), MAX_FOUND)
    return list(dict.fromkeys([*found, *begun]))[:MAX_FOUND]


def _spelled_with(reads: Reads, letters: str) -> Iterator[Node]:
    """Finds the names that hold these letters. Those that start with them come first, and short before long."""
    names = [name for name in reads.names() if letters in name.casefold() and name.strip() and name != ANONYMOUS]
    for name in sorted(names, key=lambda name: (not name.casefold().startswith(letters), len(name), name)):
        nodes = [node for node in reads.objects_named([name]) if node.kind == "symbol" and node.path]
        yield from sorted(nodes, key=lambda node: node.order)


def _information(request: Request, node: Node) -> types.SymbolInformation:
    owner = node.qualified_name.removesuffix(node.name).rstrip(".") if node.kind == "symbol" else ""
    return types.SymbolInformation(
        location=request.places.definition(node), name=node.name, kind=kind_of(node), container_name=owner or None
    )
