"""The workspace file, which names the repositories."""

from __future__ import annotations

import os

from callsite.schema.refusals import Refusal
from callsite.workspace.settings import load_section

WORKSPACE_FILE = "callsite-workspace.toml"
MAX_REPOSITORIES = 2000
MAX_NAME_CHARS = 100


def workspace_file(given: str) -> str:
    """A folder stands for the workspace file in it."""
    return os.path.join(given, WORKSPACE_FILE) if os.path.isdir(given) else given


def members_of(given: str) -> dict[str, str]:
    """The root of each repository, by its name."""
    shown = workspace_file(given)
    if not os.path.isfile(shown):
        raise Refusal("not_found", f"there is no workspace file at {shown}")
    location = os.path.realpath(shown)
    file = load_section(location, shown).only("version", "repositories")
    table = file.table("repositories")
    if not 0 < len(table.values) <= MAX_REPOSITORIES:
        raise file.invalid("repositories", f'needs 1 to {MAX_REPOSITORIES} lines such as: flask = "../flask"')
    names: dict[str, str] = {}
    for name in table:
        written = os.path.expanduser(table.text(name, "").replace("\\", "/"))
        root = os.path.join(os.path.dirname(location), written)
        if not os.path.isdir(root):
            raise table.invalid(name, f"is not a folder: {root}")
        if (other := names.setdefault(os.path.realpath(root), check_name(name))) != name:
            raise table.invalid(name, f"is the same folder as {other}")
    return {name: root for root, name in names.items()}


def check_name(name: str) -> str:
    """A name stands first in paths, and before the `@` of a published commit."""
    if not (0 < len(name) <= MAX_NAME_CHARS and name.isprintable() and name.strip(".") and not {*name} & {*"/\\@#:"}):
        rule = f"1 to {MAX_NAME_CHARS} characters, and none of / \\ @ # :"
        raise Refusal("invalid_name", f'"{name}" cannot name a repository. A name has {rule}')
    return name
