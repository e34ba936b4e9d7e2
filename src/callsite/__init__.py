"""A code graph in which every edge has a place and a reason."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.api.graph import Graph
    from callsite.release import __version__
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
        if name == "__version__":
            from callsite.release import __version__

            return __version__
        raise AttributeError(f"module 'callsite' has no attribute {name!r}")
