"""What a name binds to: lexical scopes, imports, modules and namespaces.

The answers are `Ref`s to definitions, or values that no definition stands behind: modules, outside names, unknowns.
"""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.caseless import caseless_shared_key
from callsite.facts.definitions import DATA_KINDS, FUNCTION_KINDS, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.facts.expressions import Want as Want
from callsite.facts.files import EVERYWHERE, extension_namespace, shared_key
from callsite.facts.language import FieldsAndMethods
from callsite.facts.locating import Ambiguous, Elsewhere, InFile, InNamespace, Location, shadow_name
from callsite.resolve import evaluation, hierarchy, members, spelling
from callsite.resolve.strategies import extension_functions, library_globs, linkage, templates
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    MISSING,
    UNDEFINED,
    UNRESOLVED,
    Class,
    Instance,
    Module,
    Outside,
    Ref,
    Unknown,
    Value,
    Values,
    merge,
)

_SHARED = FieldsAndMethods.SHARED
_ONLY_TYPES = frozenset({Kind.TYPE, Kind.TYPE_PARAMETER, Kind.INTERFACE})
_ONLY_VALUES = FUNCTION_KINDS | DATA_KINDS
_AMBIGUOUS_SOURCE = Unknown(UNRESOLVED.reason)
"""Stands among the sources of a wildcard import beside modules that it only may name."""


def named(w: World, unit: Unit, expr: Expr, want: int) -> Values:
    """The definitions that a name or a member binds to. Any other expression gives its values."""
    if type(expr) is x.Local and type(held := unit.slots[expr.slot]) is x.Name:
        expr = held
    if type(expr) is x.Name:
        return in_scope(w, unit, expr.scope, expr.name, want)
    if type(expr) is x.Member:
        if want == Want.TYPE and unit.rules.separate_types:
            owners = evaluation.values_of(w, named(w, unit, expr.owner, Want.ANY))
        else:
            owners = evaluation.evaluate(w, unit, expr.owner)
        return members.of_values(w, unit, owners, expr.name, want)
    if type(expr) is x.Defined:
        return follow(w, [unit.symbol(expr.definition)], want)
    if type(expr) is x.Standard:
        return standard(w, unit, expr.name, want)
    if type(expr) is x.Extended:
        return extension_functions.named(w, unit, expr, want)
    if type(expr) is x.Wanted:
        return named(w, unit, expr.name, expr.want)
    if type(expr) is x.First:
        return w.memo.get((unit, expr, want), _first, w, unit, expr.options, want)
    if type(expr) is x.FirstDefined:
        return first_defined(w, unit, expr.options, want)[1]
    return evaluation.evaluate(w, unit, expr)


def first_defined(w: World, unit: Unit, options: tuple[Expr, ...], want: int) -> tuple[Expr, Values]:
    """The first option that binds to a definition, and what to. If none does, the one that leaves most doubt."""
    best: tuple[Expr, Values] = (x.ANYTHING, (MISSING,))
    for option in options:
        found = named(w, unit, option, want)
        if not found and type(option) is x.Member and not unit.rules.static_types:
            if not evaluation.evaluate(w, unit, option.owner):
                return option, ()  # the owner depends on this very member, as in `total += part` in a loop
        if any(type(each) in (Ref, Class, Module) for each in found):
            return option, found
        is_doubt = any(type(each) is not Outside and each is not MISSING for each in found)
        if found and (best[1] == (MISSING,) or (is_doubt and found != (UNDEFINED,))):
            best = option, found
        elif type(option) is x.Name and type(best[0]) is x.Extended and _are_presumed(best[1]) and _are_presumed(found):
            best = option, found  # nothing proves that it is the receiver's, so it keeps its own name
    return best


def _are_presumed(found: Values) -> bool:
    """Whether they are names in a library that can hand back nothing of the project."""
    return bool(found) and all(type(each) is Outside and not each.carries for each in found)


