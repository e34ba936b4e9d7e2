"""Creates, updates and deletes notes. Everything is checked before anything is written."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Sequence

from callsite.features.notes.edits import Verbatim, Written, edited
from callsite.features.notes.names import checked_name, is_markdown
from callsite.features.notes.notebook import Notebook, assignment, checked_value, storable, unknown_field
from callsite.features.notes.pages import NEWER_FORMAT
from callsite.features.notes.settings import REF, TYPE_KEY, Field, NoteType
from callsite.features.notes.values import targets_in
from callsite.graph.words import folded
from callsite.schema.refusals import Refusal
from callsite.workspace.destination import Destination, inside
from callsite.workspace.text import MAX_FILE_BYTES, SourceText

MAX_ATTACHMENT_BYTES = 64 * 2**20


class Draft:
    """The changes to one note, and the files to copy beside it."""

    def __init__(self, book: Notebook, path: str, note_type: NoteType | None) -> None:
        self.path = path
        self.fields: dict[str, Written] = {}
        self._book = book
        self._type = note_type
        self._attachments: dict[str, bytes] = {}

    def set(self, assignments: Sequence[str], attachments: Sequence[str]) -> None:
        pairs = [assignment(text) for text in assignments]
        for name, text in (pair for pair in pairs if folded(pair[0]) == TYPE_KEY):
            self._type = self._book.type_named(text)
            self.fields[folded(name)] = self._type.name
        for name, source in map(assignment, attachments):
            pairs.append((name, self._attached(self._field(name), source)))
        for name, text in (pair for pair in pairs if folded(pair[0]) != TYPE_KEY):
            field = self._field(name)
            if field.name in self.fields and field.type != REF:
                raise Refusal("invalid_field", f"{field.name} is given twice, and holds one value")
            self.fields[field.name] = self._value(field, text) if text else None

    def save(self, source: SourceText, body: str | None) -> None:
        file = Destination(self._book.root, self.path)
        data = edited(self.path, source, self.fields, body and storable(body))
        if len(data) > MAX_FILE_BYTES:
            raise Refusal("limit_exceeded", f"a note can have {MAX_FILE_BYTES // 2**20} MiB at most")
        for beside, content in self._attachments.items():
            Destination(self._book.root, beside).save(content)
        file.save(data)

    def _field(self, name: str) -> Field:
        if self._type is None:
            advice = f'Give it one with --field "type=TYPE": {self._book.settings.type_names()}'
            raise Refusal("invalid_field", f"{self.path} has no declared type, and so no fields. {advice}")
        if folded(name) not in self._type.fields:
            raise unknown_field(name, [self._type])
        return self._type.fields[folded(name)]

    def _value(self, field: Field, text: str) -> Written:
        if field.type == REF:
            earlier = self.fields.get(field.name)
            spellings: dict[tuple[str, str], str] = {}
            for name in [*(earlier if isinstance(earlier, list) else ()), *targets_in(text)]:
                target, spelling = self._book.target(self.path, field, name)
                spellings.setdefault((target.key, "" if target.kind == "symbol" else name.partition("#")[2]), spelling)
            return list(spellings.values()) or None
        value = checked_value(field, text)
        if field.type == "blob" and not (
            self._beside(value) in self._attachments or os.path.isfile(self._beside(value))
        ):
            advice = f'To copy a file there, use --attach "{field.name}=FILE"'
            raise Refusal("invalid_field", f"{field.name}: there is no file {value} beside the note. {advice}")
        return Verbatim(value) if field.type == "date" else value

    def _beside(self, name: object) -> str:
        return inside(self._book.root, posixpath.join(posixpath.dirname(self.path), str(name)))

    def _attached(self, field: Field, source: str) -> str:
        name = os.path.basename(source)
        if field.type != "blob" or is_markdown(name):
            raise Refusal("invalid_field", f"only a blob field takes a file, and not a Markdown one: {field.name}")
        if not os.path.isfile(source) or os.path.getsize(source) > MAX_ATTACHMENT_BYTES:
            raise Refusal("invalid_file", f"{source} is not a file of {MAX_ATTACHMENT_BYTES // 2**20} MiB or less")
        content, beside = _content(source), self._beside(checked_value(field, name))
        if os.path.lexists(beside) and _content(beside) != content:
            raise Refusal("already_exists", f"another file named {name} is beside the note. Rename one of them")
        self._attachments[beside] = content
        return name


def _content(location: str) -> bytes:
    with open(location, "rb") as file:
        return file.read()


def free_path(book: Notebook, folder: str, name: str, own: str | None = None) -> str:
    """Returns the path for a note of this name. Refuses the name if a note other than the one at `own` has it."""
    path = posixpath.join(folder, checked_name(name) + ".md")
    if taken := [note for note in book.named(checked_name(name)) if note.path != own]:
        raise Refusal("already_exists", f'a note named "{name}" exists already', book.described(taken))
    if os.path.lexists(inside(book.root, path)) and folded(path) != folded(own or ""):
        raise Refusal("already_exists", f"{path} exists already")
    return path


def create(
    book: Notebook, type_name: str, name: str, fields: Sequence[str], attachments: Sequence[str], body: str | None
) -> str:
    draft = Draft(book, free_path(book, book.settings.folder, name), None)
    draft.set([f"{TYPE_KEY}={type_name}", *fields], attachments)
    draft.save(SourceText(""), body)
    return draft.path


def update(book: Notebook, name: str, fields: Sequence[str], attachments: Sequence[str], body: str | None) -> str:
    if not (fields or attachments or body is not None):
        raise Refusal("invalid_argument", "there is nothing to change. Give --field, --attach or --body")
    path = book.note(name).path
    source = book.source(path)
    page = book.page(path, source.text)
    if page.is_unreadable:
        at, problem = page.problems[0]
        message = f"{path}:{page.position(at)[0]}: {problem}"
        raise Refusal("newer_format" if problem == NEWER_FORMAT else "invalid_file", message)
    draft = Draft(book, path, book.type_named(page.type) if page.type else None)
    draft.set(fields, attachments)
    draft.save(source, body)
    return path


def delete(book: Notebook, path: str) -> None:
    Destination(book.root, path).remove()
