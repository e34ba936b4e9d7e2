"""The types that JSDoc comments define and import. They stand apart from any statement, and belong to the module."""

from __future__ import annotations

import re

from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import NOTHING, Defined, class_name_in
from callsite.languages.typescript.comments import Comments, Tag
from callsite.languages.typescript.imports import import_statement
from callsite.languages.typescript.jsdoc import add_templates, tag_type, tagged
from callsite.languages.typescript.lowering import Lowering

_DEFINING = re.compile(rb"@(?:typedef|callback|import)\b")


def lower_typedefs(b: Lowering, comments: Comments) -> None:
    end = 0
    for match in _DEFINING.finditer(b.source):
        start = b.source.rfind(b"/**", end, match.start()) if match.start() >= end else -1
        if start < 0 or (close := b.source.find(b"*/", start)) < match.start():
            continue
        end = close
        tags = comments.tags(start, end)
        templates = [tag for tag in tags if tag.word == "template"]
        heads = [at for at, tag in enumerate(tags) if tag.word in ("typedef", "callback", "import")]
        for at, following in zip(heads, [*heads[1:], len(tags)], strict=False):
            if tags[at].word != "import":
                _define(b, comments, tags[at], tags[at + 1 : following], templates)
            elif (statement := comments.import_node(tags[at], end)) is not None:
                import_statement(b, statement)


def _symbol(b: Lowering, comments: Comments, kind: str, tag: Tag) -> Definition | None:
    if not tag.name.replace("$", "_").isidentifier():
        return None
    token = comments.type_node(tag.name_at, tag.name_at + len(tag.name))
    signature = b.source[tag.start : tag.name_at].decode("utf-8", "replace") + tag.name
    made = b.define(kind, tag.name, token, signature=" ".join(signature.split()))
    b.add_member(b.owner, made)
    return made


def _define(b: Lowering, comments: Comments, head: Tag, rest: list[Tag], templates: list[Tag]) -> None:
    properties = [tag for tag in rest if tag.word == "property"]
    written = b.source[head.braces.start : head.braces.end] if head.braces else b""
    if re.fullmatch(rb"import\([^()]*\)\." + re.escape(head.name.encode()), written) and not templates:
        alias = b.define(Kind.ALIAS, head.name, flags=Flag.EXPORTED)
        alias.target = class_name_in(tag_type(b, head) or NOTHING)
        b.add_member(b.module, alias)
        return
    made = _symbol(b, comments, Kind.INTERFACE if properties else Kind.TYPE, head)
    if made is None:
        return
    made.flags |= Flag.EXPORTED
    b.enter(made)
    add_templates(b, templates)
    if head.word == "callback":
        made.target = Defined(_callback(b, rest).index)
    elif not properties:
        made.target = tag_type(b, head)
    for tag in properties:
        if (field := _symbol(b, comments, Kind.FIELD, tag)) is not None:
            field.type = tag_type(b, tag)
    b.leave()


def _callback(b: Lowering, tags: list[Tag]) -> Definition:
    function = b.define(Kind.FUNCTION, "<type>", flags=Flag.DECLARATION)
    b.enter(function)
    for tag in tags:
        if tag.word == "param" and "." not in tag.name:
            b.add_parameter(
                Parameter(tag.name, Passing.POSITION, tag_type(b, tag), NOTHING if tag.is_optional else None)
            )
    function.type = tag_type(b, tagged(tags, "returns"))
    b.leave()
    return function
