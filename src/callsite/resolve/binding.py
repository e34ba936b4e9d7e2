"""What one site is bound to."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import Use, shared_key
from callsite.facts.locating import InFile, InSpace
from callsite.resolve import calls, evaluation, generics, hierarchy, offers, overloads, scopes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    FROM_CALLERS,
    UNKNOWN,
    Class,
    Given,
    Instance,
    Module,
    Outside,
    Ref,
    TypeVariable,
    Unknown,
    Value,
    Values,
)
from callsite.schema.vocabulary import OpenReason, RelationKind

CALLS, INSTANTIATES, REFERENCES = (
    RelationKind.CALLS.value,
    RelationKind.INSTANTIATES.value,
    RelationKind.REFERENCES.value,
)
KIND_OF_USE = {
    Use.READ: REFERENCES,
    Use.WRITE: REFERENCES,
    Use.TYPE: REFERENCES,
    Use.CALL: CALLS,
    Use.IMPORT: RelationKind.IMPORTS.value,
    Use.EXTENDS: RelationKind.EXTENDS.value,
    Use.IMPLEMENTS: RelationKind.IMPLEMENTS.value,
}
_WANT_OF_USE = {Use.READ: scopes.Want.VALUE, Use.WRITE: scopes.Want.VALUE, Use.IMPORT: scopes.Want.ANY}
_UNKNOWN_VALUE = OpenReason.UNKNOWN_VALUE.value
MAX_LOCAL_HOPS = 8

Target = Symbol | str | InFile
"""A definition, an outside name, or a file."""


class Binding:
    """A site is bound if it has `targets` and no `doubt`, and open if it has a doubt."""

    __slots__ = ("carriers", "doubt", "is_deferred", "is_partial", "passes_receiver", "runs", "targets")

    def __init__(self) -> None:
        self.targets: dict[Target, str] = {}
        """With the kind of relation to each."""
        self.carriers: list[Symbol] = []
        """The variables or fields that a call goes through."""
        self.runs: list[Ref] = []
        """The project's functions and constructors that take a call's arguments."""
        self.doubt: str | None = None
        self.is_deferred = False
        """Whether what callers pass may add targets."""
        self.is_partial = False
        """Whether the targets may not be all, though the site needs no second look."""
        self.passes_receiver = False

    def add(self, symbol: Symbol, kind: str) -> None:
        if symbol.unit.is_table:
            self.targets[symbol.outside_name] = kind
        elif symbol.definition.is_symbol:
            self.targets[symbol] = kind
        elif symbol.flags & Flag.IMPLIED and symbol.definition.expected is not None:
            self.add(symbol.unit.symbol(symbol.definition.expected[1]), kind)

    def add_reached(self, w: World, found: Ref, kind: str) -> None:
        """A standard class's member goes by the name of the class that it was used on: `dict.get`."""
        symbol, receiver = found.symbol, found.receiver
        if symbol.unit.is_table and type(receiver) is Instance:
            for each in (receiver,) if receiver.cls.unit.is_table else hierarchy.ancestors(w, receiver.cls):
                if type(each) is Instance and each.cls.unit.is_table:
                    if each is receiver or hierarchy.as_ancestor(w, each, symbol.parent):
                        self.targets[f"{each.cls.outside_name}.{symbol.name}"] = kind
                        return
        self.add(symbol, kind)

    def suspect(self, value: Value, instead_of_unknown: str = UNKNOWN.reason) -> None:
        if type(value) is Given or value is FROM_CALLERS:
            self.doubt, self.is_deferred = FROM_CALLERS.reason, True
        elif self.doubt is None:
            self.doubt = value.reason if type(value) is Unknown and value is not UNKNOWN else instead_of_unknown


def _token(w: World, unit: Unit, expr: Expr, name: str, want: int) -> Values | None:
    """What the site's own token names. None for a local that merely holds a value."""
    if expr[0] in (x.MEMBER, x.EXTENDED, x.WANTED, x.FIRST, x.FIRST_DEFINED):
        return scopes.named(w, unit, expr, want)
    if expr[0] == x.LOCAL and unit.slots[expr[1]][0] == x.NAME:
        expr = unit.slots[expr[1]]
    if expr[0] == x.NAME:
        return scopes.in_scope(w, unit, expr[2], expr[1], want)
    named = list(_definitions(unit, expr, name, MAX_LOCAL_HOPS))
    if None in named or not named:
        return None
    return tuple(dict.fromkeys(each for one in named if one for each in scopes.named(w, unit, one, want)))


