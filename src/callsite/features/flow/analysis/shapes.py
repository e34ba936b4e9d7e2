"""How a library call moves values between its inputs, its result and its callbacks. `registry.md` lists the
words of a shape; each is one function here."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from callsite.facts import flow
from callsite.facts.flow import ANY_ITEM, ANY_KEY, KEYWORD_SPREAD, SPREAD, THROWN_IN
from callsite.features.flow.analysis import things
from callsite.features.flow.analysis.invocations import Call
from callsite.features.flow.analysis.linked import Doubt, Linked, Stop
from callsite.features.flow.analysis.network import (
    BLURS,
    GUESSED,
    MUTATES,
    OPAQUE,
    PARTS_ONLY,
    REVEALS,
    SHARES,
    WHOLE_ONLY,
)
from callsite.features.flow.analysis.program import descendants
from callsite.features.flow.analysis.registry import Rule, Slots

ECHO = "<echo"
"""The key under which an exception that a library raises may quote an argument."""
_TAKE_CALLBACKS = frozenset({"each", "maps", "folds", "continues", "rescues", "settles", "calls"})


def _callback_slots(rule: Rule) -> Slots:
    """Returns the arguments that the described function calls."""
    if rule.calls:
        return rule.calls
    if "continues" in rule.shape:
        return (0, 1)
    return (0,) if rule.shape & _TAKE_CALLBACKS else ()


class Use:
    """One call, taken to be of one library function."""

    def __init__(self, linked: Linked, call: Call, name: str, rule: Rule, resource: str | None, on_value: bool) -> None:
        self.linked, self.call, self.name, self.rule, self.resource = linked, call, name, rule, resource
        self.edge, self.result, self.shape = linked.network.edge, call.result, rule.shape
        self.receiver = call.receiver if on_value else 0
        self.callbacks = [call.arguments[position] for position in call.positions(_callback_slots(rule))]
        self.filled = [call.arguments[position] for position in call.positions(rule.fills)]
        self.arguments = list(call.arguments)
        for position, label in enumerate(call.labels):
            if label in (SPREAD, KEYWORD_SPREAD):
                self.arguments[position] = self.part(call.arguments[position], ANY_ITEM)
        given = [node for node in self.arguments if node not in self.callbacks] if self.callbacks else self.arguments
        self.subject, self.rest = (call.receiver, given) if on_value else (given[0], given[1:]) if given else (0, [])
        """What it works on, which is its receiver or else its first argument, and the other arguments."""
        self.inputs = [node for node in (self.subject, *self.rest) if node and node not in self.filled]
        self.has_callback = False
        others = [channel for keyword, channel in (rule.unless or {}).items() if keyword in call.labels]
        self.channel = others[0] if others else rule.channel

    def node(self) -> int:
        return self.linked.node(self.call.caller)

    def part(self, whole: int, key: str, put: str | None = None, bits: int = 0) -> int:
        node = self.node()
        self.edge(whole, node, key, put, bits)
        return node

    @cached_property
    def blend(self) -> int:
        """A new value that is made from all inputs."""
        node, bits = self.node(), BLURS | (REVEALS if "reveals" in self.shape else 0)
        for source in self.inputs:
            self.edge(source, node, None, None, bits)
        return node

    @cached_property
    def offered(self) -> int:
        """What it gives its callbacks."""
        return self.node()

    @cached_property
    def answered(self) -> int:
        """What they give back."""
        return self.node()

    @property
    def key(self) -> str:
        """The item that a method's first argument names."""
        texts = self.linked.texts(self.rest[0]) if self.receiver and self.rest else None
        return flow.item(texts[0]) if texts and len(texts) == 1 else ANY_ITEM

    def labelled(self) -> list[tuple[int, str | None]]:
        """The arguments, each with the key that its keyword makes."""
        return [
            (node, None if label in ("", SPREAD) else ANY_ITEM if label == KEYWORD_SPREAD else flow.item(label))
            for position, node in enumerate(self.arguments)
            for label in (self.call.label(position),)
            if node not in self.callbacks
        ]


