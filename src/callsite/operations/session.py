"""What an operation is given: one repository, and its index as it is for the length of one answer."""

from __future__ import annotations

import os
import sys

from callsite.index.door import Index
from callsite.index.stratum import CALL_GRAPH
from callsite.operations.declaration import Argument, Parameter
from callsite.schema.refusals import Refusal
from callsite.store import database, state
from callsite.text.lines import harmless
from callsite.workspace.root import OWN_FOLDER
from callsite.workspace.text import decode, read_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from contextlib import ExitStack
    from sqlite3 import Connection
    from typing import Any

    from callsite.graph.reads import Node, Reads
    from callsite.index.progress import Progress, SyncReport
    from callsite.operations.declaration import Operation
    from callsite.operations.wiring import Wiring
    from callsite.workspace.settings import Settings
    from callsite.workspace.text import SourceText


def _option(name: str, metavar: str, help: str) -> Parameter:
    return Parameter(name, "str", False, None, Argument(help, metavar=metavar))


SCOPE_ARGUMENTS = {
    "no_sync": Parameter("no_sync", "bool", False, False, Argument("Answer from the index as it is.")),
    "at": _option("at", "REV", "Ask a commit, an imported snapshot, or with --store a published one."),
    "store": _option("store", "URL", "Ask the SurrealDB store that `callsite publish` wrote to."),
    "workspace": _option("workspace", "FILE", "Ask across the repositories that this file names."),
}
"""What chooses the graph that is asked, as opposed to the question. Each is a keyword of `Session`."""


def print_warning(text: str) -> None:
    print(f"warning: {harmless(text)}", file=sys.stderr)


