"""Spring Data's repositories: the methods that they inherit, and those that are implemented from their names."""

from __future__ import annotations

import posixpath
import re

from callsite.facts.definitions import Flag, Kind
from callsite.facts.files import Placement
from callsite.models.java_types import Result, first_argument, holding, type_argument
from callsite.models.spring.names import REPOSITORY, REPOSITORY_METHODS, SPRING
from callsite.resolve import hierarchy, members, modelled
from callsite.resolve.calls import Arguments
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Outside, Values, is_ours

_BLOCKING = rf"(?!.*(Reactive|R2dbc|RxJava|Coroutine)){REPOSITORY}"
_PAGE_REQUEST = re.compile(rf"{SPRING}\.data\.domain\.(Pageable|PageRequest)\b")
_SORT = re.compile(rf"{SPRING}\.data\.(domain\.(Sort|Example)|jpa\.domain\.Specification)\b")
_EXPLICIT_QUERIES = (".Query", ".NativeQuery", ".Aggregation")
_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")

PAGES_MODULE = "org.springframework.data.domain"
PAGES_STUB = """
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

public interface Slice<T> extends Iterable<T> {
    List<T> getContent();
    List<T> toList();
    Set<T> toSet();
    Stream<T> stream();
    Stream<T> get();
    <U> Slice<U> map(Function<T, U> converter);
}

public interface Page<T> extends Slice<T> {
    <U> Page<U> map(Function<T, U> converter);
}
"""

_list = holding("java.util.List", type_argument)
_page = holding("org.springframework.data.domain.Page", type_argument)


def _all_rows(called: Outside, arguments: Arguments) -> Values | None:
    """`findAll` gives a page if its last argument asks for one."""
    last = arguments[len(arguments.exprs) - 1] if arguments.exprs else ()
    if all(type(each) is Outside and _SORT.match(each.name) for each in last):
        return _list(called, arguments)
    page = _page(called, arguments) or ()
    if all(type(each) is Outside and _PAGE_REQUEST.match(each.name) for each in last):
        return page
    return (*page, *(_list(called, arguments) or ()))


def _saved(called: Outside, arguments: Arguments) -> Values | None:
    """`save` gives its argument's own type, which may be a subclass of the repository's."""
    given = first_argument(called, arguments)
    return given if given and all(map(is_ours, given)) else type_argument(called, arguments)


RESULTS: dict[str, Result] = {
    rf"{_BLOCKING}\.(findById|findOne)": holding("java.util.Optional", type_argument),
    rf"{_BLOCKING}\.(getOne|getById|getReferenceById|findByIdOrNull)": type_argument,
    rf"{_BLOCKING}\.save(AndFlush)?": _saved,
    rf"{_BLOCKING}\.(saveAll(AndFlush)?|findAllById)": _list,
    rf"{_BLOCKING}\.findAll": _all_rows,
}


def _is_repository(base: Outside) -> bool:
    return re.fullmatch(REPOSITORY, base.name) is not None


def inherited_method(w: World, instance: Instance, name: str) -> Values | None:
    """Returns a method of the first base that has a class of rows, which it keeps for its result."""
    if re.fullmatch(REPOSITORY_METHODS, name):
        for base in hierarchy.lineage(w, instance):
            if type(base) is Outside and base.arguments and _is_repository(base):
                return (
                    Outside(f"{base.name}.{name}", members.MAX_OUTSIDE_STEPS, carries=True, arguments=base.arguments),
                )
    return None


def add_repository(rows: ModelRows, cls: Symbol, placement: Placement) -> None:
    w = rows.w
    if cls.kind != Kind.INTERFACE or not any(map(_is_repository, modelled.outside_bases(w, cls))):
        return
    is_exported = _uses_data_rest(w, cls.unit)
    for interface in (each.cls for each in hierarchy.ancestors(w, cls) if type(each) is Instance and is_ours(each)):
        fragments = _fragments(w, cls, interface)
        for fragment in fragments:
            rows.used_by_convention(fragment, placement, f"implements a part of the repository {cls.name}")
            rows.reads_name(interface, placement, f"gives its name to {fragment.name}, by which Spring Data finds that")
        for method in w.all_own_members(interface):
            if method.is_function and method.flags & Flag.ABSTRACT:
                if is_exported:
                    rows.used_by_convention(method, placement, "is served by Spring Data REST")
                elif not _has_query(rows, method) and not any(w.own_members(each, method.name) for each in fragments):
                    rows.reads_name(method, placement, "has a name from which Spring Data derives its query")
    if is_exported:
        rows.used_by_convention(cls, placement, "is served by Spring Data REST", by_name=False)


def _fragments(w: World, repository: Symbol, interface: Symbol) -> list[Symbol]:
    """Returns the classes that are named after the interface, or after the repository, and implement it."""
    names = (f"{interface.name}Impl", f"{repository.name}Impl")
    return [
        each.cls for each in hierarchy.subclasses(w, interface) if type(each) is Instance and each.cls.name in names
    ]


def _has_query(rows: ModelRows, method: Symbol) -> bool:
    decorators = rows.out.decorators.get(method.definition.index, ()) if method.unit is rows.unit else ()
    return any(each.endswith(_EXPLICIT_QUERIES) for each in decorators)


def _uses_data_rest(w: World, unit: Unit) -> bool:
    folders = [unit.folder]
    while folders[-1]:
        folders.append(posixpath.dirname(folders[-1]))
    return any("data-rest" in (w.text(posixpath.join(each, name)) or "") for each in folders for name in _BUILD_FILES)
