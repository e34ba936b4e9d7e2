"""Calls that leave the project: each does what the registry says of its name, and one that it lacks may do anything."""

from __future__ import annotations

from callsite.facts.flow import ANY_ITEM, ANY_KEY, CALL, TEST_OPERATOR, THROWN_IN, item
from callsite.features.flow.analysis import things
from callsite.features.flow.analysis.handles import ENVIRONMENT, FILE, PATH, READER, WRITER, Handles, is_handle
from callsite.features.flow.analysis.invocations import LOOSELY, MAX_CALL_DEPTH, PLAINLY, Call, Invoker
from callsite.features.flow.analysis.linked import Doubt, Linked, Stop
from callsite.features.flow.analysis.network import BLURS, GUESSED, OPAQUE, PARTS_ONLY, WHOLE_ONLY
from callsite.features.flow.analysis.program import Symbol
from callsite.features.flow.analysis.registry import CARRIES, OWN, VALUE, Rule
from callsite.features.flow.analysis.shapes import SHAPES, Use
from callsite.features.flow.analysis.things import Thing

_BLENDING = frozenset({"text", "parses", "carries", "blends", "outputs"})
_ITERATING = frozenset({"copies", "joins", "pairs", "entries", "counts", "picks", "each", "maps", "folds", "extends"})
_FEEDING = frozenset({"each", "maps", "folds", "continues", "rescues", "settles", "serves"})
"""The shapes that say themselves what their callbacks get."""


