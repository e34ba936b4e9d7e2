"""Mermaid, Graphviz and GraphML, read back by their own tools where those run here."""

import json
import re
import shutil
import subprocess

import networkx
import pytest

AWKWARD = 'a "b" <i>&amp; `c` %%{x}%%.py'


@pytest.fixture(scope="module")
def drawing(make_tree):
    return make_tree().write({
        "shapes.py": '''
            class Shape:
                def area(self):
                    """Less < more & \\x01 \x02 more."""

            class Square(Shape):
                def area(self):
                    return len("side")

            def total(shape: Shape, unknown):
                unknown.area()
                return shape.area() + shape.area()

            import os
        ''',
        AWKWARD: "from shapes import total\ntotal(1, 2)\n",
    })  # fmt: skip


def arrows(mermaid):
    labels = dict(re.findall(r'^  (n\d+)\(?\["(.*)"\]\)?$', mermaid, re.MULTILINE))
    found = re.findall(r'^  (n\d+) (\S+?>)(?:\|"(.*)"\|)? (n\d+)$', mermaid, re.MULTILINE)
    return [(labels[source], style, caption, labels[target]) for source, style, caption, target in found]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["callers", "Shape.area"], ("total", "-->", "×2", "Shape.area")),
        (["callers", "Shape.area", "--confidence", "same_module"], ("total", "-.->", "(guess)", "Shape.area")),
        (["callees", "Square.area"], ("Square.area", "-->", "", "builtins.len")),
        (["refs", "Shape"], ("total", "-->", "references", "Shape")),
        (["implementors", "Shape"], ("Square", "-->", "extends", "Shape")),
        (["impact", "Square.area"], ("total", "-->", "", "Square.area")),
        (["trace", "total"], ("total", "-->", "", "Square.area")),
        (["path", "total", "builtins.len"], ("Square.area", "-->", "", "builtins.len")),
        (["deps", "shapes.py"], ("shapes.py", "-->", "1", "os")),
    ],
)
def test_an_arrow_points_from_the_user_to_the_used(drawing, command, expected):
    assert expected in arrows(drawing.run(*command, "--format", "mermaid").out)


def test_mermaid_says_what_it_leaves_out_and_keeps_names_as_text(drawing):
    assert "%% 1 undecided site not drawn" in drawing.run("callers", "Shape.area", "--format", "mermaid").out
    ((label, *_),) = arrows(drawing.run("callers", "total", "--format", "mermaid").out)
    assert not set(label) & set('"<>&`%{')
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == AWKWARD


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_names_as_they_are(drawing):
    source = drawing.run("impact", "Shape.area", "--format", "dot").out
    graph = json.loads(
        subprocess.run(["dot", "-Tjson"], input=source, capture_output=True, text=True, check=True).stdout
    )
    drawn = {step["text"] for node in graph["objects"] for step in node["_ldraw_"] if "text" in step}
    assert drawn == {"Shape.area", "Square.area", "total", AWKWARD}


def test_graphml_holds_the_same_graph_as_the_export(drawing):
    graph = networkx.parse_graphml(drawing.run("export", "--format", "graphml").out, force_multigraph=True)
    records = drawing.records()
    objects = {record["id"]: record for record in records if record["record"] == "object"}
    assert {id: (node["key"], node.get("nameLine")) for id, node in graph.nodes(data=True)} == {
        id: (record["key"], record.get("nameLine")) for id, record in objects.items()
    }
    assert sorted((source, target, kind) for source, target, kind in graph.edges(data="relationKind")) == sorted(
        (record["in"], record["out"], record["relationKind"]) for record in records if record["record"] == "relation"
    )
