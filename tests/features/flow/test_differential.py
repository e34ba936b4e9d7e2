"""Generates programs, runs them with marked values in the environment, and compares what they print with `flow`.

A file under `programs/` has a language's `frame`, and steps that take a string from `$x` to a new variable `$y`. The
`carriers` may pass the value on, and the `blockers` never do. Before a line of dashes, a step has declarations for the
top level. `FLOW_SEEDS=20 pytest -s` runs more programs, and prints the figures.
"""

import os
import random
import shutil
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path
from string import Template
from textwrap import indent

import pytest

from callsite import Graph

CHAINS = 80
SEEDS = range(int(os.environ.get("FLOW_SEEDS", "2")))
PROGRAMS = Path(__file__).with_name("programs")


def chain(language, number, chance):
    """A function that reads a variable and prints what some steps make of it, and whether one of them blocks."""
    steps = chance.choices(language["carriers"], k=chance.randint(1, 4))
    if is_blocked := chance.random() < 0.4:
        steps.insert(chance.randint(0, len(steps)), chance.choice(language["blockers"]))
    declarations, body = [], []
    for position, step in enumerate(steps):
        text = Template(step).substitute(x=f"v{position}", y=f"v{position + 1}", n=f"{number}_{position}")
        declared, _, statements = text.rpartition("---\n")
        declarations.append(declared)
        body.append(statements.strip("\n"))
    values = {"name": f"chain{number}", "variable": f"S{number}", "last": f"v{len(steps)}"}
    function = Template(language["function"]).substitute(values, body=indent("\n".join(body), "    "))
    return "".join(declarations) + function, is_blocked


def outcomes(tree, language, seed):
    """For each chain: whether it was blocked, whether its value was printed, the verdict, and its text."""
    chance = random.Random(seed)
    chains = [chain(language, number, chance) for number in range(CHAINS)]
    calls = "\n".join(Template(language["call"]).substitute(name=f"chain{number}") for number in range(CHAINS))
    program = Template(language["frame"]).substitute(chains="\n".join(text for text, _ in chains), calls=calls)
    tree.write({language["file"]: program.encode(), **language.get("files", {})})
    marks = {f"S{number}": f"#{number}#" for number in range(CHAINS)}
    printed = ""
    for command in language["run"]:
        command = [word.format(python=sys.executable, built=tree.root.parent / "built") for word in command]
        done = subprocess.run(command, cwd=tree.root, env=os.environ | marks, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[:3000]
        printed = done.stdout
    graph = Graph(tree.root)
    graph.index(capture=["io"])
    for (text, is_blocked), (name, mark) in zip(chains, marks.items(), strict=True):
        yield is_blocked, mark in printed, graph.flow(f"ENV::{name}", "STDOUT::")["verdict"], text


@pytest.mark.parametrize("name", sorted(path.stem for path in PROGRAMS.glob("*.toml")))
def test_what_a_run_shows_agrees_with_the_verdicts(make_tree, name):
    language = tomllib.loads((PROGRAMS / f"{name}.toml").read_text("utf-8"))
    if not shutil.which(language["run"][0][0].format(python=sys.executable)):
        pytest.skip(f"{language['run'][0][0]} is not on PATH")
    rows = [row for seed in SEEDS for row in outcomes(make_tree(), language, seed)]
    happened = Counter(verdict for _, was_printed, verdict, _ in rows if was_printed)
    planted = Counter(verdict for is_blocked, _, verdict, _ in rows if is_blocked)
    print(f"\n{name}: flows {dict(happened)}; planted non-flows {dict(planted)}")
    assert not any(is_blocked and was_printed for is_blocked, was_printed, _, _ in rows)
    missed = [text for _, was_printed, verdict, text in rows if was_printed and verdict == "NO_FLOW"]
    assert not missed, min(missed, key=len)
    assert happened["FOUND"] >= 0.9 * happened.total() > CHAINS / 3
    assert planted["NO_FLOW"] >= 0.8 * planted.total() > CHAINS / 5
