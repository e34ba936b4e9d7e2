"""Binds one site to its targets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import NAMELESS, Site, Use, shared_key
from callsite.facts.library_paths import is_library_path
from callsite.facts.locating import InFile, InNamespace
from callsite.resolve import (
    calls,
    declarations,
    evaluation,
    generics,
    hierarchy,
    library_callees,
    overloads,
    results,
    scopes,
    summaries,
    writes,
)
from callsite.resolve.outcomes import Binding, CallCandidates, Candidates, Exact, Target, Targets
from callsite.resolve.receivers import MAX_LOCAL_HOPS, receiver_of
from callsite.resolve.strategies import argument_lookup, library_interfaces, operators, private_members, taken_fields
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    UNKNOWN,
    CallerArgument,
    Class,
    Computed,
    Instance,
    Module,
    Outside,
    Ref,
    TypeVariable,
    Unknown,
    Value,
    Values,
    is_ours,
    is_vague,
    merge,
)
from callsite.schema.vocabulary import OpenReason, Receiver, RelationKind

CALLS, INSTANTIATES, REFERENCES = RelationKind.CALLS, RelationKind.INSTANTIATES, RelationKind.REFERENCES
KIND_OF_USE = {
    Use.READ: REFERENCES,
    Use.WRITE: REFERENCES,
    Use.TYPE: REFERENCES,
    Use.CALL: CALLS,
    Use.IMPORT: RelationKind.IMPORTS,
    Use.EXTENDS: RelationKind.EXTENDS,
    Use.IMPLEMENTS: RelationKind.IMPLEMENTS,
}
_WANT_OF_USE = {Use.READ: scopes.Want.VALUE, Use.WRITE: scopes.Want.VALUE, Use.IMPORT: scopes.Want.ANY}
_UNKNOWN_VALUE = OpenReason.UNKNOWN_VALUE
_LOOKED_UP = frozenset({x.Member, x.Extended, x.Wanted, x.First, x.FirstDefined})


class BoundName(Struct):
    """The outcome for a site that names something without calling it."""

    binding: Binding
    receiver: Receiver | None = None
    holds_here_only: bool = False
    """Whether another site that is spelled the same may have another outcome."""


class BoundCall(Struct):
    """The outcome for a call. Its fields are those of `BoundName` and of `CallCandidates`."""

    binding: Binding
    receiver: Receiver | None = None
    holds_here_only: bool = False
    carriers: Sequence[Symbol] = ()
    runs: Sequence[Ref] = ()
    passes_receiver: bool = False
    needs_late_pass: bool = False


def _token(w: World, unit: Unit, expr: Expr, name: str, want: int) -> Values | None:
    """What the site's own token names. None for a local that merely holds a value."""
    if type(expr) in _LOOKED_UP:
        return scopes.named(w, unit, expr, want)
    if type(expr) is x.Local and type(held := unit.slots[expr.slot]) is x.Name:
        expr = held
    if type(expr) is x.Name:
        return scopes.in_scope(w, unit, expr.scope, expr.name, want)
    named = list(_definitions(unit, expr, name, MAX_LOCAL_HOPS))
    if None in named or not named:
        return None
    return tuple(dict.fromkeys(each for one in named if one for each in scopes.named(w, unit, one, want)))


def _definitions(unit: Unit, expr: Expr, name: str, hops: int) -> Iterator[Expr | None]:
    """The definitions of this name that a local stands for, and None for each other thing that it may hold."""
    if type(expr) is x.Local and hops:
        yield from _definitions(unit, unit.slots[expr.slot], name, hops - 1)
    elif type(expr) is x.Narrow or type(expr) is x.Guard or type(expr) is x.Tagged:
        yield from _definitions(unit, expr.value, name, hops)
    elif type(expr) is x.Union and hops:
        for option in expr.options:
            yield from _definitions(unit, option, name, hops - 1)
    elif type(expr) is x.Defined:
        yield expr if unit.definitions[expr.definition].name == name else None
    elif type(expr) is x.Name:
        yield expr if expr.name == name else None
    else:
        yield expr if type(expr) in (x.Module, x.Namespace, x.Standard) else None


