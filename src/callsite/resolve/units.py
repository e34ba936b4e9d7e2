"""The files that inference has opened, their definitions, and the record of every question put to the project."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from callsite.facts.caseless import CASELESS, caseless_key
from callsite.facts.definitions import CLASS_KINDS, FUNCTION_KINDS, Definition, Kind
from callsite.facts.files import Interface
from callsite.facts.language import FieldsAndMethods, Language
from callsite.facts.library_paths import is_bundled, is_in_workspace, is_library_path, split_repository
from callsite.facts.locating import Elsewhere, InFile, InFolder, InNamespace
from callsite.resolve import lookups, repositories
from callsite.resolve.hooks import Hooks, Models, first_answer
from callsite.resolve.library_files import LibraryFiles
from callsite.resolve.memo import Memo
from callsite.resolve.project import Project
from callsite.resolve.values import Instance, Ref, TypeVariable
from callsite.schema.keys import file_key, object_id, symbol_key

_T = TypeVar("_T")
_BLOCK_END = '".'


class Symbol:
    """A definition, with the file that it is in. There is one for each, so they compare by identity."""

    __slots__ = (
        "_id", "definition", "flags", "is_class", "is_function", "is_in_graph", "is_nested", "kind", "lookup", "name",
        "parent", "ref", "unit",
    )  # fmt: skip

    def __init__(self, unit: Unit, definition: Definition) -> None:
        self.unit, self.definition = unit, definition
        self.name, self.kind, self.flags = definition.name, definition.kind, definition.flags
        self.is_function = self.kind in FUNCTION_KINDS
        self.is_class = self.kind in CLASS_KINDS
        self.is_in_graph = definition.is_symbol and not unit.is_stub
        """Whether it is an object of the project's graph."""
        self.parent: Symbol = unit.symbol(definition.parent) if definition.index else self
        self.is_nested = self.name.startswith("<") or self.parent.kind in FUNCTION_KINDS
        """Whether it can mention type parameters that are not its own or its class's."""
        self.ref = Ref(self)
        self._id = self.lookup = 0

    def start_lookup(self) -> int:
        self.lookup = lookups.of_member(self.unit.path, self.definition.key, "")
        return self.lookup

    @property
    def id(self) -> int:
        if not self._id:
            path = self.unit.path
            self._id = object_id(file_key(path) if self.kind == Kind.MODULE else symbol_key(path, self.definition.key))
        return self._id

    @property
    def outside_name(self) -> str:
        """For a definition in a stub of standard types."""
        # A library's block that is named for its module, in quotes, adds nothing to the prefix.
        name = self.definition.qualified_name
        if self.unit.is_bundled and self.unit.stub_prefix and self.definition.index:
            return self.unit.language.locator.bundled_name(self.unit.stub_prefix.removesuffix("."), name)
        return f"{self.unit.stub_prefix}{name.rpartition(_BLOCK_END)[2] if self.unit.is_library else name}"

    @property
    def workspace_key(self) -> str:
        """For a definition in another repository: its key in the workspace's graph, which is its outside name here."""
        return symbol_key("/".join(split_repository(self.unit.path)), self.definition.key)

    def __repr__(self) -> str:
        return f"{self.unit.path}#{self.definition.key}"


class _Symbols(dict[int, Symbol]):
    """A unit's symbols by index. Each is made when it is first asked for."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit

    def __missing__(self, index: int) -> Symbol:
        symbol = self[index] = Symbol(self._unit, self._unit.definitions[index])
        return symbol


class Unit:
    """A file of the project, a stub of standard types, or a file of an installed library."""

    def __init__(self, interface: Interface, language: Language, stub_prefix: str | None = None) -> None:
        self.path, self.definitions, self.slots = interface.path, interface.definitions, interface.slots
        self.published = interface.published
        self.language, self.rules = language, language.rules
        self.names_depend_on_want = (
            self.rules.separate_types
            or self.rules.overloading
            or self.rules.fields_and_methods is not FieldsAndMethods.SHARED
        )
        """Whether a name can bind differently as a type, as a callee and as a value."""
        self.lookup = lookups.of_module(self.path)
        self.folder = self.path.rpartition("/")[0]
        self.stub_prefix = stub_prefix
        self.is_stub = stub_prefix is not None
        """Whether it is not the project's: it has no rows, and its bodies are not resolved."""
        self.is_library = is_library_path(self.path)
        """Whether it is an installed library's, and so is complete and has imports of its own."""
        self.is_in_workspace = self.is_library and is_in_workspace(self.path)
        """Whether that library is another repository of the workspace."""
        self.is_bundled = is_bundled(self.path)
        """Whether it is a library's that comes with callsite."""
        self.amendment: Unit | None = None
        """For such a library's module, the stub whose definitions take the place of their namesakes."""
        self.hooks: tuple[Hooks, ...] = ()
        """Those of the models that have this among their `files`."""
        self.instances: dict[tuple[object, ...], Instance] = {}
        self.type_variables: dict[Symbol, TypeVariable] = {}
        self.symbol: Callable[[int], Symbol] = _Symbols(self).__getitem__
        """Returns the symbol of the definition with an index."""
        self._by_key: dict[str, int] | None = None

    def index_of(self, key: str) -> int | None:
        if self._by_key is None:
            self._by_key = {definition.key: definition.index for definition in self.definitions}
        return self._by_key.get(key)


