"""Finds a link's target, and records what it looked at, so that a sync knows which links an edit concerns."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from sqlite3 import Connection
from typing import Any, NamedTuple

from callsite.features.notes.names import is_markdown, loose_anchor, stem, without_suffix
from callsite.features.notes.questions import Answer, Outcome, Question, Syntax
from callsite.features.notes.settings import NoteSettings
from callsite.features.notes.sql import statement
from callsite.graph.hierarchy import Classes
from callsite.graph.names import MAX_NAME_PARTS, parts_of, things
from callsite.graph.nodes import CLASS_KINDS, FILE_KINDS, FUNCTION_KINDS, Node
from callsite.graph.sqlite_reads import SqliteReads
from callsite.graph.words import folded
from callsite.schema.keys import file_key, object_id
from callsite.schema.vocabulary import Confidence, SymbolKind
from callsite.workspace.text import SourceText

_PREFIXES = ("note", "document", "section", "file", "symbol", "module")
_KIND_SUFFIX = re.compile(rf":({'|'.join(SymbolKind)})(~\d+)?$")
_FOLDER_MODULES = ("__init__", "index", "mod")
_PAGE_ENDINGS = (".md", "/index.md", "/README.md")


class _PageName(NamedTuple):
    """A page that goes by some name. `kind` is `note`, `document`, or `alias` for a note's other name."""

    path: str
    kind: str
    note_type: str | None


class Target(NamedTuple):
    key: str
    kind: str
    path: str
    note_type: str | None = None
    confidence: str = Confidence.EXACT


def name_lookup(name: str) -> str:
    return "name:" + folded(name)


def path_lookup(path: str) -> str:
    return "path:" + path


def lookups_of_path(path: str) -> list[str]:
    """Returns the lookups whose answers may change when a file comes or goes, whatever is in it."""
    return [path_lookup(path), *map(name_lookup, [path.rpartition("/")[2], *_module_parts(path)[-1:]])]


