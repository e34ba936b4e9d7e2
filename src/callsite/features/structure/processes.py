"""The process of an entry point: the project's functions that it runs first, in the order of the source."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from callsite.graph.nodes import CLASS_KINDS, Node
from callsite.graph.reads import Reads
from callsite.graph.steps import ENTRY_KINDS, Step, Stepper

MAX_DEPTH = 6
MAX_STEPS = 40
MAX_OVERRIDES = 4
"""A call that more overrides may answer is shown by the member that it names."""


class Process:
    """The functions that an entry point runs. It grows breadth first, so the cap on its size cuts the deepest steps."""

    def __init__(self, entry: Node) -> None:
        self.entry = entry
        self.frontier = [entry]
        self._seen = {entry}
        self._taken: dict[Node, list[Step]] = {}

    def advance(self, following: dict[Node, list[Step]]) -> None:
        origins, self.frontier = self.frontier, []
        for step in (step for origin in origins for step in following[origin]):
            if len(self._seen) > MAX_STEPS:
                self.frontier = []
                return
            if step.reached not in self._seen:
                self._seen.add(step.reached)
                self._taken.setdefault(step.origin, []).append(step)
                if step.reached.symbol_kind not in CLASS_KINDS:
                    self.frontier.append(step.reached)

    def steps(self, origin: Node | None = None, depth: int = 1) -> Iterator[tuple[int, Step]]:
        """Yields each step with its depth, followed by the steps that it runs."""
        for step in self._taken.get(origin or self.entry, ()):
            yield depth, step
            yield from self.steps(step.reached, depth + 1)


def processes(reads: Reads) -> list[Process]:
    """Builds the process of each entry point. They grow together, so that what they share is read once, in batches."""
    entries = [node for kind in ENTRY_KINDS for node in reads.objects_of_kind(kind) if not node.is_test]
    found = [Process(entry) for entry in sorted(entries, key=lambda node: node.key)]
    stepper = Stepper(reads)
    following: dict[Node, list[Step]] = {}
    for _ in range(MAX_DEPTH):
        new = list(dict.fromkeys(node for process in found for node in process.frontier if node not in following))
        following.update((node, []) for node in new)
        for step in _in_source_order(stepper.runs(new)):
            following[step.origin].append(step)
        for process in found:
            process.advance(following)
    return [process for process in found if any(process.steps())]


def _in_source_order(steps: Sequence[Step]) -> list[Step]:
    own = [step for step in steps if step.reached.path and not step.reached.is_test]
    overrides = Counter(step.edge.site for step in own if step.through)
    kept = [step for step in own if not step.through or overrides[step.edge.site] <= MAX_OVERRIDES]
    return sorted(kept, key=lambda s: (s.edge.site, bool(s.through), s.reached.order, s.edge.kind, s.edge.target))
