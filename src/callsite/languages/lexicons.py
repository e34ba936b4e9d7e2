"""Where each language's comments, strings and markup are, told without a parser, which a query must not load.

A lexicon only sorts the words that are no site and no definition, so it never decides what code means.
"""

from __future__ import annotations

import re
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

CODE, COMMENT, STRING, MARKUP = "code", "comment", "string", "markup"


def _between(opening: str, closing: str) -> str:
    return rf"{opening}.*?(?:{closing}|\Z)"


def _quoted(quote: str, *, spans_lines: bool = False, holes: str = "") -> str:
    """Returns a pattern for a string with backslash escapes. `holes` matches code in it, which may hold quotes."""
    if spans_lines:
        plain = rf"{holes}|[^{quote}\\]" if holes else rf"[^{quote}\\]++"
        return rf"{quote}(?:{plain}|\\.)*+(?:{quote}|\Z)"
    return rf"{quote}(?:[^{quote}\\\n]++|\\(?:.|\Z))*+(?:{quote}|\Z)"


def _tripled(quote: str) -> str:
    return rf"{quote * 3}(?:[^{quote}\\]++|\\.|{quote}(?!{quote * 2}))*+(?:{quote * 3}|\Z)"


_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+(?:\}|\Z)"
_SLASHES = r"//[^\n]*+|" + _between(r"/\*", r"\*/")
_HASH = r"\#[^\n]*+"
_DOUBLE, _SINGLE = _quoted('"'), _quoted("'")
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
_REGEX = r"(?:(?<=[(,=:!&|?\[~])|(?<=[(,=:!&|?~] ))/(?:[^/\\\[\n]|\\[^\n]|\[(?:[^\]\\\n]|\\[^\n]){0,200}+\]){1,500}+/"
_SCRIPT_STRINGS = "|".join([_DOUBLE, _SINGLE, _quoted("`", spans_lines=True, holes=rf"\${_BRACES}"), _REGEX])
_ELEMENT_TEXT = (
    r"(?<=[^=\s-])>(?![(\[.,>])[^<>{}=;]*+(?=</|<[A-Za-z]|\{)|(?<=\s)>\n[^<>{}=;]*+(?=<|\{)|\}[^<>{}=;]*+(?=</)"
)
_AROUND_SCRIPTS = _between(r"(?:\A|</script)", r"<script\b[^>]*+>")


class Lexicon:
    """The patterns of one language. A token that can span lines must also match when the text ends inside it."""

    def __init__(self, starts: str, comment: str, string: str, markup: str = "(?!)") -> None:
        """`starts` has the characters that a comment, a string or markup can start with."""
        self._token = rf"(?P<{MARKUP}>{markup})|(?P<{COMMENT}>{comment})|(?P<{STRING}>{string})|[^{starts}]++|."

    def tokens_at(self, text: str, offsets: Iterable[int]) -> Iterator[tuple[str, int, int]]:
        """Yields the sort, the start and the end of the token at each of these offsets, which must be sorted."""
        token, whole_tokens = _compiled(self._token)
        sort, start, end = CODE, 0, 0
        for offset in offsets:
            # The lines before the offset's own are passed over in one call, with no object made for their tokens.
            if offset >= end and (passed := whole_tokens.match(text, end, max(end, text.rfind("\n", end, offset)))):
                end = passed.end()
            while offset >= end and (found := token.match(text, end)):
                sort, start, end = found.lastgroup or CODE, end, found.end()
            yield sort, start, end


@cache
def _compiled(token: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(token, re.DOTALL), re.compile(rf"(?:(?>{token})(?=.))*+", re.DOTALL)


_C = Lexicon("/\"'", _SLASHES, "|".join([_between(r'(?<=R)"(?P<tag>\w{0,16})\(', r'\)(?P=tag)"'), _DOUBLE, _CHARACTER]))
_PYTHON = Lexicon("#\"'", _HASH, "|".join([_tripled('"'), _tripled("'"), _DOUBLE, _SINGLE]))
_SCRIPT = Lexicon("/\"'`>}", _SLASHES, _SCRIPT_STRINGS, _ELEMENT_TEXT)
_COMPONENT = Lexicon("/\"'`<", _SLASHES, _SCRIPT_STRINGS, _AROUND_SCRIPTS)
_RUBY_STRINGS = (
    _between(r"<<[~-]?[\"']?(?P<tag>[A-Z_]++)", r"\n[ \t]*+(?P=tag)\b"),
    _quoted('"', spans_lines=True, holes=rf"\#{_BRACES}"),
    _quoted("'", spans_lines=True),
    r"(?<![\w)\]])%[qQwWiIr]?(?:\([^)]*+\)?|\[[^\]]*+\]?|" + _BRACES + ")",
    r"(?<![:\w]):[A-Za-z_]\w*+[?!]?",
    _REGEX,
)
_PHP_STRINGS = (
    _between(r"<<<[ ]?[\"']?(?P<tag>\w++)", r"\n[ \t]*+(?P=tag)\b"),
    _quoted('"', spans_lines=True),
    _quoted("'", spans_lines=True),
)

LEXICONS = {
    "python": _PYTHON,
    "notebook": _PYTHON,
    "typescript": _SCRIPT,
    "javascript": _SCRIPT,
    "vue": _COMPONENT,
    "svelte": _COMPONENT,
    "go": Lexicon("/\"'`", _SLASHES, "|".join([_between("`", "`"), _DOUBLE, _CHARACTER])),
    "java": Lexicon("/\"'", _SLASHES, "|".join([_tripled('"'), _DOUBLE, _CHARACTER])),
    "kotlin": Lexicon("/\"'", _SLASHES, "|".join([_between('"""', '"{3,}'), _DOUBLE, _CHARACTER])),
    "rust": Lexicon(
        "/\"'#",
        _SLASHES,
        "|".join(
            [_between(r'(?<=r)(?<!\w\wr)(?P<tag>\#*+)"', '"(?P=tag)'), _quoted('"', spans_lines=True), _CHARACTER]
        ),
    ),
    "c": _C,
    "cpp": _C,
    "csharp": Lexicon(
        "/\"'#",
        _SLASHES + r"|\#(?:region|endregion|pragma)[^\n]*+",
        "|".join([_between('"""', '"{3,}'), r'(?:(?<=@)|(?<=@\$))"(?:[^"]++|"")*+"?', _DOUBLE, _CHARACTER]),
    ),
    "ruby": Lexicon("#\"'<%:/=", _HASH + "|" + _between(r"(?<![^\n])=begin", r"\n=end"), "|".join(_RUBY_STRINGS)),
    "php": Lexicon(
        "/#\"'<?", _SLASHES + r"|\#(?!\[)[^\n]*+", "|".join(_PHP_STRINGS), _between(r"(?:\A|\?>)", r"<\?(?:php|=)?")
    ),
}
