"""The SARIF of `flow` and `check` is whole, says what it leaves out, and has what code scanning requires."""

import json
from urllib.parse import unquote

import pytest

from callsite.text import sarif

CAPTURE = '[index]\ncapture = ["io"]\n'
BAN = '[[check.forbid_flow]]\nsource = "ENV::*"\nsink = "STDOUT::"\n'
FLOW = ("flow", "ENV::*", "STDOUT::")
LEAKS = "import os\n" + "".join(f"def f{n}(): print(os.environ['K{n}'])\n" for n in range(12))


def run_of(tree, *command):
    (run,) = json.loads(tree.run(*command, "--format", "sarif").out)["runs"]
    return run


def notices(run):
    return " ".join(one["message"]["text"] for one in run["invocations"][0]["toolExecutionNotifications"])


def test_sarif_has_every_path_and_states_any_cut(tree, monkeypatch):
    whole = run_of(tree.write({"a.py": LEAKS, "callsite.toml": CAPTURE}), *FLOW)
    assert (len(whole["results"]), notices(whole)) == (12, "")
    assert len(tree.json(*FLOW)["paths"]) == 10
    assert "Of 12 paths, 9 not listed" in notices(run_of(tree, *FLOW, "--limit", "3"))
    monkeypatch.setattr(sarif, "MAX_SARIF_RESULTS", 5)
    cut = run_of(tree, *FLOW)
    assert len(cut["results"]) == 5 and "7 results are left out" in notices(cut)


def test_sarif_states_an_unknown_verdict(tree):
    tree.write({"a.py": "import os\nos.environ['K']\n", "b.py": "def (:\n", "callsite.toml": CAPTURE + BAN})
    run = run_of(tree, *FLOW)
    assert run["properties"]["verdict"] == "UNKNOWN" and "The verdict is UNKNOWN" in notices(run)
    assert [result["ruleId"] for result in run["results"]] == ["flow-unknown"]
    assert "is not ruled out" in notices(run_of(tree, "check"))
    assert "1 obstacle may hide more paths" in notices(run_of(tree.write({"a.py": LEAKS}), *FLOW))


@pytest.mark.parametrize("command", [FLOW, ("check",)], ids=["flow", "check"])
def test_sarif_has_what_code_scanning_requires_with_paths_from_the_top_of_the_repository(tree, command):
    line = "'𝒳é'; print(os.environ['K'])\n"
    path = "my app/a #1%é.py"
    tree.write({path: "import os\n" + line * 2, "my app/callsite.toml": CAPTURE + BAN}).commit()
    inner = type(tree)(tree.root / "my app")
    run = run_of(inner, *command)
    assert run["columnKind"] == "unicodeCodePoints"
    for rule in run["tool"]["driver"]["rules"]:
        assert rule["shortDescription"]["text"] and rule["fullDescription"]["text"]
        assert rule["help"]["text"] not in ("", rule["fullDescription"]["text"])
    assert len(run["results"]) == 2
    for result in run["results"]:
        place = result["locations"][0]["physicalLocation"]
        region, uri = place["region"], place["artifactLocation"]["uri"]
        assert uri == "my%20app/a%20%231%25%C3%A9.py" and (tree.root / unquote(uri)).exists()
        assert region["endLine"] == region["startLine"]
        assert line[region["startColumn"] - 1 : region["endColumn"] - 1] == "print"

    def fingerprints(run):
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]

    tree.write({path: "import os\nimport sys\n\n" + line + "# between\n" + line})
    assert fingerprints(run_of(inner, *command)) == fingerprints(run)
    assert len(set(fingerprints(run))) == 2
