"""Gives the rules the working tree and, for `--since`, the tree of an earlier commit."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

from callsite.facts.links import GROUP
from callsite.features.checks.catalogue import CheckSettings
from callsite.features.checks.findings import Found, findings, only_new
from callsite.features.checks.functions import Tree
from callsite.features.flow.flow import flow
from callsite.features.notes.parsers import parser_named
from callsite.features.notes.settings import NoteSettings
from callsite.graph.unread import absent_files
from callsite.index.project import folders_above
from callsite.operations.session import Session
from callsite.queries.baselines import baseline_session, start_of
from callsite.schema.refusals import Refusal
from callsite.text.parts import joined
from callsite.workspace.revision import Revision
from callsite.workspace.settings import SETTINGS_FILE
from callsite.workspace.source import ABSENT, ABSENT_SUBMODULE


def checked(session: Session, settings: CheckSettings, since: str | None) -> tuple[list[Found], int, list[str]]:
    """Returns the findings, how many more the earlier commit already had, and what could not be checked."""
    undecided: list[str] = []
    commit = None if since is None else start_of(session.root, since)
    for policy in NoteSettings(session.settings).policies:
        if parser_named(policy.parser) is None:
            undecided.append(
                f'no link parser "{policy.parser}" is among the entry points of {GROUP}, so it reads nothing'
            )
    now = _findings(session, settings, undecided)
    if absent := absent_files(session.reads):
        undecided.append(f"what is not checked out was not checked: {joined([file['path'] for file in absent])}")
    for remark in undecided:
        session.warn(remark)
    if commit is None or not now:
        return now, 0, undecided
    earlier = baseline_session(session, commit)
    try:
        # By today's settings, so that turning a rule on does not make its old findings new.
        new = only_new(now, _findings(earlier, settings, []), _existence(session))
    finally:
        earlier.close()
    return new, len(now) - len(new), undecided


def _findings(session: Session, settings: CheckSettings, undecided: list[str]) -> list[Found]:
    session.need("notes", *(stratum for rule in settings.rules for stratum in rule.strata))
    flows = [_flows(session, ban, undecided) for ban in settings.declared["forbid_flow"]]
    tree = Tree(session.connection, lambda path: session.reads.lines(path) or (), _existence(session), flows)
    return findings(tree, settings)


def _existence(session: Session) -> Callable[[str], bool]:
    """Whether a path is there, or may be in a full checkout."""
    source = session.index.source
    unread = session.connection.execute("SELECT path, unread FROM files WHERE unread IS NOT NULL").fetchall()
    absent = {path for path, reason in unread if reason in ABSENT}
    absent |= folders_above(absent)
    submodules = tuple(f"{path}/" for path, reason in unread if reason in ABSENT_SUBMODULE)

    def exists(path: str) -> bool:
        # Compiled files mark a package that was deleted, and no commit is taken to hold any.
        if path in absent or (path.startswith(submodules) and not path.endswith("/__pycache__")):
            return True
        return source.has(path) if isinstance(source, Revision) else os.path.lexists(os.path.join(session.root, path))

    return exists


def _flows(session: Session, ban: dict[str, Any], undecided: list[str]) -> list[dict[str, Any]]:
    """Returns where each path from the source ends and, under `strict`, what keeps the question open.

    Without `strict`, an open question is added to `undecided`.
    """
    ends = f"from {ban['source']} to {ban['sink']}"
    if "io" not in session.index.captures():
        advice = f'Put capture = ["io"] under [index] in {SETTINGS_FILE}'
        raise Refusal("not_captured", f"[[check.forbid_flow]] needs value flow, which is off. {advice}")
    try:
        answer = flow(session, ban["source"], ban["sink"], limit=sys.maxsize)
    except Refusal as refusal:
        if refusal.code not in ("not_found", "unknown_selector"):
            raise
        doubts = [_at({}, f"the flow {ends} is not checked: {refusal.message}")]
    else:
        if answer["paths"]:
            return [_at(path["steps"][-1], f"{path['source']} reaches {path['sink']}") for path in answer["paths"]]
        doubts = [_at(gap, f"a flow {ends} is not ruled out: {gap['reason']}") for gap in answer["uncovered"]]
    if doubts and not ban["strict"]:
        undecided.append(doubts[0]["message"])
    return doubts if ban["strict"] else []


def _at(place: Mapping[str, Any], message: str) -> dict[str, Any]:
    where = {key: place.get(key) or default for key, default in (("path", SETTINGS_FILE), ("line", 1), ("column", 1))}
    return {**where, "message": message}
