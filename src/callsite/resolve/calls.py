"""What a call returns."""

from __future__ import annotations

from collections.abc import Sequence

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Kind, Parameter, Passing
from callsite.facts.expressions import Expr
from callsite.facts.locating import InFile
from callsite.resolve import (
    declarations,
    evaluation,
    generics,
    hierarchy,
    inference,
    library_callees,
    library_generics,
    library_inference,
    library_results,
    literal_types,
    members,
    modelled,
    overloads,
    receivers,
    results,
    scopes,
    spelling,
    summaries,
    writes,
)
from callsite.resolve.hooks import first_answer
from callsite.resolve.strategies import argument_lookup
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    RECEIVER,
    UNKNOWN,
    UNKNOWNS,
    CallerArgument,
    Class,
    Filled,
    Instance,
    Module,
    Outside,
    Ref,
    TypeVariable,
    Value,
    Values,
    is_vague,
    merge,
)
from callsite.schema.keys import ANONYMOUS


class Arguments:
    """A call's arguments. Each is evaluated when it is first asked for: most never are."""

    __slots__ = ("_values", "exprs", "has_chosen", "is_new", "keywords", "type_arguments", "unit", "w")

    def __init__(self, w: World, unit: Unit, call: x.Invocation) -> None:
        self.w, self.unit = w, unit
        self.is_new = type(call) is x.New
        self.exprs: tuple[Expr, ...] = call.arguments
        self.keywords: tuple[str, ...] = call.keywords
        self.type_arguments: tuple[Expr, ...] = call.type_arguments
        self.has_chosen = False
        """Whether they were used to choose among overloads."""
        self._values: dict[int, Values] = {}

    @classmethod
    def of(cls, w: World, unit: Unit, *given: Values) -> Arguments:
        """The arguments of a call that the language makes by itself."""
        arguments = cls(w, unit, x.Call(x.ANYTHING, (x.ANYTHING,) * len(given), (), ()))
        arguments._values.update(enumerate(given))
        return arguments

    def __getitem__(self, position: int) -> Values:
        if position not in self._values:
            self._values[position] = evaluation.evaluate(self.w, self.unit, self.exprs[position])
        return self._values[position]

    @property
    def is_spread(self) -> bool:
        return any(type(expr) is x.Spread for expr in self.exprs)

    def lambda_at(self, position: int) -> Symbol | None:
        """The function written in place, whose parameters take their types from this call."""
        expr = self.exprs[position]
        symbol = self.unit.symbol(expr.definition) if type(expr) is x.Defined else None
        return symbol if symbol is not None and symbol.name == ANONYMOUS and symbol.is_function else None

    def match(self, function: Ref) -> list[int | None]:
        """For each argument, the index of the parameter that takes it."""
        parameters = function.symbol.definition.parameters
        index = 1 if parameters and takes_receiver(function) else 0
        taken: list[int | None] = []
        for expr in self.exprs[: len(self.exprs) - len(self.keywords)]:
            passing = parameters[index].passing if index < len(parameters) else Passing.KEYWORD
            if type(expr) is x.Spread and passing != Passing.REST:
                index, passing = len(parameters), Passing.KEYWORD
            taken.append(None if passing in (Passing.KEYWORD, Passing.KEYWORD_REST) else index)
            index += passing < Passing.KEYWORD
        for keyword in self.keywords:
            if keyword == x.TRAILING and index < len(parameters):
                taken.append(len(parameters) - 1)
            else:
                taken.append(_parameter_for_keyword(parameters, keyword))
        return taken


def _parameter_for_keyword(parameters: Sequence[Parameter], keyword: str) -> int | None:
    """Finds the parameter that takes a keyword argument. `**rest` comes before a namesake that goes by position."""
    by_position = None
    for index, parameter in enumerate(parameters):
        if parameter.passing == Passing.KEYWORD_REST:
            return index
        if parameter.name == keyword:
            if parameter.passing in (Passing.EITHER, Passing.KEYWORD):
                return index
            by_position = index
    return by_position


def takes_receiver(function: Ref) -> bool:
    """Whether the way it was reached fills its first parameter."""
    flags = function.symbol.flags
    if not flags & Flag.RECEIVER or function.receiver is None:
        return False
    return bool(flags & Flag.STATIC) or type(function.receiver) is not Class


def passed_parameters(function: Ref) -> tuple[Parameter, ...]:
    parameters = function.symbol.definition.parameters
    return parameters[1:] if takes_receiver(function) else parameters


