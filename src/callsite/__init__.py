"""A code graph in which every edge has a place and a reason."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.api.graph import Graph
    from callsite.schema.refusals import Refusal

__all__ = ["Graph", "Refusal", "__version__"]
__version__ = "0.1.0"

_HOMES = {"Graph": "callsite.api.graph", "Refusal": "callsite.schema.refusals"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Every command and every worker imports this package, so it imports nothing until it is asked.
        if name not in _HOMES:
            raise AttributeError(f"module 'callsite' has no attribute {name!r}")
        return getattr(__import__(_HOMES[name], fromlist=[name]), name)
