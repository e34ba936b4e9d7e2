"""`callsite check`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypedDict

from callsite.api.declaration import Argument, operation
from callsite.api.rendering import counted
from callsite.api.sarif import sarif_log

if TYPE_CHECKING:
    from callsite.api.session import Session


class Finding(TypedDict):
    rule: str
    path: str
    line: int
    column: int
    message: str


class Checked(TypedDict):
    findings: list[Finding]
    earlier: int
    """How many more there are, which the commit given to `since` already had."""
    rules: dict[str, str]
    """Those that ran, each with what it finds."""


def _text(result: Checked) -> Iterator[str]:
    for found in result["findings"]:
        yield f"{found['path']}:{found['line']}:{found['column']}: {found['rule']}: {found['message']}"
    earlier = f", besides {result['earlier']} from before" if result["earlier"] else ""
    yield f"{counted(len(result['findings']), 'finding')} by {counted(len(result['rules']), 'rule')}{earlier}"


@operation(
    arguments={
        "rule": Argument("Run only this rule, whether or not it is on.", metavar="NAME", remote=False),
        "since": Argument("Leave out what this commit already had.", metavar="REV"),
    },
    text=_text,
    formats={"sarif": lambda result: sarif_log(result["findings"], result["rules"])},
    mcp="Before finishing an edit: calls that no longer fit, broken imports, dangling notes and links.",
    status=lambda result: int(bool(result["findings"])),
)
def check(session: Session, *, rule: Sequence[str] = (), since: str | None = None) -> Checked:
    """Find dangling refs, broken links, imports and calls that cannot work, and what the settings forbid.

    The exit status is 1 if there are any findings.
    """
    from callsite.api.checking import checked
    from callsite.checks.catalogue import CheckSettings

    settings = CheckSettings(session.settings, rule)
    found, earlier = checked(session, settings, since)
    return {
        "findings": [
            Finding(rule=one.rule, path=one.path, line=one.line, column=one.column, message=one.message)
            for one in found
        ],
        "earlier": earlier,
        "rules": {one.name: one.description for one in settings.rules},
    }
