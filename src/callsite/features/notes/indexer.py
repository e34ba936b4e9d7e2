"""Keeps the `notes` stratum up to date.

An edit re-reads its own file and asks again the questions that looked at it. Another file is read only if one of its
answers changed, so editing a note that thousands link to costs no more than editing any other.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from callsite.features.notes.enrichments import Enrichments, is_document
from callsite.features.notes.names import is_markdown, stem
from callsite.features.notes.pages import Page, PageReader
from callsite.features.notes.questions import Answer, Question
from callsite.features.notes.rows import anchors_of, objects_of, relations_of
from callsite.features.notes.settings import NoteSettings
from callsite.features.notes.sql import statement
from callsite.features.notes.stratum import ANCHORS, ANSWERS, LINKS, NAMES, PROBLEMS, RELIANCE, VALUES
from callsite.features.notes.targets import Targets, lookups_of_path, name_lookup
from callsite.graph.words import folded
from callsite.schema.keys import object_id
from callsite.schema.tables import Table
from callsite.workspace.source import ABSENT

if TYPE_CHECKING:
    from callsite.index.updater import StratumUpdater


def update(updater: StratumUpdater) -> None:
    _Update(updater).run()


class _Update:
    def __init__(self, updater: StratumUpdater) -> None:
        self._updater = updater
        self._db = updater.db
        self._settings = NoteSettings(updater.settings)
        self._reader = PageReader(self._settings)
        self._enrichments = Enrichments(updater.root)
        self._targets = Targets(lambda: updater.db, self._settings)
        self._answers: dict[Question, Answer] = {}
        self._dropped: set[str] = set()
        """The questions of the links that were removed, which perhaps no other link asks."""

    def run(self) -> None:
        updater = self._updater
        self._forget(filter(is_document, updater.removed))
        # Every page is declared before any link is answered, since links point both ways.
        pages = self._declared(set(filter(is_document, updater.changed)))
        stale = {path for question in self._changed_answers() for (path,) in self._rows("paths_asking", question)}
        updater.clear(stale)
        for page in pages + self._declared(stale):
            self._link(page)
        self._drop([question for question in self._dropped if not self._rows("is_asked", question)])

    def _rows(self, name: str, *values: object) -> list[Any]:
        return self._db.execute(statement(name), values).fetchall()

    def _insert(self, table: Table, rows: list[tuple[object, ...]]) -> None:
        if rows:
            self._db.executemany(table.insert(), rows)

    def _forget(self, paths: Iterable[str]) -> None:
        if not self._updater.is_first:
            for path in paths:
                self._dropped.update(question for (question,) in self._rows("questions_in", path))
                for table in (NAMES, ANCHORS, LINKS, VALUES, PROBLEMS):
                    self._db.execute(statement("forget_in").replace("?table", table.name), [path])

    def _drop(self, questions: list[str]) -> None:
        for table in (ANSWERS, RELIANCE):
            sql = statement("forget_question").replace("?table", table.name)
            self._db.executemany(sql, [(question,) for question in questions])

    def _declared(self, paths: set[str]) -> list[Page]:
        """Reads the files, and stores all that does not depend on another."""
        self._forget(paths)
        pages = [page for page in map(self._read, sorted(paths)) if page]
        for page in pages:
            path, key = page.path, self._settings.key_of(page.path)
            self._updater.add(objects_of(page, key))
            if page.summary:
                self._updater.annotate(object_id(key), summary=page.summary, is_model_made=True)
            names = dict.fromkeys(map(folded, page.aliases), "alias")
            if is_markdown(path):
                names[folded(stem(path))] = "note" if page.is_note else "document"
            self._insert(NAMES, [(name, path, kind, page.type) for name, kind in names.items()])
            self._insert(ANCHORS, [(path, *anchor) for anchor in anchors_of(page).items()])
            self._insert(PROBLEMS, [(path, *page.position(at), message) for at, message in page.problems])
            values = page.values.items()
            self._insert(VALUES, [(path, *page.position(at), of.name, of.type, value) for of, (value, at) in values])
        return pages

    def _read(self, path: str) -> Page | None:
        enrichment = self._enrichments.get(self._rows("content_hash", path)[0][0])
        if not (enrichment or is_markdown(path)):
            return None
        text = self._updater.text(path)
        if text is None and self._rows("unread", path)[0][0] in ABSENT:
            return None
        page = self._reader.read(path, text or "")
        if text is None and page.is_note:
            page.problems.append((0, f"the note cannot be read: {self._rows('unread', path)[0][0]}"))
        if enrichment and not page.is_note:
            enrichment.add_to(page)
        return page

    def _changed_answers(self) -> list[str]:
        """Asks again whatever looked at the files that were touched, or at a name that they now have."""
        if not self._rows("has_answers"):
            return []
        lookups = set()
        for path in self._updater.resolved | self._updater.removed:
            lookups.update(lookups_of_path(path))
        for path in self._updater.changed:
            names = self._db.execute(statement("names_in"), {"path": path})
            lookups.update(name_lookup(name) for (name,) in names)
        questions = sorted({question for lookup in lookups for (question,) in self._rows("relying_on", lookup)})
        before = {question: self._rows("answer", question)[0] for question in questions}
        self._drop(questions)
        return [text for text, old in before.items() if self._answer(Question.from_text(text)) != old]

    def _answer(self, question: Question) -> Answer:
        if question not in self._answers:
            text = question.to_text()
            if stored := self._rows("answer", text):
                self._answers[question] = Answer(*stored[0])
            else:
                self._answers[question] = self._targets.answer(question)
                self._insert(ANSWERS, [(text, question.syntax, question.name, *self._answers[question])])
                self._insert(RELIANCE, [(lookup, text) for lookup in self._targets.lookups])
        return self._answers[question]

    def _link(self, page: Page) -> None:
        links = [
            (page.path, *page.position(to.start), to.question.to_text(), to.written, to.ref) for to in page.pointers
        ]
        self._insert(LINKS, list(links))
        self._updater.add(relations_of(page, self._settings.key_of(page.path), self._answer))
