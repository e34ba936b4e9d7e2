"""Local variables: their scopes, and which assignments reach each read.

Locals are settled while lowering, and never reach the resolver by name. Each assignment gets a slot, and a read is
the slot (or the join of slots) that reaches it.
"""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from callsite.facts.expressions import (
    NOTHING,
    Call,
    Declared,
    Expr,
    FirstDefined,
    Guard,
    Index,
    Invocation,
    Local,
    Member,
    Name,
    Narrow,
    Union,
    union,
)
from callsite.facts.language import Rules

State = dict["Variable | Expr | str", Local]
"""What is known at one point: each `Variable`'s value, and for an expression that a test narrowed, its new value."""

_UNREACHABLE = "unreachable"
"""The key that a state has if control cannot reach it. Its value is `_NO_SLOT`."""
_NO_SLOT = Local(-1)
MAX_UNROLLED_STEPS = 8
"""How many members, calls and locals are followed from what a loop assigns back to the variable itself."""
_DERIVED_FROM: dict[type, str] = {Member: "owner", Index: "owner", Call: "callee", Narrow: "value", Guard: "value"}


class Variable:
    __slots__ = ("assigned", "declared", "ever", "fixed", "names_definition", "written_elsewhere")

    def __init__(self) -> None:
        self.assigned: list[Local] = []
        self.written_elsewhere: list[Expr] = []
        self.declared: Expr | None = None
        """The type to fall back on, where what is assigned is not known."""
        self.fixed: Local | None = None
        self.ever: Local | None = None
        self.names_definition = False


class Scope:
    __slots__ = ("container", "free", "function", "parent", "variables")

    def __init__(self, parent: Scope | None, container: int, is_function: bool) -> None:
        self.parent = parent
        self.container = container
        self.function: Scope = self if is_function or parent is None else parent.function
        self.variables: dict[str, Variable] = {}
        self.free: dict[str, Local] = {}

    def find(self, key: str) -> Variable | None:
        scope: Scope | None = self
        while scope is not None:
            if key in scope.variables:
                return scope.variables[key]
            scope = scope.parent
        return None


class Loop:
    __slots__ = ("breaks", "carried", "continues", "heads")

    def __init__(self, heads: State) -> None:
        self.heads = heads
        self.carried: dict[Variable, Local] = {}
        """For a variable that only some branches of the body assign, what the round before has left in it."""
        self.breaks: list[State] = []
        self.continues: list[State] = []


