"""How a feature adds rows to the index: as a stratum, which is brought up to date when it is next read.

A stratum named `x` is declared as `STRATUM` in `callsite/strata/x.py`. Queries import that module to see whether the
stratum is stale, so it imports nothing heavy. The work is in the function that `update` names.
"""

from __future__ import annotations

import os
from importlib import import_module

from callsite import strata

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from callsite.schema.tables import Table
    from callsite.workspace.settings import Settings

CALL_GRAPH = ("late", "frontends", "traces")
"""The strata that are laid over the resolver's relations, lowest first. Whoever reads calls names them all."""


class Surroundings:
    """What a stratum may depend on besides the files that count."""

    def __init__(self, root: str, settings: Settings, captures: frozenset[str]) -> None:
        self.root = root
        self.settings = settings
        self.captures = captures
        """What `--capture` or the settings have turned on."""


class Stratum:
    def __init__(
        self,
        update: str,
        needs: Sequence[str] = (),
        tables: Sequence[Table] = (),
        inputs: Callable[[Surroundings], str | None] | None = None,
        annotates: Sequence[str] = (),
    ) -> None:
        self.update = update
        """`module:function`. The function takes a `sync.refresh.Refresh`, and runs in a transaction."""
        self.needs = needs
        """The strata whose rows it reads. They are updated first."""
        self.tables = tables
        """Its side tables. They exist, if only empty, for every reader that names the stratum."""
        self.annotates = annotates
        """The fields that it sets on objects which it does not own."""
        self._inputs = inputs

    def inputs(self, surroundings: Surroundings) -> str | None:
        """A cheap digest of all else that it depends on, such as its settings or the stamps of a folder.

        When that changes, the stratum starts again from nothing. None turns it off: no rows, and no import.
        """
        return self._inputs(surroundings) if self._inputs else ""


def all_strata() -> list[str]:
    names = [name for folder in strata.__path__ for name in os.listdir(folder)]
    return sorted(name[:-3] for name in names if name.endswith(".py") and not name.startswith("_"))


def in_order(names: Iterable[str]) -> dict[str, Stratum]:
    """These strata and all that they need, each after its needs. One whose module was removed is left out."""
    ordered: dict[str, Stratum] = {}
    known = all_strata()

    def visit(name: str) -> None:
        if name in known and name not in ordered:
            stratum: Stratum = import_module(f"{strata.__name__}.{name}").STRATUM
            for need in needs_of(name, stratum):
                visit(need)
            ordered[name] = stratum

    for name in names:
        visit(name)
    return ordered


def needs_of(name: str, stratum: Stratum) -> list[str]:
    beneath = CALL_GRAPH[: CALL_GRAPH.index(name)] if name in CALL_GRAPH else ()
    return [*beneath, *stratum.needs]


def load_function(reference: str) -> Callable[..., Any]:
    module, _, name = reference.partition(":")
    function: Callable[..., Any] = getattr(import_module(module), name)
    return function
