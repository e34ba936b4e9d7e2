"""The calls that declare routes in NestJS, and the handlers of schedules, events and messages."""

from callsite.models.nestjs.names import VERBS
from callsite.models.patterns import VERB, Arg, Framework, Pattern, as_written
from callsite.schema.vocabulary import ObjectKind

_FIRST = Arg(0)

ROUTES = Framework(
    "nestjs",
    ObjectKind.ROUTE,
    ("@nestjs/common", "@nestjs/core"),
    (
        Pattern("NestFactory.create", makes="nestjs", holds_folder=True),
        Pattern("setGlobalPrefix", on="nestjs", name=_FIRST),
        Pattern("Module", makes="nestjs-module"),
        Pattern("Controller", makes="nestjs-controller", inherits=True),
        Pattern(VERBS, declares=True, name=_FIRST, method=VERB),
        Pattern("Sse", declares=True, name=_FIRST, method="GET"),
    ),
    trailing_slash=False,
)
TASKS = Framework(
    "nestjs",
    ObjectKind.TASK,
    ("@nestjs/schedule", "@nestjs/event-emitter", "@nestjs/microservices", "@nestjs/websockets", "@nestjs/bull"),
    (
        Pattern("Cron", declares=True, name=Arg("name")),
        Pattern("Interval Timeout", declares=True),
        Pattern("OnEvent MessagePattern EventPattern SubscribeMessage Process", declares=True, name=_FIRST),
    ),
    name_from_handler=as_written,
)
