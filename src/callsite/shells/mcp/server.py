"""Serves the tools on stdio with the official SDK, and leaves when its host does."""

from __future__ import annotations

import asyncio
import os
import threading
import time
import traceback
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from callsite.operations.session import Session, print_warning
from callsite.release import __version__
from callsite.schema.refusals import Refusal
from callsite.shells.mcp import tools
from callsite.shells.mcp.roots import Roots
from callsite.shells.mcp.writes import WriteGate

PROGRESS_SECONDS = 0.5
PARENT_POLL_SECONDS = 0.25


class Tools:
    """Answers one call at a time, on a thread of its own, so that the protocol goes on during a long sync."""

    def __init__(self, session: Session, gate: WriteGate, *, is_root_fixed: bool) -> None:
        self._started = session
        self._gate = gate
        self._roots = Roots(session.root, is_fixed=is_root_fixed)
        self._operations = tools.tools(session.scope)
        self._thread = ThreadPoolExecutor(1)
        self._stage = ""
        self._sessions: dict[str, Session] = {}
        self._warmed: set[str] = set()

    def _session(self, root: str) -> Session:
        if root not in self._sessions:
            at, store, workspace = map(self._started.scope.get, ("at", "store", "workspace"))
            self._sessions[root] = Session(
                root,
                wiring=self._started.wiring,
                no_sync=self._started.no_sync,
                at=at,
                store=store,
                workspace=workspace,
                progress=self._note_progress,
                stdout_is_data=True,
            )
        return self._sessions[root]

    def _note_progress(self, stage: str, done: int, total: int) -> None:
        self._stage = f"indexing: {stage} {done}/{total} files" if stage else ""

    def warm_up(self, root: str) -> None:
        """Indexes a repository ahead of the first call. Any other folder waits to be asked: it may be a whole home."""
        if self._started.no_sync or self._started.scope or root in self._warmed:
            return
        if os.path.exists(os.path.join(root, ".git")):
            self._warmed.add(root)
            self._thread.submit(self._index, root)

    def _index(self, root: str) -> None:
        try:
            self._session(root).warm()
        except Refusal as refusal:
            print_warning(refusal.message)  # the first call meets it again, and reports it

    async def follow_roots(self, context: ServerRequestContext[Any], _: object) -> None:
        self._roots.forget()
        if not self._roots.come_with_calls(context):
            self.warm_up((await self._roots.of_connection(context))[0])

    async def list(self, context: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        if not self._roots.are_offered(context):
            self.warm_up(self._started.root)  # a client of the stateless protocol sends no `initialized`
        definitions = map(tools.definition, self._operations.values())
        return types.ListToolsResult(tools=[types.Tool.model_validate(definition) for definition in definitions])

    async def call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name not in self._operations:
            message = f"there is no tool {params.name!r}. There are: {', '.join(self._operations)}"
            raise MCPError(types.INVALID_PARAMS, message)
        trees = await self._roots.of_call(context, params)
        if isinstance(trees, types.InputRequiredResult):
            return trees
        cancelled = threading.Event()
        work = asyncio.wrap_future(self._thread.submit(self._answer, trees, params, cancelled))
        waits = 0
        try:
            while not (await asyncio.wait([work], timeout=PROGRESS_SECONDS))[0]:
                waits += 1
                await context.session.report_progress(waits, None, self._stage or "working")
        finally:
            # The SDK cancels this handler when the client takes the call back, and when its input ends.
            cancelled.set()
            work.cancel()
        answer = work.result()
        # JSON cannot carry the surrogates that stand for bytes which were not UTF-8.
        content = types.TextContent(type="text", text=answer.text.encode(errors="backslashreplace").decode())
        if answer.data is None:
            return types.CallToolResult(content=[content], is_error=answer.is_error)
        return types.CallToolResult(content=[content], is_error=answer.is_error, structured_content=answer.data)

    def _answer(
        self, trees: Sequence[str], params: types.CallToolRequestParams, cancelled: threading.Event
    ) -> tools.Answer:
        root, *others = trees
        notices = [f"this answer is about {root}, and leaves out the client's root {other}" for other in others]
        try:
            session = self._session(root)
            with self._gate.call(cancelled) as is_cancelled:
                session.is_cancelled = is_cancelled
                return tools.answer(session, self._operations[params.name], params.arguments or {}, notices)
        except Refusal as refusal:
            return tools.Answer(f"error: {refusal}", True)
        except Exception as error:
            traceback.print_exc()
            return tools.Answer(f"error: a fault in callsite, whose log has the details: {error!r}", True)


def serve(session: Session, parent: int, *, has_given_root: bool) -> NoReturn:
    gate = WriteGate(parent)
    threading.Thread(target=_leave_with_host, args=[gate], daemon=True).start()
    try:
        asyncio.run(_serve(session, gate, has_given_root or "workspace" in session.scope))
    except KeyboardInterrupt:
        pass
    _leave(gate)


async def _serve(session: Session, gate: WriteGate, is_root_fixed: bool) -> None:
    offered = Tools(session, gate, is_root_fixed=is_root_fixed)
    server: Server[Any] = Server(
        "callsite",
        version=__version__,
        instructions=tools.INSTRUCTIONS,
        on_list_tools=offered.list,
        on_call_tool=offered.call,
    )
    for method in ("notifications/initialized", "notifications/roots/list_changed"):
        server.add_notification_handler(method, types.NotificationParams, offered.follow_roots)
    async with stdio_server() as (reader, writer):
        if is_root_fixed:
            offered.warm_up(session.root)
        await server.run(reader, writer, server.create_initialization_options())


def _leave_with_host(gate: WriteGate) -> NoReturn:
    """Exits when the host is gone. Our input may stay open then, if another process has inherited it."""
    while not gate.host_is_gone:
        time.sleep(PARENT_POLL_SECONDS)
    _leave(gate)


def _leave(gate: WriteGate) -> NoReturn:
    """Exits without waiting for a sync that is under way: it is one transaction, and its workers end when we do."""
    gate.close()
    os._exit(0)
