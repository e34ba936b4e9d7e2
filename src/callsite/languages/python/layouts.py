"""Where the manifests of one folder say that its Python packages lie, and which libraries they ask for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from callsite.facts.locating import Reader
from callsite.languages.folders import join
from callsite.languages.python.manifests import parse_ini, parse_toml, values_at


class Layout(NamedTuple):
    roots: tuple[str, ...] = ()
    """The folders that are put on the path."""
    packages: tuple[tuple[str, str], ...] = ()
    """The dotted name and the folder of each package that need not lie in a root under its own name."""
    requirements: frozenset[str] = frozenset()
    """The distributions that are required, by their `normalised` names."""


_BUILD_MANIFESTS = ("pyproject.toml", "hatch.toml", "setup.cfg", "setup.py")
_ROOTS = (
    "tool.setuptools.packages.find.where",
    "tool.poetry.packages.from",
    "tool.maturin.python-source",
    "tool.pdm.build.package-dir",
    "tool.uv.build-backend.module-root",
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
    "pytest.pythonpath",
)
_CHECKER_ROOTS = ("tool.mypy.mypy_path", "tool.pyright.extraPaths", "tool.ty.environment.root")
_REQUIREMENTS = ("project.dependencies", "project.optional-dependencies.*", "dependency-groups.*")
_REQUIREMENT_TABLES = ("tool.poetry.dependencies", "tool.poetry.dev-dependencies", "tool.poetry.group.*.dependencies")
_REQUIRED_NAME = re.compile(r"(?m)^[ \t]*([A-Za-z0-9][\w.-]*)(?![\w.-]|[^\n]*file:)")
_STRING = r"""["']([^"'\n]*)["']"""


def layout_of(folder: str, reader: Reader) -> Layout:
    """What all the manifests in a folder say, with paths from the root."""
    return _layout(folder, _READERS, reader)


def distribution_layouts(reader: Reader) -> dict[str, Layout]:
    """The layout of each distribution in the project, by its folder. Any of them may be installed."""
    manifests: dict[str, list[str]] = {}
    for name in _BUILD_MANIFESTS:
        for path in reader.named(name):
            manifests.setdefault(path.rpartition("/")[0], []).append(name)
    return {folder: _layout(folder, manifests[folder], reader) for folder in sorted(manifests)}


def _layout(folder: str, names: Iterable[str], reader: Reader) -> Layout:
    texts = tuple((name, text) for name in names if (text := reader.text(f"{folder}/{name}" if folder else name)))
    return _combined(folder, texts)


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


@lru_cache(maxsize=1024)
def _combined(folder: str, texts: tuple[tuple[str, str], ...]) -> Layout:
    layouts = [_READERS[name](text) for name, text in texts]
    packages = [(name, join(folder, path)) for layout in layouts for name, path in layout.packages]
    roots = [join(folder, root) for layout in layouts for root in layout.roots]
    return Layout(
        (*roots, *(path for name, path in packages if not name)),
        tuple((name, path) for name, path in packages if name),
        frozenset(name for layout in layouts for name in layout.requirements),
    )


def _strings(settings: object, *keys: str) -> list[str]:
    return [value for key in keys for value in values_at(settings, key.split(".")) if isinstance(value, str)]


def _pairs(settings: object, *keys: str) -> list[tuple[str, Any]]:
    tables = [value for key in keys for value in values_at(settings, key.split(".")) if isinstance(value, dict)]
    return [pair for table in tables for pair in table.items()]


def _required(text: str) -> frozenset[str]:
    return frozenset(map(normalised, _REQUIRED_NAME.findall(text)))


def _pyproject(text: str) -> Layout:
    settings = parse_toml(text)
    roots = _strings(settings, *_ROOTS)
    roots += [root for each in _strings(settings, "tool.pytest.ini_options.pythonpath") for root in each.split()]
    roots += [root for each in _strings(settings, *_CHECKER_ROOTS) for root in re.split(r"[:,]", each)]
    packages = [pair for pair in _pairs(settings, "tool.setuptools.package-dir") if isinstance(pair[1], str)]
    packages += map(_under_own_name, _strings(settings, "tool.scikit-build.wheel.packages"))
    for hatch in values_at(settings, ["tool", "hatch"]):
        packages += _hatch_packages(hatch)
    for entry in values_at(settings, ["tool", "poetry", "packages"]):
        for target, included in zip(_strings(entry, "to"), _strings(entry, "include"), strict=False):
            packages.append((_dotted(join(target, included)), join("", *_strings(entry, "from"), included)))
    required = _strings(settings, *_REQUIREMENTS)
    required += [name for name, source in _pairs(settings, *_REQUIREMENT_TABLES) if not _strings(source, "path")]
    local = [name for name, source in _pairs(settings, "tool.uv.sources") if _is_local(source)]
    return Layout(tuple(roots), tuple(packages), _required("\n".join(required)) - set(map(normalised, local)))


def _is_local(source: object) -> bool:
    return isinstance(source, dict) and ("path" in source or "workspace" in source)


def _hatch_packages(hatch: object) -> Iterator[tuple[str, str]]:
    """`sources` lists folders to strip, or maps them to their place in the wheel, as `force-include` does."""
    for build in (*values_at(hatch, ["build"]), *values_at(hatch, ["build", "targets", "wheel"])):
        yield from map(_under_own_name, _strings(build, "packages"))
        yield from (("", root.strip("/")) for root in _strings(build, "sources", "dev-mode-dirs"))
        for source, target in _pairs(build, "sources", "force-include"):
            if isinstance(target, str):
                yield _dotted(target.removesuffix(".py")), source.removesuffix(".py")


def _under_own_name(path: str) -> tuple[str, str]:
    """A package that is shipped under its folder's name makes a root of the folder above."""
    return "", path.strip("/").rpartition("/")[0]