def bind_name(w: World, unit: Unit, site: Site) -> BoundName:
    expr, use = site.expr, site.use
    candidates, want = Candidates(), _WANT_OF_USE.get(use, scopes.Want.TYPE)
    named: Values | None
    if use == Use.IMPORT:
        named = scopes.named(w, unit, expr, want)
    else:
        named = _token(w, unit, x.class_name_in(expr), site.name, want)
        if named is None:
            held = filter(None, _definitions(unit, expr, site.name, MAX_LOCAL_HOPS))
            named = tuple(each for one in held for each in scopes.named(w, unit, one, want))
            if not named:
                return BoundName(Exact({}))
            candidates.may_lack_some = True
    if unit.rules.private_by_caller and type(expr) is x.Member:
        named = private_members.seen_from(w, unit.symbol(site.enclosing), named)
    if not named:
        candidates.doubt = UNKNOWN.reason
    for value in principal(named, use) if len(named) > 1 else named:
        _add_named(w, unit, candidates, value, site)
    if use == Use.READ:
        _doubt_library_interfaces(w, unit, candidates, named)
    is_read = use == Use.READ or use == Use.WRITE
    receiver = receiver_of(w, unit, expr, named, site.enclosing) if is_read else None
    return BoundName(candidates.binding(may_name_several=use == Use.IMPORT), receiver)


def _add_named(w: World, unit: Unit, candidates: Candidates, value: Value, site: Site) -> None:
    kind = KIND_OF_USE[site.use]
    if type(value) is Ref:
        candidates.add_reached(w, value, kind)
    elif type(value) is Outside:
        _add_outside(w, unit, candidates, value, kind, site.use)
    elif type(value) is Module:
        whole, is_import = _whole_module(w, value), site.use == Use.IMPORT
        if whole is None or is_import:
            candidates.targets.update(dict.fromkeys(_files(w, value, is_import=is_import), kind))
        if whole is not None:
            candidates.add(whole, kind)
    elif type(value) is Class and type(value.instance) is Instance:
        candidates.add(value.instance.cls, kind)
    elif type(value) is Instance and value.cls.name == site.name:  # a field that is named by its type
        candidates.add(value.cls, kind)
    elif type(value) is Computed:
        for each in value.on_write if site.use == Use.WRITE else value.on_read:
            _add_named(w, unit, candidates, each, site)
    elif type(value) in (Unknown, CallerArgument):
        candidates.suspect(value)


def _add_outside(w: World, unit: Unit, candidates: Candidates, value: Outside, kind: RelationKind, use: int) -> None:
    """A member that another repository of the workspace declares is that symbol, whatever it was reached through.

    A framework's member keeps the name that its model knows, and the workspace joins it by that name.
    """
    declared = () if value.is_instance else value.declaration
    is_joined = declared and all(type(each) is Ref and each.symbol.unit.is_in_workspace for each in declared)
    if not is_joined or w.hooks_for(unit, value.name) or w.is_modelled(unit, value.name):
        candidates.targets[value.name] = kind
        return
    for each in principal(declared, use):
        if type(each) is Ref:
            candidates.add_reached(w, each, kind)


def principal(named: Values, use: int) -> Values:
    """Of one thing's several declarations, the one that a use means: a body, a getter to read, a setter to write."""

    def is_secondary(value: Value) -> bool:
        if type(value) is not Ref:
            return False
        symbol = value.symbol
        if symbol.kind == Kind.PROPERTY:
            return bool(symbol.flags & Flag.SETTER) != (use == Use.WRITE)
        return bool(symbol.flags & Flag.DECLARATION)

    return tuple(value for value in named if not is_secondary(value)) or named[:1]


def _whole_module(w: World, module: Module) -> Symbol | None:
    """The one function or class that a module is, as after `module.exports = Parser`."""
    match calls.called_module(w, module) if module.importer.rules.default_export else ():
        case (Ref(symbol=symbol) | Class(instance=Instance(cls=symbol)),) if symbol.definition.is_symbol:
            return symbol
    return None


def _files(w: World, module: Module, *, is_import: bool) -> list[Target]:
    if type(module.location) is InFile:
        return [] if is_library_path(module.location.path) else [module.location]
    if type(module.location) is not InNamespace or not is_import:
        return []
    name = module.location.name
    paths = w.publishers(shared_key(name, "*"))
    if paths or w.publishers(shared_key(name, "")):
        return [InFile(path) for path in paths]
    return [name.replace(module.importer.rules.namespace_separator or ".", ".")]


