"""The fields that a query names in keywords and strings, as in `filter(author__name=...)` and `order_by("-title")`."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import Site, Use
from callsite.models.django_orm import fields, querysets, registry
from callsite.models.orms import declarations, results
from callsite.models.orms.references import refer_to_fields
from callsite.models.written import argument
from callsite.resolve import evaluation
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWNS, Instance, Outside, Super, Value, Values, is_vague, merge

SHORTCUT = re.compile(r"(django\.shortcuts|rest_framework\.generics)\.a?get_(object|list)_or_404")
_TAKING_KEYWORDS = ("filter", "exclude", "get", "create", "update", "get_or_create", "update_or_create")
_TAKING_STRINGS = results.names(
    "order_by values values_list only defer distinct select_related prefetch_related latest earliest dates datetimes"
)
_NAMING_KEYWORDS = results.names("defaults create_defaults update_fields unique_fields fields field_name include")
"""The keywords that are given names of fields."""
_EXPRESSION = re.compile(
    r"django\.db\.models(\.(expressions|aggregates|query_utils|query|functions(\.\w+)?))?\.[A-Z]\w*"
)
_WITH_LOOKUPS = ("Q", "When")
_WITH_NAMES = re.compile(
    r"F|OuterRef|Prefetch|FilteredRelation|Count|Sum|Avg|Min|Max|StdDev|Variance|Index|UniqueConstraint"
    r"|Coalesce|Concat|Greatest|Least|Lower|Upper|Length|Cast|Abs|Round|Trim|Trunc\w*|Extract\w*"
)
_ROW_METHOD = re.compile(r"a?(save|refresh_from_db)|full_clean")
_METHODS_RUN = results.by_name({"create get_or_create update_or_create asave": "save", "full_clean": "clean"})


def takes_lookups(callee: str) -> bool:
    owner, _, name = callee.rpartition(".")
    if querysets.QUERY_CLASS.fullmatch(owner):
        return querysets.synchronous(name) in _TAKING_KEYWORDS
    return SHORTCUT.fullmatch(callee) is not None or (name in _WITH_LOOKUPS and bool(_EXPRESSION.fullmatch(callee)))


def add_call(rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
    owner, _, name = callee.rpartition(".")
    is_query, is_expression = querysets.QUERY_CLASS.fullmatch(owner), _EXPRESSION.fullmatch(callee)
    has_lookups = takes_lookups(callee)
    has_names = name in _TAKING_STRINGS if is_query else is_expression and _WITH_NAMES.fullmatch(name)
    if not (has_lookups or has_names or is_query or _ROW_METHOD.fullmatch(name)):
        return
    paths: list[tuple[str, int]] = []
    for keyword, start in zip(call.keywords, site.keyword_starts, strict=False):
        if keyword in _NAMING_KEYWORDS and name not in ("filter", "exclude", "get", "create", "update", "Q"):
            paths += _strings(rows, site, argument(call, None, keyword), after=start)
        elif has_lookups and (name, keyword) != ("When", "then"):
            paths.append((keyword, start))
    given = declarations.positional(call)
    if has_names or querysets.synchronous(name) == "bulk_update":
        named = given[:1] if name in ("dates", "datetimes", "Trunc", "Extract") else given
        paths += _strings(rows, site, x.Tuple(named), after=site.name_start)
    if paths:
        models = _rows_around(rows, site, name) if is_expression else _rows_queried(rows, call, callee)
        for path, start in paths:
            add_path(rows, site.enclosing, models, path, start)


def add_methods_run(rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
    """Adds the model's own methods that Django calls in turn, as `create` calls `save`."""
    name = querysets.synchronous(declarations.last_name(callee))
    is_of_query = querysets.QUERY_CLASS.fullmatch(callee.rpartition(".")[0]) is not None
    if (method := _METHODS_RUN.get(name)) is not None and is_of_query == (name not in ("full_clean", "asave")):
        for row in _rows_queried(rows, call, callee):
            for function in declarations.declared(rows.w, row.cls, method) if type(row) is Instance else ():
                rows.runs(site, function)


def _strings(rows: ModelRows, site: Site, written: Expr | None, *, after: int) -> list[tuple[str, int]]:
    """Returns each string that is written in an argument, with its offset."""
    found: list[tuple[str, int]] = []
    for text in dict.fromkeys(declarations.texts_in(written)):
        found += [(text, start) for start in rows.starts_of(text, site) if start > after][:1]
    return found


