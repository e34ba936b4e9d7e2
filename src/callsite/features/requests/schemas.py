"""Finds the names of the methods that schemas give to generated clients. No pattern of calls can list those."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from callsite.features.entrypoints.rows import StoredCalls
from callsite.features.requests.rows import Key, StoredFindings
from callsite.languages.conventions import NOTHING
from callsite.models.catalogue import models_of
from callsite.models.model import Model

if TYPE_CHECKING:
    from callsite.features.entrypoints.program import Program
    from callsite.index.updater import StratumUpdater


class Schemas:
    def __init__(
        self, updater: StratumUpdater, stored: StoredFindings, current: dict[Key, bytes], program: Callable[[], Program]
    ) -> None:
        """`current` has what is stored for the files that have not changed."""
        self._updater, self._stored, self._current, self._program = updater, stored, current, program
        self.keys: set[Key] = set()
        """Those under which the names are stored."""

    def method_names(self, families: Iterable[str]) -> dict[tuple[str, Model], list[str]]:
        """Returns the names to look for in each family that uses a model's packages."""
        found: dict[tuple[str, Model], list[str]] = {}
        calls = StoredCalls(self._updater.db)
        wanted = [(family, model) for family in families for model in models_of(family)]
        for model in dict.fromkeys(model for _, model in wanted if model.schema_files != NOTHING):
            paths = filter(re.compile(model.schema_files).fullmatch, self._updater.files.paths())
            if names := sorted({name for path in paths for name in self._names_in(model, path)}):
                users = [each for each in wanted if each[1] is model and calls.is_used(each[0], model.packages)]
                found |= dict.fromkeys(users, names)
        return found

    def _names_in(self, model: Model, path: str) -> list[str]:
        key = f"<methods of {model.packages[0]}>", path
        self.keys.add(key)
        if key not in self._current:
            file = self._program().file(path)
            self._current[key] = " ".join(sorted(model.method_names(file.unit, file.body) if file else ())).encode()
            self._stored.save(key, self._current[key], b"")
        return self._current[key].decode().split()
