"""The model of blinker."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks


class Blinker(Model):
    packages = ("blinker",)
    plain_decorators = r".*\.connect(_via)?"
    plain_takers = r".*\.(send|send_async|connect|connect_via|disconnect|connected_to)"

    def hooks(self) -> Hooks | None:
        from callsite.models.blinker.hooks import BlinkerHooks

        return BlinkerHooks()


MODEL = Blinker()
