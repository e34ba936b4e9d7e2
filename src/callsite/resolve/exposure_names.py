"""What is known of a name that the program computes: a pattern, with `HOLE` for each part that is not known."""

from __future__ import annotations

import re
from itertools import product

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, WRITES_BY_NAME, shared_key
from callsite.languages.reflection import Reflection
from callsite.resolve import evaluation, scopes
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Ref

MAX_HOPS = 6
MAX_PATTERNS = 32
ANY = (HOLE,)
_PLACEHOLDER = re.compile(r"%(?:\(\w*\)|\d+\$)?[-+ #0-9.*,]*[A-Za-z]|%?\{[^{}]*\}")
_HOLES = re.compile(f"{HOLE}+")


class Patterns:
    def __init__(self, w: World, reflection: Reflection) -> None:
        self._w, self._reflection = w, reflection

    def of(self, unit: Unit, name: Expr, hops: int = MAX_HOPS) -> tuple[str, ...]:
        """Returns a pattern for each string that the expression may be."""
        found = dict.fromkeys(_HOLES.sub(HOLE, each) for each in self._of(unit, name, hops - 1)) if hops else ANY
        return tuple(found) if 0 < len(found) <= MAX_PATTERNS else ANY

    def _of(self, unit: Unit, name: Expr, hops: int) -> tuple[str, ...]:
        if type(name) is x.Literal:
            return (name.text or HOLE,)
        if type(name) is x.Local:
            return self.of(unit, unit.slots[name.slot], hops)
        if type(name) is x.Union:
            return tuple(each for option in name.options for each in self.of(unit, option, hops))
        if type(name) is x.Written and type(name.form) is x.Tuple:
            return self._joined(unit, name.form.items, hops)
        if type(name) is x.Narrow or type(name) is x.Guard or type(name) is x.Declared:
            return self.of(unit, name.value, hops)
        if type(name) is x.IfDefined:
            return self.of(unit, evaluation.chosen_branch(self._w, unit, name), hops + 1)
        if type(name) is x.Element:
            return self._items(unit, name.owner, hops)
        if type(name) is x.Name:
            constant = self._constant(unit, name)
            return self.of(*constant, hops) if constant else ANY
        if type(name) is x.Call and type(name.callee) is x.Member:
            return self._built(unit, name.callee, name.arguments, hops)
        return ANY

    def _built(self, unit: Unit, method: x.Member, arguments: tuple[Expr, ...], hops: int) -> tuple[str, ...]:
        if method.name in self._reflection.concatenations:
            return self._joined(unit, (method.owner, *arguments), hops)
        if method.name in self._reflection.formatters:
            filled = (_PLACEHOLDER.sub(HOLE, each) for each in self.of(unit, method.owner, hops))
            return tuple(HOLE if re.search("[%{]", each) else each for each in filled)
        return ANY

    def _joined(self, unit: Unit, parts: tuple[Expr, ...], hops: int) -> tuple[str, ...]:
        """A string that is put together always keeps a hole, since no literal spells the whole of it."""
        options = [self.of(unit, part, hops) for part in parts]
        choices = [each if len(each) == 1 else ANY for each in options]
        return tuple("".join(each) + HOLE * (HOLE not in "".join(each)) for each in product(*choices))

    def _items(self, unit: Unit, container: Expr, hops: int) -> tuple[str, ...]:
        """Only a tuple counts: anything may have been added to a list."""
        if type(container) is x.Local and hops:
            return self._items(unit, unit.slots[container.slot], hops - 1)
        if type(container) is x.Name and hops and (constant := self._constant(unit, container)):
            return self._items(*constant, hops - 1)
        if type(container) is x.Tuple:
            return self.of(unit, x.Union(container.items), hops)
        if x.is_standard(container, unit.rules.tuple_class or "") and container.arguments:
            return self.of(unit, container.arguments[0], hops)
        return ANY

    def _constant(self, unit: Unit, name: x.Name) -> tuple[Unit, Expr] | None:
        if self._w.publishers(shared_key(WRITES_BY_NAME, name.name)):
            return None  # other code may assign it
        match scopes.named(self._w, unit, name, scopes.Want.VALUE):
            case (Ref(symbol=symbol),) if symbol.definition.value is not None and not symbol.is_function:
                return symbol.unit, symbol.definition.value
        return None
