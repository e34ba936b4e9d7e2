"""Counts the calls of the Python process that it is loaded into.

A copy of this file runs in the project's own interpreter, from 3.8 on, so it imports nothing of callsite. Counts live
in a mapped file, and each distinct call is described when it is first seen: nothing is left to do at exit, so a
process that is killed, or ends by `os._exit` or `exec`, loses nothing.
"""

from __future__ import annotations

import marshal
import mmap
import os
import sys
from _thread import RLock

# Bound now, because the tests that are recorded may replace any of these.
from os import close, getpid, urandom, write
from os import open as open_descriptor
from os.path import realpath
from sys import _getframe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

COUNTERS_PER_FILE = 1 << 13
MAX_OUTSIDE_FRAMES = 100
"""How far up the stack to look for the project's own code, when a library makes a call."""

DIRECT, STARTED = range(2)
"""How a site reached the callee. `STARTED` is a generator or coroutine that ran its first step there."""

_SUSPENDS = 0x20 | 0x80 | 0x200  # the code flags of generators, coroutines and async generators
_HAS_OWN_LOCALS = 0x2  # which a module and a class body lack
_COMPREHENSIONS = frozenset({"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"})
_LIBRARY_FOLDERS = frozenset({"site-packages", "dist-packages"})
_APPEND = os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
_FUNCTION = type(lambda: None)
_METHOD = type((lambda: None).__get__(0))


