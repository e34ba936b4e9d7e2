"""Gathers the sections that features add to an answer."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.graph.reads import Node
    from callsite.graph.results import Section
    from callsite.operations.session import Session


class Sections:
    """Made before the first read, so that the strata which the sections need are brought up to date in one go."""

    def __init__(self, session: Session, operation: str) -> None:
        self._session = session
        self._operation = operation
        self._sections = [section for section in session.wiring.sections if operation in section.operations]
        for section in self._sections:
            session.need(*section.strata)

    def of(self, subjects: Sequence[Node]) -> list[Section]:
        found = (section.build(self._session, self._operation, list(subjects)) for section in self._sections)
        return [section for section in found if section and section["rows"]]
