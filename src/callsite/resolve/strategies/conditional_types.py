"""Which branches a conditional type may take, and what its pattern infers.

Values say less than types do. Null is not among them, an intersection is held as its parts, and a type that omits or
loosens members is held as the type that it is made from. So a branch is left out only where none of that matters.
"""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind, Passing
from callsite.resolve import calls, evaluation, generics, hierarchy, library_types, members
from callsite.resolve.strategies import computed_types
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    MISSING,
    Filled,
    Instance,
    Outside,
    Ref,
    TypeVariable,
    Value,
    Values,
    is_ours,
    is_vague,
    merge,
)


def branches(w: World, unit: Unit, expr: x.Conditional, filled: Filled) -> Values:
    """Each option of the subject is tested by itself, and takes both branches if the test cannot be decided."""
    subject = computed_types.approximated(w, computed_types.type_of(w, unit, expr.subject, filled))
    pattern = computed_types.type_of(w, unit, expr.pattern, filled)
    inferred = [TypeVariable(unit.symbol(each.definition)) for each in expr.inferred]
    if _lacks_required_member(w, unit, expr.pattern, subject):
        verdicts: dict[Value, bool | None] = dict.fromkeys(subject, False)
    elif type(expr.pattern) is x.KeysOf:
        owners = computed_types.type_of(w, unit, expr.pattern.operand, filled)
        is_any_key = expr.subject == x.Literal(computed_types.KEY_CLASS, None)
        is_ruled_out = is_any_key and computed_types.keys_of(w, owners) is not None
        verdicts = {value: False if is_ruled_out or _is_no_key(w, unit, value, owners) else None for value in subject}
    else:
        verdicts = {value: _verdict(w, value, pattern, inferred) for value in subject}
    passed = tuple([value for value in subject if verdicts[value] is not False])
    failed = tuple([value for value in subject if verdicts[value] is not True])
    if None in verdicts.values():
        w.memo.spend()  # a recursive type that takes both branches at each step may have no end of them
    groups = []
    if passed or (not subject and _may_take_null(expr.pattern, pattern)):
        known = _distributed(w, unit, expr, filled, passed) | _inferred(w, pattern, passed, inferred)
        groups.append(generics.substitute(evaluation.evaluate(w, unit, expr.then), known))
    # Even where every value passes, the subject may have a null that does not.
    known = _distributed(w, unit, expr, filled, failed)
    groups.append(generics.substitute(evaluation.evaluate(w, unit, expr.otherwise), known))
    return merge(groups)


def _may_take_null(written: x.Expr, pattern: Values) -> bool:
    """Whether a pattern may have null among its options. It has none if it is written as one object or function."""
    is_single = type(written) in (x.Tuple, x.Defined, x.Literal) or (
        type(written) is x.Typed and type(written.name) in (x.Defined, x.Standard)
    )
    return not is_single or any(is_vague(each) or type(each) is TypeVariable for each in pattern)


def _distributed(w: World, unit: Unit, expr: x.Conditional, filled: Filled, options: Values) -> Filled:
    """In a branch, a variable that is the whole subject stands only for the options that take the branch."""
    match evaluation.evaluate(w, unit, expr.subject):
        case (TypeVariable() as variable,) if variable in filled:
            # The parts of an intersection stay together, and they cannot be told from the options of a union.
            ours = [each for each in filled[variable] if not _is_built_in_value(each)] if options else []
            is_waiting = TypeVariable in map(type, filled[variable])
            return filled if is_waiting else filled | {variable: merge([options, tuple(ours)])}
    return filled


def _inferred(w: World, pattern: Values, subject: Values, variables: list[TypeVariable]) -> Filled:
    found: Filled = {}
    for value in merge([_as_declared(each) for each in subject]) if variables else ():
        learned: Filled = {}
        generics.unify(w, pattern, (value,), learned)
        for shape in pattern:
            if type(shape) is Instance and shape.cls.is_nested:
                _unify_members(w, shape, (value,), learned)
        for variable in variables:
            if variable in learned:
                found[variable] = merge([found.get(variable, ()), learned[variable]])
            elif not _is_other_part(w, value, pattern):
                found[variable] = merge([found.get(variable, ()), generics.fallback(w, variable, {})])
            elif variable.symbol.definition.bound is None:
                found.setdefault(variable, ())
    return {each: found[each] if each in found else generics.fallback(w, each, {}) for each in variables}


def _as_declared(value: Value) -> Values:
    return value.declaration if type(value) is Outside and value.is_instance and value.declaration else (value,)


def _is_other_part(w: World, value: Value, pattern: Values) -> bool:
    """Whether a value has none of a pattern's members, so that it passes only as part of an intersection."""
    if type(value) is not Instance and type(value) is not Ref:
        return False
    shapes = [each for each in pattern if not is_vague(each)]
    return bool(shapes) and all(
        type(shape) is Instance
        and shape.cls.is_nested
        and all(_all_lack(w, shape.cls.unit, (value,), name) for name in w.member_names(shape.cls))
        for shape in shapes
    )


