"""The arrays and strings with which PHP names a function or a method."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node

from callsite.facts.expressions import Expr, IfDefined, Member, Tuple, Want, Wanted, union
from callsite.facts.files import Use
from callsite.languages.php.lowering import Lowering
from callsite.languages.php.types import class_spelled, instance, is_relative

_CALLABLE_AT = {
    **dict.fromkeys((
        "array_map", "call_user_func", "call_user_func_array", "forward_static_call", "forward_static_call_array",
        "function_exists", "is_callable", "ob_start", "register_shutdown_function", "register_tick_function",
        "set_error_handler", "set_exception_handler", "spl_autoload_register", "header_register_callback",
    ), 0),
    **dict.fromkeys((
        "array_all", "array_any", "array_filter", "array_find", "array_find_key", "array_reduce", "array_walk",
        "array_walk_recursive", "iterator_apply", "pcntl_signal", "preg_replace_callback", "uasort", "uksort", "usort",
    ), 1),
    **dict.fromkeys(("array_diff_ukey", "array_intersect_ukey", "array_udiff", "array_uintersect"), -1),
}  # fmt: skip
"""For PHP's own functions, the position of the argument that is a callable."""
TAKE_NAMES = frozenset({*_CALLABLE_AT, "method_exists"})
_NAME = re.compile(r"(?P<path>[\w\\]*?)(?P<last>[^\W\d]\w*)(?:::(?P<method>\w+))?")
_STRINGS = ("string", "encapsed_string")


def name_callables(b: Lowering, function: str, given: Sequence[Node], values: Sequence[Expr]) -> None:
    """Record what the strings name in a call of one of `TAKE_NAMES`."""
    position = _CALLABLE_AT.get(function, 1)
    if not -len(given) <= position < len(given) or (found := _spelled(b, given[position])) is None:
        return
    start = given[position].start_byte + 1
    if function == "method_exists":
        _method_site(b, _receiver(b, given[0], values[0]), found, "last", start)
    elif found["method"] is not None:
        _method_site(b, instance(_class_site(b, found, start)), found, "method", start)
    else:
        _site(b, Wanted(b.in_namespace(_full_name(found)), Want.CALLEE), found, "last", start)


def callable_array(b: Lowering, items: list[Node], values: list[Expr]) -> Expr | None:
    """The value of `[$object, 'name']` or `[Type::class, 'name']`, which may be a method. None for another array."""
    if len(items) != 2 or any(item.child_count > 1 for item in items):
        return None
    owner, name = items[0].children[0], items[1].children[0]
    found = _spelled(b, name)
    if found is None or found["last"] != found[0] or not _may_have_methods(b, owner):
        return None
    receiver = _receiver(b, owner, values[0])
    if b.text(owner) == "$this" or b.text(owner).endswith("::class"):
        return b.method_reference(name, name.named_children[0], Member(receiver, found[0]))
    _method_site(b, receiver, found, "last", name.start_byte + 1)
    method = Wanted(Member(receiver, found[0]), Want.CALLEE)
    return IfDefined(method, union([method, Tuple(tuple(values))]), Tuple(tuple(values)))


def _may_have_methods(b: Lowering, node: Node) -> bool:
    if node.type in _STRINGS:
        found = _spelled(b, node)
        return found is not None and found["last"][0].isupper()
    is_constant = node.type in ("name", "qualified_name", "class_constant_access_expression")
    if is_constant:
        return b.text(node) == "__CLASS__" or b.text(node).endswith("::class")
    return node.type not in ("integer", "float", "boolean", "null", "array_creation_expression")


def _receiver(b: Lowering, node: Node, value: Expr) -> Expr:
    """The object that has the method, given an object, a class or the name of a class."""
    if b.text(node) == "__CLASS__":
        return b.this()
    if (found := _spelled(b, node)) is not None:
        return instance(_class_site(b, found, node.start_byte + 1))
    return instance(value) if b.text(node).endswith("::class") else b.once(value)


def _spelled(b: Lowering, node: Node) -> re.Match[str] | None:
    return _NAME.fullmatch(b.text(node)[1:-1]) if node.type in _STRINGS else None


def _full_name(found: re.Match[str]) -> str:
    """A name in a string is always written in full."""
    return (found["path"] + found["last"]).replace("\\\\", "\\").lstrip("\\")


def _class_site(b: Lowering, found: re.Match[str], start: int) -> Expr:
    name = _full_name(found)
    if is_relative(name):
        return class_spelled(b, name)
    cls = class_spelled(b, f"\\{name}")
    _site(b, cls, found, "last", start)
    return cls


def _method_site(b: Lowering, receiver: Expr, found: re.Match[str], part: str, start: int) -> None:
    _site(b, Wanted(Member(receiver, found[part]), Want.CALLEE), found, part, start)


def _site(b: Lowering, named: Expr, found: re.Match[str], part: str, start: int) -> None:
    offset = start + len(found[0][: found.start(part)].encode())
    b.site_at(Use.READ, named, found[part], offset).is_tentative = True
