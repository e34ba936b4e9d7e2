"""The model of NestJS."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Nest(Model):
    packages = ("@nestjs",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.nestjs.entry_points import NEST

        return (NEST,)


MODEL = Nest()
