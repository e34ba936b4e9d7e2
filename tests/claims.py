"""Runs a page of claims: a small program, and what the commands must say of it.

A page has the files and the `## expect` block of `tests/pages.py`, but need not list every edge. Its lines are:

    app.py:7 save -> models.py:3       as there; also `~>`, `a.py:2 | b.py:2` and `none`
    app.py:14 save !> models.py:3      no exact relation to that target
    listed Store.save app.py:7         `refs` or `callers` gives that line, as a result or as undecided
    mentioned Store.save page.html:2   the same, or as text
    run unused :: lacks helper         a command's output `has TEXT` or `lacks TEXT`, or it `exits N`
    rename Store.save put :: python3 main.py     refused, or the command prints the same before and after
    rename! Store.save put :: python3 main.py    the same, but it must go through
    refuses Store.save put             refused, and not for its selector

Where a command needs a program that is not installed, the rename is still tried, and only the command is left out.
"""

import re
import shlex
import shutil
import subprocess

import pytest
from pages import BLOCK

SITE = re.compile(r"(?P<path>\S+):(?P<line>\d+) (?P<name>\S+) (?P<arrow>->|~>|!>) (?P<targets>.+)")
KINDS = {"->": ("calls", "instantiates"), "~>": ("references",), "!>": ("calls", "instantiates", "references")}
TARGETS = """SELECT r.relation_kind, o.path || ':' || o.name_line, r.resolution
             FROM relations r JOIN objects o ON o.id = r.out_id
             WHERE r.path = ? AND r.line = ? AND r.name = ? AND o.path IS NOT NULL"""


def site_fault(tree, line):
    site = SITE.fullmatch(line)
    assert site, f"not an expectation: {line}"
    assert int(site["line"]) <= len(tree.read(site["path"]).splitlines())
    rows = tree.rows(TARGETS, site["path"], int(site["line"]), site["name"])
    got = {(target, resolution) for kind, target, resolution in rows if kind in KINDS[site["arrow"]]}
    targets = [] if site["targets"] == "none" else [target.strip() for target in site["targets"].split("|")]
    if site["arrow"] == "!>":
        holds = not any((target, "exact") in got for target in targets)
    else:
        holds = got == {(target, "exact" if len(targets) == 1 else "overload") for target in targets}
    return None if holds else f"got {sorted(got)}"


def listing_fault(tree, line):
    claim, selector, place = shlex.split(line)
    parts = ("results", "undecided", "text") if claim == "mentioned" else ("results", "undecided")
    answers = [tree.json(verb, selector) for verb in ("refs", "callers")]
    got = {f"{row['path']}:{row['line']}" for answer in answers for part in parts for row in answer.get(part, [])}
    return None if place in got else f"lists only {sorted(got)} {answers[0].get('error', '')}"


def output_fault(tree, line):
    command, _, claim = line.removeprefix("run ").partition(" :: ")
    verb, _, text = claim.partition(" ")
    done = tree.run(*shlex.split(command))
    said = done.out + done.err
    if verb == "exits":
        holds = done.status == int(text)
    else:
        is_answer = done.status == 0 or (command.startswith("check") and done.status == 1)
        holds = is_answer and (text in said) == {"has": True, "lacks": False}[verb]
    return None if holds else f"exit {done.status}: {said}"


def rename_fault(make_tree, files, line):
    command, _, program = line.partition(" :: ")
    verb, *arguments = shlex.split(command)
    before, after = make_tree().write(files), make_tree().write(files)
    if refusal := after.json("rename", *arguments).get("error"):
        return f"refused: {refusal}" if verb == "rename!" or "selector" in refusal["code"] else None
    if verb == "refuses":
        return "it went through"
    if all((after.root / path).exists() and (after.root / path).read_bytes() == text for path, text in files.items()):
        return "it changed nothing"
    if not shutil.which(next(word for word in program.split() if "=" not in word and word != "cd")):
        return None
    old, new = (run_program(program, each.root) for each in (before, after))
    assert old.returncode == 0, old.stderr
    return None if (new.returncode, new.stdout) == (0, old.stdout) else f"broke it: {new.stderr or new.stdout}"


def run_program(program, folder):
    return subprocess.run(program, shell=True, cwd=folder, capture_output=True, encoding="utf-8", timeout=120)


def read_page(page):
    """Returns its files and its claims."""
    blocks = {block["name"].strip(): block["text"] for block in BLOCK.finditer(page.read_text(encoding="utf-8"))}
    lines = [line.strip() for line in blocks.pop("expect").splitlines() if line.strip()]
    assert lines
    return {path: text.encode() for path, text in blocks.items()}, lines


def assert_claims(tree, make_tree, files, lines):
    assert tree.json("status")["failures"] == []
    faults = []
    for line in lines:
        claim = line.split()[0]
        if claim in ("listed", "mentioned"):
            fault = listing_fault(tree, line)
        elif claim == "run":
            fault = output_fault(tree, line)
        elif claim in ("rename", "rename!", "refuses"):
            fault = rename_fault(make_tree, files, line)
        else:
            fault = site_fault(tree, line)
        if fault:
            faults.append(f"{line}: {fault}")
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)