def own_parameter_type(w: World, function: Symbol, index: int) -> Values:
    declared = function.definition.parameters[index].type
    return (
        UNKNOWNS
        if declared is None
        else w.memo.get((function, "type", index), evaluation.evaluate, w, function.unit, declared)
    )


def parameter_type(w: World, function: Ref, position: int) -> Values:
    """The type of what a caller passes at a position."""
    parameters = function.symbol.definition.parameters
    index = position + takes_receiver(function)
    rest = next((at for at, each in enumerate(parameters) if each.passing == Passing.REST), len(parameters))
    if min(index, rest) >= len(parameters):
        return UNKNOWNS
    return generics.substitute(own_parameter_type(w, function.symbol, min(index, rest)), bindings_of(function))


def bindings_of(found: Ref) -> Filled:
    filled = dict(found.bindings)
    receiver = found.receiver
    if receiver is not None:
        filled[RECEIVER] = (receiver.instance if type(receiver) is Class else receiver,)
    return filled


def declared_result(w: World, function: Ref) -> Values:
    """What it returns, before any arguments are known."""
    return generics.substitute(evaluation.held_by(w, function.symbol), bindings_of(function))


def signatures(w: World, values: Values) -> list[Ref]:
    """The functions that calling these values runs."""
    found: list[Ref] = []
    for value in values:
        if type(value) is Ref and value.symbol.is_function:
            found.append(value)
        elif type(value) is TypeVariable:
            found += signatures(w, generics.upper_bound(w, value))
        elif type(value) is Instance:
            found += _called_members(w, value)
        elif type(value) is Outside and value.is_instance and value.declaration:
            found += signatures(w, value.declaration)
        elif type(value) is Outside and declarations.is_data(value.declaration):
            found += signatures(w, evaluation.values_of(w, value.declaration))
    return found


def is_function_type(w: World, value: Value) -> bool:
    """Whether a type tells how a value can be called, but not what runs."""
    bounds = generics.upper_bound(w, value) if type(value) is TypeVariable else (value,)
    return any(type(each) is Ref for each in bounds)


def _called_members(w: World, instance: Instance) -> list[Ref]:
    unit = instance.cls.unit
    name: str | None = unit.rules.call_member
    if unit.rules.functional_interfaces and instance.cls.kind == Kind.INTERFACE:
        name = _only_abstract_method(w, instance.cls) or name
    found: Values = ()
    if name and members.declared(w, instance.cls, name, scopes.Want.CALLEE, False):
        found = members.of_values(w, unit, (instance,), name, scopes.Want.CALLEE)
    elif instance.cls.definition.bases:
        found = hierarchy.lineage(w, instance)  # a named type may be made from a function type
    return [each for each in found if type(each) is Ref and each.symbol.is_function]


def _only_abstract_method(w: World, interface: Symbol) -> str | None:
    for ancestor in hierarchy.ancestors(w, interface):
        if type(ancestor) is Instance:
            cls = ancestor.cls
            for name in w.member_names(cls):
                if any(each.is_function and each.flags & Flag.ABSTRACT for each in w.own_members(cls, name)):
                    return name
    return None


def callees(w: World, unit: Unit, callee: Expr) -> Values:
    """What a call calls. `f.call(...)` and its like call `f`."""
    if (type(callee) is x.Member or type(callee) is x.Extended) and callee.name in unit.rules.forwarders:
        owners = evaluation.evaluate(w, unit, callee.owner)
        if owners and all(type(owner) is Ref and owner.symbol.is_function for owner in owners):
            return owners
    named = scopes.named(w, unit, callee, scopes.Want.CALLEE)
    values, replacements = evaluation.values_of(w, named), writes.replacements(w, unit, callee, named)
    if replacements and library_callees.are_typed_fields(unit, named) and not any(map(is_vague, values)):
        return values
    if unit.rules.keys_are_members and UNKNOWN in values and type(callee) is x.Member and type(callee.owner) is x.Local:
        values = evaluation.evaluate(w, unit, callee)  # a mapped type has the member's type, though it names no member
    return merge([values, replacements]) if replacements else values


def callee_of(w: World, unit: Unit, call: x.Invocation) -> Expr:
    """Where a callee has several meanings, one that cannot take the arguments hides no later one."""
    callee = call.callee
    if type(callee) is x.FirstDefined and unit.rules.overloading:
        arguments = Arguments(w, unit, call)
        for option in callee.options:
            if any(_may_take(w, each, arguments) for each in scopes.named(w, unit, option, scopes.Want.CALLEE)):
                return option
    return callee


