"""`callsite rename`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypedDict

from callsite.operations.declaration import Argument, operation
from callsite.text.lines import counted, place, table

if TYPE_CHECKING:
    from callsite.operations.session import Session
    from callsite.refactor.planner import Rename

MAX_MENTIONS_SHOWN = 10


class PlannedEdit(TypedDict):
    path: str
    line: int
    column: int
    old: str
    new: str


class Move(TypedDict):
    path: str
    newPath: str


class Remark(TypedDict):
    path: str
    line: int
    column: int
    reason: str
    source: str


class Renamed(TypedDict):
    symbol: str
    newName: str
    applied: bool
    edits: list[PlannedEdit]
    moves: list[Move]
    uncertain: list[Remark]
    """What was edited on weak evidence."""
    left: list[Remark]
    """What may need an edit, and got none."""
    mentions: list[Remark]
    """Comments and strings that still have the old name as mere text."""
    diff: str
    patch: str | None
    """In Base64, the patch of the files' own bytes. None where that is `diff` in UTF-8."""


def _patch(result: Renamed) -> str:
    from base64 import b64decode

    return b64decode(result["patch"]).decode(errors="surrogateescape") if result["patch"] else result["diff"]


def _text(result: Renamed) -> Iterator[str]:
    if not result["applied"]:
        yield from result["diff"].replace("\r\n", "\n").removesuffix("\n").split("\n")
    edits, files = (
        counted(len(result["edits"]), "edit"),
        counted(len({edit["path"] for edit in result["edits"]}), "file"),
    )
    verb = "Renamed" if result["applied"] else "Would rename"
    yield f"{verb} {result['symbol']} to {result['newName']}: {edits} in {files}"
    yield from table((move["path"], "->", move["newPath"]) for move in result["moves"])
    yield from _remarks("Edited on weak evidence", result["uncertain"])
    yield from _remarks("Left to review", result["left"])
    if mentions := list(dict.fromkeys(map(place, result["mentions"]))):
        more = f" and {len(mentions) - MAX_MENTIONS_SHOWN} more" if len(mentions) > MAX_MENTIONS_SHOWN else ""
        yield f"Comments and messages keep the old name: {' '.join(mentions[:MAX_MENTIONS_SHOWN])}{more}"


def _remarks(title: str, remarks: Sequence[Remark]) -> Iterator[str]:
    if remarks:
        yield f"{title} ({len(remarks)})"
        yield from table((place(remark), remark["source"], remark["reason"]) for remark in remarks)


@operation(
    "rename",
    arguments={
        "new_name": Argument("The new name.", metavar="NEW_NAME"),
        "dry_run": "Only show the diff.",
        "allow_uncertain": "Go on despite doubtful sites.",
    },
    text=_text,
    formats={"diff": _patch},
    writes=True,
    scope=(),
    mcp="Rename a symbol with its overrides, uses and imports, all or none. Refuses with a list where unsure.",
    mcp_defaults={"dry_run": True},
)
def rename(
    session: Session, symbol: str, new_name: str, *, dry_run: bool = False, allow_uncertain: bool = False
) -> Renamed:
    """Rename a function, method, class or variable everywhere, or change nothing.

    It refuses, with the places to review, where a site is undecided or a string may reach the symbol. It always
    refuses a name that is invalid, is taken, or would change what another site means.
    """
    from callsite.refactor.steps import apply, planned

    if dry_run:
        return _described(session, planned(session, symbol, new_name, allow_uncertain=allow_uncertain), new_name)
    with session.editing():
        made = planned(session, symbol, new_name, allow_uncertain=allow_uncertain)
        result = _described(session, made, new_name)
        apply(session, made)
    result["applied"] = True
    return result


def _described(session: Session, made: Rename, new_name: str) -> Renamed:
    from base64 import b64encode

    from callsite.edits.patch import exact_patch, readable_diff

    changes = made.plan.changes()
    diff, patch = readable_diff(session.root, changes), exact_patch(session.root, changes)
    uncertain, left, mentions = (
        [
            Remark(path=path, line=line, column=column, reason=reason, source=session.reads.source(path, line, column))
            for path, line, column, reason in doubts
        ]
        for doubts in (made.weak, made.left, made.mentions)
    )
    return {
        "symbol": made.renamed[0].qualified_name,
        "newName": new_name,
        "applied": False,
        "edits": [
            PlannedEdit(path=path, line=line, column=column, old=old, new=new)
            for path, line, column, old, new in made.plan.edits
        ],
        "moves": [{"path": path, "newPath": new_path} for path, new_path in sorted(made.plan.moves.items())],
        "uncertain": uncertain,
        "left": left,
        "mentions": mentions,
        "diff": diff,
        "patch": None if patch == diff.encode() else b64encode(patch).decode(),
    }
