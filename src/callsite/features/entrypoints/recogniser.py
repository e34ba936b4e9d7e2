"""Which pattern a resolved name stands for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from callsite.facts.language import Language
from callsite.facts.locating import InFile, InFolder, InNamespace
from callsite.models.patterns import Attribute, Framework, Pattern
from callsite.resolve import hierarchy, members, modules, scopes
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Class, Instance, Module, Outside, Ref, Value


class Rule(NamedTuple):
    framework: Framework
    pattern: Pattern


def is_in_project(w: World, language: Language, framework: Framework) -> bool:
    """Whether the framework's own source is here, as it is in its repository."""
    locator = language.locator
    return any(type(locator.locate(module, "", w)) in (InFile, InFolder, InNamespace) for module in framework.modules)


class Recogniser:
    """For the frameworks of one family of languages."""

    def __init__(self, w: World, frameworks: Sequence[Framework]) -> None:
        self._w, self._frameworks = w, frameworks
        self._rules: dict[tuple[str | None, str], list[tuple[str, Rule]]] = {}
        self._attributes: dict[tuple[str | None, str], list[tuple[Framework, Attribute]]] = {}
        for framework in frameworks:
            for pattern in framework.patterns:
                for name in pattern.calls.split():
                    self._rules.setdefault((pattern.on, last_part(name)), []).append((name, Rule(framework, pattern)))
            for attribute in framework.attributes:
                self._attributes.setdefault((attribute.on, attribute.name), []).append((framework, attribute))
        self._members = {name for on, name in (*self._rules, *self._attributes) if on}

    def is_member(self, name: str) -> bool:
        """Whether any kind of node has a method or an attribute of this name."""
        return name in self._members

    def method(self, role: str, name: str) -> Rule | None:
        return next((rule for _, rule in self._rules.get((role, name), ())), None)

    def attribute(self, role: str, name: str) -> Attribute | None:
        return next((attribute for _, attribute in self._attributes.get((role, name), ())), None)

    def variable(self, value: Value) -> Attribute | None:
        for framework, attribute in self._attributes.get((None, _last_name(value)), ()):
            if self._is_named(value, framework, attribute.name):
                return attribute
        return None

    def rule(self, value: Value) -> Rule | None:
        """Returns the rule for a function or a class that is called, or for an instance of that class."""
        for candidate in self._with_ancestors(value):
            for last in (_last_name(candidate), "."):
                for name, rule in self._rules.get((None, last), ()):
                    if self._is_named(candidate, rule.framework, name):
                        return rule
        return None

    def deriver(self, value: Value) -> Framework | None:
        """Returns the framework whose trait this is."""
        fits = (each for each in self._frameworks for name in each.derives if self._is_named(value, each, name))
        return next(fits, None)

    def is_framework(self, symbol: Symbol) -> bool:
        """Whether a definition of the project is one that the patterns speak for, and so is not to be looked into."""
        owner = symbol.parent if symbol.parent.is_class else symbol
        if owner is not symbol and not self.is_member(symbol.name):
            return False
        rule = self.rule(owner.ref)
        return rule is not None or self.variable(symbol.ref) is not None

    def _with_ancestors(self, value: Value) -> Iterator[Value]:
        if type(value) is Class:
            value = value.instance
        cls = value.cls if type(value) is Instance else value.symbol if type(value) is Ref else None
        if cls is None or not cls.is_class:
            yield value
            return
        for ancestor in hierarchy.ancestors(self._w, cls):
            yield ancestor.cls.ref if type(ancestor) is Instance else ancestor

    def _is_named(self, value: Value, framework: Framework, name: str) -> bool:
        if type(value) is Outside:
            return framework.has(value.name, name)
        if type(value) is not Ref:
            return False
        symbol = value.symbol
        if symbol.unit.is_stub:
            return framework.has(symbol.outside_name, name)
        return name != "." and any(self._exports(module, name, symbol) for module in framework.modules)

    def _exports(self, module: str, name: str, symbol: Symbol) -> bool:
        found = tuple(each for each in modules.module(self._w, symbol.unit, module) if type(each) is Module)
        named = members.of_values(self._w, symbol.unit, found, name, scopes.Want.ANY) if found else ()
        return any(type(each) is Ref and each.symbol is symbol for each in named)


def last_part(name: str) -> str:
    return name.rpartition(".")[2] or name


def _last_name(value: Value) -> str:
    return value.name.rpartition(".")[2] if type(value) is Outside else value.symbol.name if type(value) is Ref else ""
