"""Objects that code puts in the place of a class's instance, though they do not derive from the class.

Any two classes may have the same members by chance, so only a place where one is given for the other ties them. Their
members are then taken to override the class's, as those of a class that meets a protocol are.
"""

from __future__ import annotations

from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.facts.expressions import (
    Call,
    Element,
    Expr,
    Index,
    Invocation,
    Local,
    Member,
    New,
    ParameterValue,
    Super,
    Want,
)
from callsite.facts.files import Placement, Site, StandIn
from callsite.resolve import calls, evaluation, generics, hierarchy, members, scopes, summaries, writes
from callsite.resolve.emitter import Emitter
from callsite.resolve.strategies import protocols
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    FROM_CALLERS,
    CallerArgument,
    Class,
    Instance,
    Outside,
    Ref,
    TypeVariable,
    Value,
    Values,
    is_vague,
    merge,
)
from callsite.schema.vocabulary import RelationKind, Resolution

_NOT_SHARED = Flag.CONSTRUCTOR | Flag.SETTER


def add_arguments(out: Emitter, function: Ref, arguments: calls.Arguments, site: Site | Placement) -> None:
    """Adds the rows for the arguments of one call."""
    w, symbol = out.w, function.symbol
    if symbol.kind == Kind.METHOD and (copied := w.memo.get((symbol, "copies"), writes.copied_parameters, w, symbol)):
        _add_copied(out, function, arguments, copied, site)
    if not w.memo.get((symbol, "takes classes"), _classes_taken, w, symbol):
        return
    for position, index in enumerate(arguments.match(function)):
        if index is not None and type(arguments.exprs[position]) not in summaries.PLAIN_KINDS:
            wanted = _demanded(w, symbol, index)
            if _may_be_imitated(symbol.unit, wanted):
                add_given(out, arguments[position], wanted, site)


def _demanded(w: World, function: Symbol, index: int) -> Values:
    """A parameter's type, with its bound for a type variable, and with a class for the type of a constructor."""
    groups: list[Values] = []
    types = calls.own_parameter_type(w, function, index)
    if function.definition.parameters[index].type is None and function.parent.definition.bases:
        types = evaluation.evaluate(w, function.unit, ParameterValue(function.definition.index, index))
    for value in types:
        if type(value) is TypeVariable:
            groups.append(generics.upper_bound(w, value))
        elif type(value) is Ref and _is_function_type(value.symbol):
            groups.append(tuple(Class(each) for each in calls.declared_result(w, value) if type(each) is Instance))
        else:
            groups.append((value,))
    return merge(groups)


def _is_function_type(symbol: Symbol) -> bool:
    return symbol.is_function and bool(symbol.flags & Flag.DECLARATION or not symbol.definition.is_symbol)


def add_override(out: Emitter, member: Symbol, overridden: Symbol, placement: Placement) -> None:
    """Adds the rows for what a member with no declared type holds or returns, where the overridden one has a type."""
    w, own = out.w, member.definition
    if own.type is None and own.value is not None and overridden.definition.type is not None:
        if member.unit is out.unit and _mentions_class(wanted := evaluation.held_by(w, overridden)):
            add_given(out, evaluation.evaluate(w, out.unit, own.value), wanted, placement)


def _add_copied(
    out: Emitter, function: Ref, arguments: calls.Arguments, copied: Values, site: Site | Placement
) -> None:
    """The functions of an object that is copied onto an instance run in the place of the instance's methods."""
    indexes = {each.position for each in copied if type(each) is CallerArgument}
    cls = function.symbol.parent
    for position, index in enumerate(arguments.match(function)):
        for given in arguments[position] if index in indexes else ():
            if type(given) is Instance and not given.cls.definition.is_symbol:
                for method, own in _namesakes(out.w, given.cls, cls).items():
                    if own is not None and method.is_function:
                        _add_replacements(out, evaluation.values_of(out.w, (own.ref,)), method, site)


def _add_replacements(out: Emitter, values: Values, method: Symbol, place: Site | Placement) -> None:
    for value in values:
        if type(value) is Ref and value.symbol.is_function and value.symbol is not method:
            relate_once(out, RelationKind.OVERRIDES, value.symbol, method, place)


