"""The model of Alembic."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks


class Alembic(Model):
    packages = ("alembic",)
    files = r"(.*/)?(versions|migrations?|alembic)/.*\.py"

    def hooks(self) -> Hooks:
        from callsite.models.alembic.revisions import AlembicHooks

        return AlembicHooks()


MODEL = Alembic()
