"""Mutates well-formed inputs. Each must give an answer or a refusal, and never a fault.

The mutations are seeded. `FUZZ_ROUNDS=3000 pytest tests/test_fuzzing.py` goes on for longer.
"""

import json
import os
import random
import re
import signal
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from features.compilers.test_frontends import B_GO, LIBRARY, USE, write_index
from pages import BLOCK

from callsite.languages import catalogue

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
AWKWARD = [
    *(bytes([byte]) for byte in b"\0\n\r\t\"'`\\/#:;,.()[]{}<>|*&!?%@=-\x1b\xff"),
    *(
        text.encode()
        for text in ("é😀", "\u2028", "\ufeff", "---\n", "[[", "]]", "null", "-1", "9" * 30, "1e999", "\\ud800")
    ),
]
PROJECT = {
    "app.py": "class Store:\n    def save(self):\n        return load()\n\ndef load():\n    return Store().save()\n",
    "notes/Other.md": "# Part\n",
}
SETTINGS = """version = 1
[index]
include = ["*.py", "notes/"]
sync = "always"
capture = ["io"]
[notes]
folder = "notes"
[notes.types.decision]
status = "text"
affects = { type = "ref", to = ["symbol"] }
[[notes.links]]
type = "decision"
relation = "affects"
[[flow.sources]]
name = "vault.read"
resource = "ENV"
named_by = [0, "key"]
[[check.forbid]]
from = "app.py"
to = "notes/"
[[check.forbid_flow]]
source = "ENV::*"
sink = "STDOUT::"
"""
NOTE = """---
type: decision
status: "open" # why
decided: 2026-01-02
aliases: [First, 'Second']
affects:
  - Store.save
  - "[[Other#Part|label]]"
---
# Title
See [[Other]], [the code](../app.py#L2), `load` and [a part][ref].

> - ```
>   [[Code]]

[ref]: <Other.md#part>
"""
TRACE = (
    '{"caller": {"path": "app.py", "line": 3, "column": 16}, "callee": {"path": "app.py", "name": "load"}, "count": 3}'
)
PROFILE = {
    "nodes": [
        {"id": 1, "callFrame": {"functionName": "save", "url": "app.py", "lineNumber": 1}, "children": [2]},
        {"id": 2, "callFrame": {"functionName": "load", "url": "app.py", "lineNumber": 4}, "hitCount": 2},
    ],
    "samples": [2, 2],
}  # fmt: skip


def mutated(data, chance):
    for _ in range(chance.randint(1, 3)):
        words = [found.span() for found in re.finditer(rb"\w+|\W", data)] or [(0, 0)]
        (start, end), (other, other_end) = chance.choice(words), chance.choice(words)
        end = chance.choice([start, end, end, end + chance.randint(1, 40)])
        data = data[:start] + chance.choice([b"", chance.choice(AWKWARD), data[other:other_end]]) + data[end:]
    return data


def variants(*samples, rounds=ROUNDS):
    chance = random.Random(1)
    for _ in range(rounds):
        sample = chance.choice(samples)
        yield mutated(sample if isinstance(sample, bytes) else sample.encode(), chance)


def survives(tree, given, *commands):
    for command in commands:
        try:
            assert tree.run(*command).status in (0, 1, 2)
        except Exception as error:
            error.add_note(f"{command} on {given!r:.3000}")
            raise


@pytest.fixture
def project(tree):
    return tree.write(PROJECT)


def test_selectors_searches_and_questions(project):
    samples = ["symbol:app.py#Store.save:method~1", "app.py:3:16", "module:app", "route:GET /a", "who calls `load`?"]
    for data in variants(*samples):
        text = os.fsdecode(data)
        survives(project, data, *([name, "--", text] for name in ("callers", "search", "ask", "overview")))


def test_settings(project):
    for data in variants(SETTINGS):
        survives(project.write({"callsite.toml": data}), data, ["check"], ["resources"])


def test_front_matter_and_links(project):
    for data in variants(NOTE):
        commands = ["check"], ["node", "show", "A"], ["node", "update", "A", "--field", "status=done"]
        survives(project.write({"notes/A.md": data}), data, *commands)
    project.assert_converged()


@pytest.mark.parametrize(("name", "sample"), [("a.jsonl", TRACE), ("a.cpuprofile", json.dumps(PROFILE))])
def test_traces_to_import(project, tmp_path, name, sample):
    for data in variants(sample):
        (tmp_path / name).write_bytes(data)
        survives(project, data, ["record", "--import", str(tmp_path / name)], ["callers", "load"])


def test_kept_traces(project, tmp_path):
    (tmp_path / "a.jsonl").write_text(TRACE)
    project.run("record", "--import", str(tmp_path / "a.jsonl"))
    (kept,) = (path for path in (project.root / ".callsite" / "traces").iterdir() if path.name[0] != ".")
    for data in variants(kept.read_bytes()):
        kept.write_bytes(data)
        survives(project, data, ["callers", "load"])


def test_scip(tree):
    file = Path(write_index(tree.write({"lib.py": LIBRARY, "use.py": USE}), [B_GO]))
    for data in variants(file.read_bytes()):
        file.write_bytes(data)
        survives(tree, data, ["index", "--scip", str(file)], ["export"])


def test_exports(project, tmp_path):
    file = tmp_path / "graph.jsonl"
    for data in variants(project.run("export", "--whole").out):
        file.write_bytes(data)
        questions = ([name, "load", "--at", "graph"] for name in ("impact", "show", "search"))
        survives(project, data, ["import", str(file)], *questions)


@cache
def sources():
    found = {}
    for page in sorted(Path(__file__).parent.rglob("*.md")):
        for block in BLOCK.finditer(page.read_text("utf-8")):
            found.setdefault(catalogue.language_of(block["name"]), []).append((block["name"], block["text"]))
    return {name: files for name, files in found.items() if name and catalogue.is_parsed(name)}


PARSE_WITH_THE_BARE_GRAMMAR = """
import importlib, resource, sys, tree_sitter
resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
grammar = getattr(importlib.import_module(sys.argv[1]), sys.argv[2])()
tree_sitter.Parser(tree_sitter.Language(grammar)).parse(sys.stdin.buffer.read())
"""


def stalls_the_grammar(failure, file):
    """Kotlin's grammar takes very long on some broken texts. Giving up such a file is the right answer."""
    if failure["language"] != "kotlin" or "CPU seconds" not in failure["reason"]:
        return False
    command = [sys.executable, "-c", PARSE_WITH_THE_BARE_GRAMMAR, "tree_sitter_kotlin", "language"]
    return subprocess.run(command, input=file.read_bytes()).returncode == -signal.SIGKILL


@pytest.mark.parametrize("language", sorted(sources()))
def test_mutated_source_is_lowered_and_resolved(tree, language):
    files = {
        f"{number}/{Path(sources()[language][0][0]).name}": data
        for number, data in enumerate(variants(*(text for _, text in sources()[language]), rounds=3 * ROUNDS))
    }
    failed = [one for one in tree.write(files).json("status")["unread"] if "failed" in one["reason"]]
    failed = [one for one in failed if not stalls_the_grammar(one, tree.root / one["path"])]
    assert not failed, (len(failed), failed[0], files[failed[0]["path"]])
    tree.run("index", "--capture", "io")
    failed = tree.rows("SELECT path, gap FROM flow_form WHERE gap LIKE '%failed%'", strata=["flow"])
    assert not failed, (len(failed), failed[0], files[failed[0][0]])
