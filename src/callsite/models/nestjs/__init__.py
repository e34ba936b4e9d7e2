"""The model of NestJS."""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.nestjs.names import CONTRACTS, VERBS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.models.patterns import Framework
    from callsite.models.routes import Exclusion, Mount, TracedFile
    from callsite.resolve.hooks import Hooks

_ENHANCERS = "UseGuards|UseInterceptors|UsePipes|UseFilters"


class Nest(Model):
    packages = ("@nestjs",)
    route_calls = ("Controller", "Version", "Module", "register", "setGlobalPrefix")

    base_members = {
        **{rf"@nestjs/\w+\.{contract}": method for contract, method in CONTRACTS.items()},
        r"@nestjs/bullmq\.WorkerHost": "process|worker|onModuleDestroy|onApplicationShutdown",
        r"@nestjs/common\.\w+Exception": "getResponse|getStatus|init(Cause|Message|Name)|message|name|stack|cause",
    }
    plain_bases = rf"@nestjs/\w+\.(\w+Exception|{'|'.join(CONTRACTS)})"
    plain_decorators = (
        rf"@nestjs/common\.(Controller|Sse|{VERBS.replace(' ', '|')})|@nestjs/event-emitter\.OnEvent"
        r"|@nestjs/(schedule|microservices|websockets)\.\w+|@nestjs/cqrs\.\w+Handler"
    )
    inert_decorators = (
        rf"@nestjs/common\.(Injectable|Module|Global|Catch|Inject|Optional|HttpCode|Header|Redirect|Render|{_ENHANCERS})"
        r"|@nestjs/swagger\.Api\w+"
    )
    plain_takers = (
        rf"@nestjs/common\.(Module|Inject|forwardRef|Body|Query|Param|Catch|{_ENHANCERS})"
        r"|@nestjs/core\.(NestFactory\.create\w*|RouterModule\.register)|@nestjs/testing\..*"
    )

    def hooks(self) -> Hooks:
        from callsite.models.nestjs.hooks import NestHooks

        return NestHooks()

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.nestjs.entry_points import ROUTES, TASKS

        return ROUTES, TASKS

    def routes_of_calls(self, file: TracedFile) -> Iterable[Mount | Exclusion]:
        from callsite.models.nestjs.global_prefix import exclusions_in
        from callsite.models.nestjs.modules import mounts_in

        return (*mounts_in(file), *exclusions_in(file))


MODEL = Nest()
