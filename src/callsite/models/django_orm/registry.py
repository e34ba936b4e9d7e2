"""Which classes are Django's models, and which of them a label such as `shop.Order` or the user model stands for."""

from __future__ import annotations

import re

from callsite.facts.expressions import Expr, Want
from callsite.facts.files import shared_key, subclass_namespace
from callsite.languages.catalogue import is_test_path
from callsite.models.django_orm.classes import MODEL_CLASS
from callsite.models.orms import declarations
from callsite.resolve import evaluation, hierarchy, members
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWN, UNKNOWNS, Instance, Outside, Ref, Values, merge

USER = "django.contrib.auth.models.User"
LIBRARY_MODEL = re.compile(
    r"django\.contrib\.(auth\.models\.(User|Group|Permission)|contenttypes\.models\.ContentType"
    r"|sites\.models\.Site|sessions\.models\.Session|admin\.models\.LogEntry)"
    r"|django\.db\.migrations\.state\.ModelState"
)
_MODEL_BASE = re.compile(
    rf"{MODEL_CLASS}|{LIBRARY_MODEL.pattern}"
    r"|django\.contrib\.auth\.(models|base_user)\.(Abstract(Base)?User|PermissionsMixin)"
    r"|(django_extensions\.db|model_utils)\.models\.\w+Model"
)
_USER_SETTING = "AUTH_USER_MODEL"


def is_model(w: World, cls: Symbol) -> bool:
    return declarations.base_named(w, cls, _MODEL_BASE) is not None


def meta_option(w: World, cls: Symbol, name: str) -> Symbol | None:
    """Returns the field of a class's `Meta` that sets an option."""
    options = [each for meta in declarations.declared(w, cls, "Meta") for each in declarations.declared(w, meta, name)]
    return options[0] if options else None


def labelled(w: World, unit: Unit, label: str) -> Values:
    """Returns the rows of the model that `app.Model` names, or `Model` in the application of a file."""
    app, _, name = label.rpartition(".")
    if label.lower() == "auth.user":
        return (Outside(USER, is_instance=True),)
    found = [cls for cls in declarations.classes_named(w, unit, name) if is_model(w, cls)]
    if not app:
        return tuple(map(Instance, declarations.nearest(found, unit))) or UNKNOWNS
    if in_app := [cls for cls in found if app in cls.unit.path.split("/")[:-1]]:
        return tuple(map(Instance, declarations.nearest(in_app, unit)))
    # An application may have a label that is not its folder's name, or lie in a library.
    relabelled = [cls for cls in found if _has_label(w, cls, app)]
    return tuple(map(Instance, relabelled)) or (*map(Instance, found), UNKNOWN)


def _has_label(w: World, cls: Symbol, label: str) -> bool:
    if (option := meta_option(w, cls, "app_label")) is not None:
        return declarations.text_of(option.definition.value) == label
    configs = w.published(shared_key(subclass_namespace("AppConfig"), "*"), cls.unit.language.family)
    return any(
        cls.unit.path.startswith(config.unit.folder) and declarations.text_setting(w, config, "label") == label
        for config in configs
    )


def named_by(w: World, unit: Unit, expr: Expr | None) -> Values:
    """Returns the rows of a model that is given as a class, as a label, or as the setting for the user model."""
    if label := declarations.text_of(expr):
        return labelled(w, unit, label)
    if declarations.written_name(unit, expr) == _USER_SETTING:
        return users(w, unit)
    return UNKNOWNS if expr is None else declarations.instances_of(evaluation.evaluate(w, unit, expr))


def users(w: World, unit: Unit) -> Values:
    """Returns the rows of the user model."""
    return w.memo.get((unit, "django users"), _users, w, unit)


def _users(w: World, unit: Unit) -> Values:
    settings = members.of_values(w, unit, (Outside("django.conf.settings", 1),), _USER_SETTING, Want.VALUE)
    variables = [each.symbol for each in settings if type(each) is Ref]
    labels = [(each.unit, declarations.text_of(each.definition.value)) for each in variables]
    if labels:
        return merge([labelled(w, where, label) if label else UNKNOWNS for where, label in labels])
    keys = [shared_key(subclass_namespace(base), "*") for base in ("AbstractUser", "AbstractBaseUser")]
    own = [cls for key in keys for cls in w.published(key, unit.language.family) if not is_test_path(cls.unit.path)]
    return tuple(Instance(cls) for cls in own if is_model(w, cls)) or (Outside(USER, is_instance=True),)


def with_subclasses(w: World, cls: Symbol) -> list[Symbol]:
    return [cls, *(each.cls for each in hierarchy.subclasses(w, cls) if type(each) is Instance)]


def is_abstract(w: World, cls: Symbol) -> bool:
    """The option is not inherited. Facts do not tell `True` from `False`, and nobody writes the latter."""
    return any(w.own_members(meta, "abstract") for meta in w.own_members(cls, "Meta"))
