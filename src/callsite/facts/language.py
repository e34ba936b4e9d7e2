"""A language as the rest of the program sees it: a lowering, a locator, and named policies."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from types import MappingProxyType

from msgspec import Struct

from callsite.facts.files import FileFacts
from callsite.facts.locating import Locator


class BaseOrder(Enum):
    """The order in which a class's ancestors are searched for a member."""

    CLASSES_FIRST = "depth first, with classes before interfaces however they are listed"
    LINEARIZED = "C3"
    BREADTH_FIRST = "the shallowest first, as with embedded fields"


class FieldsAndMethods(Enum):
    """How a field and a method of one name are told apart."""

    SHARED = "they cannot have one name"
    PREFERRED = "a call prefers the method and a read the field, but either takes the other"
    SEPARATE = "a call never names a field, nor a read a method"


class OverloadChoice(Enum):
    """How a call chooses among several functions of its name."""

    FIRST_FITTING = "declared signatures are tried in order"
    MOST_SPECIFIC = "the one that the arguments fit best"


class LibrarySource(Struct, frozen=True):
    """How to search the code of an installed library."""

    suffixes: tuple[str, ...]
    computed_lookups: str
    """A pattern for code that reaches members without spelling their names."""
    compiled_suffixes: tuple[str, ...] = ()
    """Those of code that cannot be searched."""
    cache_folders: tuple[str, ...] = ()
    has_dotted_folders: bool = False
    """Whether code may be in a folder with a dot in its name, so that such a name is not surely a file's."""
    is_declared_apart: bool = False
    """Whether classes are read from declarations, so that a class's code may be in any file of its package."""
    folder_is_package: bool = False
    """Whether a package is the files of one folder, any of which may hold a class's code."""
    test_suffixes: tuple[str, ...] = ()
    """Those of the files in such a folder that are no part of the package."""
    super_member: str = ""
    """A pattern for a member that is reached through the next base. Its one group is the member's name."""


