"""Loads the named statements in `sql/`. Each starts with a line `-- name: NAME`."""

from __future__ import annotations

import os

_files: dict[str, dict[str, str]] = {}


def statement(file: str, name: str) -> str:
    if file not in _files:
        with open(os.path.join(os.path.dirname(__file__), "sql", f"{file}.sql"), encoding="utf-8") as source:
            parts = source.read().split("-- name: ")[1:]
        _files[file] = dict(part.split("\n", 1) for part in parts)
    return _files[file][name]
