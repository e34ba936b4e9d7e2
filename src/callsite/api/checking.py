"""Gives the rules the working tree and, for `--since`, the tree of an earlier commit."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from callsite.api.registry import operation_named
from callsite.api.session import Session
from callsite.checks.catalogue import CheckSettings
from callsite.checks.findings import Found, findings, only_new
from callsite.checks.functions import Tree
from callsite.notes.parsers import GROUP, find_parser
from callsite.notes.settings import NoteSettings
from callsite.schema.refusals import Refusal
from callsite.sync.index import Index
from callsite.workspace.options import IndexOptions
from callsite.workspace.revision import Revision
from callsite.workspace.text import Unreadable, decode

_EARLIER_LABEL = "check:since"
"""No branch can have this name. One index serves every earlier commit, so a second run costs only their difference."""


def checked(session: Session, settings: CheckSettings, since: str | None) -> tuple[list[Found], int]:
    """The findings, and how many more the earlier commit already had."""
    options = IndexOptions(session.settings)
    revision = None if since is None else Revision(session.root, since, options.include, options.exclude)
    for policy in NoteSettings(session.settings).policies:
        if find_parser(policy.parser) is None:
            session.warn(
                f'no link parser "{policy.parser}" is installed (entry points of {GROUP}), so it reads nothing'
            )

    def exists(path: str) -> bool:
        return os.path.lexists(os.path.join(session.root, path))

    now = findings(_tree(session, settings, lambda path: session.reads.lines(path) or (), exists), settings)
    if revision is None or not now:
        return now, 0
    new = only_new(now, _earlier_findings(session, settings, revision), exists)
    return new, len(now) - len(new)


def _earlier_findings(session: Session, settings: CheckSettings, revision: Revision) -> list[Found]:
    """By today's settings, so that turning a rule on does not make its old findings new."""

    @cache
    def lines(path: str) -> Sequence[str]:
        try:
            return decode(revision.read(path)).text.split("\n")
        except Unreadable:
            return ()

    earlier = Session(session.root, warn=lambda _: None)
    earlier.index = Index(session.root, source=revision, label=_EARLIER_LABEL, progress=session.index.progress)
    try:
        earlier.need("notes")
        earlier.refresh()
        return findings(_tree(earlier, settings, lines, revision.has), settings)
    finally:
        earlier.close()


def _tree(
    session: Session, settings: CheckSettings, lines: Callable[[str], Sequence[str]], exists: Callable[[str], bool]
) -> Tree:
    session.need("notes")
    flows = [_flows(session, ban) for ban in settings.declared["forbid_flow"]]
    return Tree(session.connection, lines, exists, flows)


def _flows(session: Session, ban: dict[str, Any]) -> list[dict[str, Any]]:
    """Where each of the paths from the source ends, or under `strict` what keeps the question open."""
    flow, ends = operation_named("flow"), f"from {ban['source']} to {ban['sink']}"
    if flow is None:
        raise Refusal("unsupported", "[[check.forbid_flow]] needs value flow, which is not installed")
    try:
        flow.function(session, **flow.checked({"source": ban["source"], "sink": ban["sink"]}))
    except Refusal as refusal:
        if refusal.code != "unknown_selector":
            raise
        session.warn(f"the flow {ends} is not checked: {refusal.message}")
        return []
    return []