def _first(w: World, unit: Unit, options: tuple[Expr, ...], want: int) -> Values:
    for position, option in enumerate(options):
        if type(option) is x.Name:
            found = _declared(w, unit, option.scope, option.name, want, [])
        else:
            found = named(w, unit, option, want)
        if all(value in (MISSING, UNDEFINED, UNRESOLVED) for value in found):
            continue
        if type(option) is x.Member and type(found[0]) is Outside and options[position + 1 :]:
            # A library is only presumed to have that member, so a variable of the name stays in play.
            later = _first(w, unit, options[position + 1 :], want)
            found += tuple(each for each in later if type(each) is Ref and each.symbol.kind == Kind.VARIABLE)
        return found
    return named(w, unit, options[0], want)


def follow(w: World, symbols: list[Symbol], want: int, *, among_namesakes: bool = False) -> Values:
    """The symbols, with each import replaced by what it names."""
    if among_namesakes and symbols:
        symbols = wanted(symbols, want)
    if len(symbols) == 1 and symbols[0].kind != Kind.ALIAS:
        return (symbols[0].ref,)
    return merge([
        w.memo.get((symbol, want), named, w, symbol.unit, symbol.definition.target or x.ANYTHING, want)
        if symbol.kind == Kind.ALIAS else (symbol.ref,)
        for symbol in symbols
    ])  # fmt: skip


def wanted(symbols: list[Symbol], want: int) -> list[Symbol]:
    """Keeps those of several namesakes that fit where the name stands."""
    rules = symbols[0].unit.rules
    if want == Want.ANY:
        return symbols
    if rules.separate_types:
        if want == Want.TYPE:
            return _types_among(symbols)
        symbols = [symbol for symbol in symbols if symbol.kind not in _ONLY_TYPES] or symbols
    if rules.fields_and_methods is _SHARED:
        return symbols
    if want == Want.CALLEE:
        fitting = [symbol for symbol in symbols if symbol.kind not in DATA_KINDS]
    else:
        fitting = [symbol for symbol in symbols if not symbol.is_function]
        if not fitting and rules.paths_name_functions:
            return [symbol for symbol in symbols if symbol.kind == Kind.FUNCTION]
    return fitting if fitting or rules.fields_and_methods is FieldsAndMethods.SEPARATE else symbols


def _types_among(symbols: list[Symbol]) -> list[Symbol]:
    """Where none is a type, a namespace or an enum's member may stand in a type's name."""
    if types := [symbol for symbol in symbols if symbol.kind not in _ONLY_VALUES and symbol.kind != Kind.NAMESPACE]:
        return types
    return [s for s in symbols if s.kind == Kind.NAMESPACE or (s.kind == Kind.FIELD and s.parent.kind == Kind.ENUM)]


def in_scope(w: World, unit: Unit, scope: int, name: str, want: int) -> Values:
    if not unit.names_depend_on_want:
        want = Want.VALUE
    return w.memo.get((unit, scope, name, want), _in_scope, w, unit, scope, name, want)


def _declared(w: World, unit: Unit, index: int, name: str, want: int, doubts: list[Value]) -> Values:
    rules, scope = unit.rules, unit.symbol(index)
    while True:
        if found := _in_container(w, scope, name, want, doubts):
            return found + library_globs.hiding(doubts) if doubts and rules.inner_wildcards_hide else found
        if scope.definition.wildcards and not rules.explicit_exports:
            if found := _through_wildcards(w, scope, name, want, doubts):
                return found
        if scope.kind == Kind.MODULE or (rules.sealed_modules and scope.kind == Kind.NAMESPACE and scope.is_in_graph):
            break
        scope = scope.parent
    if rules.global_namespace is not None and (found := _published(w, unit, rules.global_namespace, name, want)):
        return found
    for shared in _everywhere(w, unit):
        if found := _through_wildcards(w, shared, name, want, doubts):
            return found
    if found := in_stubs(w, unit, "", name, want):
        return found
    return (Module(InNamespace(name), unit),) if rules.namespace_separator and _is_namespace(w, unit, name) else ()


