"""What the container does with the project's classes, and what its methods give back."""

from __future__ import annotations

import re

from callsite.facts.definitions import Flag
from callsite.facts.expressions import Invocation, Want
from callsite.facts.files import Placement, Site
from callsite.models.java_types import Result, TabledResults, class_argument, holding, type_argument
from callsite.models.spring import events, repositories
from callsite.models.spring.names import CONTEXT, MAPPINGS, SPRING, WEB
from callsite.resolve import calls, evaluation, members
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Ref, Value, Values, is_ours

_CLIENT = rf"{SPRING}\.[\w.]+\.(Test)?Rest(Template|Operations)"
_PROVIDER = rf"{SPRING}\.beans\.factory\.Object(Provider|Factory)"
_RESULTS: dict[str, Result] = {
    rf"{SPRING}\..*\.(getBean|createBean)": class_argument,
    rf"{SPRING}\..*\.getBeanProvider": holding("org.springframework.beans.factory.ObjectProvider", class_argument),
    rf"{_PROVIDER}\.get(Object|IfAvailable|IfUnique)": type_argument,
    rf"{_PROVIDER}\.(stream|orderedStream)": holding("java.util.stream.Stream", type_argument),
    rf"{SPRING}\.http\.(Response|Request|Http)Entity\.getBody": type_argument,
    rf"{_CLIENT}\.(get|post|patch)ForObject": class_argument,
    rf"{_CLIENT}\.(exchange|(get|post)ForEntity)": holding("org.springframework.http.ResponseEntity", class_argument),
    **repositories.RESULTS,
}
_BINDS_DATA = re.compile(
    rf"{WEB}\.({MAPPINGS}|ExceptionHandler|ModelAttribute)|{SPRING}\.[\w.]+\.((Kafka|Rabbit|Jms)(Listener|Handler)"
    r"|(Message|Subscribe|Query|Mutation|Schema)Mapping|\w+Exchange|ConfigurationProperties)"
)
"""The annotations of what takes or gives objects that are converted to and from messages, forms or settings."""
_BEAN = re.compile(rf"{CONTEXT}\.Bean")
_INFERRED_DESTROYERS = ("close", "shutdown")


class SpringHooks(TabledResults):
    def __init__(self) -> None:
        super().__init__(_RESULTS)

    def stub(self, module: str) -> str | None:
        return repositories.PAGES_STUB if module == repositories.PAGES_MODULE else None

    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        return repositories.inherited_method(w, instance, name)

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        if site.name in events.PUBLISHERS and call.arguments:
            events.publish(rows, site, call.arguments[0])

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        events.add_listening_class(rows, cls)
        repositories.add_repository(rows, cls, placement)

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        if decorator.endswith(events.LISTENERS) and symbol.is_function:
            events.add_listener(rows, symbol, placement)
        elif _BINDS_DATA.fullmatch(decorator):
            rows.serialises(_converted(rows.w, symbol, decorator), placement, decorator)
        elif _BEAN.fullmatch(decorator):
            _add_destroyers(rows, symbol, placement)


def _converted(w: World, symbol: Symbol, decorator: str) -> Values:
    if symbol.is_class:
        return (Instance(symbol),) if decorator.endswith("ConfigurationProperties") else ()
    taken = (calls.own_parameter_type(w, symbol, index) for index in range(len(symbol.definition.parameters)))
    return (*evaluation.held_by(w, symbol), *(value for values in taken for value in values))


def _add_destroyers(rows: ModelRows, factory: Symbol, placement: Placement) -> None:
    for bean in evaluation.held_by(rows.w, factory):
        for name in _INFERRED_DESTROYERS if type(bean) is Instance and is_ours(bean) else ():
            for found in members.of_values(rows.w, rows.unit, (bean,), name, Want.CALLEE):
                if type(found) is Ref and not (found.symbol.definition.parameters or found.symbol.flags & Flag.PRIVATE):
                    rows.used_by_convention(found.symbol, placement, f"is called to destroy the bean {factory.name}")
