"""An editor for tests: pygls's own client, on a real `callsite lsp` process, with blocking calls."""

import asyncio
import re

from lsprotocol import types
from lsprotocol.converters import get_converter
from pygls.lsp.client import LanguageClient

PATIENCE_SECONDS = 60
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_CAPABILITIES = {
    "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}, "rename": {"prepareSupport": True}},
    "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]}},
}


class Editor:
    """Requests and results are the protocol's plain JSON."""

    def __init__(self, tree, command, encoding="utf-16", folder=None, watches=False, asks=False, **options):
        """One that `watches` takes registrations for files. One that `asks` answers questions with its `choice`."""
        self.tree, self.folder = tree, folder or tree.root
        self.buffers, self.diagnostics, self.messages = {}, {}, []
        self.registrations, self.questions, self.choice = [], [], None
        self._json, self._loop, self._client = get_converter(), asyncio.new_event_loop(), LanguageClient("test", "1")
        self._client.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: self.messages.append(params.message))
        self._client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.diagnostics.update(
                {self.path(params.uri): self._json.unstructure(params)["diagnostics"]}
            )
        )
        self._client.feature(types.CLIENT_REGISTER_CAPABILITY)(
            lambda params: self.registrations.extend(self._json.unstructure(params)["registrations"])
        )
        self._client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda params: self._choose(params))
        self._loop.run_until_complete(self._client.start_io(*command, **options))
        capabilities = _CAPABILITIES | {"general": {"positionEncodings": [encoding]}}
        if watches:
            watching = {"didChangeWatchedFiles": {"dynamicRegistration": True, "relativePatternSupport": True}}
            capabilities["workspace"] = capabilities["workspace"] | watching
        if asks:
            capabilities["window"] = {"showMessage": {}}
        started = self.ask("initialize", capabilities=capabilities, rootUri=self.folder.as_uri())
        self.encoding = started["capabilities"]["positionEncoding"]
        self.notify("initialized")

    def _choose(self, question):
        self.questions.append(question.message)
        return next((action for action in question.actions if action.title == self.choice), None)

    def ask(self, method, **params):
        async def request():
            sent = self._client.protocol.send_request_async(method, self._typed(method, params))
            return await asyncio.wait_for(sent, PATIENCE_SECONDS)

        return self._json.unstructure(self._loop.run_until_complete(request()))

    def notify(self, method, **params):
        async def send():
            self._client.protocol.notify(method, self._typed(method, params))
            await asyncio.sleep(0)

        self._loop.run_until_complete(send())

    def _typed(self, method, params):
        params_type = types.METHOD_TO_TYPES[method][2]
        return params_type and self._json.structure(params, params_type)

    def wait_until(self, condition):
        async def poll():
            while not condition():
                await asyncio.sleep(0.02)

        self._loop.run_until_complete(asyncio.wait_for(poll(), PATIENCE_SECONDS))

    def close(self):
        """Gives the server's exit status."""
        self.ask("shutdown")
        self.notify("exit")
        self._loop.run_until_complete(self._client.stop())
        self._loop.close()
        return self._client._server.returncode

    def document(self, path):
        return {"uri": (self.folder / path).as_uri()}

    def path(self, uri):
        from pygls.uris import to_fs_path

        return type(self.folder)(to_fs_path(uri)).relative_to(self.folder).as_posix()

    def type(self, path, text):
        """Puts the text in the file's buffer, and does not save it."""
        if path in self.buffers:
            document = self.document(path) | {"version": 2}
            self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        else:
            opened = self.document(path) | {"version": 1, "languageId": "", "text": text}
            self.notify("textDocument/didOpen", textDocument=opened)
        self.buffers[path] = text

    def apply(self, edit, unattached):
        """Edits buffers and saves none. Those in `unattached`, a dictionary of texts, are kept from the server."""
        for change in edit["documentChanges"]:
            path = self.path(change["textDocument"]["uri"])
            lines = unattached[path].split("\n") if path in unattached else self.lines(path)
            for one in reversed(change["edits"]):
                start, end = one["range"]["start"], one["range"]["end"]
                line = lines[start["line"]]
                lines[start["line"]] = line[: start["character"]] + one["newText"] + line[end["character"] :]
            if path in unattached:
                unattached[path] = "\n".join(lines)
            else:
                self.type(path, "\n".join(lines))

    def discard(self):
        while self.buffers:
            self.notify("textDocument/didClose", textDocument=self.document(self.buffers.popitem()[0]))

    def lines(self, path):
        text = self.buffers[path] if path in self.buffers else self.tree.read(path).removeprefix("\ufeff")
        return re.split("\r\n|\n|\r", text)

    def at(self, method, path, marked, **params):
        """Asks at the `^` in a piece of the file's text."""
        before, _, after = marked.partition("^")
        number, line = next((number, line) for number, line in enumerate(self.lines(path)) if before + after in line)
        codec, unit = _CODECS[self.encoding]
        character = len(line[: line.index(before + after) + len(before)].encode(codec)) // unit
        position = {"line": number, "character": character}
        return self.ask(f"textDocument/{method}", textDocument=self.document(path), position=position, **params)

    def shown(self, uri, span):
        """`path:line text`, as the editor would select it."""
        codec, unit = _CODECS[self.encoding]
        line = self.lines(self.path(uri))[span["start"]["line"]].encode(codec)
        text = line[span["start"]["character"] * unit : span["end"]["character"] * unit].decode(codec)
        return f"{self.path(uri)}:{span['start']['line'] + 1} {text}".rstrip()

    def places(self, locations):
        return [self.shown(location["uri"], location["range"]) for location in locations]
