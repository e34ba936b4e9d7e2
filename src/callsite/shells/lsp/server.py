"""Serves the handlers on stdio with pygls. They run one at a time on a thread, so that the protocol never waits."""

from __future__ import annotations

import asyncio
import os
from collections import Counter
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from callsite.api.table import WIRING
from callsite.index.door import Index
from callsite.operations.session import Session
from callsite.release import __version__
from callsite.schema.refusals import Refusal
from callsite.shells.lsp import edits, hover, navigation, symbols, watched_files
from callsite.shells.lsp.places import Addresses, Places
from callsite.shells.lsp.request import Request
from callsite.shells.lsp.unseen import MayBeUnsaved, UnseenEdits
from callsite.text.lines import harmless, refusal_text
from callsite.workspace.buffers import Buffers
from callsite.workspace.root import worktree_of

QUIET_SECONDS = 0.6
"""Findings are looked for when typing has paused for this long."""
POLL_SECONDS = 3
"""How often the tree is looked at, for an editor that cannot watch files."""
MAX_REFUSAL_LINES = 12
_DISCARDED = "I discarded it"
_INDEX_LABEL = "editor:buffers"
"""No branch can have this name. The index is the editor's own, so that other readers never see unsaved text."""

Handler = Callable[[Request, Any], Any]

_HANDLERS: dict[str, Handler] = {
    types.TEXT_DOCUMENT_DEFINITION: navigation.definition,
    types.TEXT_DOCUMENT_REFERENCES: navigation.references,
    types.TEXT_DOCUMENT_IMPLEMENTATION: navigation.implementation,
    types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: navigation.prepare_calls,
    types.CALL_HIERARCHY_INCOMING_CALLS: navigation.incoming_calls,
    types.CALL_HIERARCHY_OUTGOING_CALLS: navigation.outgoing_calls,
    types.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY: navigation.prepare_types,
    types.TYPE_HIERARCHY_SUPERTYPES: navigation.supertypes,
    types.TYPE_HIERARCHY_SUBTYPES: navigation.subtypes,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: symbols.document_symbols,
    types.WORKSPACE_SYMBOL: symbols.workspace_symbols,
    types.TEXT_DOCUMENT_HOVER: hover.hover,
    types.TEXT_DOCUMENT_PREPARE_RENAME: edits.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: edits.rename,
    types.TEXT_DOCUMENT_COMPLETION: edits.completion,
}
_OPTIONS = {types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=["[", "#"])}