class Rules(Struct, eq=False):
    """Everything in which languages differ for the resolver.

    Each policy has one meaning, and none stands in for another, so a language may mix them freely.
    """

    # Names
    hoisting: bool = False
    """A local is visible before its declaration, to closures at least."""
    implicit_receiver: bool = False
    """A bare name can be a member of an enclosing class."""
    ignores_case: bool = False
    """A function or a class can be named in any letter case. Each is also published under its `caseless_key`."""
    separate_types: bool = False
    """A type and a value can share a name."""
    fields_and_methods: FieldsAndMethods = FieldsAndMethods.SHARED
    interfaces_add_no_overloads: bool = False
    """A class's methods of a name are all that it has: an interface's others are implemented apart."""
    interfaces_keep_static_methods: bool = False
    """An interface's static methods are not inherited, though its constants and nested types are."""
    paths_name_functions: bool = False
    """A read can name a function by its path, and never through an instance."""
    separate_statics: bool = False
    """A static member is not reached through an instance, nor an instance's through the class."""
    explicit_exports: bool = False
    """Other files see only a module's `EXPORTED` members."""
    default_export: str | None = None
    """The member that stands for the whole module, where the module has none of that name."""
    wildcards_export: bool = False
    """What a module takes by wildcard, other files can take from it."""
    inner_wildcards_hide: bool = False
    """What a block takes by wildcard hides the definitions of the scopes around it."""
    undefined_is_outside: bool = False
    """A name that no scope, import or namespace defines must come from a library."""
    namespace_separator: str = ""
    """What joins a namespace's name to that of a namespace inside it. Empty if namespaces do not nest."""
    relative_namespaces: bool = False
    """A namespace inside one that is visible can be named by its last part."""
    global_namespace: str | None = None
    """A namespace that every file sees without an import."""
    global_imports: bool = False
    """One file's import can hold in every file."""
    modules_are_types: bool = False
    """A module's name is in the namespace of types, so a call never means the module."""
    sealed_modules: bool = False
    """A module that is written inside another sees none of that one's names without importing them."""
    textual_includes: bool = False
    """A file sees what it and its includes publish. The `EXPORTED` names of other files are reached by linking."""
    argument_lookup: bool = False
    """A call of a bare name also finds the functions in the namespaces of its arguments' classes."""

    # Classes
    base_order: BaseOrder = BaseOrder.CLASSES_FIRST
    cooperative_super: bool = False
    """`super` goes on in the order of the instance's own class, which may be a subclass with other bases."""
    root_comes_last: bool = False
    """The root class's members count only after those of bases that we cannot see."""
    bases_override: bool = True
    """A member overrides its namesake in a base. False where bases only lend their members."""
    open_types: bool = False
    """Extensions add members and bases to a class from outside it."""
    out_of_line_members: bool = False
    """An extension holds the bodies of members that its class declares."""
    extension_functions: bool = False
    """A call of an `Extended` may mean a function whose first parameter takes the receiver."""
    blanket_traits: bool = False
    """A trait can lend its members to a library's type, or to every type that meets a bound."""
    bounds_fill_variables: bool = False
    """A type variable that no parameter mentions is inferred from another's bound, as `E` is from `S ~[]E`."""
    inherent_members_first: bool = False
    """A type's own member hides those of its name that it has from traits."""
    merged_declarations: bool = False
    """Classes of one name in one namespace are parts of one class."""
    protocols: bool = False
    """A class meets each protocol whose methods it has. Few classes are protocols, so these publish their methods."""
    structural_interfaces: bool = False
    """A class implements each interface whose methods it has."""
    overloading: bool = False
    """Functions of one name that differ in their parameters are distinct, and hide and override only their likes."""
    names_hide_overloads: bool = False
    """A class's member hides all of its bases' overloads, unless the class has an alias of that name too."""
    overload_choice: OverloadChoice = OverloadChoice.FIRST_FITTING
    structural_classes: bool = False
    """An object that has a class's members can be given where that class is declared."""
    own_properties: bool = False
    """A field lives on the instance and a method on its class, so a base's field hides a subclass's method."""
    nominal_types: bool = False
    """A value has a type only if its class names it, and not by its shape."""
    static_types: bool = False
    """A compiler checks the program, so a member that a type lacks is not there."""
    call_constructs: bool = False
    """Calling a class makes an instance. Otherwise it is a conversion."""
    keywords_name_fields: bool = False
    """A class with no constructor of its own may take its fields as keyword arguments, and so may a library."""
    keyword_separator: str | None = None
    """What libraries put between the fields of a path in one keyword, as in `author__name=`."""
    copiers: frozenset[str] = frozenset()
    """Outside functions, and methods by their bare names, whose keywords are the fields of what they copy."""
    root_class: str | None = None
    """The standard class that every class inherits from."""
    transparent_classes: frozenset[str] = frozenset()
    """Standard classes that pass a member which they lack on to their first type argument, such as smart pointers."""
    reified_generics: bool = False
    """Type arguments are not erased, so overloads can differ in them alone."""
    templates: bool = False
    """Generic code is compiled anew for each type argument. A bare name does not search a base that depends on one."""
    implicit_type_parameters: bool = False
    """A class that lists no type parameters is generic in the type variables of its bases."""
    subscripted_classes: bool = False
    """A generic class takes its type arguments as a subscript, also where it stands as a value."""
    widenings: Mapping[str, frozenset[str]] = MappingProxyType({})
    """For a standard class, the others whose parameters accept it."""
    arithmetic_ranks: tuple[str, ...] = ()
    """The standard classes in which arithmetic is done, narrowest first. Any other number counts as the first."""
    constant_conversions: Mapping[str, frozenset[str]] = MappingProxyType({})
    """For a standard class, the others whose parameters accept a constant of it that is in their range."""
    boxes: Mapping[str, str] = MappingProxyType({})
    """For a primitive, the standard class that stands for it where an object is wanted."""
    array_class: str | None = None
    """The standard class that keeps its element type, and can pass a rest parameter's arguments as one."""
    overload_phases: bool = False
    """Overloads that need no boxing come first, then those that do, and then those that take any number."""
    type_parameters_fit_exactly: bool = False
    """Type arguments are inferred before an overload is chosen, so a type parameter fits better than a base."""

    # Protocols, as names of members
    call_member: str = "()"
    built_in_operators: bool = False
    """An operator has a meaning of its own, so a tentative call has rows only for functions that fit its operands."""
    converting_constructors: bool = False
    """An argument of another type is passed to a constructor of its parameter's class, if that class `CONVERTS`."""
    constructor_name: str | None = None
    """What constructors are called. None if they bear their class's name."""
    allocator: str | None = None
    """A member whose result is what constructing the class gives, which need not be an instance of it."""
    constructor_member: str | None = None
    """A member of classes that constructs them, such as Ruby's `new`."""
    class_mixins: str | None = None
    """A static member whose values lend their members to the class itself."""
    setter_suffix: str = ""
    """What follows a `SETTER`'s name, where it is a member of its own."""
    missing_member: str | None = None
    """Answers for members that a class lacks."""
    intercepting_member: str | None = None
    """Answers for every member, even for one that the class declares."""
    forwarding_member: str | None = None
    """A method on whose result the members that a class lacks are looked up, such as `deref`."""
    descriptor_member: str | None = None
    """Called in place of reading a class attribute whose value has it."""
    indexing: str = "[]"
    iteration: tuple[str, ...] = ()
    """The methods to call, one on the result of the last, to get an element."""
    awaitables: frozenset[str] = frozenset()
    """Standard classes whose last type argument is what awaiting them gives."""
    awaiting_member: str | None = None
    """The method that awaiting an instance calls. What it gives to its first argument, a callback, is the result."""
    tuple_class: str | None = None
    function_class: str | None = None
    """The standard class that has the members of functions."""
    forwarders: frozenset[str] = frozenset()
    """Members of a function that call it, such as `call` and `apply`."""
    binders: frozenset[str] = frozenset()
    """Members of a function that return it, such as `bind`."""
    functional_interfaces: bool = False
    """A lambda can stand for an interface that has one abstract method."""
    keys_are_members: bool = False
    """A subscript reads a member: the one that a `Literal` key names, or else any."""
    expando_members: bool = False
    """An assignment can add a member to a function, or to a library's class."""

    private_by_caller: bool = False
    """Whether the class of the code that names a member decides, at run time, if a private one is reached."""
    assignable_members: bool = False
    """Any code can replace a function or a method, or assign a member whose name it computes."""

    # The world outside
    library_proxies: bool = False
    """A library's object may pass the members that it lacks on to an object of the project."""
    standard_modules: frozenset[str] = frozenset()
    """Outside modules and globals that keep no proxies."""
    global_objects: frozenset[str] = frozenset()
    """Outside names whose members include those of `global_namespace`."""
    outside_results_stay_outside: bool = False
    """A library hands back a type of the project only if it was given one."""
    interface_modules: frozenset[str] = frozenset()
    """Outside modules whose classes are interfaces that a class of the project can meet without naming them."""
    possible_interfaces: str = ""
    """Under `structural_interfaces`, a pattern for the outside names of the types that may be interfaces."""
    outside_types_may_be_functions: bool = False
    """A library's type may be a function type, so a call of its instance may run a function of the project."""


class Language(Struct, eq=False):
    name: str
    family: str
    rules: Rules
    locator: Locator
    lower: Callable[[str, str], FileFacts]
    """From a path and its text, with `\\n` line ends, to facts. It depends on nothing else."""
    standard: Callable[[str], str | None]
    """The source of the stub of standard types for an outside module, or for "": what needs no import.

    Stubs are declarations in the language's own syntax. What they define is outside the project."""
    standard_path: str
    """The file name under which a stub is lowered."""
    standard_prefix: str = ""
    """What precedes the names that need no import, such as `builtins.`."""
    system_claim: Callable[[str, bool, Iterable[str]], str | None] | None = None
    """Says why a symbol cannot take a name that the system declares and the stubs lack, if it cannot. It is given the
    name, whether the symbol is in no class or namespace, and the text of the files that name the symbol."""
    borrows_stubs: str | None = None
    """The language whose stubs serve where this one has none."""
    library_source: LibrarySource | None = None
    """Set where libraries are installed with their source, which can prove that a base has no use for a member."""
