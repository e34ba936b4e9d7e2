"""Wiki links, other parsers, and what documents add to the graph."""

import sys

import pytest

CODE = "class Client:\n    def send(self): ...\nclass Other:\n    def send(self): ...\ndef connect(): ...\n"
WIRED = """
    [notes.types.task]
    story = "longtext"
    needs = "ref"
    [[notes.links]]
    type = "task"
    field = "story"
    relation = "needs"
"""


def links(tree, *columns):
    sql = f"""SELECT {", ".join(columns or ["o.key"])} FROM relations r JOIN objects o ON o.id = r.out_id
              JOIN objects source ON source.id = r.in_id WHERE r.stratum = 'notes' ORDER BY r.path, r.line, r.column"""
    rows = tree.rows(sql, strata=["notes"])
    return rows if len(columns) > 1 else [row[0] for row in rows]


def test_a_wiki_link_has_its_site_and_label(tree):
    tree.write({"app.py": CODE, "notes/Plan.md": "# Plan\n## Next steps\n"})
    tree.write({"a.md": "é [[plan]], [[Plan|the plan]]\n\n| [[Plan#Next steps\\|next]] | [[Client.send]] [[send]]\n"})
    assert links(tree, "o.key", "r.line", "r.column", "r.label") == [
        ("note:Plan", 1, 5, None),
        ("note:Plan", 1, 15, "the plan"),
        ("section:notes/Plan.md#next-steps", 3, 5, "next"),
        ("symbol:app.py#Client.send:method", 3, 33, None),
    ]


def test_code_and_comments_hold_no_links(tree):
    text = "`[[A]]`\n\n```\n[[A]] [x](A.md)\n```\n\n    [[A]]\n\n<!-- [[A]] -->\n\\[[A]]\n- item\n\n    [[A|only]]\n"
    assert links(tree.write({"A.md": "", "b.md": text.encode()}), "r.label") == ["only"]


def test_a_link_becomes_an_edge_when_its_target_appears_and_stops_when_that_is_ambiguous(tree):
    tree.write({"notes/A.md": "[[Later]] [[connect]] [[Nick]]"})
    assert links(tree) == []
    tree.write({"notes/deep/later.md": "---\naliases: [Nick]\n---\n", "app.py": CODE})
    assert links(tree) == ["note:deep/later", "symbol:app.py#connect:function", "note:deep/later"]
    tree.write({"other.py": CODE, "notes/deep/later.md": ""})
    assert links(tree) == ["note:deep/later"]


def test_a_policy_wires_the_links_in_a_field_to_a_typed_edge(tree):
    tree.write({"callsite.toml": WIRED, "notes/A.md": "---\ntype: task\nstory: After [[B]] and [[C]]\n---\n[[C]]"})
    tree.write({"notes/C.md": ""})
    columns = "r.relation_kind", "r.field", 'r."order"', "o.key", "r.column"
    assert links(tree, *columns) == [("ref", "needs", 1, "note:C", 26), ("mentions", None, None, "note:C", 3)]
    assert links(tree.write({"notes/B.md": ""}), *columns)[0] == ("ref", "needs", 0, "note:B", 16)


@pytest.mark.parametrize("is_removed", [False, True])
def test_all_else_works_without_wiki_links(tree, monkeypatch, is_removed):
    if is_removed:
        monkeypatch.setitem(sys.modules, "callsite.features.notes.wiki", None)
    else:
        tree.write({"callsite.toml": "[notes]\nwiki_links = false"})
    tree.write({"app.py": CODE}).run("node", "create", "task", "A", "--field=affects=Client", "--body=[[connect]]")
    assert links(tree) == ["symbol:app.py#Client:class"]
    assert tree.run("check").status == 0


def test_a_package_can_add_a_second_syntax(tree, make_tree, monkeypatch):
    tree.write({"callsite.toml": '[notes]\nwiki_links = false\n[[notes.links]]\nparser = "at"'})
    tree.write({"app.py": CODE, "a.md": "@{Client} `@{Other}` [[connect]]"})
    assert 'no link parser "at"' in tree.run("check").err
    package = {
        "at_links-1.dist-info/METADATA": "Name: at-links\nVersion: 1\n",
        "at_links-1.dist-info/entry_points.txt": "[callsite.link_parsers]\nat = at_links:parse\n",
        "at_links.py": """
            import re
            from callsite.facts.links import Link
            def parse(text):
                return [Link(found.span(), found.span(1)) for found in re.finditer(r"@{(.+?)}", text)]
        """,
    }
    monkeypatch.syspath_prepend(make_tree().write(package).root)
    assert links(tree) == ["symbol:app.py#Client:class"]


def test_headings_become_nested_sections(tree):
    tree.write({"a.md": "---\ntitle: x\n---\n# The `A` *b*\ntext\n## Use\n```\n# no\n```\n## Use\n\nLast\n====\n"})
    sql = """SELECT o.key, o.name, o.start_line, o.end_line, parent.key FROM objects o
             JOIN objects parent ON parent.id = o.parent_id WHERE o.object_kind = 'section' ORDER BY o.start_line"""
    assert tree.rows(sql, strata=["notes"]) == [
        ("section:a.md#the-a-b", "The A b", 4, 11, "file:a.md"),
        ("section:a.md#use", "Use", 6, 9, "section:a.md#the-a-b"),
        ("section:a.md#use-1", "Use", 10, 11, "section:a.md#the-a-b"),
        ("section:a.md#last", "Last", 12, 13, "file:a.md"),
    ]


def test_a_relative_link_is_exact_and_a_code_span_is_a_guess(tree):
    text = "# Top\n[x](../app.py#L2) [y](<b c.md#part>) [z](https://example.com/a.md) `connect()` `send`\n"
    text += "\n[r]: b%20c.md\n"
    tree.write({"app.py": CODE, "docs/a.md": text, "docs/b c.md": "# Part"})
    assert links(tree, "o.key", "r.resolution") == [
        ("file:app.py", "exact"),
        ("section:docs/b c.md#part", "exact"),
        ("symbol:app.py#connect:function", "heuristic"),
        ("file:docs/b c.md", "exact"),
    ]
    assert set(links(tree, "source.key")) == {"section:docs/a.md#top"}
