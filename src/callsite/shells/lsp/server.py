"""Serves the handlers on stdio with pygls. They run one at a time on a thread, so that the protocol never waits."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from callsite import __version__
from callsite.api.rendering import harmless, refusal_text
from callsite.api.session import Session
from callsite.schema.refusals import Refusal
from callsite.shells.lsp import editing, hover, navigation, symbols
from callsite.shells.lsp.places import Addresses, Places
from callsite.shells.lsp.request import Request
from callsite.sync.index import Index
from callsite.workspace.buffers import Buffers
from callsite.workspace.root import find_root, worktree_of

QUIET_SECONDS = 0.6
"""Findings are looked for when typing has paused for this long."""
MAX_REFUSAL_LINES = 12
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
    types.TEXT_DOCUMENT_PREPARE_RENAME: editing.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: editing.rename,
    types.TEXT_DOCUMENT_COMPLETION: editing.completion,
}
_OPTIONS = {types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=["[", "#"])}
_CHANGES = (
    types.INITIALIZED,
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
)


class Editor:
    """One editor's connection."""

    def __init__(self, root: str) -> None:
        # Whole texts, because pygls would apply a partial change as if a form feed ended a line.
        self.server = LanguageServer("callsite", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.was_shut_down = False
        self._addresses = Addresses(root, root)
        self._thread = ThreadPoolExecutor(1)
        self._checking: asyncio.Task[None] | None = None
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._last_problem = ""
        # pygls sets attributes on what it is given, which a bound method does not allow.
        self.server.feature(types.INITIALIZE)(lambda params: self._choose_root(params))
        self.server.feature(types.SHUTDOWN)(lambda _: setattr(self, "was_shut_down", True))
        for method in _CHANGES:
            self.server.feature(method)(lambda _: self._check_soon())
        for method, handler in _HANDLERS.items():
            self.server.feature(method, _OPTIONS.get(method))(self._feature(handler))

    def _choose_root(self, params: types.InitializeParams) -> None:
        """The editor's folder stands in for the current one, unless --root chose another."""
        uri = params.workspace_folders[0].uri if params.workspace_folders else self.server.workspace.root_uri
        folder, root = to_fs_path(uri) if uri else None, self._addresses.root
        if folder and os.path.isdir(folder):
            real = os.path.realpath(folder)
            if root == find_root():
                root = worktree_of(real) or real
            self._addresses = Addresses(root, folder if real == root else root)

    def _feature(self, handler: Handler) -> Callable[[Any], Any]:
        async def answer(params: Any) -> Any:
            try:
                return await self._ask(handler, params)
            except Refusal as refusal:
                raise JsonRpcException(_text(refusal), types.LSPErrorCodes.RequestFailed, refusal.to_json()) from None

        return answer

    async def _ask(self, handler: Handler, params: Any) -> Any:
        """Answers from the buffers as they are now, however long it has to wait for its turn."""
        documents = self.server.workspace.text_documents.values()
        opened = {path: document for document in documents if (path := self._addresses.path(document.uri))}
        texts = {path: document.source for path, document in opened.items()}
        uris = {path: document.uri for path, document in opened.items()}
        versions = {path: document.version for path, document in opened.items()}
        encoding = self.server.workspace.position_encoding or "utf-16"
        remarks: list[str] = []

        def work() -> Any:
            session, buffers = Session(self._addresses.root, warn=remarks.append), Buffers(self._addresses.root)
            session.tree = Index(session.root, source=buffers, label=_INDEX_LABEL)

            def ask() -> Any:
                session.refresh()
                places = Places(self._addresses, uris, encoding, session.reads)
                return handler(
                    Request(session, places, versions, self.server.client_capabilities, remarks.append), params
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
            found = await self._ask(editing.diagnostics, None)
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


def _text(refusal: Refusal) -> str:
    lines = list(map(harmless, refusal_text(refusal)))
    cut = [f"  and {len(lines) - MAX_REFUSAL_LINES} more"] * (len(lines) > MAX_REFUSAL_LINES)
    return "\n".join(lines[:MAX_REFUSAL_LINES] + cut).removeprefix("error: ")


def serve(root: str) -> NoReturn:
    editor = Editor(root)
    editor.server.start_io()
    os._exit(0 if editor.was_shut_down else 1)  # a sync that is under way is one transaction, so it need not end
