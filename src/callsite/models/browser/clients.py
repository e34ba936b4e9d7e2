"""The calls of a browser's own objects that request a URL or go to one."""

from callsite.models.clients import GLOBAL, Call, Client
from callsite.models.script_requests import FIRST, SECOND
from callsite.schema.vocabulary import Manner

BROWSER = Client(
    "browser",
    (GLOBAL, "window", "self", "globalThis", "document", "Window"),
    (
        Call("XMLHttpRequest", makes="xhr"),
        Call("open", on="xhr", url=SECOND, method=FIRST),
        Call("navigator.sendBeacon Navigator.sendBeacon", url=FIRST, method="POST"),
        Call("EventSource", url=FIRST),
        Call("location.assign location.replace Location.assign Location.replace", url=FIRST, manner=Manner.LINK),
        Call("Response.redirect", url=FIRST, manner=Manner.REDIRECT),
    ),
)
