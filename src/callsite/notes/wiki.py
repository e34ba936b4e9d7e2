"""The target of the `wiki` entry point, which installed metadata names."""

from callsite.features.notes.wiki import parse

__all__ = ["parse"]
