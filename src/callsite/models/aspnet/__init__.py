"""The model of ASP.NET Core."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class AspNet(Model):
    packages = ("Microsoft.AspNetCore",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.aspnet.entry_points import ASP_NET

        return (ASP_NET,)


MODEL = AspNet()
