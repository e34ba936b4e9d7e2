"""Imports go one way, as the map in ARCHITECTURE.md says."""

import re
import subprocess
import sys
from pathlib import Path

import callsite

CLONE = Path(__file__).parents[1]
MAP = (CLONE / "ARCHITECTURE.md").read_text("utf-8").partition("## The map")[2].partition("\n## ")[0]
ROWS = [re.findall(r"`(\w+)`", cell) for cell in re.findall(r"(?m)^\| (`[^|]*)\|", MAP)]


def test_the_map_has_every_package():
    packages = {path.parent.name for path in Path(callsite.__file__).parent.glob("*/__init__.py")}
    assert {name for row in ROWS for name in row} == packages


def test_a_package_imports_only_those_above_it(tmp_path):
    layers = "".join(f"\n    {' : '.join(row)}" for row in reversed(ROWS))
    settings = tmp_path / "contract.ini"
    settings.write_text(
        "[importlinter]\nroot_package = callsite\n[importlinter:contract:map]\nname = map\ntype = layers\n"
        f"containers = callsite\nlayers ={layers}\n"
    )
    run = "import sys; from importlinter.cli import lint_imports; sys.exit(lint_imports(sys.argv[1], no_cache=True))"
    done = subprocess.run([sys.executable, "-c", run, settings], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout
