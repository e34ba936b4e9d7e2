"""The command that runs a crate's tests."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from callsite.languages.folders import upwards
from callsite.languages.suites import Lines, Runner, Test


def runner_of(path: str, lines: Lines) -> Runner | None:
    for folder in upwards(posixpath.dirname(path)):
        if lines(posixpath.join(folder, "Cargo.toml")):
            return Runner("cargo", folder, _command)
    return None


def _command(runner: Runner, chosen: Sequence[Test], suite: Sequence[Test]) -> list[str]:
    return ["cargo", "test"]
