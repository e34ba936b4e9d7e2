"""`impact --diff`: what changed, what that broke, and the tests to run."""

import json
import subprocess
import sys

import pytest

AUTH = '''
import json


class Auth:
    def flow(self, request):
        return request

    def run(self, request):
        return self.flow(request)


class Basic(Auth):
    def flow(self, request):
        return encode(request)


class Digest(Auth):
    def __init__(self, realm):
        self.realm = realm

    def flow(self, request):
        # Twice, for luck.
        return self.challenge(request)

    def challenge(self, request):
        return "digest"

    def __str__(self):
        return "a digest"


def encode(request):
    return json.dumps(request)


def spare():
    return DEFAULT, """
# not a comment
"""


DEFAULT = Basic()
'''
FILES = {
    "web/__init__.py": "from .auth import Auth, Basic, Digest\n",
    "web/auth.py": AUTH,
    "web/client.py": """
        from web.auth import Auth, Digest, encode


        def send(auth: Auth, hint: Digest = None):
            return auth.run(isinstance(auth, Digest))


        def log(request):
            return encode(request)
        """,
    "tests/conftest.py": """
        import pytest
        from web import Digest


        @pytest.fixture
        def signer():
            return Digest("home")
        """,
    "tests/test_auth.py": """
        from web import Basic
        from web.client import send


        def test_basic():
            assert send(Basic()) == "false"


        def test_digest(signer):
            assert send(signer) == "digest"


        class TestShowing:
            def test_text(self, signer):
                assert f"{signer}" == "a digest"
        """,
    "tests/test_log.py": "from web.client import log\n\n\ndef test_log():\n    assert log(1) == '1'\n",
    "settings.ini": "[web]\n",
}


@pytest.fixture(scope="module")
def committed(make_tree):
    return make_tree().write(FILES).commit()


@pytest.fixture
def project(committed):
    yield committed
    committed.git("checkout", "-q", ".")
    committed.git("clean", "-qfd")


def edit(tree, old, new, path="web/auth.py"):
    assert old in tree.read(path)
    return tree.write({path: tree.read(path).replace(old, new).encode()})


def impact(tree, *more):
    return tree.json("impact", "--diff", "HEAD", *more)


def changes(answer):
    return {row["qualifiedName"]: row["change"] for row in answer["diff"]["changes"]}


def broken(answer):
    return [(row["path"], row["line"], row["reason"]) for row in answer["diff"]["broken"]]


def chosen(answer):
    return {file["path"].removeprefix("tests/"): file["names"] for file in answer["tests"]["files"]}


def test_a_changed_body_selects_the_tests_that_construct_its_class_and_they_catch_it(project):
    answer = impact(edit(project, '"digest"', '"broken"'))
    assert changes(answer) == {"Digest.challenge": "body"}
    assert [row["qualifiedName"] for row in answer["results"]] == ["Digest.flow", "Auth.run", "send"]
    assert (chosen(answer), answer["tests"]["left_out"]) == ({"test_auth.py": ["test_digest"]}, 1)
    assert chosen(impact(project, "--wide")) == {"test_auth.py": ["test_basic", "test_digest"]}
    command = [sys.executable, "-B", *answer["tests"]["commands"][0]["arguments"][1:], "-p", "no:cacheprovider"]
    assert "1 failed in" in subprocess.run(command, cwd=project.root, capture_output=True, text=True).stdout


def test_a_method_that_the_language_calls_counts_for_whoever_constructs_its_class(project):
    assert chosen(impact(edit(project, "a digest", "x"))) == {"test_auth.py": ["test_digest", "TestShowing.test_text"]}


def test_a_symbol_can_be_asked_for_its_tests_before_any_change(project):
    assert chosen(project.json("impact", "encode", "--tests")) == {"test_auth.py": ["test_basic"], "test_log.py": None}
    assert "None of 4 tests can reach it" in project.run("impact", "spare", "--tests").out


def test_comments_blank_lines_and_line_ends_are_no_change(project):
    edit(edit(project, "# Twice, for luck.", "# Once.\n\n"), "\n", "\r\n")
    assert project.run("impact", "--diff", "HEAD").out == "No code has changed since HEAD\n"
    assert changes(impact(edit(project, "# not a comment", "# nor this"))) == {"spare": "body"}


def test_calls_that_a_new_signature_does_not_take_are_listed(project):
    edit(edit(project, "def encode(request)", "def encode(request, charset)"), "self, realm", "self")
    answer = impact(edit(project, "return encode(request)", "return encode(request, 'utf-8')"))
    assert changes(answer) == {"Basic.flow": "body", "Digest.__init__": "signature", "encode": "signature"}
    assert broken(answer) == [
        ("web/client.py", 9, "encode is not given charset"),
        ("tests/conftest.py", 7, "Digest takes at most 0 positional arguments, not 1"),
    ]
    assert "def encode(request)  =>  def encode(request, charset)" in project.run("impact", "--diff", "HEAD").out


def test_sites_that_still_name_what_was_removed_are_listed(project):
    answer = impact(edit(project, "def encode(", "def dump("))
    assert changes(answer) == {"encode": "removed", "dump": "added"}
    assert [row[:2] for row in broken(answer)] == [("web/auth.py", 14), ("web/client.py", 1), ("web/client.py", 9)]
    assert set(chosen(answer)) == {"test_auth.py", "test_log.py"}


def test_a_removed_override_affects_the_callers_of_what_it_overrode(project):
    answer = impact(edit(project, "    def flow(self, request):\n        return encode(request)", "    pass"))
    assert (changes(answer)["Basic.flow"], broken(answer)) == ("removed", [])
    assert "Auth.run" in [row["qualifiedName"] for row in answer["results"]]


