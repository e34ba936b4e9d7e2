"""`trace` and `path`: walks from code to what it runs."""

from __future__ import annotations

from callsite.graph.nodes import CLASS_KINDS
from callsite.graph.request_steps import requested
from callsite.graph.sites import cap, in_order, listing, open_rows
from callsite.graph.steps import ENTRY_KINDS, Step, Stepper
from callsite.queries.neighbours.query import whole
from callsite.queries.walks.options import to_options
from callsite.queries.walks.query import Walker, clearest_first, reached_row, starts_of
from callsite.queries.walks.wrappers import without_others_functions, wrapped_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Sequence

    from callsite.graph.reads import Node, Reads
    from callsite.queries.walks.results import Paths, Walk

MAX_PATH_NODES = 50_000


def _running(reads: Reads, subject: Sequence[Node]) -> list[Node]:
    """What runs when the subject does: a file's top level, or all of a class or a folder."""
    main = subject[0]
    nodes = whole(reads, subject) if main.kind == "dir" or main.symbol_kind in CLASS_KINDS else subject
    return list(nodes)


def _runs(stepper: Stepper, nodes: Sequence[Node], start: Collection[Node], *, is_loose: bool = False) -> list[Step]:
    """A loose search also follows links, forms and redirects, and every callback that a helper is handed."""
    steps = stepper.runs(nodes, every_callback=is_loose) + wrapped_by(stepper, nodes)
    bodies = stepper.bodies(nodes)
    steps += requested(stepper, bodies, links=is_loose) + to_options(stepper.reads, bodies)
    return without_others_functions(stepper, steps, start)


def trace(reads: Reads, subject: Sequence[Node], *, depth: int, floor: str, limit: int | None, no_tests: bool) -> Walk:
    reads.prepare("requests")
    stepper = Stepper(reads, floor)
    walker = Walker(stepper, subject[0], dict.fromkeys(_running(reads, subject), subject[0]), no_tests)

    def steps_from(nodes: Sequence[Node]) -> list[Step]:
        return _with_closures_opened(walker, _runs(stepper, nodes, walker.start))

    while walker.level and not walker.is_full(limit):
        steps = walker.next_steps(steps_from, depth)
        # A class that handles a request leads on to what its own body names, such as its template.
        views = {step.reached for step in steps if step.origin.kind in ENTRY_KINDS and not step.reached.is_outside}
        going_on = {step.reached for step in steps if _has_body(step.reached)} | views
        walker.advance(steps, {node for node in going_on if walker.leaves_tests(node)}.__contains__, depth)
    return walker.answer(depth, limit, list(stepper.undecided.values()))


def _with_closures_opened(walker: Walker, steps: list[Step]) -> list[Step]:
    """Replaces each step to a closure with the closure's own. To name its encloser would say that all of that runs."""
    named = [step for step in steps if not step.reached.is_anonymous]
    closures = list({step.reached: step for step in steps if step.reached.is_anonymous}.values())
    for step in closures:
        if step.reached not in walker.visited and walker.leaves_tests(step.reached):
            walker.visited.add(step.reached)
            inner = _runs(walker.stepper, [step.reached], walker.start)
            named += (
                Step(step.origin, one.reached, one.edge, one.through) for one in inner if not one.reached.is_anonymous
            )
    return [step for step in named if not step.reached.is_builtin]


def _has_body(node: Node) -> bool:
    return not node.is_outside and node.symbol_kind not in CLASS_KINDS


def paths(
    reads: Reads, start: Sequence[Node], end: Sequence[Node], *, depth: int, floor: str, limit: int, no_tests: bool
) -> Paths:
    reads.prepare("requests")
    stepper = Stepper(reads, floor)
    chains = list(_chains(stepper, start, end, depth, limit + 1, no_tests, is_loose=False))
    chains = chains or list(_chains(stepper, start, end, depth, limit + 1, no_tests, is_loose=True))
    names = {node.name for node in end}
    # With no chain known, the open sites on the way that spell the end's name are what is left to look at.
    undecided = [] if chains else in_order(reads, (site for site in stepper.undecided.values() if site.name in names))
    reverse = not chains and any(_chains(Stepper(reads, floor), end, start, depth, 1, no_tests, is_loose=False))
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
    is_loose: bool,
) -> Iterator[list[Step]]:
    """Up to `count` of the shortest chains of steps."""
    reads = stepper.reads
    goals = set(starts_of(reads, end))
    stays_out_of_tests = no_tests or not (start[0].is_test or end[0].is_test)
    level: dict[Node, list[list[Step]]] = {node: [[]] for node in _running(reads, start)}
    visited, first = set(level), set(level)
    for _ in range(depth):
        following: dict[Node, list[list[Step]]] = {}
        arrived, taken = [], set()
        for step in sorted(_runs(stepper, list(level), first, is_loose=is_loose), key=clearest_first):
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
