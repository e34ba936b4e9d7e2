"""The record types: the graph's three, and those that a whole export adds.

The DDL, the JSON Schema and validation are all generated from them.
"""

from enum import StrEnum
from typing import Annotated, NamedTuple

from callsite.schema.keys import object_id
from callsite.schema.vocabulary import (
    Confidence,
    Manner,
    OpenReason,
    Receiver,
    RequestDoubt,
    Resolution,
    SymbolKind,
    Way,
)
from callsite.schema.vocabulary import ObjectKind as Ob
from callsite.schema.vocabulary import RelationKind as Re

FORMAT_VERSION = 1
"""Of exported and published records. It rises only when a reader of the last version would misread them."""


class SnapshotStatus(StrEnum):
    BUILDING = "building"
    READY = "ready"


class ResourceKind(StrEnum):
    ENV = "ENV"
    FILE = "FILE"
    NETWORK = "NETWORK"
    DATABASE = "DATABASE"
    SOCKET = "SOCKET"
    STDIN = "STDIN"
    STDOUT = "STDOUT"
    STDERR = "STDERR"


class FlowKind(StrEnum):
    RESOURCE = "resource"
    ARGUMENT = "argument"
    RETURN = "return"


class About:
    """A field's meaning, the kinds of record that may have it (all, if none is given), and its name in JSON."""

    def __init__(self, meaning: str, *only: StrEnum, json: str = "") -> None:
        self.meaning = meaning
        self.only = only
        self.json = json


_FILES = (Ob.FILE, Ob.DOCUMENT)
_PROSE = (Ob.DOCUMENT, Ob.SECTION, Ob.NOTE)
_ENTRIES = (Ob.COMMAND, Ob.ROUTE, Ob.TASK, Ob.TOOL)
_CALLS = (Re.CALLS, Re.INSTANTIATES)
_LINKS = (Re.MENTIONS, Re.REF)


class CodeIndexSnapshot(NamedTuple):
    """One state of one tree."""

    id: Annotated[str, About("Kept from sync to sync.")]
    root_fingerprint: Annotated[str, About("A hash of the paths and contents of all files.")]
    indexed_at: Annotated[str, About("When a sync last changed it, in ISO 8601 and UTC.")]
    status: Annotated[SnapshotStatus, About("Readers see only a `ready` snapshot.")]
    counts: Annotated[dict[str, int], About("How many files, symbols, objects and relations it has.")]
    format_version: Annotated[int, About("The version of the record format.")] = FORMAT_VERSION
    repository: Annotated[str | None, About("The repository's name, in a store that holds several.")] = None
    revision: Annotated[str | None, About("The commit, if the snapshot was read from one.")] = None
    published_at: Annotated[str | None, About("When it became its repository's latest, in a shared store.")] = None

    @property
    def has_hierarchy(self) -> bool:
        """Whether its records hold owners, ancestors and receivers. Those of version 0.1.0 do not, nor count them."""
        return "receivers" in self.counts