class Locals:
    """The scopes and the state of flow of one file being lowered."""

    # CPython calls methods more slowly on an object with over 30 attributes in its dictionary, as a lowering would be.
    __slots__ = (
        "_free", "_functions", "_narrows_members", "_variables", "enclosing", "local_names", "loops", "may_be_site",
        "rules", "scope", "slots", "state",
    )  # fmt: skip

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.slots: list[Expr] = []
        self.scope = Scope(None, 0, is_function=True)
        self.state: State = {}
        self.loops: list[Loop] = []
        self.may_be_site = True
        """Whether the last `name` may stand for a definition, and not for a plain local."""
        self.enclosing = 0
        """The symbol that sites belong to."""
        self.local_names: list[tuple[int, str]] = []
        """Each local that was declared, after the symbol that it is in."""
        self._narrows_members = False
        self._functions = [self.scope]
        self._variables: list[Variable] = []
        self._free: list[tuple[Scope, str, int]] = []

    def slot(self, value: Expr) -> Local:
        """Put a value in a new slot, and return the short expression that stands for it."""
        self.slots.append(value)
        return Local(len(self.slots) - 1)

    # Scopes

    def open_function(self, container: int) -> None:
        self.scope = Scope(self.scope, container, is_function=True)
        self._functions.append(self.scope)

    def open_block(self) -> None:
        self.scope = Scope(self.scope, self.scope.container, is_function=False)

    def close_block(self) -> None:
        for variable in self.scope.variables.values():
            self.state.pop(variable, None)
        self.scope = self.scope.parent or self.scope

    def declare(self, name: str, value: Expr, *, fixed: bool = False, scope: Scope | None = None) -> Variable:
        """Bind a local in the current scope. A `fixed` one keeps this type whatever is assigned to it later."""
        variables = (scope or self.scope).variables
        variable = variables.get(name) if self.rules.hoisting else None
        if variable is None:
            variable = variables[name] = Variable()
            self._variables.append(variable)
            self.local_names.append((self.enclosing, name))
        if fixed:
            variable.fixed = self.slot(value)
        else:
            self.store(variable, value)
        return variable

    def store(self, variable: Variable, value: Expr) -> None:
        if variable.fixed is None:
            if variable.declared is not None:
                value = Declared(variable.declared, value)
            self.state[variable] = slot = self.slot(value)
            variable.assigned.append(slot)
        else:
            self.state.pop(variable.fixed, None)

    def own_variable(self, name: str) -> Variable | None:
        """The local of this name that the current function has declared so far."""
        scope: Scope | None = self.scope
        function = self.scope.function
        while scope is not None and scope.function is function:
            if name in scope.variables:
                return scope.variables[name]
            scope = scope.parent
        return None

    def name(self, name: str) -> Local | Name:
        """What a name holds here. It records no site."""
        scope = self.scope
        value: Local | Name
        variable = scope.variables.get(name)
        if variable is None and scope.function is not scope:
            variable = self.own_variable(name)
        if variable is not None:
            self.may_be_site = variable.names_definition
            value = variable.fixed or self.state.get(variable) or self._ever(variable)
        elif self.rules.hoisting:
            # Its declaration may be still to come, so the slot is filled at the end.
            self.may_be_site = True
            found = scope.free.get(name)
            if found is None:
                found = scope.free[name] = self.slot(NOTHING)
                self._free.append((scope, name, found.slot))
            value = found
        elif (variable := scope.find(name)) is not None:
            self.may_be_site = variable.names_definition
            value = variable.fixed or self._ever(variable)
        else:
            self.may_be_site = True
            value = Name(name.removeprefix("<"), scope.container)
        while value in self.state:
            value = self.state[value]
        return value

    def type_name(self, name: str) -> Expr:
        """What a name means where a type is wanted. It records no site."""
        return self.name(self.type_key(name))

    def type_key(self, name: str) -> str:
        return f"<{name}" if self.rules.separate_types else name

    def _ever(self, variable: Variable) -> Local:
        if variable.ever is None:
            variable.ever = self.slot(NOTHING)
        return variable.ever

    def settle(self) -> set[int]:
        """Fill the slots that had to wait for the end of the file. Returns those that proved to be plain locals."""
        plain = set()
        for scope, name, slot in self._free:
            variable = scope.find(name)
            if variable is None:
                self.slots[slot] = Name(name.removeprefix("<"), scope.container)
            else:
                self.slots[slot] = variable.fixed or self._ever(variable)
                if not variable.names_definition:
                    plain.add(slot)
        for variable in self._variables:
            if variable.ever is not None:
                self.slots[variable.ever.slot] = variable.fixed or union(variable.assigned)
            if variable.written_elsewhere:
                # A closure may run at any time, so what it writes reaches every read.
                for slot in [local.slot for local in variable.assigned]:
                    value = union([self.slots[slot], *variable.written_elsewhere])
                    self.slots[slot] = value if variable.declared is None else Declared(variable.declared, value)
        for scope in self._functions:
            del scope.function  # it refers to itself, and would otherwise wait for the garbage collector
        return plain

    # Branches and loops. A language whose locals are all `fixed` needs these only for narrowing.

    def fork(self) -> State:
        """Returns a copy of the current state, to `resume` or `join` later."""
        return self.state.copy()

    def resume(self, state: State) -> State:
        """Go on from a fork, which is used up. Returns the state that was left."""
        left, self.state = self.state, state
        return left

    def stop(self) -> None:
        """Mark what follows as unreachable, as after a return or a throw."""
        self.state[_UNREACHABLE] = _NO_SLOT

    def join(self, others: Iterable[State]) -> None:
        """Go on from here or from any of the other states."""
        states = [state for state in (self.state, *others) if _UNREACHABLE not in state]
        if states and states.count(states[0]) == len(states):
            self.state = states[0]
        elif states:
            self.state = {}
            for key in dict.fromkeys([key for state in states for key in state]):
                values = [state.get(key) for state in states]
                if values.count(values[0]) == len(values):
                    self.state[key] = states[0][key]
                elif type(key) is Variable:
                    options = [narrowed(state[key], state) for state in states if key in state]
                    if len(options) < len(states) and self.rules.hoisting:
                        options += [self._carried(loop, key) for loop in self.loops]
                    value = union(options)
                    self.state[key] = value if type(value) is Local else self.slot(value)

    def _carried(self, loop: Loop, variable: Variable) -> Local:
        if variable not in loop.carried:
            loop.carried[variable] = self.slot(NOTHING)
        return loop.carried[variable]

    def open_loop(self) -> None:
        state = self.state
        self.state = state | {key: self.slot(narrowed(state[key], state)) for key in state if type(key) is Variable}
        self.loops.append(Loop(self.fork()))

    def jump(self, *, leaves: bool) -> None:
        """Record a `break` if `leaves` is true, and else a `continue`."""
        if self.loops:
            (self.loops[-1].breaks if leaves else self.loops[-1].continues).append(self.fork())
        self.stop()

    def close_loop(self) -> list[State]:
        """Go on from where the loop's test fails. Returns the states of its breaks, to `join`."""
        loop = self.loops.pop()
        self.join(loop.continues)
        if _UNREACHABLE not in self.state:
            for variable, carried in loop.carried.items():
                if variable in self.state:
                    self.slots[carried.slot] = self._assigned_last(self.state[variable], variable, carried)
            for key, value in self.state.items():
                if type(key) is Variable and (head := loop.heads.setdefault(key, value)) is not value:
                    last = narrowed(value, self.state)
                    second = self._after_one_round(last, head, MAX_UNROLLED_STEPS)
                    self.slots[head.slot] = union([self.slots[head.slot], last, second])
        self.state = loop.heads
        return loop.breaks

    def _assigned_last(self, value: Local, variable: Variable, carried: Local) -> Expr:
        """The assignments that a join of branches stands for, without the slot that would lead back to the join."""
        assigned, pending = set(variable.assigned), [value]
        seen = {value, carried}
        for local in pending:
            held = self.slots[local.slot]
            if local not in assigned:
                if type(held) is Narrow or type(held) is Guard:
                    held = held.value
                options = held.options if type(held) is Union else (held,)
                new = [each for each in options if type(each) is Local and each not in seen]
                seen.update(new)
                pending += new
        return union([local for local in pending if local in assigned])

    def _after_one_round(self, value: Expr, head: Local, steps: int) -> Expr:
        """What a value that is derived from a loop's variable is after the first round, or else null.

        Inference finds nothing in an expression that leads back to itself, so `node = node.next` would add no class.
        """
        if not steps:
            return NOTHING
        if type(value) is Local:
            if value.slot <= head.slot:
                return self.slots[head.slot] if value.slot == head.slot else NOTHING
            return self._after_one_round(self.slots[value.slot], head, steps - 1)
        if type(value) is Union and len(value.options) == 2:
            return union([self._after_one_round(option, head, steps - 1) for option in value.options])
        if type(value) is FirstDefined:
            options = tuple(self._after_one_round(option, head, steps - 1) for option in value.options)
            return NOTHING if NOTHING in options else FirstDefined(options)
        if (field := _DERIVED_FROM.get(type(value))) is None:
            return NOTHING
        inner = self._after_one_round(getattr(value, field), head, steps - 1)
        return NOTHING if inner is NOTHING else replace(value, **{field: inner})

    # Narrowing

    def narrow(self, subject: Expr, to: Expr, *, holds: bool = True) -> None:
        """From here on, a local or a chain of members and subscripts is known to be (or not to be) of a type."""
        self._refine(subject, Narrow(subject, to, holds))

    def guard(self, subject: Expr, call: Invocation, *, holds: bool = True) -> None:
        """From here on, a call whose first argument is `subject` is known to have been true (or false)."""
        self._refine(subject, Guard(subject, call, holds))

    def _refine(self, subject: Expr, refined: Expr) -> None:
        if isinstance(subject, (Local, Member, Name, Index)):
            self._narrows_members |= type(subject) is Member
            self.state[subject] = self.slot(refined)


def narrowed(value: Local, state: State) -> Local:
    """Returns what the tests that hold in a state have left of a value."""
    while value in state:
        value = state[value]
    return value
