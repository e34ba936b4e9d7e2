"""How an operation is declared. The command line, the servers, `Graph` and the reference are all made from this.

An operation is a function of a `Session`. Its signature gives the arguments' names, types and defaults, its docstring
the description, and its return annotation the result. Arguments before the `*` are positional on the command line.
"""

from __future__ import annotations

from callsite.schema.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping, Sequence
    from typing import Any, Generic, ParamSpec, TypeVar

    from callsite.text.lines import Renderer

    P = ParamSpec("P")
    R = TypeVar("R")

_TYPES: dict[str, type] = {"str": str, "int": int, "float": float, "bool": bool}
_TYPE_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


class Argument:
    """What a signature cannot say of an argument. A plain string stands for one that has only `help`."""

    def __init__(
        self,
        help: str,
        *,
        metavar: str | None = None,
        choices: Sequence[str] = (),
        minimum: int = 0,
        remote: bool = True,
    ) -> None:
        self.help = help
        self.metavar = metavar
        self.choices = choices
        self.minimum = minimum
        self.remote = remote
        """Whether the client of a server may give it. False for whatever starts a program or names a path outside."""


SHARED_ARGUMENTS = {
    "symbol": Argument("A name (Client.get), path:line, or any printed selector.", metavar="SELECTOR"),
    "limit": Argument("The most rows to list."),
    "confidence": Argument(
        "The weakest evidence to accept.",
        metavar="LEVEL",
        choices=("exact", "import_resolved", "same_module", "fuzzy_name"),
    ),
    "depth": Argument("How many steps to follow.", minimum=1),
    "budget": Argument("About how many tokens the answer may take.", metavar="TOKENS", minimum=100),
    "no_tests": Argument("Leave test code out."),
}
"""Arguments that mean the same everywhere, and need not be described again."""


TREE = ("no_sync",)
SNAPSHOT = (*TREE, "at")
ANYWHERE = (*SNAPSHOT, "store", "workspace")
"""The scopes of an operation. One that reads the graph through `session.reads` alone can run anywhere."""


class Parameter:
    """One argument as the shells need it: what the signature says, joined to its `Argument`."""

    def __init__(self, name: str, annotation: str, positional: bool, default: object, argument: Argument) -> None:
        written = annotation.removesuffix(" | None")
        self.name = name
        self.public_name = name.rstrip("_")
        self.many = written.startswith("Sequence[")
        self.type = _TYPES[written.removeprefix("Sequence[").removesuffix("]")]
        self.positional = positional
        self.required = default is ...
        self.default = None if self.required else default
        self.help = argument.help
        self.choices = argument.choices
        self.minimum = argument.minimum
        self.remote = argument.remote
        self.metavar = argument.metavar or ("N" if self.type is int else self.public_name.upper())

    @property
    def flag(self) -> str:
        return "--" + self.public_name.replace("_", "-")

    def checked(self, value: object) -> object:
        """The value as the operation takes it, whichever shell it came from."""
        if value is None and not self.required:
            return self.default
        if not self.many:
            return self._checked_item(value)
        items = [self._checked_item(item) for item in (value if isinstance(value, list | tuple) else [value])]
        if self.required and not items:
            raise Refusal("invalid_argument", f"{self.public_name} needs at least one value")
        return items

    def _checked_item(self, value: Any) -> object:
        if self.type is str and hasattr(value, "__fspath__"):
            value = value.__fspath__()
        if self.type is float and type(value) is int:
            value = float(value)
        if not isinstance(value, self.type) or isinstance(value, bool) != (self.type is bool):
            wanted = _TYPE_NAMES[self.type]
        elif self.choices and value not in self.choices:
            wanted = "one of " + ", ".join(self.choices)
        elif isinstance(value, int | float) and not self.minimum <= value < 2**62:
            wanted = f"at least {self.minimum}" if value < self.minimum else "smaller"
        else:
            return value
        raise Refusal("invalid_argument", f"{self.public_name} must be {wanted}, not {value!r}")


