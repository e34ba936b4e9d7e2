"""Patterns for the names of SQLAlchemy's classes, each of which can be imported from several modules."""

PACKAGE = r"(sqlalchemy|flask_sqlalchemy|sqlmodel)(\.\w+)*"
DECLARATIVE_BASE = rf"{PACKAGE}\.(DeclarativeBase(NoMeta)?|MappedAsDataclass|AsyncAttrs|Model|declarative_base\(\))"
QUERY_CLASS = rf"{PACKAGE}\.(Base|Appender)?Query"
