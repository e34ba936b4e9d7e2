"""A code graph in which every edge has a place and a reason."""

from __future__ import annotations

from callsite.release import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.api.graph import Graph
    from callsite.schema.refusals import Refusal

__all__ = ["Graph", "Refusal", "__version__"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Every command and every worker imports this package, so it imports nothing until it is asked.
        if name == "Graph":
            from callsite.api.graph import Graph

            return Graph
        if name == "Refusal":
            from callsite.schema.refusals import Refusal

            return Refusal
        raise AttributeError(f"module 'callsite' has no attribute {name!r}")
