"""The places that name a file: by its path, by its name without a suffix, by its folder or by a glob."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from callsite.graph.nodes import Node
from callsite.graph.reads import Reads
from callsite.graph.text_words import is_prose
from callsite.graph.words import is_generated
from callsite.languages import lexicons
from callsite.languages.catalogue import declarations
from callsite.models.templates.files import may_be_template
from callsite.schema.vocabulary import HOLE
from callsite.workspace.globs import Globs

MAX_PATH_CHARS = 200
_COMPUTED_PART = re.compile(rf"{HOLE}|%[sdv]|\$?\{{[^{{}}]*\}}")
_HANDLES_FILES = re.compile(r"(?i)path|dir|folder|join|glob|walk|open|file|load|read|resource|static|\bfs\b|FS\(| / ")
_LOADS_BY_NAME = re.compile(r"(?i)bundle|fixture|render|view|template|include|extends|config|query|locale|schema")
_BESIDE_ITSELF = re.compile(r"__file__\)(\.resolve\(\))?\.parent\b(?!\.parent)|(?<!dirname)\(__dirname, *[\"'](?!\.\.)")
_FILE_NAME = re.compile(r"""["'][\w./-]*\w\.\w+["']""")


class Mention(NamedTuple):
    file: Node
    line: int
    column: int


class FileNames:
    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self.files = {file.path: file for file in reads.files("")}
        self._strings_by_suffix: dict[str, dict[str, list[tuple[str, int, str]]]] = {}

    def by_name(self, path: str) -> list[Mention]:
        """Returns the strings, and the lines of settings and templates, that end in a file's name."""
        name = posixpath.basename(path)
        found = []
        for mention, text, start in self._occurrences(path, rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)"):
            folders = re.split(r"[^\w./@\\-]", text[max(0, start - MAX_PATH_CHARS) : start])[-1]
            if self._may_mean(folders + name, mention.file.path, path):
                found.append(mention)
        return found

    def by_stem(self, path: str) -> list[Mention]:
        """Returns the strings that are the end of a path without its suffixes. Dots may stand for its slashes."""
        folder, name = posixpath.split(path)
        stem = name.partition(".")[0]
        found = []
        for mention, text, start in self._occurrences(path, rf"""(?<=["'/.]){re.escape(stem)}["']""") if stem else ():
            folders = re.split("[\"']", text[max(0, start - MAX_PATH_CHARS) : start])[-1]
            parts = "".join(f"/{part}" for part in re.findall(r"[^./@~]+", folders))
            if f"/{folder}".endswith(parts) and (mention.file.is_parsed or may_be_template(mention.file.path)):
                line = self._reads.line(mention.file.path, mention.line)
                # A word alone may be any string.
                if folders or _HANDLES_FILES.search(line) or _LOADS_BY_NAME.search(line):
                    found.append(mention)
        return found

    def as_module(self, path: str) -> list[Mention]:
        """Returns the strings that may import a module, which is given by its path without a suffix."""
        pattern = rf"""(?<=["'/]){re.escape(posixpath.basename(path))}(\.\w+)?["']"""
        return [mention for mention, _, _ in self._occurrences(path, pattern) if mention.file.is_parsed]

    def by_plain_string(self, path: str) -> list[Mention]:
        """Returns the strings of code that are just a path of the file. It is quick enough to ask of every file."""
        suffix = posixpath.splitext(path)[1]
        if suffix and suffix not in self._strings_by_suffix:
            self._strings_by_suffix[suffix] = defaultdict(list)
            for row in self._reads.strings([suffix]):
                self._strings_by_suffix[suffix][posixpath.basename(row[2])].append(row)
        rows = self._strings_by_suffix.get(suffix, {}).get(posixpath.basename(path), ())
        # A bare name that several files have, such as `index.js`, means only the one beside it.
        is_shared = bool(rows) and len(self._by_name.get(posixpath.basename(path), ())) > 1
        return [
            Mention(self.files[namer], line, 1)
            for namer, line, written in rows
            if namer != path and self._may_mean(written, namer, path)
            if "/" in written or not is_shared or posixpath.dirname(namer) == posixpath.dirname(path)
        ]

    def by_folder(self, path: str) -> list[Mention]:
        """Returns the strings that are a folder above a file, or a glob or a computed path that it fits."""
        found = list(self._embedders(path))
        for key in {"", *path.split("/")[:-1]}:
            for namer, line, glob in self._globs.get(key, ()):
                if namer == path or not Globs([f"**/{glob}"]).covers(path):
                    continue
                written = self._reads.line(namer, line)
                is_anchored = not (key or "/" in glob) or (_BESIDE_ITSELF.search(written) and ".." not in written)
                is_below = f"/{path}".startswith(posixpath.join("/", self.files[namer].folder, ""))
                if (is_below or not is_anchored) and self._takes_any_file(written, glob, key):
                    found.append(Mention(self.files[namer], line, 1))
        return found

    @staticmethod
    def _takes_any_file(line: str, glob: str, folder: str) -> bool:
        """Whether a string is meant as a path, and its line does not go on to name one file in it."""
        if re.search(r"\*[^/]*\.\w+$", glob):
            return bool(folder or _HANDLES_FILES.search(line))
        return bool(_HANDLES_FILES.search(line)) and not _FILE_NAME.search(line.partition(folder)[2])

    @cached_property
    def _globs(self) -> dict[str, list[tuple[str, int, str]]]:
        """Returns each string as a glob, by its last plain part. One with no such part is kept if it has a suffix."""
        found = defaultdict(list)
        for namer, line, text in self._reads.strings([""]):
            glob = _COMPUTED_PART.sub("*", text[:MAX_PATH_CHARS].rpartition(":")[2])
            parts = [part for part in re.split(r"[/\\]", glob) if part.strip(".@~")]
            while parts and not parts[0].strip("*"):
                del parts[0]
            if plain := [part for part in parts if "*" not in part]:
                found[plain[-1]].append((namer, line, "/".join(parts)))
            elif parts and re.search(r"\*\.\w+$|\w\*", parts[-1]) and "." in parts[-1]:
                found[""].append((namer, line, "/".join(parts)))
        return found

    def _embedders(self, path: str) -> Iterator[Mention]:
        for file, line, globs in self._embeddings:
            if path.startswith(f"{file.folder}/".lstrip("/")) and globs.covers(path[len(file.folder) :].lstrip("/")):
                yield Mention(file, line, 1)

    @cached_property
    def _embeddings(self) -> list[tuple[Node, int, Globs]]:
        found = []
        for conventions in declarations():
            for file in self._reads.files_with(conventions.embedding_words):
                for number, line in enumerate(self._reads.lines(file.path) or (), 1):
                    if file.language == conventions.name and (match := re.search(conventions.embedding, line)):
                        globs = ["/" + word.strip('"`').removeprefix("all:") for word in match[1].split()]
                        found.append((file, number, Globs(globs)))
        return found

    def _occurrences(self, path: str, pattern: str) -> Iterator[tuple[Mention, str, int]]:
        """Yields each match outside comments and prose, with the text of its file and its offset there."""
        name = posixpath.basename(path)
        words = re.findall(r"\w+", name.partition(".")[0] or name)
        for file in self._reads.files_with([max(words, key=len)] if words else []):
            is_passive = is_generated(file.path) or (is_prose(file.path) and not may_be_template(file.path))
            if file.path == path or (is_passive and not file.is_parsed):
                continue
            text = self._reads.text(file.path) or ""
            starts = [found.start() for found in re.finditer(pattern, text)]
            line, position = 1, 0
            for start in _in_strings(file, text, starts) if file.is_parsed else starts:
                line, position = line + text.count("\n", position, start), start
                yield Mention(file, line, start - text.rfind("\n", 0, start)), text, start

    def _may_mean(self, written: str, namer: str, path: str) -> bool:
        """Whether a written path fits this file at least as well as any other file of its name."""
        namesakes = {path, *self._by_name.get(posixpath.basename(path), ())}
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(namer), written))
        if written.startswith(("./", "../")) and beside in namesakes:
            # It may also be meant from the folder that the program runs in.
            return path in (beside, posixpath.normpath(written))
        parts = re.split(r"[/\\]", written)[::-1]
        fits = {other: len(posixpath.commonprefix([parts, other.split("/")[::-1]])) for other in namesakes}
        return fits[path] == max(fits.values())

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.files:
            found[posixpath.basename(path)].append(path)
        return found


def _in_strings(file: Node, text: str, offsets: list[int]) -> list[int]:
    tokens = lexicons.LEXICONS[file.language or ""].tokens_at(text, offsets)
    return [at for at, token in zip(offsets, tokens, strict=True) if token[0] in (lexicons.STRING, lexicons.MARKUP)]
