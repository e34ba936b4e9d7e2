"""The model of Pinia."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks


class Pinia(Model):
    packages = ("pinia",)
    files = r"(?i).*store.*\.[jt]s"
    plain_takers = r"pinia\.(defineStore|storeToRefs)"

    def hooks(self) -> Hooks:
        from callsite.models.pinia.stores import StoreHooks

        return StoreHooks()


MODEL = Pinia()