def _may_take(w: World, found: Value, arguments: Arguments) -> bool:
    if type(found) is not Ref:
        return type(found) is Class
    if found.symbol.is_function:
        return overloads.applies(w, found, arguments) is not False
    return found.symbol.is_class or bool(signatures(w, evaluation.values_of(w, (found,))))


def evaluate_call(w: World, unit: Unit, call: x.Invocation) -> Values:
    callee = callee_of(w, unit, call)
    if type(callee) is x.Member and callee.name in unit.rules.binders:
        if functions := signatures(w, evaluation.evaluate(w, unit, callee.owner)):
            return tuple(functions)
    arguments = Arguments(w, unit, call)
    if unit.rules.argument_lookup and type(callee) is x.Name:
        named = argument_lookup.extended(w, callee, scopes.named(w, unit, callee, scopes.Want.CALLEE), arguments)
        return result(w, evaluation.values_of(w, named), arguments)
    called = callees(w, unit, callee)
    if results.may_differ(unit) and receivers.as_written(unit, callee) is not receivers.SUPER:
        if overrides := results.overrides(w, called):
            called = merge([called, overrides])
    return result(w, called, arguments)


def result(w: World, called: Values, arguments: Arguments) -> Values:
    if len(called) > 1:
        if type(called[0]) is TypeVariable and type(called[-1]) is CallerArgument and arguments.unit.rules.static_types:
            declared = result(w, called[:-1], arguments)  # the bound holds for whichever function a caller passes
            if not any(map(is_vague, declared)):
                return declared
        called = literal_types.choose(w, callable_parts(w, arguments.unit, called), arguments)
    elif called:
        return _result(w, called[0], arguments)
    return merge([_result(w, value, arguments) for value in called])


def callable_parts(w: World, unit: Unit, called: Values) -> Values:
    """What is called, without the parts of an intersection that only add members to a function."""
    if not (unit.rules.keys_are_members and unit.rules.static_types):
        return called
    return tuple([each for each in called if not _is_never_callable(w, each)]) or called


def _is_never_callable(w: World, value: Value) -> bool:
    if type(value) is not Instance or value.cls.kind != Kind.INTERFACE or signatures(w, (value,)):
        return False
    line = hierarchy.ancestors(w, value.cls)
    return all(type(each) is Instance and (each.cls.unit.is_library or not each.cls.unit.is_stub) for each in line)


def _result(w: World, value: Value, arguments: Arguments) -> Values:
    if type(value) is Ref:
        if value.symbol.is_function:
            if value.symbol.unit.is_library and library_inference.depends_on_override(w, value):
                return UNKNOWNS
            returned = _returned(w, value, arguments)
            if value.symbol.definition.decorators and not declarations.is_outside(value.symbol):
                returned = results.through_decorators(w, value.symbol, returned)
            if UNKNOWN in returned and not value.symbol.unit.is_stub:
                if required := modelled.required_result(w, value):
                    returned = merge([tuple(each for each in returned if each is not UNKNOWN), required])
            # A library's function that only raises is there to be overridden.
            is_open = value.symbol.unit.is_library and value.symbol.definition.type is None
            return returned or (UNKNOWNS if arguments.is_new or is_open else ())
        return evaluation.instances(w, (value,), ())
    if type(value) is Class:
        instances = _constructed(w, value.instance, arguments)
        others = results.in_place_of_instance(w, value.instance) if not arguments.unit.rules.static_types else ()
        return merge([instances, others]) if others else instances
    if type(value) is Outside:
        return _of_library(w, value, arguments)
    if type(value) is Module and arguments.unit.rules.modules_are_types:
        return ()  # it only shares the name of the function that is called
    if type(value) is Module:
        return result(w, called_module(w, value), arguments)
    if type(value) is CallerArgument and w.is_late:
        return result(w, summaries.passed_by_callers(w, value), arguments)
    if is_vague(value):
        return evaluation.vague(value)
    functions = signatures(w, (value,))
    return result(w, tuple(functions), arguments) if functions else UNKNOWNS


def called_module(w: World, module: Module) -> Values:
    """What stands for a module that is used as one value."""
    return w.memo.get((module.location, "called"), _called_module, w, module)


