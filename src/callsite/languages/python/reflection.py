"""How Python reaches symbols without naming them."""

from callsite.languages.reflection import ANY_VALUE, OWN_MODULE, OWN_SCOPE, RECEIVER, Reflection, Reflective
from callsite.schema.vocabulary import Way

_BY_NAME = Reflective(Way.LOOKED_UP, 0, 1)
_ASSIGNS = Reflective(Way.ASSIGNED_BY_NAME, 0, 1)
_LOADS = Reflective(Way.LOADED, ANY_VALUE, 0)
_LISTS = Reflective(Way.ENUMERATED)

REFLECTION = Reflection(
    functions={
        **dict.fromkeys(("builtins.getattr", "builtins.hasattr"), _BY_NAME),
        **dict.fromkeys(("inspect.getattr_static", "unittest.mock.patch.object", "mock.patch.object"), _BY_NAME),
        "operator.attrgetter": Reflective(Way.LOOKED_UP, ANY_VALUE, 0),
        "operator.methodcaller": Reflective(Way.CALLED_BY_NAME, ANY_VALUE, 0),
        **dict.fromkeys(("builtins.eval", "builtins.exec"), Reflective(Way.LOOKED_UP, OWN_SCOPE, 0)),
        **dict.fromkeys(("builtins.dir", "inspect.getmembers", "inspect.getmembers_static"), _LISTS),
        "builtins.globals": Reflective(Way.ENUMERATED, OWN_MODULE),
        **dict.fromkeys(("builtins.vars", "builtins.locals"), Reflective(Way.SERIALISED)),
        **dict.fromkeys(("importlib.import_module", "builtins.__import__", "runpy.run_module"), _LOADS),
        "runpy.run_path": _LOADS,
        "importlib.util.spec_from_file_location": Reflective(Way.LOADED, ANY_VALUE, 1),
    },
    methods={
        **dict.fromkeys(("setattr", "delattr"), _ASSIGNS),
        "__getattribute__": Reflective(Way.LOOKED_UP, RECEIVER, 0),
        "__subclasses__": Reflective(Way.SUBCLASSES_LISTED, RECEIVER),
    },
    attributes={"__name__": Way.NAME_READ, "__qualname__": Way.NAME_READ, "__dict__": Way.SERIALISED},
    own_module_key="__name__",
    splitters=frozenset({"split", "rsplit", "partition", "rpartition"}),
    concatenations=frozenset({"__add__"}),
    formatters=frozenset({"format", "__mod__"}),
    inert_calls=r"builtins\.(?!print$).*|typing(_extensions)?\..*|os\.path\..*|re\..*",
)