def add_fields(out: Emitter, cls: Symbol, call: Invocation, site: Site) -> None:
    """Adds the rows for the arguments of a class that has no constructor, and so takes its declared fields."""
    w = out.w
    fields = w.memo.get((cls, "declared fields"), _declared_fields, w, cls)
    positional = len(call.arguments) - len(call.keywords)
    for position, field in enumerate(fields):
        at = positional + call.keywords.index(field.name) if field.name in call.keywords else position
        if at < positional or field.name in call.keywords:
            add_field(out, field, call.arguments[at], site)


def add_field(out: Emitter, field: Symbol, argument: Expr, site: Site) -> None:
    """Adds the rows for an argument that sets a field."""
    if field.definition.type is not None and type(argument) not in summaries.PLAIN_KINDS:
        if _may_be_imitated(field.unit, wanted := evaluation.held_by(out.w, field)):
            add_given(out, evaluation.evaluate(out.w, out.unit, argument), wanted, site)


def _declared_fields(w: World, cls: Symbol) -> tuple[Symbol, ...]:
    line = [each.cls for each in reversed(hierarchy.ancestors(w, cls)) if type(each) is Instance]
    own = (member for each in line for member in w.all_own_members(each))
    fields = [each for each in own if each.kind == Kind.FIELD and each.is_in_graph and each.definition.type is not None]
    return tuple({each.name: each for each in fields if not each.flags & Flag.ON_INSTANCE}.values())


def add_written(out: Emitter, stand_in: StandIn, placement: Placement) -> None:
    """Adds the rows for a value that is assigned, returned or made a method's receiver."""
    w, unit = out.w, out.unit
    if stand_in.is_deferred_call and type(stand_in.value) is Call:
        _add_deferred_call(out, stand_in.value, placement)
    elif type(stand_in.wanted) is Element or type(stand_in.wanted) is Index:
        _add_item(out, stand_in, placement)
    elif stand_in.is_receiver:
        for method in scopes.named(w, unit, stand_in.wanted, Want.VALUE):
            if type(method) is Ref and _takes_any_receiver(method.symbol):
                for given in evaluation.evaluate(w, unit, stand_in.value):
                    if type(given) is Instance:
                        _add_borrower(out, given, method.symbol, placement)
    elif type(stand_in.wanted) is Member and type(stand_in.wanted.owner) is Super:
        for method in scopes.named(w, unit, stand_in.wanted, Want.CALLEE):
            if type(method) is Ref and method.symbol.is_function:
                _add_replacements(out, evaluation.evaluate(w, unit, stand_in.value), method.symbol, placement)
    elif type(stand_in.wanted) is Member and not _mentions_class(held := evaluation.evaluate(w, unit, stand_in.value)):
        # The value is mostly known already, while the type of a literal's key takes inference.
        if any(type(each) is Ref and each.symbol.is_in_graph for each in held):
            _add_implementations(out, held, stand_in.wanted, placement)
    elif _may_be_imitated(unit, wanted := evaluation.evaluate(w, unit, stand_in.wanted)):
        add_given(out, evaluation.evaluate(w, unit, stand_in.value), wanted, placement)
    elif type(stand_in.value) in (New, Local) and len(wanted) == 1 and type(wanted[0]) is Instance:
        _add_partial(out, stand_in, wanted[0].cls, placement)


def _add_item(out: Emitter, stand_in: StandIn, placement: Placement) -> None:
    """A value that is put in a container stands in for its items, if their type is declared and so has no unknown."""
    items = evaluation.evaluate(out.w, out.unit, stand_in.wanted)
    if _mentions_class(items) and not any(map(is_vague, items)):
        add_given(out, evaluation.evaluate(out.w, out.unit, stand_in.value), items, placement)


def _add_deferred_call(out: Emitter, call: Call, placement: Placement) -> None:
    w, arguments = out.w, calls.Arguments(out.w, out.unit, call)
    for function in calls.signatures(w, calls.callees(w, out.unit, call.callee)):
        if function.symbol.is_in_graph:
            if not w.is_late:
                out.resolved.summaries += summaries.of_call(w, function, arguments)
            add_arguments(out, function, arguments, placement)