def test_a_changed_import_affects_the_sites_that_it_binds_and_whoever_loads_the_file(project):
    answer = impact(edit(project, "import json", "import os\nfrom extra import json"))
    assert changes(answer) == {"web/auth.py": "imports"}
    assert {"encode", "web/client.py"} <= {row["qualifiedName"] for row in answer["results"]}
    assert chosen(answer) == {"test_auth.py": None, "test_log.py": None}


def test_a_re_export_that_is_gone_breaks_its_importers(project):
    answer = impact(edit(project, "Basic, ", "", "web/__init__.py"))
    assert [row[:2] for row in broken(answer)] == [("tests/test_auth.py", 1), ("tests/test_auth.py", 6)]


def test_new_files_count_and_other_files_are_named(project):
    project.write({"tests/test_new.py": "def test_new(): ...\n", "settings.ini": "[web]\nretries = 2\n"})
    answer = impact(project)
    assert (chosen(answer), answer["diff"]["other_files"]) == ({"test_new.py": None}, ["settings.ini"])
    assert not impact(project, "web")["diff"]["changes"]


def test_three_dots_compare_with_where_the_branch_began(tree):
    tree.write({"a.py": "def one(): ...\n", "b.py": "def two(): ...\n"}).commit().git("branch", "work")
    tree.write({"a.py": "def one(x): ...\n"}).commit().git("checkout", "-q", "work")
    tree.write({"b.py": None}).commit()
    assert changes(tree.json("impact", "--diff", "main...")) == {"b.py": "removed"}
    assert changes(tree.json("impact", "--diff", "main")) == {"b.py": "removed", "one": "signature"}


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ([], "invalid_argument"),
        (["--diff", "nowhere"], "unknown_revision"),
        (["--diff=--output=x"], "unknown_revision"),
        (["--diff", "HEAD..main"], "invalid_argument"),
        (["send", "--diff", "HEAD"], "invalid_argument"),
    ],
)
def test_what_is_no_diff_is_refused(project, words, code):
    assert project.json("impact", *words)["error"]["code"] == code


def lines(tree, symbol):
    return [command["line"] for command in tree.json("impact", symbol, "--tests")["tests"]["commands"]]


@pytest.mark.parametrize(("runner", "start"), [("vitest", "npx vitest run"), ("jest", "npx jest")])
def test_scripts_are_tested_by_file_with_the_runner_of_their_package(tree, runner, start):
    test = "import {{ {0} }} from './sums'\nit('works', () => {{ {0}() }})\n"
    files = {
        "package.json": json.dumps({"devDependencies": {runner: "1"}}),
        "sums.ts": "export function add() {}\nexport function halve() {}\n",
        "add up.test.ts": test.format("add"),
        "halve.test.ts": test.format("halve"),
    }
    tree.write({f"maths/{path}": text for path, text in files.items()})
    assert lines(tree, "add") == [f"cd maths && {start} 'add up.test.ts'"]


def test_go_is_tested_by_package_and_name_and_narrowed_by_type(tree):
    shapes = """
        package shapes
        type Shape interface{ Area() int }
        type Square struct{}
        type Circle struct{}
        func (Square) Area() int { return 1 }
        func (Circle) Area() int { return 3 }
        func Total(shape Shape) int { return shape.Area() }
        """
    tests = """
        package shapes
        import "testing"
        func TestSquare(t *testing.T) { Total(Square{}) }
        func TestCircle(t *testing.T) { var circle Circle; Total(circle) }
        """
    tree.write({"go.mod": "module m\n", "shapes/shapes.go": shapes, "shapes/shapes_test.go": tests})
    assert lines(tree, "Circle.Area") == ["go test ./shapes -run '^(TestCircle)$'"]
    assert lines(tree, "Total") == ["go test ./shapes"]


def test_a_long_command_names_folders(tree):
    test = "from lib import {0}\ndef test_it():\n    {0}()\n"
    tree.write({"lib.py": "def used(): ...\ndef other(): ...\n", "tests/test_other.py": test.format("other")})
    tree.write({f"tests/unit/test_with_a_rather_long_name_{n}.py": test.format("used") for n in range(30)})
    tree.write({"tests/unit/test_other.py": test.format("other")})
    assert lines(tree, "used") == ["python -m pytest tests/unit"]


def test_a_module_that_only_a_setting_names_may_be_run_by_any_test(tree):
    tree.write(
        {
            "site/settings.py": "ROOT_URLCONF = 'site.urls'\n",
            "site/urls.py": "def home(): ...\nurlpatterns = [home]\n",
            "tests/test_pages.py": "def test_home(client):\n    client.get('/')\n",
        }
    )
    assert lines(tree, "home") == ["pytest"]


LIBRARY = {
    "lib/__init__.py": 'from lib.api import get, other\nfrom lib.cli import main, sub\n__all__ = ["get", "other"]\n',
    "lib/api.py": "def get(): ...\ndef other(): ...\ndef grouped(): ...\nclass Cache:\n    def get(self): ...\n",
    "lib/cli.py": """
        import click
        from lib.api import get, grouped

        @click.command()
        def main():
            get()

        @click.group()
        def group(): ...

        @group.command()
        def sub():
            grouped()
        """,
    "tests/test_lib.py": """
        import lib

        def test_by_name(runner):
            runner.invoke(lib.main)

        def test_apart(item):
            item.get(lib.other())
        """,
}


def test_an_export_list_a_namesake_and_a_command_that_is_only_loaded_select_no_test(tree):
    tree.write(LIBRARY)
    assert tree.json("impact", "lib/api.py#get", "--tests")["tests"]["files"][0]["names"] == ["test_by_name"]
    assert tree.json("impact", "grouped", "--tests")["tests"]["selected"] == 0
