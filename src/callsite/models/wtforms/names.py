"""Patterns for the names of WTForms, as they are resolved."""

FORM = r"wtforms(\.form)?\.Form|flask_wtf(\.form)?\.(Flask)?Form"
FIELD = r"wtforms(\.fields(\.\w+)?)?\.\w*(Field|FieldList)"
