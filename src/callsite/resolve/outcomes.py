"""What a site is bound to, and the collecting of candidates that leads there."""

from __future__ import annotations

from typing import TypeAlias, final

from msgspec import Struct

from callsite.facts.locating import InFile
from callsite.resolve import declarations, hierarchy
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import FROM_CALLERS, UNKNOWN, CallerArgument, Instance, Ref, Unknown, Value
from callsite.schema.vocabulary import OpenReason, RelationKind

OutsideName: TypeAlias = str
Target: TypeAlias = Symbol | OutsideName | InFile
Targets: TypeAlias = dict[Target, RelationKind]
"""Each target, with the kind of relation that the site has to it."""


@final
class Exact(Struct):
    """Scopes, imports or types leave one target. An import may name several, and a plain local none."""

    targets: Targets


@final
class Overloaded(Struct):
    """There are several targets, or the known ones may not be all. The site needs no second look."""

    targets: Targets


@final
class Open(Struct):
    """The site is undecided. `targets` are those that are known all the same."""

    targets: Targets
    reason: OpenReason


Binding: TypeAlias = Exact | Overloaded | Open


class Candidates:
    """The targets and the doubts that have been found for one site so far."""

    __slots__ = ("doubt", "may_lack_some", "needs_late_pass", "targets")

    def __init__(self) -> None:
        self.targets: Targets = {}
        self.doubt: OpenReason | None = None
        self.may_lack_some = False
        """Whether the targets may not be all, in a way that no second look would mend."""
        self.needs_late_pass = False
        """Whether what callers pass may add targets."""

    def add(self, symbol: Symbol, kind: RelationKind) -> None:
        unit = symbol.unit
        if declarations.is_outside(symbol):
            self.targets[symbol.outside_name] = kind
        elif symbol.definition.is_symbol:
            self.targets[symbol.workspace_key if unit.is_in_workspace else symbol] = kind
        elif symbol.definition.implied_by is not None:
            self.add(unit.symbol(symbol.definition.implied_by), kind)
        elif unit.is_in_workspace:
            self.suspect(UNKNOWN)  # it is only a type, and what has that type may be in either repository

    def add_reached(self, w: World, found: Ref, kind: RelationKind) -> None:
        """A standard class's member goes by the name of the class that it was used on: `dict.get`."""
        symbol, receiver = found.symbol, found.receiver
        if declarations.is_outside(symbol) and type(receiver) is Instance:
            for each in (receiver,) if declarations.is_outside(receiver.cls) else hierarchy.ancestors(w, receiver.cls):
                if type(each) is Instance and declarations.is_outside(each.cls):
                    if each is receiver or hierarchy.as_ancestor(w, each, symbol.parent):
                        self.targets[f"{each.cls.outside_name}.{symbol.name}"] = kind
                        return
        self.add(symbol, kind)

    def suspect(self, value: Value, usual_reason: OpenReason = UNKNOWN.reason) -> None:
        """Takes note of a value that leaves the site open. `usual_reason` is for one with no reason of its own."""
        if type(value) is CallerArgument or value is FROM_CALLERS:
            self.doubt, self.needs_late_pass = FROM_CALLERS.reason, True
        elif self.doubt is None:
            self.doubt = value.reason if type(value) is Unknown and value is not UNKNOWN else usual_reason

    def binding(self, *, may_name_several: bool = False) -> Binding:
        if self.doubt is not None:
            return Open(self.targets, self.doubt)
        if self.may_lack_some or (len(self.targets) > 1 and not may_name_several):
            return Overloaded(self.targets)
        return Exact(self.targets)


class CallCandidates(Candidates):
    """Those of a call, with what else is learned on the way to them."""

    __slots__ = ("carriers", "passes_receiver", "runs")

    def __init__(self) -> None:
        Candidates.__init__(self)
        self.carriers: list[Symbol] = []
        """The variables or fields that the call goes through."""
        self.runs: list[Ref] = []
        """The project's functions and constructors that take the call's arguments."""
        self.passes_receiver = False
        """Whether the receiver is given as the first argument."""
