"""A file's code without its comments and its layout. Two texts with the same tokens are the same program."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from callsite.languages import lexicons
from callsite.languages.catalogue import conventions_of
from callsite.languages.conventions import Conventions

LINE_BREAK = "\n"
"""How the token for a line break that matters starts. The depth of the next line follows, where that matters too."""
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_CODE = re.compile(r"[\w$]+|[-+*/%&|^<>=!?:.~]+|\S")
_PLAIN_STRING = re.compile(r"""'[^'"\\]*'""")
_CONTINUING = re.compile(r"[)\]},{]|\??\.|&&|\|\||[?:|<]\Z|</|/?>")
_UNFINISHED = re.compile(r"[(\[{,;.]|[-+/%&|^=:]|[=!<>]=+|=>|->|&&|\|\||\?\?")


class Token(NamedTuple):
    text: str
    line: int
    sort: str = lexicons.CODE


def tokens_of(text: str, language: str) -> list[Token]:
    conventions = conventions_of(language)
    words = _words(text, lexicons.LEXICONS[language], conventions)
    return _without_last_commas(list(_with_line_breaks(text, words, conventions)), conventions)


def _words(text: str, lexicon: lexicons.Lexicon, conventions: Conventions) -> Iterator[tuple[str, str, int, int]]:
    """Yields the sort, the text, the start and the end of all that is neither white space nor a mere comment."""
    for sort, start, end in _stretches(text, lexicon):
        written = text[start:end]
        if sort == lexicons.CODE:
            yield from ((sort, found[0], *found.span()) for found in _CODE.finditer(text, start, end))
        elif sort == lexicons.STRING:
            is_respelled = conventions.quotes_are_alike and _PLAIN_STRING.fullmatch(written)
            yield sort, f'"{written[1:-1]}"' if is_respelled else written, start, end
        elif sort == lexicons.MARKUP:
            yield from _markup(written, start)
        # After these marks, what looks like a comment may be the rest of a URL or of a regular expression.
        elif text[start - 1 : start] in ("\\", ":", "[") or re.search(conventions.directive_comment, written):
            yield sort, written, start, end


def _stretches(text: str, lexicon: lexicons.Lexicon) -> list[tuple[str, int, int]]:
    """Joins the pieces of code that touch, and the comments that have only a line break between them."""
    found: list[tuple[str, int, int]] = []
    for sort, start, end in lexicon.tokens(text):
        if sort == lexicons.COMMENT and len(found) > 1 and found[-2][0] == sort:
            gap = text[found[-1][1] : start]
            if gap.isspace() and gap.count("\n") == 1:
                found.pop()
        if found and found[-1][0] == sort and sort in (lexicons.CODE, lexicons.COMMENT):
            start = found.pop()[1]
        found.append((sort, start, end))
    return found


def _markup(written: str, start: int) -> Iterator[tuple[str, str, int, int]]:
    """Markup is compared line by line, without indentation. The mark that ends a tag or a hole is code."""
    skipped = 1 if written.startswith((">", "}")) else 0
    if skipped:
        yield lexicons.CODE, written[0], start, start + 1
    for found in re.finditer(r"(?<![^\n])[ \t]*+(?=\n|\Z)|[^\n]+", written[skipped:]):
        line = found[0].lstrip() if found.start() else found[0]
        if line:
            yield lexicons.MARKUP, line, start + skipped + found.start(), start + skipped + found.end()


def _with_line_breaks(
    text: str, words: Iterator[tuple[str, str, int, int]], conventions: Conventions
) -> Iterator[Token]:
    line, position, last_end, last = 1, 0, 0, Token(";", 1)
    brackets: list[str] = []
    indents, in_directive = [0], False
    for sort, word, start, end in words:
        line += text.count("\n", position, start)
        position = start
        if word == "\\" and text[end : end + 1] == "\n":
            last_end = end + 1
            continue
        is_on_new_line = text.find("\n", last_end, start) >= 0
        if conventions.indentation_matters:
            if (is_on_new_line or not last_end) and not brackets:
                depth = _depth(indents, start - text.rfind("\n", 0, start) - 1)
                yield Token(f"{LINE_BREAK}{depth}", line)
        elif is_on_new_line and (in_directive or _ends_statement(last, word, brackets, conventions)):
            yield Token(LINE_BREAK, last.line)
        if is_on_new_line or not last_end:
            in_directive = word == conventions.preprocessor_mark
        elif in_directive and word == "(" and start > last_end:
            word = " ("  # `#define A (x)` has no parameter
        if sort == lexicons.CODE and word.lstrip() in _OPENING:
            brackets.append(word)
        elif sort == lexicons.CODE and word in _CLOSING and brackets:
            brackets.pop()
        last, last_end = Token(word, line, sort), end
        yield last


def _depth(indents: list[int], width: int) -> str:
    """Returns how many blocks a line of this indentation is in, with a mark if it lines up with none of them."""
    if width > indents[-1]:
        indents.append(width)
    while width < indents[-1]:
        indents.pop()
    return f"{len(indents)}{'' if width == indents[-1] else '?'}"


def _ends_statement(last: Token, following: str, brackets: list[str], conventions: Conventions) -> bool:
    if not conventions.line_ends_statement or (brackets and brackets[-1] != "{" and last.text != "end"):
        return False
    if last.text == "return":
        return following != "}"
    return not (_UNFINISHED.fullmatch(last.text) or _CONTINUING.match(following))


def _without_last_commas(tokens: list[Token], conventions: Conventions) -> list[Token]:
    """Drops the comma that a formatter puts after a last item. One that makes a tuple of a single item stays."""
    keywords = conventions.keywords.split()
    kept: list[Token] = []
    are_lists: list[bool] = []
    for token in tokens:
        last = kept[-1].text if kept else ""
        if token.text in _OPENING:
            follows_value = last in _CLOSING or (last.isidentifier() and last not in keywords)
            are_lists.append(token.text == "{" or follows_value == (token.text == "(") or last == "import")
        elif token.text in _CLOSING and are_lists:
            if are_lists.pop() and last == "," and kept[-2].text not in (",", *_OPENING):
                kept.pop()
        elif last == "," and are_lists:
            are_lists[-1] = True
        kept.append(token)
    return kept
