"""What a name binds to in the scopes around it.

The answers are `Ref`s to definitions, or values that no definition stands behind: modules, outside names, unknowns.
"""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, FUNCTION_KINDS, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.facts.expressions import Want as Want
from callsite.facts.files import EVERYWHERE, shared_key
from callsite.facts.language import FieldsAndMethods
from callsite.facts.locating import InNamespace
from callsite.resolve import (
    evaluation,
    hierarchy,
    library_globals,
    members,
    namespaces,
    spelling,
    standard_names,
    wildcards,
)
from callsite.resolve.hooks import first_answer
from callsite.resolve.strategies import extension_functions, library_globs, templates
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
        return standard_names.named(w, unit, expr.name, want)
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
            if found := wildcards.imported(w, scope, name, want, doubts):
                return found
        if scope.kind == Kind.MODULE or (rules.sealed_modules and scope.kind == Kind.NAMESPACE and scope.is_in_graph):
            break
        scope = scope.parent
    if rules.global_namespace is not None:
        if found := namespaces.published(w, unit, rules.global_namespace, name, want):
            return found
    for shared in _everywhere(w, unit):
        if found := wildcards.imported(w, shared, name, want, doubts):
            return found
    if found := standard_names.in_stubs(w, unit, "", name, want):
        return found
    return (Module(InNamespace(name), unit),) if rules.namespace_separator and namespaces.exists(w, unit, name) else ()


def _in_scope(w: World, unit: Unit, index: int, name: str, want: int) -> Values:
    rules = unit.rules
    doubts: list[Value] = []
    if found := _declared(w, unit, index, name, want, doubts):
        return library_globals.as_shared(w, unit, found, name, want) if unit.is_library else found
    if (answer := first_answer(unit.hooks, lambda each: each.undefined_name(w, unit, name, want))) is not None:
        return answer
    if len(doubts) > 1 and (known := _known_to_a_model(w, unit, doubts)):
        return known
    if len(doubts) == 1 or (doubts and not rules.undefined_is_outside):
        return (doubts[0],) if len(doubts) == 1 else (UNDEFINED,)
    is_standard = unit.is_stub and not unit.is_library
    if is_standard or (rules.undefined_is_outside and not any(type(doubt) is Unknown for doubt in doubts)):
        return library_globals.undefined_name(w, unit.symbol(index), name, want) or (Outside(name),)
    return (UNDEFINED,)


def _known_to_a_model(w: World, unit: Unit, doubts: list[Value]) -> Values:
    """Of several libraries that are imported whole, only one can have a name, or the code would not compile."""
    known = {each for each in doubts if type(each) is Outside and w.is_modelled(unit, each.name)}
    return tuple(known) if len(known) == 1 and all(type(each) is Outside for each in doubts) else ()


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
        found += wildcards.imported(w, scope, name, Want.CALLEE, []) if scope.definition.wildcards else ()
    return tuple(found)


def _in_container(w: World, scope: Symbol, name: str, want: int, doubts: list[Value]) -> Values:
    if scope.kind == Kind.MODULE or scope.kind == Kind.NAMESPACE:
        own = w.own_members(scope, name)
        if not own:
            return ()
        return wildcards.with_shadows(w, scope, own, namespaces.with_other_parts(w, own, name, want), name, want)
    if scope.unit.rules.implicit_receiver and (scope.is_class or scope.kind == Kind.EXTENSION):
        return _on_implicit_receiver(w, scope, name, want, doubts)
    return ()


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


def of_namespace(w: World, namespace: Symbol, name: str, want: int) -> Values:
    found = () if namespace.is_class else _in_container(w, namespace, name, want, [])
    if found or not namespace.definition.wildcards:
        return found
    return w.memo.get((namespace, name, want), wildcards.imported, w, namespace, name, want, [])
