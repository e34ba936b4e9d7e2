"""Gathers the sections that features add to an answer."""

from __future__ import annotations

from callsite.query.plugins import all_modules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.api.session import Session
    from callsite.graph.reads import Node
    from callsite.query.results import Section


class Sections:
    """Made before the first read, so that the strata which the sections need are brought up to date in one go."""

    def __init__(self, session: Session, operation: str) -> None:
        self._session = session
        self._operation = operation
        self._modules = [module for module in all_modules("callsite.api.sections") if operation in module.OPERATIONS]
        session.need(*(stratum for module in self._modules for stratum in getattr(module, "STRATA", ())))

    def of(self, subjects: Sequence[Node]) -> list[Section]:
        found = (module.section(self._session, self._operation, list(subjects)) for module in self._modules)
        return [section for section in found if section and section["rows"]]
