"""Definitions: everything that a file names, free of positions."""

from __future__ import annotations

from typing import Final

from msgspec import Struct

from callsite.facts.expressions import DefinitionIndex, Expr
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
    """An import or a re-export: another name for whatever `target` names."""
    TYPE_PARAMETER: Final = "type_parameter"
    EXTENSION: Final = "extension"
    """Members and bases added to the type `extended` from outside it: a Go method, a Rust `impl`."""
    ASSIGNMENT: Final = "assignment"
    """Code that puts `value` in the variable or the member that `target` names, wherever that is defined."""
    ADDITION: Final = "addition"
    """Code that adds to the container which `target` names. `value` is a container of only what is added."""
    COMPUTED_ASSIGNMENT: Final = "computed_assignment"
    """Code that puts `value` in a member of `target` whose name it computes."""
    COPY: Final = "copy"
    """Code that assigns each member of `value` to the member of `target` that has its name."""
    MODELLED: Final = "modelled"
    """What a framework's model has read in a file, and that only this model understands."""


CLASS_KINDS: Final = frozenset({Kind.CLASS, Kind.INTERFACE, Kind.ENUM})
FUNCTION_KINDS: Final = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.MACRO})
DATA_KINDS: Final = frozenset({Kind.VARIABLE, Kind.FIELD, Kind.PROPERTY})
WRITE_KINDS: Final = frozenset({Kind.ASSIGNMENT, Kind.ADDITION, Kind.COMPUTED_ASSIGNMENT, Kind.COPY})


class Passing:
    """How a parameter takes its argument."""

    EITHER: Final = 0
    POSITION: Final = 1
    KEYWORD: Final = 2
    REST: Final = 3
    KEYWORD_REST: Final = 4


class Parameter(Struct, frozen=True, gc=False):
    name: str
    passing: int
    """A `Passing`."""
    type: Expr | None
    """As it is declared. For a parameter that takes the rest, it is the type of one argument."""
    default: Expr | None
    """A parameter is optional if it has one."""
    may_be_void: bool = False
    """Whether its type is written with the option `void`, which lets a call leave it out."""
    marks: str = ""
    """What besides its type tells overloads apart, such as `ref`."""
    metadata: tuple[Expr, ...] = ()
    """The values that its type is annotated with, which only a framework reads."""


BORROWS: Final = ("", "&", "&mut")
"""The marks of a receiver that is taken by value or is borrowed, in the order in which a call tries them."""


class Spelling:
    """The marks of a macro's parameter whose argument is made a string or is pasted. It may have several."""

    AS_WRITTEN: Final = "#"
    EXPANDED: Final = "="
    """An argument that is itself a macro is expanded first."""
    STARTS_NAME: Final = "^"
    """It starts a name whose other parts are arguments too."""
    ENDS_NAME: Final = "$"


DECLARED_IN_BLOCK: Final = "<declared in a block>"
"""The namespace in which a file lists the external names that it declares only inside its functions."""

ANNOTATED_ALIASES: Final = "<annotated aliases>"
"""The namespace that a file publishes if one of its type aliases has `metadata`."""

TEST_SUPPORT: Final = "<test support>"
"""The namespace where the decorated functions of test files that are no tests are published, under their names."""

CALLED: Final = "()"
"""The member that runs when an instance is called, in languages that have no name for it."""


class Definition(Struct, eq=False, gc=False):
    """One named or anonymous thing. Each field has one meaning, and is unset for the kinds that have no use for it."""

    index: DefinitionIndex
    parent: DefinitionIndex
    name: str
    kind: str
    key: str
    """It is unique in the file, and is kept when code moves."""
    flags: int = 0
    is_symbol: bool = False
    """Whether it is an object of the graph, and so can be a relation's target."""
    type: Expr | None = None
    """The declared type of what it gives when it is used: a variable's content, or a function's result."""
    value: Expr | None = None
    """What it gives when it is used, as the code computes that: what is assigned to a variable or to a module as a
    whole, or what a function returns."""
    target: Expr | None = None
    """What an import, a re-export or a type alias is another name for, what a write writes to, or the formula of a
    type parameter that stands for a computed type."""
    members: dict[str, tuple[DefinitionIndex, ...]] | None = None
    parameters: tuple[Parameter, ...] = ()
    type_parameters: tuple[DefinitionIndex, ...] = ()
    bound: Expr | None = None
    """The type that a type parameter's argument must have."""
    default: Expr | None = None
    """The type that a type parameter has if it is given none."""
    bases: tuple[Expr, ...] = ()
    """The types that it inherits from, in the order of lookup."""
    spreads: tuple[Expr, ...] = ()
    """The objects whose members are copied into an object literal, the last first."""
    is_optional: bool = False
    """Whether a value of its type may lack this member."""
    extended: Expr | None = None
    """The type that its members belong to, if that is not itself: an extension's, or the whole of a partial class."""
    includes: tuple[str, ...] = ()
    """The specifiers of the files that a module includes as text."""
    wildcards: tuple[Expr, ...] = ()
    """The modules, namespaces or classes whose members are all visible here."""
    decorators: tuple[Expr, ...] = ()
    """Those that may replace the definition, outermost first."""
    expected: Expr | None = None
    """The type that the context wants of a lambda or an object literal. It types their parameters."""
    proves: Expr | None = None
    """The type that a type predicate's first argument has, if the predicate returns true."""
    receiver: Expr | None = None
    """The receiver that a function type gives to the lambdas of that type."""
    implied_by: DefinitionIndex | None = None
    """For a member that the compiler writes, such as a getter, the definition that its uses point at."""
    hides: bool = False
    """Whether it overrides no member of a base class, and hides their overloads from each call that it can take. It
    still implements the members of interfaces."""
    has_underlying_type: bool = False
    """Whether its base gives it only a structure: it has that type's fields, and none of its methods."""
    is_weak: bool = False
    """Whether the linker takes another file's definition of the name in its place, if there is one."""
    is_generator: bool = False
    """Whether it is a function that yields, in a language where frameworks take what it yields for its result."""
    metadata: tuple[Expr, ...] = ()
    """The values that a field's type or an alias's target is annotated with, which only a framework reads."""

    @property
    def qualified_name(self) -> str:
        return self.key.rpartition(":")[0]
