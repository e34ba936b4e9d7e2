"""What an occurrence of a name can be."""

from __future__ import annotations

from enum import StrEnum


class OccurrenceKind(StrEnum):
    """The kinds of text come in the order in which they suggest a use."""

    SITE = "site"
    DEFINITION = "definition"
    LOCAL = "local"
    """A local, a parameter, or another name that the file gives and that is no symbol, such as an import's alias."""
    KEY = "key"
    """A keyword argument, a key or an attribute. It may name a field that the resolver could not tie it to."""
    INERT = "inert"
    """One of the language's keywords, the label of a jump, or a part of a module's path."""
    COMMENT = "comment"
    """A comment or a docstring."""
    UNEXPLAINED = "unexplained"
    """A word of code that the lowering made nothing of, or code of a parsed language in a file that was skipped."""

    TEMPLATE = "template"
    """An expression in a template, or a placeholder in a string or in any other text."""
    NAME_STRING = "name_string"
    """A string that is the name, or a dotted path with the name in it."""
    SETTING = "setting"
    EXAMPLE = "example"
    """A line of a comment or a document that a tool runs or checks, such as one after `>>>`."""
    FOREIGN = "foreign"
    """Code in a language that has no parser, or in one of another family where it names nothing of the project."""
    STRING = "string"
    """A word in any other string."""
    DOCUMENT = "document"
    """Prose, the fixed text of a page, or data that a program wrote."""


TELLING_KINDS = (
    OccurrenceKind.TEMPLATE,
    OccurrenceKind.NAME_STRING,
    OccurrenceKind.SETTING,
    OccurrenceKind.EXAMPLE,
    OccurrenceKind.FOREIGN,
)
"""The text that a program may follow to a symbol."""
TEXT_KINDS = (*TELLING_KINDS, OccurrenceKind.STRING, OccurrenceKind.DOCUMENT)
