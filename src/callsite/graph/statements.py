"""Named SQL statements, kept in a file beside the module that owns them. Each starts with a line `-- name: NAME`."""

from __future__ import annotations

import os


class Statements:
    """Gives a statement by its name. The file is read when the first one is asked for."""

    def __init__(self, module_file: str, file_name: str) -> None:
        self._location = os.path.join(os.path.dirname(module_file), file_name)
        self._by_name: dict[str, str] = {}

    def __call__(self, name: str) -> str:
        if not self._by_name:
            with open(self._location, encoding="utf-8") as source:
                parts = source.read().split("-- name: ")[1:]
            self._by_name = dict(part.split("\n", 1) for part in parts)
        return self._by_name[name]
