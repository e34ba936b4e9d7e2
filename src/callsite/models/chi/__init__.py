"""The model of chi."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Chi(Model):
    packages = ("github.com/go-chi/chi",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.chi.entry_points import CHI

        return (CHI,)


MODEL = Chi()
