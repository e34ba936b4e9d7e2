"""The graph's rows as queries hold them, whichever store they came from."""

from __future__ import annotations

from callsite.languages.catalogue import conventions_of, embedded_language, family_of, is_parsed, language_of
from callsite.schema.flags import Flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.results import Described
    from callsite.languages.conventions import Conventions

ANONYMOUS = "<anonymous>"
FOLDER = "dir"
"""The kind of a node that stands for a folder. Folders can be asked about, but are not stored."""
FILE_KINDS = frozenset({"file", "document"})
CLASS_KINDS = frozenset({"class", "interface", "enum"})
FUNCTION_KINDS = frozenset({"function", "method", "macro"})
DATA_KINDS = frozenset({"variable", "field", "property"})

CALL_RELATIONS = ("calls", "instantiates")
BASE_RELATIONS = ("extends", "implements")
HANDLER_RELATIONS = ("handles_command", "handles_route", "handles_task", "handles_tool")
REQUEST_RELATIONS = ("requests",)
USE_RELATIONS = (*CALL_RELATIONS, "references", "imports", *BASE_RELATIONS)
"""The relations that a name written in code makes."""

_RANKS = {"exact": 0, "import_resolved": 1, "same_module": 2, "fuzzy_name": 3}
DEFAULT_FLOOR = "import_resolved"


def family_at(path: str) -> str | None:
    """The languages whose symbols a file can name, as far as its path tells. See `families.family_in`."""
    language = language_of(path) or embedded_language(path)
    return language and family_of(language)


def rank_of(confidence: str | None) -> int:
    """Ranks a confidence, with 0 for the surest."""
    return _RANKS.get(confidence or "", len(_RANKS))


def reaches(confidence: str | None, floor: str) -> bool:
    """Whether evidence of this confidence is good enough. An open site has none."""
    return confidence is not None and _RANKS[confidence] <= _RANKS[floor]


def _ids_in(joined: str) -> tuple[int, ...]:
    from callsite.schema.keys import id_from_text  # it loads `hashlib`, which most queries do without

    return tuple(map(id_from_text, joined.split("\t")))


class Node:
    """An object. `path` is empty for what lies outside the project, and a line is 0 where there is none."""

    __slots__ = (
        "ancestors", "column", "decorators", "docstring", "end_line", "flags", "id", "indifferent_bases", "key", "kind",
        "language", "line", "name", "note_status", "note_type", "owner", "package", "parameter_types", "parent", "path",
        "qualified_name", "signature", "start_line", "summary", "symbol_kind", "written_decorators",
    )  # fmt: skip

    def __init__(
        self,
        id: int,
        key: str,
        kind: str,
        name: str,
        qualified_name: str,
        path: str = "",
        symbol_kind: str | None = None,
        language: str | None = None,
        parent: int | None = None,
        flags: int = 0,
        line: int = 0,
        column: int = 0,
        start_line: int = 0,
        end_line: int = 0,
        signature: str | None = None,
        docstring: str | None = None,
        package: str | None = None,
        summary: str | None = None,
        note_type: str | None = None,
        note_status: str | None = None,
        owner: int | None = None,
        ancestor_ids: str | None = None,
        decorators: str | None = None,
        written_decorators: str | None = None,
        parameter_types: str | None = None,
        indifferent_bases: str | None = None,
    ) -> None:
        self.id = id
        self.key = key
        self.kind = kind
        self.name = name
        self.qualified_name = qualified_name
        self.path = path
        self.symbol_kind = symbol_kind
        self.language = language
        self.parent = parent
        self.flags = flags
        self.line = line
        self.column = column
        self.start_line = start_line
        self.end_line = end_line
        self.signature = signature
        self.docstring = docstring
        self.package = package
        self.summary = summary
        self.note_type = note_type
        self.note_status = note_status
        self.owner = parent if owner is None else owner
        """What it is a member of. That is its parent, unless it is written outside its class."""
        self.ancestors = _ids_in(ancestor_ids) if ancestor_ids else ()
        """A class's ancestors in the project, in the order in which members are looked up."""
        self.decorators = decorators
        self.written_decorators = written_decorators
        """Both are joined by tabs. Read them with `decorators_of`."""
        self.parameter_types = parameter_types
        """Joined by tabs. Its ids are those of the symbol's own repository."""
        self.indifferent_bases = indifferent_bases.split("\t") if indifferent_bases else ()
        """The outside bases that are proved neither to have this member nor to use it."""

    def __repr__(self) -> str:
        return f"Node({self.key!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.id == other.id

    def __hash__(self) -> int:
        return self.id

    @property
    def selector(self) -> str:
        """The shortest form of the key that still selects it."""
        if self.kind != "symbol" or self.is_outside or self.is_anonymous or "~" in self.key.rpartition(":")[2]:
            return self.key
        return f"symbol:{self.path}#{self.qualified_name}"

    @property
    def sort(self) -> str:
        """The kind that a reader would call it: `method` rather than `symbol`."""
        return self.symbol_kind or self.kind

    @property
    def family(self) -> str | None:
        """A document has that of the code which it may hold."""
        if self.is_outside:
            return self.key.split(":")[1]
        language = embedded_language(self.path) if self.kind == "document" else self.language
        return language and family_of(language)

    @property
    def conventions(self) -> Conventions:
        return conventions_of(self.family if self.is_outside else self.language)

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def is_parsed(self) -> bool:
        return is_parsed(self.language or "")

    @property
    def is_in_schema(self) -> bool:
        """Whether it is a symbol that code is generated from, such as an rpc."""
        return self.kind == "symbol" and not (self.is_outside or self.is_parsed)

    @property
    def is_outside(self) -> bool:
        return self.symbol_kind == "outside"

    @property
    def is_builtin(self) -> bool:
        """Whether it is part of the language itself, as `len` and `list.append` are."""
        return self.is_outside and (not self.package or self.package in self.conventions.builtin_packages)

    @property
    def is_anonymous(self) -> bool:
        return self.name == ANONYMOUS

    @property
    def is_written_elsewhere(self) -> bool:
        """Whether it is a member of a class that is not its parent, as a Go method is."""
        return self.owner != self.parent

    @property
    def is_constructor(self) -> bool:
        return bool(self.flags & Flag.CONSTRUCTOR)

    @property
    def is_test(self) -> bool:
        return bool(self.flags & Flag.TEST)

    @property
    def is_place(self) -> bool:
        """Whether it is a file or a folder, which stands for all that it holds."""
        return self.kind in FILE_KINDS or self.kind == FOLDER

    @property
    def order(self) -> tuple[bool, bool, str, int, int, str]:
        """Production code first, then tests, then outside names; each by place."""
        return not self.path, self.is_test, self.path, self.line, self.column, self.key

    def described(self) -> Described:
        return {
            "selector": self.selector,
            "qualifiedName": self.qualified_name,
            "kind": self.sort,
            "path": self.path or None,
            "line": self.line or None,
            "test": self.is_test,
        }


