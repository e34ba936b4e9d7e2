"""The model of Laravel, with Eloquent and Blade."""

from __future__ import annotations

from callsite.models.laravel import bases
from callsite.models.laravel.paths import STARTUP_FILES
from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.facts.files import Body
    from callsite.models.clients import Client, Request, RequestingFile
    from callsite.models.routes import Mount, Route
    from callsite.resolve.hooks import Hooks
    from callsite.resolve.units import Unit, World

_HELPERS = (
    "app", "resolve", "view", "event", "broadcast", "dispatch", "dispatch_sync", "response", "request", "auth",
    "collect",
)  # fmt: skip
_ALIASES = ("App", "Route", "View", "Event", "Bus", "Queue", "Gate", "Artisan", "Blade", "Mail", "Notification", "Auth")
"""The facades that the global namespace has too."""
_FOLDERS = "Middleware|Policies|Listeners|Observers|Jobs|Commands|Http/Controllers"


class Laravel(Model):
    packages = ("Illuminate", "Laravel.Scout", "Laravel.Sanctum", "Mockery", *_HELPERS, *_ALIASES)
    files = rf"(.*/)?([Rr]outes(/.*)?|bootstrap/app|\w*Provider|({_FOLDERS})/.*)\.php|{STARTUP_FILES}"
    route_files = r"(.*/)?([Rr]outes(/.*)?|bootstrap/app|\w*Provider|(Jobs|Commands)/.*)\.php"
    route_calls = (
        "get", "post", "put", "patch", "delete", "options", "any", "match", "view", "redirect", "group", "resource",
        "apiResource", "resources", "apiResources", "singleton", "command",
    )  # fmt: skip

    request_files = r"(.*/)?[Tt]ests/.*\.php"

    stored_classes = ("Model", "User", "Pivot")

    base_members = bases.MEMBERS
    plain_bases = bases.PLAIN
    plain_decorators = r"Illuminate\.(Database\.Eloquent|Container|Queue|Console)\.Attributes\.\w+"
    plain_takers = (
        r"(Illuminate\.Support\.Facades\.)?Route\.(get|post|put|patch|delete|options|any|match|controller|\w*[rR]esources?)"
        r"|Illuminate\.Routing\.\w+\.(get|post|put|patch|delete|options|any|match|controller|\w*[rR]esources?)"
        r"|Illuminate\.[\w.]*(Application|Container|App)\.(make|makeWith|get|bound|instance|(bind|singleton|scoped)(If)?)"
        r"|Illuminate\.Database\.(Eloquent\.(Model|Builder|Relations|Factories|Attributes)|Query)\..*"
        r"|Illuminate\.[\w.]*\.(authorize|can|cannot|allows|denies|json|assert\w+|actingAs|mock|spy|partialMock)"
        r"|Illuminate\.(Support|Database\.Eloquent)\.Collection(\.\w+)?|Illuminate\.Http\.Resources\.Json\..*"
        r"|Illuminate\.Support\.Facades\.(Bus|Event|Queue|Notification)\.(dispatch\w*|fake|push|send)|Mockery\..*"
    )

    def hooks(self) -> Hooks:
        from callsite.models.laravel.hooks import LaravelHooks

        return LaravelHooks()

    def routes_in(self, w: World, unit: Unit, body: Body) -> Iterable[Route | Mount]:
        from callsite.models.laravel import commands, jobs, routing

        return (*routing.routes_in(w, unit, body), *commands.declared_in(w, unit, body), *jobs.tasks_in(w, unit, body))

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.laravel.clients import CLIENTS

        return CLIENTS

    def requests_in(self, file: RequestingFile) -> Iterable[Request]:
        from callsite.models.laravel.clients import in_pest_closures

        return in_pest_closures(file)


MODEL = Laravel()