def _called_module(w: World, module: Module) -> Values:
    unit = w.unit(module.location.path) if type(module.location) is InFile else None
    if unit is None or unit.definitions[0].value is None:
        return UNKNOWNS
    return merge(
        [called_module(w, each) if type(each) is Module else (each,) for each in evaluation.held_by(w, unit.symbol(0))]
    )


def _of_library(w: World, called: Outside, arguments: Arguments) -> Values:
    if hooks := w.hooks_for(arguments.unit, called.name):
        if (answer := first_answer(hooks, lambda each: each.result(w, called, arguments))) is not None:
            return tuple([each if each.nesting <= generics.MAX_NESTING else UNKNOWN for each in answer])
    made = _outside_result(called, arguments)
    presumed = (*_asked_for(w, arguments), made) if made is UNKNOWN else (made,)
    return library_results.of_call(w, called, arguments, presumed)


def _outside_result(called: Outside, arguments: Arguments) -> Value:
    rules, name = arguments.unit.rules, called.name
    last = name.rpartition(".")[2]
    constructs = arguments.is_new or (rules.call_constructs and spelling.suggests_a_class(last))
    if not rules.outside_results_stay_outside and (called.is_instance or not constructs):
        return UNKNOWN
    given = [arguments[position] for position in range(len(arguments.exprs))]
    given += [evaluation.evaluate(arguments.w, arguments.unit, each) for each in arguments.type_arguments]
    carries = called.carries or any(map(may_be_ours, given))
    if constructs:
        return Outside(name, is_instance=True, carries=carries)
    return UNKNOWN if carries else Outside(f"{name.partition('()')[0]}()", is_instance=True)


def _asked_for(w: World, arguments: Arguments) -> Values:
    """A library that is given just a class, as in `container.get(Service)`, may well answer with an instance."""
    if len(arguments.exprs) != 1 or type(arguments.exprs[0]) not in (x.Local, x.Name):
        return ()
    classes = [each.instance for each in arguments[0] if type(each) is Class and each.is_named]
    return tuple(each for each in classes if type(each) is Instance and not each.cls.unit.is_stub)


def may_be_ours(values: Values) -> bool:
    """Whether a library that is given these could hand a type of the project back."""
    for value in values:
        if type(value) is Instance and value.cls.unit.is_stub:
            if any(map(may_be_ours, value.arguments)):
                return True
        elif type(value) is not Outside or value.carries or value.arguments:
            return True
    return False


def _returned(w: World, function: Ref, arguments: Arguments) -> Values:
    values = evaluation.held_by(w, function.symbol)
    if len(values) == 1 and not values[0].has_free_variables:
        return values
    if function.symbol.unit.is_bundled:
        values = tuple([library_generics.as_returned(w, each) for each in values])
    free_variables = [free for free in generics.free_variables(values) if free is not RECEIVER]
    filled = bindings_of(function)
    if any(free not in filled for free in free_variables):
        filled = inference.for_call(w, function, arguments, free_variables, filled)
    return generics.substitute(values, filled)


def _constructed(w: World, instance: Value, arguments: Arguments) -> Values:
    if type(instance) is not Instance or instance.arguments:
        return (instance,)
    cls = instance.cls
    variables = hierarchy.type_parameters(w, cls)
    if not variables:
        return (instance,)
    if arguments.type_arguments:
        return (
            Instance(cls, tuple(evaluation.evaluate(w, arguments.unit, each) for each in arguments.type_arguments)),
        )
    if cls.unit.is_library and (allocated := library_generics.allocated(w, cls, arguments)):
        return tuple([library_generics.as_constructed(w, each) for each in allocated])
    filled: Filled = {}
    for constructor in constructors_for(w, cls, arguments)[:1]:
        inference.learn(w, constructor, arguments, filled, len(arguments.exprs))
    made = Instance(cls, tuple(filled.get(each) or generics.fallback(w, each, filled) for each in variables))
    return (library_generics.as_constructed(w, made),)


def constructors_for(w: World, cls: Symbol, arguments: Arguments) -> list[Ref]:
    """The constructors that may run, as functions that are given the instance."""
    receiver = hierarchy.own_instance(w, cls)
    found = tuple(
        Ref(each.symbol, receiver, each.bindings) for each in members.constructors(w, cls) if type(each) is Ref
    )
    return [each for each in (overloads.choose(w, found, arguments) if len(found) > 1 else found) if type(each) is Ref]