def _add_implementations(out: Emitter, values: Values, key: Member, placement: Placement) -> None:
    """A named function that is given for an interface's member runs when that member is called."""
    functions = tuple(each for each in values if type(each) is Ref and each.symbol.kind == Kind.FUNCTION)
    for member in scopes.named(out.w, out.unit, key, Want.CALLEE) if functions else ():
        if type(member) is Ref and member.symbol.parent.kind == Kind.INTERFACE:
            _add_replacements(out, functions, member.symbol, placement)


def _add_partial(out: Emitter, stand_in: StandIn, interface: Symbol, placement: Placement) -> None:
    """Ties a class to an interface that it is cast to, though it has too few of the members to meet it."""
    w = out.w
    if interface.kind != Kind.INTERFACE or interface.unit.is_stub:
        return
    match evaluation.evaluate(w, out.unit, stand_in.value):
        case (Instance(cls=cls) as given,) if _is_own_class(cls) and cls.is_in_graph:
            if not _are_related(w, given, interface) and not protocols.matched_members(w, cls, interface):
                _add_overrides(out, _namesakes(w, cls, interface), placement)


def _classes_taken(w: World, function: Symbol) -> Values:
    types = (_demanded(w, function, index) for index in range(len(function.definition.parameters)))
    return next((each for each in types if _may_be_imitated(function.unit, each)), ())


def _is_own_class(cls: Symbol) -> bool:
    return cls.kind == Kind.CLASS and not cls.unit.is_stub


def _mentions_class(types: Values) -> bool:
    return any(
        type(each) is Instance and (_is_own_class(each.cls) or any(map(_mentions_class, each.arguments)))
        for each in (value.instance if type(value) is Class else value for value in types)
    )


def _library_classes(unit: Unit, types: Values) -> list[str]:
    """The names of the libraries' classes among these types, which a class of the project may imitate."""
    if not unit.rules.library_proxies:
        return []
    names = [each.name for each in types if type(each) is Outside and each.is_declared]
    names += [
        each.cls.outside_name
        for each in types
        if type(each) is Instance and each.cls.unit.is_stub and not each.cls.flags & Flag.ABSTRACT
    ]
    imported = [name for name in names if not name.startswith(unit.language.standard_prefix)]
    return [name for name in imported if name.rpartition(".")[0] not in unit.rules.interface_modules]


def _may_be_imitated(unit: Unit, types: Values) -> bool:
    return _mentions_class(types) or bool(_library_classes(unit, types))


def _takes_any_receiver(method: Symbol) -> bool:
    is_of_instances = method.kind == Kind.METHOD and not method.flags & (Flag.STATIC | Flag.ON_INSTANCE)
    return is_of_instances and _is_own_class(method.parent)


def _are_related(w: World, given: Instance, cls: Symbol) -> bool:
    return bool(hierarchy.as_ancestor(w, given, cls) or hierarchy.as_ancestor(w, Instance(cls), given.cls))


def add_given(out: Emitter, values: Values, wanted: Values, place: Site | Placement) -> None:
    """Adds the rows for values that are put where these types are wanted."""
    w, options = out.w, [each for each in wanted if type(each) is Instance]
    for given in _with_passed(out, values):
        if type(given) is Class and type(given.instance) is Instance:
            _add_given_class(out, given.instance, wanted, place)
        elif type(given) is Ref and given.symbol.is_function and not out.unit.rules.static_types:
            if made := tuple(each.instance for each in wanted if type(each) is Class):
                results = calls.declared_result(w, given)
                add_given(out, tuple(each for each in results if type(each) is Instance), made, place)
        if type(given) is not Instance:
            continue
        related = [each for each in options if _are_related(w, given, each.cls)]
        if not related and _is_own_class(given.cls) and hierarchy.is_fully_known(w, given.cls):
            for name in _library_classes(out.unit, wanted):
                _add_imitation(out, given.cls, name, place)
        for option in related or options:
            if option.cls is given.cls or (option.cls.unit.is_stub and given.cls.unit.is_stub):
                for inner, wanted_inner in zip(given.arguments, option.arguments, strict=False):
                    add_given(out, inner, wanted_inner, place)
            elif not related and _is_own_class(option.cls) and not given.cls.unit.is_stub:
                pairs = _namesakes(w, given.cls, option.cls)
                lacking = [theirs for theirs, own in pairs.items() if own is None and _is_required(theirs)]
                is_only_choice = len(values) == len(wanted) == 1  # so a cast, or a partial type, lets it in
                may_be_partial = is_only_choice or not out.unit.rules.static_types
                if not lacking or may_be_partial or not hierarchy.is_fully_known(w, given.cls):
                    _add_overrides(out, pairs, place)


