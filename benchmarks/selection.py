"""How well `impact --diff` chooses tests: breaks random functions of a project, one at a time, and runs its suite.

A break that the suite catches is held if the printed command runs one of the tests that fail. Run it with a Python
that has pytest and the project's own dependencies.
"""

from __future__ import annotations

import argparse
import ast
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from corpora import git

from callsite import Graph

PROJECTS = ("click==8.3.0", "flask==3.1.2")
TIMEOUT_SECONDS = 300


def unpacked(requirement: str, scratch: Path) -> Path:
    form = f"--no-binary={requirement.partition('==')[0]}"
    download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", form, requirement]
    subprocess.run(download, cwd=scratch, check=True)
    (archive,) = scratch.iterdir()
    shutil.unpack_archive(archive, scratch / "unpacked")
    (root,) = (scratch / "unpacked").iterdir()
    git(root, "init", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-m", "start")
    return root


def functions(root: Path) -> list[tuple[Path, str, ast.stmt]]:
    """Each function that has a body on lines of its own, with the first statement after its docstring."""
    found = []
    for path in sorted((root / "src").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                body = node.body[ast.get_docstring(node) is not None :]
                if body and body[0].col_offset == node.col_offset + 4 and ast.unparse(body[0]) != "...":
                    found.append((path, node.name, body[0]))
    return found


def break_at(path: Path, statement: ast.stmt) -> None:
    lines = path.read_text("utf-8").split("\n")
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    lines.insert(first - 1, " " * statement.col_offset + 'raise RuntimeError("broken")')
    path.write_text("\n".join(lines), "utf-8")


def outcomes(python: str, root: Path, arguments: list[str]) -> dict[str, bool]:
    """Whether each test that ran has failed. A suite that cannot even be loaded is one failure."""
    report = root.parent / "report.xml"
    report.unlink(missing_ok=True)
    command = [python, "-B", "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", f"--junitxml={report}"]
    command += ["--continue-on-collection-errors", *arguments]
    env = os.environ | {"PYTHONPATH": str(root / "src")}
    subprocess.run(command, cwd=root, env=env, capture_output=True, stdin=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS)
    if not report.exists():
        return {"loading": True}
    return {
        f"{case.get('classname')}::{case.get('name')}": any(part.tag in ("failure", "error") for part in case)
        for case in ElementTree.parse(report).iter("testcase")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--project", choices=PROJECTS, default=PROJECTS[0])
    parser.add_argument("--python", default=sys.executable, help="the interpreter that runs the project's tests")
    parser.add_argument("--breaks", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = unpacked(options.project, Path(scratch))
        suite = outcomes(options.python, root, [])

        def fails(results: dict[str, bool]) -> bool:
            return any(failed and not suite.get(test) for test, failed in results.items())

        caught, held, shares = 0, 0, []
        for path, name, statement in random.Random(options.seed).sample(functions(root), options.breaks):
            break_at(path, statement)
            commands = Graph(root).impact(diff="HEAD")["tests"]["commands"]
            is_caught = fails(outcomes(options.python, root, []))
            selected = outcomes(options.python, root, commands[0]["arguments"][1:]) if commands else {}
            git(root, "checkout", ".")
            caught += is_caught
            held += is_caught and fails(selected)
            # A break that stops the package from loading fails every test, and no selection could be smaller.
            shares.append(len(selected) / len(suite) if "loading" not in selected else 1.0)
            verdict = ("held" if fails(selected) else "MISSED") if is_caught else "not caught by the suite"
            print(f"{path.name}:{statement.lineno} {name}: {shares[-1]:.0%} of the suite, {verdict}", flush=True)
        print(
            f"{held} of {caught} caught breaks held; median selection {statistics.median(shares):.0%} of {len(suite)}"
        )


if __name__ == "__main__":
    main()