def _text(use: Use) -> None:
    use.edge(use.blend, use.result)
    use.linked.network.add(use.result, use.linked.network.make.plain)


def _parses(use: Use) -> None:
    _text(use)
    _raises(use)


def _raises(use: Use) -> None:
    use.edge(use.blend, use.call.handler, None, ECHO, GUESSED | OPAQUE, f"an error from `{use.name}` may quote it")


def _carries(use: Use) -> None:
    _parses(use)
    for node in use.inputs:
        use.edge(node, use.result, None, None, BLURS | SHARES)
    if use.receiver:
        for node in use.rest:
            use.edge(node, use.receiver, None, None, BLURS | MUTATES)


def _blends(use: Use) -> None:
    use.edge(use.blend, use.result)


def _classifies(use: Use) -> None:
    network = use.linked.network

    def classify(result: int, thing: things.Thing) -> None:
        if thing.kind in things.INSTANCES:
            owners = descendants([thing.subject], "heirs") if thing.kind == things.HEIR else [thing.subject]
            for owner in owners:
                network.add(result, network.make.of(things.CLASS, owner))
        else:
            network.add(result, network.make.foreign)

    network.watch(use.subject, classify, use.result)
    if use.rest:
        _carries(use)
        _reflects(use)


def _binds(use: Use) -> None:
    call, network = use.call, use.linked.network
    binding = call.on_behalf(0, 0, call.arguments[1:])
    binding.labels = call.labels[1:]

    def bind(result: int, thing: things.Thing) -> None:
        network.add(result, thing if thing.kind == things.FOREIGN else network.make.of(things.PARTIAL, binding, thing))
        if thing.kind == things.FOREIGN:
            for node in use.rest:
                use.linked.stop(node, Stop(Doubt(call.place, "it is bound to a function that is not known")))

    network.watch(use.subject, bind, use.result)


def _resumes(use: Use) -> None:
    for node in use.rest:
        use.edge(node, use.subject, None, THROWN_IN if "throw" in use.name else flow.SENT_IN, MUTATES)
    use.edge(use.subject, use.result, ANY_ITEM, flow.item("value") if "steps" in use.shape else None)


def _selects(use: Use) -> None:
    use.edge(use.subject, use.result, None, None, BLURS | SHARES | WHOLE_ONLY)
    use.edge(use.subject, use.result, None, None, BLURS | GUESSED, f"`{use.name}` may pick the part that has it")
    for node in use.rest[1:]:
        use.edge(node, use.result)


def _sets(use: Use) -> None:
    for node in use.rest[1:]:
        use.edge(node, use.subject, None, None, BLURS | MUTATES | GUESSED, f"`{use.name}` may put it in any field")
        use.linked.network.watch(node, use.linked.lose_to, f"it is given to `{use.name}`")


def _finds(use: Use) -> None:
    use.edge(use.subject, use.result, ANY_ITEM)


def _rejects(use: Use) -> None:
    use.edge(use.subject, use.result, None, THROWN_IN, OPAQUE)


def _reflects(use: Use) -> None:
    use.linked.network.add(use.result, use.linked.network.make.foreign)


def _same(use: Use) -> None:
    use.edge(use.receiver, use.result)
    for node, key in use.labelled():
        use.edge(node, use.result, None, key)


def _defaults(use: Use) -> None:
    for node in use.rest[1 if use.receiver else 0 :]:
        use.edge(node, use.result)


def _copies(use: Use) -> None:
    for node in use.inputs:
        use.edge(node, use.result, ANY_ITEM, ANY_ITEM)


def _joins(use: Use) -> None:
    use.edge(use.subject, use.result, ANY_ITEM, ANY_ITEM)
    for node in use.rest:
        use.edge(node, use.result, None, ANY_ITEM)


def _flattens(use: Use) -> None:
    for node in (*use.inputs, use.answered):
        use.edge(use.part(node, ANY_ITEM), use.result, ANY_ITEM, ANY_ITEM, PARTS_ONLY)
    use.edge(use.answered, use.result, ANY_ITEM, ANY_ITEM)


def _lists(use: Use) -> None:
    for node in use.inputs:
        use.edge(node, use.result, None, ANY_ITEM)


