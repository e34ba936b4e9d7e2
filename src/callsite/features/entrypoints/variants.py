"""Commands that are the variants of an enum, and that the arms of a `match` on it handle."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.files import Site, Use
from callsite.features.entrypoints.origins import Tracer, address, symbol_of
from callsite.features.entrypoints.program import FileCalls, Program
from callsite.features.entrypoints.statements import Declared, Handled, Inside, Named, Statement
from callsite.models.patterns import Framework
from callsite.resolve import evaluation
from callsite.resolve.units import Symbol
from callsite.resolve.values import Instance, Values

_ATTRIBUTES = ("command", "clap")
_NAMELESS = ("flatten", "external_subcommand", "skip")
"""Settings of a variant that is not typed by its name."""


def read_variants(
    program: Program, tracer: Tracer, framework: Framework, file: FileCalls, derived: Site
) -> Iterator[Statement]:
    enum = file.unit.symbol(derived.enclosing)
    if enum.kind != Kind.ENUM:
        return
    for variant in _parts(enum):
        node, settings = address(variant), _settings(variant)
        yield Inside(node, address(enum))
        yield from (Inside(address(inner), node) for inner in _enums_in(program, variant, 2))
        if settings.keys().isdisjoint(_NAMELESS):
            yield Named(node, settings.get("name") or (framework.name_from_handler or str)(variant.name))
            yield Declared(node, framework.kind.value, framework.name, file.unit.language.name, file.name_of(variant))
            yield from _handlers(program, tracer, variant)


def _parts(owner: Symbol) -> list[Symbol]:
    """Returns an enum's variants, or a struct's fields."""
    members = (owner.unit.symbol(index) for indexes in (owner.definition.members or {}).values() for index in indexes)
    return [member for member in members if not member.is_function]


def _settings(variant: Symbol) -> dict[str, str | None]:
    return {
        keyword: value.text if type(value) is x.Literal else None
        for call in variant.definition.decorators
        if type(call) is x.Call and type(call.callee) is x.Name and call.callee.name in _ATTRIBUTES
        for keyword, value in zip(call.keywords, call.arguments, strict=True)
    }


def _enums_in(program: Program, owner: Symbol, depth: int) -> Iterator[Symbol]:
    """Yields the enums that a variant holds, itself or in a struct of arguments."""
    program.depend_on(owner)
    if depth == 0:
        return
    for field in _parts(owner):
        for cls in _classes(evaluation.held_by(program.world, field)):
            yield from [cls] if cls.kind == Kind.ENUM else _enums_in(program, cls, depth - 1)


def _classes(values: Values) -> Iterator[Symbol]:
    """Yields the classes of these values, looking through `Option` and `Box`."""
    for value in values:
        if type(value) is Instance and value.cls.unit.is_stub:
            yield from (cls for argument in value.arguments for cls in _classes(argument))
        elif type(value) is Instance:
            yield value.cls


def _handlers(program: Program, tracer: Tracer, variant: Symbol) -> Iterator[Handled]:
    """Finds what each arm for the variant calls, or the arms' own functions if none calls into the project."""
    arms = [(file, site) for file, site in program.uses_of(variant) if site.use in (Use.READ, Use.TYPE)]
    found = [
        (function, file, site)
        for file, arm in arms
        for site in file.calls_within(arm)
        if site.call
        for value in tracer.callees(file.unit, site.call)
        if (function := symbol_of(value)) and function.is_function and function.definition.is_symbol
    ]
    is_exact = len({function for function, _, _ in found}) == 1
    for function, file, site in found or [(file.unit.symbol(arm.enclosing), file, arm) for file, arm in arms]:
        if function.is_function:
            yield Handled(address(variant), function.id, is_exact, function.unit is file.unit, file.place(site))
