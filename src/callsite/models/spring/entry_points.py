"""The calls that declare routes in Spring."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_PATH = Arg(0, "value", "path")

SPRING = Framework(
    "spring",
    ObjectKind.ROUTE,
    ("org.springframework",),
    (
        Pattern("RequestMapping", declares=True, name=_PATH, method=Arg("method")),
        Pattern("GetMapping PostMapping PutMapping PatchMapping DeleteMapping", declares=True, name=_PATH, method=VERB),
        Pattern("FeignClient", silences=True),
    ),
    is_unqualified=True,
)
