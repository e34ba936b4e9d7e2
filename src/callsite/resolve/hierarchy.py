"""Classes, their ancestors in the order of lookup, and their subclasses."""

from __future__ import annotations

from callsite.facts.definitions import Kind
from callsite.facts.files import ALIASES, extension_namespace, shared_key, subclass_namespace
from callsite.resolve import evaluation, generics, library_globals, library_packages, repository_members, standard_names
from callsite.resolve.strategies import base_orders
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWN, Instance, Outside, Ref, TypeVariable, Unknown, Value, Values, identity

MAX_SUBCLASSES = 40


def extensions(w: World, cls: Symbol, name: str) -> list[Symbol]:
    """What is published for a class from outside it: members of this name, or for `*` the extensions with bases."""
    type_names = w.memo.get((cls, ALIASES), _names_of, w, cls)
    found = [each for type_name in type_names for each in _published_for(w, cls, type_name, name)]
    found = [each for each in found if cls in extended(w, each if name == "*" else each.parent)]
    for part in library_globals.other_parts(w, cls) if cls.unit.is_library else ():
        found += [part] if name == "*" else w.own_members(part, name)
    return found


def _published_for(w: World, cls: Symbol, type_name: str, name: str) -> list[Symbol]:
    key = shared_key(extension_namespace(type_name), name)
    found = w.published(key, cls.unit.language.family)
    if cls.unit.is_in_workspace:
        found += repository_members.published(w, cls.unit.path, key, cls.unit.language.family)
    elif cls.unit.is_stub:
        found += map(cls.unit.symbol, cls.unit.published.get(key, ()))
        if cls.unit.is_library:
            in_package = library_packages.published(w, cls.unit.language, cls.unit.folder, key)
            found += [each for each in in_package if each not in found]
    return found


def has_aliases(w: World, cls: Symbol) -> bool:
    return len(w.memo.get((cls, ALIASES), _names_of, w, cls)) > 1


def _names_of(w: World, cls: Symbol) -> tuple[str, ...]:
    """The names by which an extension may refer to a class: its own, its aliases, and aliases of those."""
    names = [cls.name]
    for known in names:
        aliases = dict.fromkeys(alias.name for alias in _published_for(w, cls, known, ALIASES))
        names += [alias for alias in aliases if alias not in names]
    return tuple(names)


def extended(w: World, extension: Symbol) -> list[Symbol]:
    """The classes that an extension adds to."""
    return [value.cls for value in evaluation.held_by(w, extension) if type(value) is Instance]


def owner(w: World, member: Symbol) -> Symbol | None:
    """The class that a definition is a member of, wherever it is written."""
    parent = member.parent
    if parent.definition.extended is not None and parent.kind != Kind.MODULE:
        return next(iter(extended(w, parent)), None)
    return parent if parent.is_class else None


def type_parameters(w: World, cls: Symbol) -> Values:
    definition = cls.definition
    if definition.type_parameters or not definition.bases or not cls.unit.rules.implicit_type_parameters:
        return tuple([TypeVariable(cls.unit.symbol(index)) for index in definition.type_parameters])
    return w.memo.get((cls, "parameters"), _implied_parameters, w, cls)


def _implied_parameters(w: World, cls: Symbol) -> Values:
    """A class that lists none is generic in the variables of its bases, the last base's first."""
    free_variables = [free for base in reversed(bases(w, cls)) for free in generics.free_variables((base,))]
    return tuple(dict.fromkeys(free for free in free_variables if type(free) is TypeVariable))


def own_instance(w: World, cls: Symbol, *, is_self: bool = False) -> Instance:
    """An instance as the class's own code sees it."""
    return Instance(cls, tuple([(variable,) for variable in type_parameters(w, cls)]), is_self=is_self)


def bases(w: World, cls: Symbol) -> Values:
    if not cls.definition.bases and not cls.unit.rules.open_types:
        return ()
    return w.memo.get((cls, "bases"), _bases, w, cls)


def _bases(w: World, cls: Symbol) -> Values:
    parts = [cls, *(extensions(w, cls, "*") if cls.unit.rules.open_types else ())]
    found: list[Value] = []
    for part in parts:
        for expr in part.definition.bases:
            values = evaluation.evaluate(w, part.unit, expr)
            if part is not cls:
                values = generics.substitute(values, generics.extension_bindings(w, part, own_instance(w, cls)))
            for value in values or (UNKNOWN,):
                if type(value) is TypeVariable:
                    found.extend(generics.upper_bound(w, value))
                elif not (type(value) is Instance and value.cls is cls):
                    found.append(value if type(value) in (Instance, Outside, Ref) else UNKNOWN)
    return tuple(dict.fromkeys(found))


