"""Which of the clients' patterns a call fits, and what it then requests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.files import HOLE
from callsite.features.requests.findings import Asked
from callsite.features.requests.given import Traced, spelled_method
from callsite.features.requests.origins import Origin, outside_name
from callsite.features.requests.strings import Strings
from callsite.features.requests.tracer import Tracer
from callsite.graph import urls
from callsite.models.clients import Call, Client, Request, url_of_name
from callsite.models.model import Model
from callsite.models.patterns import VERB, Arg
from callsite.resolve import calls, hierarchy
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Outside, Value, is_ours, is_vague
from callsite.schema.vocabulary import NAME_START, Manner

MAX_CHAINED_CALLS = 8


class _Rule(NamedTuple):
    client: Client
    pattern: Call


class _Made(NamedTuple):
    """A client, as it was made."""

    role: str
    bases: tuple[str, ...] = ("",)
    manner: Manner | None = None
    application: str = ""


class _Match(NamedTuple):
    rule: _Rule
    receiver: _Made
    name: str


class Recogniser:
    """For the clients of one family of languages."""

    def __init__(self, w: World, models: Sequence[Model]) -> None:
        self.tracer = Tracer(w, models)
        self._strings = Strings(self.tracer, self._urls_of_call)
        self._functions: dict[str, _Rule] = {}
        self._methods: dict[str, dict[str, _Rule]] = {}
        """By name, and then by the role of the receiver."""
        self._held_as: dict[str, _Rule] = {}
        for client in (client for model in models for client in model.clients()):
            for pattern in client.patterns:
                self._held_as |= dict.fromkeys(pattern.held_as.split(), _Rule(client, pattern))
                if pattern.on is None:
                    self._functions |= dict.fromkeys(client.outside_names(pattern), _Rule(client, pattern))
                for name in pattern.calls.split() if pattern.on else ():
                    self._methods.setdefault(name, {})[pattern.on or ""] = _Rule(client, pattern)

    def start_site(self, holder: Symbol | None = None) -> None:
        self.tracer.start_site(holder)
        self._strings.start_site()

    def given(self, origins: list[Origin]) -> Traced:
        return Traced(self.tracer, self._strings, origins)

    def requests(self, call: Origin) -> list[Asked]:
        """Returns what a call requests of this project. That is nothing for a call that is no client's."""
        matches = self._matches(call, MAX_CHAINED_CALLS)
        if not matches:
            return self._of_unknown_client(call)
        found = [as_asked(request) for match in matches for request in self._requests(call, match)]
        return [each for each in dict.fromkeys(found) if each.paths]

    def _of_unknown_client(self, call: Origin) -> list[Asked]:
        """A call such as `client.get("/users")` may be a request, if nothing is known of its receiver."""
        unfilled, self.tracer.unfilled = self.tracer.unfilled, set()
        given = self.given([call])
        name = given.called_name()
        rules = [rule for rule in self._methods.get(name, {}).values() if rule.pattern.url]
        receivers = given.receiver() if rules else None
        if not receivers or not all(map(is_vague, receivers.values())) or self.is_given_function(call):
            self.tracer.unfilled = set()
            return []
        requests = self._requests(call, _Match(rules[0], _Made("", manner=Manner.SENT), name))
        requests = [each for each in requests if each.urls and all(map(_looks_like_path, each.urls))]
        self.tracer.unfilled = self.tracer.unfilled | unfilled if requests else set()
        return [asked._replace(has_unknown_client=True) for asked in map(as_asked, requests) if asked.paths]

    def is_given_function(self, call: Origin) -> bool:
        """Such a call declares a route more likely than it requests one."""
        last = self.tracer.arguments(call)[0][1:][-1:]
        return any(each.is_function for argument in last for each in self.given(self.tracer.follow(argument)).symbols())

    def _matches(self, call: Origin, depth: int) -> list[_Match]:
        if (invocation := call.call) is None or not depth:
            return []
        callee = invocation.callee
        if isinstance(callee, (x.Member, x.Extended)) and callee.name in self._methods:
            if found := self._method_matches(self.tracer.follow(call.inner(callee.owner)), callee.name, depth):
                return found
        if "." in self._methods and self._calls_instance(call, callee):
            return self._method_matches(self.tracer.callees(call), ".", depth)
        names = self.tracer.called_names(call)
        if found := [each for name in names for each in self._named_matches(name)]:
            return found
        # A field may hold what a library's function returned, which is then named after that call.
        if type(callee) is x.Member and names and not any(name.endswith("()") for name in names):
            return []
        callees = self.tracer.callees(call)
        found = self._method_matches(callees, ".", depth) if "." in self._methods else []
        for each in callees if not found else ():  # it may be held in a variable, or have been passed in
            if type(each.expr) is x.Member and each.receiver and each.expr.name in self._methods:
                found += self._method_matches([each.receiver], each.expr.name, depth)
            found += [] if found else self._named_matches(outside_name(each.named))
        return found

    def _calls_instance(self, call: Origin, callee: x.Expr) -> bool:
        """Whether it calls a client itself. That goes by the name of its class, as a call that makes one does."""
        return any(
            (type(each) is Instance or (type(each) is Outside and each.is_instance))
            and self._of_class(outside_name(each))
            for each in calls.callees(self.tracer.w, call.unit, callee)
        )

    def _method_matches(self, receivers: list[Origin], name: str, depth: int) -> list[_Match]:
        rules = self._methods[name]
        clients = dict.fromkeys(made for each in receivers for made in self._clients(each, depth - 1))
        return [_Match(rules[made.role], made, name) for made in clients if made.role in rules]

    def _named_matches(self, name: str) -> list[_Match]:
        """A name is that of a function, or that of a method after the name of its class."""
        name = name.replace(".default", "")
        owner, _, last = name.rpartition(".")
        if (rule := self._functions.get(name)) is not None:
            return [_Match(rule, _Made(""), last)]
        made = self._of_class(owner)
        rule = self._methods.get(last, {}).get(made.role) if made else None
        return [_Match(rule, made, last)] if made and rule else []

    def _of_class(self, name: str) -> _Made | None:
        """Returns the client that a value of this name or class is, when we did not see it being made."""
        rule = self._functions.get(name.replace(".default", ""))
        return None if rule is None else self._unseen(rule)

    def _unseen(self, rule: _Rule) -> _Made | None:
        if rule.pattern.makes is None:
            return None
        manner, base = rule.pattern.manner or rule.client.manner, rule.pattern.base
        unseen = "" if base is None or manner == Manner.IN_PROCESS else HOLE
        return _Made(rule.pattern.makes, (base if isinstance(base, str) else unseen,), manner)

    def _clients(self, origin: Origin, depth: int) -> list[_Made]:
        if matches := self._matches(origin, depth):
            return [self._made(origin, match) for match in matches if match.rule.pattern.makes]
        if made := self._of_class(outside_name(origin.named)):
            return [made]
        names = [name for value in self.tracer.values(origin) for name in self._class_names(value)]
        if found := [made for name in names if (made := self._of_class(name))]:
            return found[:1]
        if (rule := self._rule_by_name(origin)) and (made := self._unseen(rule)):
            return [made]
        if origin.call and depth and type(origin.call.callee) is x.Member:
            # What a client's other methods return is the client, as in `client.withToken(token).get("/")`.
            return [made for each in self.given([origin]).receiver().origins for made in self._clients(each, depth - 1)]
        return []

    def _rule_by_name(self, origin: Origin) -> _Rule | None:
        """Returns what makes the client that a parameter or a member of no known class is named after."""
        expr = origin.expr
        if type(expr) is x.Member:
            rule = self._held_as.get(expr.name) or self._held_as.get(f".{expr.name}")
        elif type(expr) is x.ParameterValue:
            rule = self._held_as.get(origin.unit.definitions[expr.function].parameters[expr.position].name)
        else:
            return None
        return rule if rule and not any(map(is_ours, self.tracer.values(origin))) else None

    def _class_names(self, value: Value) -> Iterator[str]:
        yield outside_name(value)
        if type(value) is Instance:
            w = self.tracer.w
            yield from map(outside_name, hierarchy.ancestors(w, value.cls))
            # A trait or a mixin runs as a part of the classes that use it.
            for user in hierarchy.subclasses(w, value.cls) if value.is_self else ():
                yield from map(outside_name, hierarchy.ancestors(w, user.cls) if type(user) is Instance else ())

    def _made(self, call: Origin, match: _Match) -> _Made:
        (client, pattern), receiver = match.rule, match.receiver
        place, given = pattern.application, self.given([call])
        application = given.argument(place) if isinstance(place, Arg) else place(given) if place else None
        manner = Manner.IN_PROCESS if application else pattern.manner or receiver.manner or client.manner
        paths = (
            {unit.path for unit, expr in application.written() if type(expr) in (x.Call, x.New)} if application else ()
        )
        path = min(paths) if len(paths) == 1 else receiver.application
        return _Made(pattern.makes or "", self._bases(call, match), manner, path)

    def _bases(self, call: Origin, match: _Match) -> tuple[str, ...]:
        base = match.rule.pattern.base
        if isinstance(base, Arg):
            return tuple(self.given([call]).argument(base).texts()) or match.receiver.bases
        if callable(base):
            return tuple(base(self.given([call]))) or match.receiver.bases
        return match.receiver.bases if base is None else (base,)

    def _requests(self, call: Origin, match: _Match) -> list[Request]:
        (client, pattern), given = match.rule, self.given([call])
        if pattern.read is not None:
            requests = list(pattern.read(given))
        elif pattern.url is not None:
            requests = [Request(given.argument(pattern.url).texts(), self._methods_of(given, match))]
        elif pattern.route_name is not None:
            names = given.argument(pattern.route_name).texts()
            requests = [Request([url_of_name(name) for name in names], self._methods_of(given, match))]
        else:
            return []
        bases = self._bases(call, match)
        return [
            request._replace(
                urls=[urls.under_base(base, url) for base in bases for url in request.urls],
                manner=request.manner or pattern.manner or match.receiver.manner or client.manner,
                application=request.application or match.receiver.application,
                leads_to_pages=client.leads_to_pages,
            )
            for request in requests
        ]

    def _methods_of(self, call: Traced, match: _Match) -> list[str]:
        pattern = match.rule.pattern
        if isinstance(pattern.method, Arg):
            return call.argument(pattern.method).methods(pattern.default_method)
        return [spelled_method(match.name) if pattern.method == VERB else pattern.method or pattern.default_method]

    def _urls_of_call(self, call: Origin) -> list[str] | None:
        unfilled = set(self.tracer.unfilled)
        matches = [each for each in self._matches(call, MAX_CHAINED_CALLS) if each.rule.pattern.gives_url]
        self.tracer.unfilled = unfilled
        return [url for match in matches for request in self._requests(call, match) for url in request.urls] or None


def as_asked(request: Request) -> Asked:
    """Keeps the paths of those of a request's URLs that may be this project's."""
    is_in_process = request.manner == Manner.IN_PROCESS
    paths = [urls.path_of(url, is_any_host_ours=is_in_process) for url in request.urls]
    kept = tuple(dict.fromkeys(path.encode(errors="replace").decode() for path in paths if path))
    asked = Asked(kept, tuple(request.methods), (request.manner or Manner.SENT).value, request.application)
    asked = asked._replace(leads_to_pages=request.leads_to_pages)
    asked = asked._replace(
        has_unknown_client=request.has_unknown_client,
        is_literal=request.is_literal,
        declarations=tuple(each.id for each in request.declarations),
    )
    return asked._replace(has_unknown_host=not is_in_process and any(map(urls.names_a_service, request.urls)))


def _looks_like_path(url: str) -> bool:
    return url.lstrip(HOLE).startswith(("/", NAME_START)) and not urls.is_unknown(url)
