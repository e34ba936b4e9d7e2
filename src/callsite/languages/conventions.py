"""What callsite knows of a language besides how to resolve it. Each language's folder declares one subclass.

Queries read these declarations. So neither this module nor a declaration imports anything heavy as it loads: a method
that needs a parser, `facts` or a manifest's reader imports it when it is called.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from callsite.facts.language import Language
    from callsite.facts.locating import LibraryReader, Reader
    from callsite.languages.excerpts import Excerpt
    from callsite.languages.flow_lowering import Lowering
    from callsite.languages.projects import Command, Importer, Package
    from callsite.languages.reflection import Reflection
    from callsite.languages.respellings import Respelling
    from callsite.languages.suites import Project, Symbol, Test

NOTHING = "(?!)"
"""The pattern that matches no text."""


class Conventions:
    """The defaults, for a language that has no such convention.

    A field that holds "words" separates them by spaces. One that holds "a pattern" for names matches a whole name.
    """

    # Files

    name: str
    family: str
    """Languages of one family can name each other's symbols."""
    suffixes: tuple[str, ...]
    file_names: tuple[str, ...] = ()
    """The whole names by which its tools know a file that has none of its suffixes."""
    interpreters: str = NOTHING
    """A pattern for the programs that a script's first line may name, without their versions."""
    document_suffixes: tuple[str, ...] = ()
    """The suffixes of documents and templates that may have its code in them, and stay documents."""
    document_marks: tuple[str, ...] = ()
    """Patterns in lower case, one of which is in each such document that has code. Start each with plain text,
    which makes its search several times quicker."""
    encoded_suffixes: tuple[str, ...] = ()
    """Further suffixes, of files that are data with its code in their strings."""
    declaration_suffixes: tuple[str, ...] = ()
    """The endings of files that only declare types, and are never loaded."""
    minified_suffixes: tuple[str, ...] = ()
    folder_modules: tuple[str, ...] = ()
    """The stems of the files that are the module of their folder."""
    grammar: tuple[str, str]
    """The module of its tree-sitter grammar, and the function in it that gives the grammar."""

    def load(self) -> Language:
        """Returns its lowering, policies, locator and stubs. Use `catalogue.load`, which keeps the result."""
        raise NotImplementedError

    def is_encoded(self, path: str) -> bool:
        return path.lower().endswith(self.encoded_suffixes)

    def language_in(self, path: str, text: str) -> str:
        """Returns the language of a file that has one of its suffixes. Some formats say so in the file."""
        return self.name

    def decoded(self, text: str) -> Excerpt:
        """Returns the code in the strings of a file that `is_encoded`. It loads no parser, so a query may ask."""
        raise NotImplementedError

    def excerpt(self, path: str, text: str) -> Excerpt | None:
        """Returns the code to lower, if that is not simply the file's text."""
        return None

    def code_in(self, path: str, source: bytes) -> tuple[bytes, tuple[str, str]]:
        """Returns a file's code, with any markup around it blanked, and the grammar that reads it."""
        return source, self.grammar

    # Installed libraries

    library_folders: tuple[str, ...] = ()
    """The names of the folders in a tree that libraries are installed into. Nothing else in it is read as a library."""
    library_variables: tuple[str, ...] = ()
    """The environment variables that name such a folder anywhere. With any, the user's settings can name one too."""
    library_places: tuple[str, ...] = ()
    """The folders of the machine that `find_library_place` finds, unless the user's settings name them.

    Each name is the family's, or starts with that and a hyphen.
    """

    def find_library_place(self, name: str, root: str) -> str:
        """Returns the location of one of the `library_places`, or an empty string. Nothing in the root has a say."""
        return ""

    def bundled_library(self) -> str:
        """Returns the folder of the standard library's declarations, if they are installed with callsite."""
        return ""

    def needs_installing(self, package: str) -> bool:
        """Whether an outside package comes from a package manager, and not with the language or a build tool."""
        return not self.is_standard(package)

    def library_roots(self, folder: str, project: Reader, libraries: LibraryReader) -> Sequence[str]:
        """Returns the library paths of the folders of packages that the files of a folder see, nearest first.

        The folder is the project's or a library's. By default these are the `library_folders` in it and above it.
        """
        from callsite.facts.library_paths import in_tree
        from callsite.languages.folders import upwards

        paths = (f"{above}/{name}" for above in upwards(in_tree(folder)) if above for name in self.library_folders)
        return [path for path in paths if libraries.is_folder(path)]

    def editable_packages(self, root: str, libraries: LibraryReader) -> Iterable[str]:
        """Returns the packages for which a folder of packages holds only a pointer to their source."""
        return ()

    # Value flow

    flow_registry: str | None = None
    """The path of the file that says what the family's libraries do with values."""

    def flow_lowering(self) -> type[Lowering] | None:
        """Returns None if value flow does not cover the language."""
        return None

    # Names

    keywords: str = ""
    """The words that cannot be a name."""
    name_marks: str = NOTHING
    """A pattern for the characters that a name may have besides those of an identifier."""
    word_start: str = r"(?<!\w)"
    """A pattern that holds where a name starts, and not inside a longer one."""
    word_end: str = r"(?!\w)"
    """A pattern that holds where a name ends, and not inside a longer one."""
    ignores_case: bool = False
    case_is_meaning: bool = False
    """Whether a capital changes what a name is, or who can see it."""
    mangled_prefix: str | None = None
    """A name that starts so is rewritten inside a class, so that only that class can use it."""
    merges_kinds: bool = False
    """Whether all that a scope declares under one name is one thing to its users, whatever the kinds."""
    folder_is_scope: bool = False
    """Whether the files of a folder share their top-level names."""
    class_names_file: str | None = None
    """The suffix of the files that must be named for their class."""
    class_loader_manifest: str | None = None
    """If set, files must be named for their class only in a project that has this manifest."""
    marks_public_methods: bool = False
    """Whether a method is public only with `Flag.EXPORTED`, since a private one can still be overridden."""
    exports_by_default: bool = False
    """Whether every name is exported unless it is marked, so that an application's names look like a library's."""

    def other_spellings(self, name: str, language: str) -> str | None:
        """Returns a pattern for the words that mean this name in the files of `language`, though spelled otherwise."""
        return None

    def respellings(self, text: str, old: str, new: str) -> Iterable[Respelling]:
        """Returns the places in a file of this language where a rename must do more than replace the word."""
        return ()

    def declared_package(self, text: str) -> str | None:
        """Returns the package that a file says it is in, where one folder can hold several."""
        return None

    def import_binding(self, name: str) -> str:
        """Returns a pattern for an import that binds this name without spelling it as an identifier."""
        return NOTHING

    # What is used with no site in the project

    special_names: str = NOTHING
    """A pattern for the functions and members that the language's own syntax uses, such as operators."""
    fixed_names: str = NOTHING
    """A pattern for further names that have a meaning to the language, and can be neither given up nor taken."""
    entry_functions: tuple[str, ...] = ("main",)
    """The functions that start a program."""
    module_hooks: str = NOTHING
    """A pattern for the names that a launcher, a test runner or a common framework looks for in a module."""
    member_hooks: str = NOTHING
    """A pattern for the names that a launcher, a test runner or a metaclass looks for in a class."""
    module_fallback: str | None = None
    """The function of a module that runs for the names which the module lacks."""
    implicit_methods: str = NOTHING
    """A pattern for the methods that the language or a common library may call on any object."""
    printers: str = NOTHING
    """A pattern for the outside functions that write their arguments' text to the program's output."""
    record_marks: str = NOTHING
    """A pattern for what stands before the name of a class whose instances' text starts with that name."""
    text_methods: tuple[str, ...] = ()
    """The methods with which such a class gives itself another text."""
    module_getters: str = ""
    """A pattern for code that may get hold of a module as an object without importing it. By default any code may."""
    protocol_methods: str = ""
    """Words for the members that a library uses on an object which is handed to it as a stream, a mapping or such."""
    protocols_are_declared: bool = False
    """Whether a library calls those methods only on a class that declares their interface."""
    harmless_bases: Mapping[str, str] = {}
    """For a pattern of outside bases' qualified names, words for all other members that their code or users reach."""
    library_held_bases: str = NOTHING
    """A pattern for the harmless bases whose instances libraries catch or receive: exceptions and containers.

    Such a base calls no unknown member itself, but the library that holds the instance may call any by convention.
    """
    builtin_packages: tuple[str, ...] = ()
    """The outside packages that are part of the language itself."""
    common_interfaces: str = NOTHING
    """A pattern for the members of standard interfaces that a type meets just by having their methods."""
    plain_decorators: str = ""
    """Words for the decorators that may use what they decorate, but not its name."""
    decorators_run: bool = False
    """Whether a decorator is code that is given the symbol, and not a mark that other code looks for."""
    decorators_get_names: bool = False
    """Whether such code is given the symbol's name as well."""
    inert_decorators: str = ""
    """Words for the decorators that change how a symbol is reached, typed or compiled, and hand it to nothing."""

    binding_modifiers: str = ""
    """A pattern for the modifiers which make a symbol's name mean something to a compiler or a linker."""
    ambient_names: str = NOTHING
    """A pattern for the qualified names of declarations that only describe what a library has."""
    marker_signature: str = NOTHING
    """A pattern for the signature of an interface's method that may be there only to tell types apart."""
    private_names: str = NOTHING
    """A pattern for the names that libraries leave alone, though no modifier hides them."""
    accessor_signature: str = ""
    """A pattern that is found in the signature of a method with one of the `accessor_names`, if it is an accessor."""
    accessor_names: str = NOTHING
    """A pattern for the members that serialisers and templates take for an object's data."""
    properties_are_data: bool = False
    """Whether they take every property so."""
    bases_call_back: bool = True
    """Whether the code of a base can call a member of the class that derives from it."""
    bases_register: bool = False
    """Whether a library can find the classes that derive from one of its own."""
    subclass_hook: str | None = None
    """The member of a class that is called with each of its subclasses."""
    metaclass_mark: str = NOTHING
    """A pattern for the part of a class's signature which hands it, and its subclasses, to unknown code."""
    libraries_use_any_member: bool = False
    """Whether a library can call any public method of an object that it is given, and not just its accessors."""
    plain_libraries: str = NOTHING
    """A pattern for the outside names that use only `protocol_methods`, and what a text names, of what they get."""
    functions_are_found_in_modules: bool = False
    """Whether a library can find a function by its bare name only if it is given the function's module."""
    resources_follow_classes: bool = False
    """Whether libraries look for files and classes that are named after a class."""
    partner_suffixes: str = ""
    """Words that, after a class's name, make the name of a class which a library takes to go with it."""
    visitor_prefixes: str = ""
    """Words that, before a class's name, make the name of the method which a library's visitor calls for it."""
    silent_enum_bases: str | None = None
    """A pattern for the bases that do not show the names of an enum's members. None if every enum can show them."""
    shape_test_decorators: str = ""
    """Words for the decorators that let a program test whether an object has the members of a class."""
    name_hook: str | None = None
    """The method by which an object in a class's body is told the name that it has there."""
    macros_spell_arguments: bool = False
    """Whether a macro can make a string, or a part of another name, of a name that it is given."""
    is_linked_by_name: bool = False
    """Whether code in other languages commonly calls its functions."""

    def reflection(self) -> Reflection | None:
        """Returns how its programs reach symbols without naming them. None if they cannot."""
        return None

    def is_plain_library(self, outside_name: str) -> bool:
        return re.fullmatch(self.plain_libraries, outside_name) is not None

    def is_standard(self, outside_name: str) -> bool:
        """Whether a name is known to be of the standard library."""
        return False

    def is_standard_member(self, name: str) -> bool:
        """Whether a common class of the standard library has a member of this name that the stubs may lack."""
        return False

    def member_aliases(self, owner: str, name: str) -> Sequence[str]:
        """Returns the other words that can stand for a member of the class of this name."""
        return ()

    def is_implied_member(self, owner_signature: str, name: str) -> bool:
        """Whether the uses of a member may leave its name out."""
        return False

    def is_special(self, name: str) -> bool:
        return re.fullmatch(self.special_names, name) is not None

    def is_implicit_method(self, name: str) -> bool:
        return re.fullmatch(self.implicit_methods, name) is not None

    def is_protocol_method(self, name: str) -> bool:
        return name in self.protocol_methods.split()

    def members_of_harmless(self, base: str) -> Sequence[str] | None:
        """Returns the members that a harmless base brings, by its qualified name. None for any other base."""
        for pattern, members in self.harmless_bases.items():
            if re.fullmatch(pattern, base):
                return members.split()
        return None

    def base_may_use(self, base: str, member: str) -> bool:
        """Whether an outside base may call a subclass's member of this name, or be overridden by it."""
        members = self.members_of_harmless(base)
        return members is None or member in members

    def is_library_held(self, base: str) -> bool:
        return re.fullmatch(self.library_held_bases, base) is not None

    def standard_base_lacks(self, base: str, member: str) -> bool:
        """Whether the standard library's own source proves that a base has no use for a member. It may be slow."""
        return False

    # Classes and objects

    is_duck_typed: bool = False
    """Whether an object can stand in for one of an unrelated class."""
    has_object_literals: bool = False
    """Whether the keys of a literal are members of the object that it makes."""
    declaring_makes_value: bool = False
    """Whether naming a type can make a value of it, as `var buffer Buffer` does."""
    override_decorator: str | None = None
    """The annotation that says only that a method overrides another."""
    overriding_marks: str | None = None
    """A pattern for what must stand before the name of a member that overrides a library's."""
    overrides_match_exactly: bool = False
    """Whether a method implements another only if it has the same types of parameters."""
    implements_in_blocks: bool = False
    """Whether a method implements only the interface that its block names. Any other method has `Flag.PRIVATE`."""
    type_test: str = NOTHING
    """A pattern for the end of the text before a class that a value is only tested against."""

    # Names as values, in strings and in comments

    name_readers: tuple[str, ...] = ()
    """The members that give the name of a class or a function."""
    field_makers: str = NOTHING
    """A pattern for the calls that make fields of the names in their strings."""
    looks_up_by_subscript: bool = False
    """Whether getting a member by a computed name is written just as indexing a list is."""
    forwarding_methods: str = NOTHING
    """A pattern for the methods that are handed the name of a member which the object lacks."""
    evaluators: str = r"eval|exec|Template\w*|\w+_string"
    """A pattern for the names of functions that run a string as code."""
    labelling_calls: str = "(?!)"
    """A pattern for the standard functions whose first argument is a word for the user, and no name of code."""
    strings_capture_names: bool = False
    """Whether `"{name}"` can read a variable although the grammar takes it for plain text."""
    tool_comment: str = NOTHING
    """A pattern for the start of a comment or an example whose names a tool reads."""
    example_comments: tuple[str, ...] = ()
    """The starts of the comments whose fenced blocks are compiled as tests."""
    type_checker_ignore: str = NOTHING
    """A pattern for the comment that tells a type checker to pass over a line."""
    unchecked_declaration: str = NOTHING
    """A pattern whose group is a variable that is declared with the type that the checker passes over."""
    type_checker_off: str | None = None
    """A pattern for a line that turns the type checker off in the whole file."""

    # Edits that may matter

    directive_comment: str = NOTHING
    """A pattern that is found in each run of comments which a compiler or a test runner acts on."""
    line_ends_statement: bool = False
    """Whether a line break can end a statement."""
    indentation_matters: bool = False
    preprocessor_mark: str | None = None
    """What starts a directive that ends with its line."""
    quotes_are_alike: bool = False
    """Whether a string means the same in single and in double quotes."""
    counters: tuple[str, ...] = ()
    """The words that give a constant a value by its place among its neighbours."""
    embedding_words: tuple[str, ...] = ()
    """The words of which a file that has an `embedding` has one."""
    embedding: str = NOTHING
    """A pattern for a comment that embeds files in the program. Its group holds their globs."""

    def compiles(self, text: str) -> bool:
        """Whether a text passes the checks of syntax that the grammar does not make. Nothing of it is run."""
        return True

    # Calls, as `check` judges them

    checks_arguments: bool = False
    """Whether a call that does not fit its target's stored parameters is an error."""
    checks_passed_receiver: bool = True
    """Whether that holds for a method that is called through its class, with the receiver as an argument."""
    inherits_overloads: bool = False
    """Whether a base, or generated code, can add overloads to those that a class declares."""
    root_methods: tuple[str, ...] = ()
    """The methods that every class inherits and may overload."""
    decorators_rewrap: bool = False
    """Whether a decorator or a metaclass can change the arguments that a function or a class takes."""
    transparent_decorators: str = ""
    """Words for the decorators that leave those arguments as they are."""
    signature_attributes: tuple[str, ...] = ()
    """The attributes of a function that can be assigned to change what it takes."""
    ignores_extra_arguments: bool = False
    """Whether a method with fewer parameters can stand in for one with more."""
    void_is_optional: bool = False
    """Whether a call may leave out a parameter whose type is `void`."""
    results_spread: bool = False
    """Whether one call's several results can be another's several arguments."""

    # Modules

    runs_on_import: bool = False
    """Whether a file's top level runs when it is imported, and not when one of its symbols is used."""
    runs_enclosing_folders: bool = False
    """Whether loading a file first runs the `folder_files` of every folder above it."""
    folder_files: tuple[str, ...] = ()
    """The names of the files that are loaded for any file in their folder."""
    import_order_matters: bool = False
    """Whether a cycle of imports compiles, and can then fail as it loads."""
    imports_run_in_place: bool = False
    """Whether an import runs at its own line, and not before the rest of its file."""
    erases_type_imports: bool = False
    """Whether the compiler drops an import that only types use."""
    checks_imports: bool = False
    """Whether `is_own_module` and the locator can prove that an import fails."""
    missing_package_is_outside: bool = False
    """Whether the locator takes a package of the project that has no folder for a library."""
    lists_module_members: bool = False
    """Whether a file's facts show all that can be imported from it."""
    dynamic_export: str = NOTHING
    """A pattern for a line that may export names which the facts do not show."""
    native_suffixes: tuple[str, ...] = ()
    """The suffixes of compiled modules that can be imported, and of their sources."""

    def is_own_module(self, specifier: str, importer: Importer) -> bool:
        """Whether a module that was not found, and is not named by a relative path, could only be the project's."""
        return False

    def written_specifier(self, specifier: str) -> str:
        """Returns an import's specifier without the marks that the lowering adds for the locator."""
        return specifier

    # Manifests

    manifests: tuple[str, ...] = ()
    """The names of the files whose text the index keeps, for the locator and for entry points."""
    release_marks: tuple[str, ...] = ()
    """The names of the files and variables which show that their folder is a package for others to install."""
    has_markup: bool = False
    """Whether a file has markup, in which a bare name may stand for a member of its component."""
    imported_only_paths: str = NOTHING
    """A pattern for the files of an application that are there to be imported, and that no tool loads by its place."""
    naming_manifest: str | None = None
    """The manifest whose `package_name` can stand before the names of the modules below it."""
    package_manifests: tuple[str, ...] = ()
    """The manifests that `offered_packages` reads."""
    command_manifests: tuple[str, ...] = ()
    """The manifests that `installed_commands` reads."""

    def is_manifest(self, path: str) -> bool:
        return path.rpartition("/")[2] in self.manifests

    def package_name(self, manifest: str) -> str | None:
        """Returns the name that the text of the `naming_manifest` declares."""
        return None

    def is_script(self, path: str, text: str) -> bool:
        """Whether a file exports nothing, so that only what loads it into the same global scope can use it."""
        return False

    def offers_nothing(self, path: str, text: str, manifest: str) -> bool:
        """Whether a file that reads as a script with globals is, by the nearest `naming_manifest`, a closed module."""
        return False

    def is_application(self, manifest: str) -> bool:
        """Whether a `naming_manifest` is that of a package which offers nothing to other repositories."""
        return False

    def offered_packages(self, path: str, text: str, sources: Callable[[str], Iterable[str]]) -> Iterable[Package]:
        """Returns what other repositories can import. `sources` gives the files under a folder that are no tests."""
        return ()

    def installed_commands(self, file_name: str, text: str) -> Iterable[Command]:
        return ()

    # Tests

    test_file: str = NOTHING
    """A pattern for the names of its test files, besides the names and folders that all languages use."""
    test_folders: tuple[str, ...] = ("spec", "specs")
    """The further folders that hold only tests. Where no runner looks in them, such a name means a specification."""
    test_prefixes: tuple[str, ...] = ("test", "Test")
    """The starts of the names that a runner takes for tests."""
    test_hooks: tuple[str, ...] = ("setUp", "tearDown")
    """The starts of the names of the top-level functions that a runner calls around tests."""

    def find_tests(self, files: Sequence[Symbol], project: Project) -> Iterable[Test]:
        """Returns the tests among all files of its family, in the units that their runners can be told to run."""
        from callsite.languages.suites import whole_files

        return whole_files(files, project)
