"""`python -m callsite.shells.reference`, in a clone: writes the generated files again."""

import sys
from pathlib import Path

from callsite.shells.reference.files import SURFACE, generated
from callsite.shells.reference.surface import surface

root = Path(__file__).resolve().parents[4]
if not (root / "pyproject.toml").exists():
    sys.exit("error: run this from a clone of callsite")
known = (root / SURFACE).read_text("utf-8").splitlines() if (root / SURFACE).exists() else []
for name in sorted(set(known) - set(surface())):
    print(f"no longer public, which breaks whoever uses it: {name}", file=sys.stderr)
for path, text in generated().items():
    (root / path).parent.mkdir(exist_ok=True)
    (root / path).write_text(text, "utf-8", newline="\n")
    print(path)
