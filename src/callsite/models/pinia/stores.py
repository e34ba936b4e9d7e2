"""A store has the state, the getters and the actions of its options, or else what its setup function returns."""

from __future__ import annotations

from callsite.facts.expressions import Expected, Invocation, Local, Member, Want
from callsite.models.vue import refs
from callsite.resolve import calls, evaluation, members
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import MISSING, UNKNOWN, UNKNOWNS, Instance, Outside, Ref, Value, Values, merge

DEFINITION = "pinia.StoreDefinition"
STORE = "pinia.Store"
GETTERS = Outside("pinia.Getters", is_instance=True)
"""The receiver of a getter, which is written as a function and is read as its result."""


class StoreHooks(Hooks):
    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        if called.name == "pinia.defineStore" and arguments.exprs:
            described = arguments[min(1, len(arguments.exprs) - 1)]
            return (Outside(DEFINITION, carries=True, arguments=(described,)),)
        if called.name == DEFINITION and called.arguments:
            return (Outside(STORE, is_instance=True, carries=True, arguments=called.arguments),)
        if called.name == "pinia.storeToRefs" and arguments.exprs:
            return refs.refs_of(arguments[0])
        return None

    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        if owner.name != STORE or not owner.arguments or name.startswith("$"):
            return None
        return merge([_member(w, unit, owner, described, name) for described in owner.arguments[0]])

    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        """In an action or a getter, `this` is the whole store."""
        unit, call = instance.cls.unit, _call_with_option(instance.cls)
        made = evaluation.evaluate(w, unit, call) if instance.is_self and call is not None else ()
        if not made or any(type(each) is not Outside or each.name != DEFINITION for each in made):
            return None
        return members.of_values(w, unit, calls.result(w, made, Arguments.of(w, unit)), name, Want.VALUE)

    def attribute(self, w: World, found: Ref, held: Values) -> Values | None:
        if found.receiver == GETTERS:
            return calls.result(w, held, Arguments.of(w, found.symbol.unit, UNKNOWNS)) or UNKNOWNS
        is_of_store = type(found.receiver) is Outside and found.receiver.name == STORE
        return refs.unwrapped(held) if is_of_store else None


def _call_with_option(literal: Symbol) -> Invocation | None:
    """Returns the call whose options have this object as their actions or their getters."""
    slots, expected = literal.unit.slots, literal.definition.expected
    match slots[expected.slot] if type(expected) is Local else None:
        case Member(owner=Local(slot=slot), name="actions" | "getters") if type(options := slots[slot]) is Expected:
            return options.call
    return None


def _member(w: World, unit: Unit, store: Outside, described: Value, name: str) -> Values:
    """A plugin may add to any store, so a member that none of its parts has is unknown."""

    def among(holders: Values) -> Values:
        return tuple(each for each in members.of_values(w, unit, holders, name, Want.VALUE) if each is not MISSING)

    def option(key: str) -> Values:
        is_given = (
            type(described) is not Instance or described.cls.definition.spreads or w.own_members(described.cls, key)
        )
        return evaluation.member_values(w, unit, (described,), key) if is_given else ()

    if type(described) is Ref:
        return _received(among(calls.result(w, (described,), Arguments.of(w, unit))), store) or UNKNOWNS
    if actions := among(option("actions")):
        return actions
    if getters := _received(among(option("getters")), GETTERS):
        # A getter may return a function, and then a call's arguments are not the getter's own.
        return (*getters, UNKNOWN) if calls.signatures(w, evaluation.values_of(w, getters)) else getters
    return _received(among(calls.result(w, option("state"), Arguments.of(w, unit))), store) or UNKNOWNS


def _received(found: Values, receiver: Outside) -> Values:
    return tuple(Ref(each.symbol, receiver, each.bindings) if type(each) is Ref else each for each in found)
