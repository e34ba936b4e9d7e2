"""One file's facts: the interface that other files infer from, and the body that holds its positions and sites."""

from __future__ import annotations

from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from callsite.facts.definitions import Definition
from callsite.facts.expressions import Call, DefinitionIndex, Expr, Invocation, New
from callsite.facts.packing import as_columns, from_columns, pack, unpack
from callsite.schema.vocabulary import HOLE as HOLE
from callsite.schema.vocabulary import Way


class Use:
    """What a site does with the name in it."""

    READ: Final = 0
    CALL: Final = 1
    """Its expression is a `Call` or a `New`."""
    TYPE: Final = 2
    WRITE: Final = 3
    IMPORT: Final = 4
    EXTENDS: Final = 5
    IMPLEMENTS: Final = 6


class ImportDetail(Struct, frozen=True, gc=False):
    name: str
    """The name in the module that it comes from."""
    alias: str | None
    is_type_only: bool
    is_export: bool
    """Whether it is exported again."""


NAMELESS: Final = "("
"""The name of a site such as `table[key]()`, whose token is the parenthesis that opens its arguments."""


class Site(Struct, gc=False):
    """A token that names something. Offsets count code points from the start of the file."""

    use: int
    """A `Use`."""
    expr: Expr
    enclosing: DefinitionIndex
    name: str
    """As it is written. It is `NAMELESS` for a call that no token names."""
    name_start: int
    start: int
    """With `end`, the span of the whole expression or statement."""
    end: int
    imported: ImportDetail | None = None
    extension: DefinitionIndex | None = None
    """The extension whose class implements what the site names, where that class is not the enclosing symbol."""
    is_tentative: bool = False
    """Whether the token only may stand for a member, as `+` may for `plus`. It has no rows if the member is a
    library's or is missing. Nor has a call, unless the project publishes a member of its name in `OPERATORS`."""
    keyword_starts: tuple[int, ...] = ()
    """The offsets of a call's keywords, in a language where a keyword may name a field."""

    @property
    def call(self) -> Invocation | None:
        """The expression, if the site calls what it names."""
        expr = self.expr
        return expr if self.use == Use.CALL and (type(expr) is Call or type(expr) is New) else None


class Exposing(Struct, gc=False):
    """An expression that lets code reach a value's members without naming them. Offsets are as a `Site`'s."""

    way_word: str
    value: Expr
    detail: Expr | None
    """The computed name of a lookup or a load, or what the value is handed to."""
    enclosing: DefinitionIndex
    name_start: int
    start: int
    end: int

    @property
    def way(self) -> Way:
        return Way(self.way_word)


class Decorator(Struct, gc=False):
    """A decorator, an annotation or an attribute that is written on a symbol."""

    written: str
    """Its name as it is written, without arguments or white space: `app.route`."""
    name_start: int
    """The offset of the last token of that name. The call site there, if there is one, says what it resolves to."""
    keywords: tuple[str, ...] = ()
    """The keywords of its arguments, except those that are given a literal false."""
    imported: Expr | None = None
    """What it names, in a language where an attribute is no site."""


NOWHERE: Final = -1
"""The offset of a parameter that is not written, such as Kotlin's `it`."""


class StandIn(Struct, frozen=True, gc=False):
    """A value that is put in the place of a class's instance, whether or not it derives from that class."""

    value: Expr
    wanted: Expr
    """The type that is declared for it, or else the method that it is the receiver of."""
    is_receiver: bool = False
    is_deferred_call: bool = False
    """Whether the value is instead a call that a library makes later, whose callee says what each argument is for."""


class Placement(Struct, gc=False):
    """Where a symbol is written, and what is written there. Offsets count as those of a `Site` do."""

    definition: DefinitionIndex
    enclosing: DefinitionIndex
    name_start: int
    start: int
    end: int
    signature: str | None
    docstring: str | None
    parameter_starts: tuple[int, ...] = ()
    """For each of the definition's parameters, the offset of its name or pattern, or `NOWHERE`. It is empty if
    they are all written elsewhere, as those of a record's compact constructor are."""
    decorators: tuple[Decorator, ...] = ()
    """They are in the order in which they are written."""
    stand_ins: tuple[StandIn, ...] = ()
    """Those in the symbol's code, or in the top-level code beside it. A call's arguments are not among them."""


Text = tuple[int, str]
"""A string literal's offset and content. Each part that is filled in at run time is `HOLE`."""
ANY_NAME: Final = "*"
ANY_SUBMODULE: Final = "*.*"
"""Among the names that a package makes, it says that its modules may also lie in other folders."""
AUGMENTATIONS: Final = "<augmentations>"
"""The namespace of the names that files declare on behalf of other modules."""
OWN_FOLDER: Final = "<folder>"
"""The namespace where a library's file publishes its names to the other files of its folder."""
PARTLY_READ: Final = "<partly read>"
"""The key that a library's file publishes if some of it could not be parsed."""
IMPORTED: Final = "<imported>"
"""The namespace of the aliases, published as `*`, of the packages whose interfaces a file's methods may implement."""
AMBIENT_IMPORTS: Final = "<ambient imports>"
"""The namespace of the definitions, published as `*`, that are named for a package whose globals the program uses."""
EVERYWHERE: Final = "<everywhere>"
"""The namespace of the definitions, published as `*`, whose `wildcards` hold in every file."""