class Libraries:
    def __init__(self, linked: Linked, invoker: Invoker) -> None:
        self._linked, self._invoker = linked, invoker
        self._program, self._network, self._registry = linked.program, linked.network, linked.registry
        self.handles = Handles(linked)
        self.callbacks: list[Call] = []
        """The calls that libraries make, which have yet to be linked."""
        self._callees: dict[Use, int] = {}

    def thing(self, name: str) -> Thing:
        """What an outside name stands for."""
        if name in self._registry.values:
            return self.handles.handle(*self._registry.values[name])
        return self._network.make.of(things.OUTSIDE, name)

    def member(self, owner: Thing, name: str) -> Thing:
        """Below the names that the registry tells apart, a member is as good as its owner."""
        dotted = self._registry.spelled(f"{owner.subject}.{name}")
        if dotted in self._registry.values or (owner.detail is None and self._registry.knows(dotted)):
            return self.thing(dotted)
        return owner

    def call(self, call: Call, callee: Thing) -> None:
        rule = self._registry.rule(callee.subject)
        self.apply(call, callee.subject, rule, callee.detail or None, on_value=False)
        if callee.detail == "" and call.callee:
            self._network.edge(call.callee, call.result, None, None, BLURS | WHOLE_ONLY)

    def call_member(self, call: Call, owner: Thing) -> None:
        name = self._registry.spelled(f"{owner.subject}.{call.name}" if call.name else owner.subject)
        self.call_named(call, name, owner.detail or None, on_value=owner.detail is not None)

    def call_named(self, call: Call, name: str, resource: str | None, *, on_value: bool) -> None:
        rule = self._registry.rule(name)
        is_quiet = not (rule.reads or rule.writes or rule.channel or rule.gives or "opaque" in rule.shape)
        if on_value and is_quiet and not self._registry.exact(name):
            rule = self._registry.plain_method(call.name) or CARRIES
        self.apply(call, name, rule, resource, on_value=on_value)

    def call_plainly(self, call: Call) -> None:
        """A method of a string, a container, or what a described library made."""
        self.call_named(call, f"{VALUE}.{call.name}", None, on_value=True)

    def call_by_class(self, call: Call, name: str) -> None:
        """A method of an outside class, whose receiver may have turned out to be a handle, or may not."""
        owner, found = name.rpartition(".")[0], self._network.things[call.receiver] or []
        is_foreign = self._network.make.foreign in found
        if call.done and not is_foreign:
            return
        handle, kind = self._registry.classes.get(owner) or ("", "")
        if not handle:
            if not any(thing.kind == things.OUTSIDE and thing.subject[0] == "<" for thing in found):
                self.call_named(call, name, None, on_value=True)
        elif kind or handle not in (READER, WRITER, FILE):
            self.call_member(call, self.handles.handle(handle, kind))
        else:
            self.call_plainly(call)  # it is a buffer
        if is_foreign and handle in (WRITER, FILE):
            for argument in call.arguments:
                self._linked.stop(
                    argument, Stop(Doubt(call.place, f"`{call.name}` writes it to something that is not known"))
                )

    def part(self, site: Call, owner: Thing, key: str, computed: int, node: int) -> None:
        """Reads a member or an item of an outside thing."""
        dotted = f"{owner.subject}.{site.name}"
        if owner.subject == ENVIRONMENT and key[0] == ANY_ITEM:
            self.handles.later(site, key, computed, node, writes=False)
        elif owner.subject[0] != "<" or not site.name or dotted in self._registry.values:
            if (
                not site.name
                and self.handles.is_readable(owner)
                and not (key != ANY_ITEM and self._registry.conventions.results_spread)
            ):
                self.handles.consume(owner, site.caller, site.at, site.name, node)
            else:
                self._network.add(node, self.member(owner, site.name) if site.name else owner)
        elif (rule := self._registry.exact(dotted)) and rule.gives:
            self._network.add(node, self.handles.handle(rule.gives, rule.opens) if rule.opens != OWN else owner)
        elif rule:
            self._network.add(node, self._network.make.of(things.METHOD, site.receiver, site.name))
            if rule.reads and self._registry.policy.members_are_items and owner.detail:
                self.handles.consume(owner, site.caller, site.at, site.name, node)
        elif self.handles.is_readable(owner) and not self.handles.is_writable(owner):
            self.handles.consume(owner, site.caller, site.at, site.name, node)
            self._network.add(node, self._network.make.plain)
        else:
            self._network.add(node, owner)

    def operate(self, site: Call, handle: Thing) -> None:
        """A handle is an operand."""
        if site.name == "/" and handle.subject == PATH:
            self._network.add(site.result, self.handles.handle(PATH, "FILE"))
        elif site.name == TEST_OPERATOR:
            if handle.subject == ENVIRONMENT:
                for name in self._linked.texts(site.arguments[0]) or ():
                    self.handles.later(site, item(name), 0, 0, writes=False)
        elif self.handles.is_readable(handle):
            self.handles.consume(handle, site.caller, site.at, "", site.result)

    def finish(self) -> None:
        for call, rule in self._linked.described_calls:
            if rule.reads or rule.writes:
                self.handles.link(Use(self._linked, call, call.name, rule, None, False))
        self.handles.finish()

    def apply(self, call: Call, name: str, rule: Rule, resource: str | None, *, on_value: bool) -> None:
        if not call.is_first((rule, resource)):
            return
        self._linked.library_calls.append((name, call))
        if "clean" in rule.shape and not rule.gives:
            return
        use = Use(self._linked, call, name.removeprefix(f"{VALUE}."), rule, resource, on_value)
        for word in sorted(rule.shape):
            if word in SHAPES:
                SHAPES[word](use)
        self.handles.link(use)
        if "opaque" in rule.shape:
            self._give_away(use)
        if "clean" not in rule.shape:
            for node in use.inputs:
                self._network.watch(node, self._on_input, use)
        for node in use.callbacks:
            self._network.watch(node, self._call_back, use)
        for node in use.filled or ([self.handles.channel(use.channel)] if use.channel else ()):
            self._network.watch(node, self._on_filled, use)

    def _give_away(self, use: Use) -> None:
        doubt = Doubt(use.call.place, f"it enters `{use.name}`, and what that does with it is not described")
        self._linked.stop(use.blend, Stop(doubt))
        # What was given to an object long before is no evidence of what its methods return.
        is_fresh = self._linked.tag(self._linked.sole_origin(use.receiver)) == CALL
        for node in use.inputs:
            if node != use.receiver or is_fresh:
                bits = BLURS | WHOLE_ONLY if node == use.receiver else BLURS
                self._network.edge(node, use.result, None, None, bits)
        made = self._network.make.of(things.OUTSIDE, _package(use.name), "")
        self._network.add(use.result, made)
        self._linked.shared[use.result] = doubt._replace(reason=f"it is stored in what `{use.name}` made")

    def _on_input(self, use: Use, thing: Thing) -> None:
        core, shape = thing.core, use.shape
        is_used = bool(shape & _BLENDING or use.rule.writes or use.rule.reads or use.rule.channel)
        if "opaque" in shape:
            self._give_to_opaque(use, core)
            return
        if is_handle(core):
            if is_used or (shape & _ITERATING and core is thing):
                self._consume_unless_own(use, core)
        elif self._is_callable(core):
            if is_used or "serves" in shape or (shape & _FEEDING and core is thing and not use.callbacks):
                self._call_back(use, core)
        if core.kind in (*things.INSTANCES, things.CLASS, things.MODULE):
            self._look_into(use, core, is_used, core is thing)
        if "carries" in shape and not (is_handle(core) and core.subject == ENVIRONMENT):
            self._carry_to_result(use, thing)

    def _give_to_opaque(self, use: Use, core: Thing) -> None:
        self._linked.lose(core, f"it is given to `{use.name}`, and what that does with it is not described")
        if self.handles.is_readable(core):
            self._consume(use, core)
        if core.kind in (things.CLASS, things.MODULE):
            self._linked.expose_variables(core.subject, use.blend)

    def _consume_unless_own(self, use: Use, handle: Thing) -> None:
        is_own = use.resource == handle.detail and use.receiver and self._network.may_be(use.receiver, handle)
        if self.handles.is_readable(handle) and not is_own:
            self._consume(use, handle)

    def _carry_to_result(self, use: Use, thing: Thing) -> None:
        core = thing.core
        is_function = core.kind in things.FUNCTIONS
        self._network.add(use.result, self._network.make.of(things.LOOSE, core.subject) if is_function else core)
        if core is not thing:
            self._network.add(use.result, self._network.make.held(ANY_ITEM, core))

    def _is_callable(self, thing: Thing) -> bool:
        """Whether a library that is given it is taken to call it."""
        policy = self._registry.policy
        if thing.kind == things.OUTSIDE and thing.detail is None:
            return policy.functions_have_methods or self._registry.rule(thing.subject).is_sink
        if thing.kind in (things.METHOD, things.CLASS):
            return policy.functions_have_methods or policy.names_are_unbound
        return thing.kind in (*things.FUNCTIONS, things.PARTIAL)

    def _consume(self, use: Use, handle: Thing) -> None:
        call, data = use.call, use.node()
        self.handles.consume(handle, call.caller, call.at, call.name, data)
        for node in (use.blend, use.offered, use.result):
            self._network.edge(data, node)
        if "extends" in use.shape:
            self._linked.fill(data, use.subject)

    def _look_into(self, use: Use, thing: Thing, is_used: bool, is_direct: bool) -> None:
        call = use.call
        holder = next((node for node in use.inputs if self._network.may_be(node, thing)), 0)
        if thing.kind in things.INSTANCES and is_used:
            self._invoker.run_hooks(call.on_behalf(use.blend, holder), thing, "text")
        if thing.kind in things.INSTANCES and is_direct and use.shape & _ITERATING and "iterate" in self._linked.hooks:
            items = use.node()
            if self._invoker.run_hooks(call.on_behalf(items, holder), thing, "iterate"):
                for node in (use.offered, use.result):
                    self._network.edge(items, node, None, None, BLURS)
        if "reflects" in use.shape:
            self._linked.lose(thing, f"`{use.name}` may look it up by name")
            self._linked.lose_methods(thing.subject, f"`{use.name}` may look it up by name")
            self._linked.expose_variables(thing.subject, use.result)
        if is_used and (
            thing.kind not in things.INSTANCES
            or "reveals" in use.shape
            or not self._program.constructors(thing.subject)
        ):
            self._linked.expose_variables(thing.subject, use.blend)
        if thing.kind == things.CLASS and is_used:
            self.may_call_methods(call, thing.subject, use.blend)

    def may_call_methods(self, call: Call, owner: Symbol, given: int) -> None:
        """A library's class may call the methods that a class of the project adds to it, with anything it is given."""
        bases = [base.qualified_name for base in self._program.outside_bases(owner)]
        if callers := [base for base in bases if not self._registry.is_harmless_base(base)]:
            reason = f"`{callers[0]}` may pass it to a method of `{owner.name}`"
            self._network.edge(given, self._linked.inputs_of(owner), None, None, BLURS | GUESSED, reason)

    def _on_filled(self, use: Use, thing: Thing) -> None:
        if thing.core.kind in things.INSTANCES:
            writing = use.call.on_behalf(0, use.filled[0] if use.filled else 0, [use.blend], LOOSELY)
            self._invoker.run_hooks(writing, thing.core, "write")

    def _call_back(self, use: Use, thing: Thing) -> None:
        if thing.kind == things.HELD and not use.rule.hands:
            return
        thing = thing.core
        if use.rule.hands and thing.kind in things.FUNCTIONS:
            self._serve(use, thing)
        elif use.call.depth < MAX_CALL_DEPTH:
            if use not in self._callees:
                self._start_calling_back(use)
            self._network.add(self._callees[use], thing)

    def _start_calling_back(self, use: Use) -> None:
        edge, use.has_callback = self._network.edge, True
        back = use.call.on_behalf(use.answered, 0, [use.offered], LOOSELY)
        if use.shape & {"each", "maps"} and "compares" not in use.shape and len(use.inputs) == 1:
            back.passing = PLAINLY
            if self._registry.policy.members_are_items:
                back.arguments = [use.offered, use.part(use.subject, ANY_KEY, None, OPAQUE | PARTS_ONLY), use.subject]
        back.callee = self._callees[use] = use.node()
        back.decider = use.callbacks[0] if len(use.callbacks) == 1 else 0
        back.depth = use.call.depth + 1
        self.callbacks.append(back)
        if use.shape & {"continues", "rescues", "settles"} or "carries" in use.shape:
            back.handler = use.node()
            edge(back.handler, use.call.handler, None, None, OPAQUE)
            edge(back.handler, use.result, None, THROWN_IN, OPAQUE)
        if use.shape & _FEEDING:
            return
        edge(use.answered, use.result)
        edge(use.answered, use.blend, None, None, BLURS)
        for node in use.inputs:
            edge(node, use.offered)
            edge(use.part(node, ANY_ITEM, None, PARTS_ONLY), use.offered)

    def _serve(self, use: Use, handler: Thing) -> None:
        """Calls a function with a server's handles. One with two parameters to spare takes an error first."""
        function, use.has_callback = handler.subject, True
        nodes = []
        handed = use.rule.hands
        if len(function.parameters) == len(handed) + 2:
            handed = ("", *handed)
        for written in handed:
            name, _, kind = written.partition(" ")
            nodes.append(use.node())
            if kind == OWN:
                thing = self._network.make.of(things.OUTSIDE, name, use.resource or "")
            else:
                thing = self.handles.handle(name or _package(use.name), kind)
            self._network.add(nodes[-1], thing)
            if self.handles.is_readable(thing):
                self.handles.may_be_read(nodes[-1], thing, use.call.place)
        self._invoker.invoke(use.call.on_behalf(use.answered, 0, nodes), function)


def _package(name: str) -> str:
    """A name that no rule lies below, for all that an undescribed library makes."""
    return name if name.endswith("()") else f"{name.partition('()')[0]}()"