class Session:
    """Runs operations, one at a time. Nothing stays open between two of them."""

    def __init__(
        self,
        root: str | None = None,
        *,
        wiring: Wiring,
        no_sync: bool = False,
        at: str | None = None,
        store: str | None = None,
        workspace: str | None = None,
        progress: Progress | None = None,
        warn: Callable[[str], None] = print_warning,
        stdout_is_data: bool = False,
    ) -> None:
        if workspace is not None and (at is not None or store is not None):
            raise Refusal("invalid_argument", "a workspace is read from its working trees, so without --at or --store")
        self.wiring = wiring
        self.tree = Index(root, strata=wiring.strata, progress=progress)
        self.root = self.tree.root
        given = {"at": at, "store": store, "workspace": workspace}
        self.scope = {name: value for name, value in given.items() if value is not None}
        """What is asked in place of the working tree."""
        self.no_sync = no_sync
        self.warn = warn
        self.stdout_is_data = stdout_is_data
        """Whether a program reads standard output, so that nothing but the answer may be written there."""
        self.is_cancelled: Callable[[], bool] = lambda: False
        """A shell whose client can take a request back sets this. It is asked just before the user's files change."""
        self._index: Index | None = None
        self._db: Connection | None = None
        self._reads: Reads | None = None
        self._wanted = set(CALL_GRAPH)
        self._fresh: set[str] = set()

    def run(self, operation: Operation, arguments: Mapping[str, object]) -> Any:
        checked = operation.checked(arguments)
        self.check_scope(operation)

        def ask() -> Any:
            result = operation.function(self, **checked)
            return self._reads.labelled(result) if self._reads else result

        return self.answer(ask, writes=operation.writes)

    def check_scope(self, operation: Operation) -> None:
        for name in self.scope.keys() - operation.scope:
            raise Refusal("unsupported", f"{operation.command} does not work with {SCOPE_ARGUMENTS[name].flag}")

    def stop_if_cancelled(self) -> None:
        if self.is_cancelled():
            raise Refusal("command_failed", "the request was cancelled. Nothing was changed")

    def answer(self, ask: Callable[[], Any], *, writes: bool = False) -> Any:
        """Calls `ask`, and returns its result.

        If the index turns out to be damaged, it is rebuilt and asked once more.
        """
        self._await_edits()
        try:
            return self._attempt(ask)
        except _Discarded:
            if writes:
                raise
            return self._attempt(ask)

    def editing(self) -> ExitStack:
        """Keeps every other edit of the tree, and every other writer of its index, out of a `with` block."""
        from contextlib import ExitStack

        from callsite.edits.lock import edit_lock

        with ExitStack() as locks:
            locks.enter_context(edit_lock(self.root))
            self._await_edits()
            locks.enter_context(self.tree.lock())
            return locks.pop_all()

    def _await_edits(self) -> None:
        """Waits for a live edit, or undoes a killed one, so that no answer comes from half-written files."""
        if os.path.lexists(os.path.join(self.root, OWN_FOLDER, "journal")):
            from callsite.edits.journal import recover

            recover(self.root, self.warn)

    def _attempt(self, ask: Callable[[], Any]) -> Any:
        try:
            result = ask()
            if hasattr(result, "__next__"):
                # A stream outlives this call, so it takes the connection along.
                result, self._db = self._streamed(result, self._db), None
            return result
        except Exception as error:
            self._let_go()
            raise self._explained(error) from None
        finally:
            self.close()

    def _streamed(self, records: Iterator[object], db: Connection | None) -> Iterator[object]:
        try:
            yield from records
        except Exception as error:
            raise self._explained(error) from None
        finally:
            if db:
                db.close()

    def _explained(self, error: Exception) -> Exception:
        """Turns an error of the disk or of another process into a refusal. Any other error is returned as it is."""
        if database.is_damage(error):
            self.index.discard()
            return _Discarded("io_error", "the index was damaged, and has been deleted. Run the command again")
        if isinstance(error, OSError) and not isinstance(error, BrokenPipeError):
            return Refusal("io_error", ": ".join(map(str, filter(None, [error.filename, error.strerror or error]))))
        refusal = database.as_refusal(error, self.index.path()) if hasattr(error, "sqlite_errorcode") else None
        return refusal or error

    @property
    def index(self) -> Index:
        """The index of the working tree, or of the snapshot that `at` names as this answer begins."""
        if self._index is None and "at" in self.scope and "store" not in self.scope:
            from callsite.snapshots.catalogue import snapshot_at

            self._index = snapshot_at(self.tree, self.scope["at"], self.warn)
        return self._index or self.tree

    @property
    def settings(self) -> Settings:
        return self.tree.settings()

    @property
    def wanted(self) -> frozenset[str]:
        return frozenset(self._wanted)

    def need(self, *strata: str) -> None:
        """Names the strata that this answer reads, besides the call graph's. It is cheapest before the first read."""
        self._wanted.update(strata)

    @property
    def connection(self) -> Connection:
        """The index in a read transaction, brought up to date when it is first asked for."""
        return self._connect()

    def tables_of(self, stratum: str) -> Connection:
        """The connection, for a reader of a stratum's side tables."""
        if not self.index.is_derived:
            advice = "Index the commit itself: callsite index --at REV"
            raise Refusal("unsupported", f"an imported snapshot holds the graph, and not its {stratum}. {advice}")
        return self._connect(stratum)

    def _connect(self, *strata: str) -> Connection:
        self.need(*strata)
        if self._db is None or not self._wanted <= self._fresh:
            # The files were looked at when this answer began, and a further stratum needs no second look.
            sync = False if self.no_sync or self._db else None
            self._disconnect()
            self._db = self.index.open(sorted(self._wanted), sync)
            self._fresh = set(self._wanted)
        return self._db

    @property
    def snapshot(self) -> str:
        return state.snapshot_id(self.connection)

    @property
    def reads(self) -> Reads:
        if self._reads is None:
            self._reads = self._open_reads()
            self._reads.selector_prefixes = self.wiring.selector_prefixes
        return self._reads

    def _open_reads(self) -> Reads:
        for name, open_backend in self.wiring.backends.items():
            if name in self.scope:
                return open_backend(self)
        if not self.index.is_derived and state.lacks_hierarchy(self.connection):
            from callsite.graph.released import ReleasedImport

            return ReleasedImport(self._text_of, self._connect)
        from callsite.graph.sqlite_reads import SqliteReads

        return SqliteReads(self._text_of, self._connect, None if self.index.source else self.root)

    def _text_of(self, path: str) -> SourceText:
        return decode(self.index.source.read(path)) if self.index.source else read_source(self.root, path)

    def again(self) -> Session:
        """A session that asks the same graph, for another thread."""
        at, store, workspace = map(self.scope.get, ("at", "store", "workspace"))
        return Session(
            self.root, wiring=self.wiring, no_sync=self.no_sync, at=at, store=store, workspace=workspace, warn=self.warn
        )

    def beside(self, root: str, at: str | None = None) -> Session:
        """A session like this one, on another tree or commit. The caller closes it."""
        return Session(
            root, wiring=self.wiring, no_sync=self.no_sync, at=at, progress=self.tree.progress, warn=self.warn
        )

    def select(self, selector: str) -> list[Node]:
        """The nodes of the one thing that a selector names. An ambiguous or unknown one is refused."""
        from callsite.graph.selectors import select

        return select(self.reads, selector)

    def warn_of_absent_code(self) -> None:
        """Warns of code that is not checked out. An answer with no list of unread files would else pass for whole."""
        from callsite.graph.unread import absent_files
        from callsite.text.parts import joined

        if paths := [file["path"] for file in absent_files(self.reads)]:
            self.warn(f"this answer leaves out the code that is not checked out: {joined(paths)}")

    def refresh(self) -> None:
        """Syncs now, whatever the policy, for an operation that has changed files."""
        self._let_go()
        self._db = self.index.open(sorted(self._wanted), True)
        self._fresh = set(self._wanted)

    def warm(self) -> SyncReport:
        """Does now the work that the next question about the working tree's calls would do."""
        return self.tree.update(strata=CALL_GRAPH)

    def close(self) -> None:
        """Ends the answer, and lets go of the index."""
        self._let_go()
        self._index = None
        self._wanted = set(CALL_GRAPH)

    def _let_go(self) -> None:
        self._disconnect()
        reads, self._reads = self._reads, None
        if reads:
            reads.close()

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
        self._db = None


class _Discarded(Refusal):
    """The index was damaged, and is gone."""
