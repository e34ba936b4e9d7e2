"""Where an import points: what a language's locator is given, and what it answers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeVar, final

from msgspec import Struct

_T = TypeVar("_T")
_Found = TypeVar("_Found", covariant=True)


class Reader(Protocol):
    """The files that count, by their paths from the root. Every question is recorded, so that a sync knows whom a
    new, changed or deleted file concerns."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def text(self, path: str) -> str | None:
        """The content of a settings file, which `languages.catalogue.is_manifest` must accept."""

    def named(self, file_name: str) -> Sequence[str]:
        """The paths of all files that have this among their `names_of`, sorted."""

    def publishers(self, key: str) -> Sequence[str]:
        """The sorted paths of the files with this key in `Interface.published`."""

    def remembered(self, find: Callable[[Reader, str], tuple[_T, ...]], subject: str) -> tuple[_T, ...]:
        """The result of `find(self, subject)`, which many imports may share. Its questions are recorded for each."""
        return find(self, subject)


class Scanner(Protocol[_Found]):
    """A search of libraries' texts. Its `repr` must tell it from every other, since what it finds is cached by that."""

    @property
    def result_type(self) -> type[_Found]:
        """It must be one that msgspec can encode."""

    def scan(self, texts: Mapping[str, str | None]) -> _Found:
        """Is given each file's text by its path, or None for one that cannot be read. It may read nothing else."""


class LibraryReader(Reader, Protocol):
    """The files of the installed libraries, by the paths of `facts.library_paths`. `text` reads any of them."""

    def remembered(self, find: Callable[[LibraryReader, str], tuple[_T, ...]], subject: str) -> tuple[_T, ...]:
        return find(self, subject)

    def scanned(self, paths: Sequence[str], scanner: Scanner[_T]) -> _T:
        """What a scanner finds in some files. It is not run if the cache has its result for the same contents."""
        return scanner.scan({path: self.text(path) for path in paths})

    def real_path(self, path: str) -> str | None:
        """The path of a file or a folder once links are followed, or None if it is not there."""

    def names_in(self, folder: str) -> Sequence[str]:
        """The sorted names of what a folder holds."""

    def named(self, file_name: str) -> Sequence[str]:
        """Libraries are never searched as a whole."""
        return ()

    def publishers(self, key: str) -> Sequence[str]:
        return ()


def names_of(path: str) -> set[str]:
    """What `Reader.named` finds a file by. For `a/b/c.txt` that is `c.txt`, `b/c.txt`, `*.txt`, `a/` and `b/`."""
    *folders, file_name = path.split("/")
    names = {file_name, "/".join((*folders[-1:], file_name)), *(f"{folder}/" for folder in folders)}
    if "." in file_name:
        names.add("*." + file_name.rpartition(".")[2])
    return names


@final
class InFile(Struct, frozen=True):
    """A module of the project."""

    path: str


@final
class InFolder(Struct, frozen=True):
    """A package that has no file of its own, and whose members are found by `Locator.submodule`."""

    path: str
    other_portions: tuple[str, ...] = ()
    """The folders in which the package goes on."""


@final
class InNamespace(Struct, frozen=True):
    """A namespace that files publish into."""

    name: str


@final
class Elsewhere(Struct, frozen=True):
    """Proved to be outside the project."""

    name: str


@final
class Ambiguous(Struct, frozen=True):
    """What the import names depends on how the program is built or started. These are the known possibilities."""

    candidates: tuple[InFile | InFolder | Elsewhere, ...]


Location = InFile | InFolder | InNamespace | Elsewhere | Ambiguous


def one_of(*candidates: InFile | InFolder | Elsewhere) -> Location | None:
    """The location that all the candidates agree on, if there is one."""
    distinct = tuple(dict.fromkeys(candidates))
    return Ambiguous(distinct) if len(distinct) > 1 else next(iter(distinct), None)


@final
class Ambient(Struct, frozen=True):
    """Where to look for what libraries declare for a whole program. Files are given by library paths, in order."""

    globals: dict[str, list[str]]
    """The files that may declare each name that needs no import. A member of a namespace has a dotted name."""
    augmentations: dict[str, list[str]]
    """The files that may add to another module's type of each name."""
    modules: dict[str, str]
    """The specifier of the module that each name stands for without an import."""


