"""The closed vocabularies of the graph."""

from enum import StrEnum


class ObjectKind(StrEnum):
    ROOT = "root"
    FILE = "file"
    SYMBOL = "symbol"
    DOCUMENT = "document"
    SECTION = "section"
    NOTE = "note"
    COMMAND = "command"
    ROUTE = "route"
    TOOL = "tool"
    PROCESS = "process"
    CLUSTER = "cluster"
    RESOURCE = "resource"
    TASK = "task"


class SymbolKind(StrEnum):
    FUNCTION = "function"
    METHOD = "method"
    CLASS = "class"
    INTERFACE = "interface"
    ENUM = "enum"
    TYPE = "type"
    NAMESPACE = "namespace"
    VARIABLE = "variable"
    FIELD = "field"
    PROPERTY = "property"
    MACRO = "macro"
    OUTSIDE = "outside"


class RelationKind(StrEnum):
    CONTAINS = "contains"
    DEFINES = "defines"
    IMPORTS = "imports"
    CALLS = "calls"
    INSTANTIATES = "instantiates"
    REFERENCES = "references"
    EXTENDS = "extends"
    IMPLEMENTS = "implements"
    OVERRIDES = "overrides"
    HANDLES_COMMAND = "handles_command"
    HANDLES_ROUTE = "handles_route"
    HANDLES_TOOL = "handles_tool"
    MEMBER_OF = "member_of"
    READS_FROM = "reads_from"
    WRITES_TO = "writes_to"
    FLOWS_TO = "flows_to"
    MENTIONS = "mentions"
    REF = "ref"
    EXPOSES = "exposes"
    HANDLES_TASK = "handles_task"
    REQUESTS = "requests"


class Receiver(StrEnum):
    """What a member is reached through."""

    SELF = "self"
    """The instance or the class that the enclosing method runs on, whether or not it is written."""
    SUPER = "super"
    """The instance or the class of `SELF`, with members looked up past the enclosing class."""
    CLASS = "class"
    """A class that is named."""
    VALUE = "value"
    """Any other value."""


class Resolution(StrEnum):
    """How a relation's target was found."""

    EXACT = "exact"
    OVERLOAD = "overload"
    HEURISTIC = "heuristic"
    TRACE_CONFIRMED = "trace_confirmed"
    DYNAMIC = "dynamic"


class Confidence(StrEnum):
    """The scale that readers filter on, surest first."""

    EXACT = "exact"
    IMPORT_RESOLVED = "import_resolved"
    SAME_MODULE = "same_module"
    FUZZY_NAME = "fuzzy_name"


class OpenReason(StrEnum):
    """Why a site was not decided."""

    UNTYPED_RECEIVER = "receiver has no known type"
    PARAMETER = "depends on what callers pass"
    UNKNOWN_VALUE = "the value called is not known"
    MISSING_MEMBER = "receiver's type has no such member"
    UNDEFINED_NAME = "name is not defined in any scope"
    UNRESOLVED_IMPORT = "import was not found"
    LIBRARY_INTERFACE = "receiver's type is a library's interface"
    TOO_COMPLEX = "inference went past its limit"
    TEMPLATE_VALUE = "template's value has no known type"


class Way(StrEnum):
    """How an expression lets code reach symbols with no site that names them."""

    LOOKED_UP = "looked_up"
    """A member is got by a name that is a value."""
    CALLED_BY_NAME = "called_by_name"
    """The same, and what is got is called."""
    ASSIGNED_BY_NAME = "assigned_by_name"
    """A member is set or deleted by a name that is a value."""
    FORWARDED = "forwarded"
    """A proxy gets a member by the name that it is asked for, with a fixed part added."""
    ENUMERATED = "enumerated"
    """All members are listed, with their names."""
    SERIALISED = "serialised"
    """The fields are listed, with their names."""
    NAME_READ = "name_read"
    """The name of a class or a function is read as data."""
    SUBCLASSES_LISTED = "subclasses_listed"
    HANDED_OVER = "handed_over"
    """An object is given to code outside the project, or to code that is not known."""
    CLASS_HANDED_OVER = "class_handed_over"
    """The same, of a class itself."""
    ESCAPES = "escapes"
    """A module is used as one value."""
    LOADED = "loaded"
    """Modules are loaded by a path or a name that is a value."""
    FOUND_BY_NAME = "found_by_name"
    """A framework looks for the symbol under its name. The relation's detail says why."""
    ALIASED = "aliased"
    """A framework gives the symbol to code that asks for another name, which is the relation's detail."""
    NAME_MATCHED = "name_matched"
    """A framework selects classes or methods by their names. The detail is the pattern `Class.method`."""
    REGISTERED = "registered"
    """A framework uses the symbol, whatever its name. The relation's detail says why."""
    KNOWN_AS = "known_as"
    """Templates use the symbol under another name, which is the relation's detail."""


class Manner(StrEnum):
    """How a request comes to its route."""

    SENT = "sent"
    """It goes over the network."""
    IN_PROCESS = "in_process"
    """A test client hands it to the application."""
    LINK = "link"
    """It is a URL or a form that someone may follow."""
    REDIRECT = "redirect"
    """It is an answer that the client follows."""


class RequestDoubt(StrEnum):
    """Why a request was joined to no route, or may reach further ones."""

    NO_ROUTE = "no route has this path"
    NO_METHOD = "no route of this path takes the method"
    NO_NAME = "no route has this name"
    UNKNOWN_HOST = "the host may be another service"
    UNKNOWN_BASE = "the base URL is not known"
    UNKNOWN_PART = "a part of the path is not known"
    UNKNOWN_URL = "the URL is not known"
    UNKNOWN_CLIENT = "the receiver is not known to be a client"


HOLE = "\ufffc"
"""Stands in a stored string or pattern for each part that is filled in at run time."""
NAME_START, NAME_END = "\u27e6", "\u27e7"
"""In a request's URL, they enclose the name of a route, which stands for that route's path."""
COMPUTED = "<computed>"
"""The name of an `exposes` relation that looks a member up."""
UNDECIDED = "<undecided>"
"""The name of a `requests` relation that has a `reason`. It leads to the root."""

STRATUM_OF_KIND = {
    "requests": "requests",
    **dict.fromkeys(("command", "route", "task", "tool"), "entries"),
    **dict.fromkeys(("handles_command", "handles_route", "handles_task", "handles_tool"), "entries"),
    **dict.fromkeys(("note", "section", "mentions", "ref"), "notes"),
    **dict.fromkeys(("resource", "reads_from", "writes_to", "flows_to"), "flow"),
    **dict.fromkeys(("cluster", "process", "member_of"), "structure"),
}
"""Which stratum makes each kind of object and relation, where the resolver does not."""
