"""`callsite check`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypedDict

from callsite.graph.places import end_column, root_prefix
from callsite.operations.declaration import Argument, operation
from callsite.text.lines import counted

if TYPE_CHECKING:
    from callsite.operations.session import Session


class Finding(TypedDict):
    rule: str
    path: str
    line: int
    column: int
    endColumn: int
    message: str
    source: str


class Checked(TypedDict):
    findings: list[Finding]
    earlier: int
    """How many more there are, which the commit given to `since` already had."""
    rules: dict[str, str]
    """Those that ran, each with what it finds."""
    undecided: list[str]
    """What could not be checked, such as a forbidden flow whose verdict is UNKNOWN."""
    rootPrefix: str
    """What makes a path one from the top of the git worktree, where the root is a folder inside it."""


def _text(result: Checked) -> Iterator[str]:
    for found in result["findings"]:
        yield f"{found['path']}:{found['line']}:{found['column']}: {found['rule']}: {found['message']}"
    earlier = f", besides {result['earlier']} from before" if result["earlier"] else ""
    yield f"{counted(len(result['findings']), 'finding')} by {counted(len(result['rules']), 'rule')}{earlier}"


def _sarif(result: Checked) -> str:
    from callsite.features.checks.catalogue import all_rules
    from callsite.text.sarif import SarifRule, sarif_log

    ran = [rule for rule in all_rules().values() if rule.name in result["rules"]]
    rules = [SarifRule(rule.name, rule.description, rule.help, "error") for rule in ran]
    notices = list(result["undecided"])
    if result["earlier"]:
        notices.append(f"Left out by --since: {counted(result['earlier'], 'finding')} from before.")
    return sarif_log(result["findings"], rules, result["rootPrefix"], notices)


@operation(
    "check",
    arguments={
        "rule": Argument("Run only this rule, whether or not it is on.", metavar="NAME", remote=False),
        "since": Argument("Leave out what this commit already had.", metavar="REV"),
    },
    text=_text,
    formats={"sarif": _sarif},
    mcp="Before finishing an edit: calls that no longer fit, broken imports, dangling notes and links.",
    status=lambda result: int(bool(result["findings"])),
)
def check(session: Session, *, rule: Sequence[str] = (), since: str | None = None) -> Checked:
    """Find dangling refs, broken links, imports and calls that cannot work, and what the settings forbid.

    The exit status is 1 if there are any findings.
    """
    from callsite.features.checks.catalogue import CheckSettings
    from callsite.features.checks.trees import checked

    settings = CheckSettings(session.settings, rule)
    found, earlier, undecided = checked(session, settings, since)
    return {
        "findings": [
            Finding(
                rule=one.rule,
                path=one.path,
                line=one.line,
                column=one.column,
                endColumn=end_column(session.reads.line(one.path, one.line), one.column),
                message=one.message,
                source=session.reads.source(one.path, one.line, one.column),
            )
            for one in found
        ],
        "earlier": earlier,
        "rules": {one.name: one.description for one in settings.rules},
        "undecided": undecided,
        "rootPrefix": root_prefix(session.root),
    }
