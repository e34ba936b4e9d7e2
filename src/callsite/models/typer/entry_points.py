"""The calls that declare commands in Typer."""

from callsite.models.click.entry_points import dashed
from callsite.models.patterns import Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_NAME = Arg(0, "name")

TYPER = Framework(
    "typer",
    ObjectKind.COMMAND,
    ("typer",),
    (
        Pattern("Typer", makes="typer", name=Arg("name"), handler=Arg("callback")),
        Pattern("run", declares=True, handler=Arg(0, "function")),
        Pattern("command", on="typer", declares=True, name=_NAME),
        Pattern("callback", on="typer"),
        Pattern("add_typer", on="typer", mounts=Arg(0, "typer_instance"), at=Arg("name"), renames=True),
    ),
    name_from_handler=dashed,
)