def _definitions(unit: Unit, expr: Expr, name: str, hops: int) -> Iterator[Expr | None]:
    """The definitions of this name that a local stands for, and None for each other thing that it may hold."""
    tag = expr[0]
    if tag == x.LOCAL and hops:
        yield from _definitions(unit, unit.slots[expr[1]], name, hops - 1)
    elif tag in (x.NARROW, x.GUARD, x.TAGGED):
        yield from _definitions(unit, expr[1], name, hops)
    elif tag == x.UNION and hops:
        for option in expr[1]:
            yield from _definitions(unit, option, name, hops - 1)
    elif tag == x.DEFINED:
        yield expr if unit.definitions[expr[1]].name == name else None
    else:
        yield expr if tag in (x.MODULE, x.SPACE, x.STANDARD) or (tag == x.NAME and expr[1] == name) else None


def bind_name(w: World, unit: Unit, use: int, expr: Expr, name: str) -> Binding:
    """A site that names something without calling it."""
    binding, kind, want = Binding(), KIND_OF_USE[use], _WANT_OF_USE.get(use, scopes.Want.TYPE)
    named: Values | None
    if expr[0] == x.PROVIDED:
        named = scopes.provider(w, unit.symbol(expr[1]), expr[2])
    elif use == Use.IMPORT:
        named = scopes.named(w, unit, expr, want)
    else:
        named = _token(w, unit, expr[1] if expr[0] == x.TYPE else expr, name, want)
        if named is None:
            found = [each for each in _definitions(unit, expr, name, MAX_LOCAL_HOPS) if each]
            named = tuple(each for one in found for each in scopes.named(w, unit, one, want))
            binding.is_partial = True
            if not named:
                return binding
    if not named and expr[0] != x.PROVIDED:
        binding.doubt = UNKNOWN.reason
    for value in principal(named, use) if len(named) > 1 else named:
        if type(value) is Ref:
            binding.add_reached(w, value, kind)
        elif type(value) is Outside:
            binding.targets[value.name] = kind
        elif type(value) is Module:
            whole = _whole_module(w, value)
            if whole is None or use == Use.IMPORT:
                binding.targets.update(dict.fromkeys(_files(w, value, is_import=use == Use.IMPORT), kind))
            if whole is not None:
                binding.add(whole, kind)
        elif type(value) is Class and type(value.instance) is Instance:
            binding.add(value.instance.cls, kind)
        elif type(value) is Instance and value.cls.name == name:  # a field that is named by its type
            binding.add(value.cls, kind)
        elif type(value) in (Unknown, Given):
            binding.suspect(value)
    return binding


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
        return [module.location]
    if type(module.location) is not InSpace or not is_import:
        return []
    name = module.location.name
    paths = w.publishers(shared_key(name, "*"))
    if paths or w.publishers(shared_key(name, "")):
        return [InFile(path) for path in paths]
    return [name.replace(module.importer.rules.space_separator or ".", ".")]


def bind_call(w: World, call: Expr, name: str, arguments: calls.Arguments) -> Binding:
    binding, unit = Binding(), arguments.unit
    callee = calls.callee_of(w, unit, call)
    named = _token(w, unit, callee, name, scopes.Want.CALLEE)
    if named is None:
        _call_values(w, binding, evaluation.evaluate(w, unit, callee), arguments)
        return binding
    direct: list[Value] = []
    for value in principal(named, Use.READ) if len(named) > 1 and any(map(_is_property, named)) else named:
        if type(value) is Ref and value.symbol.kind in DATA_KINDS and not value.symbol.unit.is_table:
            _call_through(w, binding, value, arguments)
        elif type(value) is Ref and value.symbol.kind in DATA_KINDS:
            binding.add_reached(w, value, CALLS)
        elif type(value) is Unknown:
            binding.suspect(value)
        else:
            direct += (value,) if type(value) is Ref and value.symbol.is_function else evaluation.values_of(w, (value,))
    if direct:
        _call_values(w, binding, tuple(direct), arguments)
    elif not named:
        binding.doubt = UNKNOWN.reason
    if modules := unit.rules.interface_modules:
        for target in binding.targets:
            if type(target) is str and target.rsplit(".", 2)[0] in modules and target.count(".") > 1:
                binding.doubt = binding.doubt or OpenReason.LIBRARY_INTERFACE.value
    return binding


def _is_property(value: Value) -> bool:
    return type(value) is Ref and value.symbol.kind == Kind.PROPERTY


def _call_through(w: World, binding: Binding, carrier: Ref, arguments: calls.Arguments) -> None:
    """A call of what a variable holds. Where types are checked and name no function, the variable is the target."""
    symbol, inner = carrier.symbol, Binding()
    _call_values(w, inner, evaluation.values_of(w, (carrier,)), arguments)
    binding.is_deferred |= inner.is_deferred
    binding.runs += inner.runs
    if not w.is_late and _is_own_name(symbol, inner):
        binding.add(symbol, INSTANTIATES if arguments.is_new else CALLS)
        return
    if symbol.definition.is_symbol:
        binding.carriers.append(symbol)
    binding.targets |= inner.targets
    binding.doubt = binding.doubt or inner.doubt
    binding.is_partial |= inner.is_partial


