"""The calls that the standard library makes for its caller, as `partial(send, mailer)` and `map(send, mailers)` do."""

from __future__ import annotations

from callsite.facts.expressions import NOTHING, Call, Element, Expr, Tuple
from callsite.facts.files import StandIn
from callsite.languages.python.lowering import Lowering

_FUNCTION_AT = {
    **dict.fromkeys(("partial", "submit", "to_thread", "call_soon", "call_soon_threadsafe", "callback"), 0),
    **dict.fromkeys(("run_in_executor", "call_later", "call_at"), 1),
}
"""The position of the function, for those that give it the arguments after it."""
_MAPPERS = ("map", "filter", "imap", "imap_unordered")
_PACKED_FUNCTION_AT = {"Thread": 1, "Process": 1, "Timer": 1, "apply": 0, "apply_async": 0}
"""The same for those that take the arguments in one tuple."""
DEFERRED_CALLERS = frozenset({*_FUNCTION_AT, *_MAPPERS, *_PACKED_FUNCTION_AT})


def record_deferred_call(b: Lowering, name: str, arguments: tuple[Expr, ...], keywords: tuple[str, ...]) -> None:
    """Record the call that one of `DEFERRED_CALLERS` makes, so that its arguments reach their parameters."""
    call = _deferred_call(name, arguments, keywords)
    if call is not None and call.arguments:
        b.stand_ins.append((b.enclosing or len(b.definitions), StandIn(call, NOTHING, is_deferred_call=True)))


def _deferred_call(name: str, arguments: tuple[Expr, ...], keywords: tuple[str, ...]) -> Call | None:
    positional = arguments[: len(arguments) - len(keywords)]
    if name in _MAPPERS:
        return Call(positional[0], tuple(map(Element, positional[1:])), (), ()) if positional else None
    if name in _FUNCTION_AT:
        at = _FUNCTION_AT[name]
        return Call(positional[at], arguments[at + 1 :], keywords, ()) if at < len(positional) else None
    given = dict(zip(("target", "args"), positional[_PACKED_FUNCTION_AT[name] :], strict=False))
    given.update(zip(keywords, arguments[len(positional) :], strict=True))
    function, packed = given.get("target") or given.get("function") or given.get("func"), given.get("args")
    if function is not None and type(packed) is Tuple:
        return Call(function, packed.items, (), ())
    return None
