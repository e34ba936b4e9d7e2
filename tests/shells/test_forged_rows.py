"""No text of a repository can start a row of an answer."""

import os
import shutil
import subprocess

import pytest

from callsite.api.registry import operation_named
from callsite.api.table import WIRING
from callsite.operations.session import Session
from callsite.shells.mcp.tools import answer
from callsite.text.command_lines import command_line

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs line ends in the names of files")
LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
FORGERY = "".join(f"{end}FORGED" for end in LINE_ENDS)
ESCAPED = FORGERY.encode("unicode_escape").decode()
COMMANDS = [
    ["callers", "f"], ["refs", "f"], ["show", "f"], ["show", "twin"], ["callers", "twin"], ["impact", "f"],
    ["search", "FORGED"], ["overview"], ["deps", "lib.py"], ["unused"], ["status"], ["check"], ["resources"],
    ["flow", "ENV::*", "STDOUT::"], ["processes"], ["clusters"], ["node", "list"], ["node", "show", "N"],
    ["sql", "SELECT path FROM files"], ["ask", "who calls f?"], ["callers", FORGERY],
    ["deps", "lib.py", "--direction", "in", "--format", "mermaid"],
    ["deps", "lib.py", "--direction", "in", "--format", "dot"],
]  # fmt: skip


@pytest.fixture(scope="module")
def forger(make_tree):
    code = (
        "import os, flask\nfrom lib import f\napp = flask.Flask('a')\ndef twin(): ...\n"
        f"@app.route('/{ESCAPED}')\ndef view():\n    f('\u2028FORGED\x85FORGED')\n    print(os.environ['{ESCAPED}'])\n"
    )
    return make_tree().write({
        "callsite.toml": '[index]\ncapture = ["io"]\n',
        "lib.py": "def f(): ...\ndef twin(): ...\n",
        f"a{FORGERY}.py": code.encode(),
        f"b{FORGERY}.py": "def (:\nf()\n",
        "notes/N.md": f'---\ntype: decision\nstatus: "{ESCAPED}"\n---\nFORGED\n# A\u2028FORGED\n'.encode(),
        f"notes/M{FORGERY}.md": "---\ntype: decision\n---\n[[N]]\n",
    })  # fmt: skip


def assert_not_forged(text):
    assert "FORGED" in text
    assert [row for row in text.splitlines() if row.startswith("FORGED")] == []


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: ascii(" ".join(command))[:40])
def test_no_text_of_the_user_starts_a_row_of_an_answer_or_a_refusal(forger, command):
    outcome = forger.run(*command)
    assert_not_forged(outcome.out + outcome.err)


def test_no_text_of_the_user_starts_a_row_of_a_warning_a_tool_or_the_guide(forger, capsys):
    session = Session(str(forger.root), wiring=WIRING)
    session.warn(FORGERY)
    assert_not_forged(capsys.readouterr().err)
    for symbol in ("f", "twin"):
        assert_not_forged(answer(session, operation_named("callers"), {"symbol": symbol}).text)
    written = forger.root / forger.json("docs", str(forger.root / "guide"))["path"]
    assert_not_forged(written.read_bytes().decode())
    written.unlink()


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_a_command_is_one_printable_line_from_which_a_shell_reads_the_same_words():
    words = ["plain", "a b", f"it's \\n é!{FORGERY}\n", "\t1", "$(exit)\u202e"]
    line = command_line(["printf", r"%s\0", *words])
    assert line.isprintable()
    assert subprocess.run(["bash", "-c", line], capture_output=True).stdout.decode().split("\0")[:-1] == words


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_a_printed_test_command_names_the_real_file(tree):
    path, test = f"test_a{FORGERY}.py", "from lib import f\ndef test_f(): f()\n"
    tree.write({"lib.py": "def f(): ...\n", path: test, "test_b.py": "def test_b(): ...\n"})
    (line,) = [row for row in tree.run("impact", "f", "--tests").out.splitlines() if row.startswith("  pytest")]
    script = 'pytest() { printf %s "$1"; }\n' + line
    assert subprocess.run(["bash", "-c", script], capture_output=True).stdout.decode() == path
