"""Objects that code puts in the place of a class's instance, though they do not derive from the class.

Any two classes may have the same members by chance, so only a place where one is given for the other ties them. Their
members are then taken to override the class's, as those of a class that meets a protocol are.
"""

from __future__ import annotations

from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.facts.expressions import Member, Want
from callsite.facts.files import Placement, Site, StandIn
from callsite.resolve import calls, evaluation, hierarchy, members, scopes, summaries
from callsite.resolve.emitter import Emitter
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Ref, Values
from callsite.schema.vocabulary import RelationKind, Resolution

_NOT_SHARED = Flag.CONSTRUCTOR | Flag.STATIC | Flag.SETTER


def add_arguments(out: Emitter, function: Ref, arguments: calls.Arguments, site: Site) -> None:
    """Adds the rows for the arguments of one call."""
    w, symbol = out.w, function.symbol
    if not w.memo.get((symbol, "takes classes"), _classes_taken, w, symbol):
        return
    for position, index in enumerate(arguments.match(function)):
        if index is not None and type(arguments.exprs[position]) not in summaries.PLAIN_KINDS:
            wanted = calls.own_parameter_type(w, symbol, index)
            if _mentions_class(wanted):
                _add_given(out, arguments[position], wanted, site)


def add_written(out: Emitter, stand_in: StandIn, placement: Placement) -> None:
    """Adds the rows for a value that is assigned, returned or made a method's receiver."""
    w, unit = out.w, out.unit
    if stand_in.is_receiver:
        for method in scopes.named(w, unit, stand_in.wanted, Want.VALUE):
            if type(method) is Ref and _takes_any_receiver(method.symbol):
                for given in evaluation.evaluate(w, unit, stand_in.value):
                    if type(given) is Instance:
                        _add_borrower(out, given, method.symbol, placement)
    elif type(stand_in.wanted) is Member and not _mentions_class(evaluation.evaluate(w, unit, stand_in.value)):
        return  # the value is mostly known already, while the type of a literal's key takes inference
    elif _mentions_class(wanted := evaluation.evaluate(w, unit, stand_in.wanted)):
        _add_given(out, evaluation.evaluate(w, unit, stand_in.value), wanted, placement)


def _classes_taken(w: World, function: Symbol) -> Values:
    types = (calls.own_parameter_type(w, function, index) for index in range(len(function.definition.parameters)))
    return next(filter(_mentions_class, types), ())


def _is_own_class(cls: Symbol) -> bool:
    return cls.kind == Kind.CLASS and not cls.unit.is_stub


def _mentions_class(types: Values) -> bool:
    return any(
        type(each) is Instance and (_is_own_class(each.cls) or any(map(_mentions_class, each.arguments)))
        for each in types
    )


def _takes_any_receiver(method: Symbol) -> bool:
    is_of_instances = method.kind == Kind.METHOD and not method.flags & (Flag.STATIC | Flag.ON_INSTANCE)
    return is_of_instances and _is_own_class(method.parent)


def _are_related(w: World, given: Instance, cls: Symbol) -> bool:
    return bool(hierarchy.as_ancestor(w, given, cls) or hierarchy.as_ancestor(w, Instance(cls), given.cls))


def _add_given(out: Emitter, values: Values, wanted: Values, place: Site | Placement) -> None:
    w, options = out.w, [each for each in wanted if type(each) is Instance]
    for given in values:
        if type(given) is not Instance:
            continue
        related = [each for each in options if _are_related(w, given, each.cls)]
        for option in related or options:
            if option.cls is given.cls or (option.cls.unit.is_stub and given.cls.unit.is_stub):
                for inner, wanted_inner in zip(given.arguments, option.arguments, strict=False):
                    _add_given(out, inner, wanted_inner, place)
            elif not related and _is_own_class(option.cls) and not given.cls.unit.is_stub:
                pairs = _namesakes(w, given.cls, option.cls)
                lacking = [theirs for theirs, own in pairs.items() if own is None and _is_required(theirs)]
                if not lacking or not hierarchy.is_fully_known(w, given.cls):
                    _add_overrides(out, pairs, place)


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
        _relate_once(out, RelationKind.IMPLEMENTS, cls, lender, place)


def _namesakes(w: World, given: Symbol, cls: Symbol) -> dict[Symbol, Symbol | None]:
    """For each member of a class's instances, the given class's member of that name."""
    ancestors = [each.cls for each in hierarchy.ancestors(w, cls) if type(each) is Instance]
    names = dict.fromkeys(name for each in ancestors if not each.unit.is_stub for name in w.member_names(each))
    return {theirs: _member(w, given, name) for name in names if (theirs := _member(w, cls, name)) is not None}


def _member(w: World, cls: Symbol, name: str) -> Symbol | None:
    found = [each.symbol for each in members.declared(w, cls, name, Want.CALLEE, False) if type(each) is Ref]
    shared = [each for each in found if (each.is_function or each.kind in DATA_KINDS) and not each.flags & _NOT_SHARED]
    return min(shared, key=lambda each: each.flags & Flag.DECLARATION, default=None)


def _add_overrides(out: Emitter, pairs: dict[Symbol, Symbol | None], place: Site | Placement) -> None:
    for theirs, own in pairs.items():
        if own is not None and own is not theirs:
            _relate_once(out, RelationKind.OVERRIDES, own, theirs, place)


def _relate_once(out: Emitter, kind: RelationKind, own: Symbol, theirs: Symbol, place: Site | Placement) -> None:
    if own.is_in_graph and theirs.is_in_graph and (own, theirs) not in out.stand_ins:
        out.stand_ins.add((own, theirs))
        out.relate(kind, own.id, theirs, own.name, out.span(place), Resolution.OVERLOAD)
