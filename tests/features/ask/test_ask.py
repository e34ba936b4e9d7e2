"""`callsite ask`, and matching by meaning."""

import json
import shlex
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("question", "command"),
    [
        ("Who calls `Store.save`?", "callers symbol:shop/_store.py#Store.save"),
        ("where is save in shop/prices.py called", "callers symbol:shop/prices.py#Receipt.save"),
        ("which functions call the code that counts the goods?", "callers symbol:shop/_store.py#count_goods"),
        ("Where is DiskStore used?", "refs symbol:shop/_store.py#DiskStore"),
        ("what does checkout call", "callees symbol:app.py#checkout"),
        ("What breaks if we change count_goods?", "impact symbol:shop/_store.py#count_goods"),
        ("which tests cover write_out", "impact symbol:shop/_store.py#write_out --tests"),
        ("how does main reach write_out?", "path symbol:app.py#main symbol:shop/_store.py#write_out"),
        ("what inherits from Store", "implementors symbol:shop/_store.py#Store"),
        ("what does app.py depend on?", "deps file:app.py"),
        ("what’s in shop/", "overview dir:shop"),
        ("any unused functions?", "unused"),
    ],
)
def test_a_question_runs_the_command_that_it_prints(shop, question, command):
    asked = shop.json("ask", question)
    assert shlex.split(asked["command"]) == ["callsite", *command.split()]
    assert asked["answer"] == shop.json(*command.split())
    assert shop.run("ask", question).out.startswith(f"$ {asked['command']}\n{shop.run(*command.split()).out}")


def test_a_name_with_several_meanings_lists_the_others(shop):
    assert len(shop.json("ask", "who calls save")["alternatives"]) >= 3


@pytest.mark.parametrize(
    "question", ["make me a sandwich", "", "who calls the quantum flux capacitor", "who calls ???"]
)
def test_it_says_so_when_it_does_not_understand(shop, question):
    assert shop.json("ask", question)["error"]["code"] == "not_understood"


def test_meaning_finds_what_shares_no_word_and_is_kept_by_content(tree, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
    tree.write({"a.py": "def remove_file(): ...\ndef compute_tax(): ...\ndef draw_circle(): ...\n"})
    assert tree.json("search", "erase document")["results"] == []
    answer = tree.json("search", "erase document", "--semantic")
    if "cannot download the model" in json.dumps(answer):
        pytest.skip("the model cannot be downloaded here")
    assert (answer["results"][0]["qualifiedName"], answer["results"][0]["matched"]) == ("remove_file", "meaning")

    from callsite.features.search.embeddings import _Model

    embedded, vector = [], _Model.vector
    monkeypatch.setattr(_Model, "vector", lambda self, text: embedded.append(text) or vector(self, text))
    tree.write({"a.py": "\n\n" + tree.read("a.py") + "def bake_bread(): ...\n"})
    assert tree.json("ask", "who calls the cooking", "--semantic")["subjects"][0]["qualifiedName"] == "bake_bread"
    assert embedded == ["bake bread (a). ", "the cooking"]