def _unify_members(w: World, shape: Instance, subject: Values, learned: Filled) -> None:
    unit = shape.cls.unit
    for name in w.member_names(shape.cls):
        if not _all_lack(w, unit, subject, name):
            wanted = evaluation.member_values(w, unit, (shape,), name)
            generics.unify(w, wanted, evaluation.member_values(w, unit, subject, name), learned)


def _lacks_required_member(w: World, unit: Unit, pattern: x.Expr, subject: Values) -> bool:
    """Whether the pattern is an object type, written in place, that requires a member which no option has."""
    if type(pattern) is not x.Typed or type(pattern.name) is not x.Defined or not all(map(_is_complete, subject)):
        return False
    shape = unit.symbol(pattern.name.definition)
    return bool(subject) and any(
        _all_lack(w, unit, subject, member.name)
        for member in (w.all_own_members(shape) if shape.kind == Kind.INTERFACE and shape.name.startswith("<") else ())
        if member.definition.is_symbol and not member.definition.is_optional
    )


def _all_lack(w: World, unit: Unit, owners: Values, name: str) -> bool:
    is_own_symbol = name.startswith("[") and not name.startswith("[Symbol.")  # the language's types have none of these
    return all(
        (is_own_symbol and _is_built_in_value(owner))
        or members.of_values(w, unit, (owner,), name, x.Want.VALUE) == (MISSING,)
        or library_types.lacks_member(w, unit, owner, name, x.Want.VALUE)
        for owner in owners
    )


def _is_complete(value: Value) -> bool:
    """Whether its type has only its class's members. A receiver may be of a subclass, and a library's interface may be
    added to by files that were not read."""
    if type(value) is not Instance or value.is_self:
        return False
    return is_ours(value) or value.cls.is_nested


def _is_no_key(w: World, unit: Unit, key: Value, owners: Values) -> bool:
    if type(key) is not Instance or key.text is None or not all(map(_is_complete, owners)):
        return False
    return bool(owners) and _all_lack(w, unit, owners, key.text)


def _verdict(w: World, value: Value, pattern: Values, inferred: list[TypeVariable]) -> bool | None:
    """Whether a value is of the pattern's type, or None if that is not known."""
    verdicts = {_extends(w, value, option, inferred) for option in pattern}
    return verdicts.pop() if len(verdicts) == 1 else None


def _extends(w: World, value: Value, wanted: Value, inferred: list[TypeVariable]) -> bool | None:
    if type(wanted) is Ref and wanted.symbol.is_function:
        if type(value) is Ref and value.symbol.is_function:
            return _is_any_function(w, wanted, inferred) or None
        is_data = type(value) is Instance and _is_well_known(w, value.cls) and not calls.signatures(w, (value,))
        return False if is_data else None
    if type(wanted) is not Instance:
        return None
    if type(value) is Ref and value.symbol.is_function:
        return False if _is_built_in(wanted.cls) else None
    if type(value) is not Instance or value.is_self:
        return None
    if (seen := hierarchy.as_ancestor(w, value, wanted.cls)) is not None:
        return _extends_own_class(seen, wanted, inferred)
    if not _is_built_in(wanted.cls) or not _is_well_known(w, value.cls):
        return None
    rules = wanted.cls.unit.rules
    if wanted.cls.name in rules.awaitables and rules.awaiting_member:
        return None if members.declared(w, value.cls, rules.awaiting_member, x.Want.CALLEE, False) else False
    return False


def _extends_own_class(value: Instance, wanted: Instance, inferred: list[TypeVariable]) -> bool | None:
    if wanted.text is not None:
        return None if value.text is None else value.text == wanted.text
    if wanted.items is not None:
        return (value.items == wanted.items == ()) or None
    return (bool(wanted.arguments) and all(_is_any(each, inferred) for each in wanted.arguments)) or None


def _is_any(types: Values, inferred: list[TypeVariable]) -> bool:
    """Whether it is a variable that the pattern infers, and that may be of any type."""
    return any(types == (each,) and each.symbol.definition.bound is None for each in inferred)


def _is_any_function(w: World, wanted: Ref, inferred: list[TypeVariable]) -> bool:
    definition = wanted.symbol.definition
    takes_any = [(each.passing, each.type) for each in definition.parameters] == [(Passing.REST, x.ANYTHING)]
    return takes_any and _is_any(calls.declared_result(w, wanted), inferred)


def _is_built_in(cls: Symbol) -> bool:
    """Whether it is a primitive, an array or a promise, which no other class is by chance."""
    rules = cls.unit.rules
    is_named = cls.name in rules.widenings or cls.name == rules.tuple_class or cls.name in rules.awaitables
    return cls.unit.is_stub and not cls.unit.is_library and is_named


def _is_built_in_value(value: Value) -> bool:
    return type(value) is Instance and _is_built_in(value.cls)


def _is_well_known(w: World, cls: Symbol) -> bool:
    """Whether all that it derives from is known. An enum's members are primitives, though it does not say which."""
    if cls.unit.is_stub and not cls.unit.is_library:
        return _is_built_in(cls)
    return cls.kind != Kind.ENUM and hierarchy.is_fully_known(w, cls)
