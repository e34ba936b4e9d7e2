"""The model of Express."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Express(Model):
    packages = ("express",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.express.entry_points import EXPRESS

        return (EXPRESS,)


MODEL = Express()
