"""How a feature adds rows to the index: as a stratum, which is brought up to date when it is next read.

A feature declares its `Stratum` in a module of its own. Queries import that module to see whether the stratum is stale,
so it imports nothing heavy. The wiring gives it a name, and joins it to the function that does the work.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from callsite.schema.tables import Table
    from callsite.workspace.settings import Settings

CALL_GRAPH = ("late", "frontends", "traces")
"""The strata that are laid over the resolver's relations, lowest first. Whoever reads calls names them all."""


class StratumContext:
    """What a stratum may depend on besides the files that count."""

    def __init__(self, root: str, settings: Settings, captures: frozenset[str]) -> None:
        self.root = root
        self.settings = settings
        self.captures = captures
        """What `--capture` or the settings have turned on."""


class Stratum:
    def __init__(
        self,
        *,
        needs: Sequence[str] = (),
        tables: Sequence[Table] = (),
        inputs: Callable[[StratumContext], str | None] | None = None,
        annotates: Sequence[str] = (),
    ) -> None:
        self.needs = needs
        """The strata whose rows it reads. They are updated first."""
        self.tables = tables
        """Its side tables. They exist, if only empty, for every reader that names the stratum."""
        self.annotates = annotates
        """The fields that it sets on objects which it does not own."""
        self._inputs = inputs

    def inputs(self, context: StratumContext) -> str | None:
        """A cheap digest of all else that it depends on, such as its settings or the stamps of a folder.

        When that changes, the stratum starts again from nothing. None turns it off: no rows, and no import.
        """
        return self._inputs(context) if self._inputs else ""


def needs_of(name: str, stratum: Stratum) -> list[str]:
    beneath = CALL_GRAPH[: CALL_GRAPH.index(name)] if name in CALL_GRAPH else ()
    return [*beneath, *stratum.needs]