def shared_key(namespace: str, name: str) -> str:
    """The key under which other files can find a name. The empty name stands for the namespace itself."""
    return f"{namespace}\t{name}"


def extension_namespace(type_name: str) -> str:
    """Where the members that extensions add to any type of this name are published."""
    return f"+{type_name}"


TRAIT_MEMBERS: Final = "+"
"""The namespace where traits publish their members, under `Rules.blanket_traits`."""


LOOSENED_TYPES: Final = "<loosened>"
"""The namespace of the names of types that a file takes only a part of, so that less than all their members will do."""
VALUES_AS_TYPES: Final = "<values as types>"
"""The namespace of the names of values whose type a file takes, so that other values may have it too."""
PROTOCOL_METHODS: Final = "<protocols>"
"""The namespace where a class that others meet by their shape alone publishes its methods."""


OPERATORS: Final = "<operators>"
"""The namespace of the members that syntax can call without spelling their names."""
MEMBERS: Final = "<members>"
"""The namespace where each class is published under the names of its members."""
DERIVED_CLASSES: Final = "<derived classes>"
"""The namespace of the classes that have bases, by their names in lower case, under `Rules.keywords_name_fields`."""
FIELDS_BY_WORD: Final = "<fields by word>"
"""The namespace of those classes' fields, by the names and strings in their values. See `languages.field_words`."""
WRITES_BY_NAME: Final = "<writes>"
"""The namespace where assignments and additions are published, under the name that they write to."""
WRITES_BY_OWNER: Final = "<writes on>"
"""The namespace of the writes that spell no member, under the name of the class, object or module that has it."""


def explicit_key(name: str) -> str:
    """The key among a class's members of those that implement one interface's member, and that no call can name."""
    return f"<explicit>{name}"


def field_key(name: str) -> str:
    """The key that a file publishes if one of its classes may take a field of this name as a keyword argument."""
    return shared_key(f"<field>{name}", "")


def module_name(path: str) -> str:
    """The name that importers know a file by, given its path or an import's: a package goes by its folder's."""
    folder, _, file_name = path.rpartition("/")
    stem = file_name.partition(".")[0].partition("?")[0]
    return folder.rpartition("/")[2] if stem in ("__init__", "index") else stem


BY_ARGUMENT: Final = "<by argument>"
"""The namespace where functions that take a class publish themselves, under `Rules.argument_lookup`."""


METHODS: Final = "<methods>"
"""The namespace where every method is published, under `Rules.possible_interfaces`."""


CONCRETE_TYPES: Final = "<concrete>"
"""The namespace where a file publishes the library's types that it uses in a way that no interface can be used."""


ALIASES: Final = "="
"""The name, in a type's `extension_namespace`, under which its aliases are published. An extension may name those."""


def subclass_namespace(base_name: str) -> str:
    """Where the classes that list a base of this name are published."""
    return f"<{base_name}"


class Interface(Struct, eq=False):
    """What other files can learn from this one. It holds no position."""

    path: str
    language: str
    definitions: list[Definition]
    slots: list[Expr]
    published: dict[str, tuple[DefinitionIndex, ...]]
    """The definitions that can be found without knowing this file, by `shared_key`."""

    def to_bytes(self) -> bytes:
        definitions = as_columns(self.definitions)
        return pack((self.path, self.language, definitions, self.slots, self.published))

    @classmethod
    def from_bytes(cls, data: bytes) -> Interface:
        path, language, definitions, slots, published = unpack(data)
        return cls(path, language, from_columns(Definition, definitions), slots, published)


class Body(Struct, eq=False):
    """What only the file's own rows are made from."""

    sites: list[Site]
    placements: list[Placement]
    texts: list[Text]
    line_starts: list[int]
    unread: str | None
    """Why part of the file could not be read, if that is so."""
    docstring: str | None = None
    """The file's own."""
    made_names: tuple[str, ...] = ()
    """What the module may add to its own members as it runs. `ANY_NAME` stands for those that it does not spell."""
    exposings: tuple[Exposing, ...] = ()
    """Those that the syntax shows. The resolver finds the rest among the sites."""
    local_names: list[tuple[DefinitionIndex, str]] = []
    """Each local, after the symbol that it is declared in. They tell a local from a word that was not lowered."""
    name_strings: list[Text] = []
    """The strings that may name symbols, since they have no white space, by the offsets of their contents, in order."""
    model_sites: list[Site] = []
    """The sites that a model has read, such as those of a template's tags. Only its hooks bind them."""

    def to_bytes(self) -> bytes:
        """The texts, the locals and the symbols' signatures and docstrings are left out: they are in rows by then."""
        rest = self.unread, self.docstring, self.made_names, self.exposings
        sites = as_columns(self.sites)
        placements = as_columns([replace(each, signature=None, docstring=None) for each in self.placements])
        return pack((sites, placements, [], self.line_starts, *rest, [], self.name_strings, self.model_sites))

    @classmethod
    def from_bytes(cls, data: bytes) -> Body:
        sites, placements, *rest = unpack(data)
        return cls(from_columns(Site, sites), from_columns(Placement, placements), *rest)


class FileFacts(Struct, eq=False):
    interface: Interface
    body: Body
