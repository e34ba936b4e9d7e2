"""Plans what `setup` does to an agent's two files."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError

from callsite.schema.refusals import Refusal
from callsite.shells.setup.agents import Agent
from callsite.shells.setup.json_text import with_member, without_member
from callsite.workspace.destination import Destination
from callsite.workspace.rewrites import CannotHold, NoRoundTrip, with_text
from callsite.workspace.text import SourceText, Unreadable, decode, read_bytes

SERVER = "callsite"
BEGIN, END = "<!-- callsite:begin -->", "<!-- callsite:end -->"
ADVICE = f"""\
{BEGIN}
## Code graph

The `callsite` tools answer from the files as they are now. Ask them before you grep:

- In code that is new to you, start with `overview` or `search`, and read symbols with `show`.
- For who uses a symbol, ask `callers` or `refs`. Check the sites that they list as undecided; no others are left.
- Before a change, ask `impact`. After it, `impact` with `diff: "HEAD"` gives the calls that broke and the tests to run.

Grep is still the tool for a regular expression, a comment or a local variable.
{END}
"""


class Edit(NamedTuple):
    """A change to one of an agent's files. A text of None means that there is no file."""

    path: str
    file: Destination
    old: SourceText
    new: str
    data: bytes
    """The new text as it is saved."""
    is_link: bool

    def apply(self) -> None:
        if self.new or self.is_link:
            self.file.save(self.data)
            return
        self.file.remove()
        folder = self.file.location
        for _ in range(self.path.count("/")):
            if not os.listdir(folder := os.path.dirname(folder)):
                os.rmdir(folder)


def command() -> list[str]:
    """Returns the command that starts callsite.

    It is the bare name if that will be found, since the settings are often committed.
    """
    return [SERVER] if shutil.which(SERVER) else [sys.executable, "-P", "-m", SERVER]


def planned(root: str, agent: Agent, *, remove: bool) -> list[Edit]:
    program, *arguments = command()
    arguments += ["mcp", "--root", agent.root_variable] if agent.root_variable else ["mcp"]
    entry = {**({"type": "stdio"} if agent.names_type else {}), "command": program, "args": arguments}

    def settings(text: str) -> str:
        if agent.settings.endswith(".toml"):
            return _toml(text, agent.servers_key, None if remove else entry)
        keys = agent.servers_key, SERVER
        return without_member(text, keys) if remove else with_member(text, keys, entry)

    edits = [
        _edit(root, agent.settings, settings),
        _edit(root, agent.instructions, lambda text: _instructions(text, agent.front_matter, remove)),
    ]
    return [edit for edit in edits if edit.new != edit.old.text]


def _edit(root: str, path: str, change: Callable[[str], str]) -> Edit:
    # One agent's instructions are often a link to another's.
    file = Destination.through_links(root, path)
    is_link = file.location != os.path.normpath(os.path.join(root, path))
    try:
        old = decode(read_bytes(file.location) if os.path.lexists(file.location) else b"")
        new = change(old.text)
        return Edit(path, file, old, new, with_text(old, new), is_link)
    except (CannotHold, NoRoundTrip):
        raise Refusal("invalid_file", f"{path} cannot be edited in its encoding. Save it as UTF-8 first") from None
    except (Unreadable, ValueError, RecursionError, TOMLKitError) as error:
        raise Refusal("invalid_file", f"{path}: {error}. Mend it first. Nothing was changed") from None


def _toml(text: str, key: str, entry: dict[str, Any] | None) -> str:
    document: Any = tomlkit.parse(text)
    servers = document.get(key, {})
    if not isinstance(servers, dict):
        raise ValueError(f"{key} is not a table")
    if (SERVER in servers) == (entry is not None):
        return text
    if entry is None:
        return _without_table(text, key, document)
    appended = _after(text, tomlkit.dumps({key: {SERVER: entry}}))
    try:
        tomlkit.parse(appended)
    except TOMLKitError:  # the servers are an inline table, which nothing can be added to from outside
        servers[SERVER] = entry
        return tomlkit.dumps(document)
    return appended


def _without_table(text: str, key: str, document: Any) -> str:
    table = tomlkit.dumps({key: {SERVER: document[key][SERVER].unwrap()}})
    if table in text:  # tomlkit would take the comments after a table along with it
        return _without(text, text.index(table), text.index(table) + len(table))
    del document[key][SERVER]
    return tomlkit.dumps(document)


def _instructions(text: str, front_matter: str, remove: bool) -> str:
    ours = re.search(rf"{BEGIN}.*?{END}\n?", text, re.DOTALL)
    if text.count(BEGIN) != bool(ours) or text.count(END) != bool(ours):
        raise ValueError(f"expected one {BEGIN} and then one {END}")
    if not ours:
        return text if remove else _after(text or front_matter, ADVICE)
    if not remove:
        return text[: ours.start()] + ADVICE + text[ours.end() :]
    rest = _without(text, *ours.span())
    return "" if rest == front_matter else rest


def _after(text: str, part: str) -> str:
    """Appends the part to the text, with a blank line between them."""
    if not text:
        return part
    return text.removesuffix("\n") + "\n\n" + part


def _without(text: str, start: int, end: int) -> str:
    """Removes a part from the text, with the blank line before it."""
    if text.endswith("\n\n", 0, start):
        start -= 1
    return text[:start] + text[end:]
