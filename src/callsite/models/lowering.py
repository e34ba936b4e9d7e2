"""Lowers a file: by its language, and then by the model that reads templates and the code that renders them."""

from __future__ import annotations

import re
from functools import partial

from callsite.facts.definitions import Definition, Kind
from callsite.facts.files import Body, FileFacts, Interface
from callsite.languages import catalogue
from callsite.models import mybatis, rails, react
from callsite.models.protobuf import files as protobuf
from callsite.models.templates import files as templates


def is_template(path: str, language: str | None, text: str) -> bool:
    """`language` is the file's own, which is None for a document."""
    return language is None and (mybatis.is_mapper(path, text) or templates.is_template(path, text))


def is_modelled(path: str, text: str) -> bool:
    """Whether a model reads a document."""
    return protobuf.is_schema(path) or is_template(path, None, text)


def code_language(path: str, language: str | None) -> str:
    """Returns the language under which a file that has code is lowered."""
    if protobuf.is_schema(path):
        return protobuf.LANGUAGE
    return language or catalogue.embedded_language(path) or templates.LANGUAGE


def lower(path: str, language: str | None, text: str) -> FileFacts:
    if language is None and mybatis.is_mapper(path, text):
        from callsite.models.mybatis.mapper_files import lower_mapper

        return lower_mapper(path, text)
    if protobuf.is_schema(path):
        from callsite.models.protobuf.schema_files import lower_schema

        return lower_schema(path, text)
    lowered_as = code_language(path, language)
    if language == templates.LANGUAGE and templates.may_use_templates(path, text):
        from callsite.models.templates.views import lower_views

        return catalogue.lower_code_of(lowered_as, lower_views, path, text)
    if lowered_as == rails.LANGUAGE:
        from callsite.models.rails.macros import lower_module

        return catalogue.lower_code_of(lowered_as, lower_module, path, text)
    if language in react.LANGUAGES:
        from callsite.models.react.lowering import lower_script

        return catalogue.lower_code_of(lowered_as, partial(lower_script, lowered_as), path, text)
    if not is_template(path, language, text):
        return catalogue.load(lowered_as).lower(path, text)
    from callsite.models.templates.markup import add_template

    if catalogue.has_embedded_code(path, text):
        facts = catalogue.load(lowered_as).lower(path, text)
    else:
        line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        module = Definition(0, 0, "", Kind.MODULE, "", members={})
        facts = FileFacts(Interface(path, templates.LANGUAGE, [module], [], {}), Body([], [], [], line_starts, None))
    add_template(facts, text)
    return facts


def language_of(symbol: Definition, file_language: str | None, facts: FileFacts) -> str:
    """Returns a symbol's language. A template's macro does not have that of the page's scripts."""
    if protobuf.is_schema(facts.interface.path):
        return protobuf.NAME
    return templates.LANGUAGE if file_language is None and symbol.kind == Kind.MACRO else facts.interface.language


def is_template_of(family: str, path: str, text: str) -> bool:
    """Whether a document is a template that can name the symbols of a family of languages."""
    if mybatis.is_mapper(path, text):
        return family == catalogue.family_of(mybatis.LANGUAGE)
    return family == catalogue.family_of(templates.LANGUAGE) and templates.is_template(path, text)
