"""What `application.properties` and `application.yml` say, for the default profile."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from callsite.resolve.units import Unit, World

_FILES = [f"{folder}application.{suffix}" for folder in ("config/", "") for suffix in ("properties", "yml", "yaml")]
"""An earlier one overrides a later one."""
_PATH_SETTINGS = (
    "server.servlet.context-path",
    "server.context-path",
    "spring.webflux.base-path",
    "spring.mvc.servlet.path",
)
_PROFILE_SETTINGS = ("spring.config.activate.on-profile", "spring.profiles")
_WITH_DEFAULT = re.compile(r"\$\{[^:}]*:([^}]*)\}")


def context_path(w: World, unit: Unit) -> str:
    """Returns what precedes the path of every route, by the settings of the module that holds a file."""
    module, is_in_module, _ = f"/{unit.path}".replace("/src/test/", "/src/main/").rpartition("/src/main/")
    texts = [(name, w.text(f"{module}/src/main/resources/{name}"[1:])) for name in _FILES if is_in_module]
    settings = [_settings(text, name.endswith(".properties")) for name, text in texts if text]
    parts = [next((each[key] for each in settings if key in each), "") for key in map(_relaxed, _PATH_SETTINGS)]
    return "/".join(filter(None, (_WITH_DEFAULT.sub(r"\1", part).strip("/") for part in parts)))


def _relaxed(key: str) -> str:
    """Spring takes `context-path`, `context_path` and `contextPath` for one name."""
    return re.sub("[-_]", "", key).lower()


@lru_cache(64)
def _settings(text: str, is_properties: bool) -> dict[str, str]:
    found: dict[str, str] = {}
    for document in _in_properties(text) if is_properties else _in_yaml(text):
        settings = {_relaxed(key): value for key, value in document}
        if not any(_relaxed(key) in settings for key in _PROFILE_SETTINGS):
            found |= settings
    return found


def _in_properties(text: str) -> list[list[tuple[str, str]]]:
    documents = re.split(r"(?m)^[#!]---\s*$", text)
    return [re.findall(r"(?m)^[ \t]*([\w.-]+)[ \t]*[=: ][ \t]*(\S*)", each) for each in documents]


def _in_yaml(text: str) -> list[list[tuple[str, str]]]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    # A build fills in `@version@`, which is no valid YAML until then.
    filled = re.sub(r"(?<=\s)@[\w.-]+@", "filled", text)
    try:
        return [list(_flattened(each, "", set())) for each in YAML(typ="base", pure=True).load_all(filled)]
    except (YAMLError, RecursionError):
        return []


def _flattened(value: object, key: str, seen: set[int]) -> Iterator[tuple[str, str]]:
    """A mapping that aliases repeat is read once, so that the cost follows the text's size."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict) and id(value) not in seen:
        seen.add(id(value))
        for name, inner in value.items():
            yield from _flattened(inner, f"{key}.{name}".lstrip("."), seen)
