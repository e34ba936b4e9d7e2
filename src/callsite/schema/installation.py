"""The command that adds an extra to this installation, whichever of pip, pipx and uv made it.

callsite is not on PyPI, so no command asks for it by its bare name: that would fetch whoever holds the name there.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import sys
import tomllib
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

_PROJECT = "callsite"


def advice(extra: str) -> str:
    """Says how to add an extra, as the end of a sentence: `run: COMMAND`."""
    try:
        installed = distribution(_PROJECT)
    except PackageNotFoundError:
        return _from_a_clone(_installer(None), extra)
    requirements = _requirements(installed, extra)
    if not requirements:
        return _from_a_clone(_installer(installed), extra)
    home = Path(sys.prefix)
    if (home / "pipx_metadata.json").exists():
        command = ["pipx", "inject", home.name, *requirements]
    else:
        command = _uv_tool_command(installed, extra) or [*_installer(installed), *requirements]
    return f"run: {_quoted(command)}"


def _from_a_clone(installer: list[str], extra: str) -> str:
    return f"go to a clone of callsite and run: {_quoted([*installer, f'.[{extra}]'])}"


def _installer(installed: Distribution | None) -> list[str]:
    """Returns the command that installs a package here.

    It names the interpreter, since the user's shell may have another environment active. uv's environments have no pip.
    """
    if installed and (installed.read_text("INSTALLER") or "").strip() == "uv":
        return ["uv", "pip", "install", "--python", sys.executable]
    return [sys.executable, "-m", "pip", "install"]


def _requirements(installed: Distribution, extra: str) -> list[str]:
    """The packages of an extra. The build has replaced each mention of another extra with that one's packages."""
    found = []
    for line in installed.requires or ():
        requirement, _, marker = line.partition(";")
        if extra in re.findall(r"extra == ['\"]([^'\"]+)", marker):
            found.append(requirement.strip())
    return found


def _uv_tool_command(installed: Distribution, extra: str) -> list[str] | None:
    """Returns `uv tool install` with the same source and the earlier extras, or None if that would lose something."""
    try:
        requested = tomllib.loads(Path(sys.prefix, "uv-receipt.toml").read_text("utf-8"))["tool"]["requirements"]
    except (OSError, ValueError, KeyError):
        return None
    source = _source(installed)
    if source is None or len(requested) != 1 or not isinstance(requested[0], dict):
        return None
    extras = {extra, *requested[0].get("extras", ())}
    if "surrealdb3" in extras and len(extras) > 1:
        return None  # it cannot be installed together with the extras that hold SurrealDB 2
    editable = ["--editable"] if "editable" in requested[0] else []
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return [
        "uv",
        "tool",
        "install",
        "--python",
        python,
        *editable,
        f"{_PROJECT}[{','.join(sorted(extras))}] @ {source}",
    ]


def _source(installed: Distribution) -> str | None:
    """The URL that it was installed from, unless that is unknown or gone."""
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    url: str | None = origin.get("url")
    if url is None or "subdirectory" in origin:
        return None
    parts = urlsplit(url)
    if parts.scheme == "file" and not os.path.exists(url2pathname(parts.path)):
        return None
    if control := origin.get("vcs_info"):
        revision = control.get("requested_revision")
        return f"{control['vcs']}+{url}@{revision}" if revision else f"{control['vcs']}+{url}"
    return url


def _quoted(command: list[str]) -> str:
    if os.name == "nt":
        return " ".join(word if re.fullmatch(r"[\w.:\\-]+", word) else f'"{word}"' for word in command)
    return shlex.join(command)
