"""What a model's inherited methods give, which fields its strings name, and what pydantic uses of it."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.files import MEMBERS, Placement, Site, shared_key
from callsite.models.pydantic.names import COMPUTED_FIELD, SERIALIZER, VALIDATOR
from callsite.models.pydantic.validators import members_of, model_base, serializers_of, validators_of
from callsite.models.python_names import lineage
from callsite.models.written import argument, as_type, items_in, strings_in
from callsite.resolve import calls, evaluation, hierarchy, members, scopes
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Outside, Ref, Value, Values, project_symbols

_PARSERS = frozenset({
    "model_validate", "model_validate_json", "model_validate_strings", "parse_obj", "parse_raw", "parse_file",
    "from_orm", "validate",
})  # fmt: skip
_BUILDERS = frozenset({"model_construct", "construct", "model_copy", "copy"})
_DUMPERS = {"model_dump": "dict", "dict": "dict", "model_dump_json": "str", "json": "str"}
_ADAPTER = r"pydantic(\.\w+)?\.TypeAdapter"
_ADAPTING = rf"{_ADAPTER}\.validate_(python|json|strings)"
_FIELD_MARK = r"pydantic(\.\w+)*\.(field_validator|validator|field_serializer)"
_READING_ATTRIBUTES = ("from_attributes", "orm_mode")


class PydanticHooks(Hooks):
    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        is_modelled = name in _PARSERS or name in _BUILDERS or name in _DUMPERS
        base = model_base(w, instance.cls) if is_modelled else None
        if base is None or hierarchy.is_fully_known(w, instance.cls):
            return None
        return (Outside(f"{base}.{name}", members.MAX_OUTSIDE_STEPS, carries=True, arguments=((instance,),)),)

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        name, unit = called.name.rpartition(".")[2], arguments.unit
        if re.fullmatch(_ADAPTER, called.name) and arguments.exprs:
            adapted = evaluation.evaluate(w, unit, as_type(arguments.exprs[0]))
            return (Outside(called.name, is_instance=True, arguments=(adapted,)),)
        if not called.arguments:
            return None
        if name in _PARSERS or name in _BUILDERS or re.fullmatch(_ADAPTING, called.name):
            return called.arguments[0]
        if name in _DUMPERS:
            held = (x.standard("str"), x.ANYTHING) if _DUMPERS[name] == "dict" else ()
            return evaluation.evaluate(w, unit, x.standard(_DUMPERS[name], *held))
        return None

    def attribute(self, w: World, found: Ref, held: Values) -> Values | None:
        """A field's default is no descriptor, so a library's type is what the field holds."""
        field = found.symbol
        is_of_library = bool(held) and all(type(each) is Outside and each.is_declared for each in held)
        if is_of_library and type(found.receiver) is Instance and model_base(w, field.parent):
            return None if any(each.has_free_variables for each in held) else held
        return None

    def add_call(self, rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
        w, name = rows.w, callee.rpartition(".")[2]
        if re.fullmatch(_FIELD_MARK, callee):
            owner = rows.unit.symbol(site.enclosing)
            written = x.Tuple(call.arguments[: len(call.arguments) - len(call.keywords)])
            _add_fields(rows, site, [owner if owner.is_class else owner.parent], strings_in(w, rows.unit, written))
            return
        if not (name in _PARSERS or name in _BUILDERS or name in _DUMPERS or re.fullmatch(_ADAPTING, callee)):
            return
        called = [each for each in calls.callees(w, rows.unit, call.callee) if type(each) is Outside]
        models = tuple(model for each in called for held in each.arguments[:1] for model in held)
        run = [] if name in _BUILDERS else serializers_of(w, models) if name in _DUMPERS else validators_of(w, models)
        for function in dict.fromkeys(run):
            rows.runs(site, function)
        named = [argument(call, None, keyword) for keyword in ("include", "exclude", "update")]
        names = [each for written in named for each in strings_in(w, rows.unit, _keys(written))]
        _add_fields(rows, site, [each.cls for each in models if type(each) is Instance], names)

    def add_construction(self, rows: ModelRows, site: Site, call: x.Invocation, cls: Symbol) -> None:
        for validator in dict.fromkeys(validators_of(rows.w, (Instance(cls),))):
            rows.runs(site, validator)

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        if re.fullmatch(COMPUTED_FIELD, decorator):
            rows.used_by_convention(symbol, placement, "is a computed field, which pydantic dumps under its name")
        elif re.fullmatch(f"{VALIDATOR}|{SERIALIZER}", decorator):
            role = "validator" if re.fullmatch(VALIDATOR, decorator) else "serializer"
            rows.used_by_convention(symbol, placement, f"is a {role} that pydantic runs", by_name=False)

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        w = rows.w
        for config in w.own_members(cls, "Config"):
            for setting in [config, *w.all_own_members(config)] if config.is_class else ():
                rows.used_by_convention(setting, placement, "configures a model of pydantic")
        if any(_reads_attributes(w, each) for each in lineage(w, cls)):
            for field in members_of(w, cls):
                for source in _properties_named(w, cls, field.name) if field.kind == Kind.FIELD else ():
                    rows.used_by_convention(source, placement, f"may be read for the field {cls.name}.{field.name}")


def _keys(written: x.Expr | None) -> x.Expr | None:
    return written.arguments[0] if written is not None and x.is_standard(written, "dict") else written


def _add_fields(rows: ModelRows, site: Site, classes: list[Symbol], names: list[str]) -> None:
    for name in dict.fromkeys(names):
        found = [each for cls in classes for each in members.declared(rows.w, cls, name, scopes.Want.VALUE, False)]
        fields = project_symbols(found)
        for start in rows.starts_of(name, site)[:1] if fields else ():
            rows.refer(site.enclosing, fields, name, start)


def _reads_attributes(w: World, cls: Symbol) -> bool:
    """Whether a class's settings let a model be filled from any object's attributes."""
    if any(w.own_members(config, name) for config in w.own_members(cls, "Config") for name in _READING_ATTRIBUTES):
        return True
    for config in w.own_members(cls, "model_config"):
        for unit, written in items_in(w, cls.unit, config.definition.value):
            keys = written.keywords if type(written) is x.Call else strings_in(w, unit, _keys(written))
            if "from_attributes" in keys:
                return True
    return False


def _properties_named(w: World, model: Symbol, name: str) -> list[Symbol]:
    owners = w.published(shared_key(MEMBERS, name), model.unit.language.family)
    return [each for owner in owners for each in w.own_members(owner, name) if each.kind == Kind.PROPERTY]
