"""The globs and regular expressions with which a tool's settings choose files. None of them can stall a query."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fnmatch import translate

from callsite.workspace.globs import Globs

MAX_EXPANSIONS = 256
MAX_REGEX_CHARS = 300
MAX_REGEX_REPEATS = 2
MAX_REGEX_CHOICES = 12

_INNERMOST_CHOICE = re.compile(r"\{(?P<commas>[^{}()]*)\}|(?P<mark>[?@+*!]?)\((?P<bars>[^{}()]*)\)")
_ESCAPE_OR_SET = re.compile(r"\\\D|\[(?:\\.|[^]\\])*\]")


class PathPatterns:
    """Globs with braces and extended groups, and regular expressions. Both see a path from the root."""

    def __init__(self, folder: str, globs: Iterable[str] = (), regexes: Iterable[str] = ()) -> None:
        """The globs start at the folder. One that begins with `!` takes back what those before it matched."""
        self._start = f"{folder}/" if folder else ""
        lines = [
            f"{'!' if glob.startswith('!') else ''}/{each.removeprefix('./')}"
            for glob in globs
            for each in _expanded(glob.removeprefix("!"))
        ]
        self._globs = Globs(lines)
        self._last_names = re.compile("|".join({translate(line.rpartition("/")[2]) for line in lines}) or "(?!)")
        compiled = [_bounded(regex) for regex in regexes]
        self._regexes = [regex for regex in compiled if regex]
        self.is_complete = all(compiled)
        """Whether no regular expression had to be left out."""

    def matches(self, path: str) -> bool:
        if any(regex.search(f"/{path}") for regex in self._regexes):
            return True
        may_match = path.startswith(self._start) and self._last_names.match(path.rpartition("/")[2])
        return bool(may_match and self._globs.verdict(path.removeprefix(self._start)))

    def covers(self, path: str) -> bool:
        """Whether it matches a path or a folder above it."""
        return self.matches(path) or (path.startswith(self._start) and self._globs.covers(path[len(self._start) :]))


def _expanded(glob: str) -> Iterator[str]:
    """Yields plain globs. A repeated group is taken at most once, and a negated one is any text."""
    pending, count = [glob], 0
    while pending and count < MAX_EXPANSIONS:
        text, count = pending.pop(), count + 1
        if (found := _INNERMOST_CHOICE.search(text)) is None:
            yield text
            continue
        options = found["bars"].split("|") if found["commas"] is None else found["commas"].split(",")
        if found["mark"] == "!":
            options = ["*"]
        elif found["mark"] in ("?", "*"):
            options.append("")
        pending += [text[: found.start()] + option + text[found.end() :] for option in options]


def _bounded(regex: str) -> re.Pattern[str] | None:
    """Compiles a regular expression for searching, unless it might backtrack for long."""
    regex = re.sub(r"^\^?\.\*(?![?+])", "", regex)
    shape = _ESCAPE_OR_SET.sub("x", regex).replace("(?:", "(")
    repeats, choices = (sum(map(shape.count, marks)) for marks in ("*+{", "?|"))
    is_nested = re.search(r"\)[*+{]|\\\d", shape)
    if is_nested or len(regex) > MAX_REGEX_CHARS or repeats > MAX_REGEX_REPEATS or choices > MAX_REGEX_CHOICES:
        return None
    try:
        return re.compile(regex)
    except (re.error, OverflowError):
        return None
