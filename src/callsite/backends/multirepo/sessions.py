"""Opens each repository of a workspace, for the length of one answer."""

from __future__ import annotations

from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING

from callsite.backends.multirepo.joins import Member, Targets
from callsite.backends.multirepo.members import members_of
from callsite.backends.multirepo.reads import JoinedReads
from callsite.graph.sqlite_reads import SqliteReads

if TYPE_CHECKING:
    from callsite.operations.session import Session


def joined_reads(session: Session) -> JoinedReads:
    exits = ExitStack()
    try:
        members = []
        for name, root in members_of(session.scope["workspace"]).items():
            own = exits.enter_context(closing(session.beside(root)))
            own.need(*session.wanted)
            assert isinstance(own.reads, SqliteReads)
            members.append(Member(name, own.reads, partial(_exports, own, exits)))
        return JoinedReads(members, session.warn, exits.close)
    except BaseException:
        exits.close()
        raise


def _exports(session: Session, exits: ExitStack) -> Targets:
    from callsite.index.project import StoredProject
    from callsite.languages.catalogue import load
    from callsite.models import catalogue as models
    from callsite.resolve.exports import Exports

    # A further stratum would bring another connection, so the exports keep one of their own.
    db = exits.enter_context(session.index.connect(sync=False))
    return Exports(StoredProject(db), load, models).targets