class CodeObject(NamedTuple):
    """A node."""

    key: Annotated[str, About("Its coordinate, which holds no position. `id` is a hash of it.")]
    object_kind: Annotated[Ob, About("What it is.")]
    name: Annotated[str, About("Its own name.")]
    qualified_name: Annotated[str | None, About("Its name within its file; outside the project, its dotted name.")] = (
        None
    )
    path: Annotated[str | None, About("The file that holds it.")] = None
    parent_id: Annotated[int | None, About("The object that contains or defines it.")] = None
    language: Annotated[str | None, About("Its language; outside the project, its family of languages.")] = None
    symbol_kind: Annotated[SymbolKind | None, About("What kind of symbol it is.", Ob.SYMBOL)] = None
    name_line: Annotated[int | None, About("The line of its name.")] = None
    name_column: Annotated[int | None, About("The column of its name.")] = None
    start_line: Annotated[int | None, About("Its first line, decorators included.")] = None
    start_column: Annotated[int | None, About("Its first column.")] = None
    end_line: Annotated[int | None, About("Its last line.")] = None
    end_column: Annotated[int | None, About("The column after its end.")] = None
    signature: Annotated[str | None, About("Its declaration, as written.", Ob.SYMBOL)] = None
    docstring: Annotated[str | None, About("Its documentation.")] = None
    parameters: Annotated[str | None, About("What a caller may pass: `a,/,b=,*,c,**rest`.", Ob.SYMBOL)] = None
    flags: Annotated[int | None, About("Its modifiers, as bits.", Ob.SYMBOL)] = None
    is_test: Annotated[bool | None, About("Whether it is a test, or exists only for tests.")] = None
    package: Annotated[str | None, About("The package that it belongs to.", Ob.SYMBOL, Ob.FILE)] = None
    content_hash: Annotated[str | None, About("A hash of the file's bytes.", *_FILES)] = None
    unread: Annotated[str | None, About("Why the file, or a part of it, was not read.", *_FILES)] = None
    flow_covered: Annotated[bool | None, About("Whether value flow covers the whole file.", Ob.FILE)] = None
    framework: Annotated[str | None, About("What declares the entry point.", *_ENTRIES)] = None
    method: Annotated[str | None, About("The HTTP method.", Ob.ROUTE)] = None
    route_path: Annotated[str | None, About("The full path, prefixes included.", Ob.ROUTE)] = None
    route_name: Annotated[str | None, About("The name that code asks for its URL by.", Ob.ROUTE)] = None
    resource_kind: Annotated[ResourceKind | None, About("What kind of resource it is.", Ob.RESOURCE)] = None
    identity: Annotated[str | None, About("Which one of its kind, or `<dynamic>`.", Ob.RESOURCE)] = None
    note_type: Annotated[str | None, About("The type that the settings declare.", Ob.NOTE)] = None
    note_status: Annotated[str | None, About("The value of its `status` field.", Ob.NOTE)] = None
    level: Annotated[int | None, About("The depth of its heading.", Ob.SECTION)] = None
    summary: Annotated[str | None, About("What it is about.", *_PROSE, Ob.CLUSTER, Ob.PROCESS)] = None
    is_model_made: Annotated[bool | None, About("Whether a model made it, or its summary.", *_PROSE)] = None
    owner_id: Annotated[int | None, About("The class that it is a member of, if not its parent.", Ob.SYMBOL)] = None
    ancestor_ids: Annotated[
        tuple[str, ...] | None, About("The ids of its ancestors in the project, in the order of lookup.", Ob.SYMBOL)
    ] = None
    decorators: Annotated[
        tuple[str, ...] | None, About("What its decorators, annotations or attributes resolve to.", Ob.SYMBOL)
    ] = None
    written_decorators: Annotated[
        tuple[str, ...] | None, About("The same as they are written, each with its keywords.", Ob.SYMBOL)
    ] = None
    parameter_places: Annotated[
        tuple[str, ...] | None, About("Where each of its `parameters` is written.", Ob.SYMBOL)
    ] = None
    parameter_types: Annotated[
        tuple[str, ...] | None, About("What the declared type of each of its `parameters` names.", Ob.SYMBOL)
    ] = None
    indifferent_bases: Annotated[
        tuple[str, ...] | None, About("The outside bases whose installed source has no use for it.", Ob.SYMBOL)
    ] = None

    @property
    def id(self) -> int:
        return object_id(self.key)


