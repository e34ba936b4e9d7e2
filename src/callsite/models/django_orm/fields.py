"""Django's model fields: what each holds on a row, and the relations that they make between models."""

from __future__ import annotations

import re
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.models.django_orm import registry
from callsite.models.orms import declarations, results
from callsite.models.written import argument
from callsite.resolve import evaluation, modelled
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWNS, Class, Instance, Outside, Value, Values

_FIELD_CLASS = re.compile(r"django\.(db\.models|contrib\.contenttypes\.fields)(\.\w+)*\.\w*(Field|ForeignKey|Relation)")
TO_ONE = ("ForeignKey", "OneToOneField")
TO_MANY = ("ManyToManyField", "GenericRelation")
_VALUE_CLASSES = results.by_name({
    "CharField TextField EmailField SlugField URLField GenericIPAddressField FilePathField": "str",
    "AutoField BigAutoField SmallAutoField IntegerField BigIntegerField SmallIntegerField PositiveIntegerField"
    " PositiveBigIntegerField PositiveSmallIntegerField": "int",
    "BooleanField NullBooleanField": "bool",
    "FloatField": "float",
    "BinaryField": "bytes",
    "DecimalField": "decimal.Decimal",
    "DateField": "datetime.date",
    "DateTimeField": "datetime.datetime",
    "TimeField": "datetime.time",
    "DurationField": "datetime.timedelta",
    "UUIDField": "uuid.UUID",
    "FileField": "django.db.models.fields.files.FieldFile",
    "ImageField": "django.db.models.fields.files.ImageFieldFile",
    "JSONField": "json.loads()",
})  # fmt: skip


class Field(NamedTuple):
    symbol: Symbol
    call: x.Call
    class_name: str
    """The last name of Django's class that it is, or that it derives from."""
    is_custom: bool

    @property
    def is_relation(self) -> bool:
        return self.class_name in TO_ONE or self.class_name in TO_MANY

    @property
    def derived_names(self) -> list[str]:
        """The attributes that Django adds to a row for it, and names after it."""
        name = self.symbol.name
        key = [f"{name}_id"] if self.class_name in TO_ONE else []
        return [*key, f"get_{name}_display"] if "choices" in self.call.keywords else key

    def text(self, keyword: str) -> str | None:
        return declarations.text_of(argument(self.call, None, keyword))


def declared_by(w: World, symbol: Symbol) -> Field | None:
    found = w.memo.get((symbol, "django field"), _declared_by, w, symbol) if symbol.kind == Kind.FIELD else ()
    return found[0] if found else None


def _declared_by(w: World, symbol: Symbol) -> tuple[Field, ...]:
    for call in declarations.calls_assigned_to(symbol):
        for cls in evaluation.evaluate(w, symbol.unit, call.callee):
            line = [cls]
            if type(cls) is Class and type(cls.instance) is Instance:
                line += modelled.outside_bases(w, cls.instance.cls)
            for each in line:
                if type(each) is Outside and _FIELD_CLASS.fullmatch(each.name):
                    return (Field(symbol, call, declarations.last_name(each.name), is_custom=each is not cls),)
    return ()


def of_class(w: World, cls: Symbol, name: str) -> Field | None:
    """A subclass that only assigns to a field in a method has a member of that name, which hides nothing."""
    for ancestor in declarations.own_ancestors(w, cls):
        for member in w.own_members(ancestor, name):
            if (field := declared_by(w, member)) is not None:
                return field
    return None


def with_key_name(w: World, cls: Symbol, name: str) -> Field | None:
    """Returns the relation whose key a name such as `author_id` stands for."""
    field = of_class(w, cls, name.removesuffix("_id")) if name.endswith("_id") else None
    return field if field is not None and field.class_name in TO_ONE else None


def plain_value(w: World, field: Field) -> Values:
    """A field of the project's own class, or with its own decoder, may turn its column into anything."""
    class_name = _VALUE_CLASSES.get(field.class_name)
    if class_name is None or field.is_custom or "decoder" in field.call.keywords:
        return UNKNOWNS
    return results.plain(w, field.symbol.unit, class_name)


def related_rows(w: World, field: Field) -> Values:
    return w.memo.get((field.symbol, "related rows"), _related_rows, w, field) or UNKNOWNS


def _related_rows(w: World, field: Field) -> Values:
    target = argument(field.call, 0, "to")
    if declarations.text_of(target) == "self":
        return (Instance(field.symbol.parent),)
    return registry.named_by(w, field.symbol.unit, target)


class Reverse(NamedTuple):
    """A relation as the model that it points at sees it."""

    field: Field
    model: Symbol
    """The class of the rows that point. It inherits the field, if that is an abstract model's."""


def reverse_relations(w: World, unit: Unit, row: Value, name: str, *, in_query: bool) -> list[Reverse]:
    """Returns the relations that give a row an accessor of this name or, `in_query`, a name for lookups."""
    named = [
        Reverse(field, symbol.parent)
        for symbol in declarations.fields_with_word(w, unit, name)
        if (field := declared_by(w, symbol)) is not None
    ]
    # By default the name is that of the model that points, and a pattern such as `%(class)s_items` holds it too.
    for model_name in dict.fromkeys([name.removesuffix("_set"), name.removesuffix("s"), *name.split("_")]):
        for cls in declarations.classes_named(w, unit, model_name):
            if registry.is_model(w, cls) and not registry.is_abstract(w, cls):
                named += [Reverse(field, cls) for field in _own_relations(w, cls)]
    return [
        each
        for each in dict.fromkeys(named)
        if each.field.is_relation
        and _reverse_name(w, each, in_query=in_query) == name
        and declarations.is_instance_of(w, row, related_rows(w, each.field))
    ]


def _own_relations(w: World, cls: Symbol) -> tuple[Field, ...]:
    return w.memo.get((cls, "django relations"), _find_own_relations, w, cls)


def _find_own_relations(w: World, cls: Symbol) -> tuple[Field, ...]:
    """Returns the relations in a model's own table: those of a concrete base belong to that base."""
    owners = [each for each in declarations.own_ancestors(w, cls) if each is cls or registry.is_abstract(w, each)]
    found = [declared_by(w, member) for owner in owners for member in w.all_own_members(owner)]
    return tuple(field for field in found if field is not None and field.is_relation)


def _reverse_name(w: World, reverse: Reverse, *, in_query: bool) -> str | None:
    field, model_name = reverse.field, reverse.model.name.lower()
    given = (in_query and field.text("related_query_name")) or field.text("related_name")
    if given is None and "related_name" in field.call.keywords:
        return None
    if given is None and (option := registry.meta_option(w, reverse.model, "default_related_name")) is not None:
        given = declarations.text_of(option.definition.value)
    if given is None:
        return model_name if in_query or field.class_name == "OneToOneField" else f"{model_name}_set"
    app = declarations.last_name(reverse.model.unit.folder.removesuffix("/models").replace("/", "."))
    return re.sub(r"%\((class|model_name)\)s", model_name, given).replace("%(app_label)s", app)
