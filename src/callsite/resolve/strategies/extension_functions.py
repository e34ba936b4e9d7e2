"""Functions that are declared apart from a type and called like its members, wherever they are in scope."""

from __future__ import annotations

from callsite.facts.definitions import Flag
from callsite.facts.expressions import Extended
from callsite.facts.files import extension_namespace, shared_key
from callsite.facts.language import FieldsAndMethods
from callsite.resolve import calls, evaluation, generics, members, overloads, scopes, standard_names
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import MISSING, Class, Filled, Outside, Ref, Value, Values, is_vague, merge


def named(w: World, unit: Unit, expr: Extended, want: int) -> Values:
    """What an `Extended` binds to. For a callee that is every candidate, since the arguments decide among them."""
    name, scope, accessors = expr.name, expr.scope, expr.accessors
    owners = evaluation.evaluate(w, unit, expr.owner)
    candidates = w.memo.get((unit, scope, name, "extensions"), _in_scope, w, unit, scope, name)
    if not candidates and not accessors:
        return members.of_values(w, unit, owners, name, want)
    is_called = want == scopes.Want.CALLEE
    groups = []
    for receiver in owners:
        found = members.of_values(w, unit, (receiver,), name, want)
        if accessors and not any(type(each) is Ref and _is_property(unit, each.symbol) for each in found):
            found = _accessors(w, unit, receiver, accessors) or found
        if is_called or not any(type(each) is Ref for each in found):
            fitting = [each for each in candidates if each.is_function == is_called]
            found = _with_extensions(w, found, receiver, fitting, is_called=is_called)
            if not is_called and unit.rules.fields_and_methods is FieldsAndMethods.SHARED:
                functions = [each for each in candidates if each.is_function]  # a read can name one, too
                found = _with_extensions(w, found, receiver, functions, is_called=True)
        groups.append(found)
    found = merge(groups)
    return tuple([each for each in found if each is not MISSING]) or found


def read(w: World, unit: Unit, expr: Extended) -> Values:
    """The value of an `Extended`. An accessor's is its result."""
    values = evaluation.values_of(w, named(w, unit, expr, scopes.Want.VALUE))
    if not expr.accessors:
        return values
    return merge([
        calls.declared_result(w, each) if type(each) is Ref and each.symbol.name in expr.accessors else (each,)
        for each in values
    ])  # fmt: skip


def _is_property(unit: Unit, symbol: Symbol) -> bool:
    is_in_reach = symbol.unit.language is unit.language or symbol.flags & (Flag.EXPORTED | Flag.STATIC)
    return not symbol.is_function and bool(is_in_reach)


def _accessors(w: World, unit: Unit, receiver: Value, names: tuple[str, ...]) -> Values:
    found = merge([members.of_values(w, unit, (receiver,), name, scopes.Want.CALLEE) for name in names])
    methods = [each for each in found if type(each) is Ref and each.symbol.is_function]
    return tuple(sorted(methods, key=lambda method: len(method.symbol.definition.parameters))[:1])


def _in_scope(w: World, unit: Unit, scope: int, name: str) -> tuple[Symbol, ...]:
    """Unlike other names, a nearer one hides nothing: it may be for another type."""
    key = extension_namespace(name)
    found = list(standard_names.in_stubs(w, unit, "", key, scopes.Want.ANY))
    if w.publishers(shared_key(extension_namespace(""), name)):
        found = [*scopes.at_every_level(w, unit, scope, key), *found]
    symbols = dict.fromkeys(each.symbol for each in found if type(each) is Ref)
    return tuple(each for each in symbols if each.unit is unit or not each.flags & Flag.PRIVATE)


def _with_extensions(w: World, found: Values, receiver: Value, candidates: list[Symbol], *, is_called: bool) -> Values:
    if type(receiver) is Class:
        receiver = receiver.instance
    extensions: list[Value] = []
    for symbol in candidates:
        fits = overloads.takes(w, receiver, calls.own_parameter_type(w, symbol, 0), symbol.unit.rules)
        if fits or (fits is None and not symbol.unit.is_stub):
            bindings: Filled = {}
            if not is_called:
                generics.unify(w, calls.own_parameter_type(w, symbol, 0), (receiver,), bindings)
            extensions.append(Ref(symbol, receiver, tuple(bindings.items())))
            if fits and not is_called and not is_vague(receiver):
                return (extensions[-1],)
    return (*found, *extensions)


def choose(w: World, called: Values, arguments: calls.Arguments) -> Values:
    """A member that takes the arguments comes before any extension, and a library may have one that we do not list."""
    extensions = [each for each in called if type(each) is Ref and calls.takes_receiver(each)]
    others = tuple(each for each in called if each not in extensions)
    if not extensions or not others:
        return called
    functions = [each for each in others if type(each) is Ref and each.symbol.is_function]
    outcomes = [overloads.applies(w, each, arguments) for each in extensions]
    if any(overloads.applies(w, each, arguments) is not False for each in functions) or not any(
        outcome is not False for outcome in outcomes
    ):
        return others
    doubts = [each for each in others if is_vague(each) or (type(each) is Outside and True not in outcomes)]
    return (*extensions, *doubts)
