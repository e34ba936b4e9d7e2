"""Patterns for the names of Django's classes, each of which can be imported from several modules."""

MODEL_CLASS = r"django\.db\.models(\.base)?\.Model"
MANAGER_CLASS = r"django\.db\.models(\.manager)?\.(Base)?Manager"
QUERYSET_CLASS = r"django\.db\.models(\.query)?\.QuerySet"
