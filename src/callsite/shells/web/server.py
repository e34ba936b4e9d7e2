"""HTTP: who may ask, and the files of the page."""

from __future__ import annotations

import json
import threading
import traceback
import webbrowser
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from urllib.parse import parse_qs, urlsplit

from callsite.operations.session import Session
from callsite.schema.refusals import Refusal
from callsite.shells.web import answers

LOOPBACK = "127.0.0.1"
_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {f"/{path.relative_to(_STATIC).as_posix()}": path for path in _STATIC.rglob("*") if path.suffix in _TYPES}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Server(ThreadingHTTPServer):
    def __init__(self, session: Session, port: int) -> None:
        self.session = session
        super().__init__((LOOPBACK, port), _Handler)

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # the HTTP server's own asks DNS for this machine's name

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_address[1]}/"

    def handle_error(self, request: object, client_address: object) -> None:
        """Prints nothing for a failed request, since a browser drops one whenever the user types on."""


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        # Another site can point its own name at this address, and would then be let to read the answers.
        if self.headers.get("Host", "").rsplit(":", 1)[0].lower() not in (LOOPBACK, "localhost"):
            self._send(HTTPStatus.FORBIDDEN, "text/plain", f"Open {self.server.url}".encode())
        elif file := _FILES.get("/index.html" if url.path == "/" else url.path):
            self._send(HTTPStatus.OK, _TYPES[file.suffix], file.read_bytes())
        elif not url.path.startswith("/api/"):
            self._send(HTTPStatus.NOT_FOUND, "text/plain", b"Not found")
        elif self.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            self._send(HTTPStatus.FORBIDDEN, "text/plain", b"Only this server's own page may ask")
        else:
            self._answer(url.path.removeprefix("/api/"), parse_qs(url.query, keep_blank_values=True))

    def _answer(self, name: str, query: dict[str, list[str]]) -> None:
        try:
            status, answer = HTTPStatus.OK, answers.answer(self.server.session.again(), name, query)
        except Refusal as refusal:
            status, answer = HTTPStatus.BAD_REQUEST, refusal.to_json()
        except Exception as error:
            traceback.print_exc()
            message = f"a fault in callsite, whose log has the details: {error!r}"
            status, answer = HTTPStatus.INTERNAL_SERVER_ERROR, Refusal("command_failed", message).to_json()
        self._send(status, "application/json", json.dumps(answer, separators=(",", ":")).encode())

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        for name, value in {**_HEADERS, "Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""


def serve(session: Session, port: int, *, opens_browser: bool) -> None:
    try:
        server = Server(session, port)
    except (OSError, OverflowError) as error:
        raise Refusal("io_error", f"cannot listen on port {port}: {error}. Name another, or --port 0") from None
    with server:
        print(server.url, flush=True)
        threading.Thread(target=answers.warm_up, args=[session.again()], daemon=True).start()
        if opens_browser:
            webbrowser.open(server.url)
        server.serve_forever()
