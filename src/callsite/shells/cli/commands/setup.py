"""`callsite setup`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypedDict

from callsite.operations.declaration import Argument, operation
from callsite.operations.session import Session
from callsite.shells.setup.agents import AGENTS


class Edited(TypedDict):
    """`action` is `create`, `update` or `delete`."""

    path: str
    action: str
    diff: str


class Setup(TypedDict):
    files: list[Edited]
    dry_run: bool
    next_step: str | None


def _text(answer: Setup) -> Iterator[str]:
    for file in answer["files"]:
        yield from file["diff"].split("\n") if answer["dry_run"] else [f"{file['action'].title()}d {file['path']}"]
    if not answer["files"]:
        yield "Nothing to change"
    elif answer["next_step"] and not answer["dry_run"]:
        yield answer["next_step"]


@operation(
    "setup",
    arguments={
        "agent": Argument("The coding agent.", choices=tuple(AGENTS)),
        "dry_run": "Print the changes, and make none.",
        "remove": "Take out what setup added.",
    },
    text=_text,
    writes=True,
    scope=(),
)
def setup(session: Session, agent: str, *, dry_run: bool = False, remove: bool = False) -> Setup:
    """Register the MCP server with a coding agent, for this repository, and tell the agent when to use it.

    All else in the agent's files is kept, and so is a server named callsite that is already there.
    """
    from difflib import unified_diff

    from callsite.shells.setup.plan import SERVER, command, planned

    edits = planned(session.root, AGENTS[agent], remove=remove)
    files: list[Edited] = []
    for edit in edits:
        texts = edit.old.text.splitlines(), edit.new.splitlines()
        diff = "\n".join(unified_diff(*texts, f"a/{edit.path}", f"b/{edit.path}", lineterm=""))
        action = "update" if edit.is_link or all(texts) else "create" if edit.new else "delete"
        files.append({"path": edit.path, "action": action, "diff": diff})
        if not dry_run:
            edit.apply()
    if edits and not remove and command() != [SERVER]:
        session.warn(f"{SERVER} is not on PATH, so the settings name this Python. They will work on this machine only")
    return {"files": files, "dry_run": dry_run, "next_step": None if remove else AGENTS[agent].next_step}
