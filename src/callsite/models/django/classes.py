"""Patterns for the names of the classes that a project derives its own from."""

VIEWS = r"django\.(views\.(generic\.(\w+\.)?)?|contrib\.(auth|messages)\.(views|mixins)\.)[A-Z]\w*"
FORMS = r"django\.(forms\.(\w+\.)?|contrib\.auth\.forms\.)\w*Form(Set)?"
ADMINS = r"django\.contrib\.(auth\.)?admin\.(\w+\.)?(\w*Admin|\w+Inline|SimpleListFilter)"
