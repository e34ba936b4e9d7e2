"""The keys under which a name is found in any letter case, under `Rules.ignores_case`."""

from typing import Final

from callsite.facts.files import shared_key

CASELESS: Final = "<caseless>"


def caseless_key(name: str) -> str:
    """The further key of a method among its class's members."""
    return CASELESS + name.lower()


def caseless_namespace(namespace: str, *, of_functions: bool) -> str:
    """Where a namespace's functions, or else its classes, are published again in lower case. They are kept apart, as
    the function `response` is not the class `Response`."""
    return f"{CASELESS}{'()' if of_functions else ''}{namespace.lower()}"


def caseless_shared_key(namespace: str, name: str, *, of_functions: bool) -> str:
    return shared_key(caseless_namespace(namespace, of_functions=of_functions), name.lower())
