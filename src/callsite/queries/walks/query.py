"""A breadth-first walk made of `steps`, and the walk of `impact` from code to what depends on it."""

from __future__ import annotations

from callsite.graph.nodes import BASE_RELATIONS, CALL_RELATIONS, CLASS_KINDS, FUNCTION_KINDS, USE_RELATIONS, reaches
from callsite.graph.request_steps import is_form, is_link, requesters
from callsite.graph.sites import cap, in_order, listing, open_rows, site_row
from callsite.graph.steps import ENTRY_KINDS, Step, Stepper
from callsite.queries.neighbours.query import whole
from callsite.queries.walks.options import from_options, is_option
from callsite.queries.walks.wrappers import held_by_variables, without_siblings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping, Sequence

    from callsite.graph.reads import Edge, Node, Reads
    from callsite.queries.walks.results import Reached, Walk

DEPENDING = (*CALL_RELATIONS, "references", *BASE_RELATIONS)


class Walker:
    """Keeps, for each named thing, the first step that came to it. Twins count as one, by their selector.

    A walk's depth holds for each program by itself: past a request, the steps are counted anew.
    """

    def __init__(self, stepper: Stepper, main: Node, start: Mapping[Node, Node], no_tests: bool) -> None:
        """`start` gives for each node the root under which the first steps from it are shown."""
        self.reads = stepper.reads
        self.stepper = stepper
        self.main = main
        self.level = list(start)
        self.start = start
        self.visited = set(start)
        self.no_tests = no_tests
        self.found: dict[str, tuple[int, Step]] = {}
        self.shown_as: dict[int, Node] = {}
        """What stands for a closure, by its id, where that is not the named thing around it."""
        self._rounds = 0
        self._counted: dict[Node, int] = {}
        """How many steps lie between a node and the start, or the last route on the way."""
        self._beyond: set[str] = set()

    def next_steps(self, steps_from: Callable[[Sequence[Node]], list[Step]], depth: int) -> list[Step]:
        """Returns the steps from the level. The undecided sites that lie past the depth are not kept."""
        rim = {node for node in self.level if self._counted.get(node, 0) >= depth}
        steps = steps_from([node for node in self.level if node not in rim])
        if rim:
            undecided = dict(self.stepper.undecided)
            steps += steps_from([node for node in self.level if node in rim])
            self.stepper.undecided = undecided
        return steps

    def advance(
        self, steps: list[Step], goes_on: Callable[[Node], bool], depth: int, last: Collection[Step] = ()
    ) -> None:
        """Takes the steps that lie within the depth. The walk does not go on after the `last` ones."""
        named = self.reads.named_enclosers({node.id for step in steps for node in (step.origin, step.reached)})
        named |= self.shown_as
        self._rounds += 1
        self.level = []
        for step in sorted(steps, key=clearest_first):
            reached, origin = named.get(step.reached.id, step.reached), named.get(step.origin.id, step.origin)
            if self.no_tests and reached.is_test:
                continue
            if (count := self._count_after(step)) > depth:
                if reached not in self.start:
                    self._beyond.add(reached.selector)
                continue
            if reached not in self.start and reached.selector not in self.found:
                parent = origin if origin.selector in self.found else self.start.get(step.origin, self.main)
                self.found[reached.selector] = self._rounds, Step(parent, reached, step.edge, step.through)
            if step in last:
                continue
            for node in (step.reached, reached):
                if node not in self.visited and goes_on(node):
                    self.visited.add(node)
                    self._counted[node] = count
                    self.level.append(node)

    def _count_after(self, step: Step) -> int:
        """An entry point is only a name for its handler, and an option is a part of its function. Neither counts."""
        if step.reached.kind == "route":
            return 0
        is_holder = step.reached.id == step.origin.parent and is_option(step.origin)
        return self._counted.get(step.origin, 0) + (step.reached.kind not in ENTRY_KINDS and not is_holder)

    def is_full(self, limit: int | None) -> bool:
        own = sum(not (step.reached.is_test or step.reached.is_outside) for _, step in self.found.values())
        return own > cap(limit)

    def leaves_tests(self, node: Node) -> bool:
        """From production code, a walk ends at a test: what lies beyond it is no part of the program."""
        return self.main.is_test or not node.is_test

    def answer(self, depth: int, limit: int | None, undecided: list[Edge]) -> Walk:
        rows = list(self.found.values())
        rows.sort(key=lambda row: (not self.leaves_tests(row[1].reached), row[1].reached.is_outside, row[0]))
        return {
            "symbol": self.main.described(),
            "depth": depth,
            "results": [reached_row(self.reads, step, at) for at, step in rows[: cap(limit)]],
            **listing(len(rows), limit, len(self.stepper.undecided)),
            "deeper": len(self._beyond - self.found.keys()),
            "undecided": open_rows(self.reads, undecided[: cap(limit)]),
            "undecided_total": len(undecided),
            "may_be_live": [],
            "sections": [],
        }