def _in_scope(w: World, unit: Unit, index: int, name: str, want: int) -> Values:
    rules = unit.rules
    doubts: list[Value] = []
    if found := _declared(w, unit, index, name, want, doubts):
        return found
    if len(doubts) == 1 or (doubts and not rules.undefined_is_outside):
        return (doubts[0],) if len(doubts) == 1 else (UNDEFINED,)
    if unit.is_stub or (rules.undefined_is_outside and not any(type(doubt) is Unknown for doubt in doubts)):
        return (Outside(name),)
    return (UNDEFINED,)


def _everywhere(w: World, unit: Unit) -> tuple[Symbol, ...]:
    if unit.is_stub or not unit.rules.global_imports:
        return ()
    family = unit.language.family
    return w.memo.get((family, EVERYWHERE), lambda: tuple(w.published(shared_key(EVERYWHERE, "*"), family)))


def at_every_level(w: World, unit: Unit, index: int, name: str) -> Values:
    """All that a name could bind to from a scope, nearest first, as if nothing hid anything."""
    line = [unit.symbol(index)]
    while line[-1].kind != Kind.MODULE:
        line.append(line[-1].parent)
    found: list[Value] = []
    for scope in (*line, *_everywhere(w, unit)):
        found += _in_container(w, scope, name, Want.ANY, [])
        found += _through_wildcards(w, scope, name, Want.CALLEE, []) if scope.definition.wildcards else ()
    return tuple(found)


def _in_container(w: World, scope: Symbol, name: str, want: int, doubts: list[Value]) -> Values:
    if scope.kind == Kind.MODULE or scope.kind == Kind.NAMESPACE:
        own = w.own_members(scope, name)
        return _with_shadows(w, scope, own, _with_other_parts(w, own, name, want), name, want) if own else ()
    if scope.unit.rules.implicit_receiver and (scope.is_class or scope.kind == Kind.EXTENSION):
        return _on_implicit_receiver(w, scope, name, want, doubts)
    return ()


def _with_shadows(w: World, scope: Symbol, own: list[Symbol], found: Values, name: str, want: int) -> Values:
    """Adds what a later wildcard import may put in a definition's place.

    A source whose members we cannot list casts doubt on the module's own definitions, and not on its other imports.
    """
    if not scope.definition.wildcards or not scope.unit.rules.wildcards_export:
        return found
    for later in w.own_members(scope, shadow_name(name)):
        doubts: list[Value] = []
        found = merge([found, _through_wildcards(w, later, name, want, doubts)])
        if any(symbol.kind != Kind.ALIAS for symbol in own):
            found = merge([found, tuple(doubts)])
    return found


def _with_other_parts(w: World, own: list[Symbol], name: str, want: int) -> Values:
    """A prototype's body, further overloads and a class's other parts are in the files that share its namespace."""
    found = follow(w, own, want, among_namesakes=True)
    unit = own[0].unit
    may_be_a_part = unit.rules.overloading or unit.rules.merged_declarations or own[0].flags & Flag.DECLARATION
    if not may_be_a_part or (namespace := _namespace_of(own[0])) is None:
        return found
    found = merge([_published(w, unit, namespace, name, want), found])
    return found[:1] if unit.rules.merged_declarations and _are_parts(found) else found


def _on_implicit_receiver(w: World, cls: Symbol, name: str, want: int, doubts: list[Value]) -> Values:
    receivers = evaluation.evaluate(w, cls.unit, x.Self(cls.definition.index))
    if cls.flags & Flag.STATIC and cls.kind == Kind.EXTENSION:
        receivers = tuple(Class(receiver) for receiver in receivers)
    found = members.of_values(w, cls.unit, receivers, name, want)
    if cls.unit.rules.nominal_types and not cls.unit.rules.out_of_line_members:
        found = tuple([each for each in found if not _is_private_to_a_base(w, each)])
    if all(type(value) is Ref for value in found):
        is_template = cls.unit.rules.templates and cls.definition.type_parameters
        return templates.with_outer_namesakes(w, cls, found, name, want) if is_template else found
    if want == Want.CALLEE or (want == Want.VALUE and not spelling.suggests_a_type_or_constant(name)):
        doubts.extend(_unless_presumed(cls.unit, value, name, want) for value in found if value is not MISSING)
    return ()


