"""Reads the settings that scripts give to frameworks as they are written: strings, arrays and object literals.

A hook can use this while a file is resolved. `routes.Traced` also follows parameters and the results of calls, which
takes the finished graph, so only `Model.routes_of_calls` has it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple, TypeVar

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS
from callsite.facts.expressions import Expr, Want
from callsite.facts.files import HOLE, shared_key
from callsite.languages.typescript.registrations import REGISTRATIONS
from callsite.models.es_modules import DEFAULT, exported
from callsite.resolve import evaluation, scopes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Ref, Values, project_symbols

MAX_HOPS = 12
_T = TypeVar("_T")


class Source(NamedTuple):
    """An expression, with the file that it is written in."""

    w: World
    unit: Unit
    expr: Expr

    def at(self, expr: Expr) -> Source:
        return Source(self.w, self.unit, expr)

    def values(self) -> Values:
        return evaluation.evaluate(self.w, self.unit, self.expr)

    def named(self) -> Values:
        return scopes.named(self.w, self.unit, self.expr, Want.VALUE)

    def argument(self, position: int) -> Source:
        """Returns an argument of the call that this is. One that is not given is null."""
        given = self.expr.arguments if isinstance(self.expr, x.Call | x.New) else ()
        return self.at(given[position] if position < len(given) else x.NOTHING)

    def origins(self, hops: int = MAX_HOPS) -> Iterator[Source]:
        """Yields what it is written as, through locals, constants and imports."""
        expr = self.expr
        if not hops:
            yield self.at(x.ANYTHING)
        elif type(expr) is x.Local:
            yield from self.at(self.unit.slots[expr.slot]).origins(hops - 1)
        elif type(expr) is x.Union:
            for option in expr.options:
                yield from self.at(option).origins(hops - 1)
        elif isinstance(expr, x.Name | x.Member) and (held := self._held()) is not None:
            yield from held.origins(hops - 1)
        else:
            yield self

    def _held(self) -> Source | None:
        match self.named():
            case (Ref(symbol=symbol),) if symbol.kind in DATA_KINDS and symbol.definition.value is not None:
                return Source(self.w, symbol.unit, symbol.definition.value)
        return None

    def items(self, depth: int = MAX_HOPS) -> Iterator[Source]:
        """Yields its origins, with each array replaced by what it holds."""
        for origin in self.origins():
            expr, inner = origin.expr, None
            if type(expr) is x.Tuple:
                inner = expr.items
            elif type(expr) is x.Spread:
                inner = (expr.operand,)
            elif type(expr) is x.Element:
                inner = (expr.owner,)
            elif x.is_standard(expr, "Array"):
                inner = expr.arguments
            if inner is None:
                yield origin
            elif depth:
                yield from (item for each in inner for item in origin.at(each).items(depth - 1))

    def text(self, depth: int = MAX_HOPS) -> str | None:
        """Returns the one string that it is, if all of that is known."""
        match list(self.origins()) if depth else []:
            case [Source(expr=x.Literal(class_name="String", text=str(text)))] if HOLE not in text:
                return text
            case [Source(expr=x.Written(form=x.Tuple(items=parts))) as origin]:
                texts = [origin.at(part).text(depth - 1) for part in parts]
                return None if None in texts else "".join(filter(None, texts))
        return None

    def texts(self) -> list[str]:
        """Returns the known strings that it is, or that it lists."""
        return [text for item in self.items() if (text := item.text()) is not None]

    def entry(self, key: str) -> Source:
        """Returns what an object literal has under a key. It is null if that is not written."""
        for origin in self.origins():
            if type(origin.expr) is x.Typed and type(origin.expr.name) is x.Defined:
                for member in self.w.own_members(origin.unit.symbol(origin.expr.name.definition), key):
                    made = member.definition
                    return origin.at(x.Defined(made.index) if member.is_function else made.value or x.ANYTHING)
        return self.at(x.NOTHING)

    @property
    def is_null(self) -> bool:
        return self.expr == x.NOTHING

    @property
    def is_unknown(self) -> bool:
        """Whether it is any value at all, as an untyped array is taken to hold beside what it lists."""
        return self.expr == x.ANYTHING

    def as_key(self) -> str | Symbol | None:
        """Returns what tells it apart as a key: its text, or else the constant or the class that it names."""
        if (text := self.text()) is not None:
            return text
        match self.named():
            case (Ref(symbol=symbol),):
                return symbol
        return None

    def classes(self) -> list[Symbol]:
        """Returns the project's classes that it names or is an instance of."""
        made = (each.instance if type(each) is Class else each for each in self.values())
        return [each.cls for each in made if type(each) is Instance and each.cls.is_in_graph]


def functions_in(values: Values) -> list[Symbol]:
    return [each for each in project_symbols(values) if each.is_function]


def registrations(w: World, unit: Unit, name: str) -> list[Source]:
    """Returns the calls or the objects that the lowering has published under a name, from all files."""
    published = w.published(shared_key(REGISTRATIONS, name), unit.language.family)
    return [Source(w, each.unit, each.definition.value or x.ANYTHING) for each in published]


def configured(w: World, unit: Unit, key: str) -> Source:
    """Returns a setting of the object that a configuration file exports. It is null if that is not written.

    The object may be handed to plugins, as in `withPlugin(config)`, be spread in another, or be a function's result.
    """
    own = Source(w, unit, unit.definitions[0].value or x.NOTHING)
    if own.is_null and not exported(w, unit, DEFAULT):  # the keys of `module.exports = {...}` are exports themselves
        return next((Source(w, each.unit, _given_by(each)) for each in exported(w, unit, key)), own)
    pending = [*(Source(w, each.unit, _given_by(each)) for each in exported(w, unit, DEFAULT)), own]
    seen: set[Source] = set()
    for written in pending:
        if not (found := written.entry(key)).is_null:
            return found
        for origin in written.origins():
            if origin not in seen:
                seen.add(origin)
                pending += map(origin.at, _wrapped_by(origin))
    return own.at(x.NOTHING)


def _given_by(symbol: Symbol) -> Expr:
    return symbol.definition.value or x.NOTHING


def _wrapped_by(written: Source) -> tuple[Expr, ...]:
    match written.expr:
        case x.Call(arguments=arguments):
            return arguments
        case x.Typed(name=x.Defined(definition=index)):
            return written.unit.definitions[index].spreads
    return tuple(_given_by(each) for each in functions_in(written.values()) if each.unit is written.unit)


def remembered(w: World, key: Hashable, compute: Callable[[], _T]) -> _T | None:
    """Returns a result that the world keeps with its lookups. Inside its own computation, that is None."""
    return next(iter(w.memo.get(key, lambda: (compute(),))), None)