class Editor:
    """One editor's connection."""

    def __init__(self, root: str, *, has_given_root: bool) -> None:
        # Whole texts, because pygls would apply a partial change as if a form feed ended a line.
        self.server = LanguageServer("callsite", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.was_shut_down = False
        self._addresses = Addresses(root, root)
        self._has_given_root = has_given_root
        self._updates: Counter[str] = Counter()
        self._unseen = UnseenEdits(root)
        self._background: set[asyncio.Task[None]] = set()
        self._checked_files: dict[str, str] = {}
        self._thread = ThreadPoolExecutor(1)
        self._checking: asyncio.Task[None] | None = None
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._last_problem = ""
        # pygls sets attributes on what it is given, which a bound method does not allow.
        self.server.feature(types.INITIALIZE)(lambda params: self._choose_root(params))
        self.server.feature(types.SHUTDOWN)(lambda _: setattr(self, "was_shut_down", True))
        self.server.feature(types.INITIALIZED)(lambda _: self._start(self._watch()))
        self.server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda params: self._note_files(params))
        for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE):
            self.server.feature(method)(lambda params: self._note_text(params.text_document.uri))
        for method in (types.TEXT_DOCUMENT_DID_SAVE, types.TEXT_DOCUMENT_DID_CLOSE):
            self.server.feature(method)(lambda _: self._check_soon())
        for method, handler in _HANDLERS.items():
            self.server.feature(method, _OPTIONS.get(method))(self._feature(handler))

    def _choose_root(self, params: types.InitializeParams) -> None:
        """The editor's folder stands in for the current one, unless --root chose another."""
        uri = params.workspace_folders[0].uri if params.workspace_folders else self.server.workspace.root_uri
        folder, root = to_fs_path(uri) if uri else None, self._addresses.root
        if folder and os.path.isdir(folder):
            real = os.path.realpath(folder)
            if not self._has_given_root:
                root = worktree_of(real) or real
            self._addresses = Addresses(root, folder if real == root else root)
            self._unseen = UnseenEdits(root)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.ensure_future(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)

    async def _watch(self) -> None:
        """Has the editor report changes on disk. If it cannot or will not, looks for them."""
        self._check_soon()
        if registration := watched_files.registration(self.server.client_capabilities, self._addresses):
            with suppress(JsonRpcException):
                await self.server.client_register_capability_async(registration)
                return
        while not self.was_shut_down:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(Refusal):  # a check reports it
                if await self._ask(lambda request, _: request.session.reads.digests(), None) != self._checked_files:
                    self._check_soon()

    def _note_files(self, params: types.DidChangeWatchedFilesParams) -> None:
        if any(watched_files.matters(event, self._addresses) for event in params.changes):
            self._check_soon()

    def _note_text(self, uri: str) -> None:
        if path := self._addresses.path(uri):
            self._updates[path] += 1
        self._check_soon()

    def _feature(self, handler: Handler) -> Callable[[Any], Any]:
        async def answer(params: Any) -> Any:
            try:
                return await self._ask(handler, params)
            except Refusal as refusal:
                if isinstance(refusal, MayBeUnsaved):
                    self._start(self._offer_to_forget(refusal))
                raise JsonRpcException(_text(refusal), types.LSPErrorCodes.RequestFailed, refusal.to_json()) from None

        return answer

    async def _offer_to_forget(self, refusal: MayBeUnsaved) -> None:
        """The rename does not wait for the answer, since some editors take no input while they wait for a rename."""
        window = self.server.client_capabilities.window
        if window is None or window.show_message is None:
            return
        paths = harmless(", ".join(str(file["path"]) for file in refusal.candidates[:MAX_REFUSAL_LINES]))
        question = types.ShowMessageRequestParams(
            types.MessageType.Warning,
            f"callsite: what became of the earlier rename's edit of {paths}? Answer, then rename again.",
            [types.MessageActionItem("I will save it"), types.MessageActionItem(_DISCARDED)],
        )
        with suppress(JsonRpcException):
            chosen = await self.server.window_show_message_request_async(question)
            if chosen and chosen.title == _DISCARDED:
                self._thread.submit(self._unseen.forget, refusal.edits)

    async def _ask(self, handler: Handler, params: Any) -> Any:
        """Answers from the buffers as they are now, however long it has to wait for its turn."""
        documents = self.server.workspace.text_documents.values()
        opened = {path: document for document in documents if (path := self._addresses.path(document.uri))}
        texts = {path: document.source for path, document in opened.items()}
        uris = {path: document.uri for path, document in opened.items()}
        versions = {path: document.version for path, document in opened.items()}
        updates, client = dict(self._updates), self.server.client_capabilities
        encoding = self.server.workspace.position_encoding or "utf-16"
        remarks: list[str] = []

        def work() -> Any:
            session = Session(self._addresses.root, wiring=WIRING, warn=remarks.append)
            buffers = Buffers(self._addresses.root)
            session.tree = Index(session.root, strata=WIRING.strata, source=buffers, label=_INDEX_LABEL)

            def ask() -> Any:
                session.refresh()
                places = Places(self._addresses, uris, encoding, session.reads)
                return handler(
                    Request(session, places, versions, updates, self._unseen, client, remarks.append), params
                )

            with buffers.holding(texts):
                return session.answer(ask)

        result = await asyncio.wrap_future(self._thread.submit(work))
        for remark in remarks:
            self._show(remark, types.MessageType.Info)
        return result

    def _check_soon(self) -> None:
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.ensure_future(self._check())

    async def _check(self) -> None:
        await asyncio.sleep(QUIET_SECONDS)
        try:
            self._checked_files, found = await self._ask(_findings, None)
        except Refusal as refusal:
            if refusal.message != self._last_problem:
                self._show(_text(refusal), types.MessageType.Warning)
            self._last_problem = refusal.message
            return
        for uri in sorted(found.keys() | self._published.keys()):
            if found.get(uri) != self._published.get(uri):
                self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found.get(uri, [])))
        self._published, self._last_problem = found, ""

    def _show(self, text: str, kind: types.MessageType) -> None:
        self.server.window_show_message(types.ShowMessageParams(kind, f"callsite: {harmless(text)}"))


def _findings(request: Request, _: None) -> tuple[dict[str, str], dict[str, list[types.Diagnostic]]]:
    """The digests of the files that were checked, and the findings."""
    return request.session.reads.digests(), edits.diagnostics(request, None)


def _text(refusal: Refusal) -> str:
    lines = list(map(harmless, refusal_text(refusal)))
    cut = [f"  and {len(lines) - MAX_REFUSAL_LINES} more"] if len(lines) > MAX_REFUSAL_LINES else []
    return "\n".join(lines[:MAX_REFUSAL_LINES] + cut).removeprefix("error: ")


def serve(root: str, *, has_given_root: bool) -> NoReturn:
    editor = Editor(root, has_given_root=has_given_root)
    editor.server.start_io()
    os._exit(0 if editor.was_shut_down else 1)  # a sync that is under way is one transaction, so it need not end