def bind_call(w: World, unit: Unit, site: Site, call: x.Invocation) -> BoundCall:
    candidates, arguments = CallCandidates(), calls.Arguments(w, unit, call)
    callee = calls.callee_of(w, unit, call)
    named = None if site.name == NAMELESS else _token(w, unit, callee, site.name, scopes.Want.CALLEE)
    receiver = None
    if named is not None and unit.rules.argument_lookup:
        named = argument_lookup.extended(w, callee, named, arguments)
    if named and unit.rules.private_by_caller and type(callee) is x.Member:
        named = private_members.seen_from(w, unit.symbol(site.enclosing), named)
    if site.is_tentative and unit.rules.built_in_operators:
        named, is_sure = operators.applicable(w, named or (), arguments)
        if not named:
            return BoundCall(Exact({}), holds_here_only=arguments.has_chosen)
        candidates.may_lack_some = not is_sure
    if named and UNKNOWN in named and unit.rules.keys_are_members and type(callee) is x.Member:
        named = library_callees.through_mapped_types(w, unit, callee) or named
    if named is None and unit.rules.keys_are_members and (fields := taken_fields.of_callee(w, unit, callee)):
        _call_named(w, candidates, fields, arguments)
        receiver = Receiver.VALUE
    elif named is None:
        _call_values(w, candidates, evaluation.evaluate(w, unit, callee), arguments)
    else:
        _call_named(w, candidates, named, arguments)
        if len(candidates.targets) > 1 and unit.rules.keys_are_members:
            _name_once(candidates, named)
        replacements = writes.replacements(w, unit, callee, named)
        if unit.rules.keys_are_members and library_callees.are_typed_fields(unit, named):
            held = evaluation.values_of(w, tuple(each for each in named if type(each) is Ref))
            _call_stored(w, candidates, held, replacements, arguments)
        elif replacements:
            _call_values(w, candidates, replacements, arguments)
            candidates.suspect(UNKNOWN, _UNKNOWN_VALUE)  # the name is decided, and what it holds at this moment is not
        elif unit.rules.assignable_members and type(callee) is x.Member:
            candidates.may_lack_some |= any(writes.may_be_replaced(w, each) for each in named)
        receiver = receiver_of(w, unit, callee, named, site.enclosing)
        if candidates.carriers and receiver is not None:
            receiver = Receiver.VALUE  # what the field holds may be bound to anything
    return BoundCall(
        candidates.binding(),
        receiver,
        arguments.has_chosen,
        candidates.carriers,
        candidates.runs,
        candidates.passes_receiver,
        candidates.needs_late_pass,
    )


def _name_once(candidates: CallCandidates, named: Values) -> None:
    """A member that each option of a union inherits from one class goes by the name of that class."""
    if (shared := library_callees.shared_member(named)) is not None and Symbol not in map(type, candidates.targets):
        candidates.targets = {shared.outside_name: next(iter(candidates.targets.values()))}


def _call_stored(
    w: World, candidates: CallCandidates, held: Values, assigned: Values, arguments: calls.Arguments
) -> None:
    """A library's typed field is the target, like one of the project's, unless it holds something with a better name.

    The late pass adds the functions that have no name, and those that callers pass.
    """
    inner = CallCandidates()
    _call_values(w, inner, merge([held, assigned]), arguments)
    ours: Targets = {target: kind for target, kind in inner.targets.items() if type(target) is Symbol}
    candidates.runs += inner.runs
    candidates.needs_late_pass |= inner.needs_late_pass or bool(ours)
    is_untyped = bool(held) and all(map(is_vague, held)) and any(map(is_vague, assigned))
    if w.is_late or is_untyped or any(map(_has_name, ours)):
        candidates.targets |= ours
        candidates.suspect(UNKNOWN, _UNKNOWN_VALUE)