def _with_passed(out: Emitter, values: Values) -> Values:
    """An untyped parameter hands on what its callers pass, which only the late pass knows."""
    if out.w.is_late:
        return merge([_passed(out.w, each) for each in values])
    out.awaits_callers |= any(type(each) is CallerArgument or each is FROM_CALLERS for each in values)
    return values


def _passed(w: World, value: Value) -> Values:
    return summaries.passed_by_callers(w, value) if type(value) is CallerArgument else (value,)


def _add_imitation(out: Emitter, cls: Symbol, library_class: str, place: Site | Placement) -> None:
    """The library's class is not read, so each public method may be there in the place of one of its own."""
    for own in _namesakes(out.w, cls, cls).values():
        if own is not None and own.is_in_graph and own.kind != Kind.FIELD and not own.name.startswith("_"):
            if (own, theirs := f"{library_class}.{own.name}") not in out.stand_ins:
                out.stand_ins.add((own, theirs))
                out.relate(RelationKind.OVERRIDES, own.id, theirs, own.name, out.span(place), Resolution.OVERLOAD)


def _add_given_class(out: Emitter, given: Instance, wanted: Values, place: Site | Placement) -> None:
    """A class that is given for another stands in with its static members, and with its instances."""
    w, instances = out.w, tuple(each.instance for each in wanted if type(each) is Class)
    classes = [each.cls for each in instances if type(each) is Instance and _is_own_class(each.cls)]
    if len(classes) == 1 and _is_own_class(given.cls) and not _are_related(w, given, classes[0]):
        add_given(out, (given,), instances, place)
        _add_overrides(out, _namesakes(w, given.cls, classes[0], is_static=True), place)


def _is_required(member: Symbol) -> bool:
    return member.is_function and not member.flags & Flag.PRIVATE and not member.definition.is_optional


def _add_borrower(out: Emitter, given: Instance, method: Symbol, place: Placement) -> None:
    """The method's uses of `this` reach the borrower's members, as they would a subclass's."""
    w, cls, lender = out.w, given.cls, method.parent
    if cls.unit.is_stub or _are_related(w, given, lender):
        return
    pairs = {theirs: own for theirs, own in _namesakes(w, cls, lender).items() if theirs is not method}
    _add_overrides(out, pairs, place)
    if any(pairs.values()):
        relate_once(out, RelationKind.IMPLEMENTS, cls, lender, place)


def _namesakes(w: World, given: Symbol, cls: Symbol, *, is_static: bool = False) -> dict[Symbol, Symbol | None]:
    """For each member of a class's instances, or else of the class itself, the given class's member of that name."""
    ancestors = [each.cls for each in hierarchy.ancestors(w, cls) if type(each) is Instance]
    names = dict.fromkeys(name for each in ancestors if not each.unit.is_stub for name in w.member_names(each))
    found = (_member(w, cls, name, is_static) for name in names)
    return {theirs: _member(w, given, theirs.name, is_static) for theirs in found if theirs is not None}


def _member(w: World, cls: Symbol, name: str, is_static: bool) -> Symbol | None:
    found = [each.symbol for each in members.declared(w, cls, name, Want.CALLEE, is_static) if type(each) is Ref]
    found = [each for each in found if bool(each.flags & Flag.STATIC) == is_static]
    shared = [each for each in found if (each.is_function or each.kind in DATA_KINDS) and not each.flags & _NOT_SHARED]
    return min(shared, key=lambda each: each.flags & Flag.DECLARATION, default=None)


def _add_overrides(out: Emitter, pairs: dict[Symbol, Symbol | None], place: Site | Placement) -> None:
    for theirs, own in pairs.items():
        if own is not None and own is not theirs:
            relate_once(out, RelationKind.OVERRIDES, own, theirs, place)


def relate_once(out: Emitter, kind: RelationKind, own: Symbol, theirs: Symbol, place: Site | Placement) -> None:
    if own.is_in_graph and theirs.is_in_graph and (own, theirs) not in out.stand_ins:
        out.stand_ins.add((own, theirs))
        out.relate(kind, own.id, theirs, own.name, out.span(place), Resolution.OVERLOAD)
