"""The calls that declare commands in Click."""

import re

from callsite.models.patterns import Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_NAME = Arg(0, "name")


def dashed(function: str) -> str:
    return function.lower().replace("_", "-")


CLICK = Framework(
    "click",
    ObjectKind.COMMAND,
    ("click", "rich_click", "asyncclick"),
    (
        Pattern("command group", makes="click", declares=True, name=_NAME),
        Pattern("Group", makes="click", name=_NAME, mounts=Arg(1, "commands")),
        Pattern("Command", makes="click", declares=True, name=_NAME, handler=Arg(2, "callback")),
        Pattern("command group", on="click", makes="click", declares=True, name=_NAME),
        Pattern("add_command", on="click", mounts=Arg(0, "cmd"), at=Arg(1, "name"), renames=True),
    ),
    name_from_handler=lambda function: re.sub(r"-(command|cmd|group|grp)$", "", dashed(function)),
)
