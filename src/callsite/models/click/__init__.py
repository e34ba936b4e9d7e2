"""The model of Click."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Click(Model):
    packages = ("click", "rich_click", "asyncclick")

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.click.entry_points import CLICK

        return (CLICK,)


MODEL = Click()