class Source:
    """What is known of one code object of the project."""

    __slots__ = ("code", "first_step", "is_callee", "made", "path", "positions", "suspends")

    def __init__(self, code: CodeType, path: str) -> None:
        self.code = code
        self.path = path
        # A finalizer runs wherever the collector happens to, so its caller means nothing.
        is_implicit = code.co_name in _COMPREHENSIONS or code.co_name == "__del__"
        self.is_callee = bool(code.co_flags & _HAS_OWN_LOCALS) and not is_implicit
        self.suspends = bool(code.co_flags & _SUSPENDS)
        self.made = 0
        """How many of its generators were counted where they were made, and have not started."""
        self.first_step = -1
        self.positions: list[Any] | None = None

    def span(self, frame: FrameType) -> tuple[int | None, ...]:
        """The lines and UTF-8 offsets of what a frame is running. Before 3.11, only its line is known."""
        if self.positions is None:
            self.positions = list(self.code.co_positions()) if hasattr(self.code, "co_positions") else []
        return self.positions[frame.f_lasti // 2] if self.positions else (frame.f_lineno, None, None, None)


class Recorder:
    def __init__(self, root: str, folder: str) -> None:
        self.root = root.rstrip(os.sep) + os.sep
        self.folder = folder
        self.paths: dict[str, str | None] = {}
        # By identity: equal code objects can be of different files. `kept` stops an identity from being used again.
        self.sources: dict[int, Source | None] = {}
        self.kept: list[object] = []
        self.begin()

    def begin(self) -> None:
        """Starts to count afresh, as a forked child must."""
        self.lock = RLock()
        self.counters: dict[object, tuple[memoryview, int]] = {}
        self.counts = memoryview(b"")
        self.used = 0
        self.stem = ""

    def path(self, file_name: str) -> str | None:
        """A file's path from the root, if it is the project's."""
        if file_name not in self.paths:
            real = "" if file_name.startswith("<") else realpath(file_name)
            parts = real[len(self.root) :].split(os.sep)
            is_own = real.startswith(self.root) and _LIBRARY_FOLDERS.isdisjoint(parts)
            self.paths[file_name] = "/".join(parts) if is_own else None
        return self.paths[file_name]

    def source(self, code: CodeType) -> Source | None:
        try:
            return self.sources[id(code)]
        except KeyError:
            self.kept.append(code)
            path = self.path(code.co_filename)
            found = self.sources[id(code)] = None if path is None else Source(code, path)
            return found

    def count(self, caller: Source, frame: FrameType, callee: Source | tuple[str, str], how: int) -> None:
        """Counts a call of a function, or of the class with this path and qualified name."""
        key = (caller, frame.f_lasti, callee, how)
        counter = self.counters.get(key)
        if counter is None:
            if isinstance(callee, Source):
                target = (callee.path, callee.code.co_name, callee.code.co_firstlineno)
            else:
                target = (*callee, 0)
            try:
                counter = self.new_counter((caller.path, caller.span(frame), target, how))
            except OSError:  # the recording is over and this process outlived it, or it has no descriptor to spare
                return
            self.counters[key] = counter
        counter[0][counter[1]] += 1

    def new_counter(self, description: tuple[Any, ...]) -> tuple[memoryview, int]:
        with self.lock:
            if self.used == len(self.counts):
                self.new_files()
            counter = self.counts, self.used
            self.used += 1
            # Opened each time: a program may close every descriptor, and then reuse our number for a file of its own.
            descriptor = open_descriptor(self.stem + ".calls", _APPEND, 0o600)
            try:
                write(descriptor, marshal.dumps((counter[1], *description), 2))
            finally:
                close(descriptor)
            return counter

    def new_files(self) -> None:
        stem = f"{self.folder}{os.sep}{getpid()}-{urandom(6).hex()}"
        descriptor = open_descriptor(stem + ".counts", _APPEND, 0o600)
        try:
            write(descriptor, bytes(8 * COUNTERS_PER_FILE))
            self.counts = memoryview(mmap.mmap(descriptor, 0)).cast("Q")
        finally:
            close(descriptor)
        self.kept.append(self.counts)
        self.stem, self.used = stem, 0

    def entered(self, callee: Source, frame: FrameType | None) -> None:
        """Counts the start of a function against the nearest frame of the project, from `frame` up."""
        if callee.made:
            callee.made -= 1
            return
        for _ in range(MAX_OUTSIDE_FRAMES):
            if frame is None:
                return
            caller = self.source(frame.f_code)
            if caller is not None:
                self.count(caller, frame, callee, STARTED if callee.suspends else DIRECT)
                return
            frame = frame.f_back

    def monitor(self, monitoring: Any, tool: int) -> None:
        """Listens through `sys.monitoring`, which costs nothing in code outside the project."""

        def on_start(code: CodeType, _offset: int) -> object:
            source = self.source(code)
            if source is None:
                return monitoring.DISABLE
            if source.first_step < 0:
                source.first_step = 0
                monitoring.set_local_events(tool, code, monitoring.events.CALL)
            if not source.is_callee:
                return monitoring.DISABLE
            self.entered(source, _getframe(1).f_back)
            return None

        # A start shows every call of a plain function, even one that C code makes. It does not show which class was
        # constructed, nor where a generator was made.
        def on_call(code: CodeType, _offset: int, called: Any, _argument: object) -> None:
            kind = type(called)
            if kind is _METHOD:
                called = called.__func__
                kind = type(called)
            callee: Source | tuple[str, str] | None = None
            if kind is _FUNCTION:
                source = self.source(called.__code__) if called.__code__.co_flags & _SUSPENDS else None
                if source is not None and source.is_callee:
                    source.made += 1
                    callee = source
            elif issubclass(kind, type):
                callee = self.class_place(called)
            if callee is not None and (caller := self.source(code)) is not None:
                self.count(caller, _getframe(1), callee, DIRECT)

        monitoring.use_tool_id(tool, "callsite")
        monitoring.register_callback(tool, monitoring.events.PY_START, on_start)
        monitoring.register_callback(tool, monitoring.events.CALL, on_call)
        monitoring.set_events(tool, monitoring.events.PY_START)

    def class_place(self, called: type) -> tuple[str, str] | None:
        try:  # past the hooks of metaclasses and lazy modules, which are the program's own code
            module = sys.modules[type.__getattribute__(called, "__module__")]
            path = self.path(object.__getattribute__(module, "__dict__")["__file__"])
        except (AttributeError, KeyError, TypeError):
            return None
        return None if path is None else (path, type.__getattribute__(called, "__qualname__"))

    def profile(self) -> None:
        """Listens through `sys.setprofile`, which reports every resumption of a generator as a call too."""
        import threading

        def on_event(frame: FrameType, event: str, _argument: object) -> None:
            source = self.source(frame.f_code) if event == "call" else None
            if source is not None and source.is_callee:
                if source.suspends and not 0 <= source.first_step <= frame.f_lasti + 1:
                    source.first_step = frame.f_lasti + 1
                if not source.suspends or source.first_step == frame.f_lasti + 1:
                    self.entered(source, frame.f_back)

        threading.setprofile(on_event)
        sys.setprofile(on_event)


def start(root: str, folder: str) -> None:
    """Records the calls among the files under `root` into `folder`, for the rest of this process's life."""
    recorder = Recorder(root, folder)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=recorder.begin)
    monitoring = getattr(sys, "monitoring", None)
    # The other ids are kept by convention for debuggers, coverage, profilers and optimizers.
    free = [tool for tool in (4, 3) if monitoring and monitoring.get_tool(tool) is None]
    if free:
        recorder.monitor(monitoring, free[0])
    else:
        recorder.profile()
