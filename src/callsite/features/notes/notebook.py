"""The notes of one index, by name: what they hold, and which of them match a filter."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from sqlite3 import Connection
from typing import Any

from callsite.features.notes.backlinks import backlinks
from callsite.features.notes.names import stem
from callsite.features.notes.pages import Page, PageReader, ref_question
from callsite.features.notes.questions import Outcome, Question, Syntax
from callsite.features.notes.results import Listed, Note, Ref
from callsite.features.notes.settings import REF, Field, NoteSettings, NoteType
from callsite.features.notes.sql import statement
from callsite.features.notes.targets import Target, Targets
from callsite.features.notes.values import Value, scalar_value, targets_in
from callsite.graph.candidates import MAX_CANDIDATES
from callsite.graph.reads import Reads
from callsite.graph.results import SectionRow
from callsite.graph.selectors import select
from callsite.graph.words import folded
from callsite.schema.keys import object_id
from callsite.schema.refusals import Refusal
from callsite.workspace.settings import Settings
from callsite.workspace.text import SourceText, Unreadable, read_source


class Notebook:
    def __init__(self, root: str, settings: Settings, connect: Callable[[], Connection], reads: Reads) -> None:
        self.root = root
        self.settings = NoteSettings(settings)
        self.targets = Targets(connect, self.settings)
        self.reads = reads
        self._connect = connect

    def rows(self, name: str, *values: object) -> list[Any]:
        return self._connect().execute(statement(name), values).fetchall()

    def named(self, name: str) -> list[Target]:
        return self.targets.candidates(Question(Syntax.REF, "note:" + storable(name).strip().removeprefix("note:")))

    def note(self, name: str) -> Target:
        found = self.named(name)
        if len(found) > 1:
            raise Refusal(
                "ambiguous_selector", f'"{name}" names {len(found)} notes. Choose one:', self.described(found)
            )
        if not found:
            near = self._similar(name)
            hint = ". Did you mean:" if near else ""
            raise Refusal("not_found", f'no note is named "{name}"{hint}', near)
        return found[0]

    def source(self, path: str) -> SourceText:
        try:
            return read_source(self.root, path)
        except Unreadable as error:
            raise Refusal("invalid_file", f"{path}: {error}") from None

    def page(self, path: str, text: str) -> Page:
        return PageReader(self.settings).read(path, text)

    def type_named(self, name: str) -> NoteType:
        found = self.settings.types.get(folded(name.strip()))
        if found is None:
            advice = f"The types are: {self.settings.type_names()}. Declare more in callsite.toml"
            raise Refusal("invalid_argument", f'there is no note type "{name}". {advice}')
        return found

    def target(self, path: str, field: Field, text: str) -> tuple[Target, str]:
        """Resolves a ref in the note at `path`, and says how to spell it there. Refuses it unless it has one target."""
        question = ref_question(path, field, text)
        found = self.targets.candidates(question)
        if not found and not self.targets.candidates(question._replace(kinds=())):
            text = self._as_selector(field, text)
            question = ref_question(path, field, text)
            found = self.targets.candidates(question)
        if len(found) == 1:
            if self.targets.answer(question).outcome == Outcome.NO_HEADING:
                raise Refusal("invalid_field", f'{field.name}: {found[0].path} has no heading "{question.inner}"')
            return found[0], text
        if found:
            message = f'{field.name}: "{text}" names {len(found)} things. Choose one:'
            raise Refusal("ambiguous_selector", message, self.described(found))
        others = self.described(self.targets.candidates(question._replace(kinds=())))
        wanted = " or ".join(field.targets) or "note, document, file or symbol of the project"
        raise Refusal("invalid_field", f'{field.name} must point at a {wanted}, and "{text}" is none', others)

    def _as_selector(self, field: Field, text: str) -> str:
        """Turns `path:line` and the like, which a command takes, into a selector that stays true in a file."""
        try:
            return select(self.reads, text)[0].selector
        except Refusal as refusal:
            near = (self._similar(text) if refusal.code == "unknown_selector" else []) + refusal.candidates
            raise Refusal(refusal.code, f"{field.name}: {refusal.message}", near[:MAX_CANDIDATES]) from None

    def described(self, targets: Sequence[Target]) -> list[dict[str, object]]:
        nodes = self.reads.objects(object_id(target.key) for target in targets[:MAX_CANDIDATES])
        return [dict(node.described()) for node in nodes.values()]

    def _similar(self, name: str) -> list[dict[str, object]]:
        from difflib import get_close_matches

        notes = {folded(title): Target(key, "note", path) for key, title, _, path in self.rows("notes", None)}
        return self.described([notes[match] for match in get_close_matches(folded(name), notes)])

    def listed(self, path: str, note_type: str | None) -> Listed:
        values = self.rows("values_in", path)
        refs: dict[str, list[Ref]] = {}
        for field, written, outcome, key in self.rows("refs_in", path):
            node = self.reads.object(object_id(key)) if key else None
            selector, problem = node.selector if node else None, None if outcome == Outcome.FOUND else outcome
            refs.setdefault(field, []).append({"name": written, "selector": selector, "problem": problem})
        return {
            "selector": self.settings.key_of(path),
            "name": stem(path),
            "type": note_type,
            "path": path,
            "fields": {name: bool(value) if kind == "bool" else value for name, kind, value in values},
            "refs": refs,
        }

    def shown(self, note: Target) -> Note:
        page = self.page(note.path, self.source(note.path).text)
        return {
            **self.listed(note.path, note.note_type),
            "body": page.text[page.body :],
            "problems": [f"{note.path}:{page.position(at)[0]}: {message}" for at, message in page.problems],
            "backlinks": self.backlinks(note),
        }

    def backlinks(self, note: Target) -> list[SectionRow]:
        return backlinks(self.reads, list(self.reads.objects([object_id(note.key)]).values()))

    def matching(self, type_name: str | None, conditions: Sequence[str]) -> list[tuple[str, str | None]]:
        """The path and type of each note that meets all the conditions."""
        types = [self.type_named(type_name)] if type_name else list(self.settings.types.values())
        notes = [(path, kind) for _, _, kind, path in self.rows("notes", types[0].name if type_name else None)]
        for condition in conditions:
            name, text = assignment(condition)
            fields = {one.name: one.fields[folded(name)] for one in types if folded(name) in one.fields}
            if not fields:
                raise unknown_field(name, types)
            paths = self._paths_where(set(fields.values()), text)
            notes = [
                (path, kind) for path, kind in notes if kind in fields and (path in paths[fields[kind]]) == bool(text)
            ]
        return notes

    def _paths_where(self, fields: set[Field], text: str) -> dict[Field, set[str]]:
        """Returns, for each of these fields, the paths of the notes that have the value in it.

        Several types may have a field of one name. A value is refused only if none of those fields can hold it.
        """
        paths: dict[Field, set[str]] = {field: set() for field in fields}
        refusals = []
        for field in sorted(fields):
            try:
                paths[field] = self._paths_with(field, text)
            except Refusal as refusal:
                refusals.append(refusal)
        if len(refusals) == len(fields):
            raise refusals[0]
        return paths

    def _paths_with(self, field: Field, text: str) -> set[str]:
        """The notes that have this value in the field or, given no text, any value."""
        rows = self.rows("refs_of_field" if field.type == REF else "values_of_field", field.name)
        paths = {path for path, _ in rows}
        if field.type == REF:
            for target in (self.target(self.settings.prefix, field, name)[0] for name in targets_in(text)):
                paths &= {path for path, key in rows if key == target.key}
        elif text:
            wanted = _comparable(checked_value(field, text))
            paths = {path for path, value in rows if _comparable(value) == wanted}
        return paths


def _comparable(value: Value) -> Value:
    return folded(value) if isinstance(value, str) else value


def storable(text: str) -> str:
    if any("\ud800" <= char <= "\udfff" or char == "\0" for char in text):
        raise Refusal("invalid_argument", f"{text[:60]!r} is not text in UTF-8")
    return text


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = storable(text).partition("=")
    if not equals:
        raise Refusal("invalid_argument", f'"{text}" must be FIELD=VALUE')
    return name.strip(), value.replace("\r\n", "\n") if value.strip() else ""


def checked_value(field: Field, text: str) -> Value:
    try:
        return scalar_value(field, text)
    except ValueError as error:
        raise Refusal("invalid_field", str(error)) from None


def unknown_field(name: str, types: Sequence[NoteType]) -> Refusal:
    known = ", ".join(sorted({f"{field.name} ({field.type})" for one in types for field in one.fields.values()}))
    owner = f"a {types[0].name} has no" if len(types) == 1 else "no type has a"
    return Refusal("invalid_field", f'{owner} field "{name}". The fields are: {known or "none"}')
