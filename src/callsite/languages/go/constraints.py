"""Build constraints: whether a file's name and its `//go:build` line let it be built for a platform."""

from __future__ import annotations

import re
from itertools import combinations
from typing import NamedTuple

MAX_TAGS = 8
"""Of a constraint with more tags, not every combination is tried."""

_UNIX = frozenset({
    "aix", "android", "darwin", "dragonfly", "freebsd", "hurd", "illumos", "ios", "linux", "netbsd", "openbsd",
    "solaris",
})  # fmt: skip
_SYSTEMS = _UNIX | {"js", "nacl", "plan9", "wasip1", "windows", "zos"}
_ARCHITECTURES = frozenset({
    "386", "amd64", "amd64p32", "arm", "arm64", "arm64be", "armbe", "loong64", "mips", "mips64", "mips64le",
    "mips64p32", "mips64p32le", "mipsle", "ppc", "ppc64", "ppc64le", "riscv", "riscv64", "s390", "s390x", "sparc",
    "sparc64", "wasm",
})  # fmt: skip
_PREAMBLE = re.compile(r"(?:\s+|//.*|/\*(?s:.*?)\*/)*")
_GO_BUILD = re.compile(r"^//go:build\s(.*)", re.MULTILINE)
_PLUS_BUILD = re.compile(r"^//\s*\+build\s(.*)", re.MULTILINE)
_TOKEN = re.compile(r"[\w.]+|&&|\|\||[!()]")


class Platform(NamedTuple):
    system: str
    architecture: str
    tags: tuple[str, ...] = ()
    """What `-tags` adds."""

    def takes_name(self, file_name: str) -> bool:
        """Whether a file of this name is source of its package here. Tests are not."""
        if not file_name.endswith(".go") or file_name.endswith("_test.go") or file_name.startswith(("_", ".")):
            return False
        suffixes = file_name.partition(".")[0].split("_")[1:]
        if suffixes and suffixes[-1] in _ARCHITECTURES and suffixes.pop() != self.architecture:
            return False
        return not suffixes or suffixes[-1] not in _SYSTEMS or suffixes[-1] == self.system

    def takes_text(self, text: str) -> bool:
        """Whether the comments above a file's package clause let it be built here."""
        found = _PREAMBLE.match(text)
        preamble = found[0] if found else ""
        if line := _GO_BUILD.search(preamble):
            return self._meets(line[1])
        older = _PLUS_BUILD.findall(preamble)
        return all(self._meets("||".join(options.replace(",", "&&").split())) for options in older)

    def tags_for(self, file_name: str, text: str) -> tuple[str, ...] | None:
        """Returns the fewest build tags with which a file is built here, or None if it is for another platform."""
        found = _PREAMBLE.match(text)
        preamble = found[0] if found else ""
        lines = " ".join(_GO_BUILD.findall(preamble) or _PLUS_BUILD.findall(preamble))
        custom = sorted(set(re.findall(r"[\w.]+", lines)) - _SYSTEMS - _ARCHITECTURES - {"unix", "gccgo"})[:MAX_TAGS]
        choices = (tags for count in range(len(custom) + 1) for tags in combinations(custom, count))
        fitting = (tags for tags in choices if self._replace(tags=tags).takes_text(preamble))
        return next(fitting, None) if self.takes_name(file_name) else None

    def _meets(self, expression: str) -> bool:
        # Each level of brackets has whether an earlier alternative holds, whether this one does so far, and a `!`.
        outer: list[tuple[bool, bool, bool]] = []
        earlier, current, is_negated = False, True, False
        for token in _TOKEN.findall(expression):
            if token == "!":
                is_negated = not is_negated
            elif token == "||":
                earlier, current = earlier or current, True
            elif token == "(":
                outer.append((earlier, current, is_negated))
                earlier, current, is_negated = False, True, False
            elif token != "&&":
                holds = earlier or current if token == ")" else self._has_tag(token)
                if token == ")" and outer:
                    earlier, current, is_negated = outer.pop()
                current, is_negated = current and holds != is_negated, False
        return earlier or current

    def _has_tag(self, tag: str) -> bool:
        given = (self.system, self.architecture, *self.tags, "gc", "cgo")
        return tag in given or tag.startswith("go1.") or (tag == "unix" and self.system in _UNIX)


PLATFORMS = (
    Platform("linux", "amd64"),
    Platform("windows", "amd64"),
    Platform("darwin", "arm64"),
    Platform("js", "wasm"),
)
"""A package is read for the first of these on which it declares anything, so that every machine has the same graph."""
