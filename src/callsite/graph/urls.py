"""The URL of a request, with holes: which part of it is a path of this project."""

from __future__ import annotations

import re

from callsite.schema.vocabulary import HOLE, NAME_END, NAME_START

_ABSOLUTE = re.compile(rf"(?:[a-zA-Z][-+.\w]*:|{HOLE}:?)?//([^/{NAME_START}]*)(.*)", re.S)
_OTHER_SCHEME = re.compile(r"[a-zA-Z][-+.a-zA-Z\d]*:(?!//|\d)")
_LOOPBACK = re.compile(r"(?:.*@)?(?:(?:.*\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|testserver)(?::.*)?", re.I)
_SERVICE = re.compile(r"[a-zA-Z][-\w]*(?:\.[-\w.]*(?:local|internal|svc))?(?::.*)?")
_NAMED = re.compile(rf"(?s).*?{NAME_START}(.*?){NAME_END}(.*)")


def path_of(url: str, *, is_any_host_ours: bool = False) -> str | None:
    """Returns a URL without its host, query and fragment, or None if it leads to another host or to no path.

    The path starts with a hole where what precedes it is not known.
    """
    if named := split_name(url):
        return f"{NAME_START}{named[0]}{NAME_END}{_without_query(named[1])}"
    path = re.sub(f"{HOLE}+", HOLE, _without_query(url.strip()))
    if absolute := _ABSOLUTE.fullmatch(path):
        host, path = absolute.groups()
        if host.startswith(HOLE) and not re.search("[a-zA-Z]", host):
            return HOLE + path
        if not (is_any_host_ours or _LOOPBACK.fullmatch(host.removesuffix(HOLE)) or names_a_service(url)):
            return None
        return path or (HOLE if host.endswith(HOLE) else "/")
    if not path or _OTHER_SCHEME.match(path):
        return None
    if path.startswith(("/", HOLE)):
        return path
    return f"{HOLE}/{re.sub(r'^([.]{1,2}/)+', '', path)}"  # it is relative to a page or a base that is not known


def names_a_service(url: str) -> bool:
    """Whether its host is a name on a private network, as in `http://orders:8000`. That may be this project, or not."""
    absolute = _ABSOLUTE.match(url)
    return bool(
        absolute and _SERVICE.fullmatch(absolute[1]) and not _LOOPBACK.fullmatch(absolute[1].removesuffix(HOLE))
    )


def _without_query(url: str) -> str:
    return re.split("[?#]", url, maxsplit=1)[0]


def split_name(url: str) -> tuple[str, str] | None:
    """Returns the name of the route that a URL starts from, and what follows that route's path."""
    found = _NAMED.fullmatch(url) if NAME_START in re.split("[?]", url, maxsplit=1)[0] else None
    return (found[1], found[2]) if found else None


def is_absolute(url: str) -> bool:
    return _ABSOLUTE.match(url) is not None or NAME_START in url.partition("?")[0]


def under_base(base: str, url: str) -> str:
    """Returns the URL that a client with a base URL requests."""
    if not base or is_absolute(url):
        return url
    return f"{base.rstrip('/')}/{url.lstrip('/')}" if url else base


def resolved_against(base: str, url: str) -> str:
    """Returns the URL that a link leads to from a page."""
    if is_absolute(url) or not base:
        return url
    base = _without_query(base)
    absolute = _ABSOLUTE.fullmatch(base)
    host = base[: absolute.start(2)] if absolute else ""
    if url.startswith(("/", HOLE)):
        return host + url
    if not url or url[0] in "?#":
        return base + url
    folder = base[len(host) :].rpartition("/")[0] if base != HOLE else HOLE
    return f"{host}{folder}/{url.removeprefix('./')}"


def is_unknown(path: str) -> bool:
    """Whether a path has holes and nothing else but slashes."""
    return HOLE in path and not path.strip(f"{HOLE}/")


def lacks_path(path: str) -> bool:
    """Whether a path is unknown, or ends in a hole that follows no slash and so may be a whole path."""
    return is_unknown(path) or (path.endswith(HOLE) and not path.endswith(f"/{HOLE}"))


def shown(text: str) -> str:
    """Writes a request's `detail` for a reader."""
    return text.replace(HOLE, "{?}")
