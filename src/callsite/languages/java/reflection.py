"""How Java and Kotlin reach symbols without naming them."""

from callsite.languages.reflection import ANY_VALUE, RECEIVER, Reflection, Reflective
from callsite.schema.vocabulary import Way

_LISTS = Reflective(Way.ENUMERATED, RECEIVER)

REFLECTION = Reflection(
    methods={
        **dict.fromkeys(("getMethod", "getDeclaredMethod"), Reflective(Way.CALLED_BY_NAME, RECEIVER, 0)),
        **dict.fromkeys(("getMethods", "getDeclaredMethods", "getDeclaredClasses", "getRecordComponents"), _LISTS),
        **dict.fromkeys(("getFields", "getDeclaredFields"), Reflective(Way.SERIALISED, RECEIVER)),
        **dict.fromkeys(("getName", "getSimpleName", "getCanonicalName"), Reflective(Way.NAME_READ, RECEIVER)),
        "getPermittedSubclasses": Reflective(Way.SUBCLASSES_LISTED, RECEIVER),
        **dict.fromkeys(("forName", "loadClass"), Reflective(Way.LOADED, ANY_VALUE, 0)),
    },
    attributes={
        **dict.fromkeys(("simpleName", "qualifiedName"), Way.NAME_READ),
        **dict.fromkeys(("memberFunctions", "declaredFunctions", "declaredMethods"), Way.ENUMERATED),
        "memberProperties": Way.SERIALISED,
        "sealedSubclasses": Way.SUBCLASSES_LISTED,
    },
    class_getters=frozenset({"getClass", "javaClass"}),
    class_objects=frozenset({"Class", "KClass"}),
    concatenations=frozenset({"concat"}),
    formatters=frozenset({"formatted"}),
    inert_calls=(
        r"java\.(?!.*\.print(ln|f)?$)(lang(?!\.reflect|\.invoke)|util(?!\.ServiceLoader)|io|nio|net|time|text|math)\..*"
        r"|kotlin\..*"
    ),
)