def _is_private_to_a_base(w: World, member: Value) -> bool:
    """Such a member is not inherited, so it hides nothing in the scopes around the class."""
    if type(member) is not Ref or not member.symbol.flags & Flag.PRIVATE or type(member.receiver) is not Instance:
        return False
    owner, cls = hierarchy.owner(w, member.symbol), member.receiver.cls
    return owner is not None and owner is not cls and hierarchy.as_ancestor(w, Instance(cls), owner) is not None


def _unless_presumed(unit: Unit, member: Value, name: str, want: int) -> Value:
    """An unbound name is proved to be a library base's member only if it is called, where all that can be called is
    a member. Otherwise it may as well be a package, a class or a free function, so it keeps its own name."""
    if type(member) is not Outside or (want == Want.CALLEE and not unit.rules.call_constructs):
        return member
    return Outside(name, member.steps if member.carries else 0, carries=member.carries)


def _namespace_of(symbol: Symbol) -> str | None:
    """The namespace in which a definition is published under its own name."""
    index, suffix = symbol.definition.index, shared_key("", symbol.name)
    published = symbol.unit.published
    return next(
        (key.removesuffix(suffix) for key in published if key.endswith(suffix) and index in published[key]), None
    )


def _are_parts(found: Values) -> bool:
    """Whether they are parts of one class, and not whole classes that only share a name."""
    return all(
        type(part) is Ref and part.symbol.is_class and part.symbol.definition.extended is not None for part in found
    )


def _through_wildcards(w: World, scope: Symbol, name: str, want: int, doubts: list[Value]) -> Values:
    """`doubts` collects what the name would be, if it came from a source whose members we cannot list."""
    unit = scope.unit
    groups: list[Values] = []
    sources = w.memo.get((scope, "wildcards"), _wildcard_sources, w, scope)
    for source in sources:
        if type(source) is Module and type(source.location) is InNamespace:
            found = _from_namespace(w, unit, source.location.name, name, want)
            if found and not (unit.rules.overloading and want == Want.CALLEE):
                return found
        else:
            earlier_doubts = len(doubts)
            found = _from_source(w, unit, source, name, want, doubts)
            if not found and unit.rules.wildcards_export and any(groups):
                found = tuple(doubts[earlier_doubts:])  # a later import replaces what an earlier one bound
        groups.append(found)
    found = merge(groups)
    return (*found, UNRESOLVED) if found and _AMBIGUOUS_SOURCE in sources else found


def _from_namespace(w: World, unit: Unit, namespace: str, name: str, want: int) -> Values:
    found = _published(w, unit, namespace, name, want) or in_stubs(w, unit, _dotted(unit, namespace), name, want)
    if not found and namespace and unit.rules.relative_namespaces:
        inner = namespace + unit.rules.namespace_separator + name
        if _is_namespace(w, unit, inner):
            return (Module(InNamespace(inner), unit),)
    return found


def _from_source(w: World, unit: Unit, source: Value, name: str, want: int, doubts: list[Value]) -> Values:
    if type(source) is Module:
        other = w.unit(source.location.path) if type(source.location) is InFile else None
        return () if other is None else w.memo.get((other, name, want, True), _in_file, w, other, name, want, True)
    if type(source) is Outside:
        doubts.append(Outside(f"{source.name}.{name}", source.steps + 1))
        return in_stubs(w, unit, source.name, name, want)
    if type(source) is Unknown:
        doubts.append(source)
        return ()
    if type(source) is Ref and source.symbol.kind in (Kind.MODULE, Kind.NAMESPACE):
        return of_namespace(w, source.symbol, name, want)
    return tuple(each for each in members.of_values(w, unit, (source,), name, want) if type(each) is Ref)


