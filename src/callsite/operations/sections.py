"""Gathers the sections that features add to an answer."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.graph.reads import Node
    from callsite.graph.results import Section
    from callsite.operations.session import Session


class Sections:
    """The sections of one answer. Create it before the first read, so that their strata are updated in one go."""

    def __init__(self, session: Session, operation: str) -> None:
        self._session = session
        self._operation = operation
        self._sections = [section for section in session.wiring.sections if operation in section.operations]
        for section in self._sections:
            session.need(*section.strata)

    def of(self, subjects: Sequence[Node]) -> list[Section]:
        found = (section.build(self._session, self._operation, list(subjects)) for section in self._sections)
        return [section for section in found if section and section["rows"]]
