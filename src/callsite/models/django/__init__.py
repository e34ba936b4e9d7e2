"""The model of Django."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Django(Model):
    packages = ("django",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.django.entry_points import DJANGO

        return (DJANGO,)


MODEL = Django()
