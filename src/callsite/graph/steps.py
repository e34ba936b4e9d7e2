"""One step through the graph in either direction, with dispatch, constructors, properties and closures followed."""

from __future__ import annotations

from callsite.graph.families import family_of_site
from callsite.graph.hierarchy import Dispatch, is_common
from callsite.graph.nodes import (
    CALL_RELATIONS,
    DATA_KINDS,
    DEFAULT_FLOOR,
    FUNCTION_KINDS,
    HANDLER_RELATIONS,
    reaches,
)
from callsite.schema.flags import Flag
from callsite.schema.vocabulary import OpenReason

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from callsite.graph.reads import Edge, Node, Reads

MAX_NAMESAKES = 32
"""A name that more symbols have is no hint at any of them."""
MAX_CALLBACKS = 2
"""A site that is handed more functions serves many callers, and runs for each only what that one gave it."""
ENTRY_KINDS = ("command", "route", "task", "tool")


class Step:
    """A site leads from `origin` to `reached`. `through` is the overridden member that the site names."""

    __slots__ = ("edge", "origin", "reached", "through")

    def __init__(self, origin: Node, reached: Node, edge: Edge, through: Node | None = None) -> None:
        self.origin = origin
        self.reached = reached
        self.edge = edge
        self.through = through

    @property
    def is_backward_callback(self) -> bool:
        if self.origin.is_constructor or self.reached.symbol_kind == "variable":
            return False
        return self.through is None and self.edge.is_callback_to(self.origin)


class StandIn:
    """A target whose sites count for `origin`: itself, a member that it overrides, or a class that it constructs."""

    __slots__ = ("origin", "target")

    def __init__(self, origin: Node, target: Node) -> None:
        self.origin = origin
        self.target = target

    @property
    def constructs(self) -> bool:
        return self.origin.is_constructor and self.target != self.origin

    @property
    def through(self) -> Node | None:
        return None if self.target == self.origin or self.constructs else self.target


def running_kinds(node: Node) -> tuple[str, ...]:
    """The relations that run this, or for data, that use it."""
    return (*CALL_RELATIONS, "references") if node.symbol_kind in DATA_KINDS else CALL_RELATIONS


def _is_in_decorator(edge: Edge, function: Node) -> bool:
    return function.symbol_kind in FUNCTION_KINDS and edge.source == function.id and edge.line < function.line


def _may_run_code(step: Step) -> bool:
    """Whether a step may lead to code that runs. In a decorator, only a call into the project counts."""
    if _is_in_decorator(step.edge, step.origin):
        return step.edge.is_call and not step.reached.is_outside
    return step.edge.is_call or step.reached.symbol_kind in (*FUNCTION_KINDS, "property")