class Targets:
    """Finds the targets of links, in the rows as they are when it is created."""

    def __init__(self, connect: Callable[[], Connection], settings: NoteSettings) -> None:
        self._connect = connect
        self._settings = settings
        self._reads = SqliteReads(lambda _: SourceText(""), lambda *_: connect())
        self._named: dict[str, list[Node]] = {}
        self.lookups: set[str] = set()
        """What the last answer rests on."""

    def answer(self, question: Question) -> Answer:
        self.lookups = set()
        found = self.candidates(question)
        if len(found) != 1:
            is_unfit = not found and question.kinds and self.candidates(question._replace(kinds=()))
            return Answer(Outcome.AMBIGUOUS if found else Outcome.UNFIT if is_unfit else Outcome.MISSING)
        key, kind, path, _, confidence = found[0]
        if question.syntax == Syntax.CODE:
            confidence = Confidence.FUZZY_NAME
        elif question.inner and kind != "symbol" and is_markdown(path):
            section = self._section(path, question.inner)
            return Answer(Outcome.NO_HEADING if section is None else Outcome.FOUND, section or key, confidence)
        return Answer(Outcome.FOUND, key, confidence)

    def candidates(self, question: Question) -> list[Target]:
        """Returns what a link may mean.

        Its readings are tried in order, until one finds a target of an allowed kind.
        """
        readings = self._readings(question)
        fitting = ([target for target in reading if _fits(target, question.kinds)] for reading in readings)
        return list(dict.fromkeys(next(filter(None, fitting), ())))

    def _readings(self, question: Question) -> Iterator[list[Target]]:
        syntax, name, inner, _ = question
        prefix, _, rest = name.partition(":")
        if syntax == Syntax.PATH:
            page = name.removesuffix(".html")
            yield from map(self._at_path, [name, *(page + ending for ending in _PAGE_ENDINGS)])
        elif syntax == Syntax.CODE:
            yield self._symbols(name)
            yield self._files(name, "") if "." in name else []
        elif prefix in _PREFIXES and rest and not rest.startswith(":"):
            yield self._selected(prefix, rest.strip(), inner)
        elif syntax == Syntax.PARSED:
            yield self._pages(name, "note")
            yield self._pages(name, "document")
            yield self._files(name, inner) or self._symbols(name, inner)
        else:
            # A document that merely has the name, such as a class's page in a manual, does not make a ref ambiguous.
            yield self._pages(name, "note") + (self._files(name, inner) or self._symbols(name, inner))
            yield self._pages(name, "document")
            yield self._modules(name)

    def _selected(self, prefix: str, name: str, inner: str) -> list[Target]:
        match prefix:
            case "note":
                # A note's key says where it is, which tells it from a namesake in a folder.
                notes = self._pages(name, prefix)
                return [note for note in notes if note.key == f"note:{name}"] or notes
            case "document":
                return self._pages(name, prefix) or self._files(name, inner)
            case "module":
                return self._modules(name)
            case "symbol" if not inner:
                return self._symbols(name)
            case _:
                return self._files(name, inner) or self._at_path(name + ".md")

    def _rows(self, name: str, *values: object) -> list[Any]:
        return self._connect().execute(statement(name), values).fetchall()

    def _pages(self, name: str, kind: str) -> list[Target]:
        """The notes or the documents of this name or path, or else the notes that have it as an alias."""
        wanted = folded(without_suffix(name.replace("\\", "/").lstrip("/")))
        rows = self._pages_named(wanted.rpartition("/")[2])
        paths = {row: "/" + folded(without_suffix(row.path)) for row in rows if row.kind == kind}
        exact = [f"/{wanted}", f"/{folded(self._settings.prefix)}{wanted}"] if "/" in wanted else []
        rows = [row for row, path in paths.items() if path in exact]
        rows = rows or [row for row, path in paths.items() if path.endswith("/" + wanted)]
        if not rows and kind == "note":
            rows = [row for row in self._pages_named(folded(name)) if row.kind == "alias"]
        return [Target(self._settings.key_of(path), kind, path, note_type) for path, _, note_type in rows]

    def _pages_named(self, name: str) -> list[_PageName]:
        rows = list(map(_PageName._make, self._rows("pages_named", name)))
        self.lookups.update([name_lookup(name), *(path_lookup(row.path) for row in rows)])
        return rows

    def _at_path(self, path: str) -> list[Target]:
        self.lookups.add(path_lookup(path))
        if self._settings.is_note(path):
            rows = map(_PageName._make, self._rows("pages_named", folded(stem(path))))
            return [
                Target(self._settings.key_of(path), "note", path, row.note_type) for row in rows if row.path == path
            ]
        return [Target(file_key(path), kind, path) for (kind,) in self._rows("file_kind", object_id(file_key(path)))]

    def _files(self, name: str, inner: str) -> list[Target]:
        """The file at this path or else those whose path ends with it, or the symbol `inner` in those that are code."""
        path = name.replace("\\", "/").lstrip("/")
        files = self._at_path(path)
        if not files:
            named = [node for node in self._nodes(path.rpartition("/")[2]) if node.kind in FILE_KINDS]
            files = [file for node in named if node.path.endswith("/" + path) for file in self._at_path(node.path)]
        if not inner:
            return files
        code = {file.path for file in files if file.kind == "file"}
        return [file for file in files if file.kind != "file"] + (self._symbols_in(code, inner) if code else [])

    def _symbols_in(self, paths: set[str], text: str) -> list[Target]:
        suffix = _KIND_SUFFIX.search(text)
        parts = parts_of(text[: suffix.start()] if suffix else text)
        nodes = [node for node in self._symbols_named(parts) if node.path in paths]
        if suffix:
            nodes = [node for node in nodes if node.key.endswith(suffix[0])]
        exact = [node for node in nodes if parts_of(node.qualified_name) == parts]
        ending = [node for node in nodes if parts_of(node.qualified_name)[-len(parts) :] == parts]
        return [Target(thing[0].key, "symbol", thing[0].path) for thing in things(exact or ending)]

    def _symbols(self, name: str, member: str = "") -> list[Target]:
        nodes = self._symbol_nodes(parts_of(name.strip("`").removesuffix("()")) + parts_of(member))
        mains = (thing[0] for thing in things(nodes))
        return [Target(node.key, "symbol", node.path, confidence=Confidence.IMPORT_RESOLVED) for node in mains]

    def _symbol_nodes(self, parts: list[str]) -> list[Node]:
        named = self._symbols_named(parts)
        own = [(node, parts_of(node.qualified_name)) for node in named]
        found = named
        if len(parts) > 1 and named:
            found = (
                [node for node, name in own if name == parts]
                or [node for node, name in own if (_module_parts(node.path) + name)[-len(parts) :] == parts]
                or [node for node, name in own if _is_exported_as(node.path, name, parts)]
                or self._inherited(parts, named)
            )
        # A namesake in a test, or one that has no name outside its function, does not make a name ambiguous.
        found = [node for node in found if not node.is_test] or found
        return [node for node in found if not self._is_local(node)] or found

    def _is_local(self, node: Node) -> bool:
        parent = self._reads.object(node.parent)
        return parent is not None and parent.symbol_kind in FUNCTION_KINDS

    def _inherited(self, parts: list[str], members: list[Node]) -> list[Node]:
        """Finds a member that is named through a subclass, as in `Flask.route`, which a base of `Flask` defines."""
        owners = [node.id for node in self._symbol_nodes(parts[:-1]) if node.symbol_kind in CLASS_KINDS]
        classes = Classes(self._reads)
        consulted = self._reads.objects([*classes.whole(owners), *classes.above(owners)])
        self.lookups.update(path_lookup(node.path) for node in consulted.values())
        return [member for owner in owners for member in classes.looked_up(owner, members)]

    def _symbols_named(self, parts: list[str]) -> list[Node]:
        nodes = self._nodes(parts[-1]) if 0 < len(parts) <= MAX_NAME_PARTS else []
        return [node for node in nodes if node.kind == "symbol"]

    def _nodes(self, name: str) -> list[Node]:
        if name not in self._named:
            nodes = self._reads.objects_named([name])
            self._named[name] = [node for node in nodes if node.path and node.kind in ("symbol", *FILE_KINDS)]
        self.lookups.update([name_lookup(name), *(path_lookup(node.path) for node in self._named[name])])
        return self._named[name]

    def _modules(self, name: str) -> list[Target]:
        parts = parts_of(name) or [""]
        self.lookups.add(name_lookup(parts[-1]))
        paths = [path for path in self._module_files.get(parts[-1], ()) if _module_parts(path)[-len(parts) :] == parts]
        return [file for path in paths for file in self._at_path(path)]

    @cached_property
    def _module_files(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for (path,) in self._rows("code_files"):
            files.setdefault("".join(_module_parts(path)[-1:]), []).append(path)
        return files

    def _section(self, path: str, heading: str) -> str | None:
        """Returns the key of the section with this anchor.

        The key is empty for an anchor that belongs to no section, and None if there is no such anchor.
        """
        heading = heading.rpartition("#")[2].strip() or heading
        if heading.startswith("^") or re.fullmatch(r"top|L\d+(-L\d+)?", heading):
            return ""
        spellings = (folded(heading), loose_anchor(heading.removeprefix("user-content-")), "*")
        return next((str(key) for spelling in spellings for (key,) in self._rows("anchor", path, spelling)), None)


def _fits(target: Target, kinds: tuple[str, ...]) -> bool:
    if not kinds or target.kind in kinds or (target.kind == "document" and "file" in kinds):
        return True
    return target.note_type is not None and folded(target.note_type) in kinds


def _module_parts(path: str) -> list[str]:
    *folders, name = path.split("/")
    return folders if name.partition(".")[0] in _FOLDER_MODULES else [*folders, name.partition(".")[0]]


def _is_exported_as(path: str, own: list[str], parts: list[str]) -> bool:
    """Whether the name is the symbol's own after some of the packages that hold it, as a re-export would give."""
    packages = iter(_module_parts(path))
    return parts[-len(own) :] == own and all(part in packages for part in parts[: -len(own)])
