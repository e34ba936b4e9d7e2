"""Notes as people and editors save them, and the readers of YAML and Markdown beside a library's."""

import random

import pytest
from markdown_it import MarkdownIt

from callsite.features.notes.blocks import prose_blocks
from callsite.features.notes.front_matter import FrontMatter, simple_entries, yaml_entries

CLEAN = "---\ntype: decision\nstatus: café\ndecided: 2024-01-05\naffects:\n  - one\n  - two\n---\n# Why\n[[one]]\n"
REFS = "affects:\n  - one\n  - two"
SAVED = {
    "bom": b"\xef\xbb\xbf" + CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "blank-first": ("\n" + CLEAN).encode(),
    "trailing-spaces": CLEAN.replace("\n", "  \n").encode(),
    "tabs": CLEAN.replace("  - ", "\t- ").replace(": ", ":\t").encode(),
    "one-string": CLEAN.replace(REFS, "affects: one, two"),
    "quoted-string": CLEAN.replace(REFS, 'affects: "one,two"'),
    "flow-list": CLEAN.replace(REFS, "affects: [one, 'two']  # both"),
    "flush-list": CLEAN.replace("  - ", "- "),
    "obsidian": CLEAN.replace(REFS, 'affects:\n  - "[[one]]"\n  - "[[two|second]]"'),
    "bare-links": CLEAN.replace(REFS, "affects:\n  - [[one]]\n  - [[two]]"),
    "bare-links-in-a-row": CLEAN.replace(REFS, "affects: [[one]], [[two]]"),
    "backticks": CLEAN.replace(REFS, "affects: `one`, `two()`"),
    "capitals": CLEAN.replace("type: decision", "Type: Decision").replace("status", "Status"),
    "timestamp": CLEAN.replace("2024-01-05", "2024-01-05T09:30:00Z"),
    "quoted-date": CLEAN.replace("2024-01-05", "'2024/1/5'"),
    "dots": CLEAN.replace("---\n# Why", "...\n# Why"),
}


def test_every_way_to_save_a_note_reads_the_same(tree):
    tree.write({"app.py": "def one(): ...\ndef two(): ...\n", **{f"notes/{name}.md": SAVED[name] for name in SAVED}})
    read = {
        note["name"]: (note["type"], note["fields"], [ref["selector"] for ref in note["refs"].get("affects", [])])
        for note in tree.json("node", "list")["results"]
    }
    wanted = "decision", {"status": "café", "decided": "2024-01-05"}, ["symbol:app.py#one", "symbol:app.py#two"]
    assert read == dict.fromkeys(SAVED, wanted)
    not_yaml = {(found["path"], found["line"]) for found in tree.json("check")["findings"]}
    assert not_yaml == {("notes/backticks.md", 5), ("notes/bare-links-in-a-row.md", 5)}
    for name in SAVED:
        note = tree.json("node", "update", name, "--field=affects=two")
        assert (note["fields"], [ref["name"] for ref in note["refs"]["affects"]]) == (wanted[1], ["two"]), name


def test_a_value_that_lacks_its_quotes_is_read_and_reported(tree):
    note = tree.write({"notes/A.md": "---\ntype: task\nowner: @ana # lead\nstatus: blocked: review\n---\n"}).json(
        "node", "show", "A"
    )
    assert note["fields"] == {"owner": "@ana", "status": "blocked: review"}
    assert [problem.split(":")[1] for problem in note["problems"]] == ["3", "4"]


def test_a_folder_named_for_a_type_gives_its_notes_that_type(tree):
    assert tree.write({"notes/tasks/A.md": "---\nstatus: no\n---\n"}).json("node", "show", "A")["fields"] == {
        "status": "no"
    }


def test_the_quick_reader_of_front_matter_agrees_with_the_library():
    rng, compared = random.Random(1), 0
    starts = ["a:", "b: ", "c-d:  ", "- ", "  - ", "# c", ""]
    pieces = ["x", "y z", "é", "1", "null", "'q'", '"q"', "[x, y]", " # c", "#", ":", " ", ",", "", ""]
    for _ in range(1500):
        lines = (rng.choice(starts) + rng.choice(pieces) + rng.choice(pieces) for _ in range(rng.randint(1, 3)))
        text = "".join(line + "\n" for line in lines)
        if quick := simple_entries(text, 0, len(text)):
            compared += 1
            assert quick == yaml_entries(text, FrontMatter([], 0, len(text), len(text))).entries, text
    assert compared > 100


@pytest.mark.parametrize("seed", range(2))
def test_headings_and_prose_are_where_a_commonmark_parser_finds_them(seed):
    rng, parser = random.Random(seed), MarkdownIt()
    starts = ["", "", "", "> ", "- ", "1. ", "  ", "    "]
    rests = ["", "", "text", "text", "# Title", "## Title ##", "#no", "```", "~~~", "===", "---", "* * *"]
    for _ in range(500):
        text = "".join(rng.choice(starts) + rng.choice(rests) + "\n" for _ in range(6))
        wanted = [
            (token.map[0], int(token.tag[1]) if token.type == "heading_open" else 0)
            for token in parser.parse(text)
            if token.type in ("heading_open", "paragraph_open")
        ]
        assert [(text.count("\n", 0, block.start), block.level) for block in prose_blocks(text)] == wanted, text
