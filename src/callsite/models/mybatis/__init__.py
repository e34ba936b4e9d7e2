"""The model of MyBatis."""

from __future__ import annotations

from callsite.models.annotations import AnnotationModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks


class MyBatis(AnnotationModel):
    packages = ("org.apache.ibatis", "org.mybatis")

    marks = {
        r"org\.apache\.ibatis\.annotations": (
            "Select Insert Update Delete Options Results ResultMap ResultType MapKey SelectKey ConstructorArgs "
            "CacheNamespace"
        ),
    }
    callbacks = {
        r"org\.apache\.ibatis\.type": "MappedTypes MappedJdbcTypes",
        r"org\.apache\.ibatis\.plugin": "Intercepts",
        r"org\.mybatis\.spring\.annotation": "MapperScans?",
    }
    components = {r"org\.apache\.ibatis\.annotations": "Mapper"}
    data = {r"org\.apache\.ibatis\.type": "Alias"}
    others = {r"org\.apache\.ibatis\.annotations": "Param"}
    data_takers = r"(?!.*Provider$).*"
    base_members = {
        r"org\.apache\.ibatis\.type\.(Base)?TypeHandler": (
            "set(NonNull)?Parameter|get(Nullable)?Result|setConfiguration|getRawType"
        ),
        r"org\.apache\.ibatis\.plugin\.Interceptor": "intercept|plugin|setProperties",
    }

    def hooks(self) -> Hooks | None:
        from callsite.models.mybatis.results import HOOKS

        return HOOKS


MODEL = MyBatis()
