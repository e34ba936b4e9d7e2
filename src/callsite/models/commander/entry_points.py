"""The calls that declare commands in Commander."""

from callsite.models.patterns import Arg, Attribute, Framework, Pattern, first_word
from callsite.schema.vocabulary import ObjectKind

_FIRST = Arg(0)

COMMANDER = Framework(
    "commander",
    ObjectKind.COMMAND,
    ("commander", "@commander-js/extra-typings"),
    (
        Pattern("Command createCommand", makes="commander", name=_FIRST),
        Pattern("command", on="commander", makes="commander", declares=True, name=_FIRST),
        Pattern("name", on="commander", name=_FIRST),
        Pattern("action", on="commander", handler=_FIRST),
        Pattern("addCommand", on="commander", mounts=_FIRST),
    ),
    (Attribute("program", "commander"), Attribute(".", "commander")),
    spell=first_word,
)
