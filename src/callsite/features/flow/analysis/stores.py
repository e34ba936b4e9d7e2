"""Assignments to members and items."""

from __future__ import annotations

from callsite.facts.flow import ANY_ITEM, Role
from callsite.features.flow.analysis import things
from callsite.features.flow.analysis.calls import Calls
from callsite.features.flow.analysis.handles import ENVIRONMENT, is_handle
from callsite.features.flow.analysis.invocations import Invoker
from callsite.features.flow.analysis.libraries import Libraries
from callsite.features.flow.analysis.linked import Doubt, Linked, Stop
from callsite.features.flow.analysis.members import Member
from callsite.features.flow.analysis.names import Names
from callsite.features.flow.analysis.network import MUTATES, OPAQUE
from callsite.features.flow.analysis.program import OUTSIDE, Symbol, descendants, is_class
from callsite.features.flow.analysis.things import Thing


class Stores:
    def __init__(self, linked: Linked, invoker: Invoker, libraries: Libraries, calls: Calls, names: Names) -> None:
        self._linked, self._invoker, self._libraries, self._calls, self._names = (
            linked,
            invoker,
            libraries,
            calls,
            names,
        )
        self._program, self._network, self._registry = linked.program, linked.network, linked.registry

    def store(self, use: Member) -> None:
        site, edge = use.site, self._network.edge
        if site.name in self._program.embedded:
            edge(use.node, site.receiver, None, None, MUTATES)
            return
        targets = self._names.targets(site, with_own=True) if site.name else []
        is_namespace = self._names.is_namespace(site.receiver)
        for target in descendants(targets, "overriders"):
            self._assign(use, target, is_namespace)
        use.is_bound = bool(targets) and site.at not in site.caller.unit.open_sites
        if site.name:
            self._linked.fields.store(use.node, site.name, use.clan)
            self._calls.guess_hooks(self._linked.hooks.get("descriptor", ()), [use.node])
        is_field = use.key[0] != ANY_ITEM or bool(use.clan)
        if not (is_namespace and self._is_channel(targets)):
            edge(use.node, site.receiver, None, use.key, MUTATES | (OPAQUE if is_field else 0))
            edge(use.computed, site.receiver, None, ANY_ITEM, MUTATES | OPAQUE)
            self._network.watch(site.receiver, self._on_owner, use)

    def _is_channel(self, targets: list[Symbol]) -> bool:
        return any(target.qualified_name in self._registry.channels for target in targets)

    def _assign(self, use: Member, target: Symbol, is_static: bool) -> None:
        site = use.site
        if target.kind == OUTSIDE and target.qualified_name in self._registry.channels:
            self._libraries.handles.redirect(target.qualified_name, use.node)
        if target.parent:
            for function in self._program.functions_of(target):
                if function.role & Role.SETTER and site.is_first(function):
                    self._invoker.invoke(site.on_behalf(0, site.receiver, [use.node]), function)
        if target.parent and is_class(target.parent):
            use.clan = target.parent.clan
        if is_static or not use.clan:
            self._names.assign(target, use.node)

    def _on_owner(self, use: Member, thing: Thing) -> None:
        site, protocol = use.site, "assign" if use.site.name else "assign_item"
        if thing.kind in things.OWNERS:
            is_static = thing.kind not in things.INSTANCES
            if site.name and (is_static or not use.is_bound):
                for member in self._program.members(thing.subject, site.name, with_heirs=thing.kind == things.HEIR):
                    self._assign(use, member, is_static)
            if not is_static and protocol in self._linked.hooks:
                self._invoker.run_hooks(site.on_behalf(0, site.receiver, [use.computed, use.node]), thing, protocol)
        elif thing.kind == things.FOREIGN:
            setters = [site.name] if not use.is_bound and self._has_setter(site.name) else []
            self._calls.guess_hooks([*setters, *self._linked.hooks.get(protocol, ())], [use.node, use.computed])
        elif is_handle(thing) and thing.subject == ENVIRONMENT:
            self._libraries.handles.later(site, use.key, use.computed, use.node, writes=True)
        elif thing.kind == things.OUTSIDE and "opaque" in self._registry.rule(thing.subject).shape:
            reason = f"it is stored in `{thing.subject}`, and what that does with it is not described"
            self._linked.stop(use.node, Stop(Doubt(site.place, reason)))
        elif self._libraries.handles.is_writable(thing):
            self._libraries.handles.may_write(site, thing, use.node)

    def _has_setter(self, name: str) -> bool:
        return any(method.role & Role.SETTER for method in self._program.methods.get(name, ()))
