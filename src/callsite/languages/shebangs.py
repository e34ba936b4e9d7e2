"""Reads the first line of a script, which says what runs it."""

from __future__ import annotations

import re

MAX_SHEBANG_CHARS = 256
_SCRIPT_SUFFIXES = ("cgi", "fcgi", "command")
_LAUNCHERS = (
    "env",
    "busybox",
    "exec",
    "run",
    "npx",
    "pnpm",
    "pnpx",
    "yarn",
    "bundle",
    "pipenv",
    "poetry",
    "pdm",
    "pixi",
)


def may_be_script(path: str) -> bool:
    """Whether a file's name leaves its language to its first line. `tool-1.2` has no suffix, and nor has `.envrc`."""
    _, dot, suffix = path.rpartition("/")[2].lstrip(".").rpartition(".")
    return not dot or suffix.isdigit() or suffix in _SCRIPT_SUFFIXES


def interpreter_of(text: str) -> str | None:
    """Returns the program that a shebang names, without its folder or version, and past `env` and its like."""
    line = re.match(r"#![ \t]*([\w/.].*)", text[:MAX_SHEBANG_CHARS])
    if line is None:
        return None
    for word in line[1].split():
        program = word.strip("\"'").rpartition("/")[2]
        if not word.startswith("-") and "=" not in word and program not in _LAUNCHERS:
            return re.sub(r"(-?\d[\d.]*[a-z]?)?(\.exe)?$", "", program, count=1)
    return None
