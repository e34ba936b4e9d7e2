"""The model of axios."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client


class Axios(Model):
    packages = ("axios",)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.axios.clients import AXIOS

        return (AXIOS,)


MODEL = Axios()
