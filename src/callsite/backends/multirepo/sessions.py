"""Opens each repository of a workspace, for the length of one answer."""

from __future__ import annotations

from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING

from callsite.backends.multirepo.joins import Member, Targets
from callsite.backends.multirepo.links import links_of
from callsite.backends.multirepo.members import members_of, workspace_file
from callsite.backends.multirepo.packages import Offers
from callsite.backends.multirepo.reads import JoinedReads
from callsite.graph.sqlite_reads import SqliteReads

if TYPE_CHECKING:
    from callsite.index.door import Index
    from callsite.operations.session import Session


def joined_reads(session: Session) -> JoinedReads:
    exits = ExitStack()
    try:
        alone = _sessions_alone(session, exits)
        offers = Offers({name: own.reads for name, own in alone.items()})
        linked = _linked_sessions(session, alone, offers)
        members = []
        for name in alone:
            own = exits.enter_context(closing(linked[name])) if name in linked else alone[name]
            own.need(*session.wanted)
            assert isinstance(own.reads, SqliteReads)
            members.append(Member(name, own.reads, partial(_exports, own, exits), own.tables_of))
        return JoinedReads(members, offers, session.warn, exits.close)
    except BaseException:
        exits.close()
        raise


def linked_indexes(session: Session) -> list[Index]:
    """Returns the second index of each repository that imports another. The first ones must have been synced."""
    with ExitStack() as exits:
        alone = _sessions_alone(session, exits)
        offers = Offers({name: own.reads for name, own in alone.items()})
        return [each.tree for each in _linked_sessions(session, alone, offers).values()]


def _sessions_alone(session: Session, exits: ExitStack) -> dict[str, Session]:
    roots = members_of(session.scope["workspace"])
    return {name: exits.enter_context(closing(session.beside(root))) for name, root in roots.items()}


def _linked_sessions(session: Session, alone: dict[str, Session], offers: Offers) -> dict[str, Session]:
    linked = {}
    for name, link in links_of(workspace_file(session.scope["workspace"]), alone, offers).items():
        linked[name] = session.beside(alone[name].root)
        linked[name].tree.link = link
    return linked


def _exports(session: Session, exits: ExitStack) -> Targets:
    from callsite.index.project import StoredProject
    from callsite.languages.catalogue import load
    from callsite.models import catalogue as models
    from callsite.resolve.exports import Exports

    # A further stratum would bring another connection, so the exports keep one of their own.
    db = exits.enter_context(session.index.connect(sync=False))
    return Exports(StoredProject(db), load, models).targets
