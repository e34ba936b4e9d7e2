"""Handles, and the sites that read and write resources through them or without them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import flow
from callsite.facts.flow import ANY_ITEM
from callsite.features.flow.analysis import resources, things
from callsite.features.flow.analysis.invocations import Call, Invocation
from callsite.features.flow.analysis.linked import Access, Doubt, Linked, Seed, Stop
from callsite.features.flow.analysis.network import BLURS, GUESSED, MUTATES, OPAQUE, THINGS_ONLY
from callsite.features.flow.analysis.program import Function, Place
from callsite.features.flow.analysis.registry import OWN, Rule, Slots
from callsite.features.flow.analysis.shapes import Use
from callsite.features.flow.analysis.things import Thing

READER, WRITER, FILE, ENVIRONMENT, PATH = "<reader>", "<writer>", "<file>", "<environment>", "<path>"
_QUERY = re.compile(r"\s*(select|show|explain)\b", re.IGNORECASE)
_UNSEEN_READ = "`{}` may be read where its handle is not followed"


class Handles:
    def __init__(self, linked: Linked) -> None:
        self._linked, self._network, self._registry = linked, linked.network, linked.registry
        self._uses: list[Use] = []
        self._opened: list[tuple[Access, int]] = []
        self._variables: list[tuple[Call, str, int, int, bool]] = []
        self._channels: dict[str, int] = {}

    def handle(self, name: str, kind: str, identity: str | None = None) -> Thing:
        return self._network.make.of(things.OUTSIDE, name, resources.named(kind, identity) if kind else "")

    def is_readable(self, thing: Thing) -> bool:
        return is_handle(thing) and self._registry.rule(thing.subject).reads == OWN

    def is_writable(self, thing: Thing) -> bool:
        return is_handle(thing) and self._registry.rule(thing.subject).writes == OWN

    def link(self, use: Use) -> None:
        """Makes the handle that a call gives. What it reads and writes waits until all handles are known."""
        rule = use.rule
        if rule.reads or rule.writes or rule.fills or rule.channel:
            self._uses.append(use)
        if rule.reads or (rule.gives and rule.opens):
            self._network.edge(
                use.blend, use.result, None, None, GUESSED | OPAQUE, f"the result of `{use.name}` may repeat it"
            )
        if rule.reads and not rule.gives:
            self._network.add(use.result, self._network.make.plain)
        if rule.feeds:
            for node in (*use.arguments, use.result):
                self.redirect(rule.feeds, node)
        if rule.gives and not ("decorates" in rule.shape and use.call.style & flow.Style.DECORATOR):
            self._give(use)

    def _give(self, use: Use) -> None:
        call, rule = use.call, use.rule
        kind, name = rule.opens or rule.writes or rule.reads, self._by_mode(use)
        if kind and rule.feeds and not call.positions(rule.named_by):
            return
        if "wraps" in rule.shape and not self._linked.texts(use.subject):
            self._network.watch(use.subject, self._on_wrapped, use)
            return
        for resource in self._named(use, kind) if kind else [""]:
            thing = self._network.make.of(things.OUTSIDE, name, resource)
            self._network.add(use.result, thing)
            if self.is_readable(thing):
                self.may_be_read(use.result, thing, call.place)
            if rule.opens and name in (READER, WRITER, FILE):
                self._opened.append((Access(resource, name != READER, call.caller, call.at, call.name), use.result))

    def _on_wrapped(self, use: Use, thing: Thing) -> None:
        """It writes through a stream that it is given, and opens anything else as a file."""
        if is_handle(thing) and thing.subject == PATH:
            self._network.add(use.result, self._network.make.of(things.OUTSIDE, use.rule.gives, thing.detail))
        elif thing.kind in (things.PLAIN, things.FOREIGN):
            self._network.add(use.result, self._network.make.foreign)

    def _by_mode(self, use: Use) -> str:
        positions = use.call.positions(use.rule.mode)
        modes = self._linked.texts(use.call.arguments[positions[0]]) if positions else None
        if not positions and not (use.rule.mode and {flow.SPREAD, flow.KEYWORD_SPREAD} & set(use.call.labels)):
            return use.rule.gives
        letters = set("".join(modes or ["+"]))
        writes = bool(letters & set("wax"))
        return FILE if "+" in letters or (writes and "r" in letters) else WRITER if writes else READER

    def may_be_read(self, node: int, handle: Thing, place: Place) -> None:
        """A handle stands for its content wherever it goes, in case a read of it is missed."""
        seed = Seed(node, place, _UNSEEN_READ.format(handle.detail))
        self._linked.seeds.setdefault(handle.detail, []).append(seed)

    def redirect(self, channel: str, node: int) -> None:
        """What is written to a channel, such as the log, may go to the handle or the buffer at a node."""
        self._network.edge(node, self.channel(channel))
        self._network.edge(node, self.channel(channel), ANY_ITEM, None, THINGS_ONLY)

    def channel(self, name: str) -> int:
        if name not in self._channels:
            self._channels[name] = self._linked.node(None)
            self._network.add(self._channels[name], self.handle(*self._registry.channels[name]))
        return self._channels[name]

    def consume(self, handle: Thing, function: Function, at: int, name: str, *results: int) -> None:
        """All that a handle has to give is read into these nodes."""
        for result in results:
            self._linked.read(Access(handle.detail, False, function, at, name), result)

    def may_write(self, site: Call, handle: Thing, node: int) -> None:
        """A value is stored in a handle, which may send it."""
        access = Access(handle.detail, True, site.caller, site.at, site.name)
        self._linked.stop(node, Stop(access, f"it is stored in a handle on `{handle.detail}`"))

    def later(self, site: Call, key: str, computed: int, node: int, *, writes: bool) -> None:
        """An item of the environment is read into a node, or written from it."""
        self._variables.append((site, key, computed, node, writes))

    def _variable(self, site: Call, key: str, computed: int, node: int, writes: bool) -> None:
        found = [(key[1:], None)] if key != ANY_ITEM else self._literals(computed, by_caller=not writes)
        for identity, within in found:
            access = Access(resources.named("ENV", identity), writes, site.caller, site.at, site.name)
            if writes:
                self._linked.write(access, node)
            else:
                self._linked.read(access, node, within)

    # Once nothing more can arrive

    def finish(self) -> None:
        for variable in self._variables:
            self._variable(*variable)
        for use in self._uses:
            rule = use.rule
            if rule.reads and "unsure" not in rule.shape:
                self._read(use)
            if rule.writes:
                self._write(use)
            for target in use.filled or ([self.channel(use.channel)] if use.channel else ()):
                self._fill(use, target)
        touched = {(access.resource, access.writes) for access in self._linked.accesses}
        for access, _ in self._opened:
            if (access.resource, access.writes) not in touched:
                self._linked.accesses[access] = None

    def _write(self, use: Use) -> None:
        """A request that only asks sends its arguments too, so it is a sink, but it is not listed as a writer."""
        call, rule = use.call, use.rule
        deciding = [call.arguments[position] for position in call.positions(rule.mode)]
        statements = self._linked.texts(deciding[0]) if deciding and "sql" in rule.shape else None
        is_query = bool(statements) and all(map(_QUERY.match, statements or ()))
        for resource in self._named(use, rule.writes, rule.into):
            access = self._access(use, resource, True)
            if "unsure" in rule.shape:
                self._linked.stop(use.blend, Stop(access, f"`{call.name}` may write it to `{resource}`"))
                continue
            self._linked.stop(use.answered if "serves" in rule.shape else use.blend, Stop(access))
            if is_query:
                self._linked.accesses[access._replace(writes=False)] = None
            elif deciding or "asks" not in rule.shape:
                self._linked.accesses[access] = None

    def _read(self, use: Use) -> None:
        data = use.node()
        self._network.edge(data, use.offered if "serves" in use.shape else use.result)
        if "pipes" in use.shape:
            self._network.edge(data, use.blend)
        if use.has_callback:
            self._network.edge(data, use.offered)
        if "outputs" in use.shape:
            for node in use.arguments:
                self._network.edge(data, node, None, None, MUTATES)
        kind = resources.kind_of(use.resource or "") if use.rule.reads == OWN else use.rule.reads
        positions = use.call.positions(use.rule.named_by)
        if positions and kind == "ENV":
            for identity, within in self._literals(use.call.arguments[positions[0]], by_caller=True):
                self._linked.read(self._access(use, resources.named(kind, identity), False), data, within)
        else:
            for resource in self._named(use, use.rule.reads):
                self._linked.read(self._access(use, resource, False), data)

    def _fill(self, use: Use, target: int) -> None:
        found = [thing.core for thing in self._network.things[target] or ()]
        for thing in found:
            if self.is_writable(thing):
                self._linked.write(self._access(use, thing.detail, True), use.blend)
            elif self._is_unknown(thing) and ("streams" in use.shape or thing.kind == things.OUTSIDE):
                reason = f"`{use.name}` writes it to something that is not known"
                self._linked.stop(use.blend, Stop(Doubt(use.call.place, reason)))
        if not found or not all(map(is_handle, found)):
            self._network.edge(use.blend, target, None, None, BLURS | MUTATES)

    def _is_unknown(self, thing: Thing) -> bool:
        if thing.kind == things.OUTSIDE:
            return "opaque" in self._registry.rule(thing.subject).shape
        return thing.kind == things.FOREIGN

    def _access(self, use: Use, resource: str, writes: bool) -> Access:
        return Access(resource, writes, use.call.caller, use.call.at, use.call.name)

    def _named(self, use: Use, kind: str, slots: Slots = ()) -> list[str]:
        """The resources that a call may be about."""
        rule: Rule = use.rule
        if kind == OWN and not rule.named_by:
            return [use.resource] if use.resource else []
        kind = resources.kind_of(use.resource or "") if kind == OWN else kind
        positions = use.call.positions(slots or rule.named_by)
        if not positions or ("alone" in rule.shape and len(use.call.arguments) > 1):
            return [resources.named(kind, identity) for identity in rule.identities or (None,)]
        argument = use.call.arguments[positions[0]]
        if texts := self._linked.texts(argument):
            return list(dict.fromkeys(resources.named(kind, text) for text in texts))
        return self._named_by_handles(argument, kind)

    def _named_by_handles(self, argument: int, kind: str) -> list[str]:
        """Returns the resources of the handles in an argument, and the unnamed one if it may hold anything else."""
        found = self._network.things[argument] or []
        names = [thing.detail for thing in found if is_handle(thing) and resources.kind_of(thing.detail) == kind]
        origins = self._linked.origins(argument) or [0]
        is_handle_only = len(names) == len(found) and all(
            self._linked.tag(origin) == flow.CALL and self._network.things[origin] for origin in origins
        )
        return list(dict.fromkeys(names if is_handle_only else [*names, resources.named(kind)]))

    def _literals(self, node: int, *, by_caller: bool) -> Iterator[tuple[str | None, Invocation | None]]:
        """The names that a value may be. A parameter is each name that a caller gives it, for that call alone."""
        if texts := self._linked.texts(node):
            yield from ((text, None) for text in texts)
            return
        origins = self._linked.origins(node) or []
        function = self._linked.program.function_of[node]
        is_parameter = function and len(origins) == 1 and any(origins[0] == each[2] for each in function.parameters)
        if not (by_caller and function and is_parameter):
            yield None, None
            return
        if function.is_root:
            yield None, None
        for invocation in function.invocations:
            position, is_whole = invocation.arguments.get(origins[0], (0, False))
            names = self._linked.texts(invocation.call.arguments[position]) if is_whole else None
            yield from [(name, invocation) for name in names] if names else [(None, invocation)]


def is_handle(thing: Thing) -> bool:
    return thing.kind == things.OUTSIDE and bool(thing.detail)
