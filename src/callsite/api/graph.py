"""The public Python API."""

from __future__ import annotations

import os

from callsite.api.registry import all_operations, operation_named
from callsite.api.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.api.methods import Methods
else:
    Methods = object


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
        self._scope = {"no_sync": not sync, "at": at, "store": store, "workspace": workspace}
        self.root = Session(None if root is None else os.fspath(root)).root

    def __repr__(self) -> str:
        return f"Graph({self.root!r})"

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(found.function.__name__ for found in all_operations())]

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            from functools import update_wrapper

            found = None if name.startswith("_") else operation_named(name)
            if found is None:
                raise AttributeError(f"'Graph' object has no attribute {name!r}")

            def method(*values, **keywords):
                names = [parameter.name for parameter in found.parameters if parameter.positional]
                if len(values) > len(names):
                    raise TypeError(f"{name}() takes {len(names)} positional arguments, not {len(values)}")
                session = Session(self.root, **self._scope)
                return session.run(found, dict(**dict(zip(names, values, strict=False)), **keywords))

            return update_wrapper(method, found.function.__get__(self))
