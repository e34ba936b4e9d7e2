"""The model of MyBatis-Plus, whose mappers and services inherit their common statements."""

from __future__ import annotations

from callsite.models.annotations import AnnotationModel
from callsite.models.mybatis_plus.names import BASES, INHERITED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks


class MyBatisPlus(AnnotationModel):
    packages = ("com.baomidou.mybatisplus",)

    data = {r"com\.baomidou\.mybatisplus\.annotation": "TableName KeySequence"}
    data_takers = ".*"
    base_members = {BASES: INHERITED}

    def hooks(self) -> Hooks | None:
        from callsite.models.mybatis_plus.inherited import HOOKS

        return HOOKS


MODEL = MyBatisPlus()
