"""Runs a command with the recorder in each of its Python processes, and gathers what they saw."""

from __future__ import annotations

import marshal
import os
import shutil
import signal
import subprocess
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from callsite.features.traces import recorder
from callsite.features.traces.sightings import Place, Sighting
from callsite.schema.refusals import Refusal

# Every Python imports `sitecustomize` as it starts, whatever launched it. This one then makes way for the one that it
# hides, if there is any. It must be harmless in any version, since a test may start an old interpreter.
_SITECUSTOMIZE = """\
import sys
_this = sys.modules.pop("sitecustomize")
if sys.version_info >= (3, 8):
    import {module}
    {module}.start({root!a}, {folder!a})
sys.path[:] = [entry for entry in sys.path if entry != {folder!a}]
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = _this
"""


def run_recorded(
    root: str, command: Sequence[str], lines_of: Callable[[str], Sequence[str]], stdout: int | None = None
) -> tuple[int, list[Sighting]]:
    """The command's exit status, as a shell gives it, and the calls that it made among the project's files."""
    with tempfile.TemporaryDirectory(prefix="callsite-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        module = "_" + folder.name.replace("-", "_")  # its own, so that a recorded command can itself record
        shutil.copyfile(recorder.__file__, folder / f"{module}.py")
        bootstrap = _SITECUSTOMIZE.format(module=module, root=os.path.realpath(root), folder=str(folder))
        (folder / "sitecustomize.py").write_text(bootstrap, encoding="ascii")
        search_path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
        try:
            process = subprocess.Popen(command, env=os.environ | {"PYTHONPATH": search_path}, stdout=stdout)
        except OSError as error:
            raise Refusal("command_failed", f"cannot run {command[0]}: {error.strerror}") from error
        with _signals_left_to(process):
            status = process.wait()
        counts: Counter[tuple[Any, ...]] = Counter()
        for file in folder.glob("*.calls"):
            for call, count in _counted_calls(file):
                counts[call] += count
    sightings = [_sighting(call, count, lines_of) for call, count in counts.items() if count and _has_line(call)]
    return 128 - status if status < 0 else status, sightings


@contextmanager
def _signals_left_to(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """Leaves SIGINT and SIGTERM to the command, for a `with` block.

    Stopping a recorded server is the usual way to end its recording, so we outlive it and keep the trace.
    """
    handlers: dict[int, Any] = {}
    if threading.current_thread() is threading.main_thread():
        handlers = {
            signal.SIGINT: signal.signal(signal.SIGINT, lambda *_: None),  # the terminal sends it to the command too
            signal.SIGTERM: signal.signal(signal.SIGTERM, lambda *_: process.terminate()),
        }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _counted_calls(file: Path) -> Iterator[tuple[tuple[Any, ...], int]]:
    counts = memoryview(file.with_suffix(".counts").read_bytes()).cast("Q")
    with file.open("rb") as calls:
        while True:
            try:
                call = marshal.load(calls)
            except (EOFError, ValueError):  # the end, which a kill may have cut short
                return
            yield call[1:], counts[call[0]]


def _has_line(call: tuple[Any, ...]) -> bool:
    _, (line, *_), *_ = call
    return bool(line)


def _sighting(call: tuple[Any, ...], count: int, lines_of: Callable[[str], Sequence[str]]) -> Sighting:
    path, (line, end_line, start, end), (callee_path, name, callee_line), how = call
    callee, only_started = Place(callee_path, callee_line, name=name), how == recorder.STARTED
    lines = lines_of(path)
    if start is None or end is None or end_line > len(lines):
        return Sighting(Place(path, line), callee, count, only_started=only_started)
    site = Place(path, line, _column(lines[line - 1], start))
    return Sighting(site, callee, count, (end_line, _column(lines[end_line - 1], end)), only_started=only_started)


def _column(line: str, utf8_offset: int) -> int:
    return 1 + (
        utf8_offset if line.isascii() else len(line.encode(errors="replace")[:utf8_offset].decode(errors="ignore"))
    )
