"""Renames notes, and keeps refs and links true through any rename."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from callsite.edits.plan import Plan
from callsite.features.notes.names import stem
from callsite.features.notes.operations.access import notebook
from callsite.features.notes.renames import follow_rename, left_in_prose
from callsite.features.notes.writer import free_path
from callsite.refactor.planner import Rename
from callsite.refactor.words import Doubt
from callsite.schema.refusals import Refusal

if TYPE_CHECKING:
    from callsite.graph.nodes import Node
    from callsite.operations.session import Session


def begin(session: Session, chosen: list[Node], new_name: str) -> Rename | None:
    note = chosen[0]
    if note.kind != "note":
        return None
    path = free_path(notebook(session), posixpath.dirname(note.path), new_name, own=note.path)
    if path == note.path:
        raise Refusal("invalid_name", f'the note is named "{new_name}" already')
    plan = Plan(session.root)
    plan.move(note.path, path)
    return Rename(chosen, stem(path), plan)


def follow(session: Session, rename: Rename) -> None:
    book = notebook(session)
    follow_rename(book, rename.plan, rename.renamed, rename.new_name)
    rename.mentions += [Doubt(*place, "document") for place in left_in_prose(book, rename.renamed)]
