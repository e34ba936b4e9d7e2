"""Imports go one way, as the map in ARCHITECTURE.md says, and each is written as an import."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import grimp
import networkx
import pytest

import callsite
from callsite.store.version import WRITE_NO_ROWS

CLONE = Path(__file__).parents[1]
MAP = (CLONE / "ARCHITECTURE.md").read_text("utf-8").partition("## The map")[2].partition("\n| feature |")[0]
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


def imports(*, with_types):
    """Every import of one of our modules by another, those inside functions too."""
    found = grimp.build_graph("callsite", exclude_type_checking_imports=not with_types, cache_dir=None)
    graph = networkx.DiGraph()
    graph.add_nodes_from(found.modules)
    for module in found.modules:
        graph.add_edges_from((module, other) for other in found.find_modules_directly_imported_by(module))
    return graph


def circles(graph):
    return [group for group in networkx.strongly_connected_components(graph) if len(group) > 1]


CIRCLES_OF_TYPES = [
    # A session holds the wiring, whose functions take a session.
    {"callsite.operations.session", "callsite.operations.wiring"},
    {f"callsite.features.flow.analysis.{name}" for name in ("invocations", "linked", "program")},
]


@pytest.mark.parametrize(("with_types", "allowed"), [(False, []), (True, CIRCLES_OF_TYPES)])
def test_no_files_import_each_other_in_a_circle(with_types, allowed):
    found = []
    for circle in circles(imports(with_types=with_types)):
        packages = {module.partition(".")[2].partition(".")[0] for module in circle}
        if packages != {"resolve"}:
            found.append(circle)
    assert sorted(found, key=sorted) == sorted(allowed, key=sorted)


def test_no_features_import_each_other_in_a_circle():
    features = networkx.DiGraph()
    for edge in imports(with_types=True).edges:
        if all(module.startswith("callsite.features.") for module in edge):
            features.add_edge(*(module.split(".")[2] for module in edge))
    assert features.has_edge("checks", "notes")
    assert circles(features) == []


def test_only_languages_and_models_are_imported_by_a_computed_name():
    package, found = Path(callsite.__file__).parent, set()
    for path in package.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
                found.add(path.relative_to(package).parts[0])
    assert found == {"languages", "models"}


def test_the_version_of_an_index_covers_all_code_that_writes_its_rows():
    graph = imports(with_types=False)
    table = ast.parse((Path(callsite.__file__).parent / "api" / "table.py").read_bytes())
    writers = {"callsite.index.door", "callsite.snapshots.imported"}
    for node in ast.walk(table):
        if isinstance(node, ast.ImportFrom) and node.names[0].name in ("update", "STRATUM"):
            writers.add(node.module)
    assert "callsite.features.notes.indexer" in writers
    reached = writers.union(*(networkx.descendants(graph, module) for module in writers))
    assert {module for module in reached if module.partition(".")[2].partition(".")[0] in WRITE_NO_ROWS} == set()
