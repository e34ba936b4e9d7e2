"""Which file an `#include` means: by the compiler's own flags if they are on record, and else by the file's name."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from callsite.facts.locating import Elsewhere, InFile, Location, Locator, Reader
from callsite.languages.folders import join, upwards

_FLAG = re.compile(r"""(?:^|\s)["']?(?:-I|-isystem|-iquote|-idirafter|/I)["']?\s*(?:"([^"]+)"|'([^']+)'|([^\s"']+))""")
# A project may have a file of one of these names for its own use, and still mean the system's in angle brackets.
_SYSTEM_HEADER = re.compile(
    r"(sys|net|netinet|arpa|linux)/.*|\w+|(assert|ctype|dirent|endian|errno|error|fcntl|features|float|getopt|glob|io"
    r"|inttypes|limits|locale|malloc|math|memory|poll|process|pthread|regex|sched|semaphore|setjmp|signal|std\w+"
    r"|strings?|syslog|threads|time|unistd|util|wchar|windows)\.h"
)


class _Compiled(Struct):
    """What a compilation database says of the files in one folder."""

    source: str
    """The path of one of them."""
    searched: list[str]
    """The folders that their commands search for headers."""


class IncludeLocator(Locator):
    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        """Find an included file. `specifier` starts with the quote or the angle bracket that it was written with."""
        is_quoted, name = specifier[0] == '"', specifier[1:].replace("\\", "/")
        if is_quoted and reader.is_file(beside := join(folder, name)):
            return InFile(beside)
        for searched in _searched_folders(folder, reader):
            if reader.is_file(path := join(searched, name)):
                return InFile(path)
        ending = "/" + re.sub(r"^(\.\.?/)+", "", name)
        paths = [path for path in reader.named(posixpath.basename(name)) if f"/{path}".endswith(ending)]
        if not is_quoted and _SYSTEM_HEADER.fullmatch(name):
            paths = [path for path in paths if f"/{path}".endswith(f"/include{ending}")]
        if not paths:
            return Elsewhere(name)
        ranks = [_remoteness(path[: 1 - len(ending)].rstrip("/"), folder) for path in paths]
        return InFile(paths[ranks.index(min(ranks))]) if ranks.count(min(ranks)) == 1 else None

    def package(self, outside_name: str) -> str:
        return re.split(r"[./]", outside_name)[0]


def _remoteness(searched: str, includer: str) -> tuple[int, int]:
    """How unlikely a build is to search a folder: the steps up from the includer, then the steps down."""
    around = set(upwards(searched))
    up, shared = next((steps, above) for steps, above in enumerate(upwards(includer)) if above in around)
    below = searched[len(shared) :].strip("/")
    return up, 0 if not below else 1 if below == "include" else 2 + below.count("/")


def _searched_folders(folder: str, reader: Reader) -> Iterator[str]:
    """The include folders of the commands that compile this folder, or the nearest compiled folder above it."""
    for database in reader.named("compile_commands.json"):
        commands = _commands(reader.text(database) or "")
        root = next((found for each in commands.values() if (found := _root_of(each.source, reader))), None)
        near = next((path for above in upwards(folder) if (path := f"{root}{above}".rstrip("/")) in commands), None)
        if root is not None:
            lists = [commands[near]] if near is not None else commands.values()
            searched = dict.fromkeys(f"{each}/" for command in lists for each in command.searched)
            yield from (each.removeprefix(root) for each in searched if each.startswith(root))


def _root_of(source: str, reader: Reader) -> str | None:
    """The prefix that stands for the repository's root in a compilation database, which any machine may have
    written."""
    cuts = (at + 1 for at, letter in enumerate(source) if letter == "/")
    return next((source[:cut] for cut in cuts if reader.is_file(source[cut:])), None)


@lru_cache(maxsize=8)
def _commands(text: str) -> dict[str, _Compiled]:
    """Read a `compile_commands.json`, by the folder of the compiled files."""
    try:
        entries = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    commands: dict[str, _Compiled] = {}
    if not isinstance(entries, list):
        return commands
    for entry in entries:
        if isinstance(entry, dict):
            base, words = str(entry.get("directory", "")), entry.get("arguments")
            command = " ".join(f'"{word}"' for word in words) if isinstance(words, list) else str(entry.get("command"))
            source = _absolute(base, str(entry.get("file", "")))
            folders = commands.setdefault(posixpath.dirname(source), _Compiled(source, [])).searched
            searched = (_absolute(base, "".join(spellings)) for spellings in _FLAG.findall(command))
            folders += [each for each in searched if each not in folders]
    return commands


def _absolute(base: str, path: str) -> str:
    base, path = (re.sub(r"^\w:/", "/", each.replace("\\", "/")) for each in (base, path))
    return posixpath.normpath(posixpath.join("/", base, path))
