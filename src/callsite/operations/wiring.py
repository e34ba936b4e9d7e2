"""The form of the table that wires the features. The table is `api.table.WIRING`, and a session is handed it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from callsite.graph.reads import Node, Reads
    from callsite.graph.results import Section
    from callsite.index.strata import Strata
    from callsite.operations.declaration import Operation
    from callsite.operations.session import Session
    from callsite.text.diagrams import Diagrams
    from callsite.text.lines import Renderer

    Operations = Mapping[str, Callable[[], Operation]]
    """From a command's words, as in `node create`, to a function that imports its operation."""


class WiredSection:
    """What a feature adds to the answers of some operations, and the strata that it reads for that."""

    def __init__(
        self,
        build: Callable[[Session, str, list[Node]], Section | None],
        *,
        operations: Sequence[str],
        strata: Sequence[str] = (),
    ) -> None:
        self.build = build
        """Takes the session, the operation's name, and what was asked about."""
        self.operations = operations
        self.strata = strata


class Wiring:
    def __init__(
        self,
        *,
        operations: Operations,
        strata: Strata,
        sections: Sequence[WiredSection],
        selector_prefixes: Mapping[str, Callable[[Reads, str], list[Node]]],
        rename_planners: Sequence[Callable[[Session, list[Node], str], Any]],
        rename_followers: Sequence[Callable[[Session, Any], None]],
        diagrams: Sequence[Callable[[], Diagrams]],
        formats: Mapping[str, Callable[[], Mapping[str, Renderer]]],
        backends: Mapping[str, Callable[[Session], Reads]],
    ) -> None:
        self.operations = operations
        self.strata = strata
        self.sections = sections
        """The sections, in the order in which they are shown."""
        self.selector_prefixes = selector_prefixes
        """Each answers `PREFIX:text`. A kind of object needs none: `tool:run` is by default the tools named `run`."""
        self.rename_planners = rename_planners
        """Each gives the `Rename` of a kind of object that is no symbol, or None to leave the selection to others."""
        self.rename_followers = rename_followers
        """Each adds its own edits and moves to the plan of a `Rename`."""
        self.diagrams = diagrams
        """Each imports the diagrams of some operations, which Mermaid, Graphviz and the page can then draw."""
        self.formats = formats
        """For each `--format` that serves several operations, its renderers by the operation's name."""
        self.backends = backends
        """What opens the reads when a scope argument, such as `store`, names something other than a local index."""

    def all_diagrams(self) -> Diagrams:
        return {name: diagram_of for load in self.diagrams for name, diagram_of in load().items()}
