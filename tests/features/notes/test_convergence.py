"""Whatever is done to notes, documents, code and settings, a synced graph equals a fresh one."""

import random

import pytest

from callsite.features.notes.pages import PageReader

NAMES = ["A", "b", "Box", "run"]
TARGETS = [*NAMES, "Box.run", "Sub.run", "m", "m.py", "m.py#run", "pkg.m.Box", "A#One", "deep/A", "note:b", "Nick"]
PAGES = [f"{folder}{name}.md" for folder in ("notes/", "notes/deep/", "docs/") for name in NAMES[:3]]
MODULES = ["m.py", "pkg/m.py", "sub.py", "tests/test_m.py"]
SOURCES = [
    "class Box:\n    def run(self): ...\n",
    "\n\ndef run(): ...\nclass Box: ...\n",
    "from m import Box\nclass Sub(Box): ...\n",
    "from pkg.m import *\nclass A: ...\n",
]
SETTINGS = [
    "",
    "[notes]\nwiki_links = false",
    '[notes]\nfolder = "docs"',
    '[notes.types.task]\naffects = {to = "task"}',
]


def page(rng):
    def pick():
        return rng.choice(TARGETS)

    front = [f"type: {rng.choice(['task', 'topic'])}", f"affects: {pick()}, {pick()}", "aliases: Nick", "due: soon"]
    body = [
        "# One",
        "## Two",
        f"[[{pick()}]] [[{pick()}]]",
        f"`{pick()}`",
        f"[x](../{rng.choice(PAGES + MODULES)}#one)",
    ]
    return "\n".join(["---", *front[: rng.randint(0, 4)], "---", *rng.sample(body, 4)])


def edit(tree, rng):
    there = [path for path in PAGES + MODULES if (tree.root / path).exists()]
    chance = rng.random()
    if chance < 0.25 and there:
        tree.write({rng.choice(there): None})
    elif chance < 0.3:
        tree.write({"callsite.toml": rng.choice(SETTINGS)})
    elif chance < 0.6:
        tree.write({rng.choice(MODULES): rng.choice(SOURCES)})
    else:
        tree.write({rng.choice(PAGES): page(rng)})


def seen(tree):
    sql = """SELECT r.path, r.line, r.column, r.in_id, r.out_id, r.field, r.confidence FROM relations r
             WHERE stratum = 'notes' UNION ALL SELECT path, start_line, end_line, id, parent_id, key, note_type
             FROM objects WHERE stratum = 'notes' ORDER BY 1, 2, 3, 4"""
    return tree.rows(sql, strata=["notes"]), tree.json("check", "--rule=dangling-ref,broken-link,unresolved-wiki-link")


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_converge(tree, make_tree, seed):
    rng = random.Random(seed)
    for _ in range(12):
        edit(tree, rng)
    for _ in range(12):
        for _ in range(rng.randint(1, 3)):
            edit(tree, rng)
            tree.index.update()
        files = [path for path in [*PAGES, *MODULES, "callsite.toml"] if (tree.root / path).exists()]
        assert seen(tree) == seen(make_tree().write({path: tree.read(path).encode() for path in files}))
    tree.assert_converged()


def test_editing_a_note_that_many_link_to_reads_only_that_note(tree, monkeypatch):
    tree.write({f"notes/{number}.md": "[[Hub#Top]] [[run]]" for number in range(20)})
    seen(tree.write({"notes/Hub.md": "# Top\n", "m.py": "def run(): ...\n"}))
    read, original = [], PageReader.read
    monkeypatch.setattr(PageReader, "read", lambda self, path, text: read.append(path) or original(self, path, text))
    seen(tree.write({"notes/Hub.md": "More\n\n# Top\n[[3]]", "m.py": "\ndef run(): return 1\n"}))
    assert read == ["notes/Hub.md"]
    tree.assert_converged()
