"""Jobs, notifications and mail: the objects that Laravel is handed, and whose methods it then runs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag
from callsite.facts.files import Body, Site
from callsite.models.laravel import classes, events
from callsite.models.routes import Route
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit, World
from callsite.schema.vocabulary import ObjectKind

DISPATCHABLE = r"Illuminate\.Foundation\.(Bus\.Dispatchable|Queue\.Queueable)"
DISPATCHERS = re.compile(
    r"dispatch(_sync)?|(.*\.)?(Bus\.(dispatch\w*|chain|batch)|Queue\.(push|later|bulk)(On)?|Schedule\.job"
    r"|(Bus\.Dispatcher|DispatchesJobs|Facade)\.dispatch\w*)"
)
SENDERS = re.compile(r".*\.(notify(Now)?|(Notification|Mail|Mailer|PendingMail)\.(send(Now)?|queue|later))")
_QUEUED = r"Illuminate\.Contracts\.Queue\.ShouldQueue\w*"
_RUN_WHEN_SENT = {
    r"Illuminate\.Notifications\.Notification": r"via|shouldSend|to[A-Z]\w*",
    r"Illuminate\.Mail\.Mailable": "build|envelope|content|attachments|headers",
}


def tasks_in(w: World, unit: Unit, body: Body) -> Iterator[Route]:
    for cls in classes.declared_in(unit, body):
        is_job = classes.derives_from(w, cls, _QUEUED if "/Jobs/" in f"/{unit.path}" else DISPATCHABLE)
        if is_job and not cls.flags & Flag.ABSTRACT and (handlers := classes.handlers(w, cls)):
            yield Route(classes.FRAMEWORK, cls.name, "", handlers, kind=ObjectKind.TASK)


def add_dispatch(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    """Adds the rows of a call that is given jobs."""
    for cls in (cls for each in call.arguments for cls in classes.classes_in(rows.w, rows.unit, each)):
        for handler in classes.handlers(rows.w, cls):
            rows.runs(site, handler)


def add_own_dispatch(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    """Adds the rows of `Job::dispatch(...)` or `Event::dispatch(...)`, which make the object themselves."""
    w = rows.w
    for cls in classes.classes_in(w, rows.unit, call.callee.owner) if type(call.callee) is x.Member else ():
        if classes.derives_from(w, cls, DISPATCHABLE):
            for method in (*classes.methods(w, cls, "__construct"), *classes.handlers(w, cls)):
                rows.runs(site, method)
        elif classes.derives_from(w, cls, events.DISPATCHABLE):
            for method in classes.methods(w, cls, "__construct"):
                rows.runs(site, method)
            events.send(rows, site, cls)


def add_sending(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    w = rows.w
    for cls in (cls for each in call.arguments for cls in classes.classes_in(w, rows.unit, each)):
        for base, names in _RUN_WHEN_SENT.items():
            for method in classes.public_methods(w, cls, names) if classes.derives_from(w, cls, base) else ():
                rows.runs(site, method)
