"""What installed libraries declare for the whole program: names that need no import, and additions to others' types.

A language's locator makes a table of the files that may declare each name, and only those are opened.
"""

from __future__ import annotations

from callsite.facts.definitions import Kind
from callsite.facts.files import AMBIENT_IMPORTS, AUGMENTATIONS, shared_key
from callsite.facts.locating import Ambient
from callsite.resolve import calls, declarations, hierarchy, libraries, members, modules, scopes, standard_names
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Outside, Ref, Values, project_symbols

_NOTHING = Ambient({}, {}, {})


def _table(w: World, unit: Unit) -> Ambient:
    if unit.rules.global_namespace is None or (unit.is_stub and not unit.is_library):
        return _NOTHING
    return next(iter(w.memo.get((Ambient, unit.language, unit.folder), _table_of_folder, w, unit)), _NOTHING)


def _table_of_folder(w: World, unit: Unit) -> tuple[Ambient, ...]:
    folder = unit.language.locator.program_folder(unit.folder, w) if w.library_roots(unit) else None
    if folder is None:
        return ()
    return w.memo.get((Ambient, unit.language.family, folder), _table_of_program, w, unit, folder)


def _table_of_program(w: World, unit: Unit, folder: str) -> tuple[Ambient]:
    imports = w.published(shared_key(AMBIENT_IMPORTS, "*"), unit.language.family)
    imported = sorted({each.name for each in imports if not folder or each.unit.path.startswith(f"{folder}/")})
    return (unit.language.locator.ambient(folder, imported, w, w.library_files),)


def _declared(w: World, unit: Unit, dotted: str) -> list[Symbol]:
    """Every declaration of a global name, or of a member of a global namespace."""
    first, *rest = dotted.split(".")
    key = shared_key(unit.rules.global_namespace or "", first)
    files = filter(None, map(w.library, _table(w, unit).globals.get(dotted, ())))
    found = [file.symbol(index) for file in files for index in file.published.get(key, ())]
    for name in rest:
        found = [member for each in found for member in w.own_members(each, name)]
    return found


def named(w: World, unit: Unit, parts: list[str], want: int) -> tuple[Values, list[str]]:
    """What the longest start of a dotted name binds to among the globals, and the parts that are left."""
    known = _table(w, unit).globals
    if parts[0] in unit.rules.global_objects and len(parts) > 1 and parts[1] in known:
        parts = parts[1:]
    for length in range(len(parts), 0, -1):
        if found := _declared(w, unit, ".".join(parts[:length])):
            found = scopes.wanted(found, want if length == len(parts) else scopes.Want.VALUE)
            found = [each for each in found if each.kind != Kind.NAMESPACE] or found
            # The first of an interface's parts leads to the others, and a variable that is declared twice is one.
            chosen = [each for each in found if each.is_function] if found[0].is_function else found[:1]
            return scopes.follow(w, chosen, want), parts[length:]
    return (), parts


def undefined_name(w: World, scope: Symbol, name: str, want: int) -> Values:
    """What a name that no scope declares stands for, if it is not just a global of that name."""
    unit = scope.unit
    table = _table(w, unit)
    while unit.is_library and scope.kind != Kind.MODULE:
        # Another file may have added it to a namespace around the name.
        around = _global_name(scope) if scope.kind == Kind.NAMESPACE else None
        if around is not None and f"{around}.{name}" in table.globals:
            return _in_library(w, unit, f"{around}.{name}", want)
        scope = scope.parent
    if unit.is_library and name in table.globals:
        return _in_library(w, unit, name, want)
    own = unit.published.get(shared_key(unit.rules.global_namespace or "", name), ()) if unit.is_library else ()
    if own:  # the file is in the program only because it is imported
        return scopes.follow(w, [unit.symbol(index) for index in own], want, among_namesakes=True)
    if name in table.modules:
        return modules.module(w, unit, table.modules[name])
    if _is_also_a_package(w, unit, name):
        return (Outside(name, declaration=named(w, unit, [name], want)[0]),)
    return ()


def _in_library(w: World, unit: Unit, dotted: str, want: int) -> Values:
    """A library sees the definitions themselves, as through an import. No one of them holds a whole namespace."""
    if want == scopes.Want.ANY and any(each.kind == Kind.NAMESPACE for each in _declared(w, unit, dotted)):
        return (Outside(dotted),)
    found, rest = named(w, unit, dotted.split("."), want)
    return () if rest else found


