"""What all build tools share: a file sees its own module first, then the modules that this one depends on."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from callsite.facts.locating import Reader
from callsite.languages.folders import join, upwards

Dependencies = Callable[[str], Iterable[str]]
"""Gives the modules of the repository that a module names as its dependencies."""


class BuildTool(ABC):
    """A module is known by its folder."""

    @abstractmethod
    def module_of(self, folder: str, reader: Reader) -> str | None:
        """The module that compiles the files of a folder."""

    @abstractmethod
    def build_of(self, module: str, reader: Reader) -> Dependencies:
        """Reads the build that a module is part of."""

    def visible(self, paths: Sequence[str], folder: str, reader: Reader) -> list[list[str]]:
        """As `Locator.visible`. It is empty if the build is not known to show any of the files."""
        own = self.module_of(folder, reader)
        if own is None:
            return []
        modules = {path: self.module_of(path.rpartition("/")[0], reader) for path in paths}
        reached = {own} if set(modules.values()) == {own} else self._reached_from(own, reader)
        own_set = _source_set(folder, own)
        same_set, same_module, depended_on = list[str](), list[str](), list[str]()
        for path, module in modules.items():
            if module is None or module not in reached:
                continue
            source_set = _source_set(path.rpartition("/")[0], module)
            if module == own and source_set == own_set:
                same_set.append(path)
            elif module == own and (_is_test(own_set) or not _is_test(source_set)):
                same_module.append(path)
            elif not _is_test(source_set):
                depended_on.append(path)
        return [group for group in (same_set, same_module, depended_on) if group]

    def _reached_from(self, module: str, reader: Reader) -> set[str]:
        dependencies, reached, pending = self.build_of(module, reader), {module}, [module]
        while pending:
            fresh = set(dependencies(pending.pop())) - reached
            reached |= fresh
            pending += sorted(fresh)
        return reached


def nearest_with(file_names: Sequence[str], folder: str, reader: Reader) -> str | None:
    """The nearest folder, from this one upwards, that has a file of one of these names."""
    return next((above for above in upwards(folder) for name in file_names if reader.is_file(join(above, name))), None)


def _source_set(folder: str, module: str) -> str:
    """The `test` of `src/test/java`, by the convention of the JVM's tools. It is empty in any other layout."""
    match folder[len(module) :].strip("/").split("/"):
        case ["src", name, "java" | "kotlin", *_]:
            return name
    return ""


def _is_test(source_set: str) -> bool:
    return source_set == "test" or source_set.endswith("Test")
