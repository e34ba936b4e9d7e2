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


def _repeated(pattern: str) -> str:
    """Returns `(?:pattern)*+`, in a form that the first releases of Python 3.11 match correctly too."""
    return rf"(?>(?:{pattern})*)"


def _quoted(quote: str, *, spans_lines: bool = False, holes: str = "") -> str:
    """Returns a pattern for a string with backslash escapes. `holes` matches code in it, which may hold quotes.

    One that is not closed ends with its line, so a stray quote misleads no further than that.
    """
    character = rf"[^{quote}\\]" if spans_lines else rf"[^{quote}\\\n]"
    plain = f"{holes}|{character}" if holes else f"{character}++"
    return quote + _repeated(plain + r"|\\.?") + f"{quote}?"


def _tripled(quote: str) -> str:
    content = _repeated(rf"[^{quote}\\]++|\\.?|{quote}(?!{quote * 2})")
    return rf"{quote * 3}{content}(?:{quote * 3}|\Z)"


def _braces(depth: int) -> str:
    inner = rf"[^{{}}]++|{_braces(depth - 1)}" if depth else "[^}]++"
    return r"\{" + _repeated(inner) + r"(?:\}|\Z)"


_BRACES = _braces(3)
_SLASHES = r"//[^\n]*+|" + _between(r"/\*", r"\*/")
_HASH = r"\#[^\n]*+"
_DOUBLE, _SINGLE = _quoted('"'), _quoted("'")
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
_REGEX = (
    r"(?:(?<=[(,=:!&|?\[~])|(?<=[(,=:!&|?~] )|(?<==> ))/(?:[^/\\\[\n]|\\[^\n]|\[(?:[^\]\\\n]|\\[^\n]){0,200}\]){1,500}/"
)
_SCRIPT_STRINGS = "|".join([_DOUBLE, _SINGLE, _quoted("`", spans_lines=True, holes=rf"\${_BRACES}"), _REGEX])
_PLAIN_TEXT = _repeated(r"&\w++;|[^<>{}=;]")
_ELEMENT_TEXT = "|".join(
    [
        rf"(?<=[^=\s-])>(?![(\[.,>]){_PLAIN_TEXT}(?=</|<[A-Za-z]|\{{|\Z)",
        rf"(?<=\s)>\n{_PLAIN_TEXT}(?=<|\{{|\Z)",
        rf"\}}{_PLAIN_TEXT}(?=</|\Z)",
    ]
)
_SCRIPT_WORDS = (
    "abstract accessor any as asserts async bigint boolean declare from get global infer is keyof module namespace "
    "never number object of out override readonly satisfies set string symbol type undefined unique unknown using"
)
_AROUND_SCRIPTS = _between(r"(?:\A|</script)", r"<script\b[^>]{0,500}+>")


