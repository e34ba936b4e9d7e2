"""Lowers the types and type parameters that JSDoc tags give to declarations."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Expr
from callsite.languages.typescript.comments import Tag
from callsite.languages.typescript.lowering import Lowering


def tags_before(b: Lowering, node: Node) -> list[Tag]:
    """The tags that describe a declaration. A comment with `@typedef`, `@callback` or `@overload` describes none."""
    if b.comments is None or (found := b.comment_before(b.span(node))) is None:
        return []
    tags = b.comments.tags(*found)
    return [] if any(tag.word in ("typedef", "callback", "overload") for tag in tags) else tags


def tag_type(b: Lowering, tag: Tag | None) -> Expr | None:
    """The type that a tag gives. None if it gives none or `any`, so that inference goes on as without it."""
    if tag is None or tag.braces is None or b.comments is None:
        return None
    found = b.type_of(b.comments.type_node(*tag.braces))
    return None if found == ANYTHING else found


def tagged(tags: list[Tag], word: str) -> Tag | None:
    return next((tag for tag in tags if tag.word == word), None)


def commented_type(b: Lowering, node: Node) -> Expr | None:
    """The `@type` in front of a declaration or of an expression in parentheses."""
    return None if b.comments is None else tag_type(b, tagged(tags_before(b, node), "type"))


def add_templates(b: Lowering, tags: list[Tag]) -> None:
    for tag in tags:
        if tag.word == "template" and tag.name:
            b.add_type_parameter(tag.name).bound = tag_type(b, tag)
            for name in tag.more_names:
                b.add_type_parameter(name)