def rows_given(w: World, values: Values) -> Values:
    """Returns the rows of what a shortcut is given: a model, a manager or a queryset."""
    return merge([
        querysets.rows_of(w, (each,)) if querysets.is_query(w, each) else declarations.instances_of((each,))
        for each in values
    ])  # fmt: skip


def _rows_queried(rows: ModelRows, call: x.Invocation, callee: str) -> Values:
    w, unit = rows.w, rows.unit
    if SHORTCUT.fullmatch(callee):
        return rows_given(w, evaluation.evaluate(w, unit, argument(call, 0, "klass") or x.ANYTHING))
    if type(call.callee) is not x.Member:
        return UNKNOWNS
    owners = evaluation.evaluate(w, unit, call.callee.owner)
    owners = tuple(each.instance if type(each) is Super else each for each in owners)
    if _ROW_METHOD.fullmatch(call.callee.name):
        return owners
    return querysets.source_rows(querysets.rows_of(w, owners))


def _rows_around(rows: ModelRows, expression: Site, name: str) -> Values:
    """Returns the rows of the query that an expression such as `Q` is an argument of, or of the model that holds it."""
    skips = name == "OuterRef"
    site = rows.call_around(expression)
    while site is not None and (call := site.call) is not None:
        binding = rows.out.calls.get(site.name_start)
        callee = next((each for each in binding.targets if type(each) is str), "") if binding else ""
        if querysets.QUERY_CLASS.fullmatch(callee.rpartition(".")[0]) or SHORTCUT.fullmatch(callee):
            if not skips:
                return _rows_queried(rows, call, callee)
            skips = False
        elif not _EXPRESSION.fullmatch(callee):
            return UNKNOWNS
        site = rows.call_around(site)
    around = rows.unit.symbol(expression.enclosing)
    meta = around if around.is_class else around.parent
    is_of_model = meta.name == "Meta" and meta.parent.is_class and registry.is_model(rows.w, meta.parent)
    return (Instance(meta.parent),) if is_of_model else UNKNOWNS


def add_path(rows: ModelRows, source: int, models: Values, path: str, start: int, separator: str = "__") -> None:
    """Adds a reference at each part of a path that names a field, and an undecided one at each that may.

    A path with dots is one of attributes, so its parts may also name methods and properties.
    """
    words = path.lstrip("-^=@")
    start += len(path) - len(words)
    for word in words.split(separator):
        steps = [_step(rows.w, rows.unit, row, word) for row in models if not is_vague(row)]
        if separator == ".":
            steps += [step for row in models if type(row) is Instance for step in _through_method(rows.w, row, word)]
        named = [symbol for symbols, _ in steps for symbol in symbols]
        is_open = any(is_vague(row) or _only_subclass_has(rows.w, row, word) for row in models)
        refer_to_fields(rows, source, named, word, start, is_open=is_open)
        for field in (each for each in named if word == f"{each.name}_id"):
            key = Site(Use.READ, x.ANYTHING, source, word, start, start, start + len(word))
            rows.reads_name(field, key, f'gives its name to "{word}"')
        models = merge([*(following for _, following in steps), UNKNOWNS if is_open else ()])
        start += len(word) + len(separator)


def _through_method(w: World, row: Instance, name: str) -> list[tuple[list[Symbol], Values]]:
    methods = [each for each in declarations.declared(w, row.cls, name) if each.kind != Kind.FIELD and each.is_in_graph]
    return [([each], evaluation.held_by(w, each) or UNKNOWNS) for each in methods]


def _only_subclass_has(w: World, row: Value, name: str) -> bool:
    if type(row) is not Instance or declarations.declared(w, row.cls, name):
        return False
    return declarations.subclass_declares(w, row, name)


def _step(w: World, unit: Unit, row: Value, name: str) -> tuple[list[Symbol], Values]:
    """Returns the fields that one part of a path names on a row, and the rows that the next part is about."""
    if type(row) is Instance:
        if (field := fields.of_class(w, row.cls, name) or fields.with_key_name(w, row.cls, name)) is not None:
            return [field.symbol], fields.related_rows(w, field) if field.is_relation else ()
        # A field of another library's class may be a relation too.
        others = [each for each in declarations.declared(w, row.cls, name) if each.kind == Kind.FIELD]
        if others := [each for each in others if declarations.calls_assigned_to(each)]:
            return others, UNKNOWNS
    if type(row) not in (Instance, Outside) or name in ("pk", "id", "in", "isnull"):
        return [], ()
    reverse = fields.reverse_relations(w, unit, row, name, in_query=True)
    reverse = reverse or fields.reverse_relations(w, unit, row, name, in_query=False)
    return [each.field.symbol for each in reverse], tuple(Instance(each.model) for each in reverse)
