#!/usr/bin/env python3
"""Run callsite, or its tests, from a clone. What they need is installed into `.venv` on first use.

python3 run.py callers Client.send --root ../httpx
python3 run.py --tests [PYTEST ARGUMENTS]
python3 run.py --lint
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = HERE / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SURREALDB_3 = ("surrealdb==3.0.0b10", "surrealdb-embedded==3.0.0b10")


def install(extra: str) -> None:
    """Install the project, unless that was done since `pyproject.toml` last changed."""
    wanted = hashlib.sha256((HERE / "pyproject.toml").read_bytes() + os.fsencode(HERE)).hexdigest()
    record = HOME / f"installed-{extra or 'base'}"
    if record.exists() and record.read_text() == wanted:
        return
    print(f"Installing into {HOME} ...", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(HOME, with_pip=True)
    project = f".[{extra}]" if extra else "."
    for step in (
        ("pip", "install", "--quiet", "--disable-pip-version-check", "-e", project),
        ("compileall", "-q", "src"),
    ):
        if subprocess.call([PYTHON, "-m", *step], cwd=HERE, stdout=sys.stderr):
            sys.exit(f"error: `python -m {' '.join(step)}` failed")
    record.write_text(wanted)


def install_surrealdb_3() -> None:
    """The tests run both versions of SurrealDB. They share a package's name, so version 3 gets a folder of its own."""
    folder = HOME / "surrealdb3"
    record, wanted = folder / "installed", " ".join(SURREALDB_3)
    if record.exists() and record.read_text() == wanted:
        return
    shutil.rmtree(folder, ignore_errors=True)
    options = ("--quiet", "--disable-pip-version-check", "--no-deps", "--target", folder)
    if subprocess.call([PYTHON, "-m", "pip", "install", *options, *SURREALDB_3], stdout=sys.stderr):
        sys.exit(f"error: `pip install {wanted}` failed")
    record.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("error: callsite needs Python 3.11 or later")
    if arguments[:1] == ["--tests"]:
        install("test")
        install_surrealdb_3()
        return subprocess.call([PYTHON, "-m", "pytest", "-q", "-n", "auto", *arguments[1:]], cwd=HERE)
    if arguments == ["--lint"]:
        install("test,lint")
        checks = (("ruff", "check"), ("ruff", "format", "--check", "--quiet"), ("mypy",))
        return max(subprocess.call([PYTHON, "-m", *check], cwd=HERE) for check in checks)
    install("")
    return subprocess.call([PYTHON, "-m", "callsite", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