class Locator(ABC):
    """A language's module system. Answers depend on the arguments alone: a locator keeps no state of its own, and may
    cache only pure work, such as parsing a text that the reader gave it."""

    bundles_standard_modules = False
    """Whether the declarations of the standard modules come with callsite, so that they need no folder of packages."""
    installs_standard_modules = False
    """Whether the declarations of the standard modules are a package like any other."""

    @abstractmethod
    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        """Where an import written in a file of `folder` points, or None if that is not known.

        It is `Elsewhere` only if nothing in the project could answer to the specifier."""

    def submodule(self, parent: InFile | InFolder, name: str, reader: Reader) -> Location | None:
        """The module that is a member of `parent` through the layout of files alone."""
        return None

    def find_installed(
        self, specifier: str, importer_path: str, roots: Sequence[str], project: Reader, libraries: LibraryReader
    ) -> InFile | InFolder | None:
        """Where the first of an import's `library_specifiers` that is installed points."""
        specifiers = self.library_specifiers(specifier, importer_path.rpartition("/")[0], project)
        found = (self.in_libraries(each, importer_path, roots, libraries) for each in specifiers)
        return next((each for each in found if each is not None), None)

    def library_specifiers(self, specifier: str, folder: str, reader: Reader) -> Sequence[str]:
        """What `in_libraries` is asked for, in turn, where the project's manifests choose among installed versions."""
        return (specifier,)

    def in_libraries(
        self, specifier: str, importer_path: str, roots: Sequence[str], reader: LibraryReader
    ) -> InFile | InFolder | None:
        """Where an import points among the installed libraries.

        The importer is a file of the project or of a library. `roots` are the folders of packages that it sees, nearest
        first."""
        return None

    def declaring_files(self, folder: str, key: str, reader: LibraryReader) -> Sequence[str]:
        """The files of an installed package that may publish a key, where all the files of a folder share one scope."""
        return ()

    def may_lack_members(self, path: str, folder: str, project: Reader, libraries: LibraryReader) -> bool:
        """Whether the code in `folder` may be built with more members of a library's types than its file shows."""
        return False

    def bundled_module(self, name: str) -> str | None:
        """The library path of a module of the standard library, if that comes with callsite."""
        return None

    def bundled_name(self, module: str, name: str) -> str:
        """The outside name of what such a module defines, which another module may offer to users."""
        return f"{module}.{name}"

    def program_folder(self, folder: str, reader: Reader) -> str | None:
        """The folder of the project whose `ambient` holds for the files of a folder, which may be a library's.

        It is None in a language whose libraries declare nothing for the whole program."""
        return None

    def ambient(self, folder: str, imported: Sequence[str], project: Reader, libraries: LibraryReader) -> Ambient:
        """What libraries declare for a program. `imported` are the names that its files give as `AMBIENT_IMPORTS`."""
        return Ambient({}, {}, {})

    def library_name(self, path: str) -> str:
        """The outside name of the module in a library's file. It is empty if the file declares globals."""
        return path.rpartition("/")[2].partition(".")[0]

    def copies(self, specifier: str) -> bool:
        """Whether an import takes a copy of each value, in a language where others are bound to the variable."""
        return False

    def imports_whole(self, importer: str, reader: Reader) -> bool:
        """Whether a file's default import of a module that has `WHOLE_MODULE` may be that module itself."""
        return False

    def visible(self, paths: Sequence[str], folder: str, reader: Reader) -> Sequence[Sequence[str]]:
        """Of files that publish one name, those that the build shows to `folder`, in groups, nearest first."""
        return [paths]

    @abstractmethod
    def package(self, outside_name: str) -> str:
        """The package that a dotted name outside the project belongs to."""


WHOLE_MODULE = "<whole>"
"""A hidden member of a module that has a default export, which some loaders pass over to give the module itself."""
FORWARDED = "<forwarded>"
"""A hidden member of a module. It holds an object whose members the module gives for the names that it lacks."""
UNFOLLOWED = "<unfollowed>"
"""A hidden member of a module that answers for the names that it lacks in a way that is not known."""


def answer_name(name: str) -> str:
    """The name of the module's hidden member that holds what the module gives for `name`, which it lacks."""
    return f"<answer for {name}>"


def shadow_name(name: str) -> str:
    """The name of the module's hidden member whose `wildcards` are those that run after `name` is defined."""
    return f"<after {name}>"
