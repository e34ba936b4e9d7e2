"""What frontends found, as it is kept beside the index: with the hash of every file that it rests on."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from callsite.workspace.destination import Destination


class Verdict(NamedTuple):
    """A compiler's answer for one token: the symbol that it names."""

    line: int
    column: int
    length: int
    target_path: str
    """The target's file, which is empty for a name outside the project."""
    target: str
    """A symbol's key, or an outside name with its dots."""
    package: str = ""
    is_callable: bool = True
    """False for an outside variable, which may hold a function of the project."""


class FileVerdicts(NamedTuple):
    path: str
    tool: str
    hashes: dict[str, str]
    """The hashes of this file and of its targets' files, when the frontend read them."""
    verdicts: list[Verdict]

    def to_json(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> FileVerdicts:
        path, tool, hashes, verdicts = json.loads(text)
        if any(tuple(map(type, verdict)) != (int, int, int, str, str, str, bool) for verdict in verdicts):
            raise ValueError("not a verdict")
        return cls(str(path), str(tool), dict(hashes), list(map(Verdict._make, verdicts)))


def load(location: str) -> list[FileVerdicts]:
    """Reads the kept findings. A damaged file counts as an empty one, since they can be found again."""
    try:
        with open(location, "rb") as file:
            return list(map(FileVerdicts.from_json, file))
    except (OSError, ValueError, TypeError):
        return []


def store(location: str, findings: Iterable[FileVerdicts]) -> None:
    for other_version in Path(location).parent.glob("*.findings"):
        if other_version != Path(location):
            forget(str(other_version))
    Destination(*os.path.split(location)).save("".join(found.to_json() + "\n" for found in findings).encode())


def forget(location: str) -> None:
    if os.path.isfile(location) and not os.path.islink(location):
        Destination(*os.path.split(location)).remove()
