"""How PHP reaches symbols without naming them. The lowering adds what its syntax does, such as `$owner->$name()`."""

from callsite.languages.reflection import ANY_VALUE, Reflection, Reflective
from callsite.schema.vocabulary import Way

REFLECTION = Reflection(
    functions={
        **dict.fromkeys(("method_exists", "property_exists"), Reflective(Way.LOOKED_UP, 0, 1)),
        "function_exists": Reflective(Way.LOOKED_UP, ANY_VALUE, 0),
        "spl_autoload_register": Reflective(Way.LOADED, ANY_VALUE, 0),
        "get_class_methods": Reflective(Way.ENUMERATED),
        **dict.fromkeys(("get_object_vars", "json_encode", "serialize"), Reflective(Way.SERIALISED)),
    },
)
