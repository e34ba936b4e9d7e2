"""Builds a flow form as a lowering walks a file: it keeps the scopes, and joins locals where control flow meets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from callsite.facts import flow
from callsite.facts.definitions import Passing
from callsite.facts.flow import CLEAN, COPY, FlowForm, Operation, Routine


@dataclass(slots=True, eq=False)
class Variable:
    name: str
    frame: Frame
    assignments: list[int] = field(default_factory=list)
    imported: bool = False
    """An import binds it too, so that a read is also whatever its site binds to."""


Locals = dict[Variable, int]


@dataclass(slots=True, eq=False)
class Scope:
    parent: Scope | None
    frame: Frame
    names: dict[str, Variable] = field(default_factory=dict)
    shared: bool = False
    """Other files can reach its variables."""
    hidden: bool = False
    """The functions inside it do not see it, as with a class in Python."""
    continues: bool = False
    """It is the rest of its parent's block, from a declaration on."""


@dataclass(slots=True)
class Exit:
    """A statement that `break` or `continue` can leave, and the locals at each that does."""

    label: str | None
    is_loop: bool
    takes_bare_break: bool = True
    breaks: list[Locals] = field(default_factory=list)
    continues: list[Locals] = field(default_factory=list)
    values: list[int] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Frame:
    """A routine while it is being lowered."""

    index: int
    parent: Frame | None
    seen: Locals
    """The enclosing routine's locals where this one is made."""
    since: int
    """The first operation of the enclosing routine that can run after this one is made."""
    locals: Locals = field(default_factory=dict)
    is_live: bool = True
    exits: list[Exit] = field(default_factory=list)
    loop_start: int = 0
    parameters: list[tuple[str, int, int]] = field(default_factory=list)
    receiver: int = CLEAN
    returned: int = CLEAN
    raised: int = CLEAN
    yielded: int = CLEAN
    jumps: bool = False
    """It has a `goto`, so the order of its statements proves nothing."""


