"""Choosing rules, the forms of the output, and `--since`."""

import json
import shutil

from callsite.features.checks import catalogue

FILES = {"app.py": "def f(a): ...\nf()\n", "a.md": "[x](gone.md) [[Later]]\n"}
BAN = '[[check.forbid_flow]]\nsource = "ENV::TOKEN"\nsink = "STDOUT::"\n'
CAPTURE = '[index]\ncapture = ["io"]\n'


def found(tree, *arguments):
    return [(one["rule"], one["path"], one["line"]) for one in tree.json("check", *arguments)["findings"]]


def test_findings_come_as_text_or_sarif_and_set_the_status(tree):
    assert tree.run("check").status == 0
    outcome = tree.write(FILES).run("check")
    assert outcome.status == 1
    assert "app.py:2:1: call-does-not-fit: f is not given a\n" in outcome.out
    (run,) = json.loads(tree.run("check", "--format", "sarif").out)["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["broken-link", "call-does-not-fit"]
    region = run["results"][1]["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 2}
    assert "broken-link" in [rule["id"] for rule in run["tool"]["driver"]["rules"]]


def test_rules_are_turned_on_and_off(tree):
    settings = '[check]\nexclude = ["app.py"]\n[check.rules]\nbroken-link = false\nunresolved-wiki-link = true\n'
    assert found(tree.write({**FILES, "callsite.toml": settings})) == [("unresolved-wiki-link", "a.md", 1)]
    assert found(tree, "--rule", "broken-link") == [("broken-link", "a.md", 1)]
    assert tree.json("check", "--rule", "nope")["error"]["code"] == "invalid_argument"
    assert (
        tree.write({"callsite.toml": "[check.rules]\nnope = true"}).json("check")["error"]["code"] == "invalid_settings"
    )


def test_a_new_rule_is_one_file(tree, tmp_path, monkeypatch):
    folder = shutil.copytree(catalogue._FOLDER, tmp_path / "rules")
    (folder / "short-name.sql").write_text(
        "-- A name is short.\n"
        "SELECT path, name_line AS line, 1 AS column, name AS message FROM objects WHERE name = 'f'"
    )
    monkeypatch.setattr(catalogue, "_FOLDER", str(folder))
    assert "app.py:1:1: short-name: f" in tree.write(FILES).run("check").out


def test_since_shows_only_what_is_new_wherever_the_old_has_moved(tree):
    tree.write({**FILES, "lib.py": "def g(): ...\n", "notes/A.md": "---\ntype: task\naffects: g\n---\n"}).commit()
    assert tree.run("check", "--since", "HEAD").status == 0
    tree.write({"app.py": "\n\ndef f(a): ...\nf()\nx = f()\n", "a.md": None, "b.md": FILES["a.md"], "lib.py": ""})
    assert found(tree, "--since", "HEAD") == [("call-does-not-fit", "app.py", 4), ("dangling-ref", "notes/A.md", 3)]
    assert tree.commit().json("check", "--since", "HEAD~1")["earlier"] == 2
    assert tree.json("check", "--since=--help")["error"]["code"] == "unknown_revision"


def test_a_forbidden_flow_is_never_passed_over_in_silence(tree):
    tree.write({"callsite.toml": BAN, "app.py": "import os\nos.environ['TOKN']\n"})
    assert tree.json("check")["error"]["code"] == "not_captured"
    assert "is not checked" in tree.write({"callsite.toml": CAPTURE + BAN}).run("check").err
    tree.write({"app.py": "import os\ndef run(unknown):\n    unknown.send(os.environ['TOKEN'])\n"})
    assert (found(tree), "not ruled out" in tree.run("check").err) == ([], True)
    assert found(tree.write({"callsite.toml": CAPTURE + BAN + "strict = true"})) == [("forbidden-flow", "app.py", 3)]


def test_since_knows_an_earlier_flow(tree):
    leak = "import os\nprint(os.environ['TOKEN'])\n"
    tree.write({"callsite.toml": CAPTURE + BAN, "old.py": leak}).commit().write({"new.py": leak})
    assert found(tree, "--since", "HEAD") == [("forbidden-flow", "new.py", 2)]