class Stepper:
    """Takes steps at one confidence floor, and keeps the sites that it met and could not follow."""

    def __init__(self, reads: Reads, floor: str = DEFAULT_FLOOR) -> None:
        self.reads = reads
        self.floor = floor
        self.dispatch = Dispatch(reads)
        self.undecided: dict[tuple[str, int, int], Edge] = {}
        self._parameter_sites: dict[int, set[tuple[str, int, int]]] = {}

    @property
    def guesses(self) -> bool:
        return reaches("same_module", self.floor)

    def stand_ins(self, nodes: Sequence[Node]) -> list[StandIn]:
        self.dispatch.look_above(nodes)
        found = [StandIn(node, node) for node in nodes]
        for node in nodes:
            if node.is_constructor:
                # A call of a base's constructor names the one that it means.
                found += (StandIn(node, owner) for owner in self.dispatch.constructed_by([node]))
            else:
                found += (StandIn(node, base) for base in self.dispatch.overridden(node))
                found += (StandIn(node, body) for body in self._implementations(node))
        return found

    def _implementations(self, member: Node) -> list[Node]:
        """The bodies of a trait's required method. Having no name of their own, they are called by the trait's."""
        is_required = member.symbol_kind == "method" and not member.is_outside and member.flags & Flag.ABSTRACT
        if not is_required or not member.conventions.implements_in_blocks:
            return []
        return list(self.reads.objects(self.dispatch.members.below([member.id])).values())

    def incoming(self, stand_ins: Sequence[StandIn], kinds: Sequence[str]) -> list[tuple[Edge, StandIn]]:
        """The sites that lead to these, at or above the floor."""
        by_target: dict[int, list[StandIn]] = {}
        for stand_in in stand_ins:
            by_target.setdefault(stand_in.target.id, []).append(stand_in)
        edges = self.reads.relations_to(by_target, kinds)
        self.reads.objects({edge.source for edge in edges})
        found, settled = [], set()
        for edge in edges:
            for stand_in in by_target[edge.target]:
                if not self._counts(edge, stand_in):
                    continue
                if self._is_far_fetched(edge, stand_in):
                    self.undecided.setdefault(edge.site, edge.doubted(f"names {stand_in.target.qualified_name}"))
                elif reaches(edge.confidence, self.floor):
                    found.append((edge, stand_in))
                    settled.add(edge.site)
                else:
                    self.undecided.setdefault(edge.site, edge)
        found += self._guessed_incoming(stand_ins, kinds, settled)
        for edge, _ in found:
            self.undecided.pop(edge.site, None)
        return found

    def _counts(self, edge: Edge, stand_in: StandIn) -> bool:
        if stand_in.constructs:
            return edge.is_call
        return stand_in.through is None or (edge.kind != "imports" and self.dispatch.may_run(edge, stand_in.origin))

    def _is_far_fetched(self, edge: Edge, stand_in: StandIn) -> bool:
        """Nearly every call of `dict.get` or `toString` is on something other than the class that overrides it."""
        is_everyones = stand_in.through is not None and is_common(stand_in.through)
        return is_everyones and self.floor != "fuzzy_name" and not self.dispatch.is_on_itself(edge)

    def _guessed_incoming(
        self, stand_ins: Sequence[StandIn], kinds: Sequence[str], settled: set[tuple[str, int, int]]
    ) -> Iterator[tuple[Edge, StandIn]]:
        by_name: dict[tuple[str | None, str], list[StandIn]] = {}
        for stand_in in stand_ins:
            if stand_in.through is None and stand_in.target.kind == "symbol":
                by_name.setdefault((stand_in.target.family, stand_in.target.name), []).append(stand_in)
        for site in self.reads.open_named({name for _, name in by_name}):
            if site.kind not in kinds or site.site in settled:
                continue
            for stand_in in by_name.get((family_of_site(self.reads, site), site.name), ()):
                if stand_in.constructs and not site.is_call:
                    continue
                guess = site.guessed_as(stand_in.target)
                if reaches(guess.confidence, self.floor):
                    yield guess, stand_in
                else:
                    self.undecided[site.site] = site

    def dependents(self, nodes: Sequence[Node], kinds: Sequence[str]) -> list[Step]:
        """What has a site that leads to one of these. `reached` may be anonymous."""
        stand_ins = self.stand_ins(nodes)
        found = self.incoming(stand_ins, kinds)
        sources = self.reads.objects({edge.source for edge, _ in found})
        steps = [
            Step(stand_in.origin, sources[edge.source], edge, stand_in.through)
            for edge, stand_in in found
            if edge.source in sources
        ]
        return steps + self._handled(nodes, from_entry=False) + self._handled_through_interfaces(stand_ins)

    def routes_of(self, handlers: Sequence[Node]) -> list[Node]:
        """The routes that run these, also through an interface's method."""
        steps = self._handled(handlers, from_entry=False) + self._handled_through_interfaces(self.stand_ins(handlers))
        return list(dict.fromkeys(step.reached for step in steps if step.reached.kind == "route"))

    def _handled_through_interfaces(self, stand_ins: Sequence[StandIn]) -> list[Step]:
        """An entry point whose handler is an interface's method runs the methods that implement it."""
        required = [each for each in stand_ins if each.through is not None and self._is_required(each.through)]
        entries: dict[int, list[Step]] = {}
        for step in self._handled([each.target for each in required], from_entry=False) if required else ():
            entries.setdefault(step.origin.id, []).append(step)
        return [
            Step(each.origin, step.reached, step.edge, each.through)
            for each in required
            for step in entries.get(each.target.id, ())
        ]

    def is_one_of_several_given(self, step: Step) -> bool:
        """Whether it leads back from one of several plain functions that are given for a member, as for a prop."""
        if step.through is None or step.origin.symbol_kind != "function" or not self._is_required(step.through):
            return False
        return len(self.dispatch.members.below([step.through.id])) > 1

    def calls_parameter(self, call: Edge, caller: Node) -> bool:
        """Whether a plain function calls what it, or a function around it, is handed. A method may call its state."""
        if caller.symbol_kind != "function":
            return False
        if caller.id not in self._parameter_sites:
            sites = self.reads.open_from([caller.id])
            self._parameter_sites[caller.id] = {site.site for site in sites if site.reason == OpenReason.PARAMETER}
        return call.site in self._parameter_sites[caller.id]

    def _is_required(self, member: Node) -> bool:
        owner = self.reads.object(member.parent)
        return owner is not None and owner.symbol_kind == "interface"

    def _handled(self, nodes: Sequence[Node], *, from_entry: bool) -> list[Step]:
        """Returns the steps between entry points and their handlers."""
        origins = {node.id: node for node in nodes if (node.kind in ENTRY_KINDS) == from_entry}
        edges = self.reads.relations_from(origins, HANDLER_RELATIONS) + self.reads.relations_to(
            origins, HANDLER_RELATIONS
        )
        ends = [(edge.source, edge.target) if edge.source in origins else (edge.target, edge.source) for edge in edges]
        others = self.reads.objects(other for _, other in ends)
        return [
            Step(origins[own], others[other], edge)
            for edge, (own, other) in zip(edges, ends, strict=True)
            if other in others and reaches(edge.confidence, self.floor)
        ]

    def bodies(self, nodes: Iterable[Node]) -> dict[int, Node]:
        """The ids that hold each node's own sites: itself, and the anonymous functions in it."""
        owners = {node.id: node for node in nodes}
        level = list(owners)
        while level:
            inner = [child for child in self.reads.children(level) if child.is_anonymous and child.id not in owners]
            owners.update((child.id, owners[child.parent]) for child in inner if child.parent is not None)
            level = [child.id for child in inner]
        return owners

    def outgoing(self, owners: dict[int, Node], kinds: Sequence[str]) -> list[Step]:
        """The targets of the sites in these `bodies`, as they are bound, at or above the floor."""
        edges = self.reads.relations_from(owners, kinds)
        self.undecided.update((edge.site, edge) for edge in edges if edge.is_call and not self._sure(edge))
        edges = [edge for edge in edges if self._sure(edge)]
        open_sites = [site for site in self.reads.open_from(owners) if site.is_call]
        guessed = self._guessed_outgoing(open_sites, edges) if self.guesses else []
        answered = {edge.site for edge in guessed}
        self.undecided.update((site.site, site) for site in open_sites if site.site not in answered)
        targets = self.reads.objects({edge.target for edge in edges + guessed})
        return [
            Step(owners[edge.source], targets[edge.target], edge) for edge in edges + guessed if edge.target in targets
        ]

    def _sure(self, edge: Edge) -> bool:
        return reaches(edge.confidence, self.floor)

    def _guessed_outgoing(self, sites: list[Edge], known: list[Edge]) -> list[Edge]:
        namesakes: dict[tuple[str | None, str], list[Node]] = {}
        for node in self.reads.objects_named({site.name for site in sites}):
            if node.symbol_kind in (*FUNCTION_KINDS, "class"):
                namesakes.setdefault((node.family, node.name), []).append(node)
        bound = {(edge.site, edge.target) for edge in known}
        guessed = []
        for site in sites:
            guesses = [
                site.guessed_as(node) for node in namesakes.get((family_of_site(self.reads, site), site.name), ())
            ]
            guesses = [guess for guess in guesses if self._sure(guess) and (guess.site, guess.target) not in bound]
            guessed += guesses if len(guesses) <= MAX_NAMESAKES else []
        return guessed

    def runs(self, nodes: Sequence[Node], *, every_callback: bool = False) -> list[Step]:
        """What these may run next: their calls, the properties that they read, and the functions that they pass on."""
        owners = self.bodies(node for node in nodes if node.kind not in ENTRY_KINDS)
        steps = self.outgoing(owners, (*CALL_RELATIONS, "references"))
        steps = [step for step in steps if _may_run_code(step) and owners.get(step.reached.id) != step.origin]
        steps = steps if every_callback else self._without_others_callbacks(steps)
        constructors = self.dispatch.constructors(
            {step.reached.id for step in steps if step.edge.kind == "instantiates"}
        )
        self.dispatch.members.below(step.reached.id for step in steps)
        found = self._handled(nodes, from_entry=True)
        for step in [each for each in found if self._is_required(each.reached)]:
            bodies = self.reads.objects(self.dispatch.members.below([step.reached.id])).values()
            found += (Step(step.origin, body, step.edge, step.reached) for body in bodies)
        for step in steps:
            ran = constructors.get(step.reached.id) or [step.reached]
            found += (Step(step.origin, node, step.edge) for node in ran)
            if not (step.reached.is_constructor or step.reached.is_outside):
                overrides = self.reads.objects(self.dispatch.members.below([step.reached.id])).values()
                skips_lambdas = len(overrides) > MAX_CALLBACKS and not every_callback
                found += (
                    Step(step.origin, node, step.edge, step.reached)
                    for node in overrides
                    if self.dispatch.may_run(step.edge, node) and not (skips_lambdas and node.is_anonymous)
                )
        return found

    def _without_others_callbacks(self, steps: list[Step]) -> list[Step]:
        """A callback is a step from where it is passed on. The named functions in a table have no such place."""
        by_site: dict[tuple[str, int, int], list[Step]] = {}
        for step in steps:
            if step.edge.is_callback_to(step.reached):
                by_site.setdefault(step.edge.site, []).append(step)
        dropped: set[Step] = set()
        for site, given in by_site.items():
            is_parameter = site in self.undecided and self.undecided[site].reason == OpenReason.PARAMETER
            if len(given) > MAX_CALLBACKS:
                dropped.update(step for step in given if is_parameter or step.reached.is_anonymous)
            else:
                dropped.update(step for step in given if step.reached.is_test and not step.origin.is_test)
        return [step for step in steps if step not in dropped]
