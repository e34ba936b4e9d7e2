"""The types that Django's documentation gives to members, where its source declares none."""

from __future__ import annotations

import re
from collections.abc import Mapping

from callsite.facts.expressions import Want
from callsite.models.django.classes import FORMS, VIEWS
from callsite.models.django.requests import REQUESTS, SESSION
from callsite.models.orms import results
from callsite.resolve import declarations, members
from callsite.resolve.calls import Arguments
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWNS, Outside, Values, merge

_CLIENT_CLASS, _RESPONSE_CLASS = "django.test.Client", "django.http.HttpResponse"
_OPTIONS_CLASS = "django.db.models.options.Options"
_BOUND_FIELD_CLASS, _FIELD_CLASS = "django.forms.BoundField", "django.forms.Field"
_WIDGET_CLASS = "django.forms.Widget"
_BOUND_FIELDS = r"django\.forms\.(boundfield\.)?BoundField"
_CLIENTS = r"django\.test\.(client\.)?Client"
_SINGLE_FORMS = rf"{FORMS}(?<!Set)"
_TEST_CASES = r"django\.test\.(testcases\.)?\w*TestCase"
_TEXT_FIELDS = r"django\.forms\.(fields\.)?(Char|Email|Regex|Slug|URL)Field"
_MODELS = r"django\.(db|contrib\.\w+)\.models\.(\w+\.)?[A-Z]\w*"


class _Table:
    """The class of each member, by a pattern for its owner's outside name."""

    def __init__(self, by_owner: Mapping[str, Mapping[str, str]]) -> None:
        self._by_member: dict[str, list[tuple[str, str]]] = {}
        for owner, types in by_owner.items():
            for name, class_name in results.by_name(types).items():
                self._by_member.setdefault(name, []).append((owner, class_name))

    def values(self, w: World, unit: Unit, outside_name: str) -> Values | None:
        owner, _, name = outside_name.rpartition(".")
        for pattern, class_name in self._by_member.get(name, ()):
            if re.fullmatch(pattern, owner):
                return instance_of(w, unit, class_name)
        return None


ATTRIBUTES = _Table({
    REQUESTS: {"META COOKIES content_params": "dict", "path path_info method scheme": "str", "body": "bytes"},
    _SINGLE_FORMS: {"cleaned_data fields": "dict", "errors": "django.forms.utils.ErrorDict"},
    _BOUND_FIELDS: {"field": _FIELD_CLASS},
    r"django\.forms\.(fields\.)?Field": {"widget": _WIDGET_CLASS},
    r"django\.forms\.(widgets\.)?Widget": {"attrs": "dict"},
    VIEWS: {"kwargs": "dict"},
    _MODELS: {"_meta": _OPTIONS_CLASS},
    re.escape(_OPTIONS_CLASS): {"pk": "django.db.models.Field"},
    _TEST_CASES: {"client": _CLIENT_CLASS},
    _CLIENTS: {"session": SESSION},
})  # fmt: skip
RESULTS = _Table({
    REQUESTS: {"build_absolute_uri get_full_path get_full_path_info get_host get_port": "str"},
    _SINGLE_FORMS: {"clean": "dict", "__getitem__": _BOUND_FIELD_CLASS},
    VIEWS: {"get_context_data get_form_kwargs get_initial": "dict"},
    _TEXT_FIELDS: {"to_python": "str"},
    _CLIENTS: {"get post put patch delete head options trace generic request": _RESPONSE_CLASS},
    r"django\.(urls(\.base)?|shortcuts)": {"reverse": "str"},
    r"django\.utils\.translation": {"gettext gettext_lazy ngettext ngettext_lazy pgettext pgettext_lazy": "str"},
    r"django\.template\.loader": {"render_to_string": "str"},
    r"django\.utils\.timezone": {"now localtime": "datetime.datetime"},
})  # fmt: skip
_PROXIES = {
    "django.contrib.admin.site": "django.contrib.admin.sites.AdminSite",
    "django.core.cache.cache": "django.core.cache.backends.base.BaseCache",
    "django.core.files.storage.default_storage": "django.core.files.storage.base.Storage",
    "django.db.connection": "django.db.backends.base.base.BaseDatabaseWrapper",
}
"""Each passes its members on to an instance of a subclass that the settings choose."""
_SENT_TEXTS = re.compile(r"django\.http\.(request\.)?(QueryDict|HttpHeaders)")
_RESPONSES = re.compile(r"django\.(http\.(response\.)?HttpResponse|test\.client\._MonkeyPatched[AW]SGIResponse)")


def instance_of(w: World, unit: Unit, class_name: str) -> Values:
    """Returns a value that is declared with a built-in class or, for a dotted name, with a library's."""
    if class_name == "dict":
        return results.standard(w, unit, "dict", results.plain(w, unit, "str"), UNKNOWNS)
    if not class_name.startswith("django."):
        return results.plain(w, unit, class_name)
    declaration = declarations.of_type(w, unit, Outside(class_name, 1), ())
    return (Outside(class_name, is_instance=True, is_declared=True, declaration=declaration),)


def bound_fields(w: World, unit: Unit, called: Outside) -> Values | None:
    """Returns the iterator that a loop over a form takes its fields from."""
    owner, _, name = called.name.rpartition(".")
    if name != "__iter__" or not re.fullmatch(_SINGLE_FORMS, owner):
        return None
    return results.standard(w, unit, "Iterator", instance_of(w, unit, _BOUND_FIELD_CLASS))


def value_sent(w: World, called: Outside, arguments: Arguments) -> Values | None:
    """Returns what is read from a request's parameters or headers: a string, or else the default that is given."""
    owner, _, name = called.name.rpartition(".")
    if name not in ("get", "__getitem__") or not _SENT_TEXTS.fullmatch(owner):
        return None
    defaults = [arguments[position] for position in range(1, len(arguments.exprs))]
    return merge([results.plain(w, arguments.unit, "str"), *defaults])


def member(w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
    """Returns a member of one of Django's proxies, or the `json` that the test client puts on each response."""
    if owner.is_instance:
        is_added = name == "json" and _RESPONSES.fullmatch(owner.name)
        return (Outside(f"{_RESPONSE_CLASS}.{name}", members.MAX_OUTSIDE_STEPS),) if is_added else None
    if owner.name not in _PROXIES:
        return None
    declaration = declarations.of_type(w, unit, Outside(_PROXIES[owner.name], 1), ())
    target = Outside(owner.name, is_instance=True, is_declared=True, declaration=declaration)
    return members.of_values(w, unit, (target,), name, Want.ANY) if declaration else None
