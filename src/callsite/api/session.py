"""What an operation is given: one repository, and its index as it is for the length of one answer."""

from __future__ import annotations

import os

from callsite.api.declaration import Argument, Parameter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from callsite.api.declaration import Operation

SCOPE_ARGUMENTS = {
    "no_sync": Parameter("no_sync", "bool", False, False, Argument("Answer from the index as it is.")),
}
"""What chooses the graph that is asked, as opposed to the question. Each is a keyword of `Session`."""


class Session:
    def __init__(self, root: str | None = None, *, no_sync: bool = False) -> None:
        self.root = os.path.abspath(root or ".")
        self.no_sync = no_sync

    def run(self, operation: Operation, arguments: Mapping[str, object]) -> Any:
        return operation.function(self, **operation.checked(arguments))

    def close(self) -> None:
        """Lets go of the index."""
