import io
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from callsite import Graph, Refusal
from callsite.api.registry import operation_named
from callsite.shells.cli import main
from callsite.shells.cli.help import all_commands
from callsite.shells.reference.files import COMMAND, generated

FILES = {"lib.py": "class Café:\n    def brew(self): ...\n", "app.py": "from lib import Café\n\nCafé().brew()\n"}
CLONE = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def project(make_tree):
    return make_tree().write(FILES)


@pytest.mark.parametrize("path", generated())
def test_the_reference_and_the_public_surface_are_those_of_the_code(path):
    saved, made = (CLONE / path).read_text("utf-8").splitlines(), generated()[path].splitlines()
    advice = f"Run `{COMMAND}` and commit the result. What is public may be added to, but not removed."
    assert saved == made, f"{path} is out of date. {advice}"


def test_every_command_has_help():
    for command in all_commands():
        with redirect_stdout(io.StringIO()) as out:
            assert main([*command.words, "--help"]) == 0
        assert command.summary
        assert f"usage: callsite {command.command}" in out.getvalue()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["caller", "x"], "did you mean callers?"),
        (["callers"], "callers needs SELECTOR"),
        (["callers", "x", "y"], 'does not expect "y"'),
        (["callers", "x", "--limt", "3"], "did you mean --limit?"),
        (["callers", "x", "--limit"], "--limit needs a value"),
        (["callers", "x", "--limit", "many"], "needs a number"),
        (["callers", "x", "--limit=-1"], "at least 0"),
        (["callers", "x", "--confidence", "high"], "one of exact, import_resolved"),
        (["callers", "x", "--format", "pdf"], 'no format "pdf"'),
    ],
)
def test_bad_usage_names_its_cause_and_exits_with_2(project, words, message):
    outcome = project.run(*words)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert project.json(*words)["error"]["code"] == "invalid_argument"


def test_a_refusal_exits_with_1_and_an_empty_answer_with_0(project):
    assert project.run("callers", "nothing_like_it").status == 1
    assert project.run("search", "--", "--nothing").status == 0


def test_the_api_returns_what_json_prints(project):
    assert Graph(project.root).callers("brew", limit=5) == project.json("callers", "--limit", "5", "brew")


def test_the_api_refuses_bad_arguments_and_has_only_real_methods(project):
    graph = Graph(project.root)
    with pytest.raises(Refusal, match="limit must be a whole number"):
        graph.callers("brew", limit="3")
    assert "callers" in dir(graph)
    assert not hasattr(graph, "calers")


def test_export_is_one_record_a_line_or_one_document(project):
    records = [json.loads(line) for line in project.run("export", "--format", "jsonl").out.splitlines()]
    assert records[0]["record"] == "snapshot"
    assert records == project.json("export") == list(Graph(project.root).export())


def test_the_index_can_be_built_inspected_and_deleted(tree):
    tree.write({**FILES, "run.lua": "print(1)\n"})
    assert not tree.json("db-path")["exists"]
    assert [tree.json("index")["changed"], tree.json("index")["changed"], tree.json("index", "--full")["changed"]] == [
        3,
        0,
        3,
    ]
    assert tree.json("status")["sites"]["bound"] > 0
    assert "run.lua" in tree.run("status").out
    location = tree.run("db-path").out.strip()
    assert tree.json("clean")["removed"] == [location]


def test_damage_that_a_query_meets_is_mended_before_it_answers(tree):
    location = Path(tree.write(FILES).run("db-path").out.strip())
    [(page,)] = tree.rows("SELECT rootpage FROM sqlite_master WHERE name = 'code_relation'")
    [(size,)] = tree.rows("PRAGMA page_size")
    with location.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"junk" * 100)
    assert tree.json("callers", "brew")["total"] == 1


def test_a_query_on_an_unchanged_tree_imports_nothing_heavy(project):
    project.run("callers", "brew")
    script = (
        "import sys; from callsite.shells.cli import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    )
    command = [sys.executable, "-c", script, "callers", "brew", "--root", str(project.root)]
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run(command, capture_output=True, check=True, env=env)  # settles stamps too young to trust
    done = subprocess.run(command, capture_output=True, check=True, encoding="utf-8", env=env)
    assert "Café().brew()" in done.stdout
    assert not {"tree_sitter", "dataclasses", "inspect", "argparse", "subprocess", "mcp"} & set(done.stderr.split())


def test_a_reader_that_stops_early_gets_no_complaint(tree):
    tree.write({"many.py": "".join(f"def f{n}(): ...\n" for n in range(1000))}).run("index")
    with subprocess.Popen(tree.command("export"), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("words", "completed"),
    [
        (["imp"], "impact"),
        (["callers", "--con"], "--confidence"),
        (["callers", "--confidence", "f"], "fuzzy_name"),
        (["callers", "Ca"], "Café"),
        (["show", "Café.b"], "Café.brew"),
    ],
)
def test_completion_knows_commands_flags_choices_and_symbols(project, words, completed, capsys):
    project.run("index")
    main(["__complete", "--root", str(project.root), *words])
    assert completed in capsys.readouterr().out.splitlines()


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_the_bash_script_completes(project):
    script = project.run("completion", "bash").out
    script += f'callsite() {{ "{sys.executable}" -m callsite "$@"; }}\n'
    script += 'COMP_LINE="callsite deps --dir"; COMP_POINT=19; _callsite; echo "${COMPREPLY[@]}"'
    assert subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout == "--direction\n"


@pytest.mark.skipif(os.name == "nt", reason="sends Ctrl-C as a signal")
def test_watch_syncs_an_edit_and_ends_quietly(tree):
    tree.write(FILES)
    with subprocess.Popen(tree.command("watch"), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "Watching 2 files\n"
            tree.write({"more.py": FILES["app.py"]})
            assert process.stdout.readline().startswith("Synced more.py")
            assert tree.json("callers", "brew", "--no-sync")["total"] == 2
        finally:
            process.send_signal(signal.SIGINT)
        assert process.stderr.read() == ""


def test_control_characters_in_source_do_not_reach_a_terminal(tree):
    tree.write({"a.py": "def f(): ...\nf('\x1b]0;title\x07\u202e')\n"})
    for command in (["callers", "f"], ["show", "a.py"], ["search", "title"]):
        out = tree.run(*command).out
        assert r"\x1b]0;title\x07\u202e" in out and "\x1b" not in out


def test_a_format_is_written_byte_for_byte(project, monkeypatch):
    monkeypatch.setitem(operation_named("status").formats, "raw", lambda answer: "caf\udce9 é\r\nnext\n")
    windows = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\r\n")
    with redirect_stdout(windows):
        assert main(["--root", str(project.root), "status", "--format", "raw"]) == 0
    assert windows.buffer.getvalue() == b"caf\xe9 \xc3\xa9\r\nnext\n"
