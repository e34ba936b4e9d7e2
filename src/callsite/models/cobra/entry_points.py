"""The calls that declare commands in Cobra."""

from callsite.models.patterns import Arg, Framework, Pattern, first_word
from callsite.schema.vocabulary import ObjectKind

COBRA = Framework(
    "cobra",
    ObjectKind.COMMAND,
    ("github.com/spf13/cobra",),
    (
        Pattern("Command", makes="cobra", declares=True, name=Arg("Use"), handler=Arg("Run", "RunE")),
        Pattern("AddCommand", on="cobra", mounts=Arg(0, rest=True)),
    ),
    spell=first_word,
)