class Builder:
    """The form of one file, so far."""

    def __init__(self) -> None:
        self.operations: list[Operation] = [(COPY, 0, 0, [])]
        self.regions: list[tuple[int, int]] = []
        self.region = 0
        self.frame = Frame(0, None, {}, 0)
        self._open_frame()
        self.routines = [Routine("", 0, 0, 0, 0, 0, CLEAN, [], self.frame.returned, self.frame.raised, CLEAN)]
        self.scope = self.top = Scope(None, self.frame, shared=True)
        self.embedded: list[str] = []
        self.gap: str | None = None
        self._variables: list[Variable] = []
        self._shared: list[Variable] = []
        self._history: list[tuple[Variable, int]] = []
        self._unbound: list[tuple[int, str | None, Scope]] = []
        self._ever: dict[Variable, int] = {}

    # Values

    def emit(self, tag: int, at: int, *operands: object) -> int:
        self.operations.append((tag, self.region, at, *operands))
        return len(self.operations) - 1

    def join(self, values: Iterable[int]) -> int:
        distinct = [value for value in dict.fromkeys(values) if value]
        return self.emit(COPY, 0, distinct) if len(distinct) > 1 else distinct[0] if distinct else CLEAN

    def widen(self, copy: int, value: int) -> None:
        """Adds one more source to a copy."""
        if value and value != copy:
            self.operations[copy][3].append(value)

    def derive(self, at: int, values: Iterable[int], operator: str = "") -> int:
        sources = [value for value in values if value]
        return self.emit(flow.DERIVE, at, sources, operator) if sources else CLEAN

    def load(self, at: int, owner: int, key: str, computed: int = CLEAN, share: int = flow.Share.FULL) -> int:
        # After a syntax error, the parser may supply a name that has no text.
        return self.emit(flow.LOAD, at, owner, key or flow.ANY_ITEM, computed, share)

    def store(self, at: int, owner: int, key: str | None, value: int, computed: int = CLEAN) -> None:
        self.emit(flow.STORE, at, owner, flow.ANY_ITEM if key == "" else key, computed, value)

    def build(self, parts: Iterable[tuple[str | None, str | None, int]]) -> int:
        return self.emit(flow.BUILD, 0, [part for part in parts if part[2]])

    def call(
        self, at: int, style: int, name: str, target: int, arguments: Sequence[int] = (), labels: Sequence[str] = ()
    ) -> int:
        if style & flow.Style.METHOD and not (name or style & flow.Style.SUPER):
            name = "<missing>"
        return self.emit(flow.CALL, at, style, name, target, tuple(arguments), tuple(labels) if any(labels) else None)

    # Variables

    def declare(self, name: str, scope: Scope | None = None) -> Variable:
        """The variable of this name in a scope, which is made if it is not there yet."""
        scope = scope or self.scope
        variable = scope.names.get(name)
        if variable is None:
            variable = scope.names[name] = Variable(name, scope.frame)
            self._variables.append(variable)
            if scope.shared:
                self._shared.append(variable)
        return variable

    def shadow(self, name: str) -> Variable:
        """A new variable that only the code after it can see."""
        if not self.scope.shared:
            self.scope = Scope(self.scope, self.frame, continues=True)
        return self.declare(name)

    def in_this_block(self, name: str) -> Variable | None:
        scope = self.scope
        while name not in scope.names and scope.continues and scope.parent:
            scope = scope.parent
        return scope.names.get(name)

    def define(self, variable: Variable, at: int, value: int) -> int:
        copy = self.emit(COPY, at, [value] if value else [])
        variable.assignments.append(copy)
        self.frame.locals[variable] = copy
        self._history.append((variable, copy))
        return copy

    def assign(self, name: str, at: int, value: int, scope: Scope | None = None) -> None:
        """Assigns to a variable that was declared elsewhere."""
        variable = self._own(name, scope or self.scope)
        if variable:
            self.define(variable, at, value)
        else:
            self._unbound.append((self.emit(flow.ASSIGN, at, name, value), name, scope or self.scope))

    def read(self, name: str, at: int, scope: Scope | None = None) -> int:
        variable = self._own(name, scope or self.scope)
        if variable is None:
            value = self.emit(flow.NAME, at, name, [])
            self._unbound.append((value, name, scope or self.scope))
            return value
        value = self.frame.locals.get(variable) or self._any_assignment(variable)
        return self.emit(flow.NAME, at, name, [value]) if variable.imported else value

    def address(self, name: str, at: int) -> int:
        """A variable, as it is now and as later assignments leave it."""
        variable = self._own(name, self.scope)
        return self._any_assignment(variable) if variable else self.read(name, at)

    def everything(self) -> int:
        """All variables in sight, as `eval` sees them."""
        value = self.emit(COPY, 0, [])
        self._unbound.append((value, None, self.scope))
        return value

    def is_declared(self, name: str) -> bool:
        return self._visible(name, self.scope) is not None

    @contextmanager
    def block(self, *, shared: bool = False, hidden: bool = False) -> Iterator[None]:
        outer = self.scope
        self.scope = Scope(outer, self.frame, shared=shared, hidden=hidden)
        yield
        self.scope = outer

    def _own(self, name: str, scope: Scope | None) -> Variable | None:
        while scope and scope.frame is self.frame:
            if name in scope.names:
                return scope.names[name]
            scope = scope.parent
        return None

    def _visible(self, name: str, scope: Scope) -> Variable | None:
        return next((outer.names[name] for outer in _in_sight(scope) if name in outer.names), None)

    def _any_assignment(self, variable: Variable) -> int:
        if variable not in self._ever:
            self._ever[variable] = self.emit(COPY, 0, [])
        return self._ever[variable]

    # Control flow

    def fork(self) -> Locals:
        return self.frame.locals.copy()

    def resume(self, state: Locals) -> None:
        self.frame.locals, self.frame.is_live = state.copy(), True

    def reached(self) -> list[Locals]:
        """The locals here, or nothing if control cannot get here."""
        return [self.frame.locals] if self.frame.is_live else []

    def merge(self, states: Sequence[Locals]) -> None:
        self.frame.is_live = bool(states)
        merged = (states[0] if states else self.frame.locals).copy()
        for variable in dict.fromkeys(key for state in states[1:] for key in _differing(states[0], state)):
            # One that is unassigned on this way through a loop may still hold what an earlier round gave it.
            earlier = self._any_assignment(variable) if self.frame.loop_start else CLEAN
            merged[variable] = self.join([state.get(variable, earlier) for state in states])
        self.frame.locals = merged

    def either(self, branches: Iterable[Callable[[], int | None]], *, exhaustive: bool = True) -> int:
        """Runs each branch from the state here, and joins their states and their values."""
        start, values = self.fork(), []
        ends = [] if exhaustive else [start]
        for branch in branches:
            self.resume(start)
            values.append(branch() or CLEAN)
            ends += self.reached()
        self.merge(ends)
        return self.join(values)

    @contextmanager
    def breakable(self, label: str | None = None, *, takes_bare_break: bool = True) -> Iterator[Exit]:
        leaving = Exit(label, False, takes_bare_break)
        self.frame.exits.append(leaving)
        yield leaving
        self.frame.exits.pop()
        self.merge(self.reached() + leaving.breaks)

    def loop(
        self,
        test: Callable[[], object],
        body: Callable[[], object],
        *,
        step: Callable[[], object] | None = None,
        otherwise: Callable[[], object] | None = None,
        label: str | None = None,
        endless: bool = False,
    ) -> int:
        """Repeats `test`, `body` and `step`. It ends after a test, and then runs `otherwise`, or at a `break`."""
        frame, outer_start = self.frame, self.frame.loop_start
        frame.loop_start = outer_start or len(self.operations)
        heads = {variable: self.emit(COPY, 0, [value]) for variable, value in frame.locals.items()}
        self.resume(heads)
        test()
        finished = self.fork()
        leaving = Exit(label, True)
        frame.exits.append(leaving)
        body()
        frame.exits.pop()
        self.merge(self.reached() + leaving.continues)
        if step:
            step()
        if frame.is_live:
            for variable, value in frame.locals.items():
                if variable in heads:
                    self.widen(heads[variable], value)
                else:
                    finished.setdefault(variable, value)
        frame.loop_start = outer_start
        self.merge([] if endless else [finished])
        if otherwise:
            otherwise()
        self.merge(self.reached() + leaving.breaks)
        return self.join(leaving.values)

    def leave(self, label: str | None = None, *, again: bool = False, value: int = CLEAN) -> None:
        """A `break` or, with `again`, a `continue`."""
        for leaving in reversed(self.frame.exits):
            if leaving.label == label if label else (leaving.is_loop if again else leaving.takes_bare_break):
                (leaving.continues if again else leaving.breaks).append(self.fork())
                leaving.values.append(value)
                self.frame.is_live = False
                return
        self.frame.jumps = True

    def give_back(self, at: int, value: int) -> None:
        self.may_give_back(at, value)
        self.frame.is_live = False

    def may_give_back(self, at: int, value: int) -> None:
        if value:
            self.widen(self.frame.returned, self.emit(COPY, at, [value]))

    def produce(self, at: int, value: int) -> int:
        """A `yield`. Its value is what the generator is sent."""
        frame = self.frame
        if not frame.yielded:
            frame.yielded = self.build(())
            self.widen(frame.returned, frame.yielded)
        self.store(at, frame.yielded, flow.ANY_ITEM, value)
        self.may_throw(at, self.load(0, frame.yielded, flow.THROWN_IN))
        return self.load(at, frame.yielded, flow.SENT_IN)

    def throw(self, at: int, value: int) -> None:
        self.may_throw(at, value)
        self.frame.is_live = False

    def may_throw(self, at: int, value: int) -> None:
        if value:
            self.widen(self.regions[self.region][1], self.emit(COPY, at, [value]))

    def attempt(
        self,
        body: Callable[[], object],
        handlers: Sequence[Callable[[int], object]],
        *,
        catches_all: bool,
        otherwise: Callable[[], object] | None = None,
        final: Callable[[], object] | None = None,
    ) -> None:
        """A `try`. Each handler is given what was thrown, and sees every value that a local had in the body."""
        start, mark, outer = self.fork(), len(self._history), self.region
        pending = [(states, len(states)) for exit in self.frame.exits for states in (exit.breaks, exit.continues)]
        caught = self.emit(COPY, 0, [])
        self._enter_region(caught)
        body()
        self.region = outer
        if not catches_all:
            self.widen(self.regions[outer][1], caught)
        failed = self._at_any_moment(start, mark)
        if otherwise:
            otherwise()
        ends = self.reached()
        for handler in handlers:
            self.resume(failed)
            handler(caught)
            ends += self.reached()
        self.merge(ends)
        if final:
            jumps = [state for states, known in pending for state in states[known:]]
            self._finally(final, self._at_any_moment(start, mark), jumps)

    def _finally(self, final: Callable[[], object], interrupted: Locals, jumps: list[Locals]) -> None:
        """It sees the values of every way in, but each way out keeps its own, except for what it assigns."""
        normal, was_live, mark = self.fork(), self.frame.is_live, len(self._history)
        self.resume(interrupted)
        final()
        after = self.frame.locals
        assigned = {variable: after[variable] for variable, _ in self._history[mark:] if variable in after}
        for state in (normal, *jumps):
            state.update(assigned)
        self.frame.locals, self.frame.is_live = normal, was_live and self.frame.is_live

    def _at_any_moment(self, start: Locals, mark: int) -> Locals:
        values: dict[Variable, list[int]] = {}
        for variable, copy in self._history[mark:]:
            if variable.frame is self.frame:
                if variable not in values:
                    earlier = self._any_assignment(variable) if self.frame.loop_start else CLEAN
                    values[variable] = [start.get(variable, earlier)]
                values[variable].append(copy)
        return start | {variable: self.join(options) for variable, options in values.items()}

    # Routines

    def routine(
        self, name: str, span: tuple[int, int, int], body: Callable[[], object], role: int = 0, *, hoisted: bool = False
    ) -> int:
        """Lowers a function, whose `span` is the places of its name, start and end, and gives its value."""
        outer, outer_scope, outer_region = self.frame, self.scope, self.region
        since = 0 if hoisted else outer.loop_start or len(self.operations)
        frame = self.frame = Frame(len(self.routines), outer, outer.locals.copy(), since)
        self.routines.append(self.routines[0])
        self._open_frame()
        self.scope = Scope(outer_scope, frame)
        body()
        self.frame, self.scope, self.region = outer, outer_scope, outer_region
        value = self.emit(flow.ROUTINE, span[0], frame.index)
        inputs = (frame.receiver, frame.parameters)
        self.routines[frame.index] = Routine(
            name, *span, outer.index, role, *inputs, frame.returned, frame.raised, value
        )
        return value

    def decorated(self, function: int, value: int) -> None:
        index = self.operations[function][3]
        self.routines[index] = self.routines[index]._replace(value=value)

    def parameter(self, name: str, at: int, passing: int = Passing.POSITION) -> int:
        value = self.emit(flow.INPUT, at)
        self.frame.parameters.append((name, passing, value))
        return value

    def receiver(self, name: str, at: int) -> None:
        self.frame.receiver = self.emit(flow.INPUT, at)
        self.define(self.declare(name), 0, self.frame.receiver)

    def _open_frame(self) -> None:
        self._enter_region(len(self.operations))
        self.frame.raised = self.emit(COPY, 0, [])
        self.frame.returned = self.emit(COPY, 0, [])

    def _enter_region(self, handler: int) -> None:
        self.region = len(self.regions)
        self.regions.append((self.frame.index, handler))

    # The end of the file

    def finish(self, gap: str | None) -> FlowForm:
        """Binds the names that were not the routine's own, now that all declarations are known."""
        written: dict[Variable, list[int]] = {}
        for index, name, scope in self._unbound:
            if name is None:
                for variable in (each for outer in _in_sight(scope) for each in outer.names.values()):
                    self.operations[index][3].extend(variable.assignments)
            elif found := self._visible(name, scope):
                self._bind(index, found, scope.frame, written)
        for variable, ever in self._ever.items():
            self.operations[ever][3].extend(variable.assignments)
        for variable in self._variables:
            others = written.get(variable, []) + (variable.assignments if variable.frame.jumps else [])
            if not others:
                continue
            for copy in variable.assignments:
                self.operations[copy][3].extend(other for other in others if other != copy)
        shared = [(variable.name, variable.assignments) for variable in self._shared if variable.assignments]
        return FlowForm(self.operations, self.regions, self.routines, shared, self.embedded, gap or self.gap)

    def _bind(self, index: int, variable: Variable, frame: Frame, written: dict[Variable, list[int]]) -> None:
        tag, region, at, _, operand = self.operations[index]
        if tag == flow.ASSIGN:
            self.operations[index] = (COPY, region, at, [operand] if operand else [])
            written.setdefault(variable, []).append(index)
            if not variable.assignments:
                variable.assignments.append(index)
        elif variable.imported or (variable.frame is frame and variable in self._shared):
            operand.extend(variable.assignments)
        else:
            self.operations[index] = (COPY, region, 0, _captured(variable, frame))


def _in_sight(scope: Scope) -> Iterator[Scope]:
    outer: Scope | None = scope
    while outer:
        if outer is scope or not outer.hidden:
            yield outer
        outer = outer.parent


def _differing(first: Locals, second: Locals) -> list[Variable]:
    changed = [variable for variable, value in second.items() if first.get(variable) != value]
    return changed + [variable for variable in first if variable not in second]


def _captured(variable: Variable, frame: Frame) -> list[int]:
    """What a closure can see of a variable: its value when the closure was made, and all later ones."""
    while frame.parent and frame.parent is not variable.frame:
        frame = frame.parent
    if variable not in frame.seen:
        return list(variable.assignments)
    return [frame.seen[variable], *(copy for copy in variable.assignments if copy >= frame.since)]
