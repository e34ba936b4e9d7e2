"""Definitions: everything that a file names, free of positions."""

from __future__ import annotations

from typing import Final

from callsite.facts.expressions import Expr
from callsite.facts.structs import struct
from callsite.schema.flags import Flag as Flag
from callsite.schema.vocabulary import SymbolKind


class Kind:
    """What a definition is. Plain strings, so that facts serialise; those of `SymbolKind` can become objects."""

    FUNCTION: Final = SymbolKind.FUNCTION.value
    METHOD: Final = SymbolKind.METHOD.value
    CLASS: Final = SymbolKind.CLASS.value
    INTERFACE: Final = SymbolKind.INTERFACE.value
    ENUM: Final = SymbolKind.ENUM.value
    TYPE: Final = SymbolKind.TYPE.value
    NAMESPACE: Final = SymbolKind.NAMESPACE.value
    VARIABLE: Final = SymbolKind.VARIABLE.value
    FIELD: Final = SymbolKind.FIELD.value
    PROPERTY: Final = SymbolKind.PROPERTY.value
    MACRO: Final = SymbolKind.MACRO.value
    MODULE: Final = "module"
    """The file itself, always definition 0."""
    ALIAS: Final = "alias"
    """An import or a re-export: another name for whatever `value` names."""
    TYPE_PARAMETER: Final = "type_parameter"
    """`type` is its bound, and `value` its default."""
    EXTENSION: Final = "extension"
    """Members and bases added to the type `value` from outside it: a Go method, a Rust `impl`."""


CLASS_KINDS: Final = frozenset({Kind.CLASS, Kind.INTERFACE, Kind.ENUM})
FUNCTION_KINDS: Final = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.MACRO})
DATA_KINDS: Final = frozenset({Kind.VARIABLE, Kind.FIELD, Kind.PROPERTY})


class Passing:
    """How a parameter takes its argument."""

    EITHER: Final = 0
    POSITION: Final = 1
    KEYWORD: Final = 2
    REST: Final = 3
    KEYWORD_REST: Final = 4


Parameter = tuple[str, int, Expr | None, Expr | None]
"""Name, `Passing`, declared type (of one argument, for the rest kinds) and default. Optional means it has a default."""

CALLED: Final = "()"
"""The member that runs when an instance is called, in languages that have no name for it."""


@struct
class Definition:
    """One named or anonymous thing. Other definitions of the file are given by their index."""

    index: int
    parent: int
    name: str
    kind: str
    key: str
    """Unique in the file, and kept when code moves."""
    flags: int = 0
    is_symbol: bool = False
    """Whether it is an object of the graph, and so can be a relation's target."""
    type: Expr | None = None
    """A variable's declared type, a function's declared result, or what a type alias stands for."""
    value: Expr | None = None
    """What is assigned to a variable, or returned by a function. For a module: what it is when called or required.
    For a part of a class that several files declare: the `TYPE` of the whole."""
    members: dict[str, tuple[int, ...]] | None = None
    parameters: tuple[Parameter, ...] = ()
    type_parameters: tuple[int, ...] = ()
    bases: tuple[Expr, ...] = ()
    """As `TYPE` expressions, in the order of lookup. For a module: the `MODULE`s that it includes as text."""
    decorators: tuple[Expr, ...] = ()
    """Those that may replace the definition, outermost first."""
    expected: Expr | None = None
    """The type that the context wants of a lambda or an object literal. It types their parameters."""
    wildcards: tuple[Expr, ...] = ()
    """Modules, spaces or classes whose members are all visible here."""

    @property
    def qualified_name(self) -> str:
        return self.key.rpartition(":")[0]
