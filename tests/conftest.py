"""What all tests share: a real tree in a temporary folder, apart from the user's own settings and caches."""

from __future__ import annotations

import io
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

import pytest

from callsite.api.table import WIRING
from callsite.index.door import Index
from callsite.index.stratum import CALL_GRAPH
from callsite.store.export import json_records

pytest_plugins = ["depot", "shop"]  # sample projects that several folders share

# A run in a shell's background ignores Ctrl-C, and the commands that some tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


class Tree:
    """A folder of files, and the ways to index it and ask about it. It is a git repository once `commit` is called."""

    def __init__(self, root: Path) -> None:
        root.mkdir(parents=True, exist_ok=True)
        self.root = root.resolve()
        self.index = Index(self.root, strata=WIRING.strata)

    def write(self, files: Mapping[str, str | bytes | None]) -> Tree:
        """Text is dedented and loses a first line end, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(dedent(content).removeprefix("\n").encode() if isinstance(content, str) else content)
        return self

    def read(self, name: str) -> str:
        return (self.root / name).read_bytes().decode()

    def git(self, *arguments: str) -> str:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        # After a commit, git goes on with its maintenance in the background, and files in `.git` come and go.
        settled = ["-c", "maintenance.auto=false", "-c", "gc.auto=0"]
        command = ["git", *identity, *settled, "-C", str(self.root), *arguments]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def commit(self, message: str = "edit") -> Tree:
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self

    def rows(self, sql: str, *values: object, strata: Iterable[str] = CALL_GRAPH) -> list[tuple[Any, ...]]:
        return self.index.read(lambda db: db.execute(sql, values).fetchall(), strata)

    def records(self) -> list[dict[str, Any]]:
        """The exported objects and relations, without what names their snapshot."""
        records = self.index.read(lambda db: list(json_records(db)), WIRING.strata.names())
        return [{name: value for name, value in record.items() if name != "snapshotId"} for record in records[1:]]

    def assert_converged(self) -> None:
        """The synced graph equals one that is built from nothing, in a copy of the tree."""
        copy = self.root.with_name(f"{self.root.name}-fresh") / self.root.name
        own_index = str(self.root / ".callsite")
        shutil.copytree(self.root, copy, symlinks=True, ignore=lambda folder, _: ["index"] * (folder == own_index))
        try:
            fresh = Tree(copy)
            fresh.index.update(capture=sorted(self.index.captures()))
            assert self.records() == fresh.records()
        finally:
            shutil.rmtree(copy.parent, ignore_errors=True)

    def run(self, *arguments: str) -> Outcome:
        """Runs the command in this process, which is many times quicker than starting one."""
        from callsite.shells.cli import main

        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            status = main(["--root", str(self.root), *arguments])
        return Outcome(status, out.getvalue(), err.getvalue())

    def json(self, *arguments: str) -> Any:
        """The answer of a command, or its refusal."""
        return json.loads(self.run("--json", *arguments).out)

    def command(self, *arguments: str) -> list[str]:
        """The command line for a real process."""
        return [sys.executable, "-P", "-m", "callsite", "--root", str(self.root), *arguments]


@pytest.fixture(autouse=True, scope="session")
def _apart_from_the_installed_go(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Tests can still run `go`, but through a script, whose place says nothing of where the standard library is."""
    folder = tmp_path_factory.mktemp("go")
    if program := shutil.which("go"):
        (folder / "go").write_text(f'#!/bin/sh\nexec {shlex.quote(program)} "$@"\n')
        (folder / "go").chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        patch.setenv("GOMODCACHE", str(folder / "modules"))
        patch.setenv("GOENV", "off")
        patch.delenv("GOROOT", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def _shared_cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """The libraries' cache of all tests, so that typeshed is parsed once. Fixtures of a wider scope use it too."""
    home = tmp_path_factory.mktemp("cache")
    (folder := home / "callsite/libraries").mkdir(parents=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home))
        yield folder


@pytest.fixture
def own_cache() -> None:
    """A test that asks for this starts with no cache at all."""


@pytest.fixture(autouse=True)
def _apart_from_the_user(
    tmp_path_factory: pytest.TempPathFactory,
    monkeypatch: pytest.MonkeyPatch,
    request: pytest.FixtureRequest,
    _shared_cache: Path,
) -> None:
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    if "own_cache" not in request.fixturenames:
        (home / "cache/callsite").mkdir(parents=True)
        (home / "cache/callsite/libraries").symlink_to(_shared_cache, target_is_directory=True)
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in ("CALLSITE_INDEX_DIR", "VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def tree(tmp_path: Path) -> Tree:
    return Tree(tmp_path / "tree")


@pytest.fixture(scope="session")
def make_tree(tmp_path_factory: pytest.TempPathFactory) -> Callable[[], Tree]:
    """For a second tree, or for one that a whole module shares."""
    return lambda: Tree(tmp_path_factory.mktemp("trees") / "tree")
