"""Links a program: turns each operation into edges, and goes on until every call is decided or known to be open."""

from __future__ import annotations

from callsite.facts import flow
from callsite.facts.definitions import Kind
from callsite.facts.flow import ANY_ITEM, Operation, Role, Share, Style
from callsite.features.flow.analysis import things
from callsite.features.flow.analysis.calls import Calls
from callsite.features.flow.analysis.handles import ENVIRONMENT, is_handle
from callsite.features.flow.analysis.invocations import Call, Invoker
from callsite.features.flow.analysis.libraries import Libraries
from callsite.features.flow.analysis.linked import Linked, Seed
from callsite.features.flow.analysis.members import Member, Members
from callsite.features.flow.analysis.names import Names
from callsite.features.flow.analysis.network import BLURS, GUESSED, MUTATES, OPAQUE, PARTS_ONLY
from callsite.features.flow.analysis.program import Function, Program, Unit, is_class
from callsite.features.flow.analysis.registry import Registry
from callsite.features.flow.analysis.shapes import ECHO
from callsite.features.flow.analysis.stores import Stores
from callsite.features.flow.analysis.things import Thing

_JOINING_OPERATORS = ("+", "|", "*", "-", "&", "^")


def link(program: Program, registry: Registry) -> Linked:
    linker = _Linker(Linked(program, registry))
    for unit in program.units.values():
        linker.link_values(unit)
    for unit in program.units.values():
        linker.link_uses(unit)
    linker.finish()
    return linker.linked


