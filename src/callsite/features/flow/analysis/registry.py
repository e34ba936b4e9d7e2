"""What is known of the code outside a project: a data file for each family of languages, and the user's additions."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from callsite.features.flow.analysis import resources
from callsite.languages.catalogue import conventions_of
from callsite.workspace.settings import Section

OWN = "OWN"
"""In place of a kind: the resource that the receiver is a handle on."""
VALUE = "<value>"
"""Stands for any value of the language's own: a string, a list, a map."""

Slots = tuple[int | str, ...]
"""Where one argument may stand: positions, and keywords."""


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """What calling a name does. `registry.md` explains each field."""

    shape: frozenset[str] = frozenset()
    reads: str = ""
    writes: str = ""
    opens: str = ""
    named_by: Slots = ()
    identities: tuple[str, ...] = ()
    gives: str = ""
    mode: Slots = ()
    fills: Slots = ()
    calls: Slots = ()
    channel: str = ""
    feeds: str = ""
    hands: tuple[str, ...] = ()
    into: Slots = ()
    unless: dict[str, str] | None = None

    @property
    def is_sink(self) -> bool:
        return bool(self.writes or self.channel)


UNKNOWN_LIBRARY = Rule(frozenset({"opaque"}))
CARRIES = Rule(frozenset({"carries"}))
MAY_CHANGE_ARGUMENTS = Rule(frozenset({"carries", "outputs"}))
SANITIZER = Rule(frozenset({"clean"}))


@dataclass(frozen=True, slots=True)
class Policy:
    """Everything in which languages differ for value flow."""

    members_are_items: bool = False
    """A member can be reached by an index."""
    receiver_is_argument: bool = False
    """A method that is named through its class takes its receiver as its first argument."""
    calling_constructs: bool = False
    """Calling a class makes an instance. Otherwise it is a conversion."""
    hides_fields: bool = False
    """Printing an instance does not show its fields, unless it is a record."""
    operators_keep_items: bool = False
    """An operator can join two containers."""
    overloads_by_count: bool = False
    """A class may have several constructors, of which only those run that take as many arguments."""
    fields_have_accessors: bool = False
    """A call that is bound to a field reads it or, given a value, sets it."""
    functions_have_methods: bool = False
    """A function stands for an interface with one method, so calling any method of it calls it."""
    callable_types: tuple[str, ...] = ()
    """The outside interfaces of that kind. Their methods do what the receiver says, and not their name."""
    names_are_unbound: bool = False
    """A name that is bound to a method has no receiver yet."""
    classes_may_be_bare: bool = False
    """A class that comes through a wildcard import is named without its package."""
    global_prefix: str = ""
    """What precedes the outside names that need no import."""
    followed_methods: tuple[str, ...] = ()
    """The special methods whose every call the analysis follows. The rest may have callers that it cannot see."""
    forwarders: tuple[str, ...] = ()
    """The methods of a function that call it."""


class Registry:
    """The rules for one family of languages, by dotted name. A name with no rule takes that of its longest prefix."""

    def __init__(self, family: str, additions: dict[str, Rule]) -> None:
        self.conventions = conventions_of(family)
        assert self.conventions.flow_registry
        data = tomllib.loads(Path(self.conventions.flow_registry).read_text("utf-8"))
        listed = ("followed_methods", "forwarders", "callable_types")
        lists = {key: _expand(data["policy"].get(key, "")) for key in listed}
        self.policy = Policy(**_tuples(data["policy"] | lists))
        self.protocols: dict[str, list[str]] = {name: _expand(text) for name, text in data["protocols"].items()}
        """For each operator, or other thing that is done to a value, the methods that it may run."""
        self.channels: dict[str, list[str]] = data.get("channels", {})
        """The handle and the kind that each channel writes to, until the program redirects it."""
        self.values = {name: value for names, value in data["values"].items() for name in _expand(names)}
        """The outside names that are handles, with the handle and its kind."""
        self.classes = {name: value for names, value in data["classes"].items() for name in _expand(names)}
        """The outside classes whose instances are handles. With no kind, it cannot be told from the class."""
        self.additions = additions
        self._rules: dict[str, Rule] = {}
        self._inherited: dict[str, Rule] = {}
        for shape, names in data["shapes"].items():
            self._rules.update(dict.fromkeys(_expand(names), Rule(frozenset(shape.split()))))
        for effect in data["effects"]:
            names, shape = effect.pop("names"), frozenset(effect.pop("shape", "").split())
            self._rules.update(dict.fromkeys(_expand(names), Rule(shape, **_tuples(effect))))
        self.writing_methods = {name.rpartition(".")[2] for name, rule in self._rules.items() if _is_write(name, rule)}
        for name, rule in additions.items():
            made = "().".join(name.rsplit(".", 1))
            self._rules.update(dict.fromkeys((name, made, self.policy.global_prefix + name), rule))
        known = (*self._rules, *self.values, *self.classes)
        self._prefixes = {prefix for name in known for prefix in _prefixes(name)}
        split = (name.rpartition(".") for name in sorted(self._prefixes) if self.policy.classes_may_be_bare)
        self._packages = {name: package for package, _, name in split if name[:1].isupper() and package.islower()}

    def is_called_implicitly(self, method: str) -> bool:
        """Whether the language or its library may call a method of this name where the analysis sees no call."""
        if method in self.policy.followed_methods:
            return False
        return self.conventions.is_special(method) or self.conventions.is_implicit_method(method)

    def is_harmless_base(self, base: str) -> bool:
        return self.conventions.members_of_harmless(self.spelled(base)) is not None

    def exact(self, name: str) -> Rule | None:
        return self._rules.get(name)

    def rule(self, name: str) -> Rule:
        found = self._rules.get(name) or self._inherited.get(name)
        if found is None:
            above = next((self._rules[prefix] for prefix in _prefixes(name) if prefix in self._rules), UNKNOWN_LIBRARY)
            found = self._inherited[name] = _below(above, name)
        return found

    def knows(self, name: str) -> bool:
        """Whether this name, or one below it, is described."""
        return name in self._prefixes

    def is_reached_by_value(self, name: str) -> bool:
        """Whether an outside name is only a part of a call's result or of a handle, which its value tells better."""
        if self.policy.callable_types and any(prefix in self.policy.callable_types for prefix in _prefixes(name)):
            return True
        return "()" in name or any(prefix in self.values for prefix in _prefixes(name.rpartition(".")[0]))

    def plain_method(self, name: str) -> Rule | None:
        """Returns the rule for a method that the language's own values have."""
        return self._rules.get(f"{VALUE}.{name}")

    def spelled(self, name: str) -> str:
        """Returns an outside name as the registry has it: without the marks that only say where it is from."""
        if package := self._packages.get(name.partition(".")[0]):
            return f"{package}.{name}"
        return _DECORATIONS.sub("", name).replace("::", ".")