def _is_own_name(carrier: Symbol, called: Binding) -> bool:
    """Whether the variable is the best name for what it holds, and no mere alias of something with a better one."""
    definition = carrier.definition
    is_constant = bool(carrier.flags & Flag.CONSTANT)
    if not definition.is_symbol or not (is_constant or carrier.unit.rules.static_types):
        return False
    made = definition.value or x.ANYTHING
    if is_constant and made[0] == x.CALL and not (made[1][0] == x.MEMBER and made[1][2] in carrier.unit.rules.binders):
        return True
    return not any(
        _has_name(target) or (type(target) is str and definition.type is None and not target.endswith(")"))
        for target in called.targets
    )


def _has_name(target: Target) -> bool:
    return type(target) is Symbol and target.name[:1] not in "<("


def _call_values(w: World, binding: Binding, values: Values, arguments: calls.Arguments) -> None:
    if not values:
        binding.doubt = binding.doubt or _UNKNOWN_VALUE
    for value in overloads.choose(w, values, arguments) if len(values) > 1 else values:
        if type(value) is Ref and value.symbol.is_function:
            _call_function(w, binding, value, values, arguments)
            # An extension that only some builds have stands in for what a library gives to the others.
            binding.is_partial |= bool(value.symbol.flags & Flag.OPEN) and arguments.unit.rules.extension_functions
        elif type(value) is Class:
            _construct(w, binding, value, arguments)
        elif type(value) is Outside:
            name = f"{value.name}.{arguments.unit.rules.call_member}" if value.is_instance else value.name
            binding.targets[name] = INSTANTIATES if arguments.is_new else CALLS
            if value.is_instance and arguments.unit.rules.interface_modules:  # its type may be a function type
                binding.suspect(value, _UNKNOWN_VALUE)
        elif type(value) is Ref and value.symbol.kind == Kind.TYPE:
            binding.add(value.symbol, REFERENCES)
        elif type(value) is Module and len(values) > 1 and arguments.unit.rules.separate_types:
            continue  # a module may share a function's name
        elif type(value) is Module:
            _call_values(w, binding, calls.called_module(w, value), arguments)
        elif type(value) is Given and w.is_late:
            _call_values(w, binding, offers.given(w, value), arguments)
        elif functions := calls.signatures(w, (value,)):
            _call_values(w, binding, tuple(functions), arguments)
        elif not (type(value) is Ref and len(values) > 1):  # a namespace may share a function's name
            binding.suspect(value, _UNKNOWN_VALUE)


def _call_function(w: World, binding: Binding, function: Ref, namesakes: Values, arguments: calls.Arguments) -> None:
    is_written = function.symbol.definition.is_symbol or function.symbol.flags & Flag.IMPLIED
    if not is_written or (function.symbol.unit.is_table and function.symbol.is_nested):
        # All that is known is a function type.
        if function.given is not None and w.is_late:
            known = tuple(each for each in offers.given(w, function.given) if type(each) is not Ref or not each.given)
            _call_values(w, binding, known, arguments)
        else:
            binding.suspect(function.given or UNKNOWN, _UNKNOWN_VALUE)
        return
    for body in overloads.bodies(w, function, namesakes):
        symbol = body.symbol
        binding.add_reached(w, body, INSTANTIATES if arguments.is_new else CALLS)
        binding.passes_receiver |= bool(symbol.flags & Flag.RECEIVER) and not calls.takes_receiver(body)
        if not symbol.unit.is_table:
            binding.runs.append(body)


def _construct(w: World, binding: Binding, value: Class, arguments: calls.Arguments) -> None:
    instance, rules = value.instance, arguments.unit.rules
    kind = INSTANTIATES if arguments.is_new or rules.call_constructs or rules.constructor_member else REFERENCES
    if type(instance) is TypeVariable:
        for bound in generics.upper_bound(w, instance):
            _construct(w, binding, Class(bound), arguments)
    elif type(instance) is Outside:
        binding.targets[instance.name] = kind
        binding.is_partial = True
    elif type(instance) is Instance:
        cls = instance.cls
        binding.add(cls, kind)
        if not value.is_named and not rules.static_types:
            binding.is_partial |= cls.unit.is_table or bool(hierarchy.heirs(w, cls))
        if not cls.unit.is_table and not w.is_late:
            binding.runs += calls.constructors_for(w, cls, arguments)
    else:
        binding.suspect(instance, _UNKNOWN_VALUE)
