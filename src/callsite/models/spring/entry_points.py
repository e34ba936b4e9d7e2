"""The calls that declare routes and scheduled tasks in Spring."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern, as_written
from callsite.models.spring.settings import context_path
from callsite.schema.vocabulary import ObjectKind

_PATH = Arg(0, "value", "path")

SPRING = Framework(
    "spring",
    ObjectKind.ROUTE,
    ("org.springframework",),
    (
        Pattern("RequestMapping", declares=True, name=_PATH, method=Arg("method")),
        Pattern("GetMapping PostMapping PutMapping PatchMapping DeleteMapping", declares=True, name=_PATH, method=VERB),
        Pattern("Controller RestController", inherits=True),
        Pattern("FeignClient", silences=True),
    ),
    root_path=context_path,
    is_unqualified=True,
)

SCHEDULER = Framework(
    "spring-scheduling",
    ObjectKind.TASK,
    ("org.springframework.scheduling",),
    (Pattern("Scheduled", declares=True),),
    name_from_handler=as_written,
)
