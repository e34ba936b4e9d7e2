"""The model of pydantic and its settings."""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.pydantic.names import BASE, COMPUTED_FIELD, MEMBERS, SERIALIZER, VALIDATOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks


class Pydantic(Model):
    packages = ("pydantic", "pydantic_settings", "sqlmodel.SQLModel")

    base_members = {BASE: MEMBERS}
    plain_bases = plain_takers = r"pydantic(_settings)?\..*"
    inert_decorators = rf"{VALIDATOR}|{SERIALIZER}|{COMPUTED_FIELD}|pydantic(\.\w+)*\.validate_(call|arguments)"

    def hooks(self) -> Hooks | None:
        from callsite.models.pydantic.hooks import PydanticHooks

        return PydanticHooks()


MODEL = Pydantic()
