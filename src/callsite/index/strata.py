"""The strata that an index has. They are handed to it, so that it names no feature."""

from __future__ import annotations

from callsite.index.stratum import needs_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

    from callsite.index.changes import Changes
    from callsite.index.stratum import Stratum
    from callsite.index.updater import StratumUpdater


class WiredStratum:
    """The functions of one stratum. Each imports what it needs when it is called."""

    def __init__(
        self,
        declaration: Callable[[], Stratum],
        update: Callable[[StratumUpdater], None],
        *,
        restore: Callable[[Changes], None] | None = None,
    ) -> None:
        self.declaration = declaration
        self.update = update
        """Brings its rows up to date. It runs in a transaction."""
        self.restore = restore
        """Fills its side tables in an imported snapshot. Without it they stay empty."""


class Strata:
    def __init__(self, by_name: Mapping[str, WiredStratum]) -> None:
        self._by_name = by_name

    def __getitem__(self, name: str) -> WiredStratum:
        return self._by_name[name]

    def names(self) -> list[str]:
        return sorted(self._by_name)

    def in_order(self, names: Iterable[str]) -> dict[str, Stratum]:
        """These strata and all that they need, each after its needs. One that is not wired is left out."""
        ordered: dict[str, Stratum] = {}

        def visit(name: str) -> None:
            if name in self._by_name and name not in ordered:
                stratum = self._by_name[name].declaration()
                for need in needs_of(name, stratum):
                    visit(need)
                ordered[name] = stratum

        for name in names:
            visit(name)
        return ordered
