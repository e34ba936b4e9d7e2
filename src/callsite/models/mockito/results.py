"""What Mockito's calls return: mostly the mock that they are given, so that a call on it names a method."""

from __future__ import annotations

from callsite.models.java_types import Result, TabledResults, class_argument, first_argument, holding, type_argument
from callsite.resolve.calls import Arguments
from callsite.resolve.values import Outside, Values

_MOCKITO = r"org\.mockito\.(BDD)?Mockito"
_STUBBER = "org.mockito.stubbing.Stubber"
_IN_ORDER = "org.mockito.InOrder"
_THEN = "org.mockito.BDDMockito.Then"
_STUBBING = "org.mockito.stubbing.OngoingStubbing"


def _instance_of(class_name: str) -> Result:
    return lambda called, arguments: (Outside(class_name, is_instance=True),)


def _spied(called: Outside, arguments: Arguments) -> Values | None:
    return class_argument(called, arguments) or first_argument(called, arguments)


HOOKS = TabledResults({
    rf"{_MOCKITO}\.mock": class_argument,
    rf"{_MOCKITO}\.spy": _spied,
    rf"({_MOCKITO}|{_IN_ORDER}|org\.mockito\.kotlin)\.verify|{_STUBBER}\.(when|given)": first_argument,
    rf"({_MOCKITO}|{_STUBBER})\.(do|will)([A-Z]\w+)?": _instance_of(_STUBBER),
    rf"{_MOCKITO}\.(when|given)|{_STUBBING}\.(then|will)\w*": _instance_of(_STUBBING),
    rf"{_MOCKITO}\.inOrder": _instance_of(_IN_ORDER),
    rf"{_MOCKITO}\.then": holding(_THEN, first_argument),
    rf"{_THEN}\.should": type_argument,
    r"org\.mockito\.ArgumentCaptor\.(getValue|capture)": type_argument,
})  # fmt: skip