def _dotted(path: str) -> str:
    return path.strip("/").replace("/", ".")


def _hatch_toml(text: str) -> Layout:
    return Layout(packages=tuple(_hatch_packages(parse_toml(text))))


def _ini(text: str) -> Layout:
    """Reads `setup.cfg`, `tox.ini` and `pytest.ini`, whose sections do not clash."""
    settings = parse_ini(text)

    def option(section: str, key: str) -> str:
        return settings.get(section, {}).get(key, "")

    roots = option("options.packages.find", "where").split()
    for section in ("pytest", "tool:pytest"):
        roots += f"{option(section, 'pythonpath')} {option(section, 'python_paths')}".split()
    for written in re.findall(r"PYTHONPATH *= *(\S+)", option("testenv", "setenv") + option("testenv", "set_env")):
        roots += re.split(r":|\{:\}", re.sub(r"\{tox_?(inidir|root)\}", ".", written))
    entries = (entry.partition("=") for entry in re.split(r"[\n,]", option("options", "package_dir")))
    packages = tuple((name.strip(), path.strip()) for name, equals, path in entries if equals)
    return Layout(tuple(roots), packages, _required(option("options", "install_requires")))


def _setup_py(text: str) -> Layout:
    """It is a program, so only the literals in its arguments can be read."""
    roots = re.findall(rf"find_(?:namespace_)?packages\(\s*(?:[^()]{{0,400}}?where\s*=\s*)?{_STRING}", text)
    packages: list[tuple[str, str]] = []
    for table in re.findall(r"""package_dir["']?\s*[=:]\s*(\{[^{}]*\}|dict\([^()]*\))""", text):
        packages += re.findall(rf"{_STRING}\s*:\s*{_STRING}", table) + re.findall(rf"\b(\w+)\s*=\s*{_STRING}", table)
    listed = "".join(re.findall(r"(?s)install_requires\s*=\s*\[(.{0,4000}?)\]\s*[,)\n]", text))
    return Layout(tuple(roots), tuple(packages), _required("\n".join(re.findall(_STRING, listed))))


def _requirements_txt(text: str) -> Layout:
    return Layout(requirements=_required(text))


_READERS: dict[str, Callable[[str], Layout]] = {
    "pytest.toml": _pyproject,
    ".pytest.toml": _pyproject,
    "pytest.ini": _ini,
    ".pytest.ini": _ini,
    "pyproject.toml": _pyproject,
    "hatch.toml": _hatch_toml,
    "tox.ini": _ini,
    "setup.cfg": _ini,
    "setup.py": _setup_py,
    "requirements.txt": _requirements_txt,
}
