"""`index --document-provider`, with a real program in the agent's place."""

import json
import os
import shlex
import sys
from pathlib import Path

import pytest

FILES = {"app.py": "def connect(): ...\n", "guide.md": "# Guide\nFirst, open a link.\n", "notes/A.md": "Mine"}
ANSWER = {
    "summary": "How to\x1b start",
    "sections": [{"title": "Opening", "line": 2, "level": 2}, {"title": "Invented", "line": 99}, "junk"],
    "references": [{"target": "connect", "line": 2}, {"target": "invented", "line": 2}, {"target": 5, "line": 1}],
}


@pytest.fixture
def provider(tmp_path):
    """Makes a command that logs each path which it is asked about, and then runs the given code."""
    log = tmp_path / "asked"
    log.touch()

    def command(code):
        start = f"import json, sys, time; open({str(log)!r}, 'a').write(json.load(sys.stdin)['path'] + ' '); "
        return shlex.join([sys.executable, "-S", "-c", start + code])

    command.asked = lambda: log.read_text().split()
    return command


def model_made(tree):
    made = [record for record in tree.records() if record.get("isModelMade")]
    return [(record["name"], record.get("summary") or record.get("resolution")) for record in made]


def test_an_answer_is_checked_marked_and_kept_for_as_long_as_the_text_is(tree, provider):
    command = provider(f"print('Here: ```json', {json.dumps(ANSWER)!r}, '```')")
    assert tree.write(FILES).json("index", "--document-provider", command)["enriched"] == 1
    wanted = [("guide.md", "How to start"), ("Opening", None), ("connect", "heuristic")]
    assert model_made(tree) == wanted
    assert "said by a model" in tree.run("show", "connect").out
    tree.run("index", "--full", "--document-provider", command)
    assert (provider.asked(), model_made(tree)) == (["guide.md"], wanted)
    assert model_made(tree.write({"guide.md": "# Changed\n\n"})) == []
    assert model_made(tree.write(FILES)) == wanted


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("sys.exit(3)", "status 3"),
        ("print('I cannot')", "no JSON"),
        ("print('[' * 100000)", "no JSON"),
        ("print('x' * 2**21)", "more than 1 MiB"),
        ("time.sleep(600)", "took more than"),
    ],
)
def test_a_provider_that_fails_leaves_the_graph_as_it_is_without_one(tree, provider, code, says):
    if "sleep" in code:
        settings = Path(os.environ["XDG_CONFIG_HOME"], "callsite", "config.toml")
        settings.parent.mkdir(parents=True)
        settings.write_text("[documents]\ntimeout = 0.2\n")
    before = tree.write(FILES).records()
    outcome = tree.run("index", "--document-provider", provider(code))
    assert outcome.status == 0
    assert says in outcome.err
    assert tree.records() == before


def test_a_repository_cannot_turn_it_on(tree, provider):
    command = json.dumps(provider("print('{}')"))
    tree.write({**FILES, "callsite.toml": f"[documents]\nprovider = {command}"}).run("index")
    tree.write({"callsite.toml": f"[index]\ndocument_provider = {command}"}).run("index")
    assert provider.asked() == []
