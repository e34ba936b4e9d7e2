"""The model of Gin."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Gin(Model):
    packages = ("github.com/gin-gonic/gin",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.gin.entry_points import GIN

        return (GIN,)


MODEL = Gin()
