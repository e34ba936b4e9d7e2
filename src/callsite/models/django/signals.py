"""Django's signals: those that code sends, and those that Django sends as a model is saved or a user logs in."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import Site
from callsite.models import python_names as names
from callsite.models import signals
from callsite.models.django_orm import querysets
from callsite.models.written import argument
from callsite.resolve import calls, evaluation, hierarchy
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.summaries import address
from callsite.resolve.units import Symbol
from callsite.resolve.values import Outside, is_vague

_SAVING = ("django.db.models.signals.pre_save", "django.db.models.signals.post_save")
_DELETING = ("django.db.models.signals.pre_delete", "django.db.models.signals.post_delete")
SENT_BY_MODELS = {"delete": _DELETING, "adelete": _DELETING} | dict.fromkeys(
    (
        "save", "asave", "create", "acreate", "get_or_create", "aget_or_create", "update_or_create",
        "aupdate_or_create", "create_user", "create_superuser",
    ),
    _SAVING,
)  # fmt: skip
SENT_BY_AUTH = {
    f"django.contrib.auth.{prefix}{function}": f"django.contrib.auth.signals.user_{event}"
    for function, event in (("login", "logged_in"), ("logout", "logged_out"), ("authenticate", "login_failed"))
    for prefix in ("", "a")
}


def _senders(rows: ModelRows, expr: Expr | None) -> list[str]:
    """A model may also be given by its label, as in `"shop.Order"`, and one of Django's own by its class."""
    w, unit = rows.w, rows.unit
    labels = list(names.texts(w, unit, expr))
    if expr is not None and not labels:
        labels = [each.name for each in calls.callees(w, unit, expr) if type(each) is Outside and not each.is_instance]
        labels = [label for label in labels if ".models." in label]
    return [_label(each) for each in labels] or signals.senders_in(w, unit, expr)


def _label(dotted: str) -> str:
    return dotted.rpartition(".")[2].lower()


def _canonical(found: list[str]) -> list[str]:
    """`django.contrib.auth` offers its signals under two names."""
    return [each.replace("django.contrib.auth.user_", "django.contrib.auth.signals.user_") for each in found]


def add_connection(rows: ModelRows, call: x.Invocation) -> None:
    receivers = signals.functions_in(rows.w, rows.unit, argument(call, 0, "receiver"))
    senders = _senders(rows, argument(call, 1, "sender"))
    signals.connect(rows, _canonical(signals.signals_called(rows, call)), receivers, senders)


def add_receiver(rows: ModelRows, function: Symbol) -> None:
    for name, call in names.decorator_calls(rows.w, function):
        if call is not None and name.endswith(".receiver"):
            found = _canonical(list(signals.signals_in(rows.w, rows.unit, argument(call, 0, "signal"))))
            signals.connect(rows, found, [function], _senders(rows, argument(call, None, "sender")))


def add_sending(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    senders = _senders(rows, argument(call, 0, "sender"))
    signals.send(rows, site, _canonical(signals.signals_called(rows, call)), senders)


def add_model_signals(rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
    """The sender is the class of the instance, or of the rows that a manager or a queryset holds."""
    w, unit = rows.w, rows.unit
    owner, _, method = callee.rpartition(".")
    given = evaluation.evaluate(w, unit, call.callee.owner) if type(call.callee) is x.Member else ()
    if owner.endswith(("Manager", "QuerySet")):
        given = querysets.rows_of(w, given)
    models = names.classes(given)
    models += [heir for cls in models for heir in names.classes(hierarchy.subclasses(w, cls))]
    senders = [sender for cls in models for sender in (address(cls), _label(cls.name))]
    senders += [_label(each.name) for each in given if type(each) is Outside]
    signals.send(rows, site, SENT_BY_MODELS[method], [] if any(map(is_vague, given)) else senders)
