"""Renames notes, and keeps refs and links true through any rename."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from callsite.api.noting import notebook
from callsite.edit.plan import Plan
from callsite.edit.renaming import Rename
from callsite.notes.renaming import follow_move, follow_symbols
from callsite.notes.writing import free_path
from callsite.schema.refusals import Refusal

if TYPE_CHECKING:
    from callsite.api.session import Session
    from callsite.query.nodes import Node


STRATA = ("notes",)


def begin(session: Session, chosen: list[Node], new_name: str) -> Rename | None:
    note = chosen[0]
    if note.kind != "note":
        return None
    path = free_path(notebook(session), posixpath.dirname(note.path), new_name, own=note.path)
    if path == note.path:
        raise Refusal("invalid_name", f'the note is named "{new_name}" already')
    plan = Plan(session.root)
    plan.move(note.path, path)
    return Rename(chosen, new_name, plan)


def follow(session: Session, rename: Rename) -> None:
    book = notebook(session)
    for path, new_path in rename.plan.moves.items():
        follow_move(book, rename.plan, path, new_path)
    if symbols := [node for node in rename.renamed if node.kind == "symbol"]:
        follow_symbols(book, rename.plan, symbols, rename.new_name)