def _pairs(use: Use) -> None:
    for node in use.inputs:
        use.edge(use.part(node, ANY_ITEM, ANY_ITEM), use.result, None, ANY_ITEM)


def _entries(use: Use) -> None:
    use.edge(use.part(use.subject, ANY_ITEM, flow.item(1)), use.result, None, ANY_ITEM)
    use.edge(use.part(use.subject, ANY_KEY, flow.item(0), OPAQUE), use.result, None, ANY_ITEM)


def _counts(use: Use) -> None:
    use.edge(use.part(use.subject, ANY_ITEM, flow.item(1)), use.result, None, ANY_ITEM)


def _unpairs(use: Use) -> None:
    target, bits = (use.subject, MUTATES) if "merges" in use.shape else (use.result, 0)
    for node in use.rest if "merges" in use.shape else use.inputs:
        use.edge(use.part(node, ANY_ITEM, None, PARTS_ONLY), target, ANY_ITEM, ANY_ITEM, PARTS_ONLY | bits)


def _keys(use: Use) -> None:
    use.edge(use.subject, use.result, ANY_KEY, ANY_ITEM, OPAQUE)


def _picks(use: Use) -> None:
    use.edge(use.subject, use.result, use.key)


def _adds(use: Use) -> None:
    for node in use.rest:
        use.edge(node, use.subject, None, ANY_ITEM, MUTATES)


def _puts(use: Use) -> None:
    key = use.key if len(use.rest) > 1 else ANY_ITEM
    for position, node in enumerate(use.rest):
        use.edge(node, use.subject, None, key if position else ANY_ITEM, MUTATES)


def _extends(use: Use) -> None:
    for node in use.rest:
        use.edge(node, use.subject, ANY_ITEM, ANY_ITEM, MUTATES)


def _merges(use: Use) -> None:
    for node, key in use.labelled():
        if node != use.subject:
            use.edge(node, use.subject, None, key, MUTATES)


def _shifts(use: Use) -> None:
    if use.key == ANY_ITEM:
        use.edge(use.subject, use.subject, ANY_ITEM, ANY_ITEM, MUTATES | PARTS_ONLY)


def _chains(use: Use) -> None:
    use.edge(use.subject, use.result)


def _outputs(use: Use) -> None:
    for node in use.rest if use.receiver else use.arguments[-1:] if "last" in use.shape else use.arguments:
        use.edge(use.blend if not use.receiver else use.receiver, node, None, None, BLURS | MUTATES)


def _each(use: Use) -> None:
    for node in use.inputs:
        use.edge(node, use.offered, ANY_ITEM)


def _maps(use: Use) -> None:
    _each(use)
    use.edge(use.answered, use.result, None, ANY_ITEM)


def _folds(use: Use) -> None:
    _each(use)
    for node in (*use.rest, use.answered):
        use.edge(node, use.offered)
        use.edge(node, use.result)


def _continues(use: Use) -> None:
    use.edge(use.subject, use.offered)
    use.edge(use.answered, use.result)
    use.edge(use.subject, use.result, THROWN_IN, THROWN_IN, PARTS_ONLY | OPAQUE)
    if len(use.callbacks) > 1:
        _rescues(use)


def _rescues(use: Use) -> None:
    use.edge(use.subject, use.offered, THROWN_IN, None, PARTS_ONLY | OPAQUE)
    use.edge(use.answered, use.result)


def _settles(use: Use) -> None:
    network = use.linked.network
    network.add(use.offered, network.make.of(things.SETTLER, use.result))


SHAPES: dict[str, Callable[[Use], None]] = {
    function.__name__[1:]: function
    for function in (
        _text, _parses, _raises, _carries, _blends, _classifies, _binds, _resumes, _finds, _rejects, _reflects, _same,
        _defaults, _copies, _joins, _flattens, _lists, _pairs, _entries, _counts, _unpairs, _keys, _picks, _adds, _puts,
        _selects, _extends, _merges, _shifts, _chains, _outputs, _each, _maps, _folds, _continues, _rescues,
        _settles, _sets,
    )
}  # fmt: skip
