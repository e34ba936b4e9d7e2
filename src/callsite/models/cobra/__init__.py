"""The model of Cobra."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Cobra(Model):
    packages = ("github.com/spf13/cobra",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.cobra.entry_points import COBRA

        return (COBRA,)


MODEL = Cobra()