class _Linker:
    def __init__(self, linked: Linked) -> None:
        self.linked, self._program, self._network = linked, linked.program, linked.network
        self._policy = linked.registry.policy
        self._invoker = Invoker(linked)
        self._libraries = Libraries(linked, self._invoker)
        self._calls = Calls(linked, self._invoker, self._libraries)
        self._names = Names(linked, self._libraries)
        self._members = Members(linked, self._invoker, self._libraries, self._calls, self._names)
        self._stores = Stores(linked, self._invoker, self._libraries, self._calls, self._names)
        self._growths: list[tuple[int, int]] = []

    def link_values(self, unit: Unit) -> None:
        """Copies and names come first, so that the uses can see which literal a value is."""
        base, edge, make = unit.base, self._network.edge, self._network.make
        for node, operation in enumerate(unit.form.operations, base):
            tag = operation[0]
            if tag == flow.COPY:
                for source in operation[3]:
                    edge(base + source, node)
            elif tag == flow.NAME:
                self._names.read(node, self._function(unit, operation), *operation[2:])
            elif tag == flow.BUILD:
                self._build(unit, node, operation[3])
            elif tag == flow.ROUTINE:
                self._define(node, unit.functions[operation[3]])
            elif tag == flow.STORE and operation[4]:
                self.linked.stored_names.add(self._name(operation[4]))
            elif tag == flow.ASSIGN:
                self._names.write(unit.node(operation[4]), unit, operation[2], operation[3])
            elif tag == flow.DEFINED:
                owner = next(filter(is_class, unit.sites.get(operation[2], ())), None)
                self._network.add(node, make.of(things.CLASS, owner) if owner else make.foreign)

    def _build(self, unit: Unit, node: int, parts: list[tuple[str | None, str | None, int]]) -> None:
        for take, put, value in parts:
            self._network.edge(unit.base + value, node, take, None if put in self._program.embedded else put)
            if put and put[0] not in (ANY_ITEM, "<", "."):
                self.linked.fields.store(unit.base + value, put, 0)

    def _define(self, node: int, function: Function) -> None:
        make = self._network.make
        self._network.add(node, make.of(things.FUNCTION, function))
        if function.owner:
            is_class_receiver = function.role & Role.CLASS_RECEIVER
            self._network.add(
                function.receiver, make.of(things.CLASS if is_class_receiver else things.HEIR, function.owner)
            )

    def link_uses(self, unit: Unit) -> None:
        base, functions, regions = unit.base, unit.functions, unit.form.regions
        for node, operation in enumerate(unit.form.operations, base):
            tag = operation[0]
            if tag not in (flow.CALL, flow.LOAD, flow.STORE, flow.DERIVE):
                continue
            routine, handler = regions[operation[1]]
            site = Call(node, functions[routine], operation[2], base + handler)
            if tag == flow.CALL:
                self._call(site, unit, *operation[3:])
            elif tag == flow.DERIVE:
                self._derive(site, [base + source for source in operation[3]], operation[4])
            else:
                self._access(site, unit, tag, *operation[3:])

    def _call(
        self,
        call: Call,
        unit: Unit,
        style: int,
        name: str,
        target: int,
        given: tuple[int, ...],
        labels: tuple[str, ...] | None,
    ) -> None:
        base = unit.base
        call.style, call.name, call.labels = style, name, labels or ()
        call.arguments = [value and base + value for value in given]
        fields = self._accessed(call) if self._policy.fields_have_accessors else []
        for name in fields:
            site = Call(call.result, call.caller, call.at, call.handler)
            self._access(site, unit, flow.STORE if given else flow.LOAD, target, name, 0, given[0] if given else 0)
            if given:
                self._network.edge(unit.node(target), call.result)
        if fields:
            return
        if style & Style.METHOD:
            call.receiver = target and base + target
            self._members.call(call)
        else:
            call.callee = target and base + target
            self._calls.follow(call)

    def _accessed(self, call: Call) -> list[str]:
        targets = self._names.targets(call) if call.style == Style.METHOD else []
        return [target.name for target in targets] if all(target.kind == Kind.FIELD for target in targets) else []

    def _access(self, site: Call, unit: Unit, tag: int, owner: int, key: str | None, computed: int, last: int) -> None:
        site.receiver, site.style = unit.node(owner), 0
        if key is None:
            self._network.edge(unit.node(last), site.receiver, None, None, MUTATES)
            return
        site.name = self._name(key)
        if tag == flow.STORE:
            self._stores.store(Member(site, key, unit.node(last), False, unit.node(computed)))
        elif key[0] == "<":
            self._network.edge(site.receiver, site.result, key, None, OPAQUE | PARTS_ONLY)
            if last == Share.DOUBTFUL:
                self._network.edge(site.receiver, site.result, key, None, OPAQUE | GUESSED, "an error may quote it")
        else:
            self._members.load(Member(site, key, site.result, False, unit.node(computed), last))
            if computed and self._policy.hides_fields:
                reason = "the error for a missing key quotes it"
                self._network.edge(unit.base + computed, site.handler, None, ECHO, BLURS | GUESSED, reason)

    def _name(self, key: str) -> str:
        """The name of the member that a key stands for, if it stands for one."""
        if key[0] != ANY_ITEM:
            return "" if key[0] == "<" else key
        return key[1:] if self._policy.members_are_items and not key[1:].isdigit() else ""

    def _derive(self, site: Call, sources: list[int], operator: str) -> None:
        edge, node = self._network.edge, site.result
        site.name, site.arguments, site.style = operator, sources, Style.IMPLICIT
        if operator == flow.GROW_OPERATOR:
            if len(sources) > 1:
                self._growths.append((sources[0], sources[1]))
                edge(sources[1], sources[0], ANY_ITEM, ANY_ITEM, MUTATES | PARTS_ONLY)
            return
        for source in sources:
            if self._program.operations[source][0] == flow.TEXT:
                continue
            if operator != flow.TEST_OPERATOR:
                edge(source, node, None, None, BLURS)
            if self._policy.operators_keep_items and operator in _JOINING_OPERATORS:
                edge(source, node, ANY_ITEM, ANY_ITEM, PARTS_ONLY)
            self._network.watch(source, self._on_operand, site)

    def _on_operand(self, site: Call, thing: Thing) -> None:
        core, operator = thing.core, site.name
        protocol = (
            operator if operator in self.linked.registry.protocols else "operator" if operator.strip("+") else "text"
        )
        if core.kind in things.INSTANCES:
            if protocol in self.linked.hooks or "text" in self.linked.hooks:
                for holder in site.arguments:
                    if self._network.may_be(holder, thing):
                        others = [
                            other for other in site.arguments if other != holder and protocol != flow.TEXT_OPERATOR
                        ]
                        result = 0 if operator == flow.TEST_OPERATOR else site.result
                        self._invoker.run_hooks(site.on_behalf(result, holder, others[:1]), core, protocol)
        elif core.kind == things.FOREIGN and protocol != flow.TEXT_OPERATOR:
            self._calls.guess_hooks(self.linked.hooks.get(protocol, ()), site.arguments)
        elif is_handle(core):
            self._libraries.operate(site, core)

    def _function(self, unit: Unit, operation: Operation) -> Function:
        return unit.functions[unit.form.regions[operation[1]][0]]

    # Deciding what is left

    def finish(self) -> None:
        self._spread()
        self._calls.settle_plain()
        self._spread()
        self._find_roots()
        while self._spread() or self._calls.undecided or self._members.is_waiting:
            self._members.settle()
            self._spread()
            self._calls.settle()
        self._find_roots()
        self._spread()
        self._grow()
        self._libraries.finish()
        for function in self._program.functions:
            self._note_dispatch(function)

    def _spread(self) -> bool:
        """Runs until nothing is left to pass on or to link. Tells if there was anything."""
        network, was_busy = self._network, False
        while (
            network.is_busy or network.lost or network.make.dropped or self._libraries.callbacks or self._calls.deferred
        ):
            was_busy = True
            network.spread()
            while self._libraries.callbacks:
                self._calls.follow(self._libraries.callbacks.pop())
            while self._calls.deferred:
                self._members.call(self._calls.deferred.pop())
            lost, network.lost = [*network.lost, *((0, thing) for thing in network.make.dropped)], []
            network.make.dropped.clear()
            for node, thing in lost:
                self._lose(node, thing)
        return was_busy

    def _lose(self, node: int, thing: Thing) -> None:
        if thing.kind not in things.INSTANCES:
            self.linked.lose(thing, "it is one of too many that a value may be")
        if is_handle(thing) and thing.subject == ENVIRONMENT and (place := self._program.place(node)):
            seed = Seed(node, place, "the environment may be read where it is not followed")
            self.linked.seeds.setdefault(thing.detail, []).append(seed)

    def _find_roots(self) -> None:
        """A function that only tests call, or nothing, is there for callers that we cannot see."""
        for function in self._program.functions:
            callers = [each.call.caller for each in function.invocations if not each.call.caller.is_within(function)]
            if reason := self._unseen_caller(function, has_callers=bool(callers)):
                self.linked.lose_function(function, reason)
            if function.parent and all(caller.unit.is_test and not function.unit.is_test for caller in callers):
                self.linked.root(function)

    def _unseen_caller(self, function: Function, *, has_callers: bool) -> str | None:
        """Returns why code outside the project may call a method, if it may."""
        owner, symbol, registry = function.owner, function.symbol, self.linked.registry
        if function.role & (Role.CONSTRUCTOR | Role.INITIALIZER):
            return None
        if (owner or function.receiver) and registry.is_called_implicitly(function.name):
            return f"the language or its library calls `{function.name}` by itself"
        if not owner:
            return None
        if symbol and (symbol.overrides_outside or (not has_callers and self._is_framework(function))):
            return f"a library that `{owner.name}` builds on may call it"
        if not has_callers or registry.conventions.is_protocol_method(function.name):
            return self.linked.exposed.get(owner)
        return None

    def _is_framework(self, method: Function) -> bool:
        owner, registry = method.owner, self.linked.registry
        bases = self._program.outside_bases(owner) if owner else []
        may_use = registry.conventions.base_may_use
        return any(may_use(registry.spelled(base.qualified_name), method.name) for base in bases)

    def _grow(self) -> None:
        """`a += b` changes `a` for all who have it if it is a list, and for none if it is a string."""
        operations = self._program.operations
        for container, more in self._growths:
            tags = {
                operations[node][0] if node < len(operations) else flow.CALL
                for node in self.linked.origins(container) or [0]
            }
            if flow.BUILD in tags:
                self._network.edge(more, container, ANY_ITEM, ANY_ITEM, MUTATES | OPAQUE)
            elif not tags <= {flow.TEXT, flow.DERIVE} and operations[more][0] != flow.DERIVE:
                self._network.edge(
                    more, container, ANY_ITEM, ANY_ITEM, MUTATES | OPAQUE | GUESSED, "`+=` may change a list in place"
                )

    def _note_dispatch(self, function: Function) -> None:
        """Finds the calls whose target is decided by a parameter, so that each caller can be given its own."""
        for invocation in function.invocations:
            call = invocation.call
            if None in invocation.causes or not call.caller.parameters:
                continue
            origins = self.linked.origins(call.decider or call.callee or call.receiver) or []
            if len(origins) == 1 and any(origins[0] == parameter[2] for parameter in call.caller.parameters):
                invocation.decided_by = origins[0]
                if origins[0] not in call.caller.dispatching:
                    call.caller.dispatching.append(origins[0])
