"""Components that stand for others: what `memo`, `lazy` and the project's own higher-order components return."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from callsite.facts.definitions import Kind
from callsite.facts.expressions import Call, Invocation
from callsite.facts.files import Site
from callsite.models.es_modules import DEFAULT, runnable
from callsite.resolve import calls, evaluation
from callsite.resolve.memo import LIMITS
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWNS, Class, Outside, Ref, Values, merge

LOADERS = ("react.lazy", "next/dynamic")


def loaded_component(w: World, arguments: calls.Arguments) -> Values:
    """Returns the component that a loader's promise gives, either itself or as a module's default export."""
    unit = arguments.unit
    loaded = evaluation.awaited(w, unit, calls.result(w, arguments[0], calls.Arguments.of(w, unit)))
    groups = [
        (each,) if type(each) in (Ref, Class) else evaluation.member_values(w, unit, (each,), DEFAULT)
        for each in loaded
    ]
    return merge(groups) or UNKNOWNS


def add_wrappers(rows: ModelRows) -> None:
    """Says of each component that a call makes that it renders the components which the call wraps."""
    wrappers = dict(_made_components(rows))
    for site in rows.body.sites if wrappers else ():
        if not site.enclosing and site.call is not None and (wrapper := wrappers.get(site.call)) is not None:
            rows.w.memo.spent = 0
            with suppress(*LIMITS):
                _add_wrapped(rows, site, wrapper)


def add_lazy_elements(rows: ModelRows) -> None:
    """Says that an element of a variable which a loader makes renders what that loads."""
    for site in rows.body.sites:
        if site.name[:1].isupper() and (binding := rows.out.calls.get(site.name_start)) is not None:
            for target in binding.targets:
                if type(target) is Symbol and target.kind == Kind.VARIABLE:
                    rows.w.memo.spent = 0
                    with suppress(*LIMITS):
                        for component in _loaded_for(rows.w, target):
                            rows.runs(site, component)


def _loaded_for(w: World, variable: Symbol) -> list[Symbol]:
    made = variable.definition.value
    called = calls.callees(w, variable.unit, made.callee) if type(made) is Call else ()
    is_lazy = any(type(each) is Outside and each.name in LOADERS for each in called)
    return runnable(evaluation.held_by(w, variable)) if is_lazy else []


def add_wrapper(rows: ModelRows, site: Site) -> None:
    """Does the same for one call."""
    for call, wrapper in _made_components(rows):
        if call == site.call:
            _add_wrapped(rows, site, wrapper)


def add_loader(rows: ModelRows, site: Site, call: Invocation) -> None:
    """Says that a call of `lazy` or `dynamic` renders what it loads, also where no variable holds its result."""
    if not any(made == call for made, _ in _made_components(rows)) and call.arguments:
        for component in runnable(loaded_component(rows.w, calls.Arguments(rows.w, rows.unit, call))):
            rows.runs(site, component)
    elif not is_jsx(rows.unit):
        add_wrapper(rows, site)


def is_jsx(unit: Unit) -> bool:
    """Whether a file is among the model's `files`, so that `add_wrappers` sees all its calls."""
    return unit.path.endswith((".jsx", ".tsx"))


def _made_components(rows: ModelRows) -> Iterator[tuple[object, Symbol]]:
    for placement in rows.body.placements:
        made = rows.unit.definitions[placement.definition]
        is_component = (made.name[:1].isupper() and not made.name.isupper()) or made.name == DEFAULT
        if made.kind == Kind.VARIABLE and type(made.value) is Call and is_component:
            yield made.value, rows.unit.symbol(made.index)


def _add_wrapped(rows: ModelRows, site: Site, wrapper: Symbol) -> None:
    assert site.call is not None
    inside = replace(site, enclosing=wrapper.definition.index)
    arguments = calls.Arguments(rows.w, rows.unit, site.call)
    given = runnable(arguments[0]) if arguments.exprs else []
    wrapped = [each for each in given if each.name[:1].isupper()]
    for component in dict.fromkeys([*runnable(evaluation.held_by(rows.w, wrapper)), *wrapped]):
        rows.runs(inside, component)
