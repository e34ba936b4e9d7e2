"""What a document provider said of each text: checked, bounded, and kept by the text's hash."""

from __future__ import annotations

import json
import os
from functools import cached_property
from typing import Any, NamedTuple

from callsite.features.notes.names import MARKDOWN_SUFFIXES, slug
from callsite.features.notes.pages import Heading, Page, Pointer
from callsite.features.notes.questions import Question, Syntax
from callsite.features.notes.stratum import ENRICHMENTS_FILE

DOCUMENT_SUFFIXES = (*MARKDOWN_SUFFIXES, ".rst", ".adoc", ".txt")
FORMAT = 1
MAX_ITEMS = 200
MAX_NAME_CHARS = 200
MAX_SUMMARY_CHARS = 1000
_LEVELS = range(1, 7)


def is_document(path: str) -> bool:
    return path.lower().endswith(DOCUMENT_SUFFIXES)


class Enrichment(NamedTuple):
    summary: str | None
    sections: list[dict[str, Any]]
    references: list[dict[str, Any]]

    @classmethod
    def checked(cls, said: dict[str, Any]) -> Enrichment:
        """Keeps what has the documented shape, within the limits, and drops the rest."""
        sections = [
            {"title": title, "line": item["line"], "level": _level(item), "summary": _summary(item)}
            for item in _placed(said.get("sections"))
            if (title := _text(item.get("title"), MAX_NAME_CHARS))
        ]
        references = [
            {"target": target, "line": item["line"]}
            for item in _placed(said.get("references"))
            if (target := _text(item.get("target"), MAX_NAME_CHARS))
        ]
        return cls(_summary(said), sections, references)

    def add_to(self, page: Page) -> None:
        """Adds a provider's answer to a page, and overrides nothing that the page says.

        A line number that the page does not have is taken for the model's mistake.
        """
        page.summary = self.summary
        headings = {heading.line: heading for heading in page.headings}
        for section in (section for section in self.sections if section["line"] <= len(page.line_starts)):
            line, title, summary = section["line"], section["title"], section["summary"]
            if line not in headings:
                headings[line] = Heading(f"{slug(title)}~{line}", title, section["level"], line, summary, True)
            elif summary:
                headings[line] = headings[line]._replace(summary=summary, is_model_made=True)
        page.headings = [headings[line] for line in sorted(headings)]
        known = {(page.position(pointer.start)[0], pointer.written) for pointer in page.pointers}
        for line, target in dict.fromkeys((item["line"], item["target"]) for item in self.references):
            if line <= len(page.line_starts) and (line, target) not in known:
                start = page.line_starts[line - 1]
                name, _, inner = target.partition("#")
                question = Question(Syntax.MODEL, name, inner)
                page.pointers.append(Pointer(question, target, start, (start, start), is_model_made=True))


def _placed(items: object) -> list[dict[str, Any]]:
    listed = items[:MAX_ITEMS] if isinstance(items, list) else []
    return [item for item in listed if isinstance(item, dict) and type(item.get("line")) is int and item["line"] > 0]


def _level(item: dict[str, Any]) -> int:
    return int(item["level"]) if item.get("level") in _LEVELS else _LEVELS[-1]


def _summary(item: dict[str, Any]) -> str | None:
    return _text(item.get("summary"), MAX_SUMMARY_CHARS)


def _text(value: object, limit: int) -> str | None:
    words = value[:limit].split() if isinstance(value, str) else []
    return "".join(filter(str.isprintable, " ".join(words))) or None


class Enrichments:
    """The file of kept answers. It lies in the repository, so it is checked again whenever it is read."""

    def __init__(self, root: str) -> None:
        self._location = os.path.join(os.path.realpath(root), os.path.normpath(ENRICHMENTS_FILE))

    @cached_property
    def kept(self) -> dict[str, dict[str, Any]]:
        """Returns the kept answers by content hash. Each has a hash of the provider's command under `provider`."""
        if os.path.realpath(self._location) != self._location or not os.path.isfile(self._location):
            return {}
        try:
            with open(self._location, encoding="utf-8") as file:
                stored = json.load(file)
            documents = stored["documents"].items() if stored["format"] == FORMAT else ()
        except (OSError, ValueError, RecursionError, LookupError, TypeError, AttributeError):
            return {}
        return {digest: said for digest, said in documents if isinstance(said, dict)}

    def get(self, content_hash: str | None) -> Enrichment | None:
        return Enrichment.checked(self.kept[content_hash]) if content_hash in self.kept else None
