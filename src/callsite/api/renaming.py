"""A rename in two steps, for shells that show or apply the plan themselves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from callsite.api.rendering import counted
from callsite.edits.journal import applied
from callsite.query.plugins import all_modules
from callsite.refactor.planner import MAX_LISTED, Rename, listed, plan_rename, verify
from callsite.schema.refusals import Refusal

if TYPE_CHECKING:
    from callsite.api.session import Session


def planned(session: Session, selector: str, new_name: str, *, allow_uncertain: bool = False) -> Rename:
    """Writes nothing."""
    session.need("entries", "notes")  # now, since a stratum that is asked for later takes a new connection
    session.refresh()
    chosen, followers = session.select(selector), all_modules("callsite.api.followers")
    begun = (module.begin(session, chosen, new_name) for module in followers if hasattr(module, "begin"))
    rename: Rename | None = next(filter(None, begun), None)
    rename = rename or plan_rename(session.connection, session.reads, session.root, chosen, new_name)
    for module in followers:
        if hasattr(module, "follow"):
            module.follow(session, rename)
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