class CodeRelation(NamedTuple):
    """An edge, from `in` to `out`. There is one for each site and target."""

    relation_kind: Annotated[Re, About("What it says.")]
    in_id: Annotated[int, About("The object where it starts.", json="in")]
    out_id: Annotated[int, About("Its target.", json="out")]
    resolution: Annotated[Resolution, About("How the target was found.")]
    confidence: Annotated[Confidence, About("The scale that readers filter on.")]
    path: Annotated[str | None, About("The file that holds its site.")] = None
    name: Annotated[str | None, About("The token that names the target, as written.")] = None
    line: Annotated[int | None, About("The line of that token.")] = None
    column: Annotated[int | None, About("The column of that token.")] = None
    start_line: Annotated[int | None, About("The first line of the whole expression or statement.")] = None
    start_column: Annotated[int | None, About("Its first column.")] = None
    end_line: Annotated[int | None, About("Its last line.")] = None
    end_column: Annotated[int | None, About("The column after its end.")] = None
    arg_count: Annotated[int | None, About("How many arguments are written, keywords included.", *_CALLS)] = None
    kwarg_names: Annotated[tuple[str, ...] | None, About("The keywords among them.", *_CALLS)] = None
    has_spread: Annotated[bool | None, About("Whether an argument stands for any number of them.", *_CALLS)] = None
    passes_receiver: Annotated[bool | None, About("Whether the first argument is the receiver.", *_CALLS)] = None
    imported_name: Annotated[str | None, About("The name in the module that it comes from.", Re.IMPORTS)] = None
    alias: Annotated[str | None, About("The other name that it is bound under.", Re.IMPORTS)] = None
    is_type_only: Annotated[bool | None, About("Whether it names only a type.", Re.IMPORTS, Re.REFERENCES)] = None
    is_export: Annotated[bool | None, About("Whether it is exported again.", Re.IMPORTS)] = None
    bound_by: Annotated[str | None, About("The frontend or trace that bound it, if our resolver did not.")] = None
    static_resolution: Annotated[Resolution | None, About("Its label before a trace confirmed it.", *_CALLS)] = None
    workloads: Annotated[tuple[str, ...] | None, About("The traces that saw it.", *_CALLS)] = None
    weight: Annotated[int | None, About("How often it was seen, or how strong it is.", *_CALLS, Re.MEMBER_OF)] = None
    order: Annotated[int | None, About("Its place among its siblings, from 0.", Re.MEMBER_OF, Re.REF)] = None
    kind: Annotated[FlowKind | None, About("The shape of the flow.", Re.FLOWS_TO)] = None
    via: Annotated[str | None, About("What carries the value: `arg:0`, a keyword, or `return`.", Re.FLOWS_TO)] = None
    field: Annotated[str | None, About("The note's field that declares it.", *_LINKS)] = None
    label: Annotated[str | None, About("The text that the link shows.", *_LINKS)] = None
    is_model_made: Annotated[bool | None, About("Whether a model made it.", *_LINKS)] = None
    receiver: Annotated[Receiver | None, About("What a member is reached through.", *_CALLS, Re.REFERENCES)] = None
    filled_parameters: Annotated[
        tuple[str, ...] | None, About("The parameter that each argument fills, unless they go in order.", *_CALLS)
    ] = None
    constructor_id: Annotated[int | None, About("The constructor that takes a class's arguments.", *_CALLS)] = None
    way: Annotated[Way | None, About("How it exposes its target, which is the root if unknown.", Re.EXPOSES)] = None
    detail: Annotated[
        str | None,
        About(
            "The outside name that is given the target, the pattern of a computed name, or a request's method and URL.",
            Re.EXPOSES,
            Re.REQUESTS,
        ),
    ] = None
    manner: Annotated[Manner | None, About("How the request comes to its route.", Re.REQUESTS)] = None
    reason: Annotated[
        RequestDoubt | None, About("Why the request is undecided. Its target is then the root.", Re.REQUESTS)
    ] = None


class CodeOpenSite(NamedTuple):
    """A site whose targets are not all known."""

    relation_kind: Annotated[Re, About("The relation that it would be.")]
    in_id: Annotated[int, About("The object that holds it.", json="in")]
    name: Annotated[str, About("The token, as written.")]
    path: Annotated[str, About("The file that holds it.")]
    line: Annotated[int, About("The line of that token.")]
    column: Annotated[int, About("The column of that token.")]
    start_line: Annotated[int, About("The first line of the whole expression or statement.")]
    start_column: Annotated[int, About("Its first column.")]
    end_line: Annotated[int, About("Its last line.")]
    end_column: Annotated[int, About("The column after its end.")]
    reason: Annotated[OpenReason, About("Why it was not decided.")]
    arg_count: Annotated[int | None, About("How many arguments are written, keywords included.")] = None
    kwarg_names: Annotated[tuple[str, ...] | None, About("The keywords among them.")] = None


class CodeString(NamedTuple):
    """A string literal."""

    path: Annotated[str, About("The file that holds it.")]
    line: Annotated[int, About("Its first line.")]
    column: Annotated[int, About("Its first column.")]
    text: Annotated[str, About("Its content. Each part that is filled in at run time is U+FFFC.")]


class CodeText(NamedTuple):
    """What a file or a document says."""

    path: Annotated[str, About("The file.")]
    text: Annotated[str, About("Its text, decoded, with line feeds for line ends.")]


Record = CodeIndexSnapshot | CodeObject | CodeRelation | CodeOpenSite | CodeString | CodeText
