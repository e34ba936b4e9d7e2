"""The model of gorilla/mux."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class GorillaMux(Model):
    packages = ("github.com/gorilla/mux",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.gorilla_mux.entry_points import GORILLA_MUX

        return (GORILLA_MUX,)


MODEL = GorillaMux()
