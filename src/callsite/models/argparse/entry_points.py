"""The calls that declare commands in argparse."""

from callsite.models.patterns import Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_NAME = Arg(0, "name")

ARGPARSE = Framework(
    "argparse",
    ObjectKind.COMMAND,
    ("argparse",),
    (
        Pattern("ArgumentParser _SubParsersAction", makes="argparse"),
        Pattern("add_parser", on="argparse", makes="argparse", declares=True, name=_NAME),
        Pattern("set_defaults", on="argparse", handler=Arg(0, rest=True)),
    ),
)