def ancestors(w: World, cls: Symbol) -> Values:
    """The class itself and all its ancestors, with their type arguments in terms of its own parameters."""
    return w.memo.get((cls, "ancestors"), _ancestors, w, cls)


def _ancestors(w: World, cls: Symbol) -> Values:
    lines = [list(lineage(w, base)) if type(base) is Instance else [base] for base in bases(w, cls)]
    if len(lines) < 2:
        order = lines[0] if lines else []
    else:
        order = base_orders.merged(lines, cls.unit.rules.base_order)
    distinct: dict[object, Value] = {cls: own_instance(w, cls)}
    for value in order:
        distinct.setdefault(identity(value), value)
    return tuple(distinct.values())


def uncertain_ancestors(w: World, cls: Symbol) -> Values:
    """The ancestors that a class may lack, because a base is chosen at run time.

    An unknown among them means that code which we cannot follow may answer for an inherited member.
    """
    if cls.unit.rules.static_types or not cls.definition.bases:
        return ()
    return w.memo.get((cls, "uncertain ancestors"), _uncertain_ancestors, w, cls)


def _uncertain_ancestors(w: World, cls: Symbol) -> Values:
    known = bases(w, cls)
    found = [each for base in known if type(base) is Instance for each in uncertain_ancestors(w, base.cls)]
    for expr in cls.definition.bases if len(known) > 1 else ():
        options = evaluation.evaluate(w, cls.unit, expr)
        if len(options) > 1:
            lines = [
                [Instance(each.cls) for each in ancestors(w, option.cls) if type(each) is Instance]
                if type(option) is Instance
                else [UNKNOWN]
                for option in options
            ]
            found += [each for line in lines for each in line if not all(each in other for other in lines)]
    return tuple(dict.fromkeys(found))


def lineage(w: World, instance: Instance) -> Values:
    """`ancestors`, with the instance's own type arguments."""
    found = ancestors(w, instance.cls)
    bindings = generics.instance_bindings(w, instance)
    return tuple([generics.substitute((each,), bindings)[0] for each in found]) if bindings else found


def as_ancestor(w: World, instance: Instance, cls: Symbol) -> Instance | None:
    if instance.cls is cls:
        return instance
    for ancestor in ancestors(w, instance.cls):
        if type(ancestor) is Instance and ancestor.cls is cls:
            seen = generics.substitute((ancestor,), generics.instance_bindings(w, instance))[0]
            return seen if type(seen) is Instance else Instance(cls)
    return None


def as_library_ancestor(w: World, value: Value, cls: Symbol) -> Instance | None:
    """Is like `as_ancestor`, for a library's class, which may lie behind an outside value or an outside base."""
    if not cls.unit.is_library:
        return None
    if type(value) is Instance and (seen := as_ancestor(w, value, cls)) is not None:
        return seen
    for each in lineage(w, value) if type(value) is Instance else (value,):
        for declared in each.declaration if type(each) is Outside and each.is_instance else ():
            if type(declared) is Instance and (seen := as_ancestor(w, declared, cls)) is not None:
                return seen
    return None


def distance(w: World, value: Value, base: Value) -> int | None:
    """How far up a value's ancestors a type is, or None if it is not known to be among them."""
    wanted = identity(base)
    line = ancestors(w, value.cls) if type(value) is Instance else (value,)
    steps = next((steps for steps, ancestor in enumerate(line) if identity(ancestor) == wanted), None)
    if steps is None:
        for declared in base.declaration if type(base) is Outside else (base,):
            if type(declared) is Instance and as_library_ancestor(w, value, declared.cls) is not None:
                return len(line)
    return steps


def is_fully_known(w: World, cls: Symbol) -> bool:
    return not any(type(ancestor) in (Outside, Unknown) for ancestor in ancestors(w, cls))


def root(w: World, cls: Symbol) -> Symbol | None:
    return standard_names.class_named(w, cls.unit, cls.unit.rules.root_class)


def subclasses(w: World, cls: Symbol) -> Values:
    """An instance of each class that inherits from this one. An unknown among them means that there are more."""
    return w.memo.get((cls, "subclasses"), _subclasses, w, cls)


def _subclasses(w: World, cls: Symbol) -> Values:
    found, family = [cls], cls.unit.language.family
    for base in found:
        # An object literal goes by the name of the variable that holds it.
        name = base.name if base.definition.is_symbol else base.definition.qualified_name.rpartition(".")[2]
        key = shared_key(subclass_namespace(name), "*")
        if len(w.publishers(key)) > MAX_SUBCLASSES or len(found) > MAX_SUBCLASSES:
            return (*map(Instance, found[1:MAX_SUBCLASSES]), UNKNOWN)
        for subclass in w.published(key, family):
            if subclass.is_class and subclass not in found and base in map(identity, bases(w, subclass)):
                found.append(subclass)
    return tuple(map(Instance, found[1:]))
