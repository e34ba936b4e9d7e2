"""The model of MyBatis."""

from __future__ import annotations

import re

from callsite.models.annotations import AnnotationModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks

LANGUAGE = "java"
"""That under which a mapper's XML is lowered."""


def is_mapper(path: str, text: str) -> bool:
    return path.endswith(".xml") and "<mapper" in text and re.search(r"<mapper\s+namespace\s*=", text) is not None


class MyBatis(AnnotationModel):
    packages = ("org.apache.ibatis", "org.mybatis")
    files = r".*\.xml"

    marks = {
        r"org\.apache\.ibatis\.annotations": (
            "Select Insert Update Delete Options Results ResultMap ResultType MapKey SelectKey ConstructorArgs "
            "CacheNamespace (Select|Insert|Update|Delete)Provider"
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
    data_takers = ".*"
    plain_takers = r".*\.(Select|Insert|Update|Delete)Provider"
    base_members = {
        r"org\.apache\.ibatis\.type\.(Base)?TypeHandler": (
            "set(NonNull)?Parameter|get(Nullable)?Result|setConfiguration|getRawType"
        ),
        r"org\.apache\.ibatis\.plugin\.Interceptor": "intercept|plugin|setProperties",
    }

    def hooks(self) -> Hooks | None:
        from callsite.models.mybatis.statements import HOOKS

        return HOOKS


MODEL = MyBatis()