def _wildcard_sources(w: World, scope: Symbol) -> Values:
    sources: list[Value] = []
    for expr in scope.definition.wildcards:
        values = evaluation.evaluate(w, scope.unit, expr)
        sources += [_AMBIGUOUS_SOURCE if each is UNRESOLVED and len(values) > 1 else each for each in values]
    return tuple(sources)


def standard(w: World, unit: Unit, name: str, want: int = Want.TYPE) -> Values:
    return w.memo.get((unit.language, name, want), _standard, w, unit, name, want)


def _standard(w: World, unit: Unit, dotted: str, want: int) -> Values:
    module, _, name = dotted.rpartition(".")
    return in_stubs(w, unit, module, name, want) or (Outside(dotted),)


def standard_class(w: World, unit: Unit, name: str | None) -> Symbol | None:
    found = standard(w, unit, name) if name else ()
    return found[0].symbol if found and type(found[0]) is Ref and found[0].symbol.is_class else None


def in_stubs(w: World, unit: Unit, module: str, name: str, want: int) -> Values:
    stub = w.stub(unit.language, module)
    return follow(w, w.own_members(stub.symbol(0), name), want, among_namesakes=True) if stub else ()


def of_outside(w: World, unit: Unit, owner: Outside, name: str, want: int) -> Values:
    """A member of a library's module or class, if its stub has one or the project adds one."""
    rules = unit.rules
    if owner.is_instance and rules.expando_members:
        key = shared_key(extension_namespace(owner.name.rpartition(".")[2]), name)
        added = w.published(key, unit.language.family)
        return tuple(each.ref for each in added if not hierarchy.extended(w, each.parent))
    if owner.is_instance:
        return ()
    if name == rules.default_export and not owner.steps:
        return (owner,)
    if owner.name in rules.global_objects:
        return _published(w, unit, rules.global_namespace or "", name, want)
    return in_stubs(w, unit, owner.name, name, want)


def module(w: World, unit: Unit, specifier: str) -> Values:
    if unit.is_stub:
        return (Outside(specifier),)
    return w.memo.get((unit.language, unit.folder, specifier), _locate, w, unit, specifier)


def _locate(w: World, unit: Unit, specifier: str) -> Values:
    return _located(unit.language.locator.locate(specifier, unit.folder, w), unit) or (UNRESOLVED,)


def _located(location: Location | None, importer: Unit) -> Values:
    if isinstance(location, Ambiguous):
        return (*(value for each in location.candidates for value in _located(each, importer)), UNRESOLVED)
    if isinstance(location, Elsewhere):
        return (Outside(location.name),)
    return () if location is None else (Module(location, importer),)


def of_module(w: World, owner: Module, name: str, want: int) -> Values:
    # Modules are equal whoever imports them, but what a namespace holds depends on where it is seen from.
    folder = owner.importer.folder if type(owner.location) is InNamespace else None
    return w.memo.get((owner, name, want, folder), _of_module, w, owner, name, want)


def _of_module(w: World, owner: Module, name: str, want: int) -> Values:
    location, importer = owner.location, owner.importer
    if type(location) is InNamespace:
        return _of_published_namespace(w, importer, location.name, name, want)
    unit = w.unit(location.path) if type(location) is InFile else None
    found = w.memo.get((unit, name, want, False), _in_file, w, unit, name, want, False) if unit else ()
    if found and not any(type(value) in (Unknown, Outside) for value in found):
        return found
    if inner := _located(importer.language.locator.submodule(location, name, w), importer):
        return inner
    if found or unit is None:
        return found or (UNRESOLVED,)
    if unit.definitions[0].value is not None:
        whole = evaluation.held_by(w, unit.symbol(0))
        return whole if name == unit.rules.default_export else members.of_values(w, unit, whole, name, want)
    return (owner,) if name == unit.rules.default_export else (UNRESOLVED,)


