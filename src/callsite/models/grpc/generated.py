"""Reads the names that a project takes from generated code, whether or not that code is committed."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr, Want
from callsite.facts.files import Body
from callsite.languages.go.locator import NAME_OF
from callsite.models.grpc.names import GENERATED_FILES
from callsite.resolve import scopes
from callsite.resolve.receivers import MAX_LOCAL_HOPS
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Outside, Ref

FILES = re.compile(GENERATED_FILES)
_PATH = re.compile(r"/((?:\w+\.)*\w+)/(\w+)")
_NAMING_FIELDS = ("typeName", "fullName", "serviceName")


class Imported(NamedTuple):
    name: str
    symbol: Symbol | None
    """Its definition, if the project has that."""
    modules: tuple[str, ...]
    """Otherwise the modules that it may be imported from, as they are written."""


def held(unit: Unit, expr: Expr) -> Expr:
    """Returns what a local holds."""
    for _ in range(MAX_LOCAL_HOPS):
        if type(expr) is x.Local:
            expr = unit.slots[expr.slot]
        elif type(expr) is x.IfDefined:
            expr = expr.otherwise
        elif isinstance(expr, x.Narrow | x.Guard | x.Tagged):
            expr = expr.value
        else:
            break
    return expr


def imported(w: World, unit: Unit, expr: Expr) -> Imported | None:
    """Returns what a name, or a member of a module, stands for."""
    expr = held(unit, expr)
    if not isinstance(expr, x.Name | x.Member):
        return None
    for value in scopes.named(w, unit, expr, Want.ANY):
        value = value.instance.cls.ref if type(value) is Class and type(value.instance) is Instance else value
        if type(value) is Ref and not value.symbol.unit.is_stub:
            return Imported(value.symbol.name, value.symbol, ())
    match _written_path(w, unit, expr):
        case [*modules, name] if modules:
            return Imported(name, None, (".".join(modules),))
    if type(expr) is x.Member and type(expr.owner) is x.Name:
        # Only a Go package's own source says which name its import binds.
        paths = [each.specifier for each in unit.definitions[0].wildcards if type(each) is x.Module]
        return Imported(expr.name, None, tuple(each.removeprefix(NAME_OF) for each in paths))
    return None


def written_name(w: World, unit: Unit, expr: Expr) -> str:
    """Returns the dotted name of what is imported, or of a library's member."""
    outside = [each.name for each in scopes.named(w, unit, held(unit, expr), Want.ANY) if type(each) is Outside]
    return outside[0] if outside else ".".join(_written_path(w, unit, expr))


def _written_path(w: World, unit: Unit, expr: Expr, depth: int = MAX_LOCAL_HOPS) -> list[str]:
    """Returns the specifier of an import and the names that lead from it to an expression, or else nothing."""
    match held(unit, expr) if depth else None:
        case x.Module(specifier):
            return [specifier.partition("?")[0]]
        case x.Member(owner, name):
            return [*path, name] if (path := _written_path(w, unit, owner, depth - 1)) else []
        case x.Name(name):
            definitions = [each.definition for each in w.own_members(unit.symbol(0), name)]
        case x.Defined(index):
            definitions = [unit.definitions[index]]
        case _:
            return []
    targets = [each.target for each in definitions if each.kind == Kind.ALIAS and each.target]
    return _written_path(w, unit, targets[0], depth - 1) if targets else []


def stated_services(unit: Unit, body: Body) -> dict[str, list[str]]:
    """Returns the full names of the services that a generated file speaks of, each with the rpcs that it spells."""
    found: dict[str, list[str]] = {}
    values = [(each.name, each.value or each.type) for each in unit.definitions]
    for site in body.sites:
        if call := site.call:
            values += ((site.name, each) for each in call.arguments)
    for name, value in values:
        if type(value) is not x.Literal or not value.text:
            continue
        if path := _PATH.fullmatch(value.text):
            found.setdefault(path[1], []).append(path[2])
        elif name in _NAMING_FIELDS:
            found.setdefault(value.text, [])
        elif name == "fileDesc":
            found.update((each, []) for each in _described_services(unit, value.text))
    return found


def _described_services(unit: Unit, encoded: str) -> Iterator[str]:
    """Protobuf-ES keeps the package only in a file's descriptor, where it is the field after the file's name."""
    with suppress(ValueError, IndexError):
        descriptor = base64.b64decode(f"{encoded}==")
        after_name = descriptor[2 + descriptor[1] :]
        package = after_name[2 : 2 + after_name[1]].decode() + "." if after_name.startswith(b"\x12") else ""
        for each in unit.definitions:
            if type(each.type) is x.Typed and held(unit, each.type.name) == x.Name("GenService", 0):
                yield package + each.name
