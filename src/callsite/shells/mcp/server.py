"""Serves the tools on stdio with the official SDK, and leaves at once when its host does."""

from __future__ import annotations

import asyncio
import os
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from callsite import __version__
from callsite.api.session import Session
from callsite.schema.refusals import Refusal
from callsite.shells.mcp import tools

PROGRESS_SECONDS = 0.5
PARENT_POLL_SECONDS = 0.25


class Tools:
    """Answers one call at a time, on a thread of its own, so that the protocol goes on during a long sync."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._operations = tools.tools(session.scope)
        self._thread = ThreadPoolExecutor(1)
        self._stage = ""
        session.tree.progress = self._note_progress
        session.stdout_is_data = True

    def _note_progress(self, stage: str, done: int, total: int) -> None:
        self._stage = f"indexing: {stage} {done}/{total} files" if stage else ""

    def warm_up(self) -> None:
        """Indexes a repository ahead of the first call. Any other folder waits to be asked: it may be a whole home."""
        session = self._session
        if not (session.no_sync or session.scope) and os.path.exists(os.path.join(session.root, ".git")):
            self._thread.submit(self._index)

    def _index(self) -> None:
        try:
            self._session.warm()
        except Refusal as refusal:
            print(f"warning: {refusal}", file=sys.stderr)  # the first call meets it again, and reports it

    async def list(self, context: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        definitions = map(tools.definition, self._operations.values())
        return types.ListToolsResult(tools=[types.Tool.model_validate(definition) for definition in definitions])

    async def call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        work = asyncio.wrap_future(self._thread.submit(self._answer, params.name, params.arguments or {}))
        waits = 0
        try:
            while not (await asyncio.wait([work], timeout=PROGRESS_SECONDS))[0]:
                waits += 1
                await context.session.report_progress(waits, None, self._stage or "working")
        finally:
            work.cancel()
        answer = work.result()
        # JSON cannot carry the surrogates that stand for bytes which were not UTF-8.
        content = types.TextContent(type="text", text=answer.text.encode(errors="backslashreplace").decode())
        if answer.data is None:
            return types.CallToolResult(content=[content], is_error=answer.is_error)
        return types.CallToolResult(content=[content], is_error=answer.is_error, structured_content=answer.data)

    def _answer(self, name: str, arguments: dict[str, Any]) -> tools.Answer:
        if name not in self._operations:
            return tools.Answer(f"error: there is no tool {name!r}. There are: {', '.join(self._operations)}", True)
        try:
            return tools.answer(self._session, self._operations[name], arguments)
        except Exception as error:
            traceback.print_exc()
            return tools.Answer(f"error: a fault in callsite, whose log has the details: {error!r}", True)


def serve(session: Session, parent: int) -> NoReturn:
    threading.Thread(target=_leave_with, args=[parent], daemon=True).start()
    try:
        asyncio.run(_serve(session))
    except KeyboardInterrupt:
        pass
    _leave()


async def _serve(session: Session) -> None:
    offered = Tools(session)
    server: Server[Any] = Server(
        "callsite",
        version=__version__,
        instructions=tools.INSTRUCTIONS,
        on_list_tools=offered.list,
        on_call_tool=offered.call,
    )
    async with stdio_server() as (reader, writer):
        offered.warm_up()
        await server.run(reader, writer, server.create_initialization_options())


def _leave_with(parent: int) -> NoReturn:
    """Another process may have inherited our input, and then the host's death does not close it."""
    while os.getppid() == parent:
        time.sleep(PARENT_POLL_SECONDS)
    _leave()


def _leave() -> NoReturn:
    """Does not wait for a sync that is under way: it is one transaction, and its workers end when we do."""
    os._exit(0)