class Lexicon:
    """The patterns of one language. A token that can span lines must also match when the text ends inside it."""

    def __init__(self, starts: str, comment: str, string: str, markup: str = "(?!)", soft: str = "") -> None:
        """`starts` has the characters that a comment, a string or markup can start with."""
        self.soft_keywords = soft.split()
        """The words that are keywords in some places and names in others. One that takes a `(` is listed with it."""
        self._token = rf"(?P<{MARKUP}>{markup})|(?P<{COMMENT}>{comment})|(?P<{STRING}>{string})|[^{starts}]++|."

    def tokens(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Yields the sort, the start and the end of each comment, string, piece of markup and stretch of code."""
        for found in _compiled(self._token)[0].finditer(text):
            yield found.lastgroup or CODE, found.start(), found.end()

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
    return re.compile(token, re.DOTALL), re.compile(_repeated(rf"(?>{token})(?=.)"), re.DOTALL)


_C_STRINGS = (_between(r'(?<=R)"(?P<tag>\w{0,16})\(', r'\)(?P=tag)"'), _DOUBLE, _CHARACTER)
_C = Lexicon("/\"'#", _SLASHES + r"|\#[ ]*+(?:error|warning)[^\n]*+", "|".join(_C_STRINGS), soft="final override")
_PYTHON = Lexicon("#\"'", _HASH, "|".join([_tripled('"'), _tripled("'"), _DOUBLE, _SINGLE]), soft="match case type _")
_SCRIPT = Lexicon("/\"'`>}", _SLASHES, _SCRIPT_STRINGS, _ELEMENT_TEXT, _SCRIPT_WORDS)
_COMPONENT = Lexicon("/\"'`<", _SLASHES, _SCRIPT_STRINGS, _AROUND_SCRIPTS, _SCRIPT_WORDS)
_RUBY_STRINGS = (
    _between(r"<<[~-]?[\"']?(?P<tag>[A-Z_]++)", r"\n[ \t]*+(?P=tag)\b"),
    _quoted('"', holes=rf"\#{_BRACES}"),
    _SINGLE,
    r"(?<![\w)\]])%[qQwWiIr]?(?:\([^)]*+\)?|\[[^\]]*+\]?|" + _BRACES + ")",
    r"(?<![:\w]):[A-Za-z_]\w*+[?!]?",
    _REGEX,
)
_RUST_STRINGS = (_between(r'(?<=r)(?<!\w\wr)(?P<tag>\#*+)"', '"(?P=tag)'), _quoted('"', spans_lines=True), _CHARACTER)
_PHP_STRINGS = (
    _between(r"<<<[ ]?[\"']?(?P<tag>\w++)", r"\n[ \t]*+(?P=tag)\b"),
    _quoted('"', spans_lines=True),
    _quoted("'", spans_lines=True),
)
_RUST_WORDS = "bool char f32 f64 i8 i16 i32 i64 i128 isize macro_rules str u8 u16 u32 u64 u128 union usize"
_JAVA_WORDS = "exports module open opens permits provides record requires sealed to uses var when with yield"
_KOTLIN_WORDS = (
    "abstract actual annotation by catch companion const constructor( crossinline data enum expect external field file "
    "final finally get get( import infix init inline inner internal it lateinit noinline open operator out override "
    "private protected public reified sealed set set( suspend tailrec value vararg where"
)
_CSHARP_WORDS = (
    "add and async await by dynamic file from get global group init into join let not on or orderby partial record "
    "remove required scoped select set value var when where with yield"
)

LEXICONS = {
    "python": _PYTHON,
    "typescript": _SCRIPT,
    "javascript": _SCRIPT,
    "vue": _COMPONENT,
    "svelte": _COMPONENT,
    "go": Lexicon("/\"'`", _SLASHES, "|".join([_between("`", "`"), _DOUBLE, _CHARACTER])),
    "java": Lexicon("/\"'", _SLASHES, "|".join([_tripled('"'), _DOUBLE, _CHARACTER]), soft=_JAVA_WORDS),
    "kotlin": Lexicon("/\"'", _SLASHES, "|".join([_between('"""', '"{3,}'), _DOUBLE, _CHARACTER]), soft=_KOTLIN_WORDS),
    "rust": Lexicon("/\"'#", _SLASHES, "|".join(_RUST_STRINGS), soft=_RUST_WORDS),
    "protobuf": Lexicon("/\"'", _SLASHES, "|".join([_DOUBLE, r"'(?:[^'\\\n]|\\.)*+'"])),
    "c": _C,
    "cpp": _C,
    "csharp": Lexicon(
        "/\"'#",
        _SLASHES + r"|\#(?:region|endregion|pragma)[^\n]*+",
        "|".join(
            [_between('"""', '"{3,}'), r'(?:(?<=@)|(?<=@\$))"' + _repeated('[^"]++|""') + '"?', _DOUBLE, _CHARACTER]
        ),
        soft=_CSHARP_WORDS,
    ),
    "ruby": Lexicon(
        "#\"'<%:/=\n", _HASH + "|" + _between(r"(?<![^\n])=begin", r"\n=end"), "|".join(_RUBY_STRINGS), r"\n__END__\n.*"
    ),
    "php": Lexicon(
        "/#\"'<?", _SLASHES + r"|\#(?!\[)[^\n]*+", "|".join(_PHP_STRINGS), _between(r"(?:\A|\?>)", r"<\?(?:php|=)?")
    ),
}
