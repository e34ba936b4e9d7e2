"""The table is explicit: it lists every operation, and callsite can follow it."""

import inspect
import re
import shutil
from pathlib import Path

import pytest

import callsite
from callsite import Graph, Refusal
from callsite.api.registry import all_operations
from callsite.api.table import WIRING
from callsite.shells.cli.commands import COMMANDS

PACKAGE = Path(callsite.__file__).parent
TABLE = "callsite/api/table.py"


@pytest.fixture(scope="module")
def own_graph(tmp_path_factory):
    """The graph of our own source. The languages are left out, since they take longest and hold no wiring."""
    root = tmp_path_factory.mktemp("own")
    shutil.copytree(PACKAGE, root / "callsite", ignore=shutil.ignore_patterns("__pycache__", "languages", "static"))
    return Graph(root)


def path_of(module):
    return module.replace(".", "/") + ".py"


def exact_users(answer):
    return {site["enclosing"] for site in answer["results"] if site["path"] == TABLE and site["resolution"] == "exact"}


def test_every_declared_operation_is_listed_under_its_own_name():
    listed = {**WIRING.operations, **COMMANDS}
    assert [load().command for load in listed.values()] == list(listed)
    declared = []
    for path in PACKAGE.rglob("*.py"):
        declared += re.findall(r'(?m)^@operation\(\s*"([^"]+)"', path.read_text("utf-8"))
    assert sorted(declared) == sorted([*WIRING.operations, *COMMANDS])


def test_the_references_of_each_operation_reach_the_table(own_graph):
    for load in WIRING.operations.values():
        function = load().function
        answer = own_graph.refs(f"symbol:{path_of(function.__module__)}#{function.__name__}", limit=1000)
        assert exact_users(answer) == {load.__name__}


def test_the_callers_of_each_update_of_a_stratum_reach_the_table(own_graph):
    for name in WIRING.strata.names():
        wired = WIRING.strata[name].update
        module = re.search(r"from (\S+) import update", inspect.getsource(wired))[1]
        assert exact_users(own_graph.callers(f"symbol:{path_of(module)}#update")) == {wired.__name__}


def test_each_operation_is_a_real_method_with_its_own_signature():
    for operation in all_operations():
        function = inspect.signature(operation.function)
        method = inspect.signature(getattr(Graph, operation.function.__name__))
        assert list(method.parameters.values())[1:] == list(function.parameters.values())[1:]
        assert method.return_annotation == function.return_annotation


def test_a_missing_or_unknown_argument_of_any_method_is_a_refusal(tmp_path):
    graph = Graph(tmp_path)
    for operation in all_operations():
        method = getattr(graph, operation.function.__name__)
        with pytest.raises(Refusal, match="takes no 'colour'") as unknown:
            method(colour="red")
        assert unknown.value.code == "invalid_argument"
        if required := [parameter.public_name for parameter in operation.parameters if parameter.required]:
            with pytest.raises(Refusal, match=f"needs {required[0]}") as missing:
                method()
            assert missing.value.code == "invalid_argument"


def test_too_many_positional_arguments_are_a_type_error(tmp_path):
    with pytest.raises(TypeError):
        Graph(tmp_path).callers("send", "exact")
