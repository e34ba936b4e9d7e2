"""Chooses the site that stands for a request: the call in a wrapper, or each call of that wrapper."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from callsite.features.requests.findings import Asked, Finding
from callsite.features.requests.matching import Matcher, Outcome
from callsite.features.requests.wrappers import Found
from callsite.schema.keys import ROOT_KEY, object_id
from callsite.schema.records import CodeRelation
from callsite.schema.vocabulary import HOLE, UNDECIDED, Confidence, Manner, RelationKind, RequestDoubt, Resolution

_ROOT_ID = object_id(ROOT_KEY)
_UNKNOWN_PATHS = (RequestDoubt.UNKNOWN_URL, RequestDoubt.UNKNOWN_PART)


class Placed(NamedTuple):
    finding: Finding
    request: Asked
    outcomes: list[Outcome]

    @property
    def routes(self) -> frozenset[int]:
        return frozenset(route for outcome in self.outcomes for route in outcome.routes)


def place(found: Found, matcher: Matcher) -> list[Placed]:
    """A request stays in its function if every caller leads to the same routes, as where they only give an id."""
    finding = found.finding
    own = [Placed(finding, each, matcher.outcomes(each, finding.place[0])) for each in finding.requests]
    if not found.callers:
        return own
    of_callers = [each for caller in found.callers for each in place(caller, matcher)]
    if len(own) != 1 or not of_callers:
        return of_callers
    if own[0].routes and all(each.routes == own[0].routes for each in of_callers):
        return [_as_callers_show(own[0], of_callers)]
    if own[0].routes and all(_adds_nothing(each, own[0]) for each in of_callers):
        return own
    if own[0].request.manner == Manner.REDIRECT:  # it is this function that redirects, whoever its caller is
        told = [each for each in of_callers if each.outcomes != own[0].outcomes]
        return told if len(told) == len(of_callers) else told + own
    is_whole = all(each.doubt not in _UNKNOWN_PATHS for each in own[0].outcomes)
    if is_whole and all(each[1:] == own[0][1:] for each in of_callers):
        return own
    return _with_doubted_holes(own[0], of_callers)


def _adds_nothing(caller: Placed, own: Placed) -> bool:
    """Whether a caller only leaves some of the function's own branches, or gives a value where one has a parameter."""
    asked, given = own.request, caller.request
    is_alike = given._replace(paths=asked.paths) == asked and len(asked.paths) > 1
    return is_alike and bool(caller.routes) and caller.routes <= own.routes


def _with_doubted_holes(own: Placed, of_callers: list[Placed]) -> list[Placed]:
    """Where some callers fill a hole with the fixed text of other routes, it is not merely a value for a parameter. So
    a caller that leaves it unknown may reach those routes too."""
    filled = [each for caller in of_callers for each in caller.outcomes if not each.path.endswith("/")]
    if not own.routes or all(own.routes.issuperset(each.routes) for each in filled):
        return of_callers
    open_paths = {each.path for each in own.outcomes if each.routes and HOLE in each.path[1:]}

    def doubted(outcome: Outcome) -> Outcome:
        return outcome._replace(doubt=RequestDoubt.UNKNOWN_PART) if outcome.path in open_paths else outcome

    return [each._replace(outcomes=list(map(doubted, each.outcomes))) for each in of_callers]


def _as_callers_show(own: Placed, of_callers: list[Placed]) -> Placed:
    """Returns a function's request, with what its callers tell of its client, and with only their doubts."""
    surest = min(
        (each.request for each in of_callers), key=lambda each: (each.has_unknown_client, each.has_unknown_host)
    )
    request = surest._replace(paths=own.request.paths, methods=own.request.methods, is_certain=own.request.is_certain)
    outcomes = [outcome for each in of_callers for outcome in each.outcomes]
    is_doubted, is_certain = any(each.doubt for each in outcomes), all(each.is_certain for each in outcomes)
    kept = [each._replace(doubt=each.doubt if is_doubted else None, is_certain=is_certain) for each in own.outcomes]
    return Placed(own.finding, request, kept)


def relations(placed: Placed) -> Iterator[CodeRelation]:
    request, (path, token, *span) = placed.request, placed.finding.place
    is_exact = (
        len(placed.routes) == 1
        and request.is_certain
        and all(each.is_certain and not each.doubt for each in placed.outcomes)
    )
    resolution = Resolution.EXACT if is_exact else Resolution.OVERLOAD
    row = CodeRelation(
        RelationKind.REQUESTS, placed.finding.source, _ROOT_ID, resolution, Confidence.IMPORT_RESOLVED, path, token,
        line=span[0], column=span[1], start_line=span[2], start_column=span[3], end_line=span[4], end_column=span[5],
        manner=Manner(request.manner),
    )  # fmt: skip
    how = Resolution.EXACT if len(request.declarations) == 1 else Resolution.OVERLOAD
    for declaration in request.declarations:
        yield row._replace(relation_kind=RelationKind.REFERENCES, out_id=declaration, resolution=how, manner=None)
    own_doubt = RequestDoubt.UNKNOWN_HOST if request.has_unknown_host else None
    own_doubt = RequestDoubt.UNKNOWN_CLIENT if request.has_unknown_client else own_doubt
    for outcome in placed.outcomes:
        row = row._replace(detail=f"{outcome.method} {outcome.path}")
        if own_doubt is None:
            yield from (row._replace(out_id=route) for route in outcome.routes)
        if (doubt := own_doubt or outcome.doubt) is not None:
            yield row._replace(name=UNDECIDED, resolution=Resolution.DYNAMIC, reason=doubt)


def without_sent_links(rows: list[CodeRelation]) -> list[CodeRelation]:
    """A URL that is made among the arguments of its own request, as in `get(reverse("home"))`, is no further link."""
    spans = defaultdict(list)
    for row in rows:
        if row.manner != Manner.LINK:
            spans[row.in_id, _path_of(row)].append(((row.start_line, row.start_column), (row.end_line, row.end_column)))

    def is_sent(link: CodeRelation) -> bool:
        return any(start < (link.line, link.column) < end for start, end in spans.get((link.in_id, _path_of(link)), ()))

    return [row for row in rows if row.manner != Manner.LINK or not is_sent(row)]


def _path_of(row: CodeRelation) -> str:
    return (row.detail or "").partition(" ")[2]
