"""The model of Typer."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Typer(Model):
    packages = ("typer",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.typer.entry_points import TYPER

        return (TYPER,)


MODEL = Typer()
