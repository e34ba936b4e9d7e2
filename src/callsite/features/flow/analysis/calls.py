"""Decides what each call runs, from the things that its callee may be, and what follows when that is not known."""

from __future__ import annotations

from collections.abc import Sequence

from callsite.facts.flow import THROWN_IN, Role, Style
from callsite.features.flow.analysis import things
from callsite.features.flow.analysis.handles import is_handle
from callsite.features.flow.analysis.invocations import LOOSELY, MAX_CALL_DEPTH, PLAINLY, UNBOUND, Call, Invoker
from callsite.features.flow.analysis.libraries import Libraries
from callsite.features.flow.analysis.linked import Doubt, Linked, Stop
from callsite.features.flow.analysis.network import BLURS, GUESSED, MUTATES, OPAQUE, WHOLE_ONLY
from callsite.features.flow.analysis.program import Function, Symbol
from callsite.features.flow.analysis.registry import CARRIES
from callsite.features.flow.analysis.things import Thing


class Calls:
    def __init__(self, linked: Linked, invoker: Invoker, libraries: Libraries) -> None:
        self._linked, self._invoker, self._libraries = linked, invoker, libraries
        self._program, self._network, self._registry = linked.program, linked.network, linked.registry
        self.undecided: list[Call] = []
        """The calls that depend on things, and so may turn out to have no target."""
        self.deferred: list[Call] = []
        """Calls of methods that were taken as values, which have yet to be linked."""
        self._opened_names: set[str] = set()

    def follow(self, call: Call) -> None:
        self.undecided.append(call)
        self._network.watch(call.callee, self.on_callee, call)

    def on_callee(self, call: Call, thing: Thing) -> None:
        kind = thing.kind
        if kind == things.OUTSIDE:
            self._libraries.call(call, thing)
        elif kind in things.FUNCTIONS:
            self._run(call, thing)
        elif kind == things.CLASS:
            self.construct(call, thing.subject)
        elif kind == things.FOREIGN:
            self.open(call)
        elif kind in things.INSTANCES:
            if call.is_first(thing) and not self._invoker.run_hooks(call.again(call.callee), thing, "call"):
                self.open(call)
        elif kind == things.METHOD:
            self._call_bound_method(call, thing)
        elif kind == things.PARTIAL:
            self._call_partial(call, thing)
        elif kind == things.SETTLER:
            self._call_settler(call, thing)
        elif kind == things.PLAIN and not call.style & Style.METHOD:
            self._call_plain_value(call)

    def _call_bound_method(self, call: Call, method: Thing) -> None:
        if call.is_first(method) and call.depth < MAX_CALL_DEPTH:
            again = call.again(method.subject)
            again.name, again.style, again.depth = method.detail, Style.METHOD, call.depth + 1
            self.deferred.append(again)

    def _call_partial(self, call: Call, partial: Thing) -> None:
        if call.depth >= MAX_CALL_DEPTH:
            self._linked.lose(partial, "it is wrapped too deeply")
            self.open(call)
        elif call.is_first(partial):
            self.on_callee(call.after(partial.subject), partial.detail)

    def _call_settler(self, call: Call, settler: Thing) -> None:
        if call.is_first(settler):
            for argument in call.arguments:
                self._network.edge(argument, settler.subject)
                self._network.edge(argument, settler.subject, None, THROWN_IN, OPAQUE)

    def _call_plain_value(self, call: Call) -> None:
        self._libraries.apply(call, call.name, CARRIES, None, on_value=False)
        self._network.edge(call.callee, call.result, None, None, BLURS)
        for argument in call.arguments:
            # It may be a function that a library made around one of the project's.
            self._network.edge(argument, call.callee, None, None, BLURS | MUTATES | GUESSED, "a library may keep it")

    def _run(self, call: Call, thing: Thing) -> None:
        function: Function = thing.subject
        if function.is_decorated and call.name == function.name:
            call.wrapped = function
        if call.style & Style.NEW:
            if call.is_first(thing):
                self._invoker.invoke(call.again(call.result), function, PLAINLY, thing)
        elif thing.kind == things.FUNCTION and not self._registry.policy.receiver_is_argument:
            self._invoker.invoke(call, function, PLAINLY, thing)
        else:
            passing = {things.FUNCTION: UNBOUND, things.BOUND: PLAINLY, things.LOOSE: LOOSELY}[thing.kind]
            if call.receiver and call.is_first(thing):
                call = call.again(0)
            self._invoker.invoke(call, function, passing, thing)

    def construct(self, call: Call, owner: Symbol) -> None:
        known = len(self._linked.records)
        self._invoker.construct(call, owner)
        for inner, _ in self._linked.records[known:]:
            self.call_base(inner, owner)

    def call_base(self, call: Call, owner: Symbol) -> bool:
        """A method, or with no name a constructor, that a class can only have from a library. Tells if it has any."""
        bases = self._program.outside_bases(owner)
        for base in bases:
            name = self._registry.spelled(base.qualified_name)
            if call.style & Style.METHOD and call.name:
                self._libraries.call_named(call, f"{name}.{call.name}", None, on_value=True)
            elif "opaque" in self._registry.rule(name).shape:
                for argument in call.arguments:
                    reason = f"it enters `{name}`, and what that does with it is not described"
                    self._linked.stop(argument, Stop(Doubt(call.place, reason)))
        if bases:
            for argument in call.arguments:
                self._libraries.may_call_methods(call, owner, argument)
        return bool(bases)

    def run_method(self, call: Call, function: Function, cause: Thing | None, *, through_class: bool) -> None:
        is_unbound = through_class and function.receiver and not function.role & Role.CLASS_RECEIVER
        if is_unbound and self._registry.policy.receiver_is_argument:
            if call.is_first((function, "unbound")):
                self._invoker.invoke(call.again(0), function, UNBOUND, cause)
        else:
            self._invoker.invoke(call, function, PLAINLY, cause)
        if function.is_decorated and call.is_first((function, "decorated")):
            wrapper = call.again(0)
            if function.receiver and not is_unbound:
                wrapper.arguments = [call.receiver, *call.arguments]
                wrapper.labels = ["", *call.labels] if call.labels else ()
            wrapper.callee, wrapper.wrapped = function.value, function
            self._network.watch(function.value, self.on_callee, wrapper)

    def open(self, call: Call) -> None:
        """The call may run code that is not known."""
        if call.is_open:
            return
        call.is_open = True
        linked, name = self._linked, call.name
        linked.open_calls.append(call)
        is_method = bool(call.style & Style.METHOD)
        if is_method and call.style & Style.IMPLICIT:
            self.guess_hooks((name,), call.arguments)
            return
        is_plain = is_method and self._registry.plain_method(name) is not None
        has_namesake = (
            name in self._program.member_names or name in self._program.methods or name in linked.stored_names
        )
        if is_plain:
            self._libraries.call_plainly(call)
        self._network.add(call.result, self._network.make.foreign)
        if is_plain and not has_namesake and name not in self._registry.writing_methods:
            return
        shown = f"`{name}`" if name else "a call"
        doubt = Doubt(call.place, f"it enters {shown}, whose targets are not all known")
        for argument in call.arguments:
            linked.stop(argument, Stop(doubt))
            self._network.watch(argument, self._give_away, call)
        linked.stop(call.receiver, Stop(doubt, None, is_plain))
        if not is_plain:
            self._network.edge(call.receiver, call.result, None, None, BLURS | OPAQUE | WHOLE_ONLY)
            linked.shared[call.result] = Doubt(call.place, f"it is stored in the result of {shown}, which is not known")
        if is_method and name not in self._opened_names:
            self._opened_names.add(name)
            for method in self._program.methods.get(name, ()):
                linked.lose_function(method, f"an undecided call of `{name}` may be its caller")

    def _give_away(self, call: Call, thing: Thing) -> None:
        core = thing.core
        self._linked.lose(core, "it is given to a call whose targets are not all known")
        if is_handle(core) and core.detail.startswith("ENV"):
            data = self._linked.node(call.caller)
            self._libraries.handles.consume(core, call.caller, call.at, call.name, data)
            self._linked.stop(data, Stop(Doubt(call.place, "it enters a call whose targets are not all known")))

    def guess_hooks(self, names: Sequence[str], arguments: Sequence[int]) -> None:
        """The receiver is not known, so the arguments may reach any method of these names."""
        for name in names:
            if name in self._program.methods:
                for argument in arguments:
                    reason = f"it may be given to a `{name}` of the project"
                    self._network.edge(argument, self._linked.inputs_named(name), None, None, BLURS | GUESSED, reason)

    def settle_plain(self) -> None:
        """Links the methods that can only be the language's own, so that their callbacks have a caller."""
        for call in self.undecided:
            is_method = call.style & Style.METHOD and not call.style & Style.IMPLICIT
            if is_method and not self._network.things[call.receiver] and self._registry.plain_method(call.name):
                if not self._may_be_more(call.name):
                    self._libraries.call_plainly(call)

    def settle(self) -> None:
        """Decides the calls that no thing has come to. Their receivers are strings, numbers or bare containers."""
        undecided, self.undecided = self.undecided, []
        for call in undecided:
            if call.is_open or (call.style & Style.IMPLICIT and call.style & Style.METHOD):
                continue
            is_method = bool(call.style & Style.METHOD)
            is_plain = is_method and self._registry.plain_method(call.name) is not None
            if call.done:
                if (
                    is_plain
                    and call.is_unbound
                    and not any(isinstance(key, tuple) and key[1] is None for key in call.done)
                ):
                    self._libraries.call_plainly(self._guessed(call))
            elif is_method and (is_plain or not self._may_be_more(call.name)):
                self._libraries.call_plainly(call)
            else:
                self.open(call)

    def _may_be_more(self, name: str) -> bool:
        program = self._program
        return any(
            name in names
            for names in (
                program.member_names,
                program.methods,
                self._linked.stored_names,
                self._registry.writing_methods,
            )
        )

    def _guessed(self, call: Call) -> Call:
        """The same call, for the case that its receiver is a string or a container after all."""
        reason = f"the receiver of `{call.name}` may be a string or a container"
        nodes = [self._linked.node(call.caller) for _ in range(len(call.arguments) + 1)]
        for source, node in zip((call.receiver, *call.arguments), nodes, strict=True):
            self._network.edge(source, node, None, None, GUESSED | OPAQUE, reason)
        guessed = call.again(nodes[0])
        guessed.arguments = nodes[1:]
        return guessed
