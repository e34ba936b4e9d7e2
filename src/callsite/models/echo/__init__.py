"""The model of Echo."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Echo(Model):
    packages = ("github.com/labstack/echo",)
    plain_takers = r".*\.(HandlerFunc|MiddlewareFunc|NewHTTPError|Context(\.(Bind|Get|Set|Render|JSON\w*|XML\w*))?)"

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.echo.entry_points import ECHO

        return (ECHO,)


MODEL = Echo()
