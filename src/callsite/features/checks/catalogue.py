"""The rules, and the `[check]` section that chooses among them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from callsite.schema.refusals import Refusal
from callsite.workspace.settings import Section, Settings

_FOLDER = os.path.join(os.path.dirname(__file__), "rules")
_HELP = "-- help: "
_NEEDS = "-- needs: "
_BROKEN_ON_PURPOSE = ("testdata/", "fixtures/", "__fixtures__/")


class Rule(NamedTuple):
    """`rules/NAME.sql` starts with a comment that describes it, and selects `path`, `line`, `column` and `message`."""

    name: str
    description: str
    is_default: bool
    sql: str

    @property
    def help(self) -> str:
        """Says what to do about a finding: the lines that start with `-- help:`, or else the description."""
        lines = [line.removeprefix(_HELP) for line in self.sql.splitlines() if line.startswith(_HELP)]
        return " ".join(lines) or self.description

    @property
    def strata(self) -> list[str]:
        """The strata that it reads besides the notes, each on a line that starts with `-- needs:`."""
        return [line.removeprefix(_NEEDS) for line in self.sql.splitlines() if line.startswith(_NEEDS)]


def all_rules() -> dict[str, Rule]:
    rules = {}
    for name in sorted(entry.removesuffix(".sql") for entry in os.listdir(_FOLDER) if entry.endswith(".sql")):
        with open(os.path.join(_FOLDER, f"{name}.sql"), encoding="utf-8") as file:
            sql = file.read()
        rules[name] = Rule(name, sql.partition("\n")[0].removeprefix("-- "), "\n-- default: off\n" not in sql, sql)
    return rules


class CheckSettings:
    def __init__(self, settings: Settings, only: Sequence[str] = ()) -> None:
        section = settings.section("check").only("rules", "exclude", "forbid", "forbid_flow")
        known = all_rules()
        switches = section.table("rules").only(*known)
        chosen = {name.strip() for names in only for name in names.split(",")}
        for name in chosen - known.keys():
            raise Refusal("invalid_argument", f'there is no rule "{name}". The rules are: {", ".join(known)}')
        switched_on = {name for name, rule in known.items() if switches.flag(name, rule.is_default)}
        self.rules = [rule for name, rule in known.items() if name in (chosen or switched_on)]
        self.exclude = section.texts("exclude", _BROKEN_ON_PURPOSE)
        self.declared: dict[str, list[dict[str, Any]]] = {
            "forbid": [_ban(table) for table in section.tables("forbid")],
            "forbid_flow": [_flow_ban(table) for table in section.tables("forbid_flow")],
        }
        if all(rule.name != "forbidden-flow" for rule in self.rules):
            self.declared["forbid_flow"] = []


def _ban(table: Section) -> dict[str, Any]:
    _require(table.only("from", "to", "reason"), "from", "to")
    return {"from": table.texts("from"), "to": table.texts("to"), "reason": table.text("reason", "")}


def _flow_ban(table: Section) -> dict[str, Any]:
    _require(table.only("source", "sink", "reason", "strict"), "source", "sink")
    return {key: table.text(key, "") for key in ("source", "sink", "reason")} | {"strict": table.flag("strict", False)}


def _require(table: Section, *keys: str) -> None:
    for key in keys:
        if not table.values.get(key):
            raise table.invalid(key, "is needed")
