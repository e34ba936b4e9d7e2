"""The model of MyBatis-Plus, whose mappers and services inherit their common statements."""

from __future__ import annotations

from callsite.models.annotations import AnnotationModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks

BASES = r"com\.baomidou\.mybatisplus\.[\w.]+\.(BaseMapper|IService|ServiceImpl)"
INHERITED = (
    r"insert|exists|count|list|page|baseMapper|(insert|save)OrUpdate|(save|saveOrUpdate)(Batch)?"
    r"|(delete|remove|update|select|list)(Batch)?(By(Ids?|Map)|Ids)?"
    r"|(select|list|page)(Count|List|Maps|MapsPage|Objs|One|Page)"
    r"|get(ById|OptById|One|OneOpt|Map|Obj|BaseMapper|EntityClass|MapperClass)|(lambda|kt)?([qQ]uery|[uU]pdate)"
)


class MyBatisPlus(AnnotationModel):
    packages = ("com.baomidou.mybatisplus",)

    data = {r"com\.baomidou\.mybatisplus\.annotation": "TableName KeySequence"}
    data_takers = ".*"
    base_members = {BASES: INHERITED}

    def hooks(self) -> Hooks | None:
        from callsite.models.mybatis_plus.inherited import HOOKS

        return HOOKS


MODEL = MyBatisPlus()