def clearest_first(step: Step) -> tuple[object, ...]:
    edge = step.edge
    return edge.resolution == "heuristic", step.through is not None, not edge.is_call, edge.site, step.reached.order


def reached_row(reads: Reads, step: Step, depth: int) -> Reached:
    encloser = reads.named_enclosers([step.edge.source]).get(step.edge.source)
    site = site_row(reads, step.edge, encloser, step.through)
    return {**step.reached.described(), "parent": step.origin.selector, "depth": depth, "site": site}


def starts_of(reads: Reads, subject: Sequence[Node]) -> list[Node]:
    """What changes when the subject does."""
    return whole(reads, subject) if subject[0].is_place or subject[0].symbol_kind in CLASS_KINDS else list(subject)


def impact(reads: Reads, subject: Sequence[Node], *, depth: int, floor: str, limit: int | None, no_tests: bool) -> Walk:
    reads.prepare("entries")
    main, stepper, start = subject[0], Stepper(reads, floor), starts_of(reads, subject)
    walker = Walker(stepper, main, dict.fromkeys(start, main), no_tests)
    first = stepper.dependents(start, USE_RELATIONS if main.is_place else DEPENDING)
    answer = spread(walker, first, overriding(stepper, subject), depth, limit)
    if main.kind == "symbol" and main.path and all(step.reached.is_test for step in first):
        from callsite.graph.exposure.relation import reasons, users

        answer["may_be_live"] = reasons(users(reads, subject))
    return answer


def spread(walker: Walker, first: list[Step], overrides: list[Step], depth: int, limit: int | None) -> Walk:
    """Goes on from the first dependents to theirs."""
    stepper = walker.stepper

    def goes_on(node: Node) -> bool:
        # A document that depends on code is a template, and what renders it depends on that code too.
        return node.kind in ("symbol", "document", "route") and walker.leaves_tests(node)

    read = {node.name for node in walker.start if node.symbol_kind not in FUNCTION_KINDS}
    # A link depends on a route's path, and so on nothing that the route runs.
    first = first + requesters(stepper, walker.start, links=True) + from_options(walker.reads, walker.start)
    requesters(stepper, (step.reached for step in first))  # for the undecided requests of the routes that it handles
    met = (site for site in stepper.undecided.values() if site.is_call or site.manner or site.name in read)
    undecided = in_order(walker.reads, met, no_tests=walker.no_tests)

    def dependents(nodes: Sequence[Node]) -> list[Step]:
        code = [node for node in nodes if node.kind != "route"]
        return stepper.dependents(code, DEPENDING) + from_options(walker.reads, code) + requesters(stepper, nodes)

    def advance(steps: list[Step], last: Sequence[Step] = ()) -> None:
        steps, closures = held_by_variables(walker.reads, _without_registrations(steps))
        walker.shown_as |= closures
        steps, ends = without_siblings(stepper, steps)
        # The page that holds a link or a form does not show what the route answers.
        ends.update(step for step in steps if is_link(step.edge) or is_form(step.edge))
        walker.advance([*steps, *last], goes_on, depth, {*ends, *last})

    # An override has to follow a change of signature, but its own callers do not depend on what it overrides.
    advance(first, overrides)
    while walker.level and not walker.is_full(limit):
        advance(walker.next_steps(dependents, depth))
    return walker.answer(depth, limit, undecided)


def _without_registrations(steps: list[Step]) -> list[Step]:
    """Leaves out the top-level sites that make a function an entry point's handler, since the entry point says more."""
    declared = {(step.origin, step.edge.path) for step in steps if step.reached.kind in ENTRY_KINDS}
    return [
        step
        for step in steps
        if not (step.reached.is_place and step.edge.kind == "references" and (step.origin, step.edge.path) in declared)
    ]


def overriding(stepper: Stepper, subject: Sequence[Node]) -> list[Step]:
    bases = {node.id: node for node in subject if not node.is_constructor}
    edges = stepper.reads.relations_to(bases, ["overrides"])
    members = stepper.reads.objects(edge.source for edge in edges if reaches(edge.confidence, stepper.floor))
    return [Step(bases[edge.target], members[edge.source], edge) for edge in edges if edge.source in members]
