"""The model of Django's settings, URLs, views, forms, admin, commands and signals."""

from __future__ import annotations

from callsite.models.django import members
from callsite.models.django.classes import ADMINS, FORMS, VIEWS
from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.facts.files import Body
    from callsite.models.clients import Client, Request, RequestingFile
    from callsite.models.patterns import Framework
    from callsite.models.routes import Route
    from callsite.resolve.hooks import Hooks
    from callsite.resolve.units import Unit, World

_BASES = {
    VIEWS: members.VIEW,
    FORMS: members.FORM,
    ADMINS: members.ADMIN,
    r"django\.core\.management\.(base\.)?(Base|App|Label)Command": members.COMMAND,
    r"django\.contrib\.auth\.backends\.\w+": members.BACKEND,
    r"django\.apps\.(config\.)?AppConfig": members.APP,
    r"django\.utils\.deprecation\.MiddlewareMixin": members.MIDDLEWARE,
}
_MODULES = (
    r"\w*(settings|urls|views|middleware)\w*|conf|configs?|envs?|environments|api|apps|admin|decorators"
    r"|context_processors|management/commands|migrations"
)


class Django(Model):
    packages = ("django",)
    files = rf"(.*/)?({_MODULES})(/.*)?\.py"
    request_files = r"(.*/)?(\w*(settings|views|mixins)\w*|conf|configs?)(/.*)?\.py"
    request_marks = ("_URL", "View", "Mixin")

    module_settings = r"\b(ROOT_URLCONF|DJANGO_SETTINGS_MODULE|INSTALLED_APPS)\b[\"'\],+= ]*[\[(]*|\binclude\(\(?"
    base_members = _BASES
    plain_bases = "|".join([*_BASES, r"django\.test\..*"])
    plain_decorators = r"django\.(dispatch\..*|.*\.connect|contrib\.admin\.(\w+\.)?register|core\.checks\..*)"
    inert_decorators = (
        r"django\.(views\.decorators\..*|contrib\.(auth|admin\.views)\.decorators\.\w+"
        r"|contrib\.admin\.(decorators\.)?(action|display)"
        r"|utils\.(decorators\.(method_decorator|\w+_middleware|classonlymethod)|functional\.classproperty)"
        r"|test\.(utils\.)?(override_settings|modify_settings|tag))"
    )
    plain_takers = (
        rf"({VIEWS}|{FORMS}|{ADMINS})(\.\w+)?"
        r"|django\.(http|urls|conf|test|shortcuts|dispatch|views|core\.(mail|cache|exceptions|signing|management)"
        r"|contrib\.(admin|messages)|utils\.(html|text|translation|timezone|encoding|http|log))\..*"
        r"|django\.contrib\.auth\.(a?login|a?logout|a?authenticate|update_session_auth_hash)|.*\.signals\..*"
    )

    def hooks(self) -> Hooks | None:
        from callsite.models.django.hooks import DjangoHooks

        return DjangoHooks()

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.django.entry_points import DJANGO

        return (DJANGO,)

    def routes_in(self, w: World, unit: Unit, body: Body) -> Iterable[Route]:
        from callsite.models.django.commands import entry_points

        return entry_points(w, unit)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.django.clients import PYTEST_DJANGO, REDIRECTS, TEST_CLIENT, URLS

        return URLS, REDIRECTS, TEST_CLIENT, PYTEST_DJANGO

    def requests_in(self, file: RequestingFile) -> Iterable[Request]:
        from callsite.models.django.redirects import declared_in

        return declared_in(file)


MODEL = Django()
