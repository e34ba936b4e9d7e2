"""How JavaScript reaches symbols without naming them. The lowering adds what its syntax does, such as `owner[key]`."""

from callsite.languages.reflection import ANY_VALUE, OWN_SCOPE, RECEIVER, Reflection, Reflective
from callsite.schema.vocabulary import Way

_BY_NAME = Reflective(Way.LOOKED_UP, 0, 1)
_OWN_KEYS = Reflective(Way.SERIALISED)
_ALL_KEYS = Reflective(Way.ENUMERATED)
_LOADS = Reflective(Way.LOADED, ANY_VALUE, 0)

REFLECTION = Reflection(
    functions={
        **dict.fromkeys(("Object.keys", "Object.values", "Object.entries", "JSON.stringify"), _OWN_KEYS),
        **dict.fromkeys(("Object.getOwnPropertyNames", "Object.getOwnPropertyDescriptors"), _ALL_KEYS),
        "Reflect.ownKeys": _ALL_KEYS,
        **dict.fromkeys(("Reflect.get", "Reflect.has", "Object.hasOwn", "Object.getOwnPropertyDescriptor"), _BY_NAME),
        "eval": Reflective(Way.LOOKED_UP, OWN_SCOPE, 0),
        **dict.fromkeys(("require", "require.context"), _LOADS),
    },
    methods={"hasOwnProperty": Reflective(Way.LOOKED_UP, RECEIVER, 0)},
    attributes={"name": Way.NAME_READ},
    own_modules=frozenset({"exports", "globalThis", "window", "global"}),
    class_getters=frozenset({"constructor"}),
    concatenations=frozenset({"concat"}),
    inert_calls=r"(Array|ReadonlyArray|Map|Set|WeakMap|WeakSet|Math|Number|String|Boolean|RegExp|Function)(\..*)?"
    r"|Object\.(assign|freeze|is|create)|console\..*",
)
