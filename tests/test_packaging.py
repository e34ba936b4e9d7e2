"""What an installation holds, and the advice for what it lacks."""

import ast
import json
import re
import shlex
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import callsite
from callsite.features.compilers.programs import FRONTENDS
from callsite.schema.refusals import missing_extra

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
PYGLS = "pygls<4,>=3"


def normalized(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported_modules():
    """Those of import statements, the grammars, which are imported by name on first use, and packages of data."""
    for path in Path(callsite.__file__).parent.rglob("*.py"):
        if "standard" in path.parts:
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Grammar", "find_spec"):
                yield from (named.value for named in node.args[:1] if isinstance(named, ast.Constant))


def test_each_run_time_dependency_is_imported_by_some_source():
    providers = packages_distributions()
    used = {normalized(name) for module in imported_modules() for name in providers.get(module.split(".")[0], ())}
    assert {normalized(requirement) for requirement in PROJECT["dependencies"]} - used == set()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes the files that an installer leaves, and runs as if from that environment."""
    home, clone = tmp_path / "callsite-dev", tmp_path / "my clone"
    about = home / "site-packages" / "callsite-0.1.0.dist-info"
    about.mkdir(parents=True)
    clone.mkdir()
    (about / "METADATA").write_text(
        "Name: callsite\nVersion: 0.1.0\nRequires-Dist: mcp\n"
        f"Requires-Dist: {PYGLS}; extra == 'lsp'\nRequires-Dist: pyrefly; extra == 'pyrefly'\n"
    )

    def install(installer, files=None, origin=None):
        (about / "INSTALLER").write_text(installer)
        (about / "direct_url.json").write_text(json.dumps(origin or {"url": clone.as_uri(), "dir_info": {}}))
        for name, text in (files or {}).items():
            (home / name).write_text(text)
        monkeypatch.syspath_prepend(about.parent)
        monkeypatch.setattr(sys, "prefix", str(home))
        return clone

    return install


def advised(extra="lsp"):
    return shlex.split(missing_extra(extra, "It").message.partition("run: ")[2])


def receipt(requirements):
    return {"uv-receipt.toml": f"[tool]\nrequirements = [{requirements}]\n"}


def test_pip_is_asked_for_the_packages_of_the_extra(install):
    install("pip")
    assert advised() == [sys.executable, "-m", "pip", "install", PYGLS]


def test_uv_pip_is_pointed_at_this_environment(install):
    install("uv")
    assert advised() == ["uv", "pip", "install", "--python", sys.executable, PYGLS]


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_pipx_injects_the_packages(install, installer):
    install(installer, {"pipx_metadata.json": "{}"})
    assert advised() == ["pipx", "inject", "callsite-dev", PYGLS]
    assert FRONTENDS[0].install() == "run: pipx inject callsite-dev pyrefly"


def test_a_uv_tool_is_installed_again_from_its_source_with_its_extras(install):
    clone = install("uv", receipt('{ name = "callsite", extras = ["dask"] }'))
    assert advised() == ["uv", "tool", "install", "--python", PYTHON, f"callsite[dask,lsp] @ {clone.as_uri()}"]


def test_a_uv_tool_from_git_keeps_its_revision(install):
    origin = {"url": "https://example.invalid/callsite", "vcs_info": {"vcs": "git", "requested_revision": "v1"}}
    install("uv", receipt('{ name = "callsite" }'), origin)
    assert advised()[-1] == "callsite[lsp] @ git+https://example.invalid/callsite@v1"


def test_a_uv_tool_whose_source_is_gone_is_not_asked_for_by_name(install):
    install("uv", receipt('{ name = "callsite" }')).rmdir()
    assert advised() == ["uv", "pip", "install", "--python", sys.executable, PYGLS]


def test_a_uv_tool_keeps_the_packages_that_were_installed_with_it(install):
    install("uv", receipt('{ name = "callsite" }, { name = "a-plugin" }'))
    assert advised()[:3] == ["uv", "pip", "install"]


def test_an_extra_that_the_installation_does_not_know_comes_from_a_clone(install):
    install("pip")
    assert advised("dask") == [sys.executable, "-m", "pip", "install", ".[dask]"]


@pytest.mark.parametrize("extra", PROJECT["optional-dependencies"])
def test_no_advice_asks_an_index_for_callsite(extra):
    assert not [word for word in advised(extra) if re.fullmatch(r"callsite(\[.*\])?", word)]
