"""The classes and attributes that SQLAlchemy is given by name: in relationships, validators and `filter_by`."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS
from callsite.facts.files import Site
from callsite.models.orms import declarations
from callsite.models.orms.references import refer_to_fields
from callsite.models.sqlalchemy import mapping, queries
from callsite.models.written import argument
from callsite.resolve import evaluation
from callsite.resolve.exposure_sites import alternatives
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol
from callsite.resolve.values import Instance, Super, Values, is_vague, merge

TAKING_KEYWORDS = ("filter_by", "values")
_JOINS = ("join", "outerjoin", "join_from", "outerjoin_from", "select_from")


def add_call(rows: ModelRows, site: Site, call: x.Invocation, name: str) -> None:
    if name in TAKING_KEYWORDS and call.keywords and type(call.callee) is x.Member:
        models = _rows_filtered(rows, call.callee.owner)
        for keyword, start in zip(call.keywords, site.keyword_starts, strict=False):
            _refer(rows, site, models, keyword, start)
    elif name in ("update", "values") and call.arguments and type(call.callee) is x.Member:
        table = call.arguments[0]
        for key in declarations.texts_in(table) if x.is_standard(table, "dict") else ():
            for start in [each for each in rows.starts_of(key, site) if each > site.name_start][:1]:
                _refer(rows, site, _rows_filtered(rows, call.callee.owner), key, start)
    elif name in mapping.RELATIONSHIPS:
        _add_relationship(rows, site, call)
    elif name == "validates":
        cls = rows.unit.symbol(site.enclosing).parent
        for text in declarations.texts_in(x.Tuple(declarations.positional(call))) if cls.is_class else ():
            for start in rows.starts_of(text, site):
                _refer(rows, site, (Instance(cls),), text, start)


def _rows_filtered(rows: ModelRows, query: x.Expr) -> Values:
    """After a join, `filter_by` is about the last thing joined."""
    w, unit = rows.w, rows.unit
    groups: list[Values] = []
    links, seen = [query], set[int]()
    while links:
        for link in alternatives(unit, links.pop()):
            if id(link) in seen:
                continue
            seen.add(id(link))
            callee = link.callee if type(link) is x.Call else None
            if type(link) is x.Call and type(callee) is x.Member and callee.name in _JOINS and link.arguments:
                groups.append(mapping.entities(evaluation.evaluate(w, unit, link.arguments[0])))
            elif type(callee) is x.Member and queries.is_chaining(callee.name):
                links.append(callee.owner)
            else:
                holders = [
                    each.instance if type(each) is Super else each for each in evaluation.evaluate(w, unit, link)
                ]
                groups += [queries.entities_in(w, each)[0] for each in holders]
    return merge(groups)


def _add_relationship(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    around = rows.unit.symbol(site.enclosing)
    siblings = rows.w.all_own_members(around) if around.is_class else [around]
    declared = (mapping.declared_by(rows.w, each) for each in siblings if call in declarations.calls_assigned_to(each))
    if (relationship := next(declared, None)) is None:
        return
    models = mapping.related_rows(rows.w, relationship)
    if path := declarations.text_of(argument(call, 0, "argument")):
        name = declarations.last_name(path)
        classes = [each.cls for each in models if type(each) is Instance]
        for start in rows.starts_of(path, site)[:1] if classes else ():
            rows.refer(site.enclosing, classes, name, start + len(path) - len(name))
    if other_side := declarations.text_of(argument(call, None, "back_populates")):
        for start in rows.starts_of(other_side, site)[-1:]:
            _refer(rows, site, models, other_side, start)


def _refer(rows: ModelRows, site: Site, models: Values, name: str, start: int) -> None:
    named: list[Symbol] = []
    for row in models:
        if type(row) is Instance:
            members = [each for each in declarations.declared(rows.w, row.cls, name) if each.kind in DATA_KINDS]
            named += members[:1] or [field for field, _ in mapping.backrefs(rows.w, row, name)]
    refer_to_fields(rows, site.enclosing, named, name, start, is_open=any(map(is_vague, models)))
