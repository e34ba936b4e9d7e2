"""How blinker's signals are made, connected and sent."""

from __future__ import annotations

from callsite.facts.expressions import Invocation
from callsite.facts.files import Placement, Site
from callsite.models import python_names as names
from callsite.models import signals
from callsite.models.written import argument
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Outside, Values


class BlinkerHooks(Hooks):
    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        return (Outside("blinker.NamedSignal", is_instance=True),) if called.name.endswith(".signal") else None

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        w, unit = rows.w, rows.unit
        if callee.endswith((".send", ".send_async")):
            senders = signals.senders_in(w, unit, argument(call, 0, "sender"))
            signals.send(rows, site, signals.signals_called(rows, call), senders)
        elif callee.endswith(".connect"):
            receivers = signals.functions_in(w, unit, argument(call, 0, "receiver"))
            senders = signals.senders_in(w, unit, argument(call, 1, "sender"))
            signals.connect(rows, signals.signals_called(rows, call), receivers, senders)

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        for name, call in names.decorator_calls(rows.w, symbol):
            if call is not None and name == decorator and name.endswith(".connect_via"):
                senders = signals.senders_in(rows.w, rows.unit, argument(call, 0, "sender"))
                signals.connect(rows, signals.signals_called(rows, call), [symbol], senders)
