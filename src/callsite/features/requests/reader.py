"""Reads the requests of one file: its own, or those that it makes through one chain of wrappers."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, Site, Use
from callsite.features.entrypoints.origins import symbol_of
from callsite.features.entrypoints.program import FileCalls, Program
from callsite.features.entrypoints.traced import FileTracer
from callsite.features.requests.findings import Asked, Finding, Link
from callsite.features.requests.origins import Origin
from callsite.features.requests.recogniser import Recogniser, as_asked
from callsite.models.catalogue import models_of
from callsite.models.clients import Given
from callsite.models.model import Model
from callsite.models.patterns import ANY_METHOD
from callsite.resolve import hierarchy
from callsite.resolve.memo import LIMITS
from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Instance
from callsite.schema.keys import file_key, object_id
from callsite.schema.vocabulary import Manner

_UNKNOWN = Asked((HOLE,), (ANY_METHOD,), Manner.SENT.value)


class Reader:
    def __init__(self, program: Program) -> None:
        self._program, self._w = program, program.world
        self._recognisers: dict[str, Recogniser] = {}

    def _recogniser(self, family: str) -> Recogniser:
        if family not in self._recognisers:
            self._recognisers[family] = Recogniser(self._w, models_of(family))
        return self._recognisers[family]

    def calls(
        self, path: str, positions: Iterable[tuple[int, int]], chain: Sequence[Link], *, are_guessed: bool = False
    ) -> Iterator[Finding]:
        """Yields what the calls at these lines and columns request. `chain` leads from them to the client's call.

        Calls that `are_guessed` only have the name of the chain's first wrapper.
        """
        if (file := self._program.file(path)) is None:
            return
        wanted = {file.body.line_starts[line - 1] + column - 1 for line, column in positions}
        recogniser = self._recogniser(file.unit.language.family)
        for index, site in enumerate(file.body.sites):
            if site.name_start not in wanted or (call := site.call or _call_by_taker(file, site)) is None:
                continue
            source = file.unit.symbol(site.enclosing)
            recogniser.start_site(source)
            try:
                if are_guessed and recogniser.is_given_function(Origin(file.unit, call)):
                    continue
                requests = self._requests(recogniser, Origin(file.unit, call), chain)
                wrapper = _wrapper(source, recogniser.tracer.unfilled) if requests else None
                ids = self._ids_of(wrapper) if wrapper else ()
            except LIMITS:
                requests, wrapper, ids = [_UNKNOWN], None, ()
            if wrapper and not chain and _only_extends_client(wrapper, call, requests):
                requests = []
            if requests or chain or wrapper:
                key = wrapper.definition.key if wrapper else ""
                yield Finding(source.id, file.place(site), tuple(requests), key, ids, index)

    def _requests(self, recogniser: Recogniser, call: Origin, chain: Sequence[Link]) -> list[Asked]:
        """Reads the client's call, with the parameters of each wrapper filled by the call before it."""
        tracer, is_certain = recogniser.tracer, True
        for link in chain:
            file = self._program.file(link.path)
            function = self._w.symbol_at(link.path, link.wrapper)
            assert file is not None and function is not None
            unfilled = set(tracer.unfilled)
            callees = {symbol_of(each.named): each for each in tracer.callees(call)}
            tracer.unfilled = unfilled  # only what the request rests on counts
            is_certain &= not any(_is_rival(each, function) for each in callees if each)
            frame = tracer.enter(callees.get(function) or Origin(file.unit, x.ANYTHING), function, call)
            site = file.body.sites[link.site]
            call = Origin(file.unit, site.call or _call_by_taker(file, site) or x.ANYTHING, frame)
        return [each._replace(is_certain=is_certain) for each in recogniser.requests(call)]

    def _ids_of(self, function: Symbol) -> tuple[int, ...]:
        """A call is bound to a function, a variable that holds it, its class, or a method that it overrides."""
        unit, parent = function.unit, function.parent
        found = [function, parent] if function.flags & Flag.CONSTRUCTOR else [function]
        if function.is_nested:
            made = x.Defined(function.definition.index)
            holders = [each for each in unit.definitions if each.kind in DATA_KINDS and _holds(each.value, made)]
            found += [unit.symbol(each.index) for each in holders]
        if parent.is_class and not function.flags & Flag.CONSTRUCTOR:
            ancestors = [each.cls for each in hierarchy.ancestors(self._w, parent) if type(each) is Instance]
            found += [member for each in ancestors for member in self._w.own_members(each, function.name)]
        return tuple(sorted({each.id for each in found if each.is_in_graph}))

    def of_methods(self, path: str, positions: Iterable[tuple[int, int]], model: Model) -> Iterator[Finding]:
        """Yields what the sites at these lines and columns request, as methods of a model's generated clients."""
        if (file := self._program.file(path)) is None:
            return
        sites = [site for each in positions for site in file.at(*each) if site.use in (Use.CALL, Use.READ)]
        for request in model.requests_of_methods(FileTracer(self._program, file, sites)):
            if isinstance(site := request.at, Site):
                yield Finding(file.unit.symbol(site.enclosing).id, file.place(site), (as_asked(request),))

    def of_models(self, path: str, text: str, models: Sequence[tuple[str, Model]]) -> Iterator[Finding]:
        """Yields the requests that models read from a whole file. Each model comes after its family of languages."""
        models = [each for each in models if any(mark in text for mark in each[1].request_marks or ("",))]
        calls = self._program.file(path) if models else None
        for family, model in models:
            file = _RequestingFile(self._recogniser(family), path, text, calls)
            try:
                requests = list(model.requests_in(file))
            except LIMITS:
                continue
            for request in requests:
                if request.at is not None and (asked := as_asked(request)).paths:
                    yield file.finding(request.at, asked)


