"""The model of FastAPI."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class FastApi(Model):
    packages = ("fastapi",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.fastapi.entry_points import FASTAPI

        return (FASTAPI,)


MODEL = FastApi()
