"""The model of clap."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Clap(Model):
    packages = ("clap",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.clap.entry_points import CLAP

        return (CLAP,)


MODEL = Clap()
