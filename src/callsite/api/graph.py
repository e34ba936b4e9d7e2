"""The public Python API."""

from __future__ import annotations

import os

from callsite.api.methods import Methods
from callsite.api.table import WIRING
from callsite.operations.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    from callsite.operations.declaration import TypedOperation

    R = TypeVar("R")


class Graph(Methods):
    """The code graph of one repository. Each command of `callsite` is a method, and returns what `--json` prints.

    `root` defaults to the enclosing git worktree, or else the current folder. Every call first brings the index up to
    date, unless `sync` is false. `at`, `store` and `workspace` are the flags of those names. A question with no
    answer raises `Refusal`.

    It keeps nothing open between calls, so it needs no closing, and threads may share one.
    """

    def __init__(
        self,
        root: str | os.PathLike[str] | None = None,
        *,
        sync: bool = True,
        at: str | None = None,
        store: str | None = None,
        workspace: str | os.PathLike[str] | None = None,
    ) -> None:
        workspace = None if workspace is None else os.path.abspath(workspace)
        self._scope: dict[str, Any] = {"no_sync": not sync, "at": at, "store": store, "workspace": workspace}
        self.root = Session(None if root is None else os.fspath(root), wiring=WIRING).root

    def __repr__(self) -> str:
        return f"Graph({self.root!r})"

    def _run(self, operation: TypedOperation[..., R], /, **arguments: object) -> R:
        answer: R = Session(self.root, wiring=WIRING, **self._scope).run(operation, arguments)
        return answer
