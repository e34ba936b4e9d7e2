"""The calls of standard libraries that put a string or a URL together, and what each does with its operands.

The operands of a method are its receiver and then its arguments.
"""

from enum import Enum, auto


class Making(Enum):
    SAME = auto()
    """It gives its first operand."""
    ESCAPED = auto()
    """It gives its first operand as one segment."""
    JOINED = auto()
    """It puts its operands end to end."""
    PATH = auto()
    """It puts one slash between its operands."""
    PRINTF = auto()
    """The others fill the first's `%s` and its like."""
    BRACES = auto()
    """The others fill the first's `{}`, `{0}` and `{name}`."""
    REPLACED = auto()
    """In the first, the third takes the place of the second."""
    RIGHT_STRIPPED = auto()
    LEFT_STRIPPED = auto()
    STRIPPED = auto()
    AFTER_BASE = auto()
    """The second is resolved against the first, as a browser resolves a link."""
    BEFORE_BASE = auto()
    """The first is resolved against the second."""
    SETTING = auto()
    """It reads a setting, for which the second is the default."""


def _table(names: dict[Making, str]) -> dict[str, Making]:
    return {name: making for making, listed in names.items() for name in listed.split()}


FUNCTIONS = _table(
    {
        Making.SAME: "builtins.str String encodeURI urllib.parse.quote httpx.URL yarl.URL net/url.Parse "
        "java.net.URI java.net.URI.create java.net.URL java.lang.String.valueOf",
        Making.ESCAPED: "encodeURIComponent urllib.parse.quote_plus net/url.PathEscape net/url.QueryEscape "
        "urlencode rawurlencode",
        Making.PATH: "os.path.join posixpath.join path.join path.posix.join path.Join net/url.JoinPath url-join",
        Making.PRINTF: "fmt.Sprintf java.lang.String.format sprintf util.format",
        Making.AFTER_BASE: "urllib.parse.urljoin url.resolve",
        Making.BEFORE_BASE: "URL url.URL",
        Making.RIGHT_STRIPPED: "strings.TrimRight strings.TrimSuffix rtrim",
        Making.LEFT_STRIPPED: "strings.TrimLeft strings.TrimPrefix ltrim",
        Making.SETTING: "os.getenv os.environ.get env",
    }
)
METHODS = _table(
    {
        Making.SAME: "toString String trim toUpperCase toLowerCase upper lower",
        Making.JOINED: "__add__ concat",
        Making.PRINTF: "__mod__ formatted",
        Making.BRACES: "format",
        Making.REPLACED: "replace replaceAll",
        Making.RIGHT_STRIPPED: "rstrip removesuffix",
        Making.LEFT_STRIPPED: "lstrip removeprefix",
        Making.STRIPPED: "strip",
    }
)
URL_MEMBERS = frozenset({"href", "pathname"})
"""The members of a URL object that give its text."""
CURRENT_PAGE = frozenset({"next/navigation.usePathname"})
"""The functions that give the path of the page which is being shown."""
FUNCTION_KEEPERS = frozenset({"react.useCallback", "functools.cache", "functools.lru_cache"})
"""The functions whose result is called as their first argument is."""
PREFIX_TEST = "startsWith"
"""The method that tests how a string starts, as a wrapper does to tell a whole URL from a path."""
