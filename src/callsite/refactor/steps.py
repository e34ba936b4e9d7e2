"""A rename in two steps, for shells that show or apply the plan themselves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from callsite.edits.journal import applied
from callsite.refactor.planner import MAX_LISTED, Rename, listed, plan_rename, verify
from callsite.schema.refusals import Refusal
from callsite.text.lines import counted

if TYPE_CHECKING:
    from callsite.operations.session import Session


def planned(session: Session, selector: str, new_name: str, *, allow_uncertain: bool = False) -> Rename:
    """Plans a rename, and writes nothing."""
    session.need("entries", "notes")  # now, since a stratum that is asked for later takes a new connection
    session.refresh()
    chosen = session.select(selector)
    begun = (plan(session, chosen, new_name) for plan in session.wiring.rename_planners)
    rename: Rename | None = next(filter(None, begun), None)
    rename = rename or plan_rename(session.connection, session.reads, session.root, chosen, new_name)
    for follow in session.wiring.rename_followers:
        follow(session, rename)
    if (doubts := sorted([*rename.weak, *rename.left])) and not allow_uncertain:
        cut = f" The first {MAX_LISTED}" if len(doubts) > MAX_LISTED else ""
        message = (
            f"renaming {rename.renamed[0].qualified_name} may break {counted(len(doubts), 'place')}, so nothing "
            f"was changed. Review them, then pass --allow-uncertain to go on.{cut}"
        )
        raise Refusal("uncertain_sites", message, listed(doubts[:MAX_LISTED], session.reads))
    return rename


def apply(session: Session, rename: Rename) -> None:
    """Makes all of a plan's changes, or none."""
    changes = rename.plan.changes()
    with session.editing():
        session.stop_if_cancelled()
        with applied(session.root, changes):
            session.refresh()
            verify(session.reads, rename)
