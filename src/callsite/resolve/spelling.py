"""What the spelling of a name suggests, where nothing declares it. These are conventions, and prove nothing."""


def suggests_a_class(name: str) -> bool:
    """`Session`, but neither `session` nor `SESSION`."""
    return name[:1].isupper() and not name.isupper()


def suggests_a_type_or_constant(name: str) -> bool:
    return name[:1].isupper()


def suggests_a_proxy(name: str) -> bool:
    """`LocalProxy`, `LazyObject` or `SimpleDelegator`."""
    return any(word in name for word in ("Proxy", "Lazy", "Delegat", "Decorator", "Wrapper", "Mock"))


def suggests_a_macro(name: str) -> bool:
    return name.isupper()
