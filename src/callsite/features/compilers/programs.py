"""The indexers that `--frontend` can run. They write only to a scratch folder, never to the user's tree."""

from __future__ import annotations

import glob
import json
import os
import shutil
import signal
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from callsite.features.compilers.scip import Index, message_class, read_index
from callsite.languages.catalogue import language_of
from callsite.schema.installation import advice
from callsite.schema.refusals import Refusal

_COMPILER_OPTIONS = {
    "allowJs": True,
    "jsx": "preserve",
    "module": "esnext",
    "moduleResolution": "bundler",
    "noEmit": True,
    "skipLibCheck": True,
    "strict": True,
    "target": "esnext",
}


class FrontendFailed(Exception):
    """An indexer is missing, failed or ran out of time. The static graph stands."""


class _TimedOut(FrontendFailed):
    """A failure that another try would only repeat."""


@dataclass(frozen=True, slots=True)
class Job:
    """One indexer's work on one repository."""

    executable: str
    root: Path
    sources: Sequence[str]
    """The files of its languages, from the root."""
    files: Sequence[str]
    """All files that count."""
    scratch: Path
    timeout_s: float

    def run(self, *arguments: str | Path) -> Index:
        """Runs the indexer, whose last argument must be the flag that names its output."""
        output = self.scratch / "index.scip"
        output.unlink(missing_ok=True)
        with subprocess.Popen(
            [self.executable, *arguments, output],
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process:
            try:
                said, _ = process.communicate(timeout=self.timeout_s)
            except subprocess.TimeoutExpired:
                raise _TimedOut(f"took more than {self.timeout_s:g} s") from None
            finally:
                _stop(process)
        # The exit status says little: pyrefly gives 1 for a type error in the code, and writes its index all the same.
        try:
            return read_index(str(output))
        except Refusal:
            last_words = said.decode(errors="replace").strip().rpartition("\n")[2][:200]
            raise FrontendFailed(f"wrote no index (exit status {process.returncode}): {last_words}") from None


@dataclass(frozen=True, slots=True)
class Frontend:
    name: str
    languages: tuple[str, ...]
    install: Callable[[], str]
    """Says how to install it."""
    indexes: Callable[[Job], Iterator[Index]]

    def sources(self, files: Sequence[str]) -> list[str]:
        return [path for path in files if language_of(path) in self.languages]

    def run(self, root: str, files: Sequence[str], timeout_s: float) -> list[Index]:
        executable = _find(self.name)
        if executable is None:
            raise FrontendFailed(f"is not installed ({self.install()})")
        try:
            message_class()
            with tempfile.TemporaryDirectory(prefix="callsite-") as scratch:
                job = Job(executable, Path(root).resolve(), self.sources(files), files, Path(scratch), timeout_s)
                return list(self.indexes(job))
        except (OSError, Refusal) as error:
            raise FrontendFailed(f"could not run: {error}") from error


def _find(name: str) -> str | None:
    """Looks for a program beside callsite, and on PATH.

    Relative entries of PATH are skipped, since they would let a repository supply the program.
    """
    folders = [sysconfig.get_path("scripts"), *os.get_exec_path()]
    found = (shutil.which(os.path.join(folder, name)) for folder in folders if os.path.isabs(folder))
    return next(filter(None, found), None)


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None and hasattr(os, "killpg"):
        os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        process.kill()


def _pyrefly(job: Job) -> Iterator[Index]:
    # The repository's own settings are not used: they can name an interpreter or a build command for pyrefly to run.
    settings = job.scratch / "pyrefly.toml"
    settings.write_text(f"search-path = {json.dumps(_import_roots(job), ensure_ascii=False)}\n", encoding="utf-8")
    active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    libraries = [*Path(active).glob("lib/*/site-packages"), *Path(active).glob("Lib/site-packages")] if active else []
    flags = [f"--site-packages-path={folder}" for folder in libraries]
    quiet = ["--output-format=omit-errors", "--summary=none"]
    listing = job.scratch / "files"
    listing.write_bytes(b"".join(os.fsencode(f"./{glob.escape(path)}\n") for path in job.sources if "\n" not in path))
    yield job.run(
        "check", f"@{listing}", "--config", settings, "--skip-interpreter-query", *flags, *quiet, "--report-scip"
    )


def _import_roots(job: Job) -> list[str]:
    """The root, and each folder that holds an outermost package."""
    packages = {Path(path).parent for path in job.sources if Path(path).stem == "__init__"}
    roots = {package.parent for package in packages if packages.isdisjoint(package.parents)}
    return [str(job.root / folder) for folder in sorted(roots | {Path()}, key=lambda path: (len(path.parts), path))]


def _scip_typescript(job: Job) -> Iterator[Index]:
    """Indexes with the project's own configurations, and then with a generated one for the files they leave out."""
    command = ("index", "--cwd", job.root, "--no-progress-bar")
    left = set(job.sources)
    if own := [job.root / path for path in job.files if Path(path).name in ("tsconfig.json", "jsconfig.json")]:
        try:
            index = job.run(*command, *own, "--output")
        except _TimedOut:
            raise
        except FrontendFailed:
            pass  # they are broken, or extend one that is not installed
        else:
            left -= {document.path for document in index.documents}
            yield index
    if left:
        generated = job.scratch / "tsconfig.json"
        options = _COMPILER_OPTIONS | {"typeRoots": [str(job.root / "node_modules" / "@types")]}
        files = [(job.root / path).as_posix() for path in job.sources]
        generated.write_text(json.dumps({"compilerOptions": options, "files": files}), encoding="utf-8")
        yield job.run(*command, generated, "--output")


FRONTENDS = (
    Frontend("pyrefly", ("python",), lambda: advice("pyrefly"), _pyrefly),
    Frontend(
        "scip-typescript",
        ("typescript", "javascript"),
        lambda: "run: npm install -g @sourcegraph/scip-typescript",
        _scip_typescript,
    ),
)
