"""`callsite.toml`, and the user's own settings. Each feature reads its own section, in its own module."""

from __future__ import annotations

import os
import sys

from callsite.schema.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any, TypeVar

    T = TypeVar("T")

SETTINGS_FILE = "callsite.toml"
MAX_SETTINGS_BYTES = 256 * 2**10
MAX_DOTS_ON_A_LINE = 500
"""A dotted key costs `tomllib` the square of its length."""
FORMAT_VERSION = 1


class Section:
    """One table of a settings file. Each getter refuses a value of the wrong type, naming the file and the key."""

    def __init__(self, values: dict[str, Any], file: str, name: str = "") -> None:
        self.values = values
        self._file = file
        self._prefix = f"{name}." if name else ""

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def __repr__(self) -> str:
        """Shows the values, so that a stratum can use it in its `inputs`."""
        return repr(self.values)

    def invalid(self, key: str, problem: str) -> Refusal:
        return Refusal("invalid_settings", f"{self._file}: {self._prefix}{key} {problem}")

    def only(self, *keys: str) -> Section:
        """Refuses any other key, so that a slip of the pen is not silently ignored."""
        for key in self.values:
            if key not in keys:
                raise self.invalid(key, f"is not a setting. The settings here are: {', '.join(keys)}")
        return self

    def flag(self, key: str, default: bool) -> bool:
        return self._get(key, default, (bool,), "true or false")

    def number(self, key: str, default: float) -> float:
        value = self._get(key, default, (int, float), "a number")
        if not 0 <= value <= sys.maxsize:
            raise self.invalid(key, "must be a finite number, and not negative")
        return value

    def text(self, key: str, default: str, choices: Sequence[str] = ()) -> str:
        value = self._get(key, default, (str,), "a string")
        self._check_choices(key, [value], choices)
        return value

    def texts(self, key: str, default: Sequence[str] = (), choices: Sequence[str] = ()) -> list[str]:
        """A list of strings. One string stands for a list of one."""
        value = self._get(key, default, (list, str), "a list of strings")
        values = [value] if isinstance(value, str) else list(value)
        if not all(isinstance(item, str) for item in values):
            raise self.invalid(key, "must be a list of strings")
        self._check_choices(key, values, choices)
        return values

    def inner_path(self, key: str, default: str) -> str:
        """A path from the root that does not spell a way out of it. The root itself is the empty path."""
        written = self.text(key, default).replace("\\", "/")
        parts = [part for part in written.split("/") if part not in ("", ".")]
        if written.startswith(("/", "~")) or ".." in parts or ":" in written or "\0" in written:
            raise self.invalid(key, "must be a relative path inside the root")
        return "/".join(parts)

    def table(self, key: str) -> Section:
        empty: dict[str, Any] = {}
        return Section(self._get(key, empty, (dict,), "a table"), self._file, self._prefix + key)

    def tables(self, key: str) -> list[Section]:
        empty: list[Any] = []
        items = self._get(key, empty, (list,), "a list of tables")
        if not all(isinstance(item, dict) for item in items):
            raise self.invalid(key, "must be a list of tables")
        return [Section(item, self._file, f"{self._prefix}{key}[{number}]") for number, item in enumerate(items)]

    def _get(self, key: str, default: T, types: tuple[type, ...], wanted: str) -> T:
        value: T = self.values.get(key, default)
        if key in self.values and type(value) not in types:
            raise self.invalid(key, f"must be {wanted}")
        return value

    def _check_choices(self, key: str, values: list[str], choices: Sequence[str]) -> None:
        for value in values:
            if choices and value not in choices:
                raise self.invalid(key, f"cannot be {value!r}. Choose from: {', '.join(choices)}")


class Settings:
    """The two settings files, as they are now."""

    def __init__(self, root: str) -> None:
        self.repository = load_section(os.path.join(root, SETTINGS_FILE), SETTINGS_FILE)
        """The repository's untrusted settings, which start no program, reach no address and name no outside path."""
        user_file = os.path.join(user_folder("XDG_CONFIG_HOME", "APPDATA", ".config"), "config.toml")
        self.user = load_section(os.path.realpath(user_file), user_file)
        """The user's own settings, which are trusted."""

    def section(self, name: str) -> Section:
        """A table of `callsite.toml`, which is empty if the file or the table is not there."""
        return self.repository.table(name)


def user_folder(variable: str, windows_variable: str, under_home: str) -> str:
    """Our folder among the user's settings or caches."""
    base = os.environ.get(variable) or (os.name == "nt" and os.environ.get(windows_variable))
    return os.path.join(base or os.path.expanduser(f"~/{under_home}"), "callsite")


def load_section(location: str, shown: str) -> Section:
    if not os.path.lexists(location):
        return Section({}, shown)
    import tomllib

    from callsite.workspace.text import Unreadable, decode, read_bytes

    try:
        data = read_bytes(location)
        if len(data) > MAX_SETTINGS_BYTES:
            raise Unreadable(f"larger than {MAX_SETTINGS_BYTES // 2**10} KiB")
        text = decode(data).text
        if any(line.count(".") > MAX_DOTS_ON_A_LINE for line in text.split("\n")):
            raise Unreadable(f"a line has more than {MAX_DOTS_ON_A_LINE} dots. Break a long list into lines.")
        settings = Section(tomllib.loads(text), shown)
    except (Unreadable, ValueError) as error:
        raise Refusal("invalid_settings", f"{shown}: {error}") from None
    except RecursionError:
        raise Refusal("invalid_settings", f"{shown}: nested too deeply") from None
    if settings.number("version", FORMAT_VERSION) > FORMAT_VERSION:
        raise Refusal("newer_format", f"{shown} was written for a newer callsite. Upgrade callsite.")
    return settings
