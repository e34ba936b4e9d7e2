"""`impact`, `trace` and `path`: breadth-first walks made of `steps`."""

from __future__ import annotations

from callsite.graph.nodes import BASE_RELATIONS, CALL_RELATIONS, CLASS_KINDS, FUNCTION_KINDS, USE_RELATIONS, reaches
from callsite.graph.sites import cap, in_order, listing, open_rows, site_row
from callsite.graph.steps import ENTRY_KINDS, Step, Stepper
from callsite.queries.neighbours.query import whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

    from callsite.graph.reads import Edge, Node, Reads
    from callsite.queries.walks.results import Paths, Reached, Walk

DEPENDING = (*CALL_RELATIONS, "references", *BASE_RELATIONS)
MAX_PATH_NODES = 50_000


class Walker:
    """Keeps, for each named thing, the first step that came to it. Twins count as one, by their selector."""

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
        self.depth = 0

    def advance(self, steps: list[Step], goes_on: Callable[[Node], bool], last: Collection[Step] = ()) -> None:
        """The walk does not go on after the `last` steps."""
        named = self.reads.named_enclosers({node.id for step in steps for node in (step.origin, step.reached)})
        self.depth += 1
        self.level = []
        for step in sorted(steps, key=_clearest_first):
            reached, origin = named.get(step.reached.id, step.reached), named.get(step.origin.id, step.origin)
            if self.no_tests and reached.is_test:
                continue
            if reached not in self.start and reached.selector not in self.found:
                parent = origin if origin.selector in self.found else self.start.get(step.origin, self.main)
                self.found[reached.selector] = self.depth, Step(parent, reached, step.edge, step.through)
            if step in last:
                continue
            for node in (step.reached, reached):
                if node not in self.visited and goes_on(node):
                    self.visited.add(node)
                    self.level.append(node)

    def is_full(self, limit: int | None) -> bool:
        own = sum(not (step.reached.is_test or step.reached.is_outside) for _, step in self.found.values())
        return own > cap(limit)

    def leaves_tests(self, node: Node) -> bool:
        """From production code, a walk ends at a test: what lies beyond it is no part of the program."""
        return self.main.is_test or not node.is_test

    def answer(self, depth: int, limit: int | None, undecided: list[Edge], hidden: int) -> Walk:
        rows = [row for row in self.found.values() if row[0] <= depth]
        deeper = len(self.found) - len(rows)
        rows.sort(key=lambda row: (not self.leaves_tests(row[1].reached), row[1].reached.is_outside, row[0]))
        return {
            "symbol": self.main.described(),
            "depth": depth,
            "results": [reached_row(self.reads, step, at) for at, step in rows[: cap(limit)]],
            **listing(len(rows), limit, hidden),
            "deeper": deeper,
            "undecided": open_rows(self.reads, undecided[: cap(limit)]),
            "undecided_total": len(undecided),
            "may_be_live": [],
            "sections": [],
        }


def _clearest_first(step: Step) -> tuple[object, ...]:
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
        return node.kind in ("symbol", "document") and walker.leaves_tests(node)

    read = {node.name for node in walker.start if node.symbol_kind not in FUNCTION_KINDS}
    met = (site for site in stepper.undecided.values() if site.is_call or site.name in read)
    undecided = in_order(walker.reads, met, no_tests=walker.no_tests)

    def advance(steps: list[Step], last: Sequence[Step] = ()) -> None:
        # What calls a function that it was handed depends on it, but not for the callers that hand it another.
        handed = {step.origin for step in steps if not step.edge.is_call and step.reached.symbol_kind in FUNCTION_KINDS}
        steps = [step for step in steps if not (step.is_backward_callback and step.origin.is_anonymous)]
        helpers = [step for step in steps if step.is_backward_callback and step.origin in handed]
        # The same holds of a member that is given several. Its other sites are mostly those that give it another.
        given = set(filter(stepper.is_one_of_several_given, steps))
        steps = [step for step in steps if step.edge.is_call or step not in given]
        walker.advance([*steps, *last], goes_on, {*helpers, *given, *last})

    # An override has to follow a change of signature, but its own callers do not depend on what it overrides.
    advance(first, overrides)
    hidden = len(stepper.undecided)
    while walker.level and walker.depth <= depth and not walker.is_full(limit):
        hidden = len(stepper.undecided)
        advance(stepper.dependents(walker.level, DEPENDING))
    return walker.answer(depth, limit, undecided, hidden if walker.depth > depth else len(stepper.undecided))


def overriding(stepper: Stepper, subject: Sequence[Node]) -> list[Step]:
    bases = {node.id: node for node in subject if not node.is_constructor}
    edges = stepper.reads.relations_to(bases, ["overrides"])
    members = stepper.reads.objects(edge.source for edge in edges if reaches(edge.confidence, stepper.floor))
    return [Step(bases[edge.target], members[edge.source], edge) for edge in edges if edge.source in members]


