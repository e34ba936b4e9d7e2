"""The model of SQLAlchemy, with Flask-SQLAlchemy and SQLModel."""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.sqlalchemy.classes import DECLARATIVE_BASE, PACKAGE, QUERY_CLASS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks

_QUERY_MEMBERS = (
    r"_.*|all|first|one|one_or_none|scalar|get|count|exists|delete|update|filter|filter_by|where|join|outerjoin|limit"
    r"|offset|slice|order_by|group_by|having|distinct|options|params|paginate|\w+_or_404|with_\w+|add_\w+|select_from"
    r"|subquery|cte|label|union(_all)?|yield_per|execution_options|from_statement|from_self|statement|session"
    r"|autoflush|correlate|enable_\w+|instances|merge_result|populate_existing|values?"
)


class SqlAlchemy(Model):
    packages = ("sqlalchemy", "flask_sqlalchemy", "sqlmodel")
    base_members = {
        DECLARATIVE_BASE: r"_.*|metadata|registry|type_annotation_map|query|query_class|awaitable_attrs",
        QUERY_CLASS: _QUERY_MEMBERS,
    }
    plain_bases = QUERY_CLASS
    stored_classes = ("DeclarativeBase", "DeclarativeBaseNoMeta", "declarative_base()", "Model", "SQLModel")
    plain_decorators = rf"{PACKAGE}\.(listens_for|validates|reconstructor|compiles)"
    inert_decorators = rf"{PACKAGE}\.hybrid_(property|method)"
    plain_takers = rf"{PACKAGE}(\(\))?\.(?!listen$)\w+"

    def hooks(self) -> Hooks:
        from callsite.models.sqlalchemy.hooks import SqlAlchemyHooks

        return SqlAlchemyHooks()


MODEL = SqlAlchemy()
