"""Prints what Clang says each call in a C or C++ project names, one JSON object a line, as truth for `score.py`.

    pip install libclang
    python c_truth.py FOLDER compile_commands.json > truth.jsonl

A site is a call that spells a function's name, outside any macro's body, or a use of a macro that takes arguments.
Calls through pointers, operators, constructors and calls that depend on a template's parameters are left out.
"""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from clang.cindex import CursorKind, Index, TranslationUnit  # type: ignore[import-not-found]

BUILT_IN_HEADERS = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
"""`stddef.h` and its like, which the wheel of libclang lacks."""

Place = tuple[str, int]
FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.FUNCTION_TEMPLATE)
NAMES = (CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR)


@cache
def lines_of(path: str) -> list[bytes]:
    return Path(path).read_bytes().split(b"\n")


class Project:
    def __init__(self, root: str) -> None:
        self.root = root + os.sep
        self.sites: dict[tuple[str, int, int, str], set[str | Place | None]] = defaultdict(set)
        """What each site names: a linker's symbol, a place in the project, or None for a library's."""
        self.bodies: dict[str, set[Place]] = defaultdict(set)
        self.prototypes: dict[str, set[Place]] = defaultdict(set)
        self.walked: set[tuple[str, int]] = set()

    def place(self, cursor: Any) -> Place | None:
        file = cursor.location.file
        path = os.path.normpath(os.path.abspath(file.name)) if file else ""
        return (path.removeprefix(self.root), cursor.location.line) if path.startswith(self.root) else None

    def add_unit(self, unit: Any) -> None:
        for cursor in unit.cursor.get_children():
            place = self.place(cursor)
            if place is not None and (place[0], cursor.location.offset) not in self.walked:
                if cursor.kind.is_preprocessing():
                    self.add_macro(cursor)
                else:
                    self.walk(cursor)
                    self.walked.add((place[0], cursor.location.offset))

    def walk(self, top: Any) -> None:
        for cursor in top.walk_preorder():
            try:
                kind = cursor.kind
            except ValueError:  # newer than these bindings
                continue
            if kind in FUNCTIONS and (place := self.place(cursor)):
                (self.bodies if cursor.is_definition() else self.prototypes)[cursor.get_usr()].add(place)
            elif kind in NAMES and (target := cursor.referenced) is not None and target.kind in FUNCTIONS:
                self.add_site(cursor, target.spelling, self.identity(target))

    def identity(self, target: Any) -> str | Place | None:
        place = self.place(target)
        symbol: str = target.get_usr()
        if place is None:
            return None
        if symbol in self.prototypes or symbol in self.bodies:
            return symbol
        # An instance of a template stands at the template's place.
        known = (each for table in (self.prototypes, self.bodies) for each in table if place in table[each])
        return next(known, symbol)

    def add_macro(self, cursor: Any) -> None:
        if cursor.kind == CursorKind.MACRO_INSTANTIATION and (macro := cursor.referenced) and macro.location.file:
            at = macro.location
            if lines_of(at.file.name)[at.line - 1][at.column - 1 + len(cursor.spelling) :].startswith(b"("):
                self.add_site(cursor, cursor.spelling, self.place(macro))

    def add_site(self, cursor: Any, name: str, target: str | Place | None) -> None:
        at, place = cursor.location, self.place(cursor)
        if place is not None and name.isidentifier():
            line = lines_of(self.root + place[0])[at.line - 1]
            before, rest = line[: at.column - 1], line[at.column - 1 :]
            if rest.startswith(name.encode()) and rest[len(name) :].lstrip().startswith((b"(", b"<")):
                self.sites[*place, len(before.decode(errors="replace")) + 1, name].add(target)

    def places(self, targets: set[str | Place | None]) -> list[dict[str, object]]:
        found: set[Place] = set()
        for target in targets:
            if isinstance(target, str):
                found |= self.bodies[target] or self.prototypes[target]
            elif target is not None:
                found.add(target)
        return [{"path": path, "line": line} for path, line in sorted(found)]


def main() -> None:
    project, database = Project(os.path.abspath(sys.argv[1])), json.loads(Path(sys.argv[2]).read_text())
    for entry in {entry["file"]: entry for entry in database}.values():
        os.chdir(entry["directory"])
        words = entry.get("arguments") or shlex.split(entry["command"])
        flags = [word for word in words[1:] if not word.startswith(("-W", "-f"))]
        unit = Index.create().parse(
            None, [*flags, "-isystem", BUILT_IN_HEADERS], options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        )
        if errors := [found for found in unit.diagnostics if found.severity >= found.Error]:
            print(f"left out {entry['file']}: {errors[0].spelling}", file=sys.stderr)
        else:
            project.add_unit(unit)
    for (path, line, column, name), targets in sorted(project.sites.items()):
        site = {"path": path, "line": line, "column": column, "name": name, "startLine": line}
        print(json.dumps(site | {"targets": project.places(targets)}))


if __name__ == "__main__":
    main()
