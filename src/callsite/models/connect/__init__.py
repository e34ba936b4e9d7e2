"""The model of Connect."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Connect(Model):
    packages = ("connectrpc.com/connect", "github.com/bufbuild/connect-go")
    plain_takers = r".*\.(New\w+Handler\w*|(New|Any)?(Request|Response)|NewError|UnaryFunc)"

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.connect.entry_points import CONNECT

        return (CONNECT,)


MODEL = Connect()