class Operation:
    """A declared operation. `operation` documents the fields."""

    def __init__(
        self,
        command: str,
        function: Callable[..., Any],
        arguments: Mapping[str, Argument | str],
        text: Renderer | None,
        formats: Mapping[str, Renderer],
        format_defaults: Mapping[str, Mapping[str, object]],
        status: Callable[[Any], int] | None,
        mcp: str | None,
        mcp_defaults: Mapping[str, object],
        writes: bool,
        scope: Sequence[str],
    ) -> None:
        self.command = command
        self.words = command.split()
        self.name = "_".join(self.words).replace("-", "_")
        self.function = function
        self.parameters = _parameters(function, arguments)
        self.text = text
        self.formats = formats
        self.format_defaults = format_defaults
        self.status = status
        self.mcp = mcp
        self.mcp_defaults = mcp_defaults
        self.writes = writes
        self.scope = scope

    def __call__(self, *values: Any, **keywords: Any) -> Any:
        return self.function(*values, **keywords)

    @property
    def description(self) -> str:
        return "\n".join(line.removeprefix("    ") for line in (self.function.__doc__ or "").strip().splitlines())

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    def check_names(self, given: Collection[str]) -> None:
        """Refuses a call that gives an unknown argument, or leaves out a required one."""
        known = [parameter.name for parameter in self.parameters]
        for name in given:
            if name not in known:
                raise Refusal("invalid_argument", f"{self.command} takes no {name!r}. It takes: {', '.join(known)}")
        for parameter in self.parameters:
            if parameter.required and parameter.name not in given:
                raise Refusal("invalid_argument", f"{self.command} needs {parameter.public_name}")

    def checked(self, arguments: Mapping[str, object]) -> dict[str, object]:
        """Validates the arguments, and returns all of them by name, with the defaults filled in."""
        self.check_names(arguments)
        return {parameter.name: parameter.checked(arguments.get(parameter.name)) for parameter in self.parameters}


if TYPE_CHECKING:

    class TypedOperation(Operation, Generic[P, R]):
        """An operation as the type checker sees it: with the signature of its function."""

        def __call__(self, *values: P.args, **keywords: P.kwargs) -> R: ...


def operation(
    command: str,
    *,
    arguments: Mapping[str, Argument | str] | None = None,
    text: Renderer | None = None,
    formats: Mapping[str, Renderer] | None = None,
    format_defaults: Mapping[str, Mapping[str, object]] | None = None,
    status: Callable[[Any], int] | None = None,
    mcp: str | None = None,
    mcp_defaults: Mapping[str, object] | None = None,
    writes: bool = False,
    scope: Sequence[str] = TREE,
) -> Callable[[Callable[P, R]], TypedOperation[P, R]]:
    """Declares an operation. It can still be called like its function, so operations can call each other.

    command       its words on the command line, as in `db-path` or `node create`, under which the wiring lists it
    arguments     describes each argument that is not among `SHARED_ARGUMENTS`
    text          the result as people and agents read it; without one, nothing is printed
    formats       further renderers, chosen with `--format`
    format_defaults  defaults that differ under a format, such as a `limit` that is meant for a screen
    status        the exit status for a result, where it is not always 0
    mcp           offers it as an MCP tool with this description, which should say when it beats grep
    mcp_defaults  defaults that differ for agents, such as `dry_run`
    writes        whether it changes the user's files or starts a program; read-only shells leave it out
    scope         which of `session.SCOPE_ARGUMENTS` it honours
    """

    def declare(function: Callable[P, R]) -> Any:
        return Operation(
            command,
            function,
            arguments or {},
            text,
            formats or {},
            format_defaults or {},
            status,
            mcp,
            mcp_defaults or {},
            writes,
            scope,
        )

    return declare


def _parameters(function: Callable[..., Any], arguments: Mapping[str, Argument | str]) -> list[Parameter]:
    # `inspect.signature` would add a fifth to the time of a whole query.
    code = function.__code__
    positional = code.co_varnames[1 : code.co_argcount]
    defaults = dict(zip(reversed(positional), reversed(function.__defaults__ or ()), strict=False))
    defaults |= function.__kwdefaults__ or {}
    parameters = []
    for name in code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]:
        given = arguments.get(name) or SHARED_ARGUMENTS[name]
        argument = Argument(given) if isinstance(given, str) else given
        annotation = function.__annotations__[name]
        parameters.append(Parameter(name, annotation, name in positional, defaults.get(name, ...), argument))
    return parameters