def _running(reads: Reads, subject: Sequence[Node]) -> list[Node]:
    """What runs when the subject does: a file's top level, or all of a class or a folder."""
    main = subject[0]
    nodes = whole(reads, subject) if main.kind == "dir" or main.symbol_kind in CLASS_KINDS else subject
    return list(nodes)


def trace(reads: Reads, subject: Sequence[Node], *, depth: int, floor: str, limit: int | None, no_tests: bool) -> Walk:
    reads.prepare("entries")
    stepper = Stepper(reads, floor)
    walker = Walker(stepper, subject[0], dict.fromkeys(_running(reads, subject), subject[0]), no_tests)
    met: list[Edge] = []
    while walker.level and walker.depth <= depth and not walker.is_full(limit):
        steps = [step for step in stepper.runs(walker.level) if not step.reached.is_builtin]
        if walker.depth < depth:
            met = list(stepper.undecided.values())
        # What is passed as a closure is shown as itself: to name its encloser would say that all of that runs.
        named = [step for step in steps if not step.reached.is_anonymous]
        closures = list({step.reached: step for step in steps if step.reached.is_anonymous}.values())
        for step in closures:
            if step.reached not in walker.visited and walker.leaves_tests(step.reached):
                walker.visited.add(step.reached)
                inner = (one for one in stepper.runs([step.reached]) if not one.reached.is_builtin)
                named += (
                    Step(step.origin, one.reached, one.edge, one.through)
                    for one in inner
                    if not one.reached.is_anonymous
                )
        # A class that handles a request leads on to what its own body names, such as its template.
        views = {step.reached for step in named if step.origin.kind in ENTRY_KINDS and not step.reached.is_outside}
        going_on = {step.reached for step in named if _has_body(step.reached)} | views
        walker.advance(named, {node for node in going_on if walker.leaves_tests(node)}.__contains__)
    return walker.answer(depth, limit, met, len(met))


def _has_body(node: Node) -> bool:
    return not node.is_outside and node.symbol_kind not in CLASS_KINDS


def paths(
    reads: Reads, start: Sequence[Node], end: Sequence[Node], *, depth: int, floor: str, limit: int, no_tests: bool
) -> Paths:
    reads.prepare("entries")
    stepper = Stepper(reads, floor)
    chains = list(_chains(stepper, start, end, depth, limit + 1, no_tests, every_callback=False))
    chains = chains or list(_chains(stepper, start, end, depth, limit + 1, no_tests, every_callback=True))
    names = {node.name for node in end}
    # With no chain known, the open sites on the way that spell the end's name are what is left to look at.
    undecided = [] if chains else in_order(reads, (site for site in stepper.undecided.values() if site.name in names))
    reverse = not chains and any(_chains(Stepper(reads, floor), end, start, depth, 1, no_tests, every_callback=False))
    return {
        "start": start[0].described(),
        "end": end[0].described(),
        "depth": depth,
        "results": [[reached_row(reads, step, at) for at, step in enumerate(chain, 1)] for chain in chains[:limit]],
        **listing(len(chains), limit, len(stepper.undecided)),
        "reverse": reverse,
        "undecided": open_rows(reads, undecided[: cap(None)]),
        "undecided_total": len(undecided),
    }


def _chains(
    stepper: Stepper,
    start: Sequence[Node],
    end: Sequence[Node],
    depth: int,
    count: int,
    no_tests: bool,
    *,
    every_callback: bool,
) -> Iterator[list[Step]]:
    """Up to `count` of the shortest chains of steps."""
    reads = stepper.reads
    goals = set(starts_of(reads, end))
    stays_out_of_tests = no_tests or not (start[0].is_test or end[0].is_test)
    level: dict[Node, list[list[Step]]] = {node: [[]] for node in _running(reads, start)}
    visited = set(level)
    for _ in range(depth):
        following: dict[Node, list[list[Step]]] = {}
        arrived, taken = [], set()
        for step in sorted(stepper.runs(list(level), every_callback=every_callback), key=_clearest_first):
            if (step.origin, step.reached) in taken or (stays_out_of_tests and step.reached.is_test):
                continue
            taken.add((step.origin, step.reached))
            chains = [[*chain, step] for chain in level[step.origin]]
            if step.reached in goals or reads.object(step.edge.target) in goals:
                arrived += chains
            elif step.reached not in visited and _has_body(step.reached):
                following[step.reached] = (following.get(step.reached, []) + chains)[:count]
        visited.update(following)
        if arrived or not following or len(visited) > MAX_PATH_NODES:
            distinct = {tuple(step.reached.qualified_name for step in chain): chain for chain in reversed(arrived)}
            chains = list(distinct.values())[::-1]
            yield from sorted(chains, key=lambda chain: sum(step.through is not None for step in chain))[:count]
            return
        level = following
