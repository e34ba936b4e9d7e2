"""Patterns for the names of the classes that a project derives its own from."""

VIEWS = r"rest_framework\.(views|generics|viewsets|mixins|authtoken\.views)\.[A-Z]\w*"
SERIALIZERS = r"rest_framework\.serializers\.\w*Serializer"