def _in_file(w: World, unit: Unit, name: str, want: int, by_wildcard: bool) -> Values:
    """What a file offers other files under a name."""
    rules, top = unit.rules, unit.symbol(0)
    own = w.own_members(top, name)
    if by_wildcard or rules.explicit_exports:
        own = [symbol for symbol in own if symbol.flags & Flag.EXPORTED]
    if by_wildcard and name == rules.default_export:
        return ()
    found = follow(w, own, want, among_namesakes=True)
    if own:
        found = _with_shadows(w, top, own, found, name, want)
    if found or not top.definition.wildcards or not (rules.wildcards_export or rules.explicit_exports):
        return found
    doubts: list[Value] = []
    return _through_wildcards(w, top, name, want, doubts) or (() if by_wildcard else tuple(doubts[:1]))


def of_namespace(w: World, namespace: Symbol, name: str, want: int) -> Values:
    found = () if namespace.is_class else _in_container(w, namespace, name, want, [])
    if found or not namespace.definition.wildcards:
        return found
    return w.memo.get((namespace, name, want), _through_wildcards, w, namespace, name, want, [])


def _of_published_namespace(w: World, unit: Unit, namespace: str, name: str, want: int) -> Values:
    if found := _published(w, unit, namespace, name, want):
        return found
    separator = unit.rules.namespace_separator
    if not separator:
        return (UNRESOLVED,)
    inner = f"{namespace}{separator}{name}" if namespace else name
    if _is_namespace(w, unit, inner):
        return (Module(InNamespace(inner), unit),)
    if found := in_stubs(w, unit, _dotted(unit, namespace), name, want):
        return found
    return (UNRESOLVED,) if _may_be_generated(w, unit, namespace, name) else (Outside(_dotted(unit, inner)),)


def _may_be_generated(w: World, unit: Unit, namespace: str, name: str) -> bool:
    """Whether a missing class is the project's own, but generated or in a language that we do not read.

    Projects also add to the namespaces of libraries, so it must start as the importer's folders do: `com/acme`.
    """
    if unit.is_stub or unit.rules.textual_includes or not spelling.suggests_a_class(name):
        return False
    owner = namespace.split(unit.rules.namespace_separator)[:2]
    is_own = len(owner) == 2 and f"/{'/'.join(owner)}/" in f"/{unit.folder}/"
    return is_own and bool(w.publishers(shared_key(namespace, "*")))


def _published(w: World, unit: Unit, namespace: str, name: str, want: int) -> Values:
    if unit.is_stub:
        return ()
    if unit.rules.textual_includes:
        return linkage.visible(w, unit, namespace, name, want)
    symbols = w.published(shared_key(namespace, name), unit.language.family)
    if unit.rules.ignores_case and want != Want.VALUE:
        key = caseless_shared_key(namespace, name, of_functions=want == Want.CALLEE)
        symbols += [each for each in w.published(key, unit.language.family) if each not in symbols]
    found = follow(w, _visible(w, unit, symbols) if len(symbols) > 1 else symbols, want, among_namesakes=True)
    if len(found) > 1 and all(type(each) is Ref and each.symbol.unit.rules.merged_declarations for each in found):
        return found[:1] if _are_parts(found) else found
    return found


def _visible(w: World, unit: Unit, namesakes: list[Symbol]) -> list[Symbol]:
    """Those that the build shows to a file. A nearer class hides a farther one, while functions may be overloads."""
    paths = tuple(dict.fromkeys(symbol.unit.path for symbol in namesakes))
    if len(paths) == 1:
        return namesakes
    locator, kept = unit.language.locator, list[Symbol]()
    groups = w.memo.get((locator, unit.folder, paths), lambda: tuple(locator.visible(paths, unit.folder, w)))
    for group in map(set, groups):
        hidden = {len(symbol.definition.type_parameters) for symbol in kept if symbol.is_class}
        here = [symbol for symbol in namesakes if symbol.unit.path in group]
        kept += [each for each in here if not (each.is_class and len(each.definition.type_parameters) in hidden)]
    return kept or namesakes


def _is_namespace(w: World, unit: Unit, name: str) -> bool:
    return not unit.is_stub and bool(w.publishers(shared_key(name, "")))


def _dotted(unit: Unit, namespace: str) -> str:
    return namespace.replace(unit.rules.namespace_separator or ".", ".")
