"""When frameworks run the code that is registered with them, as far as the choice of tests needs to know.

Whatever is not declared here is taken to run for every test that loads it.
"""

from __future__ import annotations

from typing import NamedTuple

from callsite.languages.conventions import NOTHING
from callsite.models.django.classes import ADMINS

APPLICATIONS = "app application asgi_app wsgi_app create_app make_app createApp buildApp router"
"""What an application, or the function that makes one, is commonly called."""
SERVER_STARTERS = "run listen serve make_server run_simple routes"
"""What serves an application that it is given or is a member of, or lists its routes."""
BROWSERS = "selenium playwright puppeteer cypress splinter pyppeteer seleniumbase webdriverio chromedp Dusk selenide"
"""The libraries that drive a browser."""
CLIENT_METHODS = "get post put patch delete head options open request generic Get Post Do getJson postJson"
"""What sends a request, if it is called on something that is named like a client."""
CLIENTS = r"(?i)(client|browser|agent|\bapp|\bapi)(\(\))?\.$"
"""A pattern for the code before such a method."""
PAGE_READERS = "content data text body Body get_data html rendered_content streaming_content alternatives getContent"
"""The members that give a test the text of a page or a mail."""


class Runtime(NamedTuple):
    """One framework. A field has either a pattern, or words that are apart by spaces."""

    packages: str
    """The words of which a project that uses it has one."""
    loaded_files: str = NOTHING
    """A pattern for the paths of the files that it loads by itself as it starts."""
    component_files: str = NOTHING
    """A pattern for the paths of the files whose routes a test can render with no request."""
    request_registrars: str = NOTHING
    """A pattern for the last names of the decorators and calls that register what runs for any request."""
    request_settings: str = NOTHING
    """A pattern for the settings that list such code by its dotted path."""
    request_makers: str = ""
    """The words for what runs some of that code with no client."""
    served_bases: str = NOTHING
    """A pattern for its classes whose subclasses are run by routes of its own."""
    subscribing_decorators: str = NOTHING
    """A pattern for the decorators that have a function run when a signal is sent, and do nothing else."""
    template_decorators: str = NOTHING
    """A pattern for the last names of the decorators that give a function to templates, and do nothing else."""
    route_variables: str = NOTHING
    """A pattern for the names of the variables that list routes."""
    command_runners: str = ""
    """The words for what runs a command by its name."""
    container_words: str = ""
    """The annotations that start its container for a test."""
    following_words: str = ""
    """The words that have its test client follow redirects. With none, it always does."""
    whole_application_words: str = ""
    """The words for what starts a live server, gives a test the table of routes, or moves them all."""


_RUNTIMES = {
    "python": (
        Runtime(
            "django",
            loaded_files=r"(?s)(.*/)?(apps|(models|admin|\w*settings|migrations|templatetags)(/(?!test)\w+)?)\.py",
            request_settings=r"MIDDLEWARE(_CLASSES)?|context_processors|handler\d{3}|EXCEPTION_HANDLER",
            request_makers="RequestFactory APIRequestFactory AsyncRequestFactory HttpRequest RequestContext",
            served_bases=ADMINS,
            subscribing_decorators=r"django\.dispatch\.(dispatcher\.)?receiver",
            template_decorators="filter|(simple_|simple_block_|inclusion_)?tag",
            route_variables="urlpatterns",
            command_runners="call_command execute_from_command_line",
            following_words="follow",
            whole_application_words="LiveServerTestCase StaticLiveServerTestCase ChannelsLiveServerTestCase "
            "live_server get_resolver url_patterns WebTest django_app get_wsgi_application get_asgi_application "
            "FORCE_SCRIPT_NAME",
        ),
        Runtime(
            "flask quart",
            request_registrars=r"(before|after|teardown)_(app_)?request|(app_)?(url_value_preprocessor|errorhandler)"
            "|(app_)?context_processor|register_error_handler",
            request_makers="test_request_context request_context render_template render_template_string",
            template_decorators="(app_)?template_(filter|global|test)",
            following_words="follow_redirects",
            whole_application_words="url_map view_functions full_dispatch_request APPLICATION_ROOT SCRIPT_NAME",
        ),
        Runtime("fastapi starlette", request_registrars="(add_)?(middleware|exception_handler)"),
        Runtime("blinker", subscribing_decorators=r"blinker\..*\.connect(_via)?"),
        Runtime("alembic flask_migrate", loaded_files=r"(?s)(.*/)?(migrations?|alembic)/(env|versions/.*)\.py"),
    ),
    "javascript": (Runtime("react vue", component_files=r"(?s).*\.([jt]sx|vue)"),),
    "jvm": (
        Runtime(
            "springframework",
            container_words="SpringBootTest WebMvcTest WebFluxTest DataJpaTest MybatisTest ContextConfiguration "
            "SpringJUnitConfig SpringJUnitWebConfig",
            whole_application_words="RANDOM_PORT DEFINED_PORT LocalServerPort",
        ),
    ),
    "php": (Runtime("Illuminate", whole_application_words="getRoutes"),),
}


def runtimes_of(family: str | None) -> tuple[Runtime, ...]:
    return _RUNTIMES.get(family or "", ())
