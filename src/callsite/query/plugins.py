"""Finds the modules of a package by their file names, so that a feature adds a file and edits none."""

from __future__ import annotations

import os
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType


def module_names(package: str) -> list[str]:
    """The package's modules and subpackages, sorted. None of them is imported."""
    names = []
    for folder in import_module(package).__path__:
        for entry in os.listdir(folder):
            if entry.endswith(".py") or is_package(folder, entry):
                names.append(entry.removesuffix(".py"))
    return sorted(name for name in names if not name.startswith("_"))


def is_package(folder: str, entry: str) -> bool:
    return os.path.isfile(os.path.join(folder, entry, "__init__.py"))


def find_module(package: str, name: str) -> ModuleType | None:
    """The module of that name, which may be a user's text."""
    return import_module(f"{package}.{name}") if name in module_names(package) else None


def all_modules(package: str) -> list[ModuleType]:
    return [import_module(f"{package}.{name}") for name in module_names(package)]
