"""Which files are templates, and which files of code may have to do with them. No parser is loaded to tell."""

from __future__ import annotations

import re

from callsite.schema.vocabulary import HOLE

LANGUAGE = "python"
JINJA_SUFFIXES = (".j2", ".jinja", ".jinja2")
_OWN_SUFFIXES = (".html", ".htm", ".djhtml", *JINJA_SUFFIXES)
_SUFFIXES = (*_OWN_SUFFIXES, ".txt", ".xml", ".json", ".md", ".svg", ".ics", ".vcf", ".csv", ".tex", ".eml", ".tpl")
_FOLDER = re.compile(r"(?:^|(?<=/))(?:[^/]*templates|template|jinja2)/")
PATHS = rf"(?s).*(?:{_FOLDER.pattern}.*(?<!\.py)|{'|'.join(map(re.escape, _OWN_SUFFIXES))})"
"""A pattern for the paths of the files that may be templates."""
_NAME = re.compile(rf"[\w./@{HOLE}-]+")
RENDERS = re.compile(r"(?i)render|template|tmpl")
"""What the name of a function that renders is likely to have in it."""
_MARKS = (
    r"emplate(?:_(?:name|filter|global|test)|Response|s\(|\(\s*f?[\"']|\w* = [\[(f]?[\"'])",
    r"_template\(",
    r"template(?:_\w+)?[=,:]\s*[\w\"'*]+[\s=,)/.:]",
    r"django(?:\.shortcuts|\.template|\.views| import template)",
    r"jinja",
    r"register\.(?:filter|tag|simple_|inclusion_)",
    r"\.(?:filters|globals|tests)(?:\[|\.update)",
    r"context_(?:processor|data)",
    r"render\w*\(\s*(?:request|f?[\"'])",
    r"\.(?:html?|j2|jinja2?)[\"']",
    r"\.(?:txt|xml|json|md)[\"'],\s*(?:\{|\*\*|ctx|context|(?!encoding|mode)\w+=)",
)
"""Patterns of which code that has to do with templates has one. Each starts with plain text, and so is quick."""


def may_be_template(path: str) -> bool:
    return path.endswith(_OWN_SUFFIXES) or _FOLDER.search(path) is not None


def is_template(path: str, text: str) -> bool:
    """Whether a document may be one. Only its renderers can tell which engine it is written for."""
    has_tags = "{%" in text or "{{" in text
    if _FOLDER.search(path):
        return has_tags or path.endswith(_SUFFIXES)
    return has_tags and path.endswith(_OWN_SUFFIXES)


def may_use_templates(path: str, text: str) -> bool:
    """Whether a Python file is worth the search for what it renders and registers."""
    return path.endswith(".py") and ("context_processors" in path or any(re.search(mark, text) for mark in _MARKS))


def may_be_name(text: str) -> bool:
    """Whether a string can name a template. `HOLE` stands for each part that is computed."""
    return _NAME.fullmatch(text) is not None and text.strip(f"{HOLE}./") != ""


def looks_like_name(text: str) -> bool:
    return text.endswith(_SUFFIXES) and may_be_name(text)


def has_own_suffix(text: str) -> bool:
    return text.endswith(_OWN_SUFFIXES)


def names_of(path: str) -> list[str]:
    """Returns the names by which a loader finds a file in the usual folders of templates."""
    return [path[folder.end() :] for folder in _FOLDER.finditer(path)]


def file_name(name: str) -> str:
    return name.rpartition("/")[2]
