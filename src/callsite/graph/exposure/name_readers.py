"""Which files read the name of some function or class as data."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.graph.reads import Edge, Reads
    from callsite.languages.conventions import Conventions


class NameReaders:
    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self._paths: dict[tuple[str, ...], set[str]] = {}

    def are_in(self, paths: Iterable[str], conventions: Conventions) -> bool:
        return not self.paths(conventions).isdisjoint(paths)

    def paths(self, conventions: Conventions) -> set[str]:
        names, reads = conventions.name_readers, self._reads
        if names not in self._paths:
            sites = [*reads.relations_named(names, ("references", "calls")), *reads.open_named(names)]
            targets = reads.objects(site.target for site in sites)
            self._paths[names] = {
                site.path
                for site in sites
                if site.target not in targets or (targets[site.target].is_outside and self._is_of_a_value(site))
            }
        return self._paths[names]

    def _is_of_a_value(self, site: Edge) -> bool:
        """A bare `__name__` is the module's own."""
        return self._reads.line(site.path, site.line)[: site.column - 1].endswith((".", ">"))
