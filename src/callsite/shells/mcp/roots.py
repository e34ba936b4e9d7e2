"""Asks the client which folders it works in, and chooses the one to serve."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.session import ServerSession

from callsite.operations.session import print_warning
from callsite.workspace.root import worktree_of

ANSWER_SECONDS = 10
_FIRST_STATELESS_VERSION = "2026-07-28"
"""From this version a server sends no requests and is told of no change of roots, so each call has to ask."""
_KEY = "roots"


class Roots:
    """The trees that the client names, with the one to serve first. `started_in` stands in where it names none."""

    def __init__(self, started_in: str, *, is_fixed: bool) -> None:
        self._started_in = started_in
        self._is_fixed = is_fixed
        self._asking: asyncio.Task[list[str]] | None = None

    def come_with_calls(self, context: ServerRequestContext[Any]) -> bool:
        return self.are_offered(context) and context.protocol_version >= _FIRST_STATELESS_VERSION

    def forget(self) -> None:
        self._asking = None

    async def of_connection(self, context: ServerRequestContext[Any]) -> list[str]:
        if not self.are_offered(context):
            return [self._started_in]
        self._asking = self._asking or asyncio.create_task(self._ask(context.session))
        return await asyncio.shield(self._asking)  # other calls wait for the same answer

    async def of_call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> list[str] | types.InputRequiredResult:
        """Or the result that makes the client repeat its call with its roots."""
        if not self.come_with_calls(context):
            return await self.of_connection(context)
        if params.request_state != _KEY:
            return types.InputRequiredResult(input_requests={_KEY: types.ListRootsRequest()}, request_state=_KEY)
        given = (params.input_responses or {}).get(_KEY)
        return self._trees(given.roots if isinstance(given, types.ListRootsResult) else [])

    def are_offered(self, context: ServerRequestContext[Any]) -> bool:
        capabilities = context.session.client_capabilities
        return not self._is_fixed and capabilities is not None and capabilities.roots is not None

    async def _ask(self, client: ServerSession) -> list[str]:
        try:
            answer = await client.send_request(types.ListRootsRequest(), types.ListRootsResult, ANSWER_SECONDS)
        except (MCPError, ValueError) as error:
            print_warning(f"the client gave no roots, so {self._started_in} is served: {error}")
            return [self._started_in]
        return self._trees(answer.roots)

    def _trees(self, roots: Sequence[types.Root]) -> list[str]:
        folders = [folder for root in roots if (folder := _folder(str(root.uri)))]
        trees = [self._tree_of(folder) for folder in folders]
        return sorted(dict.fromkeys(trees), key=lambda tree: tree != self._started_in) or [self._started_in]

    def _tree_of(self, folder: str) -> str:
        """Chooses the tree to serve for a folder.

        A server that started in a repository inside that folder stays there.
        """
        if Path(self._started_in).is_relative_to(folder) and worktree_of(self._started_in) == self._started_in:
            return self._started_in
        return worktree_of(folder) or folder


def _folder(uri: str) -> str | None:
    """Returns the folder of a root's URI, or None if it is not a folder of this machine."""
    parts = urlsplit(uri)
    location = url2pathname(parts.path)
    return os.path.realpath(location) if parts.netloc in ("", "localhost") and os.path.isdir(location) else None
