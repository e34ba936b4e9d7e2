"""Names and members: what reading, calling or assigning one reaches, by its site or else by its owner's things."""

from __future__ import annotations

from dataclasses import dataclass

from callsite.facts import flow
from callsite.facts.definitions import DATA_KINDS, Kind
from callsite.facts.flow import ANY_ITEM, Role, Share, Style
from callsite.features.flow.analysis import things
from callsite.features.flow.analysis.calls import Calls
from callsite.features.flow.analysis.invocations import LOOSELY, Call, Invoker
from callsite.features.flow.analysis.libraries import Libraries
from callsite.features.flow.analysis.linked import Linked
from callsite.features.flow.analysis.names import Names
from callsite.features.flow.analysis.network import FOREIGN_ONLY, GUESSED, OPAQUE, PARTS_ONLY
from callsite.features.flow.analysis.program import OUTSIDE, Function, Symbol, descendants, is_class
from callsite.features.flow.analysis.things import Thing, keys_match


@dataclass(slots=True, eq=False)
class Member:
    """One use of a member or an item. `site` holds its place, its owner as the receiver, and its name if it has one."""

    site: Call
    key: str
    node: int
    """The member's value, or the value that is assigned to it."""
    is_called: bool = False
    computed: int = 0
    share: int = Share.FULL
    is_bound: bool = False
    """Its site names all that it can be."""
    clan: int = 0
    """That of the class which has the field that it is bound to."""
    overridden: list[Symbol] | None = None
    """The methods that it is bound to, if others override them."""


