"""What the container does with the project's classes, and what its methods give back."""

from __future__ import annotations

import re

from callsite.facts.definitions import Flag
from callsite.facts.expressions import Expr, Invocation, Literal, Tuple, Want
from callsite.facts.files import Placement, Site
from callsite.models.java_types import Result, TabledResults, class_argument, holding, type_argument
from callsite.models.spring import events, pointcuts, repositories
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
_FILLS_MODEL = re.compile(rf"{WEB}\.({MAPPINGS}|ModelAttribute)")
_TAKES_EXPRESSIONS = re.compile(r".*\.(Cacheable|CacheEvict|CachePut|(Pre|Post)(Authorize|Filter)|\w*EventListener)")
_PROPERTY_PATH = re.compile(r"(#\w+|returnObject|filterObject|\])\??\.\w")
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
        elif callee.startswith(pointcuts.ANNOTATIONS):
            pointcuts.add_pointcut(rows, site, call)

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        events.add_listening_class(rows, cls)
        repositories.add_repository(rows, cls, placement)

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        if decorator.endswith(events.LISTENERS) and symbol.is_function:
            events.add_listener(rows, symbol, _arguments(rows, placement, decorator))
        elif _BEAN.fullmatch(decorator):
            _add_destroyers(rows, symbol, placement)
        if _BINDS_DATA.fullmatch(decorator) or _reads_properties(rows, placement, decorator):
            rows.serialises(_converted(rows.w, symbol, decorator), placement, decorator)
        if _FILLS_MODEL.fullmatch(decorator) and _renders_views(rows, symbol):
            for value in _converted(rows.w, symbol, decorator):
                if type(value) is Instance:
                    rows.reads_name(value.cls, placement, f"may give its name to an attribute in {symbol.name}'s view")


def _arguments(rows: ModelRows, placement: Placement, decorator: str) -> list[Expr]:
    """Returns what an annotation is given, with the items of its arrays."""
    resolved = zip(placement.decorators, rows.out.decorators[placement.definition], strict=True)
    written = [rows.call_at(each.name_start) for each, name in resolved if name == decorator]
    given = [argument for site in written if site and site.call for argument in site.call.arguments]
    return [item for each in given for item in (each.items if type(each) is Tuple else (each,))]


def _reads_properties(rows: ModelRows, placement: Placement, decorator: str) -> bool:
    """Whether an annotation has an expression such as `#order.owner`, which calls getters."""
    given = _arguments(rows, placement, decorator) if _TAKES_EXPRESSIONS.fullmatch(decorator) else ()
    return any(type(each) is Literal and _PROPERTY_PATH.search(each.text or "") for each in given)


def _renders_views(rows: ModelRows, method: Symbol) -> bool:
    """A view knows each object that a method takes or gives under a name that comes from the object's class."""
    own, of_class = (rows.out.decorators.get(each.definition.index, ()) for each in (method, method.parent))
    is_body = any(each.endswith(".ResponseBody") for each in (*own, *of_class))
    return not is_body and any(each.endswith((".Controller", ".ControllerAdvice")) for each in of_class)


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