def folder_node(path: str) -> Node:
    return Node(hash((FOLDER, path)), f"{FOLDER}:{path or '.'}", FOLDER, path.rpartition("/")[2], path or ".", path)


class Edge:
    """A relation, or an open site. An open site has a `reason`, and no target, resolution or confidence."""

    __slots__ = (
        "bound_by", "column", "confidence", "constructor", "detail", "field", "filled_parameters", "is_model_made",
        "is_type_only", "kind", "line", "manner", "name", "order", "path", "reason", "receiver", "resolution",
        "source", "static_resolution", "target", "way", "weight", "workloads",
    )  # fmt: skip

    def __init__(
        self,
        kind: str,
        source: int,
        target: int,
        name: str,
        path: str,
        line: int,
        column: int,
        resolution: str | None = None,
        confidence: str | None = None,
        reason: str | None = None,
        bound_by: str | None = None,
        static_resolution: str | None = None,
        weight: int | None = None,
        workloads: str | None = None,
        is_type_only: int | None = None,
        order: int | None = None,
        field: str | None = None,
        is_model_made: int | None = None,
        receiver: str | None = None,
        filled_parameters: str | None = None,
        constructor: int | None = None,
        way: str | None = None,
        detail: str | None = None,
        manner: str | None = None,
    ) -> None:
        self.kind = kind
        self.source = source
        self.target = target
        self.name = name
        self.path = path
        self.line = line
        self.column = column
        self.resolution = resolution
        self.confidence = confidence
        self.reason = reason
        self.bound_by = bound_by
        self.static_resolution = static_resolution
        self.weight = weight
        self.workloads = workloads
        """The names of the workloads that ran it, joined by tabs."""
        self.is_type_only = is_type_only
        self.order = order
        self.field = field
        self.is_model_made = is_model_made
        self.receiver = receiver
        """What the member is reached through: a word of `Receiver`. None if it is no member, or nothing is known."""
        self.filled_parameters = filled_parameters
        """Joined by tabs. None if the arguments go in order, or if a frontend or a trace bound the call."""
        self.constructor = constructor
        """What takes the arguments, if the target is a class."""
        self.way = way
        self.detail = detail
        self.manner = manner

    def __repr__(self) -> str:
        return f"Edge({self.kind} {self.name} at {self.path}:{self.line}:{self.column})"

    @property
    def site(self) -> tuple[str, int, int]:
        return self.path, self.line, self.column

    @property
    def is_call(self) -> bool:
        return self.kind in CALL_RELATIONS

    def is_callback_to(self, target: Node) -> bool:
        """Whether it calls a value that was handed to it, of which the target is one."""
        return self.resolution == "overload" and self.name != target.name and self.is_call

    def doubted(self, reason: str) -> Edge:
        """The same site, as one that a reader has to look at."""
        return Edge(self.kind, self.source, 0, self.name, *self.site, reason=reason)

    def guessed_as(self, target: Node) -> Edge:
        """An open site as a heuristic relation to a symbol that has its name."""
        near = bool(target.path) and self.path.rpartition("/")[0] == target.path.rpartition("/")[0]
        confidence = "same_module" if near else "fuzzy_name"
        kind = "instantiates" if self.kind == "calls" and target.symbol_kind == "class" else self.kind
        return Edge(kind, self.source, target.id, self.name, *self.site, "heuristic", confidence, self.reason)