class Members:
    """Reads and calls of members."""

    def __init__(self, linked: Linked, invoker: Invoker, libraries: Libraries, calls: Calls, names: Names) -> None:
        self._linked, self._invoker, self._libraries, self._calls, self._names = (
            linked,
            invoker,
            libraries,
            calls,
            names,
        )
        self._program, self._network, self._registry = linked.program, linked.network, linked.registry
        self._waiting: list[Member] = []
        self._handle_methods: list[tuple[Member, str]] = []
        self._lost_names: set[str] = set()

    def load(self, use: Member) -> None:
        site, bits = use.site, OPAQUE | (0 if use.share == Share.FULL else PARTS_ONLY)
        if site.name in self._program.embedded:
            self._network.edge(site.receiver, use.node)
            return
        if not (site.name and self._bind(use)) or not self._names.is_namespace(site.receiver):
            self._network.edge(site.receiver, use.node, use.key, None, bits)
            if use.share == Share.DOUBTFUL:
                self._network.edge(site.receiver, use.node, use.key, None, OPAQUE | GUESSED, "an error may quote it")
            self._watch(use)
        if site.name and not use.clan and self._registry.plain_method(site.name) and not self._is_bound_inside(use):
            self._network.add(use.node, self._network.make.of(things.METHOD, site.receiver, site.name))

    def call(self, call: Call) -> None:
        key = flow.item(call.name) if self._registry.policy.members_are_items else call.name
        use = Member(call, key, 0, is_called=True)
        if call.style & Style.SUPER and (owner := self._class_around(call.caller)):
            self._call_super(use, owner)
            return
        is_bound = not call.style & Style.IMPLICIT and self._bind(use)
        call.is_unbound = not is_bound
        if not is_bound:
            self._calls.undecided.append(call)
        if call.name in self._linked.stored_names and not self._names.is_namespace(call.receiver):
            if not is_bound or any(target.kind != OUTSIDE for target in self._names.targets(call)):
                self._linked.fields.offer_things(call.name, use.clan, self._callee(use))
        self._watch(use)

    def _watch(self, use: Member) -> None:
        if use.site.name and not use.is_bound and self._registry.policy.members_are_items and not use.is_called:
            self._linked.fields.offer_things(use.site.name, 0, use.node)
        self._network.watch(use.site.receiver, self._on_owner, use)

    def _callee(self, use: Member) -> int:
        """The node for the member's value. A call needs one only if it calls what a field holds."""
        if not use.node:
            use.node = use.site.callee = self._linked.node(use.site.caller)
            self._network.edge(use.site.receiver, use.node, use.key, None, OPAQUE)
            self._calls.follow(use.site)
        return use.node

    def _class_around(self, function: Function | None) -> Symbol | None:
        return (function.owner or self._class_around(function.parent)) if function else None

    def _classes_after(self, owner: Symbol) -> list[Symbol]:
        """Returns the classes that `super` may mean. With several bases, that may be a sibling in a subclass."""
        later = []
        for subclass in descendants([owner], "heirs"):
            lineage = self._program.lineage(subclass)
            if len(subclass.bases) > 1 or subclass is owner:
                later += lineage[lineage.index(owner) + 1 :]
        return later

    def _call_super(self, use: Member, owner: Symbol) -> None:
        call, program = use.site, self._program
        found = [target.function for target in self._names.targets(call) if target.function and target.function.owner]
        if call.name:
            for each in self._classes_after(owner):
                if call.name in each.members and (not found or each not in program.lineage(owner)):
                    for member in each.members[call.name]:
                        found += program.functions_of(member)
        elif not found:
            found = program.constructors(owner, past=True)
        for function in dict.fromkeys(found):
            self._calls.run_method(call, function, None, through_class=False)
        if not found:
            for argument in call.arguments:
                self._linked.fill(argument, call.receiver)
            if not self._calls.call_base(call, owner) and owner.has_unknown_base:
                self._calls.open(call)

    # By its site

    def _bind(self, use: Member) -> bool:
        site = use.site
        targets = self._names.targets(site)
        if site.name in self._registry.policy.forwarders and all(
            target.kind == OUTSIDE or target.name != site.name for target in targets
        ):
            targets = []
        if targets and any(
            each.kind == OUTSIDE and self._registry.is_reached_by_value(each.qualified_name) for each in targets
        ):
            targets = []
        use.is_bound = bool(targets) and site.at not in site.caller.unit.open_sites
        for target in targets:
            if target.kind == OUTSIDE:
                self._bind_outside(use, target)
            elif target.overriders and use.is_bound and not self._names.is_namespace(site.receiver):
                use.overridden = [*(use.overridden or ()), target]
                self._waiting.append(use)
            else:
                self._reach(use, target, None)
        return use.is_bound

    def _bind_outside(self, use: Member, target: Symbol) -> None:
        site, name = use.site, self._registry.spelled(target.qualified_name)
        is_global = self._names.is_namespace(site.receiver, name)
        if not use.is_called:
            if is_global or name in self._registry.values:
                self._names.denote(target, use.node, site.place)
            elif self._registry.rule(name).is_sink or self._registry.policy.functions_have_methods:
                self._network.add(use.node, self._network.make.of(things.METHOD, site.receiver, site.name))
        elif not is_global:
            self._handle_methods.append((use, name))
            if not self._is_handle_method(name):
                self._libraries.call_named(site, name, None, on_value=True)
        else:
            self._libraries.call_named(site, name, None, on_value=False)

    def _is_handle_method(self, name: str) -> bool:
        """Whether the name of a method says less than its receiver may."""
        owner = name.rpartition(".")[0]
        return owner in self._registry.classes or "opaque" in self._registry.rule(name).shape

    def _reach(self, use: Member, target: Symbol, cause: Thing | None) -> None:
        site, functions = use.site, self._program.functions_of(target)
        if functions and (functions[0].owner or functions[0].receiver) and target.name == site.name:
            through_class = cause.kind == things.CLASS if cause else self._names.is_namespace(site.receiver)
            # Where a path names a method, a class before a dot is its own only instance.
            through_class &= not self._registry.policy.names_are_unbound
            for function in functions:
                self._reach_method(use, function, cause, through_class or site.at in site.caller.unit.passing_receiver)
        elif target.kind in DATA_KINDS and target.parent and is_class(target.parent) and not functions:
            use.clan = target.parent.clan
            if site.is_first(target):
                self._linked.fields.offer_things(site.name, use.clan, self._callee(use))
                self._reach_class_variable(use, target)
        elif target.kind == Kind.METHOD and not functions:
            if use.is_called and not target.overriders:
                self._calls.undecided.append(site)
        elif site.is_first(target):
            self._names.denote(target, self._callee(use), site.place)

    def _reach_class_variable(self, use: Member, target: Symbol) -> None:
        for node in self._program.variables.get(target, ()):
            self._network.edge(node, self._callee(use))
        if use.is_called and target in self._program.variables and self._registry.policy.receiver_is_argument:
            # A function that a class holds is bound like a method, and any other callable is not.
            use.site.passing = LOOSELY

    def _reach_method(self, use: Member, function: Function, cause: Thing | None, through_class: bool) -> None:
        site = use.site
        if function.role & Role.GETTER:
            if site.is_first((function, "getter")):
                self._invoker.invoke(site.on_behalf(self._callee(use), site.receiver), function)
        elif function.role & Role.SETTER:
            return
        elif use.is_called:
            self._calls.run_method(site, function, cause, through_class=through_class)
        elif site.is_first(function):
            is_unbound = through_class and not function.role & Role.CLASS_RECEIVER
            self._network.add(
                use.node, self._network.make.of(things.FUNCTION if is_unbound else things.BOUND, function)
            )
            if not is_unbound:
                self._network.edge(site.receiver, function.receiver, None, None, FOREIGN_ONLY)
            if function.is_decorated:
                # A decorator that the project does not know may have made a property of it.
                self._invoker.invoke(
                    site.on_behalf(use.node, site.receiver), function
                ) if not function.parameters else None
                self._network.watch(function.value, self._loosen, use.node)

    def _loosen(self, node: int, thing: Thing) -> None:
        is_function = thing.kind in things.FUNCTIONS
        self._network.add(node, self._network.make.of(things.LOOSE, thing.subject) if is_function else thing)

    # By its owner

    def _on_held(self, use: Member, held: Thing) -> None:
        if use.is_called and use.is_bound:
            return
        is_plain_method = use.is_called and self._registry.plain_method(use.site.name)
        if keys_match(use.key, held.detail) and not (is_plain_method and held.detail == ANY_ITEM):
            self._network.add(self._callee(use), held.subject)
        elif is_plain_method:
            self._libraries.call_plainly(use.site)

    def _on_plain(self, use: Member, thing: Thing) -> None:
        site = use.site
        if not use.is_called:
            self._network.add(use.node, thing)
            if site.name:
                self._linked.fields.offer_things(site.name, 0, use.node)
        elif not site.style & Style.IMPLICIT:
            self._libraries.call_plainly(site)

    def _on_owner(self, use: Member, thing: Thing) -> None:
        kind, site = thing.kind, use.site
        if use.is_called and self._registry.policy.functions_have_methods and self._stands_for_interface(use, thing):
            if site.is_first(thing):
                call = site.again(0)
                call.style = Style.IMPLICIT
                self._calls.on_callee(call, thing)
        elif kind == things.HELD:
            self._on_held(use, thing)
        elif kind == things.FOREIGN:
            self._on_foreign(use)
        elif kind in things.OWNERS:
            self._on_object(use, thing)
        elif kind == things.OUTSIDE and not (thing.detail is None and site.name in self._registry.policy.forwarders):
            self._on_outside(use, thing)
        elif use.is_bound:
            return
        elif kind == things.PLAIN:
            self._on_plain(use, thing)
        elif site.name in self._registry.policy.forwarders and use.is_called:
            self._forward(site, thing)
        elif site.name and not use.is_called:
            self._linked.fields.offer_things(site.name, 0, use.node)

    def _stands_for_interface(self, use: Member, thing: Thing) -> bool:
        if use.site.style & Style.IMPLICIT or self._names.is_namespace(use.site.receiver):
            return False
        if thing.kind == things.OUTSIDE:
            return thing.detail is None and not use.is_bound and self._linked.tag(use.site.receiver) == flow.COPY
        return thing.kind in (*things.FUNCTIONS, things.METHOD, things.CLASS)

    def _forward(self, site: Call, thing: Thing) -> None:
        """`call`, `apply` or `bind`: the first argument is the receiver."""
        if not site.is_first(thing):
            return
        call = site.again(site.arguments[0] if site.arguments else 0)
        call.arguments, call.labels = site.arguments[1:], site.labels[1:]
        call.style, call.passing = Style.IMPLICIT, LOOSELY if site.label(0) else site.passing
        if site.label(0):
            call.arguments, call.labels = site.arguments, site.labels
        elif site.name == "apply":
            call.labels = [flow.SPREAD] * len(call.arguments)
        if thing.kind in things.FUNCTIONS and thing.kind != things.LOOSE:
            thing = self._network.make.of(things.FUNCTION, thing.subject)
        if site.name == "bind":
            self._network.add(site.result, self._network.make.of(things.PARTIAL, call, thing))
        else:
            self._calls.on_callee(call, thing)

    def _on_object(self, use: Member, thing: Thing) -> None:
        site, owner = use.site, thing.subject
        if not site.name:
            self._index(use, thing)
            return
        if use.is_bound and not use.overridden and not (use.is_called and self._is_bound_outside(site)):
            if use.clan and thing.kind not in things.INSTANCES:
                self._offer_values(use)
            return
        found = self._program.members(owner, site.name, with_heirs=thing.kind != things.INSTANCE)
        for member in found:
            self._reach(use, member, thing)
        if use.is_bound:
            site.is_first(thing) if found else None
            if use.is_called and not found and not use.overridden:
                for argument in site.arguments:
                    self._libraries.may_call_methods(site, owner, argument)
        elif not found and not site.style & Style.IMPLICIT:
            self._missing(use, thing)
        elif use.clan and thing.kind not in things.INSTANCES:
            self._offer_values(use)

    def _is_bound_inside(self, use: Member) -> bool:
        return use.is_bound and (self._names.is_namespace(use.site.receiver) or not self._is_bound_outside(use.site))

    def _is_bound_outside(self, site: Call) -> bool:
        return any(target.kind == OUTSIDE for target in self._names.targets(site))

    def _missing(self, use: Member, thing: Thing) -> None:
        """The class or module does not declare the member, but it may be given it, or inherit it from a library."""
        site, owner = use.site, thing.subject
        if use.is_called and self._calls.call_base(site, owner):
            return
        self._linked.fields.offer_things(site.name, 0, self._callee(use))
        self._offer_values(use)
        has_hook = self._invoker.run_hooks(site.on_behalf(use.node, site.receiver), thing, "missing")
        if not has_hook and (
            thing.kind == things.MODULE or owner.has_unknown_base or self._program.outside_bases(owner)
        ):
            self._network.add(use.node, self._network.make.foreign)

    def _index(self, use: Member, thing: Thing) -> None:
        site, found = use.site, False
        if thing.kind in things.INSTANCES and use.key[0] == ANY_ITEM:
            found = self._invoker.run_hooks(site.on_behalf(use.node, site.receiver, [use.computed]), thing, "index")
            if not use.computed and "iterate" in self._linked.hooks:
                items = self._linked.node(site.caller)
                self._network.edge(items, use.node, ANY_ITEM)
                found |= self._invoker.run_hooks(site.on_behalf(items, site.receiver), thing, "iterate")
                self._invoker.run_hooks(site.on_behalf(use.node, site.receiver), thing, "next")
        if thing.kind == things.CLASS and not self._registry.policy.members_are_items:
            self._network.add(use.node, thing)  # it is given type arguments
        elif not found and use.key[0] == ANY_ITEM:
            self._network.add(use.node, self._network.make.foreign)
        if use.computed and self._registry.policy.members_are_items:
            self._linked.expose_variables(thing.subject, use.node)
            self._linked.lose_methods(thing.subject, "it may be looked up by a computed name")

    def _on_foreign(self, use: Member) -> None:
        site = use.site
        if use.overridden:
            self._reach_all(use)
        if use.is_bound:
            if use.clan:
                self._offer_values(use)
                if not self._linked.fields.is_stored(site.name, use.clan):
                    self._network.add(self._callee(use), self._network.make.foreign)
            elif not use.is_called and self._is_bound_outside(site):
                self._network.add(use.node, self._network.make.foreign)
            return
        if use.is_called:
            self._calls.open(site)
        else:
            self._network.add(use.node, self._network.make.foreign)
            if site.name:
                self._offer_values(use)
            else:
                self._calls.guess_hooks(self._linked.hooks.get("index", ()), [use.computed])
        if site.name and site.name not in self._lost_names and not site.style & Style.IMPLICIT:
            self._lose_namesakes(site.name)

    def _lose_namesakes(self, name: str) -> None:
        self._lost_names.add(name)
        reason = f"`{name}` is used on a value whose type is not known"
        for method in self._program.methods.get(name, ()):
            self._linked.lose_function(method, reason)
        if name in self._linked.stored_names:
            node = self._linked.node(None)
            self._linked.fields.offer_things(name, 0, node)
            self._network.watch(node, self._linked.lose_to, reason)

    def _offer_values(self, use: Member) -> None:
        if use.site.is_first("values"):
            self._linked.fields.offer_values(use.site.name, use.clan, self._callee(use))
            if not use.is_bound:
                self._names.guess_variables(use.site.name, use.node)

    def _on_outside(self, use: Member, thing: Thing) -> None:
        site = use.site
        if use.is_bound and (thing.detail is None or not self._is_bound_outside(site)):
            return
        if use.is_called:
            if not site.style & Style.IMPLICIT and (not use.is_bound or thing.subject[0] == "<"):
                self._libraries.call_member(site, thing)
        elif use.share == Share.FULL:
            self._libraries.part(site, thing, use.key, use.computed, use.node)

    def _reach_all(self, use: Member) -> None:
        for target in descendants(use.overridden or (), "overriders"):
            self._reach(use, target, None)
        if use.is_called and not use.site.done:
            self._calls.open(use.site)

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting or self._handle_methods)

    def settle(self) -> None:
        """Decides the members whose owners no thing has come to, or no handle."""
        waiting, self._waiting = self._waiting, []
        for use in waiting:
            found = self._network.things[use.site.receiver] or ()
            if not found or any(thing.kind not in things.OWNERS for thing in found) or not use.site.done:
                self._reach_all(use)
        waiting_methods, self._handle_methods = self._handle_methods, []
        for use, name in waiting_methods:
            if self._is_handle_method(name):
                self._libraries.call_by_class(use.site, name)
