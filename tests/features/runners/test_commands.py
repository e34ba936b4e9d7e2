"""The printed commands are run as they are printed, and run just the tests that were chosen.

Each page in `projects/` is a project with a function `changed`. Its tests print `ran:NAME`. The `## expect` block has:

    finds 2 of 5        how many tests `impact changed` chooses, and how many there are
    prints pytest a.py  a command. The page lists them all
    no command a.go     a file that no command runs
    needs pytest        the programs and files without which the commands are not run
    runs one two        the tests that ran
"""

import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from pages import BLOCK

from callsite.languages.path_patterns import PathPatterns
from callsite.languages.suites import MAX_COMMAND_CHARS
from callsite.languages.typescript.literals import exported

PAGES = sorted(Path(__file__).with_name("projects").glob("*.md"))
NODE_PROGRAMS = {"jest", "vitest", "mocha", "playwright", "pnpm", "yarn"}
SHOWING_OUTPUT = {"PYTEST_ADDOPTS": "-s", "GOFLAGS": "-v -count=1", "RUST_TEST_NOCAPTURE": "1"}


def ran(tree, lines, needs):
    """Runs command lines in a shell, and returns the names that the tests printed."""
    environment = os.environ | SHOWING_OUTPUT | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for name in needs:
        program = os.path.expanduser(name) if "/" in name else shutil.which(name, path=environment["PATH"])
        if not (program and os.path.exists(program)):
            pytest.skip(f"{name} is not installed")
        installation = Path(program).parents[1]
        if name in NODE_PROGRAMS and not (tree.root / "node_modules").exists():
            (tree.root / "node_modules").symlink_to(installation)
        elif name == "django-admin":
            environment["PYTHONPATH"] = str(installation)
    names = set()
    for line in lines:
        done = subprocess.run(["bash", "-c", line], cwd=tree.root, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        names.update(re.findall(r"ran:(\w+)", done.stdout + done.stderr))
    return names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_printed_commands_run_the_chosen_tests(tree, page):
    files = {block["name"].strip(): block["text"] for block in BLOCK.finditer(page.read_text("utf-8"))}
    expected = defaultdict(list)
    for claim, text in re.findall(r"(?m)^(no command|\w+) (.*)", files.pop("expect")):
        expected[claim].append(text)
    answer = tree.write(files).json("impact", "changed", "--tests")["tests"]
    lines = [command["line"] for command in answer["commands"]]
    assert [words(line) for line in sorted(lines)] == [words(line) for line in sorted(expected["prints"])]
    assert [f"{answer['selected']} of {answer['total']}"] == expected["finds"]
    assert answer["without_command"] == expected["no command"]
    for names in expected["runs"]:
        assert ran(tree, lines, " ".join(expected["needs"]).split()) == set(names.split())


def words(line):
    """The order of a command's tests is a matter of their ranking."""
    return sorted(re.split(r"[ ,|()=]", line))


def test_a_long_list_that_no_folder_can_stand_for_is_split_into_commands(tree):
    test = "import unittest\nimport lib\nclass A(unittest.TestCase):\n    def test_it(self): lib.{}('{}')\n"
    names = {f"test_with_a_name_that_is_rather_long_{number}" for number in range(50)}
    tree.write({f"{name}.py": test.format("changed", name) for name in names})
    library = "def changed(name): print('ran:' + name)\ndef other(name): print('ran:' + name)\n"
    tree.write({"lib.py": library, "test_other.py": test.format("other", "other")})
    lines = [command["line"] for command in tree.json("impact", "changed", "--tests")["tests"]["commands"]]
    assert len(lines) == 2
    assert max(map(len, lines)) < MAX_COMMAND_CHARS + 100
    assert ran(tree, lines, []) == names


def test_no_folder_is_given_that_would_take_pytest_beyond_its_testpaths(tree):
    test = "from lib import changed\ndef test_it(): changed('{}')\n"
    tree.write({f"apps/a/tests/test_{number}.py": test.format("wanted") for number in range(12)})
    tree.write({"apps/a/test_manually.py": test.format("no"), "apps/b/tests/test_idle.py": "def test_it(): ...\n"})
    settings = '[pytest]\ntestpaths = ["apps/*/tests"]\npythonpath = ["."]\n'
    tree.write({"pytest.toml": settings, "lib.py": "def changed(name): print('ran:' + name)\n"})
    lines = [command["line"] for command in tree.json("impact", "changed", "--tests")["tests"]["commands"]]
    assert (lines, ran(tree, lines, [])) == (["pytest apps/a/tests"], {"wanted"})


def test_packages_get_patterns_of_their_own_when_one_would_be_too_long(tree):
    tree.write({"go.mod": "module m\n", "lib/lib.go": "package lib\nfunc Changed() {}\n"})
    for package in "ab":
        tests = (f"func TestWithALongName_{package}{n}(t *testing.T) {{ lib.Changed() }}\n" for n in range(30))
        head = f'package {package}\nimport ("testing"; "m/lib")\nfunc TestIdle(t *testing.T) {{}}\n'
        tree.write({f"{package}/a_test.go": head + "".join(tests)})
    commands = [command["arguments"] for command in tree.json("impact", "Changed", "--tests")["tests"]["commands"]]
    assert [(words[2], words[4].count("Test")) for words in commands] == [("./a", 30), ("./b", 30)]


@pytest.mark.parametrize(
    "name",
    ["pytest.ini", "pyproject.toml", "package.json", "jest.config.js", ".mocharc.yml", "phpunit.xml", "Cargo.toml"],
)
@pytest.mark.parametrize(
    "text", ["[pytest", "{[(" * 5000, '{"scripts": {"test": "jest \'"}, "jest": 1}', "\0"], ids=len
)
def test_settings_that_cannot_be_read_lose_no_test(tree, name, text):
    sources = {
        "py": {"test_a.py": "def changed(): ...\ndef test_a(): changed()\n"},
        "js": {"a.test.js": "function changed() {}\ntest('a', () => changed());\n"},
        "php": {"ATest.php": "<?php function changed() {} class ATest { function testA() { changed(); } }"},
        "rs": {"src/lib.rs": "fn changed() {}\n#[test]\nfn a() { changed() }\n"},
    }
    kind = "py" if name.startswith("py") else {"phpunit.xml": "php", "Cargo.toml": "rs"}.get(name, "js")
    assert tree.write({**sources[kind], name: text}).json("impact", "changed", "--tests")["tests"]["selected"] == 1


@pytest.mark.parametrize("regex", ["(a+)+$", "(a|a)*b", "a*a*a*a*b", "a?" * 30 + "b", r"(a)\1", "("])
def test_a_regular_expression_that_could_stall_is_not_run(regex):
    assert not PathPatterns("", (), [regex]).is_complete


@pytest.mark.parametrize(
    ("program", "value"),
    [
        ("const all: Config = { a: ['x', y()] }\nexport default all", {"a": ["x", None]}),
        ("module.exports = async () => { const b = 'x'; return { b, c: z ? 'y' : 'n' } }", {"b": "x", "c": None}),
        ("export default defineConfig(({ mode }) => ({ a: resolve(__dirname, 'x') }))", {"a": "./x"}),
        ("import base from './base'\nexport default merge(base, { a: ['y'] as const })", {"a": ["x", "y"]}),
        ("const a = [...a, b], b = a\nexport default { a }", {"a": [None, None]}),
    ],
)
def test_settings_are_read_as_far_as_they_are_written_out(program, value):
    assert exported(program, lambda specifier: {"a": ["x"]}) == value