class _RequestingFile:
    """It implements `models.clients.RequestingFile`."""

    def __init__(self, recogniser: Recogniser, path: str, text: str, calls: FileCalls | None) -> None:
        self._recogniser, self._calls = recogniser, calls
        self.w, self.path, self.text = recogniser.tracer.w, path, text
        self.unit: Unit | None = calls.unit if calls else None
        self.body = calls.body if calls else None
        self._line_starts: list[int] = []

    def trace(self, expr: Expr) -> Given:
        self._recogniser.start_site()
        return self._recogniser.given(self._recogniser.tracer.follow(Origin(self.unit, expr)) if self.unit else [])

    def finding(self, at: Site | tuple[int, int], asked: Asked) -> Finding:
        if isinstance(at, Site):
            assert self._calls is not None
            return Finding(self._calls.unit.symbol(at.enclosing).id, self._calls.place(at), (asked,))
        start, end = map(self._position, at)
        token = self.text[at[0] : at[1]].partition("\n")[0]
        return Finding(object_id(file_key(self.path)), (self.path, token, *start, *start, *end), (asked,))

    def _position(self, offset: int) -> tuple[int, int]:
        if not self._line_starts:
            self._line_starts = [0, *(index + 1 for index, char in enumerate(self.text) if char == "\n")]
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


def _call_by_taker(file: FileCalls, site: Site) -> x.Call | None:
    """A wrapper that is an argument of a call may be called by what takes it, with anything."""
    slots = file.unit.slots
    for other in file.body.sites:
        if other.start < site.start < other.end and (call := other.call):
            if any(site.expr in (each, type(each) is x.Local and slots[each.slot]) for each in call.arguments):
                return x.Call(site.expr, (x.Spread(x.ANYTHING),), (), ())
    return None


def _only_extends_client(method: Symbol, call: x.Invocation, requests: list[Asked]) -> bool:
    """Whether an override hands its URL on to the client's own method. Its callers make the requests, and not it."""
    callee = call.callee
    is_extension = type(callee) is x.Member and type(callee.owner) is x.Super and callee.name == method.name
    return is_extension and all(each.paths == (HOLE,) for each in requests)


def _is_rival(callee: Symbol, function: Symbol) -> bool:
    """Whether a call may run this callee in the place of the function. A declaration without code cannot run."""
    is_same = (callee.parent, callee.name) == (function.parent, function.name) or callee is function.parent
    return not (is_same or callee.is_class or callee.flags & Flag.ABSTRACT or callee.parent.kind == Kind.INTERFACE)


def _holds(value: Expr | None, function: x.Defined) -> bool:
    return value == function or (type(value) is x.Call and function in value.arguments)


def _wrapper(holder: Symbol, unfilled: set[Symbol]) -> Symbol | None:
    """Returns the innermost function around a site whose callers fill what the request rests on.

    A method's callers also say which instance it runs on, and so what its constructor was given.
    """
    rests_on_instance = any(each.flags & Flag.CONSTRUCTOR for each in unfilled)
    while holder.definition.index:
        if holder in unfilled or (rests_on_instance and holder.is_function and holder.parent.is_class):
            return holder
        holder = holder.parent
    return None
