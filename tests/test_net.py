"""The pages are a net that holds: each policy is needed by one, and they run most of each lowering."""

import ast
import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest
from pages import PAGES, faults

from callsite import languages
from callsite.facts.language import Rules
from callsite.languages import catalogue
from callsite.resolve.units import lowered_stub
from callsite.workers.executor import InProcess

MIN_SHARE_RUN = 0.85
FOLDERS = sorted(file.parent.name for file in Path(languages.__file__).parent.glob("*/rules.py"))
DEFAULTS = {name: parameter.default for name, parameter in inspect.signature(Rules).parameters.items()}
LOWER_ALL_PAGES = """
from pages import PAGES
from callsite.languages import catalogue

for page in PAGES:
    for path, text in page.files.items():
        if catalogue.is_parsed(language := catalogue.language_of(path) or ""):
            catalogue.load(language).lower(path, text)
"""


def folder_of(language):
    return catalogue.load(language).lower.__module__.split(".")[2]


@pytest.mark.parametrize("folder", FOLDERS)
def test_each_policy_is_named_by_a_page(folder):
    """Languages of one folder share their policies, so one page serves them all."""
    names = [name for name in catalogue.PARSED if folder_of(name) == folder]
    rules = [catalogue.load(name).rules for name in names]
    chosen = {policy for one in rules for policy, default in DEFAULTS.items() if getattr(one, policy) != default}
    assert chosen == {policy for page in PAGES if page.language in names for policy in page.policies}


@pytest.mark.parametrize(
    ("page", "policy"),
    [pytest.param(page, policy, id=f"{page.name}-{policy}") for page in PAGES for policy in page.policies],
)
def test_a_page_fails_without_the_policy_that_it_names(tree, monkeypatch, request, page, policy):
    monkeypatch.setattr(catalogue.load(page.language).rules, policy, DEFAULTS[policy])
    tree.index.executor = InProcess()  # a worker that is spawned would have the policy again
    lowered_stub.cache_clear()
    request.addfinalizer(lowered_stub.cache_clear)
    assert faults(tree, page)


@pytest.fixture(scope="module")
def coverage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coverage")
    (folder / "lower.py").write_text(f"import sys\nsys.path.append({str(Path(__file__).parent)!r})\n{LOWER_ALL_PAGES}")
    for arguments in (["run", f"--source={Path(languages.__file__).parent}", "lower.py"], ["json", "-q"]):
        subprocess.run([sys.executable, "-m", "coverage", *arguments], cwd=folder, check=True)
    return {folder / path: file for path, file in json.loads((folder / "coverage.json").read_text())["files"].items()}


def lines_in_functions(file):
    functions = [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.FunctionDef)]
    return {line for function in functions for line in range(function.body[0].lineno, function.end_lineno + 1)}


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_pages_run_most_statements_of_the_lowering(coverage, folder):
    """A file that lowering never imports counts too, unless it is known to have another job."""
    other_jobs = {
        "flow", "locator", "packages", "tsconfig", "conventions", "made_names", "layouts", "manifests", "suites",
        "standard_bases", "notebooks", "ipython", "installed", "library_modules", "builds", "constraints",
        "installation", "library_packages", "editable", "typeshed", "ambient", "ambient_scan", "collection",
        "pytest_settings", "runners", "runner_settings", "scripts", "literals", "variants", "library_bodies",
        "module_files",
    }  # fmt: skip
    run, missed = 0, {}
    for file, lines in coverage.items():
        if file.parent.name == folder and file.stem not in other_jobs:
            counted = lines_in_functions(file)
            run += len(counted.intersection(lines["executed_lines"]))
            missed[file.name] = sorted(counted.intersection(lines["missing_lines"]))
    share = run / (run + sum(map(len, missed.values())))
    print(f"{folder}: {share:.1%}", *(f"{name}: {lines}" for name, lines in missed.items() if lines), sep="\n")
    assert share >= MIN_SHARE_RUN