def _call_named(w: World, candidates: CallCandidates, named: Values, arguments: calls.Arguments) -> None:
    if len(named) > 1 and any(map(_is_property, named)):
        named = principal(named, Use.READ)
    direct: list[Value] = []
    for value in named:
        if type(value) is Ref and value.symbol.is_function:
            direct.append(value)
        elif type(value) is Ref and value.symbol.kind in DATA_KINDS:
            if value.symbol.unit.is_stub:
                candidates.add_reached(w, value, CALLS)
                if value.symbol.unit.is_library:
                    _call_held_by_library(w, candidates, (value,), arguments)
            else:
                _call_through(w, candidates, value, arguments)
        elif type(value) is Unknown:
            candidates.suspect(value)
        else:
            direct += evaluation.values_of(w, (value,))
    if direct:
        _call_values(w, candidates, tuple(direct), arguments)
    elif not named:
        candidates.doubt = UNKNOWN.reason
    if candidates.doubt is None and (modules := arguments.unit.rules.interface_modules):
        for target in candidates.targets:
            if type(target) is str and target.rsplit(".", 2)[0] in modules and target.count(".") > 1:
                candidates.doubt = OpenReason.LIBRARY_INTERFACE
    _doubt_library_interfaces(w, arguments.unit, candidates, named)


def _doubt_library_interfaces(w: World, unit: Unit, candidates: Candidates, named: Values) -> None:
    if unit.rules.possible_interfaces and any(library_interfaces.may_reach_ours(w, unit, each) for each in named):
        candidates.doubt = candidates.doubt or OpenReason.LIBRARY_INTERFACE


def _is_property(value: Value) -> bool:
    return type(value) is Ref and value.symbol.kind == Kind.PROPERTY


def _call_through(w: World, candidates: CallCandidates, carrier: Ref, arguments: calls.Arguments) -> None:
    """A call of what a variable holds. Where types are checked and name no function, the variable is the target."""
    symbol, inner = carrier.symbol, CallCandidates()
    _call_values(w, inner, evaluation.values_of(w, (carrier,)), arguments)
    candidates.needs_late_pass |= inner.needs_late_pass
    candidates.runs += inner.runs
    if not w.is_late and _is_own_name(symbol, inner):
        candidates.add(symbol, INSTANTIATES if arguments.is_new else CALLS)
        return
    if symbol.definition.is_symbol:
        candidates.carriers.append(symbol)
    candidates.targets |= inner.targets
    candidates.doubt = candidates.doubt or inner.doubt
    candidates.may_lack_some |= inner.may_lack_some


def _is_own_name(carrier: Symbol, called: Candidates) -> bool:
    """Whether the variable is the best name for what it holds, and no mere alias of something with a better one."""
    definition = carrier.definition
    is_constant = bool(carrier.flags & Flag.CONSTANT)
    if not definition.is_symbol or not (is_constant or carrier.unit.rules.static_types):
        return False
    made = definition.value or x.ANYTHING
    if (
        is_constant
        and type(made) is x.Call
        and not (type(made.callee) is x.Member and made.callee.name in carrier.unit.rules.binders)
    ):
        return True
    return not any(
        _has_name(target) or (type(target) is str and definition.type is None and not target.endswith(")"))
        for target in called.targets
    )


def _has_name(target: Target) -> bool:
    return type(target) is Symbol and target.name[:1] not in "<("


def _call_values(w: World, candidates: CallCandidates, values: Values, arguments: calls.Arguments) -> None:
    if len(values) > 1:  # several values of one function type must not be taken for its overloads
        values = results.followed_to_source(w, values)
    if not values:
        candidates.doubt = candidates.doubt or _UNKNOWN_VALUE
    for value in overloads.choose(w, values, arguments) if len(values) > 1 else values:
        if type(value) is Ref and value.symbol.is_function:
            _call_function(w, candidates, value, values, arguments)
        elif type(value) is Class:
            _construct(w, candidates, value, arguments)
        elif type(value) is Outside:
            _call_outside(w, candidates, value, arguments)
        else:
            _call_other(w, candidates, value, arguments, has_namesakes=len(values) > 1)


def _call_held_by_library(w: World, candidates: CallCandidates, fields: Values, arguments: calls.Arguments) -> None:
    """A library's field may hold a function that the project gave it."""
    held = evaluation.values_of(w, fields)
    if others := tuple(each for each in held if _is_called_by_itself(each)):
        _call_values(w, candidates, others, arguments)
    elif not arguments.unit.rules.static_types and any(is_vague(each) or _is_function_type(each) for each in held):
        candidates.suspect(UNKNOWN, _UNKNOWN_VALUE)


def _is_called_by_itself(held: Value) -> bool:
    """Whether it is a function, a class or a callable instance of the project."""
    value = held.instance if type(held) is Class else held
    return is_ours(value) or (type(value) is Ref and not value.symbol.unit.is_stub)


