"""The calls of Django that request a route, make its URL or redirect to it."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.files import HOLE
from callsite.models.clients import Call, Client, Given, Request, url_of_handler, url_of_name
from callsite.models.django import settings
from callsite.models.patterns import ANY_METHOD, VERB, Arg
from callsite.schema.vocabulary import NAME_START, Manner

ROLE = "django-test-client"
_GET = ("GET",)
_DEFAULT_LOGIN_URL = "/accounts/login/"
_CASES = [
    *(
        f"test.{module}{kind}TestCase"
        for module in ("", "testcases.")
        for kind in ("", "Simple", "Transaction", "LiveServer")
    ),
    "contrib.staticfiles.testing.StaticLiveServerTestCase",
]


def members_of(classes: list[str], names: str) -> str:
    return " ".join(f"{cls}.{name}" for cls in classes for name in names.split())


def resolved(text: str) -> str:
    """Returns the URL that `resolve_url` makes of a text, which is a URL or else a route's name."""
    is_url = NAME_START in text or any(mark in text for mark in "/.?#") or not text.strip(HOLE)
    return text if is_url else url_of_name(text)


def login_urls(at: Given) -> list[str]:
    """Returns where the settings send a visitor who has not logged in, from the code at some expression."""
    found = [each for unit, _ in at.written() for each in settings.definitions(at.w, unit, "LOGIN_URL")]
    texts = [text for each in found for text in at.trace(each.unit, each.definition.value or x.ANYTHING).texts()]
    return [resolved(text) for text in texts] or [_DEFAULT_LOGIN_URL]


def _views(target: Given) -> list[str]:
    """Returns the URLs of the views that a value may be, if it is nothing else."""
    found: list[str] = []
    for option in target.options():
        views = (option.receiver() if option.called_name() == "as_view" else option).symbols()
        if not views:
            return []
        found += map(url_of_handler, views)
    return found


def reversal(call: Given) -> Iterator[Request]:
    target = call.argument(Arg(0, "viewname"))
    yield Request(_views(target) or [url_of_name(name) for name in target.texts()])


def _targets(target: Given) -> list[str]:
    """A target is a view, a model's instance, a route's name or a URL."""
    if locators := [each for each in target.key("get_absolute_url").options() if each.symbols()]:
        return [url for each in locators for url in each.result().texts() or [HOLE]]
    return _views(target) or [resolved(text) for text in target.texts()]


def _resolution(call: Given) -> Iterator[Request]:
    yield Request(_targets(call.argument(Arg(0, "to"))))


def _redirection(call: Given) -> Iterator[Request]:
    yield Request(_targets(call.argument(Arg(0, "to"))), _methods_after(call))


def _response(call: Given) -> Iterator[Request]:
    yield Request(call.argument(Arg(0, "redirect_to")).texts(), _methods_after(call))


def _methods_after(redirect: Given) -> tuple[str, ...]:
    return (ANY_METHOD,) if redirect.argument(Arg("preserve_request")) else _GET


def _redirect_view(call: Given) -> Iterator[Request]:
    names = call.argument(Arg("pattern_name")).texts()
    yield Request(call.argument(Arg("url")).texts() or [url_of_name(name) for name in names], _GET)


def _to_login(call: Given) -> Iterator[Request]:
    urls = _targets(call.argument(Arg("login_url")))
    yield Request(urls or login_urls(call), _GET)


def expected_redirect(call: Given) -> Iterator[Request]:
    """`assertRedirects` also fetches the page, unless it is told not to."""
    fetches = [expr for _, expr in call.argument(Arg(5, "fetch_redirect_response")).written()]
    manner = Manner.LINK if fetches == [x.FALSE] else Manner.IN_PROCESS
    yield Request(call.argument(Arg(1, "expected_url")).texts(), _GET, manner)


URLS = Client(
    "django",
    ("django",),
    (
        Call(members_of(["urls", "urls.base", "shortcuts"], "reverse reverse_lazy"), read=reversal, gives_url=True),
        Call("shortcuts.resolve_url", read=_resolution, gives_url=True),
    ),
    Manner.LINK,
)
REDIRECTS = Client(
    "django",
    ("django",),
    (
        Call("shortcuts.redirect", read=_redirection),
        Call(
            members_of(["http", "http.response", "shortcuts"], "HttpResponseRedirect HttpResponsePermanentRedirect"),
            read=_response,
        ),
        Call(members_of(["views.generic", "views.generic.base"], "RedirectView.as_view"), read=_redirect_view),
        Call(
            members_of(["contrib.auth.decorators"], "login_required permission_required user_passes_test")
            + " contrib.auth.views.redirect_to_login",
            read=_to_login,
        ),
    ),
    Manner.REDIRECT,
)
TEST_CLIENT = Client(
    "django",
    ("django",),
    (
        Call(members_of(["test", "test.client"], "Client AsyncClient"), makes=ROLE),
        Call(members_of(_CASES, "client async_client client_class async_client_class"), makes=ROLE),
        Call("get post put patch delete head options trace", on=ROLE, url=Arg(0, "path"), method=VERB),
        Call("generic", on=ROLE, url=Arg(1, "path"), method=Arg(0, "method")),
        Call(members_of(_CASES, "assertRedirects"), read=expected_redirect),
    ),
    Manner.IN_PROCESS,
)
PYTEST_DJANGO = Client("pytest-django", ("pytest_django.asserts",), (Call("assertRedirects", read=expected_redirect),))