Stubs = Callable[[Language, str, str | None], Interface | None]


@cache
def lowered_stub(language: Language, module: str, modelled: str | None = None) -> Interface | None:
    """Returns a module's stub: the one that a framework's model gives as `modelled`, or else the language's own."""
    source = modelled or language.standard(module)
    return None if source is None else language.lower(language.standard_path, source).interface


class World:
    """All that inference can read. It is the locators' `Reader` too, and records each question in the memo."""

    def __init__(
        self,
        project: Project,
        load: Callable[[str], Language],
        models: Models,
        stubs: Stubs = lowered_stub,
        *,
        is_late: bool,
    ) -> None:
        self.memo = Memo()
        self.is_late = is_late
        """Whether parameters may take what their callers pass."""
        self._project, self._load, self._models, self._lowered_stub = project, load, models, stubs
        self.library_files = LibraryFiles(project.libraries, self.memo)
        self._units: dict[str, Unit | None] = {}
        self._stubs: dict[tuple[object, str], Unit | None] = {}
        self._publishers: dict[str, tuple[int, Sequence[str]]] = {}

    def unit(self, path: str) -> Unit | None:
        unit = self._open(path)
        self.memo.current.lookups.append(lookups.of_module(path) if unit is None else unit.lookup)
        return unit

    def _open(self, path: str) -> Unit | None:
        if path not in self._units:
            if is_library_path(path):
                return self._open_library(path)
            interface = self._project.interface(path)
            unit = self._units[path] = Unit(interface, self._load(interface.language)) if interface else None
            if unit is not None:
                unit.hooks = self._models.hooks_for_file(unit.language.family, path)
        return self._units[path]

    def _open_library(self, path: str) -> Unit | None:
        unit = None
        if interface := self._project.libraries.interface(path):
            language = self._load(interface.language)
            name = split_repository(path)[0] if is_in_workspace(path) else language.locator.library_name(path)
            unit = Unit(interface, language, f"{name}." if name else "")
            unit.amendment = self.stub(language, name) if unit.is_bundled else None
        self._units[path] = unit
        return unit

    def library(self, path: str) -> Unit | None:
        """Opens the file at a library path. It is None if that is not there, or cannot be lowered."""
        return self.unit(path) if is_library_path(path) else None

    def library_roots(self, unit: Unit) -> Sequence[str]:
        """Returns the library paths of the folders of packages that a file sees, nearest first."""
        return self.memo.get((World.library_roots, unit.language, unit.folder), self._find_library_roots, unit)

    def _find_library_roots(self, unit: Unit) -> tuple[str, ...]:
        folder = "" if unit.is_in_workspace else unit.folder  # another repository runs among this one's libraries
        return tuple(self._project.libraries.roots(unit.language.name, folder, self, self.library_files))

    def sees_libraries(self, unit: Unit) -> bool:
        """Whether any library comes with callsite or is installed for a file, or another repository offers it one."""
        if unit.language.locator.bundles_standard_modules:
            return True
        return bool(self.library_roots(unit) or repositories.offers(self.library_files))

    def library_module(self, unit: Unit, specifier: str) -> InFile | InFolder | InNamespace | None:
        """Returns where an import in a file of the project or of a library points among the installed libraries.

        A file is given by its path once links are followed, so that it is one unit however it is reached."""
        key = World.library_module, unit.language, unit.folder, specifier
        return next(iter(self.memo.get(key, self._find_library_module, unit, specifier)), None)

    def _find_library_module(self, unit: Unit, specifier: str) -> tuple[InFile | InFolder | InNamespace, ...]:
        roots, files = self.library_roots(unit), self.library_files
        offered = repositories.offered(files, unit.language.locator, unit.language.family, specifier)
        if type(offered) is not Elsewhere:  # a repository of the workspace hides an installed copy of its package
            return (offered,) if isinstance(offered, InFile | InFolder | InNamespace) else ()
        locator = unit.language.locator
        is_searched = roots or locator.bundles_standard_modules
        found = locator.find_installed(specifier, unit.path, roots, self, files) if is_searched else None
        if type(found) is InFile and not is_bundled(found.path):
            return (InFile(path),) if (path := files.real_path(found.path)) else ()
        return () if found is None else (found,)

    def has_models(self, unit: Unit) -> bool:
        return self._models.has_models(unit.language.family)

    def is_modelled(self, unit: Unit, outside_name: str) -> bool:
        """Whether a model knows that its framework defines this very name."""
        return self._models.has_name(unit.language.family, outside_name)

    def is_plain_taker(self, unit: Unit, outside_name: str) -> bool:
        """Whether a model knows that a function of its framework leaves alone what it is given."""
        return self._models.is_plain_taker(unit.language.family, outside_name)

    def hooks_for(self, unit: Unit, outside_name: str) -> tuple[Hooks, ...]:
        """Returns those of the models that speak for a name, in the unit's family of languages."""
        return self._models.hooks_for_name(unit.language.family, outside_name)

    def hooks_for_sites(self) -> tuple[Hooks, ...]:
        """Returns those of the models that record sites of their own."""
        return self._models.hooks_for_sites()

    def stub(self, language: Language, module: str) -> Unit | None:
        module = "" if f"{module}." == language.standard_prefix else module
        key = language.standard, module
        if key not in self._stubs:
            # A model's stub is written in the language that lends its own to the rest of the family.
            hooks = () if language.borrows_stubs else self._models.hooks_for_name(language.family, module)
            modelled = first_answer(hooks, lambda each: each.stub(module))
            interface = self._lowered_stub(language, module, modelled)
            prefix = f"{module}." if module else language.standard_prefix
            self._stubs[key] = Unit(interface, self._load(interface.language), prefix) if interface else None
            if interface is None and language.borrows_stubs:
                self._stubs[key] = self.stub(self._load(language.borrows_stubs), module)
        return self._stubs[key]

    def own_members(self, owner: Symbol, name: str) -> list[Symbol]:
        unit, definition = owner.unit, owner.definition
        if not unit.is_stub:
            self.memo.current.lookups.append(lookups.within(owner.lookup or owner.start_lookup(), name))
        elif unit.amendment and not definition.index and (amended := self.own_members(unit.amendment.symbol(0), name)):
            if amended[0].kind != Kind.ALIAS:
                return amended
        indexes = definition.members and definition.members.get(name)
        found = list(map(unit.symbol, indexes)) if indexes else []
        if unit.rules.ignores_case and not name.startswith(CASELESS):
            found += [each for each in self.own_members(owner, caseless_key(name)) if each not in found]
        return found

    def member_names(self, owner: Symbol) -> list[str]:
        if not owner.unit.is_stub:
            self.memo.current.lookups.append(
                lookups.of_member(owner.unit.path, owner.definition.key, lookups.ANY_MEMBER)
            )
        return sorted([name for name in owner.definition.members or () if not name.startswith(CASELESS)])

    def all_own_members(self, owner: Symbol) -> list[Symbol]:
        """Returns every member that the owner itself declares, in the order of their names."""
        return [member for name in self.member_names(owner) for member in self.own_members(owner, name)]

    def symbol_at(self, path: str, key: str) -> Symbol | None:
        self.memo.current.lookups.append(lookups.of_definition(path, key))
        unit = self.unit(path) if is_library_path(path) else self._open(path)
        index = unit.index_of(key) if unit else None
        return None if unit is None or index is None else unit.symbol(index)

    def publishers(self, key: str) -> Sequence[str]:
        if (known := self._publishers.get(key)) is None:
            known = self._publishers[key] = lookups.of_shared(key), self._project.publishers(key)
        lookup, paths = known
        self.memo.current.lookups.append(lookup)
        return paths

    def published(self, key: str, family: str) -> list[Symbol]:
        units = [unit for path in self.publishers(key) if (unit := self._open(path))]
        return [unit.symbol(index) for unit in units if unit.language.family == family for index in unit.published[key]]

    def summarised(self, key: str) -> Sequence[str]:
        self.memo.current.lookups.append(lookups.of_summary(key))
        return self._project.summarised(key)

    def remembered(self, find: Callable[[World, str], tuple[_T, ...]], subject: str) -> tuple[_T, ...]:
        return self.memo.get((find, subject), find, self, subject)

    def is_file(self, path: str) -> bool:
        self.memo.current.lookups.append(lookups.of_path(path))
        return self._project.is_file(path)

    def is_folder(self, path: str) -> bool:
        self.memo.current.lookups.append(lookups.of_path(path))
        return self._project.is_folder(path)

    def text(self, path: str) -> str | None:
        self.memo.current.lookups.append(lookups.of_text(path))
        return self._project.text(path)

    def named(self, file_name: str) -> Sequence[str]:
        self.memo.current.lookups.append(lookups.of_file_name(file_name))
        return self._project.named(file_name)