def _is_function_type(held: Value) -> bool:
    return type(held) is Ref and not held.symbol.definition.is_symbol


def _call_outside(w: World, candidates: CallCandidates, value: Outside, arguments: calls.Arguments) -> None:
    rules = arguments.unit.rules
    kind = INSTANTIATES if arguments.is_new else CALLS
    if value.is_instance:
        candidates.targets[f"{value.name}.{rules.call_member}"] = kind
    else:
        _add_outside(w, arguments.unit, candidates, value, kind, Use.CALL)
    if value.is_instance and rules.outside_types_may_be_functions:
        candidates.suspect(value, _UNKNOWN_VALUE)
    elif not value.is_instance and declarations.is_data(value.declaration):
        _call_held_by_library(w, candidates, value.declaration, arguments)


def _call_other(
    w: World, candidates: CallCandidates, value: Value, arguments: calls.Arguments, *, has_namesakes: bool
) -> None:
    """A call of what is neither a function nor a class. A module or a namespace may only share a function's name."""
    if type(value) is Ref and value.symbol.kind == Kind.TYPE:
        candidates.add(value.symbol, REFERENCES)
    elif type(value) is Module:
        if not (has_namesakes and arguments.unit.rules.separate_types):
            _call_values(w, candidates, calls.called_module(w, value), arguments)
    elif type(value) is CallerArgument and w.is_late:
        _call_values(w, candidates, summaries.passed_by_callers(w, value), arguments)
    elif functions := calls.signatures(w, (value,)):
        _call_values(w, candidates, tuple(functions), arguments)
    elif not (type(value) is Ref and has_namesakes):
        candidates.suspect(value, _UNKNOWN_VALUE)


def _call_function(
    w: World, candidates: CallCandidates, function: Ref, namesakes: Values, arguments: calls.Arguments
) -> None:
    if function.returned_by is not None:
        _call_values(w, candidates, results.returned_functions(w, function.returned_by), arguments)
        return
    is_written = function.symbol.definition.is_symbol or function.symbol.flags & Flag.IMPLIED
    unit = function.symbol.unit
    is_shape = function.symbol.is_nested and unit.is_stub and not (unit.is_library and function.receiver is not None)
    if (not is_written or is_shape) and unit.is_library and unit.rules.static_types and function.parameter is None:
        candidates.add_reached(w, function, CALLS)  # like a call of any other value that has a library's type
        return
    if not is_written or is_shape:
        # All that is known is a function type.
        if function.parameter is not None and w.is_late:
            known = tuple(
                each
                for each in summaries.passed_by_callers(w, function.parameter)
                if type(each) is not Ref or not each.parameter
            )
            _call_values(w, candidates, known, arguments)
        else:
            candidates.suspect(function.parameter or UNKNOWN, _UNKNOWN_VALUE)
        return
    if function.symbol.flags & Flag.CONDITIONAL and function.symbol.kind != Kind.MACRO:
        candidates.may_lack_some = True  # it stands in for what a library gives to the other builds
    for body in overloads.bodies(w, function, namesakes):
        symbol = body.symbol
        candidates.add_reached(w, body, INSTANTIATES if arguments.is_new else CALLS)
        candidates.passes_receiver |= bool(symbol.flags & Flag.RECEIVER) and not calls.takes_receiver(body)
        if not symbol.unit.is_stub:
            candidates.runs.append(body)


def _construct(w: World, candidates: CallCandidates, value: Class, arguments: calls.Arguments) -> None:
    instance, rules = value.instance, arguments.unit.rules
    kind = INSTANTIATES if arguments.is_new or rules.call_constructs or rules.constructor_member else REFERENCES
    if type(instance) is TypeVariable:
        for bound in generics.upper_bound(w, instance):
            _construct(w, candidates, Class(bound), arguments)
    elif type(instance) is Outside:
        candidates.targets[instance.name] = kind
        candidates.may_lack_some = True
    elif type(instance) is Instance:
        cls = instance.cls
        candidates.add(cls, kind)
        if not value.is_named and not rules.static_types:
            candidates.may_lack_some |= cls.unit.is_stub or bool(hierarchy.subclasses(w, cls))
        if not cls.unit.is_stub and (not w.is_late or rules.structural_classes):
            candidates.runs += calls.constructors_for(w, cls, arguments)
    else:
        candidates.suspect(instance, _UNKNOWN_VALUE)
