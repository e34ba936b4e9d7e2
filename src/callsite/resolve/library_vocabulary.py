"""Proves that an installed base has no use for a member of the project's subclass.

That a base declares no such member is no proof. Its library may call the member without declaring it, or find it by a
name that it computes, so the library's source is searched for the name.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct

from callsite.facts.definitions import Flag, Kind
from callsite.facts.language import LibrarySource
from callsite.resolve import hierarchy, modelled
from callsite.resolve.strategies import library_interfaces
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Outside

MAX_SEARCHED_FILES = 300
"""A larger package is not searched for a name, and so proves nothing."""
MAX_SEARCHED_ENTRIES = 5000
"""The same, counting its folders and its files of any kind."""
_WORD = re.compile(r"\w+")
_QUOTED_START = re.compile(r"""["'](\w{2,})["'%{$]""")
_QUOTED_END = re.compile(r"""(?:["'}]|%s)(\w{2,})["']""")


class _Vocabulary(Struct, frozen=True):
    """The names that a package's source may use."""

    words: frozenset[str]
    starts: tuple[str, ...]
    ends: tuple[str, ...]
    """Both are parts of strings, in the files that look members up by computed names."""
    computes_names: bool

    def may_use(self, name: str) -> bool:
        return name in self.words or name.startswith(self.starts) or name.endswith(self.ends)


def indifferent_bases(w: World, member: Symbol) -> tuple[str, ...]:
    """The names of the outside bases that are proved neither to have a member nor to use it."""
    source, cls = member.unit.language.library_source, hierarchy.owner(w, member)
    if source is None or cls is None or not cls.definition.bases:
        return ()
    return tuple(
        base.name
        for base in modelled.outside_bases(w, cls)
        if base.declaration
        and not (source.folder_is_package and library_interfaces.read_type(w, member.unit, base) is None)
        and (vocabularies := w.memo.get((base, "vocabularies"), _vocabularies, w, base, source))
        and not any(each.may_use(member.name) for each in vocabularies)
    )


def _vocabularies(w: World, base: Outside, source: LibrarySource) -> tuple[_Vocabulary, ...]:
    """The vocabularies of the packages that hold a base's ancestors. It is empty if the base may use any name."""
    packages: dict[str, None] = {}
    for declared in base.declaration:
        for ancestor in hierarchy.ancestors(w, declared.cls) if type(declared) is Instance else (declared,):
            if type(ancestor) is not Instance or not _spells_its_names(w, ancestor.cls, source):
                return ()
            if ancestor.cls.unit.is_library:
                packages[_package_of(w, ancestor.cls)] = None
    found = [w.memo.get((package, "vocabulary"), _vocabulary, w, package, source) for package in packages]
    return tuple(each[0] for each in found) if all(found) else ()


def _spells_its_names(w: World, cls: Symbol, source: LibrarySource) -> bool:
    """Whether each member that a class's code uses is written out in that code."""
    unit = cls.unit
    if not unit.is_library:
        return not cls.definition.members or cls is hierarchy.root(w, cls)
    if cls.flags & Flag.OPEN or cls.definition.decorators:
        return False
    if source.is_declared_apart:
        return _is_written_plainly(w, cls, source)
    if not unit.path.endswith(source.suffixes):
        return False
    text = w.library_files.text(unit.path)
    return text is not None and re.search(source.computed_lookups, text) is None


def _is_written_plainly(w: World, cls: Symbol, source: LibrarySource) -> bool:
    """Whether a declared class's package has its code, and computes no name. A runtime's own class has no such code."""
    if cls.kind != Kind.CLASS or not cls.unit.stub_prefix:
        return False
    package = _package_of(w, cls)
    found = w.memo.get((package, "vocabulary"), _vocabulary, w, package, source)
    return any(cls.name in each.words and not each.computes_names for each in found)


def _package_of(w: World, cls: Symbol) -> str:
    """The library path of the top folder, or the lone file, that holds a class."""
    path, source = cls.unit.path, cls.unit.language.library_source
    if source and source.folder_is_package:
        return cls.unit.folder
    root = next((each for each in w.library_roots(cls.unit) if path.startswith(f"{each}/")), cls.unit.folder)
    top, *inside = path[len(root) + 1 :].split("/")
    is_scope = top.startswith("@") and len(inside) > 1
    return f"{root}/{top}/{inside[0]}" if is_scope else f"{root}/{top}"


def _vocabulary(w: World, package: str, source: LibrarySource) -> tuple[_Vocabulary, ...]:
    """The one vocabulary of a package. It is empty if the package cannot be read whole."""
    paths: list[str] = []
    for path in _files(w, package, source):
        if len(paths) == MAX_SEARCHED_FILES or not path.endswith(source.suffixes):
            return ()
        paths.append(path)
    pieces, starts, ends = set[str](), set[str](), set[str]()
    computes_names = False
    for path in paths:
        if (text := w.library_files.text(path)) is None:
            return ()
        pieces.update(text.split())  # most repeat, and so are searched for words only once
        if re.search(source.computed_lookups, text):
            if source.folder_is_package:
                return ()
            computes_names = True
            starts.update(_QUOTED_START.findall(text))
            ends.update(_QUOTED_END.findall(text))
    words = frozenset(_WORD.findall(" ".join(pieces)))
    return (_Vocabulary(words, tuple(sorted(starts)), tuple(sorted(ends)), computes_names),)


def _files(w: World, package: str, source: LibrarySource) -> Iterator[str]:
    """The package's source and compiled code. Links are followed, and each folder is listed once.

    Where the package has too many entries, the folder at which the walk ends is given in the place of the rest.
    """
    if source.folder_is_package:
        paths = (f"{package}/{name}" for name in w.library_files.names_in(package))
        yield from (
            path for path in paths if path.endswith(source.suffixes) and not path.endswith(source.test_suffixes)
        )
        return
    files, pending, seen = w.library_files, [package], set[str | None]()
    for path in pending:
        if path.endswith((*source.suffixes, *source.compiled_suffixes)):
            yield path
        elif _may_be_folder(path, source) and files.is_folder(path) and files.real_path(path) not in seen:
            seen.add(files.real_path(path))
            pending += [f"{path}/{name}" for name in files.names_in(path) if name not in source.cache_folders]
            if len(pending) > MAX_SEARCHED_ENTRIES:
                yield path
                return


def _may_be_folder(path: str, source: LibrarySource) -> bool:
    """Each entry that is asked about costs every later question a `stat`, so a name decides where it can."""
    return source.has_dotted_folders or "." not in path.rpartition("/")[2]