def _is_also_a_package(w: World, unit: Unit, name: str) -> bool:
    """Whether a package's global has the name of an installed module, for which the bare name would be taken."""
    paths = _table(w, unit).globals.get(name)
    return bool(paths and unit.language.locator.library_name(paths[0]) and w.library_module(unit, name))


def member(w: World, unit: Unit, owner: Outside, name: str, want: int) -> Values:
    """The member of an installed global. The project keeps its outside name, unless it has added the member itself."""
    if not unit.rules.expando_members or owner.name not in (known := _table(w, unit).globals):
        return ()
    if unit.is_library:
        return _in_library(w, unit, f"{owner.name}.{name}", want) if f"{owner.name}.{name}" in known else ()
    if want == scopes.Want.TYPE or not libraries.is_member_name_of_ours(w, name):
        return ()
    found = declarations.member(w, unit, owner, name, want)
    return found if project_symbols(found) else ()


def of_merged_namespace(w: World, unit: Unit, namespace: Symbol, name: str, want: int) -> Values:
    """A member that a global namespace of the project lacks, and that an installed global of its name has."""
    around, known = _global_name(namespace), _table(w, unit).globals
    if around is None or around not in known:
        return ()
    if f"{around}.{name}" in known:
        return (Outside(f"{around}.{name}", 1),)
    return members.of_values(w, unit, (Outside(around, 1),), name, want) if want != scopes.Want.TYPE else ()


def as_shared(w: World, unit: Unit, found: Values, name: str, want: int) -> Values:
    """What a name means in a library's file that may itself declare only a part of that global.

    One that the stubs declare is theirs, so that all agree on it. A qualifier has the members of all its parts.
    """
    if type(first := found[0]) is not Ref or _global_name(first.symbol) != name:
        return found
    if want == scopes.Want.ANY and len(_table(w, unit).globals.get(name, ())) > 1:
        found = _in_library(w, unit, name, want) or found
    return standard_names.in_stubs(w, unit, "", name, want) or found


def _global_name(symbol: Symbol) -> str | None:
    """The dotted name by which a definition is known without an import."""
    namespace = symbol.unit.rules.global_namespace
    if namespace is None:
        return None
    if symbol.definition.index in symbol.unit.published.get(shared_key(namespace, symbol.name), ()):
        return symbol.name
    around = _global_name(symbol.parent) if symbol.parent.kind == Kind.NAMESPACE else None
    return around and f"{around}.{symbol.name}"


def other_parts(w: World, cls: Symbol) -> tuple[Symbol, ...]:
    """The declarations elsewhere that are merged with a library's class: global namesakes, and augmentations."""
    return w.memo.get((cls, "other parts"), _other_parts, w, cls) if cls.definition.is_symbol else ()


def _other_parts(w: World, cls: Symbol) -> tuple[Symbol, ...]:
    unit = cls.unit
    if (name := _global_name(cls)) is not None:
        namesakes = _declared(w, unit, name)
        ours = w.published(shared_key(unit.rules.global_namespace or "", name), unit.language.family)
        merged = [*(namesakes if cls in namesakes else ()), *(each for each in ours if each.kind == Kind.INTERFACE)]
        return tuple([each for each in merged if each.is_class and each is not cls])
    files = filter(None, map(w.library, _table(w, unit).augmentations.get(cls.name, ())))
    key = shared_key(AUGMENTATIONS, cls.name)
    added = [file.symbol(index) for file in files for index in file.published.get(key, ())]
    return tuple([each for each in added if each.kind == Kind.EXTENSION and cls in hierarchy.extended(w, each)])


def of_standard_class(w: World, unit: Unit, line: Values, name: str, want: int) -> Values:
    """A member that the stubs lack, and that an installed file declares for a standard class among these ancestors."""
    for each in line:
        if type(each) is Instance and each.cls.unit.is_stub and not each.cls.unit.is_library:
            for part in _declared(w, unit, outside_name := each.cls.outside_name):
                if part.is_class and w.own_members(part, name):
                    found = members.declared(w, part, name, want, False)
                    reached = tuple([members.reached(w, one, Instance(part, each.arguments), line[0]) for one in found])
                    carries = calls.may_be_ours((each,))
                    steps = members.MAX_OUTSIDE_STEPS
                    return (Outside(f"{outside_name}.{name}", steps, carries=carries, declaration=reached),)
    return ()
