"""Follows a value back to the expressions behind it, as one chain of calls fills the parameters on the way.

The tracer of entry points gives a parameter what all of its callers pass. A request must keep them apart, so that
a wrapper does not join every caller to every route.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Flag, Kind, Passing
from callsite.facts.expressions import Expr
from callsite.facts.files import WRITES_BY_NAME, shared_key
from callsite.features.entrypoints.origins import contents, symbol_of
from callsite.features.requests.origins import (
    Frame,
    Origin,
    Passed,
    frames_around,
    limited,
    outside_name,
    tested_prefix,
)
from callsite.models.model import Model
from callsite.models.string_calls import FUNCTION_KEEPERS
from callsite.resolve import calls, evaluation, hierarchy, members, scopes
from callsite.resolve.memo import TooComplex
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Outside, Ref, Value, Values, is_ours, is_vague, merge
from callsite.resolve.writes import MAX_WRITING_FILES

MAX_STEPS = 4000
"""For one site."""
MAX_CALL_DEPTH = 12
_PASSED_THROUGH = (x.Narrow, x.Guard, x.Tagged)
_NAMES = (x.Name, x.Defined, x.Module, x.First, x.FirstDefined, x.Wanted, x.Extended)
_ENTERING = ("__enter__", "__aenter__")


class Tracer:
    def __init__(self, w: World, models: Sequence[Model]) -> None:
        self.w, self._models = w, models
        self.unfilled: set[Symbol] = set()
        """The functions whose parameters were needed, with no call to fill them."""
        self._holder: Symbol | None = None
        """What the site is written in."""
        self._steps = 0
        self._filled = 0
        self._open: set[object] = set()

    def start_site(self, holder: Symbol | None = None) -> None:
        self._holder = holder
        self._steps = self.w.memo.spent = 0
        self.unfilled, self._open = set(), set()

    def step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise TooComplex

    def follow(self, at: Origin) -> list[Origin]:
        """Returns all that an expression may be. That is nothing for null, and for a key which an object lacks."""
        self.step()
        expr = at.expr
        if type(expr) is x.Local:
            return self._once((at.unit, expr.slot, at.frame), at.inner(at.unit.slots[expr.slot]))
        if type(expr) is x.Union:
            return self._any_of(at, expr)
        if isinstance(expr, _PASSED_THROUGH) and tested_prefix(expr) is None:
            return self.follow(at.inner(expr.value))
        if type(expr) is x.Await:
            return [each for origin in self.follow(at.inner(expr.operand)) for each in self._awaited(origin)]
        if type(expr) is x.IfDefined:
            return self.follow(at.inner(evaluation.chosen_branch(self.w, at.unit, expr)))
        if type(expr) is x.IfBinds:
            return self.follow(at.inner(expr.otherwise))
        if type(expr) is x.Declared:
            return self._or_declared(self.follow(at.inner(expr.value)), at.inner(expr.type))
        if type(expr) is x.Member:
            return self.member(self.follow(at.inner(expr.owner)), expr.name, at)
        if isinstance(expr, _NAMES):
            return self._named(at, scopes.named(self.w, at.unit, expr, scopes.Want.VALUE))
        if type(expr) is x.ParameterValue:
            return self._passed(at, at.unit.symbol(expr.function), expr.position)
        if type(expr) is x.Self:
            return [next((frame.receiver for frame in frames_around(at.frame) if frame.receiver), at)]
        if isinstance(expr, (x.Element, x.Item, x.Index)):
            return self._picked(at, expr)
        if type(expr) is x.Call:
            return self._result(at, expr)
        return self._written(at, expr) if type(expr) is x.Written else [at]

    def _written(self, at: Origin, expr: x.Written) -> list[Origin]:
        if isinstance(expr.form, x.New):
            return [at.inner(expr.form)]
        if len(expr.form.items) == 1 and expr.value not in (x.ANYTHING, x.NOTHING):
            # It is a value that its declared type stands for.
            return self._or_declared(self.follow(at.inner(expr.form.items[0])), at.inner(expr.value))
        return [at]

    def values(self, origin: Origin) -> Values:
        return evaluation.evaluate(self.w, origin.unit, origin.expr)

    def callees(self, call: Origin) -> list[Origin]:
        """Returns what a call calls. A function of the project comes with the call in which it was made."""
        if (invocation := call.call) is None:
            return []
        found = []
        for origin in self.follow(call.inner(invocation.callee)):
            kept = origin.call and origin.call.arguments and not FUNCTION_KEEPERS.isdisjoint(self.called_names(origin))
            found += self.follow(origin.inner(origin.call.arguments[0])) if kept and origin.call else [origin]
        return found

    def called_names(self, call: Origin) -> list[str]:
        """Returns the outside names that the resolver binds a call to."""
        if (invocation := call.call) is None:
            return []
        return [name for each in calls.callees(self.w, call.unit, invocation.callee) if (name := outside_name(each))]

    def arguments(self, call: Origin) -> tuple[list[Origin], dict[str, Origin]]:
        """Returns a call's positional arguments and its keywords, which are still to be followed."""
        if (invocation := call.call) is None:
            return [], {}
        given = [call.inner(each) for each in invocation.arguments]
        count = len(given) - len(invocation.keywords)
        positional: list[Origin] = []
        keywords = dict(zip(invocation.keywords, given[count:], strict=True))
        for argument in given[:count]:
            if (forwarded := self._forwarded(argument)) is None:
                positional.append(argument)
            else:
                positional += [each.value for each in forwarded if not each.keyword]
                keywords |= {each.keyword: each.value for each in forwarded if each.keyword}
        return positional, keywords

    def _forwarded(self, argument: Origin) -> list[Passed] | None:
        """Returns what an argument such as `*args` stands for, if it passes on the rest of its function's own."""
        spread, frame = argument.expr, argument.frame
        function = frame.symbol if frame else self._holder
        if type(spread) is not x.Spread or type(spread.operand) is not x.Local or function is None:
            return None
        held: Expr = spread.operand
        while type(held) is x.Local:
            held = argument.unit.slots[held.slot]
        if function.unit is not argument.unit:
            return None
        # Such a parameter is lowered as a container of its declared type, which is all that tells it.
        inside = held.arguments if type(held) is x.Typed and type(held.name) is x.Standard else (x.Element(held),)
        passing = Passing.KEYWORD_REST if len(inside) == 2 else Passing.REST
        for index, parameter in enumerate(function.definition.parameters):
            if parameter.passing == passing and inside[-1:] == (parameter.type or x.ANYTHING,):
                if frame is not None:
                    is_unmatched = any(each.parameter is None and not each.keyword for each in frame.passed)
                    return None if is_unmatched else [each for each in frame.passed if each.parameter == index]
                if passing == Passing.REST:
                    self.unfilled.add(function)
        return None

    def enter(self, function: Origin, symbol: Symbol, call: Origin) -> Frame:
        """Returns the frame of a call of a function."""
        self.w.unit(symbol.unit.path)
        bound = function.named if type(function.named) is Ref and function.named.symbol is symbol else None
        if bound is None:
            bound = Ref(symbol, Instance(symbol.parent)) if symbol.parent.is_class else symbol.ref
        positional, keywords = self.arguments(call)
        given, names = [*positional, *keywords.values()], [""] * len(positional) + list(keywords)
        shape = x.Call(x.ANYTHING, tuple(each.expr for each in given), tuple(keywords), ())
        takers = calls.Arguments(self.w, call.unit, shape).match(bound)
        return Frame(function, symbol, call, list(map(Passed, given, names, takers)))

    def member(self, owners: list[Origin], name: str, written: Origin | None = None) -> list[Origin]:
        """Returns a member of each owner. `written` is the whole expression, for where an owner tells nothing."""
        found: list[Origin] = []
        for owner in owners:
            if (literal := owner.literal_object) is not None:
                found += self._key(owner, literal, name)
                continue
            at = owner.inner(x.Member(owner.expr, name))
            named = scopes.named(self.w, at.unit, at.expr, scopes.Want.VALUE)
            if written is not None and not any(type(each) in (Ref, Outside) for each in named):
                at, named = written, scopes.named(self.w, written.unit, written.expr, scopes.Want.VALUE)
            self._depend_on_classes(owner)
            if type(owner.expr) is x.Self:
                named = (*named, *self._overrides(named, name))
                if all(map(is_vague, named)):
                    named = self._of_subclasses(owner.unit.symbol(owner.expr.cls), name) or named
            found += self._named(at._replace(receiver=owner), named)
        if not owners and written is not None and type(written.expr) is x.Member and not self._filled:
            return [written]
        return limited(found)

    def _depend_on_classes(self, owner: Origin) -> None:
        """The owner may have been passed in from elsewhere, so that no site names this member of its class."""
        for value in self.values(owner) if owner.named is None else ():
            for each in hierarchy.ancestors(self.w, value.cls) if type(value) is Instance and is_ours(value) else ():
                if type(each) is Instance and is_ours(each):
                    self.w.unit(each.cls.unit.path)

    def _overrides(self, named: Values, name: str) -> Iterator[Value]:
        """Yields the fields and methods that subclasses have in the place of these."""
        for member in (each.symbol for each in named if type(each) is Ref):
            is_own = member.parent.is_class and not member.unit.is_stub
            for subclass in hierarchy.subclasses(self.w, member.parent) if is_own else ():
                if type(subclass) is Instance:
                    self.w.unit(subclass.cls.unit.path)
                    for own in self.w.own_members(subclass.cls, name):
                        yield Ref(own, subclass) if own.is_function else own.ref

    def _of_subclasses(self, mixin: Symbol, name: str) -> Values:
        """Returns a member that a class does not have itself, as the classes that mix it in have it."""
        subclasses = tuple(each for each in hierarchy.subclasses(self.w, mixin) if type(each) is Instance)
        return merge([members.of_values(self.w, mixin.unit, (each,), name, scopes.Want.VALUE) for each in subclasses])

    def _key(self, owner: Origin, literal: Symbol, name: str) -> list[Origin]:
        if own := self.w.own_members(literal, name):
            return self._named(owner._replace(receiver=owner), tuple(each.ref for each in own))
        for spread in literal.definition.spreads:
            if found := self.member(self.follow(owner.inner(spread)), name):
                return found
        return []

    def _once(self, key: object, at: Origin) -> list[Origin]:
        """Follows an expression, which is not known where it rests on itself."""
        if key in self._open:
            return [at.inner(x.ANYTHING)]
        self._open.add(key)
        found = self.follow(at)
        self._open.remove(key)
        return found

    def _any_of(self, at: Origin, union: x.Union) -> list[Origin]:
        """A fallback, as in `options.method || "GET"`, does not count where a caller is seen to pass a string."""
        options = union.options[:-1] if union.has_fallback else union.options
        filled = self._filled
        found = [origin for option in options for origin in self.follow(at.inner(option))]
        is_passed = self._filled > filled and bool(found) and all(x.is_text(each.expr) for each in found)
        if union.has_fallback and not is_passed:
            found.append(at.inner(union.options[-1]))
        return limited(found)

    def _awaited(self, origin: Origin) -> list[Origin]:
        expr = origin.expr
        if type(expr) is x.Typed and type(expr.name) is x.Standard and expr.arguments:
            if expr.name.name in origin.unit.rules.awaitables:
                return self.follow(origin.inner(expr.arguments[-1]))
        return [origin]

    def _or_declared(self, found: list[Origin], declared: Origin) -> list[Origin]:
        return [declared] if all(origin.expr == x.ANYTHING for origin in found) else found

    def _named(self, at: Origin, named: Values) -> list[Origin]:
        found: list[Origin] = []
        for value in named:
            if type(value) is not Ref or value.symbol.unit.is_stub:
                found.append(at._replace(named=value))
                continue
            symbol = value.symbol
            self.w.unit(symbol.unit.path)  # the resolver's own lookups ignore the text of strings
            if symbol.kind in DATA_KINDS:
                found += self._held(at, symbol) or [at._replace(named=None)]
            else:
                found.append(at._replace(named=value))
        return found or [at]

    def _held(self, at: Origin, variable: Symbol) -> list[Origin]:
        """Returns what a variable or a field is given, where it is defined and by the writes of any file."""
        frame, owner = at.frame, at.receiver
        if owner is not None and owner.literal_object is None:
            frame = self._construction(owner, variable) or owner.frame
        found = []
        for holder in (variable, *self._writes(variable)):
            if (value := holder.definition.value) is not None:
                found += self._once((holder, owner), Origin(holder.unit, value, frame))
        if variable.definition.value is None and (passed := self._declaring_parameter(variable)):
            found += self.follow(Origin(variable.unit, passed, frame))
        if (declared := variable.definition.type) is not None:
            return self._or_declared(found, Origin(variable.unit, declared))
        return found

    def _declaring_parameter(self, field: Symbol) -> Expr | None:
        """Returns the constructor's parameter of the same name, which may declare a field that nothing assigns."""
        for constructor in self._constructors(field.parent) if field.parent.is_class else ():
            names = [parameter.name for parameter in constructor.definition.parameters]
            if field.name in names and constructor.unit is field.unit:
                return x.ParameterValue(constructor.definition.index, names.index(field.name))
        return None

    def _writes(self, variable: Symbol) -> Iterator[Symbol]:
        key = shared_key(WRITES_BY_NAME, variable.name)
        if variable.parent.is_class and not variable.parent.definition.is_symbol and variable.is_nested:
            return
        if len(self.w.publishers(key)) > MAX_WRITING_FILES:
            writes = [variable.unit.symbol(index) for index in variable.unit.published.get(key, ())]
        else:
            writes = self.w.published(key, variable.unit.language.family)
        for write in writes:
            self.w.unit(write.unit.path)
            if write.kind == Kind.ASSIGNMENT and (target := write.definition.target) is not None:
                named = scopes.named(self.w, write.unit, target, scopes.Want.VALUE)
                if any(type(each) is Ref and each.symbol is variable for each in named):
                    yield write

    def _constructors(self, cls: Symbol) -> list[Symbol]:
        return [symbol for each in members.constructors(self.w, cls) if (symbol := symbol_of(each))]

    def _construction(self, instance: Origin, field: Symbol) -> Frame | None:
        """Returns the call of the constructor that made an instance, which is also the receiver in its fields."""
        if instance.call is None or not field.parent.is_class:
            return None
        for cls in filter(None, map(symbol_of, calls.callees(self.w, instance.unit, instance.call.callee))):
            for constructor in self._constructors(cls) if cls.is_class else ():
                return self.enter(Origin(cls.unit, x.ANYTHING, receiver=instance), constructor, instance)
        return Frame(Origin(field.unit, x.ANYTHING, receiver=instance), field.parent, instance)

    def _passed(self, at: Origin, function: Symbol, position: int) -> list[Origin]:
        frame = next((each for each in frames_around(at.frame) if each.symbol is function), None)
        if frame is None:
            if supplied := self._supplied(at, function, position):
                return supplied
            self.unfilled.add(function)
            return [at]
        parameter = function.definition.parameters[position]
        given = [each.value for each in frame.passed if each.parameter == position]
        if not position and function.flags & Flag.RECEIVER and frame.receiver and not given:
            return [frame.receiver]
        if parameter.passing in (Passing.REST, Passing.KEYWORD_REST):
            return [at]
        if given:
            self._filled += 1
            found = self.follow(given[0])
            if found or parameter.default is None:
                return [at._replace(frame=None) if each.expr == x.ANYTHING else each for each in found]
        if any(type(each.value.expr) is x.Spread for each in frame.passed):
            return [at._replace(frame=None)]
        self._filled += 1
        return [] if parameter.default is None else self.follow(at.inner(parameter.default))

    def _supplied(self, at: Origin, function: Symbol, position: int) -> list[Origin]:
        """Returns what a framework gives to a parameter, such as the result of a fixture."""
        found: list[Origin] = []
        for unit, expr in (each for model in self._models for each in model.supplied(self.w, function, position)):
            self.w.unit(unit.path)
            found += self._once((function, position), Origin(unit, expr))
        return limited([at if each.expr == x.ANYTHING else each for each in found])

    def _picked(self, at: Origin, expr: x.Element | x.Item | x.Index) -> list[Origin]:
        """Returns the items of a list or a table that an expression may pick."""
        position = expr.position if type(expr) is x.Item else expr.key if type(expr) is x.Index else None
        found: list[Origin] = []
        for owner in self.follow(at.inner(expr.owner)):
            if (literal := owner.literal_object) is not None and type(expr) is x.Index:
                keys = [] if isinstance(expr.key, int) else self.follow(at.inner(expr.key))
                texts = [each.expr.text if type(each.expr) is x.Literal else None for each in keys]
                names = [text for text in texts if text] if texts and all(texts) else self.w.member_names(literal)
                found += [each for name in names for each in self._key(owner, literal, name)]
            elif type(owner.expr) is x.Tuple and isinstance(position, int):
                found += [each for item in owner.expr.items[position:][:1] for each in self.follow(owner.inner(item))]
            elif items := contents(owner.expr):
                found += [each for item in items for each in self.follow(owner.inner(item))]
            elif owner.call and type(expr) is x.Item and not position:
                found.append(owner)  # the first of a call's results, where the second is an error
            else:
                found.append(at)
        return limited(found) or [at]

    def _result(self, at: Origin, call: x.Call) -> list[Origin]:
        """Returns what a function of the project returns. Any other call is an origin itself."""
        if type(call.callee) is x.Member and call.callee.name in _ENTERING:
            return self.follow(at.inner(call.callee.owner))
        if not any(_is_function(each) for each in calls.callees(self.w, at.unit, call.callee)):
            return [at]
        found: list[Origin] = []
        for callee in self.callees(at):
            function = symbol_of(callee.named)
            if function is None or function.definition.value is None or not function.is_function:
                found.append(at)
            elif (frame := self.enter(callee, function, at)).depth > MAX_CALL_DEPTH:
                found.append(at.inner(x.ANYTHING))
            else:
                returned = self._once((function, call), Origin(function.unit, function.definition.value, frame))
                found += [at if each.expr == x.ANYTHING else each for each in returned]
        return limited(found)


def _is_function(value: Value) -> bool:
    return (symbol := symbol_of(value)) is not None and symbol.is_function
