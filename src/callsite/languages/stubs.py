"""Reads a language's stubs of standard types, which are files in its `standard` folder."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache


def stub_reader(language_file: str, suffix: str, *, always: str) -> Callable[[str], str | None]:
    """Returns the function that reads a module's stub, for `Language.standard`.

    A stub is named for its module, with `.` for `/` and `::`. `always` names the stub that needs no import.
    """
    folder = os.path.join(os.path.dirname(language_file), "standard")

    @cache
    def file_names() -> frozenset[str]:
        return frozenset(os.listdir(folder))

    def read(module: str) -> str | None:
        name = (module.replace("/", ".").replace("::", ".") or always) + suffix
        if name not in file_names():
            return None
        with open(os.path.join(folder, name), encoding="utf-8") as stub:
            return stub.read()

    return read


@cache
def standard_names(language_file: str, kinds: str) -> frozenset[str]:
    """Returns the words of `KINDS.txt`, a list of names that the language declares and its stubs need not."""
    with open(os.path.join(os.path.dirname(language_file), "standard", f"{kinds}.txt"), encoding="utf-8") as names:
        return frozenset(names.read().split())
