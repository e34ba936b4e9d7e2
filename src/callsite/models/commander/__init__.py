"""The model of Commander."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Commander(Model):
    packages = ("commander", "@commander-js/extra-typings")

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.commander.entry_points import COMMANDER

        return (COMMANDER,)


MODEL = Commander()
