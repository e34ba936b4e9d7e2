"""How C# reaches symbols without naming them."""

from callsite.languages.reflection import RECEIVER, Reflection, Reflective
from callsite.schema.vocabulary import Way

REFLECTION = Reflection(
    methods={
        **dict.fromkeys(("GetMethod", "InvokeMember"), Reflective(Way.CALLED_BY_NAME, RECEIVER, 0)),
        **dict.fromkeys(("GetProperty", "GetField", "GetMember"), Reflective(Way.LOOKED_UP, RECEIVER, 0)),
        **dict.fromkeys(("GetMethods", "GetMembers"), Reflective(Way.ENUMERATED, RECEIVER)),
        **dict.fromkeys(("GetProperties", "GetFields"), Reflective(Way.SERIALISED, RECEIVER)),
    },
    attributes={"Name": Way.NAME_READ, "FullName": Way.NAME_READ},
    class_getters=frozenset({"GetType"}),
    class_objects=frozenset({"Type"}),
    inert_calls=r"System\.(Collections|Linq|Threading|IO|Console|String|Math)\b.*",
    hands_over_type_arguments=True,
)
