"""What stands behind `g`, `current_app`, `current_user` and the other `LocalProxy` objects."""

from __future__ import annotations

import re

from callsite.facts.expressions import Want
from callsite.facts.files import MEMBERS, WRITES_BY_OWNER, shared_key, subclass_namespace
from callsite.models.kept import kept_on
from callsite.resolve import members, modelled, writes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWN, Instance, Outside, Ref, Values, is_vague, merge

LOCAL_PROXY = "werkzeug.local.LocalProxy"
UNWRAP = "_get_current_object"
_CURRENT_USER = r"flask_login(\.utils)?\.current_user"
_STORED = r"(?P<package>flask|quart)(\.globals)?\.(?P<proxy>g|current_app)\.(?P<name>\w+)"
_PROXY = r"(flask|quart)(\.globals)?\.(?P<proxy>g|current_app|request|session)"
_PLAIN_DATA = (
    r"(flask|quart)(\.globals)?\.(request\.(args|form|values|files|headers|cookies|accept_\w+|authorization|path|url)"
    r"|current_app\.(config|logger))|(flask|quart)\.(Flask|Quart)\.(config|logger)"
)


def member(w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
    own = Outside(f"{owner.name}.{name}", members.MAX_OUTSIDE_STEPS)
    if owner.name == LOCAL_PROXY and owner.arguments:
        if name == UNWRAP:
            return (own.holding(owner.arguments),)
        return members.of_values(w, unit, owner.arguments[0], name, Want.VALUE)
    if re.fullmatch(_CURRENT_USER, owner.name):
        users = user_classes(w, unit)
        return (own.holding((users,)),) if name == UNWRAP and users else _of_user(w, unit, users, own, name)
    if proxy := re.fullmatch(_PROXY, owner.name):
        # The library's own class may serve as well as the project's subclass.
        return (*_declared(w, _applications(w, unit), name), own) if proxy["proxy"] == "current_app" else (own,)
    if re.fullmatch(_PLAIN_DATA, owner.name):
        return None if _applications(w, unit) and w.publishers(shared_key(MEMBERS, name)) else (own,)
    if stored := re.fullmatch(_STORED, owner.name):
        return _of_stored(w, unit, owner, stored, name)
    return None


def _of_stored(w: World, unit: Unit, owner: Outside, stored: re.Match[str], name: str) -> Values | None:
    """Returns a member of what the project keeps on `g` or on the application."""
    if stored["proxy"] == "g":
        return members.of_values(w, unit, kept_on_g(w, unit, stored["package"], stored["name"]), name, Want.VALUE)
    holders = (owner.name.rpartition(".")[0], f"{stored['package']}.{stored['package'].title()}")
    held = kept_on(w, unit, holders, stored["name"])
    return members.of_values(w, unit, held, name, Want.VALUE) if held else None


def kept_on_g(w: World, unit: Unit, package: str, name: str) -> Values:
    held = writes.on_outside(w, unit, name, (Outside(f"{package}.g.{name}"), Outside(f"{package}.globals.g.{name}")))
    return (*held, UNKNOWN) if not held or w.publishers(shared_key(WRITES_BY_OWNER, "g")) else held


def _declared(w: World, instances: Values, name: str) -> Values:
    groups = [
        tuple(members.reached(w, found, each, each) for found in members.declared(w, each.cls, name, Want.VALUE, False))
        for each in instances
        if type(each) is Instance
    ]
    return merge(groups)


def _of_user(w: World, unit: Unit, users: Values, own: Outside, name: str) -> Values | None:
    if not users:
        return None
    found = _declared(w, users, name)
    if name in ("get_id", "is_active", "is_authenticated", "is_anonymous"):
        return (*found, own)  # the library's anonymous user has these too
    if any(type(each) is Ref and each.symbol.is_in_graph for each in found):
        return found
    inherited = members.of_values(w, unit, users, name, Want.VALUE)
    return (
        inherited if any(type(each) is Ref for each in inherited) and not any(map(is_vague, inherited)) else (UNKNOWN,)
    )


def user_classes(w: World, unit: Unit) -> Values:
    """Returns an instance of each class that Flask-Login can take for a user: by a mixin, or by its members."""
    return w.memo.get((unit.language.family, "flask users"), _user_classes, w, unit)


def _user_classes(w: World, unit: Unit) -> Values:
    mixed = [cls for name in ("UserMixin", "AnonymousUserMixin") for cls in _derived(w, unit, "flask_login.", name)]
    shaped = w.published(shared_key(MEMBERS, "is_authenticated"), unit.language.family)
    return tuple(map(Instance, dict.fromkeys([*mixed, *(cls for cls in shaped if cls.is_class)])))


def _applications(w: World, unit: Unit) -> Values:
    return tuple(Instance(cls) for name in ("Flask", "Quart") for cls in _derived(w, unit, name.lower(), name))


def _derived(w: World, unit: Unit, package: str, name: str) -> list[Symbol]:
    listed = w.published(shared_key(subclass_namespace(name), "*"), unit.language.family)
    return [cls for cls in listed if any(base.name.startswith(package) for base in modelled.outside_bases(w, cls))]
