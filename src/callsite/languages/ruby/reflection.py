"""How Ruby reaches symbols without naming them."""

from callsite.languages.reflection import RECEIVER, Reflection, Reflective
from callsite.schema.vocabulary import Way

_LISTS = Reflective(Way.ENUMERATED, RECEIVER)

REFLECTION = Reflection(
    methods={
        **dict.fromkeys(("send", "public_send", "__send__", "try"), Reflective(Way.CALLED_BY_NAME, RECEIVER, 0)),
        **dict.fromkeys(("method", "instance_method", "respond_to?"), Reflective(Way.LOOKED_UP, RECEIVER, 0)),
        "const_get": Reflective(Way.LOOKED_UP, RECEIVER, 0),
        **dict.fromkeys(("methods", "public_methods", "instance_methods", "public_instance_methods"), _LISTS),
        "constants": _LISTS,
        **dict.fromkeys(("subclasses", "descendants"), Reflective(Way.SUBCLASSES_LISTED, RECEIVER)),
        "name": Reflective(Way.NAME_READ, RECEIVER),
    },
    class_getters=frozenset({"class"}),
    concatenations=frozenset({"+"}),
    formatters=frozenset({"%"}),
    inert_calls=r"(Array|Hash|Set|String|Symbol|Integer|Math)\..*",
)
