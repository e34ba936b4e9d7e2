"""From what each source's value comes to, the verdict on one question. The query path uses it, so it stays light."""

from __future__ import annotations

from callsite.features.flow.analysis import resources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import TypedDict

    Step = tuple[str, int, int]
    """A path, a line and a column."""
    Obstacle = tuple[str, int, int, str]
    """A step, and why the value is not followed from there."""

    class Reach(TypedDict):
        """All that one source's value comes to."""

        hits: list[tuple[str, list[Step]]]
        """A sink, and a shortest way to one of its sites."""
        guesses: list[tuple[str, Obstacle]]
        """A sink that it may reach, and the step that is in doubt."""
        doubts: list[Obstacle]
        """Where it goes out of sight, so that it may reach any sink."""


class Question:
    """Follows values from the sources, and on through the resources that give back what was written to them."""

    def __init__(self, sink: str, known: Sequence[str], reaches: Callable[[str], Sequence[Reach]]) -> None:
        """`sink` is a pattern of resources, or the name of a symbol's sink. `known` is all resources."""
        self._sink, self._known, self._reaches = sink, known, reaches
        self.paths: list[tuple[str, str, list[Step]]] = []
        """The source, the sink and the steps of each."""
        self.obstacles: dict[Obstacle, None] = {}
        self._doubted: dict[str, Obstacle | str] = {}
        """The resources that may have the value, each with the reason."""

    def ask(self, sources: Sequence[str], stand_ins: Sequence[str] = ()) -> None:
        """`stand_ins` are the resources that no literal names, and so may be among the sources."""
        for source in sources:
            self._follow(source)
        for resource in stand_ins:
            self._doubted.setdefault(resource, f"{resource} is read here, and may be the source")
        followed = set(sources)
        while pending := [resource for resource in self._doubted if resource not in followed]:
            followed.update(pending)
            for resource in pending:
                self._follow_in_doubt(resource, self._doubted[resource])

    def _follow(self, source: str) -> None:
        pending: list[tuple[str, list[Step]]] = [(source, [])]
        seen = {source}
        for resource, before in pending:
            for reach in self._reaches(resource):
                self.obstacles.update(dict.fromkeys(reach["doubts"]))
                for sink, obstacle in reach["guesses"]:
                    self._may_reach(sink, obstacle)
                for sink, steps in reach["hits"]:
                    if resources.matches(self._sink, sink):
                        self.paths.append((source, sink, [*before, *steps]))
                    elif resources.may_match(self._sink, sink):
                        self.obstacles[*steps[-1], f"it is written to {sink}, which may be the sink"] = None
                    for again in self._readable_as(sink):
                        if not resources.surely_keeps(sink, again):
                            reason = f"it is written to {sink}, and may be read back from {again}"
                            self._doubted.setdefault(again, (*steps[-1], reason))
                        elif again not in seen:
                            seen.add(again)
                            pending.append((again, [*before, *steps]))

    def _follow_in_doubt(self, resource: str, cause: Obstacle | str) -> None:
        for reach in self._reaches(resource):
            for doubt in reach["doubts"]:
                is_stand_in = isinstance(cause, str)
                self.obstacles[
                    *doubt[:3], f"{resource} may {'be the source' if is_stand_in else 'hold it'}, and {doubt[3]}"
                ] = None
            for sink, obstacle in reach["guesses"]:
                self._may_reach(sink, obstacle if isinstance(cause, str) else cause)
            for sink, steps in reach["hits"]:
                self._may_reach(sink, (*steps[0], f"{cause}; it reaches {sink}") if isinstance(cause, str) else cause)

    def _may_reach(self, sink: str, obstacle: Obstacle) -> None:
        if resources.matches(self._sink, sink) or resources.may_match(self._sink, sink):
            self.obstacles[obstacle] = None
        for again in self._readable_as(sink):
            self._doubted.setdefault(again, obstacle)

    def _readable_as(self, written: str) -> Iterator[str]:
        """The resources from which what is written to this one may be read back."""
        if resources.kind_of(written) in resources.KEEPS_VALUES:
            yield from (other for other in self._known if resources.may_be_same(written, other))
