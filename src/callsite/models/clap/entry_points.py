"""The calls that declare commands in clap."""

import re

from callsite.models.patterns import Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

CLAP = Framework(
    "clap",
    ObjectKind.COMMAND,
    ("clap",),
    (
        Pattern("Command.new App.new SubCommand.with_name", makes="clap", declares=True, name=Arg(0)),
        Pattern("Command App", makes="clap"),
        Pattern("subcommand subcommands", on="clap", mounts=Arg(0)),
    ),
    name_from_handler=lambda variant: re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", variant).lower(),
    derives=("Subcommand", "Parser"),
)
