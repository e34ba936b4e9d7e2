"""One connection to a store, embedded or remote, whose every failure is a refusal that shows no credential."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any
from urllib.parse import urlsplit

from callsite.backends.surreal import engines
from callsite.schema.refusals import Refusal, missing_extra
from callsite.store.database import WriterLock

try:
    from surrealdb import RecordID, Surreal
except ImportError:
    raise missing_extra("surrealdb", "A shared store") from None

__all__ = ["RecordID", "Store"]

EMBEDDED = "surrealkv://"
_REMOTE = ("ws", "wss", "http", "https")
_VARIABLE = "CALLSITE_STORE_"
_LOCK_FILE = "callsite.lock"


class Store:
    """A connection, as a context manager. Handles on an embedded store miss each other's writes, so they take turns."""

    def __init__(self, url: str, *, create: bool = False) -> None:
        self.is_embedded = url.startswith(EMBEDDED)
        self._folder = os.path.abspath(os.path.expanduser(url.removeprefix(EMBEDDED))) if self.is_embedded else ""
        self.url = EMBEDDED + self._folder if self.is_embedded else _checked(url)
        self._create = create
        self._exits = ExitStack()
        self._db: Any = None
        self._tables: set[str] | None = None

    def __enter__(self) -> Store:
        with ExitStack() as exits:
            if self.is_embedded:
                engines.check_installed()
                self._prepare_folder()
                exits.enter_context(WriterLock(os.path.join(self._folder, _LOCK_FILE)))
                engines.check_opens(self._folder)
            try:
                self._db = exits.enter_context(Surreal(self.url))
                self._sign_in()
                self._db.use(_setting("NAMESPACE") or "callsite", _setting("DATABASE") or "callsite")
            except Exception as error:
                raise self._failure(error) from None
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def ask(self, statements: str, **values: object) -> Any:
        """The result of the last statement. The client's own `query` hides an error in any but the first."""
        try:
            reply = self._db.query_raw(statements, values)
        except Exception as error:
            raise self._failure(error) from None
        if "error" in reply:
            raise self._failure(reply["error"].get("message"))
        for outcome in reply["result"]:
            if outcome["status"] != "OK":
                raise self._failure(outcome["result"])
        return reply["result"][-1]["result"]

    def define(self, definitions: Iterable[str]) -> None:
        self._tables = None
        self.ask(";\n".join(definitions))

    def has_table(self, name: str) -> bool:
        """Whether the table is defined. To read one that is not is an error in SurrealDB 3."""
        if self._tables is None:
            self._tables = set(self.ask("INFO FOR DB")["tables"])
        return name in self._tables

    def _prepare_folder(self) -> None:
        if os.path.exists(os.path.join(self._folder, _LOCK_FILE)) or engines.writer_of(self._folder):
            return
        if not self._create:
            raise Refusal("not_found", f"there is no store at {self.url}. `callsite publish` makes one")
        if os.path.lexists(self._folder) and (not os.path.isdir(self._folder) or os.listdir(self._folder)):
            raise Refusal("invalid_argument", f"{self._folder} holds something else. Name a new folder for the store")
        os.makedirs(self._folder, exist_ok=True)

    def _sign_in(self) -> None:
        if self.is_embedded:
            return
        if token := _setting("TOKEN"):
            self._db.authenticate(token)
        elif user := _setting("USER"):
            self._db.signin({"username": user, "password": _setting("PASSWORD")})

    def _failure(self, cause: object) -> Refusal:
        text = str(cause) or type(cause).__name__
        for secret in filter(None, (_setting("TOKEN"), _setting("PASSWORD"))):
            text = text.replace(secret, "***")
        return Refusal("store_failed", f"the store at {self.url} failed: {text:.500}")


def _setting(name: str) -> str:
    return os.environ.get(_VARIABLE + name, "")


def _checked(url: str) -> str:
    """The refusals do not repeat the URL, which may hold a password."""
    if "@" in url or "?" in url:
        variables = f"{_VARIABLE}USER and {_VARIABLE}PASSWORD, or {_VARIABLE}TOKEN"
        raise Refusal("invalid_argument", f"a store's URL holds no credentials. Put them in {variables}")
    try:
        parts = urlsplit(url)
        if parts.scheme in _REMOTE and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    forms = ", ".join(f"{scheme}://HOST:PORT" for scheme in _REMOTE)
    raise Refusal("invalid_argument", f"a store's URL is {EMBEDDED}FOLDER, or one of: {forms}")