_DECORATIONS = re.compile(r"^node:|^(?:globalThis|window)\.|\.prototype\b|\.default\b|/v\d+\b")
_BRACES = re.compile(r"\{([^{}]*)\}")


def read_additions(section: Section) -> dict[str, Rule]:
    """Returns the rules in the `flow` table of the settings, by the name that each is for."""
    section.only("sources", "sinks", "sanitizers", "libraries")
    rules = dict.fromkeys(section.texts("libraries"), CARRIES) | dict.fromkeys(section.texts("sanitizers"), SANITIZER)
    for key in ("sources", "sinks"):
        for entry in section.tables(key):
            name, rule = _addition(entry)
            kind, earlier = rule.opens, rules.get(name, rule)
            reads, writes = (kind, earlier.writes) if key == "sources" else (earlier.reads, kind)
            rules[name] = replace(rule, opens="", reads=reads, writes=writes)
    return rules


def _addition(entry: Section) -> tuple[str, Rule]:
    entry.only("name", "resource", "named_by")
    name = entry.text("name", "")
    kind, _, identity = entry.text("resource", "").partition("::")
    if not name:
        raise entry.invalid("name", 'must name a function, such as "vault.read"')
    if kind not in resources.KINDS:
        raise entry.invalid("resource", f"must be KIND or KIND::identity, with one of: {', '.join(resources.KINDS)}")
    slots = entry.values.get("named_by", [])
    slots = slots if isinstance(slots, list) else [slots]
    if not all(isinstance(slot, str) or (type(slot) is int and slot >= 0) for slot in slots):
        raise entry.invalid("named_by", "must be an argument's position from 0, its keyword, or a list of these")
    return name, Rule(opens=kind, named_by=tuple(slots), identities=(identity,) if identity else ())


def _below(rule: Rule, name: str) -> Rule:
    """Returns the rule for a name below another. A handle's or a module's holds for its members, a function's not."""
    if (
        name.startswith("<")
        or rule.shape & {"carries", "opaque", "reflects"}
        or rule is SANITIZER
        or (rule.channel and not rule.fills)
    ):
        return rule
    has_effect = rule.reads or rule.writes or rule.gives or rule.fills or rule.feeds
    return UNKNOWN_LIBRARY if has_effect else MAY_CHANGE_ARGUMENTS


def _is_write(name: str, rule: Rule) -> bool:
    return name.startswith("<") and rule.is_sink


def _tuples(table: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


def _prefixes(name: str) -> Iterator[str]:
    """Yields the name, and each shorter one that it lies below."""
    while name:
        yield name
        name = name[: max(name.rfind("."), 0)]


def _expand(names: str) -> list[str]:
    """Returns the names in a text, in which `a.{b c}`, or `a.{b,c}`, stands for `a.b a.c`."""
    pending = _BRACES.sub(lambda found: ",".join(found[0].split()), names).split()
    expanded = []
    while pending:
        name = pending.pop()
        if found := _BRACES.search(name):
            pending += [name[: found.start()] + option + name[found.end() :] for option in found[1].split(",")]
        else:
            expanded.append(name)
    return expanded
