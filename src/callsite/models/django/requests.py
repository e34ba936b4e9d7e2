"""The request that a view is given, and its user."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.models import python_names as names
from callsite.resolve import evaluation, generics
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWN, Class, Instance, Outside, Values, is_ours, is_vague

REQUEST = Outside("django.http.HttpRequest", is_instance=True, carries=True, is_declared=True)
"""Middleware may put anything of the project's on it."""
REQUESTS = r"django\.(http\.(request\.)?Http|core\.handlers\.(wsgi\.W|asgi\.A)SGI)Request"
SESSION = "django.contrib.sessions.backends.base.SessionBase"
_QUERY = Outside("django.http.QueryDict", is_instance=True)
HOLDINGS = {
    "GET": _QUERY,
    "POST": _QUERY,
    "FILES": Outside("django.utils.datastructures.MultiValueDict", is_instance=True),
    "headers": Outside("django.http.request.HttpHeaders", is_instance=True),
    "session": Outside(SESSION, is_instance=True, is_declared=True),
}
OWN_MEMBERS = frozenset({
    *HOLDINGS, "COOKIES", "META", "accepts", "auser", "body", "build_absolute_uri", "content_type", "encoding",
    "get_full_path", "get_host", "get_port", "get_signed_cookie", "is_secure", "method", "path", "path_info",
    "resolver_match", "scheme", "user",
})  # fmt: skip


def is_request(w: World, function: Symbol, position: int) -> bool:
    """Whether a parameter is named as Django's request is, in code that is Django's to call."""
    if function.definition.parameters[position].name != "request" or position > 1:
        return False
    return _imports_django(w, function.unit)


def _imports_django(w: World, unit: Unit) -> bool:
    return w.memo.get((unit, "imports django"), _django_imports, w, unit) != ()


def _django_imports(w: World, unit: Unit) -> tuple[Symbol, ...]:
    found = []
    for member in w.all_own_members(unit.symbol(0)):
        target = member.definition.target
        while type(target) is x.Member:
            target = target.owner
        if type(target) is x.Module and target.specifier.partition(".")[0] in ("django", "rest_framework"):
            found.append(member)
    return tuple(found)


def view_holding(w: World, view: Symbol, name: str) -> Values | None:
    """Returns the instances of the class that a generic view names in an attribute, or that its method chooses."""
    if not names.attribute(w, view, f"get_{name}"):
        return names.instances_in(w, view, name) or None
    chosen = generics.detached(evaluation.invoke(w, view.unit, (Instance(view),), f"get_{name}"))
    known = [each.instance for each in chosen if type(each) is Class]
    if any(map(is_vague, chosen)):  # it may well fall back on the attribute
        known += [each for each in names.instances_in(w, view, name) if is_ours(each) and each not in known]
    # A subclass may choose again.
    return (*known, UNKNOWN) if known else None
