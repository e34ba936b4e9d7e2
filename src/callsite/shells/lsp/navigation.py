"""Definitions, references, implementations, and the hierarchies of calls and types."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

from lsprotocol import types

from callsite.graph.nodes import CLASS_KINDS, Node
from callsite.graph.results import Described, Site
from callsite.queries.neighbours.callees import callees
from callsite.queries.neighbours.implementors import implementors
from callsite.queries.outlines.show import show
from callsite.queries.uses.callers import callers
from callsite.queries.uses.refs import refs
from callsite.shells.lsp.modules import module_at
from callsite.shells.lsp.request import LINK_RELATIONS, MAX_RESULTS, Request, selector_of
from callsite.shells.lsp.symbols import kind_of
from callsite.text.lines import counted
from callsite.text.parts import folded

Item = TypeVar("Item", types.CallHierarchyItem, types.TypeHierarchyItem)


def definition(request: Request, params: types.DefinitionParams) -> list[types.Location]:
    targets = _targets(request, params)
    if not targets and (module := module_at(request, params.text_document, params.position)):
        targets = module.files
    return [request.places.definition(node) for node in targets if node.path]


def references(request: Request, params: types.ReferenceParams) -> list[types.Location]:
    found = []
    for node in _targets(request, params):
        answer = refs(request.session, selector_of(node), limit=MAX_RESULTS)
        if params.context.include_declaration and node.path:
            found.append(request.places.definition(node))
        found += (request.places.location(s["path"], s["line"], s["column"], s["name"]) for s in answer["results"])
        links = request.session.reads.relations_to([node.id], LINK_RELATIONS)
        sure = sorted((link.site, link.name) for link in links if link.resolution != "heuristic")
        found += (request.places.location(*site, name) for site, name in sure)
        if total := answer["undecided_total"]:
            request.tell(f"{counted(total, 'undecided site')} may also be {node.name}: {folded(answer['undecided'])}")
        if answer["total"] > MAX_RESULTS:
            request.tell(f"These are the first {MAX_RESULTS} of {answer['total']} references")
    return list({repr(location): location for location in found}.values())


def implementation(request: Request, params: types.ImplementationParams) -> list[types.Location]:
    answers = (
        implementors(request.session, selector_of(node), limit=MAX_RESULTS) for node in _targets(request, params)
    )
    return [request.places.definition(node) for answer in answers for node in _nodes(request, answer["results"])]


def prepare_calls(request: Request, params: types.CallHierarchyPrepareParams) -> list[types.CallHierarchyItem] | None:
    return [_item(request, types.CallHierarchyItem, node) for node in _targets(request, params) if node.path] or None


def incoming_calls(
    request: Request, params: types.CallHierarchyIncomingCallsParams
) -> list[types.CallHierarchyIncomingCall]:
    sites: dict[Node, list[Site]] = {}
    for subject in _subjects(request, params.item):
        for site in callers(request.session, subject, limit=MAX_RESULTS)["results"]:
            for caller in request.nodes(site["enclosingSelector"], site["line"]):
                sites.setdefault(caller, []).append(site)
    return [
        types.CallHierarchyIncomingCall(_item(request, types.CallHierarchyItem, node), _ranges(request, held))
        for node, held in sites.items()
    ]


def outgoing_calls(
    request: Request, params: types.CallHierarchyOutgoingCallsParams
) -> list[types.CallHierarchyOutgoingCall]:
    sites: dict[Node, list[Site]] = {}
    for subject in _subjects(request, params.item):
        for site in callees(request.session, subject, limit=MAX_RESULTS)["results"]:
            for callee in _nodes(request, [site["target"]]):
                sites.setdefault(callee, []).append(site)
    return [
        types.CallHierarchyOutgoingCall(_item(request, types.CallHierarchyItem, node), _ranges(request, held))
        for node, held in sites.items()
    ]


def prepare_types(request: Request, params: types.TypeHierarchyPrepareParams) -> list[types.TypeHierarchyItem] | None:
    found = [node for node in _targets(request, params) if node.symbol_kind in (*CLASS_KINDS, "type")]
    return [_item(request, types.TypeHierarchyItem, node) for node in found] or None


def supertypes(request: Request, params: types.TypeHierarchySupertypesParams) -> list[types.TypeHierarchyItem]:
    return _relatives(request, params.item, "bases")


def subtypes(request: Request, params: types.TypeHierarchySubtypesParams) -> list[types.TypeHierarchyItem]:
    return _relatives(request, params.item, "derived")


def _relatives(request: Request, item: types.TypeHierarchyItem, way: str) -> list[types.TypeHierarchyItem]:
    shown: list[Any] = [show(request.session, [subject])["results"][0] for subject in _subjects(request, item)]
    return [_item(request, types.TypeHierarchyItem, node) for one in shown for node in _nodes(request, one[way])]


def _targets(request: Request, params: Any) -> list[Node]:
    cursor = request.cursor(params.text_document, params.position)
    return cursor.targets if cursor else []


def _subjects(request: Request, item: types.CallHierarchyItem | types.TypeHierarchyItem) -> list[str]:
    """Returns the selectors of a hierarchy item. An item holds a key and no position, so it outlives edits above it."""
    return [selector_of(node) for node in request.nodes(str(item.data), item.selection_range.start.line + 1)]


def _nodes(request: Request, rows: Iterable[Described]) -> list[Node]:
    return [node for row in rows if row["path"] for node in request.nodes(row["selector"], row["line"])]


def _ranges(request: Request, sites: Iterable[Site]) -> list[types.Range]:
    return [request.places.token(site["path"], site["line"], site["column"], site["name"]) for site in sites]


def _item(request: Request, item_type: type[Item], node: Node) -> Item:
    location = request.places.definition(node)
    return item_type(
        name=node.qualified_name,
        kind=kind_of(node),
        uri=location.uri,
        range=request.places.extent(node),
        selection_range=location.range,
        detail=node.path,
        data=node.key,
    )
