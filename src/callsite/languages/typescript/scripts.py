"""The scripts of a `package.json` that start a test runner, and the package manager that runs them."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from callsite.languages.folders import join, upwards
from callsite.languages.suites import Command, Project
from callsite.languages.typescript.manifests import parse_json

_PROGRAMS = {
    "vitest": r"vitest(\.mjs)?( run| watch| dev)?|vp test( run)?",
    "jest": r"jest(\.js)?|(react-scripts|craco|react-app-rewired) test",
    "mocha": r"_?mocha(\.js)?|ts-mocha",
    "playwright": "playwright test",
    "cypress": "cypress run",
    "bun test": "bun test",
}
_SWITCH = re.compile(
    r"-[biuw]|--(no-.*|.*=.*|test|test-only|run|exit|recursive|bail|check-leaks|colors?|parallel|full-trace|sort|ci"
    r"|watch(All)?|ui|headed|coverage|verbose|silent|runInBand|forceExit|detectOpenHandles|passWithNoTests|globals"
    r"|enable-source-maps|experimental-(strip-types|vm-modules|test-coverage))"
)
"""The options that take no value. The word after any other is taken for its value."""
_CHOOSES_FILES = {"jest": r"--(selectProjects|testPathPatterns?|shard)", "vitest": r"--(project|shard)"}
_INTERACTIVE = re.compile(
    r"-w|--(watch(All)?|ui|debug|inspect(-brk)?|headed|u|update(Snapshot|-snapshots)?)|-u|watch|dev"
)
_MANAGER_FILES = {
    "pnpm-workspace.yaml": "pnpm", "pnpm-lock.yaml": "pnpm", ".yarnrc.yml": "yarn", "yarn.lock": "yarn",
    "bun.lock": "bun", "bunfig.toml": "bun", "package-lock.json": "npm",
}  # fmt: skip
_EXECUTORS = {"npm": ["npx"], "pnpm": ["pnpm", "exec"], "yarn": ["yarn", "run"], "bun": ["bunx"]}


class Invocation(NamedTuple):
    """How a runner is started."""

    runner: str
    program: tuple[str, ...]
    """The words up to the runner's own arguments, with any variables and wrappers."""
    options: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    """The files, folders or patterns that it is given, and the options that choose among its files."""
    script: str | None = None
    """The script that starts it."""
    takes_arguments: bool = True
    """Whether what is given to the script goes to the runner, which then runs that alone and exits."""

    def option(self, *flags: str) -> list[str]:
        found = []
        for word, following in zip(self.options, [*self.options[1:], ""], strict=False):
            flag, has_value, value = word.partition("=")
            if flag in flags:
                found.append(value if has_value else following)
        return found


def invocations(scripts: dict[str, object]) -> Iterator[Invocation]:
    """Yields the runners that scripts start: that of `test` first, and then those with the fewest options."""
    for name, script in sorted(scripts.items(), key=lambda item: (item[0] != "test", len(str(item[1])))):
        steps = _steps(str(script))
        for words in steps:
            if found := _invocation(words):
                is_interactive = any(map(_INTERACTIVE.fullmatch, (*found.options, found.program[-1])))
                if name == "test" or not is_interactive:
                    options = tuple(word for word in found.options if not _INTERACTIVE.fullmatch(word))
                    is_plain = words is steps[-1] and not found.places and not is_interactive
                    yield found._replace(script=name, options=options, takes_arguments=is_plain)


def package_manager(folder: str, project: Project) -> str:
    for above in upwards(folder):
        declared = str(parse_json(project.text(join(above, "package.json"))).get("packageManager")).partition("@")[0]
        if declared in _EXECUTORS:
            return declared
        for file_name, manager in _MANAGER_FILES.items():
            if project.has(join(above, file_name)):
                return manager
    return "npm"


def script_command(manager: str, script: str, arguments: Sequence[str]) -> Command:
    """`pnpm test` rejects the options that are meant for the script, and `bun test` is a runner of its own."""
    start = [manager, "test"] if script == "test" and manager in ("npm", "yarn") else [manager, "run", script]
    return [*start, *(["--"] if arguments and manager == "npm" else []), *arguments]


def direct_command(manager: str, invocation: Invocation) -> Command:
    """Returns the words that start a runner as its script does, but with no places."""
    words = [word for word in invocation.program if word not in ("cross-env", "npx", "bunx", "watch", "dev")]
    count = next(at for at, word in enumerate(words) if not re.match(r"\w+=", word))
    variables, program = words[:count], words[count:]
    executor = [] if program[0] in ("node", *_EXECUTORS) else _EXECUTORS[manager]
    return [*(["env", *variables] if variables else []), *executor, *program, *invocation.options]


def _steps(script: str) -> list[list[str]]:
    """Splits a script into its commands. After `cd`, they are not this package's."""
    lexer = shlex.shlex(script, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    steps: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word == "cd":
                break
            if word and not word.strip("&|;<>()"):
                steps.append([])
            else:
                steps[-1].append(word)
    except ValueError:
        return []
    return steps


def _invocation(words: list[str]) -> Invocation | None:
    for at, word in enumerate(words):
        name = word.rpartition("/")[2]
        if name in ("node", "tsx") and "--test" in words[at:]:
            return _with_arguments("node --test", words, at + 1)
        if name in ("echo", "eslint", "rm", "rimraf", "run", "tsc", "prettier") and at < len(words) - 1:
            return None
        for runner, pattern in _PROGRAMS.items():
            for length in (3, 2, 1):
                if re.fullmatch(pattern, " ".join([name, *words[at + 1 : at + length]])):
                    return _with_arguments(runner, words, at + length)
    return None


def _with_arguments(runner: str, words: list[str], start: int) -> Invocation:
    options: list[str] = []
    places: list[str] = []
    for before, word in zip(["", *words[start:]], words[start:], strict=False):
        is_value = before.startswith("-") and not word.startswith("-") and not _SWITCH.fullmatch(before)
        flag = (before if is_value else word).partition("=")[0]
        if runner in _CHOOSES_FILES and re.fullmatch(_CHOOSES_FILES[runner], flag):
            places.append(word)
        else:
            (options if is_value or word.startswith("-") else places).append(word)
    return Invocation(runner, tuple(words[:start]), tuple(options), tuple(places))
